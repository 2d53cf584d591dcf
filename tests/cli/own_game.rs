//! Custom games.

use crate::common::*;

#[test]
fn the_example_game_works_with_every_command() {
    needs!("python3");
    let place = Place::new();
    place.ok("init --own-game");
    place.shorten_series("tournament.toml");
    assert!(non_blank_lines(&place.read("connect-four/rules.py")) < 100);
    place
        .ok("check connect-four")
        .says(&["the same seed and moves give the same match", "seat 0 won"]);
    place.ok("new connect-four");
    place
        .ok("check my-bot --game connect-four --matches 1")
        .says(&["starter:tactician", "No fault"]);
    place.ok("play connect-four my-bot starter:random --rule columns=9 --record match.json");
    place.ok("rerun match.json");
    assert_eq!(
        column(
            &place.ok("run tournament.toml --json").json()["standings"],
            "faults"
        ),
        ["0"; 3]
    );
    std::fs::remove_dir_all(place.path("connect-four")).unwrap();
    let record = &place.files("runs/tournament/matches")[0];
    place.ok("verify runs/tournament");
    place.ok(&format!("rerun {record}"));
    place
        .ok(&format!("show {record}"))
        .says(&["drops a disc", ". . ."]);
}

#[test]
fn broken_rules_leave_the_run_unfinished_and_no_bot_is_blamed() {
    needs!("python3");
    for (sabotage, words) in [
        ("crash", "RuntimeError: the rules broke"),
        ("nonsense", "gave the answer `hello`"),
        ("hang", "did not answer"),
    ] {
        let place = Place::high_card(
            &[("a", "1"), ("b", "2")],
            &format!("[rules]\nsabotage = '{sabotage}'"),
        );
        place
            .run("run cup.toml")
            .exits(2)
            .says(&[words, "no bot's fault", "to resume"]);
        assert!(place.records("runs/cup").is_empty());
    }
}

#[test]
fn check_catches_rules_that_are_not_repeatable_and_mistakes_in_the_manifest() {
    needs!("python3");
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} game",
            repository("tests/cli/high-card")
        ))
        .exits(0);
    place.ok("check game");
    place
        .run("check game --rule sabotage=chance")
        .exits(1)
        .says(&["not repeatable"]);
    place
        .run("check game --rule sabotage=crash")
        .exits(1)
        .says(&["the rules broke"]);
    place.edit("game/game.toml", "\"move.json\"", "\"moves.json\"");
    place
        .run("check game")
        .exits(1)
        .says(&["game.toml:13:", "did you mean `move.json`?"]);
}

#[test]
fn a_seat_that_forfeits_at_a_larger_table_comes_last_while_the_others_play_on() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "oops"), ("b", "0"), ("c", "3")],
        "[limits]\nmax_faults = 1\n[[stage]]\nformat = 'round-robin'\nseats = 3",
    );
    place.ok("run cup.toml");
    assert_eq!(place.table("runs/cup"), ["c 3", "b 1.5", "a 0"]);
    place.ok("verify runs/cup");
}

/// The high-card game in `game/`, with these files as its kit.
fn place_with_kit(kit: &[(&str, &str)]) -> Place {
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} game",
            repository("tests/cli/high-card")
        ))
        .exits(0);
    for (name, text) in kit {
        place.write(&format!("game/kit/{name}"), text);
    }
    place.write("state.json", "{}");
    place
}

#[test]
fn a_kit_in_any_language_reaches_the_student_and_the_bots() {
    needs!("python3", "javac", "node");
    let java = "class Bot { public static void main(String[] a) throws Exception { \
                System.out.println(Api.card()); } }";
    let api = "import java.nio.file.*;
        class Api { static String card() throws Exception { return Files.readString(Path.of(\"book.json\")); } }";
    let helper = "exports.card = require('./book.json');";
    let place = place_with_kit(&[
        ("Bot.java", java),
        ("Api.java", api),
        ("helper.js", helper),
        ("book.json", "7"),
    ]);
    place.ok("new game").says(&["my-bot/Bot.java"]);
    assert_eq!(
        place.shell("ls my-bot | LC_ALL=C sort | xargs").stdout,
        "Api.java Bot.java book.json bot.toml helper.js\n"
    );
    place
        .run("new game other --lang python")
        .exits(2)
        .says(&["no kit in that language", "`java`"]);
    place.write("alone/Bot.java", java);
    place.write("alone/owl.js", "console.log(require('./helper.js').card)");
    place.write(
        "alone/owl.py",
        "import os\nprint(open(os.path.dirname(__file__) + '/book.json').read())",
    );
    place.write("alone/owl.sh", "cat book.json");
    let card = |bot: &str| {
        place
            .ok(&format!(
                "check {bot} --state state.json --move-time 30s --json"
            ))
            .json()["stdout"]
            .clone()
    };
    for bot in place.files("alone") {
        assert_eq!(
            card(&format!("{bot} --game game")).as_str().unwrap().trim(),
            "7",
            "{bot}"
        );
    }
    place.write("my-bot/book.json", "8");
    assert_eq!(card("my-bot"), "8\n");
    place.ok("init game");
    assert_eq!(place.read("submissions/example.java"), java);
}

#[test]
fn rules_get_an_integer_however_a_whole_number_is_written() {
    needs!("python3");
    let place = Place::tally("");
    place.edit(
        "tally/rules.py",
        "self.sums[seat] += move",
        "self.sums[seat] += range(1000)[move]",
    );
    place.card("a", "2.0");
    place.card("b", "1e2");
    assert!(outcomes(&place.turns("bots/a.sh bots/b.sh")).starts_with("2 100 2 100"));
    place.ok("rerun match.json").says(&["identical"]);
}

#[test]
fn json_that_the_rules_take_from_a_reply_cannot_break_the_record() {
    needs!("python3");
    let place = Place::tally("");
    place.write(
        "tally/game.toml",
        "name = 'echo'\nrules = 'rules.py'\nseats = 1\ntext = true\n",
    );
    place.write(
        "tally/rules.py",
        "import json\n\
         from botbout_rules import Rules, lines, serve\n\
         class Echo(Rules):\n    \
         turn = 0\n    \
         def due(self): return [0] if self.turn < 3 else []\n    \
         def legal(self, seat): return [0]\n    \
         def check(self, seat, move): pass\n    \
         def prompt(self, seat, fresh): return [lines('go\\n')]\n    \
         def read(self, seat, replies): return json.loads(replies[-1])\n    \
         def play(self, moves): self.turn += 1\n\
         serve(Echo)\n",
    );
    let deep = "[".repeat(200) + &"]".repeat(200);
    let replies = [r#"{"$serde_json::private::RawValue": 5}"#, &deep, "2.0"];
    let script = replies
        .map(|reply| format!("read go; printf '%s\\n' '{reply}'\n"))
        .concat();
    place.write("bot.sh", format!("#!/bin/sh\n{script}read go\n"));
    assert_eq!(outcomes(&place.turns("bot.sh")), "schema schema 2.0");
}
