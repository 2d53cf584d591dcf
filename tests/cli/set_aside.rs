//! When a game's rules fail in a match, that match is set aside and the others continue.

use crate::common::*;

const FIELD: [(&str, &str); 4] = [("one", "1"), ("three", "3"), ("four", "4"), ("seven", "7")];

pub fn crashing_at_seven(cards: &[(&str, &str)], rest: &str) -> Place {
    Place::with_bug(cards, rest, "7 in cards", "raise KeyError('unlucky')")
}

/// The commands that a message offers.
fn offered(ran: &Ran) -> Vec<&str> {
    ran.stderr
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("botbout ruling"))
        .collect()
}

#[test]
fn the_other_matches_are_played_and_the_error_names_match_bot_and_move() {
    needs!("python3");
    for (mishap, cause) in [
        ("raise KeyError('unlucky')", "KeyError: 'unlucky'"),
        (
            "print('?', flush=True); sys.stdin.readline()",
            "gave the answer `?`",
        ),
    ] {
        let place = Place::with_bug(&FIELD, "", "7 in cards", mishap);
        let ran = place.run("run cup.toml").exits(2).says(&[
            "failed in 6 matches",
            "s1-r1-p",
            "after seven played 7",
            cause,
        ]);
        assert_eq!(place.records("runs/cup").len(), 6);
        assert_eq!(offered(&ran).len(), 4);
        place
            .run("verify runs/cup")
            .exits(1)
            .says(&["it needs a ruling"]);
        place.ok("ruling runs/cup void set-aside --reason test");
        place.ok("run cup.toml");
        place.ok("verify runs/cup");
        place
            .run("ruling runs/cup void set-aside --reason test")
            .exits(2);
    }
}

#[test]
fn each_ruling_that_is_offered_settles_its_match_in_every_format() {
    needs!("python3");
    for stage in [
        "format = 'round-robin'\nmatches = 1",
        "format = 'swiss'\nrounds = 2\nmatches = 1",
        "format = 'swiss'\nrounds = 1\nseats = 4\nmatches = 1",
        "format = 'gauntlet'\nopponents = ['one']\nmatches = 1",
        "format = 'solo'\nmatches = 1",
        "format = 'knockout'\nmatches = 3",
        "format = 'knockout'\nseats = 4\nmatches = 1",
        "format = 'double-elimination'\nmatches = 1",
    ] {
        let place = crashing_at_seven(&FIELD, &format!("[[stage]]\n{stage}"));
        let first = place.run("run cup.toml").exits(2);
        place.shell("cp -r runs before").exits(0);
        assert!(!offered(&first).is_empty(), "{first:?}");
        for ruling in offered(&first) {
            let id = offered(&first)[0].split(' ').nth(4).unwrap();
            place
                .shell(&format!("rm -r runs; cp -r before runs; {ruling}"))
                .exits(0);
            let mut ran = place.run("run cup.toml");
            assert!(
                !ran.stderr.contains(id),
                "{stage}: {ruling}\n{}",
                ran.stderr
            );
            for _ in 0..10 {
                let Some(next) = offered(&ran).pop() else {
                    break;
                };
                place.shell(next).exits(0);
                ran = place.run("run cup.toml");
            }
            ran.exits(0);
            place.ok("verify runs/cup");
        }
    }
}

#[test]
fn a_new_seed_or_a_corrected_bot_settles_a_match_too() {
    needs!("python3");
    let place = crashing_at_seven(
        &FIELD[2..],
        "[[stage]]\nformat = 'round-robin'\nmatches = 1",
    );
    place.run("run cup.toml").exits(2);
    place.ok("ruling runs/cup replay s1-r1-p1-m1 --reason test");
    place.run("run cup.toml").exits(2).says(&["s1-r1-p1-m1-a2"]);
    place.card("seven", "8");
    place.ok("ruling runs/cup replace seven bots/seven.sh --reason test");
    place.ok("run cup.toml");
    assert_eq!(place.table("runs/cup"), ["seven 1", "four 0"]);
}

