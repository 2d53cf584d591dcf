//! Long-lived bots.

use serde_json::Value;

use crate::common::*;

/// A folder whose `bot.py` runs `body` for each line of input. `body` can use `tick`, and the
/// `count` of lines read.
fn place_with(body: &str, limits: &str) -> Place {
    let place = Place::tally(&format!("launch = 'match'\n{limits}"));
    let start = "import json, os, sys, threading, time\n\
                 assert len(sys.argv) == 1\n\
                 for count, line in enumerate(sys.stdin, 1):\n  \
                 turn = json.loads(line); tick = turn['state']['tick']";
    place.write(
        "bot.py",
        format!("{start}\n  {}\n", body.replace('\n', "\n  ")),
    );
    place
}

fn each_way() -> impl Iterator<Item = String> {
    levels()
        .iter()
        .flat_map(|level| ["", "--cold"].map(|start| format!("--sandbox {level} {start}")))
}

#[test]
fn each_fault_costs_one_turn_and_a_late_reply_is_never_a_move() {
    needs!("python3");
    let cases = [
        ("print(count)", "1 2 3 4 5"),
        (
            "print('thinking\\n[1]'); print(count); print('done')",
            "1 2 3 4 5",
        ),
        ("print(count); print(99)", "1 2 3 4 5"),
        (
            "if tick == 2: time.sleep(600)\nprint(count)",
            "1 timeout 1 2 3",
        ),
        ("if tick == 2: os.abort()\nprint(count)", "1 crash 1 2 3"),
        (
            "if tick == 2: sys.exit(3)\nprint(count)",
            "1 exit_code 1 2 3",
        ),
        ("print(count); break", "1 no_output 1 no_output 1"),
        (
            "print({2: 'oops', 3: '{}', 4: -1}.get(tick, count))",
            "1 bad_json schema illegal 5",
        ),
        (
            "while tick == 2: print('x' * 1000)\nprint(count)",
            "1 output_limit 1 2 3",
        ),
        (
            "hoard = globals().get('hoard', []) + [b'x' * (40 << 20)]; print(count)",
            "1 memory 1 memory 1",
        ),
        (
            "if os.fork() == 0: time.sleep(100)\nprint(count)",
            "1 2 3 4 5",
        ),
        ("print(count)\nwhile tick == 5: pass", "1 2 3 4 5"),
    ];
    for (case, (body, wanted)) in cases.into_iter().enumerate() {
        let place = place_with(
            body,
            "move_time = '600ms'\nstart_time = '5s'\nmemory = '80MiB'\noutput = '64KiB'",
        );
        for way in sampled(each_way(), case) {
            assert_eq!(
                outcomes(&place.turns(&format!("bot.py {way}"))),
                wanted,
                "{body} {way}"
            );
        }
        assert_eq!(place.files(".tmp"), [""; 0]);
    }
}

#[test]
fn a_program_that_never_flushes_or_never_reads_blocks_nothing() {
    needs!("python3", "cc");
    let place = Place::tally("launch = 'match'\nmove_time = '300ms'\nmax_faults = 2");
    let unflushed = "#include <stdio.h>\n\
        int main(void) { for (int c, n = 0; (c = getchar()) != EOF;) if (c == '\\n') \
        printf(\"%d\\n\", ++n); }";
    place.write("bot.c", unflushed);
    assert_eq!(outcomes(&place.turns("bot.c")), "1 2 3 4 5");
    place.edit(
        "tally/rules.py",
        "\"tick\": self.tick",
        "\"tick\": \"x\" * 500_000",
    );
    assert_eq!(outcomes(&place.turns("bot.c")), "1 2 3 4 5");
    place.write("deaf.sh", "sleep 100");
    assert_eq!(outcomes(&place.turns("deaf.sh")), "timeout timeout");
}

#[test]
fn a_bot_and_its_children_are_frozen_between_turns() {
    needs!("python3");
    // The bot's move is the CPU time of its spinning child, in hundredths of a second.
    let place = place_with(
        "if count == 1:\n  \
         import mmap; used = mmap.mmap(-1, 1)\n  \
         if os.fork() == 0:\n    \
         while True: used[0] = min(255, int(100 * time.process_time()))\n\
         print(used[0])",
        "",
    );
    place.write("slow.sh", "while read -r _; do sleep 0.3; echo 0; done");
    for level in sampled_levels(0) {
        let turns = place.turns(&format!("bot.py slow.sh --sandbox {level}"));
        let charged: f64 = turns
            .as_array()
            .unwrap()
            .iter()
            .step_by(2)
            .map(|turn| turn["ms"].as_f64().unwrap())
            .sum();
        assert!(
            10.0 * turns[8]["move"].as_f64().unwrap() < charged + 100.0,
            "{level}: {turns}"
        );
    }
}

