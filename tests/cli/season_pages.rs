//! A season's pages, feedback and ladder: every figure follows the rulings, and says what it covers.

use regex::Regex;
use serde_json::{Value, json};

use crate::common::*;

const SMALL: &str = "[season]\nmatches = 4\n";

/// The text of a page without its tags, scripts and styles, on one line.
fn text_of(place: &Place, page: &str) -> String {
    let html = place.read(page);
    let (_, body) = html.split_once("<body").unwrap();
    let text = Regex::new("<[^>]*>").unwrap().replace_all(body, " ");
    Vec::from_iter(text.split_whitespace())
        .join(" ")
        .replace("&#39;", "'")
}

/// Requires a page to have all of `present` in its text, and none of `absent`.
#[track_caller]
fn check(place: &Place, page: &str, present: &[&str], absent: &[&str]) {
    let text = text_of(place, page);
    for words in present {
        assert!(text.contains(words), "no `{words}` in {page}: {text}");
    }
    for words in absent {
        assert!(!text.contains(words), "`{words}` in {page}: {text}");
    }
}

fn publish(place: &Place, folder: &str) {
    place.ok(&format!("report {folder} --to site"));
    place.ok(&format!("feedback {folder} --to out"));
}

fn round(place: &Place) -> Value {
    place.ok("season cup.toml --json").json()
}

/// A tournament of the game in `chips/`, between bots that each name a fixed number.
fn chips(bids: &[(&str, &str)], rest: &str) -> Place {
    let place = Place::high_card(bids, rest);
    place.edit("cup.toml", "high-card", "chips");
    place
}

#[test]
fn each_of_nine_teams_plays_at_least_half_the_average() {
    needs!("python3");
    let place = Place::lucky(9, "[season]\nmatches = 12\n");
    for played in column(&round(&place)["standings"], "played") {
        assert!((6..=18).contains(&played.parse().unwrap()), "{played}");
    }

    // The rounds that were drawn before a disqualification stand.
    let before = place.records("seasons/cup/rounds/001").len();
    let last = column(
        &place.ok("standings seasons/cup --json").json()["standings"],
        "name",
    )
    .remove(8);
    place.ok(&format!(
        "ruling seasons/cup/rounds/001 disqualify {last} --reason test"
    ));
    let after = place.ok("standings seasons/cup/rounds/001 --json").json();
    assert_eq!(
        [&after["matches_played"], &after["complete"]],
        [&json!(before), &json!(true)]
    );
    place.ok("verify seasons/cup");
}

#[test]
fn a_round_of_pairing_version_1_is_finished_with_its_own_draw() {
    needs!("python3");
    let place = Place::new();
    let stored = repository("tests/runs/course/season/rounds/002");
    place.shell(&format!("cp -r {stored:?} round")).exits(0);
    let pairing = "round/pairings/s1-r2-a1.json";
    let drawn = place.json(pairing);
    place
        .shell(&format!("rm -r {pairing} round/matches/stage-1/round-2"))
        .exits(0);
    place.ok("run round");
    assert_eq!(place.json(pairing), drawn);
    place.ok("verify round");
}

