//! A student's mistake is reported as what it is, once, and without advice that does not apply.

mod cases;
mod noise;
mod stacks;

use serde_json::Value;

use crate::common::*;
use crate::handouts::unpacked;
use crate::hosted_engine::{faults, pile, play, player};
use crate::support::sampled;
use cases::Mistake;

const MOVE: &str = "{'abilitySelect': ['SP', 'RF']}";

/// The fault in the first turn of `bot`.
fn first_fault(place: &Place, bot: &str, limits: &str, flags: &str) -> Value {
    let ran = Ran::of(&mut place.one_turn(bot, limits, flags));
    ran.exits(1).json()["fault"].take()
}

/// Checks each mistake as the bot in `file`. `SOURCE` in `template` stands for its source.
fn check_messages(file: &str, template: &str, mistakes: &[Mistake]) {
    let place = Place::new();
    place.write("helper.py", "");
    place.write("weights.txt", "");
    for (case, mistake) in mistakes.iter().enumerate() {
        let source = mistake.source.replace("MOVE", MOVE);
        place.write(file, template.replace("SOURCE", &source));
        let limits = match mistake.kind {
            "timeout" => "move_time = '600ms'",
            _ => "move_time = '30s'",
        };
        for launch in sampled(mistake.launches, case) {
            for level in sampled(isolated_levels(), case / 2) {
                let flags = format!("--launch {launch} --sandbox {level}");
                let fault = first_fault(&place, file, limits, &flags);
                let message = fault["message"].as_str().unwrap();
                let context = format!("{source}\n{flags}\n{fault:#}");
                assert_eq!(fault["kind"], mistake.kind, "{context}");
                assert!(message.starts_with(mistake.says[0]), "{context}");
                for words in mistake.says {
                    assert!(message.contains(words), "no `{words}` for\n{context}");
                }
                for words in mistake.must_not_say() {
                    assert!(!message.contains(words), "`{words}` for\n{context}");
                }
            }
        }
    }
}

#[test]
fn python_with_a_kit() {
    needs!("python3");
    check_messages("bot.py", "SOURCE", cases::PYTHON_WITH_KIT);
}

#[test]
fn python_without_a_kit() {
    needs!("python3");
    check_messages("bot.py", "SOURCE", cases::PYTHON_WITHOUT_KIT);
}

#[test]
fn javascript() {
    needs!("node");
    check_messages("bot.js", "SOURCE", cases::JAVASCRIPT);
}

#[test]
fn java() {
    needs!("javac");
    let class = "public class Bot extends BotboutCore {\nSOURCE }";
    check_messages("Bot.java", class, cases::JAVA);
}

#[test]
fn c_and_cpp() {
    needs!("cc", "c++");
    check_messages("bot.c", "SOURCE", cases::C);
    check_messages("bot.cpp", "SOURCE", cases::CPP);
}

#[test]
fn rust() {
    needs!("rustc");
    check_messages("bot.rs", "SOURCE", cases::RUST);
}

#[test]
fn python_under_a_driver() {
    needs!("python3");
    let place = pile("");
    for (case, (choose, wanted)) in cases::UNDER_A_DRIVER.iter().enumerate() {
        place.write("a.py", player(choose, ""));
        for launch in sampled(cases::EITHER, case) {
            let flags = format!("--rule on_fault=forfeit --move-time 600ms --launch {launch}");
            let record = play(&place, &format!("a.py starter:random {flags}"));
            let fault = faults(&record)[0];
            let explanation = format!("{} {}", fault["message"], fault["stack"]);
            for words in *wanted {
                assert!(explanation.contains(words), "{launch}: {fault:#}");
            }
            assert!(!explanation.contains("stdin"), "{launch}: {fault:#}");
        }
    }
}

#[test]
fn a_custom_games_own_kit_gets_no_advice_about_stdin() {
    needs!("python3");
    let place = Place::tally("launch = 'match'\nmax_faults = 1");
    let kit = "from botbout_core import play";
    place.write("tally/kit/bot.py", kit);
    place.write("tally/kit/engine.py", kit);
    place.write("tally/kit/tally_api.py", format!("{kit} as start"));
    for (source, wanted) in [
        ("from engine import play\n", "never calls the kit's `play`"),
        ("from tally_api import start\n", "the call that starts"),
        ("from tally_api import start\nstart(oops)", "at bot.py:2"),
    ] {
        place.write("bot.py", source);
        let turns = place.turns("bot.py");
        let message = turns[0]["fault"]["message"].as_str().unwrap();
        assert!(message.contains(wanted), "{message}");
        assert!(!message.contains("stdin"), "{message}");
    }
}

#[test]
fn a_missing_return_is_named_even_if_the_schema_allows_null() {
    needs!("python3");
    let place = Place::tally("max_faults = 1");
    place.edit("tally/game.toml", "number.json", "any.json");
    place.edit("tally/rules.py", "if move < 0", "if move is None");
    let source = "from botbout_core import play\nplay(print)";
    place.write("tally/starters/mute.py", source);
    let turns = place.turns("starter:mute");
    let message = turns[0]["fault"]["message"].as_str().unwrap();
    assert!(message.contains("a missing `return`"), "{message}");
}

