//! The kits that students get: each builds without a warning, and its bot makes only legal moves.

mod harness;
mod names;

use std::collections::BTreeSet;

use botbout::Seed;
use botbout::games::Registry;
use serde_json::{Value, json};

use crate::common::*;
use harness::*;

/// A game, and the check that is particular to its kits.
type GameCheck = (&'static str, fn(&Kit));

const GAMES: [GameCheck; 4] = [
    ("battleship", battleship),
    ("pets", pets),
    ("tactics", tactics),
    ("gemrush", vgdl),
];

/// Checks a language's kit for every game under CI, and otherwise for `usual_game` alone.
fn check_kits(language: &Language, usual_game: &str) {
    let usual = GAMES.iter().position(|(name, _)| *name == usual_game);
    for (name, check_moves) in sampled(GAMES, usual.unwrap()) {
        println!("checking the kit for {name}");
        let Some(kit) = Kit::new(name, language, |text| text) else {
            return;
        };
        check_moves(&kit);
        kit.reports_a_broken_state();
        kit.plays_alike_under_both_launches(name);
    }
}

#[test]
fn the_python_kits_play() {
    check_kits(&PYTHON, "tactics");
}

#[test]
fn the_c_kits_play() {
    check_kits(&C, "battleship");
}

#[test]
fn the_cpp_kits_play() {
    check_kits(&CPP, "pets");
}

#[test]
fn the_java_kits_play() {
    check_kits(&JAVA, "gemrush");
}

#[test]
fn the_javascript_kits_play() {
    check_kits(&JS, "gemrush");
}

#[test]
fn the_rust_kits_play() {
    check_kits(&RUST, "tactics");
}

/// The bot plays a whole match, uses all four abilities, and follows its seed.
fn battleship(kit: &Kit) {
    let game = game("battleship", json!({}));
    kit.solves_the_puzzles(game.as_ref());
    let mut used = BTreeSet::new();
    for number in 0..20 {
        let mut position = game.start(2, Seed::from_text("kits").nth(number)).unwrap();
        // Abilities are used early, so only the first match is played to its end.
        let is_first = number == 0;
        let max_turns = if is_first { 1000 } else { 20 };
        for _ in 0..max_turns {
            let has_seen_all = !is_first && used.len() == 5;
            if has_seen_all || position.due().unwrap().is_none() {
                break;
            }
            let chosen = kit.play(game.as_ref(), position.as_mut());
            if let Some(ability) = chosen["combat"]["ability"].as_object() {
                used.extend(ability.keys().cloned());
            }
        }
    }
    assert_eq!(Vec::from_iter(used), ["HS", "None", "RF", "SD", "SP"]);
    let choices = || {
        (0..4)
            .map(|seed| kit.answer(b"{}", seed))
            .collect::<Vec<_>>()
    };
    let first = choices();
    assert_eq!(first, choices());
    assert!(first.iter().any(|choice| *choice != first[0]), "{first:?}");
}

/// The bot plays itself until tier 4, and uses every kind of move that it knows.
fn pets(kit: &Kit) {
    let game = game("pets", json!({"max_rounds": 8}));
    let mut moves = kit.solves_the_puzzles(game.as_ref());
    let mut position = game.start(2, Seed::from_text("kits")).unwrap();
    while position.due().unwrap().is_some() {
        moves.push(kit.play(game.as_ref(), position.as_mut()));
    }
    let kinds = BTreeSet::from_iter(column(&moves.into(), "move_type"));
    assert_eq!(
        Vec::from_iter(kinds),
        [
            "BUY_FOOD",
            "BUY_PET",
            "END_TURN",
            "REROLL",
            "SELL_PET",
            "UPGRADE_PET_FROM_SHOP"
        ]
    );
}

/// In every scenario the bot deals damage, and never asks for an action that it cannot use.
fn tactics(kit: &Kit) {
    const ROUNDS_TO_MEET: u64 = 8;
    for scenario in ["duel", "classic", "full"] {
        let game = game("tactics", json!({"scenario": scenario}));
        kit.solves_the_puzzles(game.as_ref());
        let mut position = game.start(2, Seed::from_text("kit")).unwrap();
        let unhurt = position.outcome().unwrap().scores;
        while position.due().unwrap().is_some() {
            let state: Value = serde_json::from_slice(&position.state().unwrap()).unwrap();
            for reason in column(&state["skipped"], "reason") {
                assert!(
                    !["casting", "not_owned", "cooldown", "out_of_range"]
                        .contains(&reason.as_str()),
                    "{state}"
                );
            }
            if state["round"].as_u64() > Some(ROUNDS_TO_MEET) {
                break;
            }
            kit.play(game.as_ref(), position.as_mut());
        }
        assert_ne!(position.outcome().unwrap().scores, unhurt, "{scenario}");
    }
}

/// The bot answers in every bundled game, and collects rewards.
fn vgdl(kit: &Kit) {
    kit.solves_the_puzzles(game("gemrush", json!({})).as_ref());
    for name in Registry::builtin().rulebook("vgdl").unwrap().games() {
        let game = game(
            name,
            json!({"max_ticks": if name == "turf" { 12 } else { 4 }, "levels": 0}),
        );
        let mut position = game
            .start(*game.seats().end(), Seed::from_text("kit"))
            .unwrap();
        while position.due().unwrap().is_some() {
            kit.play(game.as_ref(), position.as_mut());
        }
        // The avatar starts among unclaimed tiles, so nearly every step should score.
        let scores = position.outcome().unwrap().scores;
        if name == "turf" {
            assert!(scores.iter().all(|score| score.0 >= 8.0), "{scores:?}");
        }
    }
}

#[test]
fn the_python_api_behaves_as_entries_expect() {
    if has(&["python3"]) {
        Ran::of(
            Place::new()
                .program("python3")
                .arg("-B")
                .arg(repository("tests/python/test_battleship_api.py")),
        )
        .exits(0);
    }
}

#[test]
fn a_python_move_may_hold_numpy_numbers_and_arrays() {
    let place = Place::new();
    let has_numpy = |python: &&str| {
        place
            .program(python)
            .args(["-c", "import numpy"])
            .output()
            .is_ok_and(|it| it.status.success())
    };
    let python = ["/usr/bin/python3", "python3"].into_iter().find(has_numpy);
    if !available("NumPy", python.is_some()) {
        return;
    }
    let wait = json!({"action": "wait", "offset": [0, 0]});
    for (name, module, strategy, wanted) in [
        (
            "battleship",
            "battleship",
            "type('Bot', (), {'ability_selection': lambda _: np.array(['SP', 'HS'])})",
            json!({"abilitySelect": ["SP", "HS"]}),
        ),
        (
            "pets",
            "pets",
            "lambda _: buy_pet(np.argmax([1, 5]), np.uint8(4))",
            json!({"move_type": "BUY_PET", "index_from": 1, "index_to": 4}),
        ),
        (
            "tactics",
            "tactics",
            "lambda _: ([('move', np.array([-1, 0]))], '')",
            json!({"plan": [{"action": "move", "offset": [-1, 0]}, wait, wait], "message": ""}),
        ),
        (
            "gemrush",
            "vgdl",
            "lambda _: np.array('UP')",
            json!({"action": "UP"}),
        ),
    ] {
        place.ok(&format!("new {name} ."));
        place.write(
            "state.json",
            game(name, json!({}))
                .start(2, Seed::from_text("0"))
                .unwrap()
                .state()
                .unwrap(),
        );
        let source = format!(
            "import sys\n\
             from {module}_api import *\n\
             assert 'numpy' not in sys.modules\n\
             import numpy as np\n\
             run_bot({strategy})"
        );
        assert_eq!(
            Ran::of(
                place
                    .program(python.unwrap())
                    .args(["-c", &source, "state.json"])
            )
            .json(),
            wanted
        );
    }
}

#[test]
fn any_text_survives_in_a_message() {
    let text = "\"é🦉\\\n";
    let position = game("tactics", json!({})).start(2, Seed::from_text("0"));
    let mut state: Value = serde_json::from_slice(&position.unwrap().state().unwrap()).unwrap();
    state["messages"] = json!([{"from": "red-2", "round": state["round"], "text": text}]);
    for (language, said, echo) in [
        (JAVA, "here.toString();", "state.heard.get(0);"),
        (RUST, "spelt(me.cell);", "state.heard[0].clone();"),
    ] {
        let Some(kit) = Kit::new("tactics", &language, |bot| bot.replace(said, echo)) else {
            continue;
        };
        for state in [
            state.to_string(),
            state.to_string().replace('🦉', "\\ud83e\\udd89"),
        ] {
            assert_eq!(
                kit.answer(state.as_bytes(), 0)["message"],
                text,
                "{}",
                language.name
            );
        }
    }
}

#[test]
fn a_bot_plays_without_its_support_files_and_its_own_copy_wins() {
    needs!("python3", "cc", "c++", "javac", "node", "rustc");
    for language in sampled([PYTHON, C, CPP, JAVA, JS, RUST], 1) {
        let place = Place::new();
        place.ok(&format!("new battleship --lang {}", language.name));
        place
            .shell("mkdir lone; cp my-bot/?*[Bb]ot.* lone")
            .exits(0);
        let turn = |bot: &str| Ran::of(&mut place.one_turn(bot, "move_time = '30s'", ""));
        turn(&place.files("lone")[0])
            .exits(0)
            .says(&["abilitySelect"]);
        // The bot has its own modified copy of the api file, but no copy of the core.
        place
            .shell(
                "cd my-bot; rm *[Cc]ore.*; sed -i.old -E 's/abilitySelect([^i])/changed\\1/' \
                 *[Aa]pi.*; rm *.old",
            )
            .exits(0);
        turn(&place.files("lone")[0].replace("lone", "my-bot"))
            .exits(1)
            .says(&["changed", "schema"]);
    }
}

/// Each bot spins until `time_left` has fallen by 20 ms, and counts its turns in a field or a
/// global. Its move is 100,000 times that count, plus the time that is left.
#[test]
fn every_kit_reports_the_time_left_and_a_long_lived_bot_keeps_its_state() {
    needs!("python3", "cc", "c++", "javac", "node", "rustc");
    let python = "from botbout_core import *
seen = []
def move(state):
  end = time_left() - 20
  while time_left() > end: pass
  seen.append(state)
  return 100000 * len(seen) + int(time_left())
play(move)";
    let c = r#"#include "botbout_core.h"
        int main(int argc, char **argv) {
            for (int n = 1; botbout_next_turn(argc, argv); n++) {
                double end = time_left() - 20;
                while (time_left() > end) {}
                printf("%d\n", 100000 * n + (int)time_left());
            }
        }"#;
    let javascript = "const { play, timeLeft } = require('./botbout_core.js');
        let n = 0;
        play(() => {
            const end = timeLeft() - 20;
            while (timeLeft() > end);
            return 100000 * ++n + Math.floor(timeLeft());
        });";
    let rust = "mod botbout_core;
        use botbout_core::{Json, play, time_left};
        fn main() {
            let mut n = 0.0;
            play(|_| {
                let end = time_left() - 20.0;
                while time_left() > end {}
                n += 1.0;
                Json::Number(100000.0 * n + time_left().floor())
            })
        }";
    let java = "public class F extends BotboutCore {
            int n;
            protected Object answer(Json state) {
                double end = timeLeft() - 20;
                while (timeLeft() > end) {}
                return 100000 * ++n + (int) timeLeft();
            }
            public static void main(String[] words) { new F().run(words); }
        }";
    let bots = [
        ("a.py", python),
        ("b.c", c),
        ("c.cpp", c),
        ("d.js", javascript),
        ("e.rs", rust),
        ("F.java", java),
    ];
    let place =
        Place::tally("launch = 'match'\nmove_time = '20s'\nstart_time = '20s'\n[rules]\nticks = 2");
    for (name, source) in bots {
        place.write(&format!("tally/starters/{name}"), source);
    }

    let words = "starter:a starter:b starter:c starter:d starter:e starter:F";
    for (launch, count, allowed_ms) in [("match", 2, 20_000.0), ("turn", 1, 40_000.0)] {
        let turns = place.turns(&format!("{words} --launch {launch}"));
        for turn in &turns.as_array().unwrap()[6..] {
            let chosen = turn["move"].as_u64().unwrap();
            assert_eq!(chosen / 100_000, count, "{launch}: {turn}");
            // On a busy machine the deadline is updated late, so a kit can report too little time.
            let total_ms = (chosen % 100_000) as f64 + turn["ms"].as_f64().unwrap();
            let expected = allowed_ms - 5000.0..allowed_ms + 500.0;
            assert!(expected.contains(&total_ms), "{launch}: {turn}");
        }
    }
}

#[test]
fn a_c_bot_may_have_a_time_left_of_its_own() {
    needs!("cc");
    let place = Place::new();
    place.ok("new battleship --lang c");
    place.edit(
        "my-bot/battleship_bot.c",
        "int main(",
        "#undef time_left\nint time_left(void) { return 1; }\nint main(",
    );
    Ran::of(&mut place.one_turn("my-bot", "", "")).exits(0);
}
