//! A student's first bot, dry run and comparisons.

use crate::common::*;

#[test]
fn a_new_bot_passes_its_check_in_every_language() {
    needs!("python3", "cc", "c++");
    let place = Place::new();
    for language in sampled(["python", "c", "cpp"], 0) {
        place.ok(&format!("new battleship --lang {language} {language}"));
        let words = [
            "ok    the placement phase",
            "ok    when one N cell is left",
            "starter:champion",
            "a margin of",
            "Peak memory",
            "No fault",
        ];
        place
            .ok(&format!("check {language} --matches 1"))
            .says(&words);
    }
    place
        .run("new battleship python")
        .exits(2)
        .says(&["already exists"]);
}

#[test]
fn a_crash_comes_with_its_traceback_its_state_and_a_command_that_reproduces_it() {
    needs!("python3");
    let place = Place::new();
    let bot = "from battleship_api import *\n\
               class Bot(BattleshipBotAPI):\n  \
               def combat_strategy(self, state):\n    \
               if 'B' in str(state['opponent_grid']): return {'combat': {'cell': [9, 9], \
               'ability': {'None': {}}}}\n    \
               self._get_available_cells(state['opponent_grid'])[1]\n    \
               return super().combat_strategy(state)\n\
               run_bot(Bot)";
    place.write("my bot.py", bot);
    let found = place
        .run("check 'my bot.py' --matches 1 --json")
        .exits(1)
        .json();
    let mut kinds = column(&found["faults"], "kind");
    kinds.sort();
    assert_eq!(kinds, ["exit_code", "illegal"]);
    for group in items(&found["faults"]) {
        assert!(place.json(group["state"].as_str().unwrap())["player_ships"].is_array());
        place
            .shell(group["reproduce"].as_str().unwrap())
            .exits(1)
            .says(&[&format!("FAULT ({})", group["kind"].as_str().unwrap())]);
    }
    place.run("check 'my bot.py' --matches 1").exits(1).says(&[
        "FAIL  when one N cell is left",
        "File \"my bot.py\", line 5",
        "IndexError",
    ]);
    place.write(
        "my bot.py",
        "from battleship_api import *\nrun_bot(BattleshipBotAPI)",
    );
    place
        .shell(found["faults"][0]["reproduce"].as_str().unwrap())
        .exits(0);
}

#[test]
fn blocked_attempts_hangs_and_syntax_errors_are_explained() {
    needs!("python3");
    let place = Place::new();
    place.write("notes.txt", "mine");
    for (source, words) in [
        ("import socket\nsocket.socket()".into(), "use the network"),
        (
            format!("open({:?})", place.path("notes.txt")),
            "by a relative path",
        ),
    ] {
        place.write("bot.py", source);
        Ran::of(&mut place.one_turn("bot.py", "", ""))
            .exits(1)
            .says(&[words]);
    }
    place.write("bot.py", "while True: pass");
    place.run("check bot.py --move-time 100ms").exits(1).says(&[
        "FAULT (timeout)",
        "stopped early",
        "(unofficial)",
    ]);
    place.write("bot.py", "def (");
    place
        .run("check bot.py")
        .exits(1)
        .says(&["cannot play", "SyntaxError"]);
}

#[test]
fn compare_stops_as_soon_as_it_knows() {
    needs!("python3");
    let place = Place::high_card(
        &[
            ("strong", "$((BOTBOUT_SEED % 20))"),
            ("weak", "$((BOTBOUT_SEED % 7))"),
        ],
        "",
    );
    let compare = |new: &str, old: &str, flags: &str| {
        place.ok(&format!(
            "compare bots/{new}.sh bots/{old}.sh --tournament cup.toml --seed 1 {flags}"
        ))
    };
    let better = compare("strong", "weak", "--json --jobs 1").json();
    assert_eq!(better, compare("strong", "weak", "--json --jobs 3").json());
    assert_eq!(better["verdict"], "better", "{better}");
    assert!(better["pairs"].as_u64().unwrap() < 100, "{better}");
    assert!(better["elo_low"].as_f64().unwrap() > 0.0, "{better}");
    compare("weak", "strong", "--seats 4").says(&["it is worse"]);
    compare("strong", "weak", "--seats 1").says(&["is better than"]);
    compare("weak", "weak", "").says(&["is not better", "50.0%"]);
    compare("strong", "weak", "--max-pairs 1").says(&["stopped early"]);
    compare("weak", "weak", "--max-pairs 1").says(&["Too close to call"]);
}

#[test]
fn a_person_can_play_and_is_asked_again_after_a_mistake() {
    let place = Place::new();
    let shots: String = (0..64)
        .map(|cell| format!("{} {}\n", cell / 8, cell % 8))
        .collect();
    place.write(
        "typed.txt",
        format!("nonsense\nsp rf\n7 7 H\n0 0 H\n1 0 H\n2 0 H\n4 0 H\n{shots}"),
    );
    let played = place
        .shell(
            "botbout play battleship human starter:random --seed 1 --record match.json < typed.txt",
        )
        .exits(0);
    played.says(&[
        "that is not a move",
        "not legal: ship_1x4 at [7, 7]",
        "unofficial",
    ]);
    assert!(!place.read("match.json").contains("\"fault\""));
    place.ok("verify match.json");
    place
        .run("play battleship human starter:random")
        .exits(2)
        .says(&["input ended"]);
}

#[test]
fn a_lifted_limit_is_marked_unofficial() {
    let place = Place::new();
    place
        .ok(
            "play battleship starter:random starter:hunter --move-time 30s --watch --record \
             match.json",
        )
        .says(&["Turn 11", "of 30s", "unofficial"]);
    assert_eq!(place.json("match.json")["unofficial"], true);
    place
        .run("play battleship starter:random")
        .exits(2)
        .says(&["seats 2 bots, not 1"]);
}
