//! The gauntlet and the double elimination, from the tournament file to the site.

use std::collections::BTreeMap;

use serde_json::json;

use crate::common::*;

const DOUBLE: &str = "[[stage]]\nformat = 'double-elimination'\nmatches = 1";
const SEEDED_DOUBLE: &str = "[[stage]]\n\
                             format = 'solo'\n\
                             matches = 1\n\
                             [[stage]]\n\
                             format = 'double-elimination'\n\
                             matches = 1";

/// A tournament in which each bot beats those after it in the alphabet.
fn ladder(count: usize, stages: &str) -> Place {
    let place = Place::high_card(&[], stages);
    for (name, card) in ('a'..).zip((1..=count).rev()) {
        place.card(&name.to_string(), &card.to_string());
    }
    place
}

fn rule(place: &Place, words: &str) -> Ran {
    place.ok(&format!("ruling runs/cup {words} --reason why"))
}

/// Plays only the pending matches, in two shards.
fn play_a_round(place: &Place) {
    place.ok("run cup.toml --plan-only");
    place.ok("work runs/cup --shard 1/2");
    place.ok("work runs/cup --shard 2/2");
}

/// Each round's series: "winners' round 1: a de b c".
fn bracket(place: &Place) -> Vec<String> {
    let all = &place.ok("standings runs/cup --json").json()["bracket"];
    let series = Vec::from_iter(column(all, "round").into_iter().zip(column(all, "bots")));
    let round = |series: &[(String, String)]| {
        let bots = Vec::from_iter(
            series
                .iter()
                .map(|(_, bots)| bots.replace(['[', ']', '"', ','], "")),
        );
        format!("{}: {}", series[0].0, bots.join(" "))
    };
    series.chunk_by(|a, b| a.0 == b.0).map(round).collect()
}

fn results(place: &Place) -> Vec<String> {
    let rows = &place.ok("standings runs/cup --json").json()["standings"];
    column(rows, "name")
        .iter()
        .zip(column(rows, "status"))
        .map(|(name, status)| format!("{name}: {status}"))
        .collect()
}

fn flagged(place: &Place) -> Vec<String> {
    column(
        &place.ok("standings runs/cup --json").json()["flagged"],
        "id",
    )
}

#[test]
fn a_double_elimination_gives_byes_a_second_chance_and_a_grand_final() {
    needs!("python3");
    let place = ladder(7, SEEDED_DOUBLE);
    place
        .ok("run cup.toml")
        .says(&["double-elimination, best of 1", "W-D-L  Byes  Tie-break  "]);
    assert_eq!(
        bracket(&place),
        [
            "winners' round 1: a de bg cf",
            "losers' round 1: e fg",
            "winners' round 2: ad bc",
            "losers' round 2: ce df",
            "losers' round 3: cd",
            "winners' final: ab",
            "losers' final: bc",
            "grand final: ab"
        ]
    );
    let out = [
        "c: out in the losers' final",
        "d: out in losers' round 3",
        "e: out in losers' round 2",
    ];
    assert_eq!(
        results(&place)[..5],
        [&["a: champion", "b: runner-up"][..], &out].concat()
    );
    place.ok("standings runs/cup --explain e").says(&[
        "e is ranked 5 in stage 2",
        "decided by seed",
        "a bye",
    ]);
    place.ok("report runs/cup");
    let page = place.read("runs/cup/site/stage-2.html");
    assert!(page.contains("Losers’ bracket"));
    assert!(!page.contains("If needed"));

    rule(&place, "award s2-r8-p1 b").says(&["The run is unfinished"]);
    assert_eq!(
        results(&place)[..2],
        [
            "b: playing in the grand final reset",
            "a: playing in the grand final reset"
        ]
    );
    assert_eq!(place.ok("run cup.toml --json").json()["complete"], true);
    assert_eq!(
        [&bracket(&place)[8], &results(&place)[0]],
        ["grand final reset: ab", "a: champion"]
    );
    place.ok("verify runs/cup");

    rule(&place, "revoke 1");
    assert_eq!(
        flagged(&place),
        ["s2-r9-p1"],
        "a reset that was played stands until the judge says otherwise"
    );
    rule(&place, "redraw");
    assert_eq!(place.ok("run cup.toml --json").json()["complete"], true);
    assert_eq!(bracket(&place).len(), 8);
    assert_eq!(flagged(&place).len(), 0);
    place.ok("verify runs/cup");
}

