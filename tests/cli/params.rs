//! Parameters that are set with `NAME=VALUE`, or tuned.

use serde_json::json;

use crate::common::{Place, needs, repository};

const HIGH_CARD: &str = "--tournament cup.toml --seats 2";

/// A game of high card, and a kit bot that runs `setup` and plays `card`.
fn with_bot(setup: &str, card: &str) -> Place {
    let place = Place::high_card(&[("low", "1")], "");
    let core = std::fs::read(repository("starter-bots/botbout_core.py")).unwrap();
    place.write("bot/botbout_core.py", core);
    place.write(
        "bot/bot.py",
        format!(
            "import os, sys\nfrom botbout_core import param, play\n{setup}\n\
             play(lambda state: {card})\n"
        ),
    );
    place
}

#[test]
fn tune_flips_switches_in_both_directions_and_keeps_fractions() {
    needs!("python3");
    let place = with_bot(
        "ON, OFF, SHARE = param('ON', 0), param('OFF', 1), param('SHARE', 1.0)",
        "round(500 + 100 * ON - 100 * OFF - 300 * abs(SHARE - 0.5))",
    );
    let ranges = "--param ON=0..1 --param OFF=0..1 --param SHARE=0..1";
    let tune = format!("tune bot {ranges} {HIGH_CARD} --seed 1 --pairs 48 --test-pairs 1");
    let params = place.ok(&format!("{tune} --json")).json()["params"].take();
    assert_eq!(params["ON"]["tuned"], json!(1.0));
    assert_eq!(params["OFF"]["tuned"], json!(0.0));
    assert!(params["SHARE"]["tuned"].as_f64().unwrap().fract() != 0.0);

    let resumed = place.ok(&tune).says(&["ON was tuned as a switch"]);
    assert!(!resumed.stdout.contains("SHARE was tuned as a switch"));
    assert!(!resumed.stdout.contains("ON ended at the edge"));
}

#[test]
fn every_command_warns_of_a_parameter_that_the_bot_never_read() {
    needs!("python3");
    let place = with_bot("EDGE = param('EDGE', 2)\nFIXED = 3", "EDGE + FIXED");
    let game = repository("tests/cli/high-card").display().to_string();
    let bot = "'bot EGDE=3 FIXED=1'";
    for command in [
        format!("compare bot {bot} {HIGH_CARD} --max-pairs 1"),
        format!("play {game} {bot} {bot}"),
        format!("check {bot} {HIGH_CARD} --matches 1"),
        format!("tune {bot} --param EDGE=0..5 {HIGH_CARD} --pairs 1 --test-pairs 1"),
    ] {
        let ran = place.ok(&command).says(&[
            "never read the parameter EGDE",
            "did you mean `EDGE`?",
            "never read the parameter FIXED",
        ]);
        assert_eq!(ran.stderr.matches("never read").count(), 2, "{command}");
    }
}

#[test]
fn a_parameter_that_is_read_in_any_way_gets_no_warning() {
    needs!("python3");
    let place = with_bot(
        "WEIGHTS = [param(f'W{n}', 1) for n in range(3)]\n\
         def rarely(): return param('RARE', 1)\n\
         DIRECT = os.environ.get('BOTBOUT_PARAM_DIRECT')\n\
         PARSED = dict(word.split('=') for word in sys.argv if '=' in word)['PARSED']",
        "5",
    );
    let compare = |arguments: &str| {
        place.ok(&format!(
            "compare 'bot PARSED=1 {arguments}' bots/low.sh {HIGH_CARD} --max-pairs 1"
        ))
    };
    let ran = compare("W2=3 RARE=2 DIRECT=2");
    assert!(!ran.stderr.contains("never read"), "{}", ran.stderr);
    compare("RAER=2").says(&["did you mean `RARE`?"]);
}

#[test]
fn a_parameter_that_only_bot_toml_names_is_unread() {
    needs!("python3");
    let place = with_bot("EDGE = param('EDGE', 2)", "EDGE");
    place.write("bot/bot.toml", "entry = 'bot.py'\nargs = ['EGDE=3']\n");
    place
        .ok(&format!("check bot {HIGH_CARD} --matches 1"))
        .says(&["never read the parameter EGDE"]);
}
