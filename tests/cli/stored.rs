//! Stored runs must work in later releases. Those in `tests/runs/` were made by released versions,
//! and never change.
//!
//! `tests/runs/course/` has a season, a pack and a bundle made by 0.2.0, with the table and the
//! marks that it printed.

use std::path::PathBuf;

use crate::common::*;

/// Each run, with the digest that was published for it.
fn stored_runs() -> Vec<(PathBuf, String)> {
    let runs = repository("tests/runs")
        .read_dir()
        .unwrap()
        .map(|run| run.unwrap().path());
    let runs = runs.filter(|run| run.join("run.json").exists());
    let with_digest = |run: PathBuf| {
        let digest = std::fs::read_to_string(run.join("digest.txt")).unwrap();
        (run, digest.trim().into())
    };
    runs.map(with_digest).collect()
}

fn digest(place: &Place, run: &str) -> String {
    place.ok(&format!("standings {run} --json")).json()["digest"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_released_run_of_each_game_still_verifies() {
    needs!("python3");
    let place = Place::new();
    let runs = stored_runs();
    assert!(
        runs.len() > botbout::games::Registry::builtin().rulebooks().count(),
        "one for each rulebook, and a custom game"
    );
    for (run, digest) in runs {
        place.ok(&format!("verify {run:?} --digest {digest}"));
    }
}

#[test]
fn a_released_run_keeps_the_table_that_was_published() {
    // The comparison stops before the ratings, which do not affect the ranking.
    let results = |csv: &str| {
        Vec::from_iter(
            csv.lines()
                .map(|row| Vec::from_iter(row.split(',').take(9)).join(",")),
        )
    };
    for run in ["tests/runs/swiss", "tests/runs/knockout"].map(repository) {
        let published = std::fs::read_to_string(run.join("standings.csv")).unwrap();
        assert_eq!(
            results(
                &Place::new()
                    .ok(&format!("standings {run:?} --format csv"))
                    .stdout
            ),
            results(&published)
        );
    }
}

#[test]
fn a_released_run_keeps_its_digest_when_its_files_are_reformatted() {
    for (run, published) in stored_runs() {
        let place = Place::new();
        place.shell(&format!("cp -r {run:?} copy")).exits(0);
        for file in [
            place.files("copy/pairings"),
            place.files("copy/matches"),
            vec!["copy/run.json".into()],
        ]
        .concat()
        {
            // Indented, and with the keys in alphabetical order.
            place.write(&file, format!("{:#}", place.json(&file)));
        }
        assert_eq!(digest(&place, "copy"), published, "{run:?}");
    }
}

#[test]
fn a_key_that_format_1_did_not_have_is_covered_by_the_digest() {
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} copy",
            repository("tests/runs/battleship")
        ))
        .exits(0);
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
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']",
    );
    let printed = place.ok("run cup.toml --json").json();
    assert_eq!(printed["digest"], digest(&place, "runs/cup"));
    place.edit(
        "runs/cup/run.json",
        "\"pairing_version\": 2",
        "\"pairing_version\": 99",
    );
    place
        .run("verify runs/cup")
        .exits(2)
        .says(&["version 99 of pairing", "upgrade Botbout"]);
}

/// A copy of the stored course. Its pack has the game's folder, which the tournament file calls
/// `high`.
fn stored_course() -> Place {
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?}/. .; cp -r pack/game high",
            repository("tests/runs/course")
        ))
        .exits(0);
    place
}

/// The first `count` cells of each line. Later releases may add columns.
fn first_cells(csv: &str, count: usize) -> Vec<Vec<&str>> {
    csv.lines()
        .map(|line| line.split(',').take(count).collect())
        .collect()
}

