//! Runs outlive the code that made them. Those in `tests/runs/` were made by released versions, and never change.

use std::path::PathBuf;

use crate::common::*;

/// Each run, with the digest that was published for it.
fn stored_runs() -> Vec<(PathBuf, String)> {
    let runs = repository("tests/runs").read_dir().unwrap().map(|run| run.unwrap().path());
    runs.map(|run| (run.clone(), std::fs::read_to_string(run.join("digest.txt")).unwrap().trim().into())).collect()
}

fn digest(place: &Place, run: &str) -> String {
    place.ok(&format!("standings {run} --json")).json()["digest"].as_str().unwrap().into()
}

#[test]
fn a_released_run_of_each_game_still_verifies() {
    needs!("python3");
    let (place, runs) = (Place::new(), stored_runs());
    assert!(
        runs.len() > botbout::games::Registry::builtin().rulebooks().count(),
        "one for each rulebook, and an own game"
    );
    for (run, digest) in runs {
        place.ok(&format!("verify {run:?} --digest {digest}"));
    }
}

#[test]
fn a_released_run_keeps_the_table_that_was_published() {
    // Up to the ratings, which decide nothing.
    let results = |csv: &str| Vec::from_iter(csv.lines().map(|row| Vec::from_iter(row.split(',').take(9)).join(",")));
    for run in ["tests/runs/swiss", "tests/runs/knockout"].map(repository) {
        let published = std::fs::read_to_string(run.join("standings.csv")).unwrap();
        assert_eq!(results(&Place::new().ok(&format!("standings {run:?} --format csv")).stdout), results(&published));
    }
}

#[test]
fn a_released_run_keeps_its_digest_when_its_files_are_reformatted() {
    for (run, published) in stored_runs() {
        let place = Place::new();
        place.shell(&format!("cp -r {run:?} copy")).exits(0);
        for file in [place.files("copy/pairings"), place.files("copy/matches"), vec!["copy/run.json".into()]].concat() {
            // Indented, and with the keys in alphabetical order.
            place.write(&file, format!("{:#}", place.json(&file)));
        }
        assert_eq!(digest(&place, "copy"), published, "{run:?}");
    }
}

#[test]
fn a_key_that_format_1_did_not_have_is_covered_by_the_digest() {
    let place = Place::new();
    place.shell(&format!("cp -r {:?} copy", repository("tests/runs/battleship"))).exits(0);
    let mut digests = vec![digest(&place, "copy")];
    for (file, key) in [
        ("run.json", "\"seed_given\""),
        ("run.json", "\"launch\""),
        ("pairings/s1-r1-a1.json", "\"bots\""),
        ("rulings.jsonl", "\"reason\""),
    ] {
        place.edit(&format!("copy/{file}"), key, &format!("\"added\":1,{key}"));
        let changed = digest(&place, "copy");
        assert!(!digests.contains(&changed), "beside {key} in {file}");
        digests.push(changed);
    }
}

#[test]
fn a_run_stores_its_version_of_pairing_and_a_later_one_is_refused() {
    let place = Place::new();
    place.write("cup.toml", "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']");
    let printed = place.ok("run cup.toml --json").json();
    assert_eq!(printed["digest"], digest(&place, "runs/cup"));
    place.edit("runs/cup/run.json", "\"pairing_version\": 1", "\"pairing_version\": 99");
    place.run("verify runs/cup").exits(2).says(&["version 99 of pairing", "upgrade Botbout"]);
}
