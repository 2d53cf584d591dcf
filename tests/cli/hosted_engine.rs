//! An engine that keeps its own loop, and calls stand-ins for the students' objects.

use serde_json::Value;

use crate::common::*;

/// A place with the game in `pile/`, and `cup.toml` for the bots in `bots/`. `rest` ends the file.
pub fn pile(rest: &str) -> Place {
    let place = Place::new();
    let game = repository("tests/cli/pile");
    place.shell(&format!("cp -r {game:?} pile")).exits(0);
    place.write(
        "cup.toml",
        format!("game = 'pile'\nseed = 1\nbots = ['bots/*']\n{rest}"),
    );
    place
}

/// The source of a player whose `choose` has this body. `methods` are added to its class.
pub fn player(choose: &str, methods: &str) -> String {
    format!(
        "import os, sys, time, pile_engine\n\
         class Player:\n  \
           def __init__(self, seat): self.seat, self.seen = seat, []\n  \
           def choose(self, table):\n    {choose}\n  \
           {methods}\n"
    )
}

/// Plays a match, requires it to verify, and returns its record.
#[track_caller]
pub fn play(place: &Place, arguments: &str) -> Value {
    place.ok(&format!(
        "play pile {arguments} --seed 1 --record match.json"
    ));
    place.ok("verify match.json");
    place.json("match.json")
}

pub fn faults(record: &Value) -> Vec<&Value> {
    let turns = record["turns"].as_array().unwrap();
    turns.iter().filter_map(|turn| turn.get("fault")).collect()
}

pub fn stderr_of(record: &Value, seat: usize) -> String {
    let turns = record["turns"].as_array().unwrap().iter();
    let own_turns = turns.filter(|turn| turn["seat"] == seat);
    own_turns
        .filter_map(|turn| turn["stderr"].as_str())
        .collect()
}

#[test]
fn calls_reach_the_real_object_with_the_engines_own_objects() {
    needs!("python3");
    let place = pile("");
    let methods = "def set_up(self, table): print('is me', table.players[self.seat] is self, table.players)\n  \
                   def update(self, mover, take): self.seen.append(type(take).__name__)\n  \
                   def final(self, won): print('saw', set(self.seen)); os.write(1, b'noise\\n'); return self";
    place.write(
        "a.py",
        player(
            "print('thinking', end=''); return pile_engine.Take(1)",
            methods,
        ),
    );
    for (case, launch) in sampled(["match", "turn"], 0).into_iter().enumerate() {
        for level in sampled_levels(case) {
            let record = play(
                &place,
                &format!("a.py starter:random --launch {launch} --sandbox {level}"),
            );
            assert_eq!(faults(&record), [] as [&Value; 0]);
            let stderr = stderr_of(&record, 0);
            for wanted in ["is me True", "<seat 1>]", "thinking"] {
                assert!(stderr.contains(wanted), "{stderr}");
            }
            if launch == "match" {
                assert!(stderr.contains("saw {'Take'}\nnoise"), "{stderr}");
            }
        }
    }
    place.ok("rerun match.json");
    place
        .ok("show match.json --turn 5 --state")
        .says(&["\"call\": \"choose(<pile_engine.Table object>)"]);
    place.ok("show match.json --html match.html");
}

#[test]
fn the_game_chooses_what_a_fault_does() {
    needs!("python3");
    let place = pile("");
    place.write("none.py", player("pass", ""));
    let record = play(&place, "none.py starter:random --rule on_fault=one");
    let message = faults(&record)[0]["message"].as_str().unwrap();
    assert!(
        message.starts_with("`choose` returned None, but the legal moves are"),
        "{message}"
    );
    for turn in record["turns"].as_array().unwrap() {
        assert!(turn.get("fault").is_none() || turn["move"]["count"] == 1);
    }
    assert!(faults(&record).len() > 1);

    for bots in [
        "none.py starter:random",
        "none.py starter:random starter:random",
    ] {
        let record = play(&place, &format!("{bots} --rule on_fault=forfeit"));
        let seats = record["players"].as_array().unwrap().len();
        assert_eq!(faults(&record).len(), 1);
        assert_eq!(record["players"][0]["usage"]["forfeited"], true);
        assert_eq!(record["result"]["places"][0], seats);
        // With three seats, the other two play on.
        assert_eq!(
            record["result"]["scores"].to_string().contains('1'),
            seats == 3
        );
    }
}

#[test]
fn a_crash_names_the_students_line_and_the_restarted_bot_is_set_up_again() {
    needs!("python3");
    let place = pile("");
    let choose = "if len(self.seen) == 2: table.legal()[7]\n    print('seen', len(self.seen)); return table.legal()[0]";
    place.write(
        "a.py",
        player(
            choose,
            "def update(self, mover, take): self.seen.append(take)",
        ),
    );
    let record = play(&place, "a.py starter:random");
    let faults = faults(&record);
    assert_eq!(faults.len(), 1);
    assert_eq!(
        faults[0]["message"],
        "it crashed with IndexError: list index out of range, at a.py:5 (exit code 1)"
    );
    let traceback = faults[0]["stderr"].as_str().unwrap();
    assert!(
        traceback.contains("last):\n  File \"a.py\", line 5"),
        "{traceback}"
    );
    assert!(stderr_of(&record, 0).contains("seen 4"));
}