#[test]
fn a_shard_plays_the_rest_of_its_matches() {
    needs!("python3");
    let place = crashing_at_seven(&FIELD, "");
    place.ok("run cup.toml --plan-only");
    for shard in 1..=2 {
        place
            .run(&format!("work runs/cup --shard {shard}/2"))
            .exits(2)
            .says(&["played 3 matches", "seven played 7"]);
    }
    place.ok("ruling runs/cup void set-aside --reason test");
    assert_eq!(
        place.ok("run cup.toml --plan-only --json").json()["complete"],
        true
    );
}

#[test]
fn all_moves_of_a_tick_and_the_reply_in_a_text_game_are_named() {
    needs!("python3");
    let place = Place::tally("");
    place.card("a", "1");
    place.card("b", "2");
    place.edit(
        "tally/rules.py",
        "self.tick += 1",
        "self.tick += 1; assert self.tick < 3",
    );
    let ran = place
        .run("run cup.toml")
        .exits(2)
        .says(&["a played 1 in turn", ", and b played 2 in turn"]);
    assert!(!ran.stderr.contains("disqualify"), "neither is singled out");

    place.write(
        "tally/game.toml",
        "name = 'tally'\n\
         rules = 'rules.py'\n\
         seats = 2\n\
         text = true\n\
         [options]\n\
         ticks = 1\n\
         sabotage = ''",
    );
    let speaks = "while read w rest; do case $w in hello) echo ready;; name) echo two; echo lines;; \
        go) echo move";
    place.write("bots/a.sh", format!("#!/bin/sh\n{speaks} 1;; esac; done\n"));
    place.write(
        "bots/b.sh",
        format!("#!/bin/sh\n{speaks} north;; esac; done\n"),
    );
    place.run("run cup.toml --out text").exits(2).says(&[
        "b replied `",
        "move north` in turn",
        "ValueError",
    ]);
}

#[test]
fn a_practice_round_continues_and_a_failed_trial_affects_only_its_team() {
    needs!("python3");
    let place = Place::with_bug(
        &FIELD,
        "[season]\nmatches = 6",
        "7 in cards or sorted(cards) == [3, 4]",
        "raise KeyError",
    );
    let table = place
        .ok("season cup.toml --json")
        .says(&["do not count", "four v three"])
        .json();
    assert_eq!(column(&table["not_playing"], "name"), ["seven"]);
    assert_eq!(table["complete"], true);
    assert!(
        column(&table["not_playing"], "reason")[0]
            .contains("rules failed in its trial match, after seven played 7")
    );
    place.ok("verify seasons/cup");
    place
        .run("season cup.toml --final")
        .exits(2)
        .says(&["botbout ruling seasons/cup/rounds/002-final void"]);
    place.ok("ruling seasons/cup/rounds/002-final void set-aside --reason test");
    place.ok("season cup.toml --final");
}

#[test]
fn rules_that_fail_on_a_random_move_refuse_nobody() {
    needs!("python3");
    // The rules fail on every even seed, whatever the moves. Some trial matches have even seeds.
    let place = Place::with_bug(
        &FIELD[..2],
        "[season]\nmatches = 2",
        "len(cards) == 2 and is_even",
        "raise KeyError",
    );
    place.edit(
        "game/rules.py",
        "        seats, sabotage",
        "        is_even = request['seed'] % 2 == 0\n        seats, sabotage",
    );
    let table = place.run("season cup.toml --json");
    assert!(!table.stderr.contains("is not playing"), "{table:?}");
    assert!(place.path("seasons/cup/rounds/001").exists(), "{table:?}");
}

#[test]
fn fixed_rules_start_a_new_period_though_the_last_round_is_unfinished() {
    needs!("python3");
    let place = Place::with_bug(
        &FIELD[..2],
        "[season]\nmatches = 2",
        "sorted(cards) == [1, 3]",
        "raise KeyError",
    );
    place
        .run("season cup.toml")
        .exits(2)
        .says(&["failed in every match"]);
    place
        .shell("rm seasons/cup/rounds/001/rulings.jsonl")
        .exits(0);
    place.edit("game/rules.py", "raise KeyError", "pass");
    let table = place.ok("season cup.toml --json").json();
    assert_eq!(
        [&table["round"], &table["period"], &table["matches_played"]],
        [2, 2, 2]
    );
    place.ok("verify seasons/cup");
}