#[test]
fn the_ladder_shows_movement_and_a_round_ranks_nobody() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1"), ("b", "2"), ("c", "3")], SMALL);
    let first = round(&place);
    assert_eq!(column(&first["standings"], "rank_change"), ["null"; 3]);
    place.card("a", "9");
    place.card("d", "0");
    let second = round(&place);
    let rows = &second["standings"];
    assert_eq!(column(rows, "name"), ["a", "c", "b", "d"]);
    assert_eq!(column(rows, "rank_change"), ["2", "-1", "-1", "null"]);
    assert_eq!(
        column(rows, "entry_change"),
        ["new_version", "null", "null", "new_team"]
    );
    let [now, before] = [&rows[0], &first["standings"][2]].map(|it| it["rating"].as_f64().unwrap());
    assert!((rows[0]["rating_change"].as_f64().unwrap() - (now - before)).abs() < 0.01);
    place
        .ok("standings seasons/cup")
        .says(&["new team", "new version", "since round 1."]);
    place
        .ok("standings seasons/cup/rounds/002")
        .says(&["cover one practice round"]);

    place.card("a", "1");
    round(&place);
    publish(&place, "seasons/cup");
    check(
        &place,
        "site/index.html",
        &["a earlier version", "▼"],
        &["new team"],
    );
    for page in ["site/team-a.html", "out/a.html"] {
        check(
            &place,
            page,
            &["v1 played in rounds 1 and 3", "v2 round 2"],
            &["rounds 1 to 3"],
        );
    }
    check(
        &place,
        "out/b.html",
        &["of v1 in rounds 1 to 3", "In round 3 alone Matches played"],
        &[],
    );
    for page in ["index", "stage-1", "bot-a"] {
        let page = format!("site/rounds/003/{page}.html");
        check(
            &place,
            &page,
            &["this round alone"],
            &["Ladder", "Rank", "Rating", "Tie-break"],
        );
        assert!(!place.read(&page).contains("podium"));
    }
}

#[test]
fn finals_have_their_own_titles_versions_and_ranks() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1"), ("b", "2")], SMALL);
    round(&place);
    place.ok("season cup.toml --final");
    publish(&place, "seasons/cup");
    place.card("a", "9");
    place
        .ok("season cup.toml --final --again")
        .says(&["cup, final 2"]);
    place.ok("season cup.toml --final");
    publish(&place, "seasons/cup");
    check(
        &place,
        "out/a.html",
        &["In final 2 Rank 1 of 2", "Version v2 played in final 2"],
        &["Version v1"],
    );
    check(
        &place,
        "site/index.html",
        &["Final 1", "Final 2"],
        &["The final"],
    );
    check(
        &place,
        "site/rounds/002-final/index.html",
        &["cup, final 1"],
        &["the final"],
    );

    place
        .shell("rm -r seasons/cup/rounds/003-final/matches/*")
        .exits(0);
    publish(&place, "seasons/cup");
    check(
        &place,
        "site/team-a.html",
        &["Final 2 v2 · not begun", "v1 · rank 2 of 2"],
        &[],
    );
    for page in ["site/rounds/003-final/bot-a.html", "out/a.html"] {
        check(&place, page, &["Matches played 0"], &["Rank"]);
    }
    place
        .ok("standings seasons/cup/rounds/003-final")
        .says(&["no bot has a rank"]);
}

#[test]
fn a_round_that_has_not_begun_gives_no_rank_and_counts_for_no_version() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1"), ("b", "2")], SMALL);
    round(&place);
    place.card("a", "9");
    round(&place);
    place
        .shell("cd seasons/cup/rounds/002 && rm -r matches/* pairings/*")
        .exits(0);
    let rows = &place.ok("standings seasons/cup --json").json()["standings"];
    assert_eq!(column(rows, "name"), ["b", "a"]);
    assert_eq!(column(rows, "rank_change"), ["0", "null"]);
    assert_eq!(column(rows, "rounds"), ["[1]", "[]"]);
    publish(&place, "seasons/cup");
    check(&place, "site/index.html", &["– a new version"], &[]);
    check(
        &place,
        "out/a.html",
        &["v2 round 2 (not begun)", "matches counts yet"],
        &["On the practice ladder"],
    );
}

#[test]
fn a_disqualified_team_is_told_and_gives_no_rival_a_rating() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1"), ("b", "2"), ("c", "3")], SMALL);
    round(&place);
    round(&place);
    place.ok("ruling seasons/cup/rounds/002 disqualify c --reason copied");
    publish(&place, "seasons/cup");
    let notice = "Disqualified from round 2 by ruling 1. The reason: copied.";
    check(
        &place,
        "out/c.html",
        &[notice, "ranked last"],
        &["ranked by the rating", "Lost to"],
    );
    check(
        &place,
        "site/team-c.html",
        &[notice, "Round 2 v1 · disqualified"],
        &[],
    );
    check(
        &place,
        "out/b.html",
        &["Ruling 1: disqualify c", "the rating leaves out"],
        &["Lost to"],
    );
    check(
        &place,
        "out/a.html",
        &["Next above you is b"],
        &["Next below"],
    );

    let ladder = round(&place);
    assert_eq!(ladder["standings"][0]["rounds"], json!([1, 3]));
    assert_eq!(ladder["standings"][0]["losses"], 0);
}

