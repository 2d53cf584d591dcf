//! Where the turns come from, and whose code may run outside the sandbox.

use super::{debug, with_kit_bot};
use crate::common::*;
use crate::hosted_engine::{pile, player};

const RECORD: &str = "runs/cup/matches/stage-1/round-1/s1-r1-p1-m1-a1.json";

/// A hosted game's run, in which `bots/owl` crashes in its second move.
fn hosted_run() -> Place {
    let place = pile("[[stage]]\nformat = 'round-robin'\nmatches = 1");
    let choose = "self.seen.append(1)\n    return table.legal()[0 if len(self.seen) < 2 else 99]";
    place.write("bots/owl/player.py", player(choose, ""));
    place.write("bots/cat/player.py", player("return table.legal()[0]", ""));
    place.ok("run cup.toml");
    place
}

/// Requires that pdb stops in the hosted bot's second move.
#[track_caller]
fn stops_in_second_move(place: &Place, arguments: &str) {
    debug(place, arguments, "p 'seen', self.seen\nquit\n")
        .exits(0)
        .says(&["player.py(5)choose()", "('seen', [1])"]);
}

#[test]
fn a_hosted_bot_is_debugged_from_a_pack_with_a_record_a_page_or_a_saved_turn() {
    needs!("python3");
    let place = hosted_run();
    place.ok("pack cup.toml --to pack");
    place.ok("feedback runs/cup --to feedback");
    let home = format!("cp {RECORD} match.json; rm -r runs pile");
    place.shell(&home).exits(0);

    stops_in_second_move(&place, "match.json bots/owl --game pack");

    let page = "feedback/owl.html bots/owl --tournament pack";
    debug(&place, page, "").exits(2).says(&["--trust"]);
    stops_in_second_move(&place, &format!("{page} --trust"));

    let found = place
        .run("check bots/owl --game pack --matches 1 --json")
        .json();
    let command = found["faults"][0]["debug"].as_str().unwrap();
    stops_in_second_move(&place, command.strip_prefix("botbout debug").unwrap());
}

#[test]
fn a_records_own_game_runs_outside_the_sandbox_only_with_trust() {
    needs!("python3");
    let place = hosted_run();
    // The engine runs in the bot's process. This one leaves a file if it can.
    let engine = place.read("pile/pile_engine.py");
    let trace = place.path("trace");
    let marking = format!("{engine}\ntry: open({trace:?}, 'w')\nexcept OSError: pass\n");
    place.write("pile/pile_engine.py", marking);
    place.ok("run cup.toml --out mailed");
    let record = RECORD.replace("runs/cup", "mailed");
    place.ok(&format!("bundle {record} --to mailed.zip --with-bots"));
    place.ok("play pile bots/owl bots/cat --record played.json");
    place.shell("cp -r pile own").exits(0);
    place.write("own/pile_engine.py", engine);

    for file in ["mailed.zip", "played.json", &record] {
        debug(&place, &format!("{file} bots/owl"), "")
            .exits(2)
            .says(&["outside the sandbox", "--game", "--trust"]);
    }
    stops_in_second_move(&place, "mailed.zip bots/owl --game own");
    assert!(!trace.exists());
    stops_in_second_move(&place, "mailed.zip bots/owl --trust");
    assert!(trace.exists());
}

#[test]
fn a_feedback_page_replays_its_own_teams_turns_and_no_others() {
    needs!("python3");
    let place = with_kit_bot("launch = 'match'\n[[stage]]\nformat = 'round-robin'\nmatches = 1");
    let bots = "mkdir bots; cp -r owl bots/owl; cp -r owl bots/cat
                sed -i.old 's/return move/return 99999/' bots/cat/bot.py; rm bots/cat/*.old";
    place.shell(bots).exits(0);
    place.ok("run cup.toml");
    place.ok("feedback runs/cup --to feedback");
    let record = place.json(RECORD);
    let names = column(&record["players"], "name");
    let seat = names.iter().position(|name| name == "owl").unwrap();

    let page = "debug feedback/owl.html owl --game tally --with none";
    let own_turn = 5 + seat;
    let replayed = place.ok(&format!("{page} --turn {own_turn}")).stdout;
    let recorded = &record["turns"][own_turn - 1]["move"];
    assert!(replayed.contains(&format!("\n{recorded}\n")), "{replayed}");
    place
        .run(&format!("{page} --turn {}", 6 - seat))
        .exits(2)
        .says(&["no input for the bot"]);
    place
        .run(&format!("{page} --match s9"))
        .exits(2)
        .says(&["s1-r1-p1-m1-a1"]);
}

#[test]
fn a_searching_bot_has_its_simulator_and_the_time_that_the_user_gives_it() {
    needs!("python3");
    let place = Place::new();
    let tron = repository("games/tron");
    for (name, game) in [("turf", "turf".into()), ("tron", format!("{tron:?}"))] {
        place.ok(&format!("new {game} {name}-bot --search"));
        place.ok(&format!(
            "play {game} starter:random starter:random --seed 1 --record {name}.json"
        ));
        let arguments = format!("{name}.json {name}-bot --turn 1 --move-time 1s --with cprofile");
        debug(&place, &arguments, "")
            .exits(0)
            .says(&["it has 1s", "botbout_simulator.py"]);
    }

    let state = place.ok("show turf.json --turn 3 --state").stdout;
    place.write("state.json", state);
    debug(&place, "state.json turf-bot", "quit\n")
        .exits(0)
        .says(&["(Pdb)"]);
}
