//! What a judge is told about a timeout, and about a record that someone else sends.

use crate::common::*;

const RECORD: &str = "runs/cup/matches/stage-1/round-1/s1-r1-p1-m1-a1.json";

/// Sleeps past its deadline, and then plays the limit that it was told as its card.
const LATE_BOT: &str = "\
import os, time
time.sleep(0.7)
is_past = float(open(os.environ['BOTBOUT_DEADLINE']).read()) < time.time() * 1000
print(int(os.environ['BOTBOUT_TIME_MS']) // 100 if is_past else 0)
";

#[test]
fn a_timed_out_turn_is_reported_as_stopped_until_it_is_allowed_to_finish() {
    needs!("python3");
    let place = Place::high_card(&[("quick", "1")], "[limits]\nmove_time = '300ms'");
    place.write("late.py", LATE_BOT);
    place.ok("play x late.py bots/quick.sh --tournament cup.toml --record m.json");
    place
        .ok("show m.json --turn 1")
        .says(&["stopped at its limit of 300ms"]);

    let stopped = place.ok("rerun m.json --turn 1");
    assert!(!stopped.stdout.contains('%'), "{}", stopped.stdout);
    stopped.says(&["unfinished", "--move-time 5s"]);

    let answer = &place
        .ok("rerun m.json --turn 1 --move-time 60s --json")
        .json()["answers"][0];
    assert_eq!(answer["timing"], "late");
    assert_eq!(answer["move"], 3);
    assert!(answer["ms"].as_f64().unwrap() > 300.0, "{answer}");
    place.ok("rerun m.json --move-time 60s").says(&[
        "identical",
        "turn 1 needed",
        "against a limit of 300 ms",
    ]);
}

/// Plays the number of turns that its process has had. Its third turn is too slow, and so is its
/// second if the file `slower` is beside it.
const COUNTING_BOT: &str = "\
import json, os, sys, time
for count, line in enumerate(sys.stdin, 1):
    turn = json.loads(line)
    tick = turn['state']['tick']
    if tick == 3 or (tick == 2 and os.path.exists('slower')):
        time.sleep(turn['time_ms'] / 1000 + 0.3)
    print(count, flush=True)
";

#[test]
fn a_long_lived_bot_finishes_with_its_state_and_against_its_own_limit() {
    needs!("python3");
    let limits = "launch = 'match'\nmove_time = '300ms'\nstart_time = '5s'\ntime_bank = '200ms'";
    let place = Place::tally(limits);
    place.write("counter/bot.py", COUNTING_BOT);
    assert_eq!(outcomes(&place.turns("counter")), "1 2 timeout 1 2");

    // On the judge's slower machine, an earlier turn goes over the limit too.
    place.write("counter/slower", "");
    let rerun = place
        .ok("rerun match.json --turn 3 --move-time none --json")
        .json();
    assert_eq!(rerun["limit_ms"], 500);
    assert_eq!(rerun["answers"][0]["timing"], "late");
    assert_eq!(rerun["answers"][0]["move"], 3);
}

#[test]
fn a_record_is_tied_to_a_tournament_only_by_the_runs_own_copy() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1"), ("b", "2")], "");
    place.ok("run cup.toml");
    place.ok(&format!("bundle {RECORD} --to real.zip"));
    // This has the same seed, names and limits, but its own moves.
    place.card("a", "9");
    place.ok("run cup.toml --out home");
    let forged = RECORD.replace("runs/cup", "home");
    place.ok(&format!("bundle {forged} --to forged.zip --with-bots"));
    place.ok("play x bots/a.sh bots/b.sh --tournament cup.toml --record practice.json");

    for file in ["real.zip", "forged.zip", "practice.json"] {
        place
            .ok(&format!("verify {file}"))
            .says(&["Verified only", "Not proved", "--run"]);
    }
    for command in ["show", "rerun"] {
        place
            .ok(&format!("{command} forged.zip"))
            .says(&["Not proved", "--run"]);
    }
    place.ok("verify home").says(&["Not proved", "--digest"]);
    place
        .run("bundle forged.zip --run runs/cup --to again.zip")
        .exits(2)
        .says(&["not from runs/cup"]);

    place
        .shell(&format!("cp -r {:?} tally", repository("tests/cli/tally")))
        .exits(0);
    place.ok("play tally bots/a.sh --record other-game.json");
    place
        .shell(
            "python3 -m zipfile -e real.zip altered; echo '# altered' >> altered/game/src/rules.py
             cd altered; python3 -m zipfile -c ../altered.zip *",
        )
        .exits(0);
    for command in ["verify", "show", "rerun"] {
        let other_game = place.run(&format!("{command} other-game.json --run runs/cup"));
        assert!(!other_game.stderr.contains("frozen"), "{other_game:?}");
        other_game.exits(1).says(&["not played in a run"]);
        place
            .run(&format!("{command} altered.zip --run runs/cup"))
            .exits(1)
            .says(&["the game in this bundle is not the one"]);
        place
            .ok(&format!("{command} real.zip --run runs/cup"))
            .says(&["the record that runs/cup holds"]);
        place
            .run(&format!("{command} forged.zip --run runs/cup"))
            .exits(1)
            .says(&["NOT", "differs from turn 1"]);
        place
            .run(&format!("{command} practice.json --run runs/cup"))
            .exits(1)
            .says(&["not played in a run"]);
    }
}
