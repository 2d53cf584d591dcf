//! `botbout season`: versions, periods, and what it does when things go wrong.

use std::os::unix::fs::MetadataExt;

use nix::sys::signal::Signal;
use serde_json::Value;

use crate::common::*;

const SMALL: &str = "[season]\nmatches = 6\n";

fn four() -> Place {
    Place::high_card(&[("a", "1"), ("b", "2"), ("c", "3"), ("d", "4")], SMALL)
}

fn round(place: &Place) -> Value {
    place.ok("season cup.toml --json").json()
}

/// "name version" for each rank.
fn order(table: &Value) -> String {
    let [names, versions] = ["name", "version"].map(|key| column(&table["standings"], key));
    names
        .iter()
        .zip(versions)
        .map(|(name, version)| format!("{name}{version}"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_newest_version_that_works_plays_and_is_rated_by_its_own_matches() {
    needs!("python3");
    let place = four();
    assert_eq!(order(&round(&place)), "d1 c1 b1 a1");
    place.card("a", "9");
    place.card("d", "oops-marker");
    let table = round(&place);
    assert_eq!(order(&table), "a2 d1 c1 b1");
    assert_eq!(table["standings"][0]["losses"], 0);
    assert!(
        column(&table["refused"], "reason")[0]
            .contains("failed a trial match on its turn 1 (bad_json)")
    );
    place.ok("report seasons/cup");
    assert!(
        place
            .files("seasons/cup/site")
            .iter()
            .all(|file| !place.read(file).contains("oops-marker"))
    );

    // Returning to an earlier version makes its matches count again.
    place.card("a", "1");
    place.card("new", "oops");
    place.shell("rm bots/b.sh").exits(0);
    let table = round(&place);
    assert_eq!(order(&table), "d1 c1 a1");
    assert_eq!(table["left"], serde_json::json!(["b"]));
    assert_eq!(column(&table["not_playing"], "name"), ["new"]);
    assert_eq!(table["standings"][2]["since_round"], 1);
    place.ok(&format!("verify seasons/cup --digest {}", table["digest"]));
}

#[test]
fn an_unchanged_bot_is_stored_once_and_each_round_still_stands_alone() {
    needs!("python3");
    let place = four();
    round(&place);
    round(&place);
    let inode = |round: &str| {
        place
            .path(&format!("seasons/cup/rounds/{round}/bots/a/src/a.sh"))
            .metadata()
            .unwrap()
            .ino()
    };
    assert_eq!(inode("001"), inode("002"));
    assert_ne!(
        place.json("seasons/cup/rounds/001/run.json")["seed"],
        place.json("seasons/cup/rounds/002/run.json")["seed"]
    );
    place
        .shell("cp -r seasons/cup/rounds/002 copy; rm -r bots seasons/cup/rounds/001")
        .exits(0);
    place.ok("verify copy");
    place.ok("rerun copy/matches/stage-1/round-1/s1-r1-p1-m1-a1.json");
    place
        .run("verify seasons/cup")
        .exits(1)
        .says(&["round 1 is missing"]);
}

#[test]
fn a_ruling_on_a_round_changes_the_table_and_the_next_night_plays_pending_matches() {
    needs!("python3");
    let place = four();
    let before = round(&place)["matches_played"].as_u64().unwrap();
    round(&place);
    place.ok("ruling seasons/cup/rounds/001 void s1-r1-p1 --reason test");
    place.ok("ruling seasons/cup/rounds/001 replay s1-r1-p2 --reason test");
    assert_eq!(round(&place)["round"], 3);
    assert_eq!(
        place.records("seasons/cup/rounds/001").len() as u64,
        before + 2
    );
    place.ok("ruling seasons/cup/rounds/003 disqualify d --reason test");
    assert_eq!(
        order(&place.ok("standings seasons/cup --json").json()),
        "c1 b1 a1 d1"
    );
    place.ok("verify seasons/cup");
    place
        .run("ruling seasons/cup void s1 --reason test")
        .exits(2)
        .says(&["is a season", "rounds"]);
    place
        .run("ruling seasons/cup/rounds/003 admit bots/a.sh --name e --reason test")
        .exits(2)
        .says(&["next round"]);
}

#[test]
fn broken_rules_stop_the_round_and_refuse_nobody() {
    needs!("python3");
    let place = four();
    round(&place);
    place.edit(
        "cup.toml",
        "[season]",
        "[rules]\nsabotage = 'crash'\n[season]",
    );
    place
        .run("season cup.toml")
        .exits(2)
        .says(&["the rules broke"]);
    assert!(!place.path("seasons/cup/rounds/002").exists());
}

#[test]
fn a_final_is_played_once_unless_it_is_asked_for_again() {
    needs!("python3");
    let place = four();
    place.run("marks seasons/cup").exits(2);
    round(&place);
    place.run("marks seasons/cup").exits(2).says(&["no final"]);
    place.card("a", "9");
    let winner = |flags: &str| {
        column(
            &place
                .ok(&format!("season cup.toml --final --json {flags}"))
                .json()["standings"],
            "name",
        )
        .remove(0)
    };
    assert_eq!(winner(""), "a");
    place.card("b", "10");
    place.run("season cup.toml --final").exits(2).says(&[
        "1 team: b",
        "--final --again",
        "botbout run",
    ]);
    assert_eq!(winner("--again"), "b");
    assert_eq!(winner(""), "b");
    assert_eq!(
        place.ok("standings seasons/cup --json").json()["final"],
        "rounds/003-final"
    );
}

#[test]
fn a_final_that_lacks_a_current_version_is_marked_only_by_its_own_folder() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "1"), ("b", "2")],
        "[season]\nmatches = 2\n[marks]\nrank = 100\n",
    );
    place.ok("season cup.toml --final");
    place.card("a", "9");
    let is_refused = |teams: &str| {
        for command in ["marks seasons/cup", "season cup.toml --final"] {
            place.run(command).exits(2).says(&[
                "older than the current version",
                teams,
                "--final --again",
            ]);
        }
    };
    is_refused("1 team: a");
    place.card("c", "3");
    round(&place);
    is_refused("2 teams: a, c");
    place.shell("mv bots away").exits(0);
    is_refused("2 teams: a, c");
    place.shell("mv away bots").exits(0);
    place
        .ok("marks seasons/cup/rounds/001-final")
        .says(&["an older version played", "came after this final"]);
    place.ok("season cup.toml --final --again");
    assert!(
        place
            .ok("marks seasons/cup --format csv")
            .stdout
            .contains("\na,100,")
    );
}

