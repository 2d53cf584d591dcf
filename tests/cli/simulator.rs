//! The simulator, as bots reach it from their sandboxes.

use serde_json::Value;

use crate::common::{Place, levels, needs, repository, sampled};

/// A VGDL duel that is over in three ticks.
fn short_duel() -> Place {
    let place = Place::new();
    place.write(
        "duel.txt",
        "BasicGame no_players=2\n    \
         SpriteSet\n        \
         a > MovingAvatar\n        \
         b > MovingAvatar\n    \
         LevelMapping\n        \
         A > a\n        \
         B > b\n    \
         InteractionSet\n        \
         a EOS > stepBack\n        \
         b EOS > stepBack\n    \
         TerminationSet\n        \
         Timeout limit=2 win=True,True\n",
    );
    place.write("duel_lvl0.txt", "A  B\n");
    place
}

/// Requires that the bot in `file` has no fault under either launch, and prints what it learnt.
fn searches(file: &str, source: &str) {
    let place = short_duel();
    place.write(file, source);
    for launch in ["turn", "match"] {
        let ran = place.ok(&format!(
            "play duel.txt '{file} N=4' starter:random --launch {launch} --stderr --json \
             --move-time 20s"
        ));
        assert_eq!(
            ran.stderr.matches("5 moves, seat 0 then 1, N=4").count(),
            3,
            "{}",
            ran.stderr
        );
        assert_eq!(
            ran.json()["players"][0]["usage"]["faults"]
                .as_object()
                .map_or(0, |it| it.len()),
            0
        );
    }
}

#[test]
fn the_python_and_c_kits_wrap_the_simulator() {
    needs!("python3", "cc", "c++");
    searches(
        "bot.py",
        r#"
import sys
from botbout_core import param, play
from botbout_simulator import Illegal, load
def choose(state):
    root = load()
    copy, moves = root.copy(), root.moves()
    assert copy.state() == state
    try:
        copy.play({"action": 7})
    except Illegal:
        copy.play(root.random_moves()[0])
    print(f"{len(moves)} moves, seat {root.seat} then {copy.seat}, N={param('N', 1)}", file=sys.stderr)
    copy.drop()
    return max(moves, key=lambda move: root.after(move).playouts(2)["points"][0])
play(choose)
"#,
    );
    for file in ["bot.c", "bot.cpp"] {
        searches(file, include_str!("bots/searcher.c"));
    }
}

#[test]
fn the_javascript_kit_wraps_the_simulator() {
    needs!("node");
    searches(
        "bot.js",
        r#"
const api = require("./vgdl_api.js"), simulator = require("./botbout_simulator.js");
api.runBot(() => {
  const root = simulator.load(), copy = root.copy(), moves = root.moves();
  try { copy.play({ action: 7 }); } catch { copy.play(root.randomMoves(1)[0]); }
  console.error(`${moves.length} moves, seat ${root.seat} then ${copy.seat}, N=${api.param("N", 1)}`);
  if (!copy.state().sprites || root.after(moves[0]).playouts(2).points.length !== 2) throw new Error("wrong");
  copy.drop();
  return moves[0].action;
});
"#,
    );
}

#[test]
fn the_java_kit_wraps_the_simulator() {
    needs!("java", "javac");
    searches(
        "Searcher.java",
        r#"
public class Searcher extends BotboutCore {
    protected Object answer(Json state) {
        BotboutSimulator.Position root = BotboutSimulator.load(), copy = root.copy();
        var moves = root.moves(10);
        try { copy.play(java.util.Map.of("action", 7)); } catch (RuntimeException illegal) { copy.play(root.randomMoves(1).get(0)); }
        System.err.println(moves.size() + " moves, seat " + root.seat + " then " + copy.seat + ", N=" + param("N", 1));
        if (copy.state() == null || root.after(moves.get(0)).playouts(2, 6).points.length != 2) throw new Error();
        copy.drop();
        return moves.get(0);
    }
    public static void main(String[] args) { new Searcher().run(args); }
}
"#,
    );
}

#[test]
fn the_rust_kit_wraps_the_simulator() {
    needs!("rustc");
    searches(
        "bot.rs",
        r#"
mod vgdl_api;
use vgdl_api::*;
fn main() {
    run_bot(|_| {
        let root = simulator::load(1);
        let mut copy = root.copy();
        let moves = root.moves(10);
        assert!(copy.play(&copy.state()).is_err());
        copy.play(&root.random_moves(1)[0]).unwrap();
        eprintln!("{} moves, seat {} then {}, N={}", moves.len(), root.seat, copy.seat, param("N", 1.0));
        assert_eq!(root.after(&moves[0]).unwrap().playouts(2, None).points.len(), 2);
        copy.free();
        Action::Nil
    });
}
"#,
    );
}

