//! Submissions as students really send them.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::common::*;

pub const PYTHON: &str = "import sys\nsys.argv\nprint(1)\n";
const C: &str = "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n";

/// A ZIP of these files. A name of the form `link -> target` makes a symbolic link.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default();
        if let Some((link, target)) = name.split_once(" -> ") {
            archive.add_symlink(link, target, options).unwrap();
        } else {
            archive.start_file(name, options).unwrap();
            archive.write_all(bytes).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

pub fn solo() -> Place {
    Place::high_card(&[("plain", "1")], "[[stage]]\nformat = 'solo'\nmatches = 1")
}

/// Requires that `count` bots played, each without a fault.
pub fn all_play(place: &Place, count: usize) {
    let standings = place.ok("run cup.toml --json").json();
    assert_eq!(standings["not_playing"], serde_json::json!([]));
    assert_eq!(
        column(&standings["standings"], "faults"),
        vec!["0"; count],
        "{:#}",
        place
            .records("runs/cup")
            .iter()
            .map(|it| it["turns"].clone())
            .collect::<serde_json::Value>()
    );
}

#[test]
fn files_are_accepted_however_they_were_saved() {
    needs!("python3");
    let place = solo();
    let utf16: Vec<u8> = format!("\u{feff}{PYTHON}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let python = PYTHON.as_bytes();
    place.write(
        "bots/Équipe Zoë (v2).PY",
        format!("\u{feff}{}", PYTHON.replace('\n', "\r\n")),
    );
    place.write("bots/powershell.py", utf16);
    place.write("bots/latin.py", b"# caf\xe9\nprint(1)");
    place.write(
        "bots/random.py",
        "import random\nprint(random.randint(1, 1))",
    );
    place.write(
        "bots/no-extension",
        "\u{feff}#!/usr/bin/env sh\r\necho 1\r\n",
    );
    place.write(
        "bots/mac.zip",
        zip(&[
            ("team/team/bot.py", python),
            ("__MACOSX/team/._bot.py", b"\0"),
            ("team/.DS_Store", b"\0"),
        ]),
    );
    place.write(
        "bots/windows.ZIP",
        zip(&[
            ("Team\\Main.py", b"import util\nprint(util.CARD) # __main__"),
            ("Team\\util.py", b"CARD = 1"),
            ("Thumbs.db", b""),
        ]),
    );
    place.write(
        "bots/moodle/upload.zip",
        zip(&[
            ("owl.py", python),
            ("README.md", b"hello"),
            ("test_owl.py", python),
            ("same.txt -> README.md", b""),
        ]),
    );
    place.write("bots/folder/src/main.py", "print(open('card.txt').read())");
    place.write("bots/folder/src/card.txt", "1");
    place.write("bots/folder/README.txt", "hello");
    for litter in ["README.md", ".DS_Store", "desktop.ini"] {
        place.write(&format!("bots/{litter}"), "litter");
    }
    all_play(&place, 10);
    assert!(
        place
            .table("runs/cup")
            .contains(&"Équipe Zoë (v2) 0".into())
    );
}

#[test]
fn compiled_languages_and_commands_play() {
    needs!("python3", "cc", "c++", "javac", "jar", "node");
    let place = solo();
    place.write("bots/one.C", C);
    place.write(
        "bots/many/main.cpp",
        "#include <iostream>\nint card();\nint main() { std::cout << card(); }",
    );
    place.write("bots/many/lib/card.cpp", "int card() { return 1; }");
    place.write(
        "bots/Team Java.java",
        "package a.b;\n\
         public class Owl { public static void main(String[] a) { System.out.println(1); \
         } }",
    );
    place.write("bots/node.js", "console.log(1)");
    place.write("work/one.c", C);
    place.write(
        "work/J.java",
        "public class J { public static void main(String[] a) { System.out.println(1); } }",
    );
    place
        .shell(
            "cd work; cc one.c -o ../bots/native; chmod -x ../bots/native; javac J.java; \
             jar cfe ../bots/packed.jar J J.class",
        )
        .exits(0);
    let native = std::fs::read(place.path("bots/native")).unwrap();
    place.write(
        "bots/as-asked.zip",
        zip(&[
            ("battleship_bot", &native),
            ("battleship_bot.c", b"int main() { broken"),
            ("README", b""),
        ]),
    );
    place.write(
        "bots/from-windows.zip",
        zip(&[("bot.exe", b"MZ\x90"), ("bot.c", C.as_bytes())]),
    );
    place.write("own/card.awk", "BEGIN { print 1 }");
    place.edit(
        "cup.toml",
        "[[stage]]",
        "[[bot]]\nname = 'awk'\ncommand = 'awk -f own/card.awk'\n[[stage]]",
    );
    all_play(&place, 10);

    let built = |place: &Place| {
        place
            .files(".cache")
            .iter()
            .map(|name| place.path(name).metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let before = built(&place);
    place.ok("run cup.toml --dry-run").says(&[
        "one.C, compiled by cc",
        "java a.b.Owl",
        "./battleship_bot",
        "awk -f own/card.awk",
        "10 matches",
    ]);
    assert!(before.len() >= 4, "nothing is compiled twice");
    assert!(built(&place) == before, "nothing is compiled twice");
}

/// Each entry's file name and content, and words from the reason why it cannot play.
fn broken_entries(place: &Place) -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let python = PYTHON.as_bytes();
    let names: Vec<String> = (0..2001).map(|n| format!("{n}.txt")).collect();
    vec![
        ("syntax.py", "def f(:".into(), "SyntaxError"),
        ("shell.sh", "if then".into(), "syntax error"),
        (
            "compile.c",
            "int main() { oops }".into(),
            "does not compile",
        ),
        (
            "prying.c",
            format!("#include {:?}\n{C}", place.path("secret.h")).into(),
            "does not compile",
        ),
        (
            "liar.c",
            "#error No space left on device".into(),
            "does not compile",
        ),
        ("windows.exe", b"MZ\x90\0".into(), "Windows program"),
        ("macos", b"\xcf\xfa\xed\xfe".into(), "macOS program"),
        ("empty.py", Vec::new(), "is empty"),
        (
            "essay.zip",
            zip(&[("essay.pdf", b"%PDF")]),
            "no program was found",
        ),
        (
            "torn.zip",
            zip(&[("bot.py", python)])[..40].into(),
            "cannot be unpacked",
        ),
        (
            "twins.zip",
            zip(&[("alpha.py", python), ("beta.py", python)]),
            "alpha.py, beta.py",
        ),
        (
            "slip.zip",
            zip(&[("bot.py", python), ("../escaped.py", python)]),
            "leaves its folder",
        ),
        (
            "link.zip",
            zip(&[("bot.py", python), ("data -> ../../secret.h", b"")]),
            "leads out",
        ),
        (
            "crowd.zip",
            zip(&names
                .iter()
                .map(|name| (name.as_str(), &b""[..]))
                .collect::<Vec<_>>()),
            "2000 files",
        ),
        (
            "bomb.zip",
            zip(&[("bot.py", &vec![b' '; 65 << 20])]),
            "64MiB",
        ),
    ]
}

#[test]
fn an_entry_that_cannot_play_is_named_once_and_stops_nothing() {
    needs!("python3", "cc");
    let place = solo();
    place.write("secret.h", "#define CARD \"1\"");
    let broken = broken_entries(&place);
    for (name, bytes, _) in &broken {
        place.write(&format!("bots/{name}"), bytes);
    }
    place.write("bots/faulty.py", "import no_such_module");
    let ran = place.ok("run cup.toml --json");
    let warnings = ran.stderr.clone();
    let standings = ran.json();
    assert_eq!(column(&standings["standings"], "name"), ["plain", "faulty"]);
    for (file, _, words) in broken {
        let name = file.split('.').next().unwrap();
        let listed = items(&standings["not_playing"])
            .iter()
            .find(|it| it["name"] == name)
            .unwrap();
        assert!(
            listed["reason"].as_str().unwrap().contains(words),
            "{listed}"
        );
        assert_eq!(
            warnings.matches(&format!("{name} is not playing")).count(),
            1
        );
    }
    assert!(
        !place
            .files("")
            .iter()
            .any(|name| name.ends_with("escaped.py"))
    );
}

#[test]
fn an_entrys_kit_overrides_ours_and_the_organisers_overrides_both() {
    needs!("python3");
    let place = Place::new();
    let bot = "import battleship_api, sys\nsys.exit(getattr(battleship_api, 'WHOSE', 'ours'))";
    place.write("bots/bare.py", bot);
    place.write("bots/bundled/battleship_bot.py", bot);
    place.write("bots/bundled/battleship_api.py", "WHOSE = 'its own'");
    place.write("battleship_api.py", "WHOSE = 'the organisers'");
    place.write(
        "cup.toml",
        "game = 'battleship'\n\
         bots = ['bots/*/battleship_bot.py', 'starter:random']\n\
         [limits]\n\
         max_faults = 1",
    );
    place.ok("run cup.toml").says(&["bundled"]);
    assert!(place.records("runs/cup")[0].to_string().contains("its own"));
    for (out, support, expected) in [
        ("a", "", ["its own\n", "ours\n"]),
        (
            "b",
            "support = ['battleship_api.py']",
            ["the organisers\n"; 2],
        ),
    ] {
        place.write(
            "cup.toml",
            format!("game = 'battleship'\nbots = ['bots/*']\n{support}\n[limits]\nmax_faults = 1"),
        );
        place.ok(&format!("run cup.toml --out {out}"));
        let mut printed: Vec<String> = place
            .records(out)
            .iter()
            .map(|record| {
                record["turns"][0]["fault"]["stderr"]
                    .as_str()
                    .unwrap()
                    .into()
            })
            .collect();
        printed.sort();
        assert_eq!(printed, expected);
    }
}
