//! Submissions that are copies of one another.

use serde_json::json;

use crate::common::*;

#[test]
fn submissions_that_differ_only_in_kit_names_and_reports_are_pointed_out() {
    needs!("python3");
    let place = Place::new();
    let bot = "from battleship_api import *\nclass Bot(BattleshipBotAPI):\n    pass\nrun_bot(Bot)\n";
    let kit = |name: &str| std::fs::read_to_string(repository("starter-bots/battleship/python").join(name)).unwrap();
    place.write("bots/ann.py", bot);
    place.write("bots/bob/main.py", bot.replace('\n', "\r\n"));
    place.write("bots/bob/battleship_api.py", kit("battleship_api.py") + "# An older kit\n");
    place.write("bots/bob/README.md", "By Bob");
    place.write("bots/cy/bot.py", bot);
    place.write("bots/cy/weights.json", "[1]");
    place.write("bots/di.py", kit("battleship_bot.py"));
    place.write("bots/ed.py", kit("battleship_bot.py"));
    let twice = "[[bot]]\nname = 'cy again'\npath = 'bots/cy'";
    place.write(
        "cup.toml",
        format!("game = 'battleship'\nbots = ['bots/*', 'bots/cy']\n[season]\nmatches = 1\n{twice}"),
    );

    assert_eq!(place.ok("run cup.toml --dry-run --json").json()["identical"], json!([["ann", "bob"], ["di", "ed"]]));
    for command in ["run cup.toml --plan-only", "season cup.toml"] {
        place.ok(command).says(&["identical apart from the kit: ann, bob\n", "identical to the kit: di, ed\n"]);
    }
}