#[test]
fn the_search_bot_plays_every_game_at_every_level_of_the_sandbox() {
    needs!("python3");
    let [tron, four] =
        ["games/tron", "games/connect-four"].map(|it| repository(it).display().to_string());
    let games = ["battleship", "pets", "tactics", "turf", &tron, &four];
    for (at, game) in sampled(games.into_iter().enumerate(), 0) {
        let place = Place::new();
        place.ok(&format!("new {game} --search"));
        let bot = place
            .files("my-bot")
            .into_iter()
            .find(|it| it.ends_with("_bot.py"))
            .unwrap();
        let bot = format!("my-bot/{}", bot.rsplit('/').next().unwrap());
        assert!(place.read(&bot).lines().count() < 100);
        place.edit(&bot, "100_000", "3");
        let level = levels()[at % levels().len()];
        let played = place.ok(&format!(
            "play {game} my-bot starter:random --launch match --sandbox {level} \
             --move-time 20s --record m.json"
        ));
        let turns = place.json("m.json")["turns"].as_array().unwrap().clone();
        assert!(turns.len() > 3, "{game}: {}", played.stderr);
        assert!(
            turns.iter().all(|turn| turn["fault"].is_null()),
            "{game}: {}",
            played.stderr
        );
    }
}

#[test]
fn the_simulator_knows_nothing_of_the_real_match() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "peek.py",
        r#"
import hashlib, json, sys
from botbout_core import param, play
from botbout_simulator import load
def choose(state):
    root = load(state, 1)
    if root.phase == "placement":
        root = load(state, param("FLEET", 0))
    seen, answers = (hashlib.md5(json.dumps(it).encode()).hexdigest() for it in (state, root.playouts(3)))
    print(root.phase, seen, answers, file=sys.stderr)
    return root.random_moves()[0]
play(choose)
"#,
    );
    let first_shot = |seed: u8| {
        place.ok(&format!(
            "play battleship peek.py 'peek.py FLEET={seed}' --launch match --seed 1 \
             --move-time 20s --record {seed}.json"
        ));
        let turns = place.json(&format!("{seed}.json"))["turns"]
            .as_array()
            .unwrap()
            .clone();
        let shot = turns
            .iter()
            .position(|it| {
                it["stderr"]
                    .as_str()
                    .is_some_and(|it| it.starts_with("combat"))
            })
            .unwrap();
        let theirs: Vec<Value> = turns[..shot]
            .iter()
            .filter(|it| it["seat"] == 1)
            .map(|it| it["move"].clone())
            .collect();
        (turns[shot]["stderr"].clone(), theirs)
    };
    let (printed, fleet) = first_shot(1);
    let (other_printed, other_fleet) = first_shot(2);
    assert_ne!(fleet, other_fleet, "the opponent's fleets differ");
    assert_eq!(printed, other_printed);
}

#[test]
fn a_custom_games_simulator_agrees_with_its_referee() {
    needs!("python3");
    for game in ["games/tron", "games/connect-four"].map(repository) {
        let place = Place::new();
        let game = game.display();
        place.ok(&format!(
            "play {game} starter:random starter:random --seed 3 --record m.json"
        ));
        let record = place.json("m.json");
        let state = place.ok("show m.json --turn 3 --state").json();
        let mut requests = vec![serde_json::json!({"op": "load", "state": state, "seed": 9})];
        requests.extend(
            record["turns"].as_array().unwrap()[2..]
                .iter()
                .map(|it| serde_json::json!({"op": "play", "move": it["move"]})),
        );
        place.write(
            "requests",
            String::from_iter(requests.iter().map(|it| format!("{it}\n"))),
        );
        let answers = place
            .shell(&format!("botbout simulate {game} < requests"))
            .exits(0)
            .stdout;
        let last: Value = serde_json::from_str(answers.lines().last().unwrap()).unwrap();
        assert_eq!(last["places"], record["result"]["places"], "{answers}");
        assert_eq!(last["scores"], record["result"]["scores"], "{answers}");
    }
}

#[test]
fn simulator_time_is_charged_to_the_bot_and_the_organiser_can_turn_it_off() {
    needs!("python3");
    let place = short_duel();
    place.write(
        "long.py",
        "from botbout_core import play\n\
         from botbout_simulator import load\n\
         play(lambda state: [load().playouts(1000000) for _ in range(9999)])\n",
    );
    let fault = |limits: &str| {
        place.write(
            "t.toml",
            format!(
                "game = 'duel.txt'\n\
                 bots = ['long.py', 'starter:random']\n\
                 [limits]\n\
                 move_time = '500ms'\n\
                 {limits}"
            ),
        );
        place.ok("play duel.txt long.py starter:random --tournament t.toml --record m.json");
        place.json("m.json")["turns"][0]["fault"].clone()
    };
    assert_eq!(fault("")["kind"], "timeout");
    assert!(
        fault("simulator = false")["stderr"]
            .as_str()
            .unwrap()
            .contains("the organiser turned it off")
    );
}