#[test]
fn nothing_that_a_bot_returns_or_forges_can_crash_the_rules() {
    needs!("python3");
    let place = pile("[rules]\non_fault = 'one'");
    let forger = "import sys\n\
        replies = ['[1]', 'x', '{\"value\": 1e999}', '{\"value\": \"\\\\ud800\"}', '[' * 9999, \
                   '{\"value\": ' + '9' * 400 + '}', '{\"error\": \"\\\\ud800\"}', '{\"value\": NaN}']\n\
        for turn, line in enumerate(sys.stdin): print(replies[turn % len(replies)], flush=True)";
    place.write("forger.py", forger);
    place.write("bots/odd.py", player("return lambda: 0", ""));
    place.edit(
        "cup.toml",
        "[rules]",
        "bot = [{ name = 'forger', command = 'python3 forger.py' }]\n[rules]",
    );
    place.ok("run cup.toml --out run");
    place.ok("verify run");
    let record = &place.records("run")[0];
    assert!(faults(record).len() > 8);
    assert!(record.to_string().contains("did not return a usable move"));
}

#[test]
fn the_rules_set_a_calls_time_limit_and_the_engines_own_timers_stand_still() {
    needs!("python3");
    let place = pile("");
    let choose =
        "if not self.seen: self.seen.append(time.sleep(2.1))\n    return table.legal()[-1]";
    place.write("a.py", player(choose, ""));
    let record = play(
        &place,
        "a.py starter:random --rule slow_set_up=true --move-time 60s",
    );
    assert_eq!(faults(&record).len(), 0);
    place
        .ok("show match.json --turn 3 --state")
        .says(&["set_up(", "\"time_ms\": 77000"]);
    place
        .ok("show match.json --turn 5 --state")
        .says(&["choose(", "\"time_ms\": 60000"]);
}

#[test]
fn a_new_process_is_not_told_to_search_for_its_start_time() {
    needs!("python3");
    let place = pile("");
    let choose = "import botbout_driver\n    \
                  print(botbout_driver.time_left_seconds()); return table.legal()[0]";
    place.write("a.py", player(choose, ""));
    let record = play(&place, "a.py starter:random --launch turn");
    let printed = stderr_of(&record, 0);
    let seconds = Vec::from_iter(printed.lines().map(|line| line.parse::<f64>().unwrap()));
    assert!(
        seconds.len() > 1 && seconds.iter().all(|&left| left <= 3.0),
        "{printed}"
    );
}

#[test]
fn legal_moves_may_be_shuffled_with_the_global_generator_or_be_missing() {
    needs!("python3");
    let place = pile("");
    let shuffled = "import random; return random.sample(self.table.legal(), self.table.stones % 2)";
    place.edit("pile/rules.py", "return self.table.legal()", shuffled);
    let passes = "take = mover.choose(self) or Take(1)";
    place.edit("pile/pile_engine.py", "take = mover.choose(self)", passes);
    place.write("none.py", player("pass", ""));
    let record = play(&place, "none.py none.py");
    assert!(faults(&record).len() > 1);
}

#[test]
fn an_argument_that_cannot_be_sent_is_the_games_failure() {
    needs!("python3");
    let place = pile("");
    place.edit(
        "pile/rules.py",
        "\"Player\", seat)",
        "\"Player\", lambda: seat)",
    );
    place
        .run("play pile starter:random starter:random")
        .exits(2)
        .says(&["cannot send the arguments of `Player`", "no bot's fault"]);
}

#[test]
fn the_game_passes_its_check_and_so_does_its_kit() {
    needs!("python3");
    let place = pile("");
    place.ok("check pile --matches 1");
    place.ok("new pile");
    place.ok("check my-bot --matches 1");
}

#[test]
fn a_text_bot_is_told_that_the_match_is_over_and_cannot_fault_then() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "game/game.toml",
        "name = 'once'\nrules = 'rules.py'\ntext = true",
    );
    let rules = "from botbout_rules import *\n\
        class Once(Rules):\n  \
          def start(self): self.waiting = [0, 1]\n  \
          def due(self): return self.waiting\n  \
          def legal(self, seat): return ['hi']\n  \
          def prompt(self, seat, fresh): return [lines('go\\n')]\n  \
          def play(self, moves): self.waiting = []\n  \
          def scores(self): return [1, 0]\n  \
          def end(self, seat, places): return [lines(f'place {places[seat]}\\n', 0)]\n\
        serve(Once)";
    place.write("game/rules.py", rules);
    place.write(
        "a.py",
        "import sys\ninput(); print('hi', flush=True); print(input(), file=sys.stderr); input()",
    );
    place.write(
        "b.py",
        "import sys\ninput(); print('hi', flush=True); sys.exit(input())",
    );
    place.ok("play game a.py b.py --record match.json");
    place.ok("verify match.json");
    let record = place.json("match.json");
    assert_eq!(faults(&record).len(), 0);
    assert_eq!(stderr_of(&record, 0), "place 1\n");
    assert_eq!(stderr_of(&record, 1), "place 2\n");
}