#[test]
fn no_process_serves_two_matches_and_each_bot_may_have_its_own_launch() {
    needs!("python3");
    let place = place_with("print(count)", "");
    place.write("once.sh", "test -f \"$1\" && echo 1");
    let cup = "game = 'tally'\n\
               bot = [{ path = 'bot.py', launch = 'match' }, { path = 'once.sh' }]\n\
               stage = [{ format = 'round-robin', matches = 4 }]";
    place.write("cup.toml", cup);
    place.ok("run cup.toml --dry-run");
    place.ok("run cup.toml --jobs 1");
    for record in place.records("runs/cup") {
        let mut scores = record["result"]["scores"].as_array().unwrap().clone();
        scores.sort_by_key(Value::as_u64);
        assert_eq!(scores, [5, 15]);
    }
    place.ok("verify runs/cup");
    place.ok(&format!("rerun {}", place.files("runs/cup/matches")[0]));
    place.ok("ruling runs/cup replace bot bot.py --reason corrected");
    assert!(
        place
            .read("runs/cup/bots/bot-corrected/bot.json")
            .contains("match")
    );
}

#[test]
fn a_turn_is_repeated_after_the_earlier_ones_and_its_input_can_be_piped() {
    needs!("python3");
    let place = place_with("assert count < 3, 'the third'\nprint(turn['seed'])", "");
    let turns = place.turns("bot.py");
    place.write("once.sh", "echo $BOTBOUT_SEED");
    place.ok("rerun match.json");
    place
        .ok("rerun match.json --turn 3 --times 2")
        .says(&["identical", "the third"]);
    let piped = place
        .shell("botbout show match.json --seat 0 --input | python3 bot.py")
        .exits(1)
        .says(&["the third"]);
    assert_eq!(
        piped.stdout,
        format!("{}\n{}\n", turns[0]["move"], turns[1]["move"])
    );
    assert_eq!(
        place
            .ok("show match.json --turn 5 --input")
            .stdout
            .lines()
            .count(),
        2
    );
    assert_eq!(
        place.turns("once.sh --launch turn")[1]["move"],
        turns[1]["move"]
    );

    let found = place
        .run("check bot.py --game tally --launch match --json")
        .exits(1)
        .json();
    place
        .shell(found["faults"][0]["reproduce"].as_str().unwrap())
        .exits(1)
        .says(&["the third"]);
}

#[test]
fn a_match_that_the_host_spoils_is_played_again_and_nobody_is_blamed() {
    needs!("python3");
    // Without isolation, the bot can simulate a host failure by killing its helper once.
    let place = place_with("print(count)", "");
    let once = place.path("spoilt");
    place.write(
        "host.sh",
        format!(
            "n=0\n\
             while read -r _; do n=$((n + 1))\n\
             if [ $n = 3 ] && mkdir {once:?}; then kill -9 $PPID; exit; fi\n\
             echo $n; done"
        ),
    );
    let turns = place.turns("bot.py host.sh --sandbox basic");
    assert_eq!(outcomes(&turns), "1 1 2 2 3 3 4 4 5 5");
    assert!(
        turns[0]["retries"][0]
            .as_str()
            .unwrap()
            .contains("started again"),
        "{turns}"
    );
}

#[test]
fn overruns_come_from_the_bank_and_verify_checks_its_sums() {
    needs!("python3");
    let limits = "move_time = '200ms'\nstart_time = '5s'\ntime_bank = '1s'\nincrement = '100ms'";
    let place = place_with(
        "time.sleep(0.8 if tick == 2 else 0)\nprint(turn['time_ms'])",
        limits,
    );
    place.write("once.sh", "echo $BOTBOUT_TIME_MS");
    assert_eq!(
        outcomes(&place.turns("once.sh --launch turn")),
        "6200 6300 6400 6500 6600"
    );
    let turns = place.turns("bot.py");
    let overrun = turns[1]["ms"].as_f64().unwrap() - 200.0;
    assert!(
        (turns[1]["bank_ms"].as_f64().unwrap() - (1200.0 - overrun)).abs() < 0.001,
        "{turns}"
    );
    assert!(outcomes(&turns).starts_with("6200 1300 "), "{turns}");
    place
        .ok("show match.json --turn 1")
        .says(&["leaves 1.10 s in its bank"]);
    place.edit("match.json", "\"bank_ms\":1100.0", "\"bank_ms\":1200.0");
    place
        .run("verify match.json")
        .exits(1)
        .says(&["turn 1 leaves 1200 ms in the bank"]);

    let place = place_with(
        "time.sleep(0.4)\nprint(count)",
        "move_time = '0s'\nstart_time = '5s'\ntime_bank = '1s'",
    );
    assert_eq!(outcomes(&place.turns("bot.py")), "1 2 3 timeout 1");
}