#[test]
fn a_file_that_hides_a_standard_module_is_named() {
    needs!("python3");
    let place = Place::new();
    place.write("mine/bot.py", "import random\nprint(random.choice([1]))");
    place.write("mine/random.py", "");
    let fault = first_fault(&place, "mine", "", "");
    let message = fault["message"].as_str().unwrap();
    assert!(message.contains("Your random.py hides"), "{message}");
}

#[test]
fn one_mistake_is_one_group_and_two_are_two() {
    needs!("python3");
    let cases = [
        // The message names each phase.
        ("None", 1),
        ("{'direction': 'up'}", 1),
        // The message names a different value in each turn.
        ("{}[random.choice(string.ascii_letters)]", 1),
        ("random.choice(string.ascii_letters)", 1),
        ("first() if 'player_ships' in state else second()", 2),
    ];
    let place = Place::new();
    place.write(
        "cup.toml",
        "game = 'battleship'\n[limits]\nmove_time = '30s'\nmax_faults = 7",
    );
    for (case, (chosen, groups)) in cases.into_iter().enumerate() {
        let source = format!(
            "import random, string\nfrom botbout_core import play\n\
             def first(): return [][0]\ndef second(): return [][0]\n\
             play(lambda state: {chosen})"
        );
        place.write("bot.py", source);
        for launch in sampled(cases::EITHER, case) {
            let found = place.run(&format!(
                "check bot.py --tournament cup.toml --matches 1 --launch {launch} --json"
            ));
            let faults = found.exits(1).json()["faults"].take();
            assert_eq!(items(&faults).len(), groups, "{chosen}: {faults:#}");
        }
    }
}

#[test]
fn check_reports_the_turn_that_came_closest_to_its_own_limit() {
    needs!("python3");
    let place = Place::tally(
        "launch = 'match'\nmove_time = '10s'\nstart_time = '300s'\nclock = 'wall'\n\
         [rules]\nticks = 2",
    );
    place.edit("tally/game.toml", "seats = 16", "seats = 1");
    place.write(
        "bot.sh",
        "sleep 0.9; while read -r _; do echo 1; read -r _; sleep 0.3; echo 1; done",
    );
    let found = place.ok("check bot.sh --tournament cup.toml --matches 1");
    let closest = found.stdout.lines().find(|it| it.contains("a margin of"));
    let closest = closest.unwrap();
    assert!(closest.contains(" of 10s, a margin of"), "{closest}");
}

#[test]
fn a_command_from_the_wrong_folder_is_told_where_the_pack_is() {
    let place = Place::new();
    place.write("cup.toml", "game = 'battleship'");
    place.ok("pack cup.toml --to course/handout");
    place.write("far/away/and/deep/down/notes.txt", "");
    let play = "play . kits/python starter:random";
    for (folder, command, wanted) in [
        (".", play, "the pack is in ./course/handout"),
        ("course/handout/kits/python", play, "`cd ../..`"),
        ("course", "check kits/python", "`cd ./handout`"),
        (
            "course",
            "check kits/python --tournament .",
            "`cd ./handout`",
        ),
        (".", "play handout starter:random", "./course/handout"),
        ("far/away/and/deep/down", play, "which has a pack.toml"),
    ] {
        let ran = Ran::of(place.command(command).current_dir(place.path(folder)));
        let ran = ran.exits(2).says(&[wanted]);
        assert!(!ran.stderr.contains("unknown game"), "{}", ran.stderr);
    }
}

#[test]
fn a_lone_bot_of_a_custom_game_needs_its_game() {
    let place = Place::new();
    for (file, source) in [
        ("mine.py", "from botbout_core import play"),
        ("tron_bot.py", "print('{\"direction\": \"up\"}')"),
    ] {
        place.write(file, source);
        let ran = place.run(&format!("check {file}"));
        assert_eq!(ran.exits(2).says(&["--game is needed"]).stdout, "");
    }
}

#[test]
fn show_says_that_the_rules_declared_a_forfeit() {
    needs!("python3");
    let place = Place::tally("");
    let rules = "from botbout_rules import Forfeit\n\
                 class Strict(Tally):\n    \
                 def random_move(self, *_): raise Forfeit\n\
                 serve(Strict)";
    place.edit("tally/rules.py", "serve(Tally)", rules);
    place.write("bot.sh", "exit 1");
    place.turns("bot.sh bot.sh");
    let shown = place.ok("show match.json").says(&["it forfeits the match"]);
    assert!(!shown.stdout.contains("null"), "{}", shown.stdout);
    place.ok("show match.json --html match.html");
    let page = unpacked(&place.read("match.html"));
    assert!(page.contains(r#""fault":"exit_code""#));
    assert!(!page.contains(r#""fallback":"#));
    let found = place.run("check bot.sh --tournament cup.toml --seats 2 --matches 1");
    found.exits(1).says(&["so the bot forfeited"]);
}

#[test]
fn a_shim_that_fails_is_not_taken_for_the_systems_go() {
    needs!();
    let place = Place::new();
    place.write("bot.go", "package main\nfunc main() {}");
    let mut check = place.one_turn("bot.go", "", "");
    Ran::of(check.env("PATH", place.path_without_compilers()))
        .exits(1)
        .says(&["no working `go`", "compilers/go fails", "--runtime go="]);
}
