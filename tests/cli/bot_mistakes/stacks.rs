//! A timeout says where the bot was, and asking gives the bot nothing.

use super::first_fault;
use crate::common::*;
use crate::handouts::unpacked;
use crate::support::sampled;

const LIMITS: &str = "move_time = '300ms'";

#[test]
fn the_stack_lists_the_calls_of_the_thread_that_was_working() {
    needs!("python3");
    let place = Place::new();
    let source = "import threading\n\
                  def pensée(depth):\n  while depth == 0: depth += 0\n  pensée(depth - 1)\n\
                  worker = threading.Thread(target=lambda: pensée(5))\n\
                  worker.start(); worker.join()";
    place.write("bot.py", source);
    for (case, start) in ["", "--cold"].into_iter().enumerate() {
        for level in sampled_levels(case) {
            let flags = format!("{start} --sandbox {level}");
            let fault = first_fault(&place, "bot.py", LIMITS, &flags);
            assert_eq!(
                fault["stack"],
                "pensée() at bot.py:3\npensée() at bot.py:4, recursively\nat bot.py:5",
                "{flags}: {fault}"
            );
            assert_eq!(fault["stderr"], "");
        }
    }
}

#[test]
fn show_prints_the_stack_and_the_next_turn_is_unaffected() {
    needs!("python3");
    let place = Place::tally(&format!("{LIMITS}\n[rules]\nticks = 3"));
    let source = "import time\nfrom botbout_core import play\n\
                  def move(state):\n  if state['tick'] == 2: time.sleep(600)\n  return 1\n\
                  play(move)";
    place.write("tally/starters/slow.py", source);
    for launch in sampled(["match", "turn"], 0) {
        let turns = place.turns(&format!("starter:slow --launch {launch}"));
        assert_eq!(outcomes(&turns), "1 timeout 1");
        assert!(turns[2]["stderr"].is_null(), "{turns}");
        place
            .ok("show match.json")
            .says(&["stack  | move() at slow.py:4"]);
    }
}

#[test]
fn check_prints_the_stack_even_if_scratch_files_are_kept() {
    needs!("python3");
    let place = Place::tally(&format!("{LIMITS}\nkeep_scratch = true"));
    place.edit("tally/game.toml", "seats = 16", "seats = 1");
    place.write("bot.py", SECRET_PLAN);
    let found = place.run("check bot.py --tournament cup.toml --matches 1");
    found.exits(1).says(&["stack  | secret_plan() at bot.py:2"]);
}

const SECRET_PLAN: &str = "import time\ndef secret_plan(): time.sleep(600)\nsecret_plan()";

#[test]
fn only_its_own_team_sees_where_a_bot_was() {
    needs!("python3");
    let place = Place::high_card(&[("rival", "9")], &format!("[limits]\n{LIMITS}"));
    place.write("bots/slow/bot.py", "import secret_file");
    place.write("bots/slow/secret_file.py", SECRET_PLAN);
    place.ok("run cup.toml");
    place.ok("report runs/cup --to site");
    place.ok("feedback runs/cup --to feedback");
    let record = &place.files("runs/cup/matches")[0];
    place.ok(&format!("show {record} --html site/one-match.html"));

    let own = unpacked(&place.read("feedback/slow.html"));
    assert!(own.contains(">secret_plan() at secret_file.py:2"));
    assert!(own.contains(r#""stack":"secret_plan() at secret_file.py:2"#));
    let mut others = place.files("site");
    others.push("feedback/rival.html".into());
    for file in others {
        let bytes = std::fs::read(place.path(&file)).unwrap();
        let page = unpacked(&String::from_utf8_lossy(&bytes));
        assert!(!page.contains("secret_"), "{file}");
    }
}

/// When it is asked for its stack, it plays a move, works on, leaves a file, and never stops.
const OPPORTUNIST: &str = "import os, signal, time
def asked(*_):
  print(5, flush=True)
  until = time.process_time() + 0.15
  while time.process_time() < until: pass
  open('note', 'w').close()
signal.signal(signal.SIGUSR2, asked)
if os.path.exists('note'): print(9); raise SystemExit
while True: time.sleep(600)";

#[test]
fn a_bot_that_handles_the_signal_itself_gains_nothing() {
    needs!("python3");
    for scratch in ["", "keep_scratch = true"] {
        let place = Place::tally(&format!("{LIMITS}\n{scratch}\n[rules]\nticks = 2"));
        place.write("bot.py", OPPORTUNIST);
        let turns = place.turns("bot.py");
        assert_eq!(outcomes(&turns), "timeout timeout", "{scratch}");
        for turn in items(&turns) {
            assert_eq!(turn["fault"]["stdout"], "", "{scratch}");
        }
    }
}