#[test]
fn in_a_double_elimination_of_any_size_all_but_the_champion_lose_twice() {
    needs!("python3");
    for field in [2, 3, 5, 12] {
        let place = Place::lucky(field, DOUBLE);
        let standings = place.ok("run cup.toml --json").json();
        let mut defeats: BTreeMap<&str, usize> = BTreeMap::new();
        for series in items(&standings["bracket"]) {
            for loser in items(&series["bots"])
                .iter()
                .filter(|&bot| *bot != series["winner"])
            {
                *defeats.entry(loser.as_str().unwrap()).or_default() += 1;
            }
        }
        let ranked = column(&standings["standings"], "name");
        assert!(defeats.get(ranked[0].as_str()) < Some(&2), "{defeats:?}");
        assert!(
            ranked[1..].iter().all(|name| defeats[name.as_str()] == 2),
            "{defeats:?}"
        );
        place.ok("verify runs/cup");
    }
}

#[test]
fn a_ruling_between_two_rounds_of_a_double_elimination_puts_no_bot_on_both_sides() {
    needs!("python3");
    let place = ladder(4, SEEDED_DOUBLE);
    for _ in 0..3 {
        play_a_round(&place);
    }
    rule(&place, "award s2-r1-p1 d");
    place.ok("run cup.toml");
    assert_eq!(
        bracket(&place)[1..4],
        [
            "losers' round 1: cd",
            "winners' final: ab",
            "losers' final: bc"
        ]
    );
    assert_eq!(
        flagged(&place),
        ["s2-r2-p1", "s2-r3-p1", "s2-r4-p1", "s2-r5-p1"]
    );
    place.ok("verify runs/cup");
    rule(&place, "redraw");
    place.ok("run cup.toml");
    let redrawn = [
        "losers' round 1: ac",
        "winners' final: bd",
        "losers' final: ad",
        "grand final: ab",
        "grand final reset: ab",
    ];
    assert_eq!(bracket(&place)[1..], redrawn);
    rule(&place, "disqualify a");
    assert_eq!(results(&place)[3], "a: disqualified by ruling 3");
    place.ok("verify runs/cup");
}

/// Requires that all four bots of [`gauntlet`] play each combination of seed, seat and opponent.
fn assert_same_seeds_seats_and_opponents(place: &Place) {
    let mut bots_by_setup: BTreeMap<String, usize> = BTreeMap::new();
    for record in place.records("runs/cup") {
        // A ranked bot's name is one letter, so dropping the first letter leaves only the opponent.
        let names = column(&record["players"], "name");
        let seats = Vec::from_iter(names.iter().map(|name| &name[1..]));
        let setup = format!("{} {seats:?}", record["seed"]);
        *bots_by_setup.entry(setup).or_default() += 1;
    }
    assert_eq!(Vec::from_iter(bots_by_setup.into_values()), [4; 4]);
}

/// Four bots that play the cards 4 down to 1, against two opponents that play 3 and 2.
fn gauntlet(rest: &str) -> Place {
    let stage =
        "[[stage]]\nformat = 'gauntlet'\nopponents = ['marks/strong.sh', 'marks/w*']\nmatches = 2";
    let place = ladder(4, &format!("{stage}\n{rest}"));
    place.write("marks/strong.sh", "echo 3");
    place.write("marks/weak.sh", "echo 2");
    place
}