#[test]
fn a_released_season_keeps_its_table_marks_replays_and_bots() {
    needs!("python3");
    let place = stored_course();
    place.ok(&format!(
        "verify season --digest {}",
        place.read("digest.txt")
    ));
    let table = place.ok("standings season --format csv").stdout;
    assert_eq!(
        first_cells(&table, 12),
        first_cells(&place.read("standings.csv"), 12)
    );
    let marks = place
        .ok("marks season --tournament course.toml --format csv")
        .stdout;
    assert_eq!(
        first_cells(&marks, 4),
        first_cells(&place.read("marks.csv"), 4)
    );
    let site = place.ok("report season --json").json();
    assert_eq!([&site["replays"], &site["unreplayable"]], [14, 0]);
    place.ok("feedback season --to feedback --moodle");
    assert!(
        place
            .read("feedback/birch-student.html")
            .contains("NameError")
    );
    for round in ["001", "002", "003-final"] {
        place
            .ok(&format!(
                "rerun {}",
                place.files(&format!("season/rounds/{round}/matches"))[0]
            ))
            .says(&["identical"]);
    }
}

#[test]
fn a_released_season_continues_with_the_same_teams_versions_and_period() {
    needs!("python3");
    let place = stored_course();
    place.ok("season course.toml --out season --final");
    let table = place.ok("season course.toml --out season --json").json();
    assert_eq!([&table["round"], &table["period"]], [4, 1]);
    assert_eq!(column(&table["standings"], "version"), ["2", "1", "1"]);
    assert_eq!(column(&table["standings"], "since_round"), ["2", "1", "1"]);
    place.ok("verify season");
}

#[test]
fn a_released_run_of_a_text_game_replays_and_reruns() {
    needs!("python3");
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} run",
            repository("tests/runs/text-game")
        ))
        .exits(0);
    assert_eq!(place.table("run"), ["steady 2", "patchy 0"]);
    assert_eq!(place.ok("report run --json").json()["replays"], 2);
    for record in place.files("run/matches") {
        place
            .ok(&format!("show {record} --faults"))
            .says(&["reply with a digit"]);
        place.ok(&format!("rerun {record}")).says(&["identical"]);
    }
}

/// These records were played with the example folders of 0.2.0, and name them as `games/NAME`.
#[test]
fn a_lone_record_of_an_example_game_outlives_the_upgrade_of_its_folder() {
    needs!("python3");
    let place = Place::new();
    let games = repository("games");
    place.shell(&format!("cp -r {games:?} games")).exits(0);
    for game in ["connect-four", "tron"] {
        let record = repository(&format!("tests/cli/examples-0.2.0/{game}.json"));
        place
            .ok(&format!("verify {record:?}"))
            .says(&["an example game of Botbout 0.2.0"]);
        place.ok(&format!("show {record:?} --html {game}.html"));
        place
            .run(&format!("bundle {record:?} --to match.zip"))
            .exits(2)
            .says(&["another release's"]);
    }

    place.ok("play games/tron starter:random starter:random --record new.json");
    place.edit("games/tron/rules.py", "crashes.", "is wrecked.");
    place
        .run("verify new.json")
        .exits(2)
        .says(&["has changed since"]);
}

#[test]
fn a_released_bundle_verifies_and_reruns_alone() {
    needs!("python3");
    let place = Place::new();
    let bundle = repository("tests/runs/course/bundle.zip");
    place.ok(&format!("verify {bundle:?}"));
    place.ok(&format!("show {bundle:?}")).says(&["\"bid\""]);
    place.ok(&format!("rerun {bundle:?}")).says(&["identical"]);
}

#[test]
fn a_released_pack_still_serves_a_student() {
    needs!("python3");
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} pack",
            repository("tests/runs/course/pack")
        ))
        .exits(0);
    place
        .ok("check pack/kits/python --matches 1")
        .says(&["starter:timid", "No fault"]);
    place.ok("play pack pack/kits/python starter:timid --record match.json");
    assert_eq!(
        place.json("match.json")["result"]["scores"],
        serde_json::json!([5, 2])
    );
    place.ok("verify match.json");
}
