//! A damaged or incomplete download does not harm any student.

use crate::common::*;
use crate::intake::zip;

fn upload(id: usize) -> String {
    format!("S{id}_{id}_assignsubmission_file/bot.sh")
}

/// A download with four students, whose bots all play `card`.
fn download(card: usize) -> Vec<u8> {
    let program = format!("#!/bin/sh\necho {card}\n");
    let names = Vec::from_iter((101..105).map(upload));
    zip(&Vec::from_iter(
        names.iter().map(|name| (name.as_str(), program.as_bytes())),
    ))
}

fn course(export: &str) -> Place {
    let place = Place::high_card(&[], "[season]\nmatches = 1\n");
    place.edit(
        "cup.toml",
        "bots = [\"bots/*\"]",
        &format!("export = '{export}'"),
    );
    place
}

fn last_place_of(bytes: &[u8], wanted: &[u8]) -> usize {
    bytes
        .windows(wanted.len())
        .rposition(|it| it == wanted)
        .unwrap()
}

#[test]
fn a_damaged_download_is_refused_as_a_whole() {
    needs!("python3");
    let place = course("d.zip");
    place.write("d.zip", download(1));
    place.ok("season cup.toml");
    let sound = download(2);
    let changed = |places: &[usize]| {
        let mut bytes = sound.clone();
        for &at in places {
            bytes[at] = bytes[at].wrapping_sub(1);
        }
        bytes
    };
    let end = last_place_of(&sound, b"PK\x05\x06");
    let in_content = changed(&[30 + upload(101).len() + 5]);
    let in_listed_id = changed(&[last_place_of(&sound, b"4_assign")]);
    let in_count = changed(&[end + 8, end + 10]);
    let cut_after_a_students_zip = [&sound[..200], &zip(&[(&upload(999), b"")])].concat();
    for damaged in [
        in_content,
        in_listed_id,
        in_count,
        sound[..end].into(),
        cut_after_a_students_zip,
        Vec::new(),
    ] {
        place.write("d.zip", damaged);
        for command in ["run cup.toml", "season cup.toml", "season cup.toml --final"] {
            let said = place
                .run(command)
                .exits(2)
                .says(&["d.zip is damaged", "download it again"])
                .stderr;
            assert!(!said.contains("S10"), "{said}");
            assert!(!said.contains("playing"), "{said}");
        }
    }
    assert_eq!(
        place.path("seasons/cup/rounds").read_dir().unwrap().count(),
        1
    );
    assert!(!place.path("runs/cup/run.json").exists());
}

#[test]
fn a_damaged_download_does_not_make_an_earlier_final_look_current() {
    needs!("python3");
    let place = course("d.zip");
    place.edit("cup.toml", "[season]", "[marks]\nrank = 10\n[season]");
    place.write("d.zip", download(1));
    place.ok("season cup.toml --final");
    place.write("d.zip", &download(2)[..300]);
    for command in ["season cup.toml --final", "marks seasons/cup"] {
        place.run(command).exits(2).says(&["d.zip is damaged"]);
    }
    place.ok("marks seasons/cup/rounds/001-final");
}

#[test]
fn an_intact_download_opens_whichever_tool_packed_it() {
    needs!("python3", "7z", "tar");
    let place = course("d.zip");
    for id in 101..103 {
        place.write(
            &format!("in/{}", upload(id)),
            format!("#!/bin/sh\necho {id}\n"),
        );
    }
    // Moodle streams its download, so that each file's size follows the file.
    let streamed = "import glob, sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, 'w', zipfile.ZIP_DEFLATED) as archive:
    for name in glob.glob('*/*'):
        with archive.open(name, 'w', force_zip64=len(sys.argv) > 1) as file:
            file.write(open(name, 'rb').read())";
    place.write("stream.py", streamed);
    let stream = "python3 ../stream.py";
    for pack in [
        "7z a ../d.zip *",
        &format!("{stream} | cat > ../d.zip"),
        &format!("{stream} 64 | cat > ../d.zip"),
    ] {
        place.shell(&format!("rm -f d.zip; cd in; {pack}")).exits(0);
        place.ok("run cup.toml --dry-run").says(&["S101", "S102"]);
    }
    place.shell("tar cf d.zip -C in .").exits(0);
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["not a ZIP", "unpack it"]);
}

#[test]
fn watching_waits_for_a_folder_that_is_half_copied() {
    needs!("python3");
    let place = course("download");
    let submit = |folder: &str, ids: std::ops::Range<usize>, card: usize| {
        for id in ids {
            place.write(
                &format!("{folder}/{}", upload(id)),
                format!("#!/bin/sh\necho {card}\n"),
            );
        }
    };
    submit("download", 101..106, 1);
    let log = std::fs::File::create(place.path("log.txt")).unwrap();
    let mut command = place.command("season cup.toml --watch");
    let _watcher = Running(
        command
            .stdout(std::process::Stdio::null())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let wait_until_idle = |times: usize| {
        eventually("it watches", || {
            place.read("log.txt").matches("Watching").count() >= times
        });
    };
    wait_until_idle(1);
    // Some tools make all folders before they copy a file.
    submit("new", 101..103, 2);
    place
        .shell("mkdir new/S103_103_assignsubmission_file; mv download old; mv new download")
        .exits(0);
    eventually("it objects", || {
        place.read("log.txt").contains("3 of the 5 teams")
    });
    assert!(!place.path("seasons/cup/rounds/002").exists());
    submit("download", 103..106, 2);
    eventually("it plays", || {
        place.read("log.txt").contains("New versions")
    });
    assert!(!place.read("log.txt").contains("Leaving"));
}