#[test]
fn in_a_gauntlet_all_play_the_same_seeds_against_opponents_that_are_not_ranked() {
    needs!("python3");
    let place = gauntlet("");
    assert_eq!(
        place.ok("run cup.toml --dry-run --json").json()["matches"],
        16
    );
    play_a_round(&place);
    place.ok("run cup.toml").says(&[
        "16 matches played before",
        "gauntlet, 2 opponents",
        "not ranked:\n  strong\n  weak",
    ]);
    assert_eq!(place.table("runs/cup"), ["a 4", "b 3", "c 1", "d 0"]);
    assert_same_seeds_seats_and_opponents(&place);

    let standings = place.ok("standings runs/cup --json").json();
    let rows = &standings["standings"];
    assert_eq!(standings["opponents"], json!(["strong", "weak"]));
    assert_eq!(
        rows[1]["against"],
        json!({"strong": {"points": 1.0, "matches": 2}, "weak": {"points": 2.0, "matches": 2}})
    );
    assert!(rows[0]["rating"].as_f64() > rows[3]["rating"].as_f64());
    let chances: f64 = column(rows, "above_cut")
        .iter()
        .map(|chance| chance.parse::<f64>().unwrap())
        .sum();
    assert!(
        (chances - 1.0).abs() < 0.01,
        "no opponent takes a share of being the best"
    );
    place.ok("standings runs/cup --format csv").says(&[
        ",status,against strong,against weak,",
        ",1,2,2,66.67,2,3,4\n3,c,",
    ]);
    place
        .ok("standings runs/cup --cross")
        .says(&["#  Bot  strong  weak\n1  a       2/2   2/2\n2  b       1/2   2/2"]);
    let cross = place.ok("standings runs/cup --cross --json").json();
    assert_eq!(
        cross["cross_table"][2]["against_opponents"][1],
        json!({"points": 1.0, "matches": 2})
    );
    place
        .ok("standings runs/cup --explain b")
        .says(&["points = 3", "strong", "s1-r1-p", "drawn"]);
    place
        .run("standings runs/cup --explain weak")
        .exits(2)
        .says(&["is an opponent"]);
    assert_eq!(
        column(&place.ok("analyze runs/cup --json").json()["bots"], "name").len(),
        6
    );

    place.ok("report runs/cup");
    assert!(
        place
            .read("runs/cup/site/bot-weak.html")
            .contains("An opponent, which is not ranked")
    );
    assert!(
        place
            .read("runs/cup/site/stage-1-cross.html")
            .contains(">strong</a>")
    );

    place.write("corrected.sh", "echo 0");
    rule(&place, "replace strong corrected.sh").says(&["8 matches due"]);
    rule(&place, "disqualify a");
    place.ok("run cup.toml");
    assert_eq!(place.table("runs/cup"), ["b 4", "c 3", "d 2", "a 0"]);
    place.ok("verify runs/cup");
}

#[test]
fn a_gauntlet_resumes_without_its_opponents_files_but_not_with_other_opponents() {
    needs!("python3");
    let place = gauntlet("");
    place.ok("run cup.toml --plan-only");
    assert!(!place.read("runs/cup/run.json").contains("marks/"));
    place.write("marks/weaker.sh", "echo 1");
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["stage 1.opponents was"]);
    std::fs::remove_dir_all(place.path("marks")).unwrap();
    place
        .ok("run cup.toml")
        .says(&["continues with its frozen bots"]);
    assert_eq!(place.table("runs/cup"), ["a 4", "b 3", "c 1", "d 0"]);
}

#[test]
fn an_entry_can_be_an_opponent_and_a_pure_opponent_plays_no_other_stage() {
    needs!("python3");
    let stages = "[[stage]]\n\
                  format = 'round-robin'\n\
                  matches = 1\n\
                  [[stage]]\n\
                  format = 'gauntlet'\n\
                  opponents = ['A', 'bots/c.sh', 'guest.sh']\n\
                  top = 2\n\
                  seats = 3\n\
                  matches = 1\n\
                  [[stage]]\n\
                  format = 'knockout'\n\
                  matches = 1";
    let place = ladder(5, stages);
    place.write("guest.sh", "echo 0");
    assert_eq!(
        place.ok("run cup.toml --dry-run --json").json()["matches_by_stage"],
        json!([10, 6, 1])
    );
    place.ok("run cup.toml");
    assert_eq!(
        place.table("runs/cup --stage 1"),
        ["a 4", "b 3", "c 2", "d 1", "e 0"]
    );
    assert_eq!(place.table("runs/cup --stage 2"), ["b 2", "d 1"]);
    assert_eq!(place.table("runs/cup"), ["b 1", "d 0", "a 4", "c 2", "e 0"]);
    place.ok("standings runs/cup --cross").says(&["5  guest\n"]);
    place.ok("verify runs/cup");
}

#[test]
fn one_bot_can_run_a_gauntlet_of_starters_but_not_of_opponents_that_cannot_play() {
    let place = Place::new();
    let stage = "[[stage]]\nformat = 'gauntlet'\nmatches = 1\nopponents = ['starter:random'";
    place.write(
        "cup.toml",
        format!("game = 'battleship'\nbots = ['starter:hunter', 'starter:random']\n{stage}]"),
    );
    assert_eq!(
        column(&place.ok("run cup.toml --json").json()["standings"], "name"),
        ["starter:hunter"]
    );
    place.write("empty/notes.txt", "");
    place.edit("cup.toml", "opponents = [", "opponents = ['empty', ");
    place
        .run("run cup.toml --out other --sandbox basic")
        .exits(2)
        .says(&["the opponent empty cannot play"]);
    assert!(!place.path("other").exists());
}
