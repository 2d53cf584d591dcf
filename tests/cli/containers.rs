//! Archives, and the other files that come with a bot in an archive or a folder.

use std::io::Write;

use crate::common::*;
use crate::intake::{PYTHON, all_play, solo, zip};

/// Each entry that cannot play, as "name: reason".
pub fn refusals(place: &Place) -> Vec<String> {
    let absent = &place.ok("run cup.toml --dry-run --json").json()["not_playing"];
    column(absent, "name")
        .iter()
        .zip(column(absent, "reason"))
        .map(|(name, why)| format!("{name}: {why}"))
        .collect()
}

#[track_caller]
pub fn assert_refused(refusals: &[String], expected: &[(&str, &str)]) {
    assert_eq!(refusals.len(), expected.len(), "{refusals:#?}");
    for (refusal, (name, words)) in refusals.iter().zip(expected) {
        assert!(refusal.starts_with(&format!("{name}: ")), "{refusal}");
        assert!(refusal.contains(words), "{refusal}");
    }
}

/// A gzipped tar with one header, which may declare any size, followed by `zeros` zero bytes.
fn forged_tar(name: &str, kind: tar::EntryType, size: u64, zeros: usize) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed
        .write_all(&[header.as_bytes(), &vec![0; zeros][..]].concat())
        .unwrap();
    packed.finish().unwrap()
}

#[test]
fn every_kind_of_archive_plays_under_its_own_name() {
    needs!("python3", "tar", "7z");
    let place = solo();
    place.write(
        "team/bot.py",
        "print(open('données/soft').read() and open('hard').read() + open('empty').read())",
    );
    place.write("team/card.txt", "1");
    place.write("team/empty", "");
    let script = "mkdir team/données; ln team/card.txt team/hard; ln -s ../card.txt team/données/soft
        tar cf bots/a.tar team; tar czf bots/b.TAR.GZ team; tar czf bots/c.v2.tgz -C team .
        tar cf bots/d.tar.gz --format=pax team; 7z a -snl bots/e.7z team; 7z a -snl -ms=off bots/f.7z team
        cp bots/e.7z bots/g.zip; tar czf bots/h.tar.gz bots/e.7z";
    place.shell(script).exits(0);
    all_play(&place, 9);
    let mut names = column(&place.json("runs/cup/run.json")["bots"], "name");
    names.sort();
    assert_eq!(names, ["a", "b", "c.v2", "d", "e", "f", "g", "h", "plain"]);
}

#[test]
fn a_bad_archive_of_any_kind_is_refused_with_the_reason() {
    needs!("python3", "tar", "7z");
    let place = solo();
    place.write("team/bot.py", PYTHON);
    place.write(
        "bots/claim.tgz",
        forged_tar("env/big", tar::EntryType::Regular, 1 << 50, 1024),
    );
    place.write(
        "bots/header.tgz",
        forged_tar(
            "././@LongLink",
            tar::EntryType::GNULongName,
            4 << 20,
            5 << 20,
        ),
    );
    place.write(
        "bots/slip.tgz",
        forged_tar("../escaped.py", tar::EntryType::Regular, 0, 1024),
    );
    place.write("bots/winrar.rar", "Rar!");
    let script = "7z a -psecret bots/locked.7z team; tar czf whole.tgz team; head -c 100 whole.tgz > bots/torn.tgz
        ln -s ../cup.toml link; tar cf bots/link.tar team link; 7z a -snl bots/link7.7z team link
        head -c 68000000 /dev/zero > team/zeros; tar czf bots/bomb.tgz team; 7z a -mx1 bots/bomb7.7z team
        rm team/zeros; (cd team; seq 2000 | xargs touch); tar czf bots/crowd.tgz team; 7z a bots/crowd7.7z team";
    place.shell(script).exits(0);
    let expected = [
        ("bomb", "64MiB"),
        ("bomb7", "64MiB"),
        ("claim", "1GiB"),
        ("crowd", "2000 files"),
        ("crowd7", "2000 files"),
        ("header", "a header is too long"),
        ("link", "leads out"),
        ("link7", "leads out"),
        ("locked", "without a password"),
        ("slip", "leaves its folder"),
        ("torn", "cannot be unpacked"),
        ("winrar", "not a ZIP, tar, tar.gz or 7z"),
    ];
    assert_refused(&refusals(&place), &expected);
}

