//! The index behind `standings` saves time, and never changes an answer.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::common::*;

const INDEX: &str = "runs/cup/standings.index";
const RECORD: &str = "runs/cup/matches/stage-1/round-1/s1-r1-p1-m1-a1.json";

fn standings(place: &Place) -> Ran {
    place.ok("standings runs/cup --json")
}

/// Runs `standings` until the index is complete, and returns the output.
fn settle(place: &Place) -> String {
    let file = || {
        fs::metadata(place.path(INDEX))
            .map(|it| (it.ino(), it.ctime(), it.ctime_nsec()))
            .ok()
    };
    eventually("every record is in the index", || {
        standings(place);
        fs::read_to_string(place.path(INDEX)).is_ok_and(|index| index.lines().count() == 3 + 504)
    });
    let before = file();
    let printed = standings(place).stdout;
    assert_eq!(
        file(),
        before,
        "an index that is up to date is left as it is"
    );
    printed
}

/// Edits the index and recomputes its checksum, as a forger could.
fn forge(place: &Place, from: &str, to: &str) {
    let index = place.read(INDEX);
    let body = index.splitn(3, '\n').last().unwrap();
    let forged = body.replace(from, to);
    let [seal, new_seal] = [body, &forged].map(|body| blake3::hash(body.as_bytes()).to_string());
    place.write(
        INDEX,
        index.replace(body, &forged).replace(&seal, &new_seal),
    );
}

#[test]
fn the_index_is_used_only_for_unchanged_records() {
    needs!("python3");
    let place = Place::lucky(3, "[[stage]]\nformat = 'round-robin'\nmatches = 168");
    let truth = place.ok("run cup.toml --json").stdout;
    assert_eq!(settle(&place), truth);

    // Three changes: an edit that keeps the size and timestamp, a swapped record, and a deleted
    // one.
    let original = place.read(RECORD);
    let modified = fs::metadata(place.path(RECORD))
        .unwrap()
        .modified()
        .unwrap();
    place.edit(RECORD, "\"turns\":1", "\"turns\":2");
    fs::File::options()
        .write(true)
        .open(place.path(RECORD))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    standings(&place).says(&["its checksum does not match", "\"matches_played\": 503"]);
    place.write(RECORD, place.read(&RECORD.replace("m1", "m2")));
    standings(&place).says(&["differs in its id", "\"matches_played\": 503"]);
    fs::remove_file(place.path(RECORD)).unwrap();
    standings(&place).says(&["\"matches_played\": 503"]);
    place.write(RECORD, original);
    assert_eq!(settle(&place), truth);

    fs::remove_file(place.path(INDEX)).unwrap();
    settle(&place);
    let whole = place.read(INDEX);
    for damaged in [
        &whole[..whole.len() / 2],
        "",
        &whole.replace("\"turns\":1", "\"turns\":7"),
    ] {
        place.write(INDEX, damaged);
        assert_eq!(standings(&place).stdout, truth);
        assert!(place.read(INDEX) == whole);
    }

    forge(&place, "\"turns\":1", "\"turns\":7");
    assert_ne!(
        standings(&place).stdout,
        truth,
        "so the index is what is read"
    );
    place.shell("cp -a runs/cup mailed").exits(0);
    assert_eq!(place.ok("standings mailed --json").stdout, truth);
    let digest = standings(&place).json()["digest"].clone();
    let checksum = place.json(RECORD)["checksum"].clone();
    forge(&place, checksum.as_str().unwrap(), &"0".repeat(64));
    assert_ne!(standings(&place).json()["digest"], digest);
    place.ok(&format!("verify runs/cup --digest {digest}"));

    // Any other file with the index's name is left alone. No index can then be stored, as in a
    // read-only run.
    place.write("thesis", &whole[..10]);
    fs::remove_file(place.path(INDEX)).unwrap();
    std::os::unix::fs::symlink(place.path("thesis"), place.path(INDEX)).unwrap();
    assert_eq!(standings(&place).stdout, truth);
    assert_eq!(place.read("thesis"), whole[..10]);
    assert!(place.path(INDEX).is_symlink());
    fs::remove_file(place.path(INDEX)).unwrap();
    place.write(INDEX, "my notes");
    assert_eq!(standings(&place).stdout, truth);
    assert_eq!(place.read(INDEX), "my notes");

    fs::remove_file(place.path(INDEX)).unwrap();
    settle(&place);
    place.ok("ruling runs/cup disqualify bot00 --reason why");
    assert_eq!(
        standings(&place).stdout,
        place.ok("run cup.toml --json").stdout
    );
    place.edit(
        "runs/cup/run.json",
        "\"processes\": 64",
        "\"processes\": 65",
    );
    standings(&place).says(&["differs in its limits"]);
}
