//! cProfile, for one turn and in `check`.

use serde_json::Value;

use super::{LAUNCHES, with_kit_bot};
use crate::common::*;
use crate::hosted_engine::{pile, player};

/// Makes the kit bot call `think` once for each tick so far, and print while it does.
fn add_thinking(place: &Place) {
    let think =
        "def think():\n    print('hm', sum(range(20_000)), file=__import__('sys').stderr)\n";
    let calls = "for _ in range(state['tick']): think()\n    return move";
    place.edit("owl/bot.py", "return move", calls);
    place.edit(
        "owl/bot.py",
        "ticks = []\n",
        &format!("ticks = []\n{think}"),
    );
}

#[track_caller]
fn function<'a>(profile: &'a Value, name: &str) -> &'a Value {
    let mut functions = items(&profile["functions"]).iter();
    let found = functions.find(|function| function["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {profile}"))
}

#[test]
fn cprofile_measures_only_the_chosen_turn() {
    needs!("python3");
    for launch in LAUNCHES {
        let place = with_kit_bot(&format!("launch = '{launch}'"));
        add_thinking(&place);
        place.turns("owl");
        let debug = "debug match.json owl --turn 4 --game tally --with cprofile --save-profile";
        // The second replaces the file of the first.
        for _ in 0..2 {
            place
                .ok(&format!("{debug} turn.prof"))
                .says(&["bot.py:4(think)"]);
        }
        let calls = "import pstats; print('calls', [figures[0] for place, figures in \
                     pstats.Stats('turn.prof').stats.items() if place[2] == 'think'])";
        Ran::of(place.program("python3").args(["-c", calls])).says(&["calls [4]"]);
        place.run(&format!("{debug} match.json")).exits(2);
    }
}

#[test]
fn check_profiles_a_whole_match_in_the_sandbox() {
    needs!("python3");
    for (case, launch) in LAUNCHES.into_iter().enumerate() {
        let place = with_kit_bot(&format!("launch = '{launch}'"));
        add_thinking(&place);
        let check = "check owl --tournament cup.toml --matches 1 --profile";
        for level in sampled_levels(case) {
            let found = place
                .ok(&format!("{check} --sandbox {level} --json"))
                .json();
            let think = function(&found["profile"], "think");
            assert_eq!(found["profile"]["turns"], 5);
            assert_eq!(think["calls"], 15);
            assert_eq!(think["file"], "bot.py");
        }
        place
            .ok(&format!("{check} --cold"))
            .says(&["think() at bot.py:4", "builtins.sum"]);
    }
}

#[test]
fn check_profiles_a_driven_bot_even_if_its_turn_never_ends() {
    needs!("python3");
    let place = pile("[limits]\nmove_time = '100ms'");
    let spin = "def spin(self):\n    while True: pass";
    place.write("player.py", player("self.spin()", spin));
    let check = "check player.py --tournament cup.toml --matches 1 --jobs 1 --profile --json";
    let found = place.run(check).exits(1).json();
    assert_eq!(function(&found["profile"], "spin")["is_own"], true);

    place.write("bot.sh", "#!/bin/sh\necho 1\n");
    place
        .run("check bot.sh --game turf --profile")
        .exits(2)
        .says(&["--profile is for Python bots"]);
}
