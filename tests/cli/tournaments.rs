//! Formats, standings and exports.

use std::collections::{BTreeMap, HashSet};

use crate::common::*;

const LADDER: [(&str, &str); 6] = [
    ("a", "6"),
    ("b", "5"),
    ("c", "4"),
    ("d", "3"),
    ("e", "2"),
    ("f", "1"),
];

#[test]
fn the_same_seed_gives_the_same_run_whatever_the_jobs_or_the_order_of_entries() {
    needs!("python3");
    let place = Place::lucky(
        7,
        "[[stage]]\nformat = 'swiss'\nrounds = 3\n[[stage]]\nformat = 'knockout'\ntop = 4",
    );
    place.ok("run cup.toml --out one --jobs 1");
    let backwards: Vec<String> = place.files("bots").into_iter().rev().collect();
    place.edit("cup.toml", "[\"bots/*\"]", &format!("{backwards:?}"));
    place.ok("run cup.toml --out many --jobs 7");
    assert_eq!(place.moves("one"), place.moves("many"));
    assert_eq!(place.table("one"), place.table("many"));
    place.edit("cup.toml", "\"a seed that is long enough\"", "0");
    place
        .ok("run cup.toml --out other")
        .says(&["the seed is short"]);
    assert_ne!(place.moves("one"), place.moves("other"));
}

#[test]
fn thirteen_bots_play_five_swiss_rounds_without_a_rematch_or_a_second_bye() {
    needs!("python3");
    let place = Place::lucky(13, "[[stage]]\nformat = 'swiss'\nrounds = 5\nmatches = 3");
    let rows = &place.ok("run cup.toml --json").json()["standings"];
    let firsts: Vec<Vec<String>> = place
        .moves("runs/cup")
        .into_iter()
        .filter(|(id, _)| id.contains("-m1-"))
        .map(|(_, (names, _))| names)
        .collect();
    assert_eq!(
        firsts
            .iter()
            .map(std::collections::BTreeSet::from_iter)
            .collect::<HashSet<_>>()
            .len(),
        30
    );
    assert_eq!(
        column(rows, "byes")
            .iter()
            .filter(|byes| *byes == "1")
            .count(),
        5
    );
    assert_eq!(
        column(rows, "points")
            .iter()
            .map(|points| points.parse::<f64>().unwrap())
            .sum::<f64>(),
        35.0 * 3.0,
        "a bye scores a swept series"
    );
    for name in column(rows, "name") {
        let lead: i32 = firsts
            .iter()
            .map(|names| i32::from(names[0] == name) - i32::from(names[1] == name))
            .sum();
        assert!(
            lead.abs() <= 2,
            "first seats even out, but {name} is at {lead}"
        );
    }
    let rested = rows
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["byes"] == 1)
        .unwrap();
    let name = rested["name"].as_str().unwrap();
    place
        .ok(&format!("standings runs/cup --explain {name}"))
        .says(&[
            "a bye, which scores as if every match were won",
            "counted as a dummy opponent with",
            " cut)",
        ]);
    let sums = &place
        .ok(&format!("standings runs/cup --explain {name} --json"))
        .json()["stages"][0]["sums"];
    let buchholz = sums
        .as_array()
        .unwrap()
        .iter()
        .find(|sum| sum["name"] == "buchholz")
        .unwrap();
    assert_eq!(
        column(&buchholz["terms"], "value")
            .iter()
            .map(|term| term.parse::<f64>().unwrap())
            .sum::<f64>(),
        rested["tiebreaks"]["buchholz"]
    );
    place.ok("verify runs/cup");
}

#[test]
fn finals_seed_the_top_give_byes_and_stop_when_decided() {
    needs!("python3");
    let stages = "[[stage]]\n\
                  format = 'round-robin'\n\
                  matches = 3\n\
                  points = 'series'\n\
                  [[stage]]\n\
                  format = 'knockout'\n\
                  top = 5\n\
                  matches = 5\n\
                  third_place = true";
    let place = Place::high_card(&LADDER, stages);
    place
        .ok("run cup.toml --through-stage 1")
        .says(&["Top 5?", "Stopped after stage 1"]);
    assert_eq!(
        place.table("runs/cup"),
        ["a 5", "b 4", "c 3", "d 2", "e 1", "f 0"]
    );
    assert_eq!(place.records("runs/cup").len(), 45);
    place.run("standings runs/cup --stage 3").exits(2);
    let standings = place.ok("run cup.toml --json").json();
    let bracket = column(&standings["bracket"], "bots")
        .join(" ")
        .replace(['"', ','], "");
    assert_eq!(bracket, "[a] [de] [b] [c] [ad] [bc] [ab] [cd]");
    assert_eq!(
        column(&standings["standings"], "status"),
        [
            "champion",
            "runner-up",
            "third",
            "fourth",
            "out in the quarter-finals",
            "out in stage 1"
        ]
    );
    assert_eq!(place.records("runs/cup").len(), 45 + 5 * 3);
}

#[test]
fn a_tied_series_gets_extra_matches_and_then_goes_to_the_higher_seed() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "1"), ("b", "1"), ("c", "1")],
        "[[stage]]\n\
         format = 'round-robin'\n\
         [[stage]]\n\
         format = 'knockout'\n\
         top = 2\n\
         matches = 2\n\
         extra_matches = 2",
    );
    let finals = place.ok("run cup.toml --json").json();
    let league = &place.ok("standings runs/cup --stage 1 --json").json()["standings"];
    assert_eq!(column(league, "decided_by"), ["lot"; 3]);
    assert_eq!(finals["bracket"][0]["matches"].as_array().unwrap().len(), 4);
    assert_eq!(finals["bracket"][0]["winner"], league[0]["name"]);
}