#[test]
fn losses_follow_awards_and_voids() {
    needs!("python3");
    let stage = "[[stage]]\nformat = 'round-robin'\nmatches = 3";
    let place = Place::high_card(&[("a", "1"), ("b", "2")], stage);
    place.ok("run cup.toml");
    place.ok("ruling runs/cup award s1-r1-p1-m1 a --reason tampering");
    place.ok("ruling runs/cup void s1-r1-p1-m2 --reason outage");
    publish(&place, "runs/cup");
    assert_eq!(text_of(&place, "out/a.html").matches("Lost to").count(), 1);
    check(
        &place,
        "out/a.html",
        &["by 1 to 2 s1-r1-p1-m3", "tampering", "outage"],
        &[],
    );
    check(
        &place,
        "out/b.html",
        &["by a ruling s1-r1-p1-m1"],
        &["by 2 to 1"],
    );
    check(&place, "site/index.html", &["3 matches (1 void)"], &[]);
}

#[test]
fn a_forfeit_is_called_one_with_its_true_cause() {
    needs!("python3");
    for (setting, cause, other_cause) in [
        (
            "[rules]\nstrict = true",
            "under the game's rules",
            "too many faults",
        ),
        (
            "[limits]\nmax_faults = 1",
            "with too many faults",
            "the game's rules",
        ),
    ] {
        let place = chips(&[("a", "oops"), ("b", "2")], setting);
        place.ok("run cup.toml");
        publish(&place, "runs/cup");
        check(
            &place,
            "out/a.html",
            &[&format!("by forfeit, {cause}")],
            &[other_cause],
        );
        let page = place.read("site/bot-a.html").replace("&#39;", "'");
        assert!(page.contains(&format!("a forfeited {cause}")), "{page}");
    }
}

#[test]
fn a_solo_stage_that_ranks_by_score_lists_the_worst_scores() {
    needs!("python3");
    let rest = format!("{SMALL}[[stage]]\nformat = 'solo'\npoints = 'score'");
    let place = Place::high_card(&[("a", "6"), ("b", "8")], &rest);
    round(&place);
    place.card("a", "9");
    assert_eq!(
        column(&round(&place)["standings"], "score_change"),
        ["3.0", "0.0"]
    );
    publish(&place, "seasons/cup");
    let present = [
        "Scored 9",
        "from 4 matches of v2 in round 2",
        "changed by +3",
    ];
    check(&place, "out/a.html", &present, &["Lost", "Rating"]);
    check(
        &place,
        "site/team-a.html",
        &["Round 1 v1 · mean score 6"],
        &[],
    );
}

#[test]
fn a_team_that_does_not_play_has_a_link_and_a_reason() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1"), ("b", "2"), ("gone", "3")], SMALL);
    round(&place);
    place.shell("rm bots/gone.sh").exits(0);
    place.write("bots/typo/bot.sh", "#!/bin/sh\necho 1\n");
    place.write("bots/typo/bot.toml", "entyr = 'bot.sh'\n");
    place.ok("season cup.toml").says(&["entyr"]);
    publish(&place, "seasons/cup");
    for (page, link) in [
        ("site/index.html", "team-gone.html"),
        ("site/index.html", "team-typo.html"),
        ("site/rounds/002/index.html", "../../team-typo.html"),
    ] {
        assert!(
            place.read(page).contains(&format!("href=\"{link}\"")),
            "{link}"
        );
    }
    let reason = "It is not playing: its bot.toml is not valid.";
    check(
        &place,
        "site/team-typo.html",
        &[reason, "Round 2 did not play"],
        &["entyr"],
    );
    check(
        &place,
        "site/team-gone.html",
        &["last entered in round 1"],
        &[],
    );
    check(
        &place,
        "out/typo.html",
        &["bot.toml", "entyr", "`entry`"],
        &[],
    );
}
