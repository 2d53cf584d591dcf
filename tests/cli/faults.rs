//! Each kind of fault, from a real subprocess at each level.

use crate::common::*;

const MOVE: &str = r#"'{"abilitySelect": ["SP", "RF"]}'"#;

#[test]
fn each_failure_has_its_own_kind_and_a_message_to_act_on() {
    needs!("python3");
    let cases = [
        ("time.sleep(60)", "timeout", "limit of 500ms"),
        ("while True: pass", "timeout", "limit of 500ms"),
        (
            "hoard = [b'x' * (1 << 20) for _ in range(300)]; time.sleep(0.3)",
            "memory",
            "limit of 64MiB",
        ),
        ("bytearray(1 << 50)", "memory", "limit of 64MiB"),
        (
            "[print('x' * 1000) for _ in range(3000)]",
            "output_limit",
            "limit of 1MiB",
        ),
        ("import ctypes; ctypes.string_at(0)", "crash", "SIGSEGV"),
        ("os.abort()", "crash", "SIGABRT"),
        ("print(MOVE); 1 / 0", "exit_code", "ZeroDivisionError"),
        ("pass", "no_output", "printed nothing"),
        ("print({'abilitySelect': 1})", "bad_json", "json.dumps"),
        (
            "print('{\"abilitySelect\": [\"SP\", \"XX\"]}')",
            "schema",
            "abilitySelect.1",
        ),
    ];
    let place = Place::new();
    for (case, (source, kind, words)) in cases.into_iter().enumerate() {
        for level in sampled_levels(case) {
            place.write(
                "bot.py",
                format!("import os, time\nMOVE = {MOVE}\n{source}\n"),
            );
            let turn = Ran::of(&mut place.one_turn(
                "bot.py",
                "move_time = '500ms'\nmemory = '64MiB'",
                &format!("--sandbox {level}"),
            ))
            .exits(1)
            .json();
            assert_eq!(turn["fault"]["kind"], kind, "{level}: {source}: {turn}");
            assert!(
                turn["fault"]["message"].as_str().unwrap().contains(words),
                "{level}: {turn}"
            );
        }
    }
}

#[test]
fn a_fault_gets_a_fallback_and_is_shown_with_what_the_bot_printed() {
    needs!();
    let place = Place::new();
    place.write(
        "off.sh",
        "printf 'thinking\\033[2J\\n' >&2\n\
         echo '{\"combat\": {\"cell\": [8, 2], \"ability\": {\"None\": {}}}}'",
    );
    place.ok("play battleship off.sh starter:hunter --seed 0 --record match.json");
    let turn = &place.json("match.json")["turns"][10];
    assert_eq!(turn["fault"]["kind"], "illegal");
    assert_eq!(
        turn["fault"]["message"],
        "cell [8, 2] is off the board: rows are 0 to 7"
    );
    assert!(turn["ms"].as_f64().unwrap() > 0.0);
    assert!(turn["move"]["combat"]["cell"][0].as_u64().unwrap() < 8);
    let shown = place.ok("show match.json").says(&[
        "FAULT (illegal)",
        "stderr | thinking",
        "0 1 2 3 4 5 6 7",
        "starter:hunter (seat 1) wins",
    ]);
    assert!(!shown.stdout.contains('\x1b'));
    place.ok("verify match.json");
}

#[test]
fn max_faults_turns_faults_into_a_forfeit() {
    needs!();
    let place = Place::new();
    place.write("silent.sh", "true");
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['silent.sh', 'starter:random']\n[limits]\nmax_faults = 2",
    );
    place.ok("run cup.toml");
    assert_eq!(place.table("runs/cup"), ["starter:random 2", "silent 0"]);
    assert!(
        place
            .records("runs/cup")
            .iter()
            .all(|record| record["turns"].as_array().unwrap().len() <= 4)
    );
}

#[test]
fn no_bot_can_stop_a_match_even_without_isolation() {
    needs!("python3");
    let vandals = [
        "kill -9 $PPID",
        "kill -STOP $PPID; echo 1",
        "rm -rf \"$1\" \"$PWD\"; echo 1",
        "mkdir -p a/b/c; chmod 0 a/b a .; echo 1",
    ];
    let place = Place::high_card(&[("fair", "9")], "");
    for (n, vandal) in vandals.iter().enumerate() {
        place.write(
            &format!("bots/vandal{n}.sh"),
            format!("#!/bin/sh\n{vandal}"),
        );
    }
    for level in sampled(levels().iter().rev(), 0) {
        place.ok(&format!("run cup.toml --out {level} --sandbox {level}"));
        assert_eq!(place.table(level)[0], "fair 8");
    }
}

#[test]
fn a_record_that_does_not_replay_costs_only_its_replay() {
    needs!("python3");
    let cards = [("one", "1"), ("three", "3"), ("faulty", "oops")];
    let place = Place::with_bug(
        &cards,
        "",
        "sorted(cards) == [1, 3]",
        "cards = [card + random.random() for card in cards]",
    );
    let picture = "        answer = {\"text\"";
    place.edit(
        "game/rules.py",
        picture,
        &format!("        assert sorted(cards) != [0, 3], 'no picture'\n{picture}"),
    );
    place.ok("run cup.toml");
    // Feedback has at most three of a team's losses.
    for (command, lost) in [
        ("feedback runs/cup --to feedback", 3),
        ("report runs/cup", 4),
    ] {
        let causes = [
            "the record is unchanged, so the game's rules are not repeatable",
            "AssertionError: no picture",
        ];
        assert_eq!(
            place.ok(&format!("{command} --json")).says(&causes).json()["unreplayable"],
            lost,
            "{command}"
        );
    }
    assert!(place.read("feedback/faulty.html").contains("oops"));
    assert!(place.path("feedback/one.html").exists());
}

#[test]
fn tune_keeps_the_records_of_matches_with_a_fault() {
    needs!("python3");
    let place = Place::tally("");
    place.write("bot.sh", "exit 7");
    let tuned = place
        .ok("tune bot.sh --game tally --seats 2 --param X=0..5 --pairs 3 --test-pairs 1 --json")
        .json();
    let records = tuned["records_with_faults"].as_array().unwrap();
    assert_eq!(records.len(), 5);
    place
        .ok(&format!("show {}", records[0]))
        .says(&["exited with code 7", "of CPU time"]);
}