#[test]
fn tables_of_five_work_for_any_field() {
    needs!("python3");
    for field in [2, 6, 11] {
        let stages = "[[stage]]\n\
                      format = 'round-robin'\n\
                      seats = 5\n\
                      matches = 1\n\
                      [[stage]]\n\
                      format = 'swiss'\n\
                      seats = 5\n\
                      rounds = 1\n\
                      [[stage]]\n\
                      format = 'knockout'\n\
                      seats = 5\n\
                      matches = 1";
        let place = Place::high_card(&[], stages);
        for bot in 0..field {
            place.card(&format!("bot{bot:02}"), &bot.to_string());
        }
        let rows = &place.ok("run cup.toml --json").json()["standings"];
        assert_eq!(rows[0]["name"], format!("bot{:02}", field - 1));
        assert_eq!(rows[0]["status"], "champion");
        assert!(rows[0]["rating"].as_f64() > rows[field - 1]["rating"].as_f64());
        let league = &place.ok("standings runs/cup --stage 1 --json").json()["standings"];
        assert_eq!(
            column(league, "played")
                .into_iter()
                .collect::<HashSet<_>>()
                .len(),
            1,
            "all play as often"
        );
        assert_eq!(league[0]["points"].as_f64(), league[0]["played"].as_f64());
        assert_eq!(league[field - 1]["points"].as_f64(), Some(0.0));
        place.ok("verify runs/cup");
    }
}

#[test]
fn a_solo_stage_gives_all_the_same_seeds_and_ranks_by_wins_then_score() {
    needs!("python3");
    let place = Place::high_card(&LADDER, "[[stage]]\nformat = 'solo'\nmatches = 3");
    let rows = &place.ok("run cup.toml --json").json()["standings"];
    assert_eq!(
        place.table("runs/cup"),
        ["a 3", "b 3", "c 0", "d 0", "e 0", "f 0"]
    );
    assert_eq!(column(rows, "decided_by"), ["score"; 6]);
    let mut seeds: BTreeMap<String, usize> = BTreeMap::new();
    for record in place.records("runs/cup") {
        *seeds.entry(record["seed"].to_string()).or_default() += 1;
    }
    assert_eq!(seeds.into_values().collect::<Vec<_>>(), [6; 3]);
}

#[test]
fn names_stay_text_in_every_export() {
    needs!("python3");
    let place = Place::high_card(
        &[("=SUM(1,2)", "3"), ("<b>|bold", "2"), ("esc\x1b[2J", "1")],
        "",
    );
    place.ok("run cup.toml");
    let printed = [
        "",
        "--format csv",
        "--format markdown",
        "--json",
        "--cross",
        "--faults",
        "--explain '<b>|bold'",
    ]
    .map(|flags| place.ok(&format!("standings runs/cup {flags}")).stdout);
    assert!(printed.iter().all(|text| !text.contains('\x1b')));
    assert!(
        printed[1].starts_with("rank,name,points,"),
        "{}",
        printed[1]
    );
    assert!(
        printed[1].contains("\n1,\"'=SUM(1,2)\",4,"),
        "{}",
        printed[1]
    );
    assert!(printed[2].contains("| &lt;b&gt;\\|bold "), "{}", printed[2]);
    assert!(printed[4].contains("0/2       2/2"), "{}", printed[4]);
    place
        .shell("set -o pipefail; botbout standings runs/cup | true; botbout man | true")
        .exits(0);
}

#[test]
fn analyze_finds_who_is_dominated() {
    needs!("python3");
    let place = Place::high_card(&[("top", "3"), ("copy", "3"), ("low", "1")], "");
    place.ok("run cup.toml");
    let bots = &place.ok("analyze runs/cup --json").json()["bots"];
    assert_eq!(column(bots, "equilibrium"), ["0.5", "0.5", "0.0"]);
    assert_eq!(column(bots, "against_equilibrium"), ["0.5", "0.5", "0.0"]);
    assert_eq!(bots[2]["dominated_by"], "copy");
    place
        .ok("analyze runs/cup")
        .says(&["no rock-paper-scissors cycle", "Every pair has met"]);
}

#[test]
fn init_writes_a_tournament_that_runs_unchanged_and_overwrites_nothing() {
    needs!("python3");
    let place = Place::new();
    place.ok("init");
    assert!(
        !place
            .read("tournament.toml")
            .lines()
            .any(|line| line.starts_with("seed"))
    );
    let plan = place.ok("run tournament.toml --dry-run --json").json();
    assert_eq!(plan["matches"], 27);
    assert_eq!(plan["bots"][0]["launch"], "python3 example.py");
    assert!(plan["estimated_seconds"].as_f64().unwrap() > 0.0);
    assert!(!place.path("runs").exists());
    place.run("init").exits(2).says(&["already exists"]);
}

#[test]
fn csv_for_excel_is_the_same_table_after_a_byte_order_mark() {
    needs!("python3");
    let place = Place::high_card(&[("Zoë", "2"), ("Łukasz", "1")], "");
    place.ok("run cup.toml");
    for view in ["", "--cross", "--faults"] {
        let [csv, excel] = ["csv", "excel"].map(|it| {
            place
                .ok(&format!("standings runs/cup {view} --format {it}"))
                .stdout
        });
        assert!(csv.contains("Zoë"), "{csv}");
        assert!(!csv.contains('\u{feff}'), "{csv}");
        assert_eq!(excel, format!("\u{feff}{csv}"));
    }
}