#[test]
fn environments_and_build_output_count_against_no_limit_and_are_kept_where_needed() {
    needs!("python3", "tar", "cc", "node");
    let place = solo();
    place.write(
        "one.c",
        "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n",
    );
    let script = r#"crowd() { mkdir -p "$1"; (cd "$1"; seq -f 'm%g.py' 2001 | xargs touch); }
        bot() { mkdir -p "bots/$1"; echo 'print(1)' > "bots/$1/owl.py"; }
        venv() { mkdir -p "$1/bin"; touch "$1/pyvenv.cfg"; ln -s /usr/bin/python3 "$1/bin/python"; crowd "$1/lib/python3.11"; }
        bot beside; venv bots/beside/py311
        bot in-venv; venv bots/in-venv; echo 'from lib.card import *' > bots/in-venv/owl.py; echo 'print(1)' > bots/in-venv/lib/card.py
        bot conda; mkdir -p bots/conda/e/conda-meta; touch bots/conda/e/conda-meta/history; crowd bots/conda/e/lib
        bot modules; crowd bots/modules/node_modules/a; mkdir bots/modules/node_modules/a/b
        mkdir -p bots/built/target/release; touch bots/built/README.md; cc one.c -o bots/built/target/release/owl
        crowd bots/built/target/release/deps
        mkdir -p bots/needs/node_modules/card; echo 'console.log(require("card"))' > bots/needs/bot.js
        echo 'module.exports = 1' > bots/needs/node_modules/card/index.js; crowd bots/needs/.cache/a/b
        cd bots; for bot in */; do tar czf "${bot%/}-packed.tgz" "$bot"; done"#;
    place.shell(script).exits(0);
    all_play(&place, 13);
    assert!(place.files("runs/cup/bots").len() < 100);
    place.ok("verify runs/cup");
}

#[test]
fn an_archive_is_unpacked_beside_documents_but_not_beside_a_program() {
    needs!("python3");
    let place = solo();
    let code = zip(&[("team/bot.py", b"print(open('card.json').read())")]);
    let data = zip(&[("card", b"1")]);
    place.write("bots/folder/code.zip", &code);
    place.write("bots/folder/card.json", "1");
    place.write("bots/folder/Report.PDF", "%PDF");
    place.write(
        "bots/nested.zip",
        zip(&[
            ("code.zip", &code),
            ("card.json", b"1"),
            ("docs/report.docx", &data),
        ]),
    );
    let reader = b"import zipfile\nprint(int(zipfile.ZipFile('data.zip').read('card')))";
    place.write(
        "bots/reader.zip",
        zip(&[("bot.py", reader), ("data.zip", &data)]),
    );
    place.write("app/app.zip", zip(&[("__main__.py", b"print(1)")]));
    place.write("app/README.md", "hello");
    place.edit(
        "cup.toml",
        "[[stage]]",
        "[[bot]]\npath = 'app'\ncommand = 'python3 -B app.zip'\n[[stage]]",
    );
    all_play(&place, 5);
}

#[test]
fn documents_among_the_submissions_are_skipped_with_a_note() {
    needs!("python3");
    let place = solo();
    for document in [
        "plain.pdf",
        "plain.docx",
        "marks.xlsx",
        "marks.csv",
        "plain/report.txt",
    ] {
        place.write(&format!("bots/{document}"), "paper");
    }
    place.write("bots/script.txt", "#!/bin/sh\necho 1");
    place
        .ok("run cup.toml --dry-run")
        .says(&["note: skipped", "bots/marks.csv", "bots/plain.pdf"]);
    all_play(&place, 2);
}

#[test]
fn a_stray_byte_does_not_reject_or_change_utf8_source() {
    needs!("python3", "javac");
    let place = solo();
    let mixed =
        |before: &str, after: &str| [before.as_bytes(), b"caf\xe9", after.as_bytes()].concat();
    place.write(
        "bots/mixed.py",
        mixed(
            "word = '",
            "'\nassert 'é' == '\\xe9' and len(word) == 4\nprint(1)",
        ),
    );
    place.write(
        "bots/declared.py",
        mixed("# coding: latin-1\nassert '", "' == 'caf\\xe9'\nprint(1)"),
    );
    let main = "public static void main(String[] a) { System.out.println(\"é\".equals(\"\\u00e9\") \
        ? 1 : -1); }";
    place.write(
        "bots/Mixed2.java",
        mixed("// ", &format!("\npublic class Mixed2 {{ {main} }}")),
    );
    // Without the UTF-8 flag, a ZIP's file names are in code page 437.
    let mut old = zip(&[
        ("bot.py", "print(open('cart\u{e9}').read())".as_bytes()),
        ("cart?", b"1"),
    ]);
    for at in 0..old.len() - 5 {
        if &old[at..at + 5] == b"cart?" {
            old[at + 4] = 0x82;
        }
    }
    place.write("bots/explorer.zip", old);
    all_play(&place, 5);
}