#[test]
fn a_refused_version_a_ruling_or_a_withdrawal_does_not_outdate_a_final() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "1"), ("b", "2"), ("c", "3")],
        "[season]\nmatches = 2\n[marks]\nrank = 100\n",
    );
    round(&place);
    place.card("a", "oops");
    place.ok("season cup.toml --final");
    place.write("corrected.sh", "#!/bin/sh\necho 7\n");
    place.ok("ruling seasons/cup/rounds/002-final replace b corrected.sh --reason test");
    place.card("a", "oops again");
    place.shell("rm bots/c.sh").exits(0);
    round(&place);
    place.ok("season cup.toml --final");
    let marks = place
        .ok("marks seasons/cup")
        .says(&["an older version played", "failed a trial match"]);
    assert_eq!(marks.stdout.matches("older version").count(), 1);
}

#[test]
fn two_concurrent_seasons_do_no_harm_and_other_folders_are_left_alone() {
    needs!("python3");
    let place = four();
    let both = [(); 2]
        .map(|()| Running::start(&mut place.command("season cup.toml")))
        .map(Running::finish);
    let played = both.iter().filter(|ran| ran.code == Some(0)).count();
    assert!(played > 0, "{both:?}");
    assert!(
        both.iter()
            .all(|ran| ran.code == Some(0) || ran.stderr.contains("in use")),
        "{both:?}"
    );
    assert_eq!(
        place.ok("standings seasons/cup --json").json()["round"],
        played
    );
    place.ok("verify seasons/cup");
    place
        .run("season cup.toml --out bots")
        .exits(2)
        .says(&["not empty"]);
    place.run("run cup.toml --out seasons/cup").exits(2);
    place
        .run("season cup.toml --out seasons/cup/rounds/001")
        .exits(2)
        .says(&["single run"]);
    place
        .run("report seasons/cup --to seasons/cup/rounds/002")
        .exits(2);
}

#[test]
fn watching_plays_a_round_for_each_change_and_survives_a_mistake_in_the_file() {
    needs!("python3");
    let place = four();
    let log = "log.txt";
    let mut command = place.command("season cup.toml --watch");
    let watcher = Running(
        command
            .stdout(std::process::Stdio::null())
            .stderr(std::fs::File::create(place.path(log)).unwrap())
            .spawn()
            .unwrap(),
    );
    let wait_until_idle = |times: usize| {
        eventually("it watches", || {
            place.read(log).matches("Watching").count() >= times
        });
    };
    wait_until_idle(1);
    place.edit("cup.toml", "[season]", "[seasn]");
    wait_until_idle(2);
    place.edit("cup.toml", "[seasn]", "[season]");
    wait_until_idle(3);
    place.card("a", "9");
    wait_until_idle(4);
    watcher.signal(Signal::SIGINT);
    let table = place.ok("standings seasons/cup --json").json();
    assert_eq!(order(&table), "a2 d1 c1 b1", "{}", place.read(log));
    assert_eq!(table["round"], 2, "{}", place.read(log));
}

#[test]
fn single_player_games_and_large_tables_have_a_ladder_too() {
    needs!("python3");
    for stage in ["format = 'solo'", "format = 'swiss'\nrounds = 1\nseats = 3"] {
        let place = Place::high_card(
            &[("a", "1"), ("b", "3"), ("c", "6"), ("d", "9")],
            &format!("{SMALL}[[stage]]\n{stage}"),
        );
        round(&place);
        assert_eq!(order(&round(&place)), "d1 c1 b1 a1", "{stage}");
        place.ok("verify seasons/cup");
    }
}
