//! Submissions that are copies of one another.

use serde_json::json;

use crate::common::*;

#[test]
fn submissions_that_differ_only_in_kit_names_and_reports_are_pointed_out() {
    needs!("python3");
    let place = Place::new();
    let bot =
        "from battleship_api import *\nclass Bot(BattleshipBotAPI):\n    pass\nrun_bot(Bot)\n";
    let kit = |name: &str| {
        std::fs::read_to_string(repository("starter-bots/battleship/python").join(name)).unwrap()
    };
    place.write("bots/ann.py", bot);
    place.write("bots/bob/main.py", bot.replace('\n', "\r\n"));
    place.write(
        "bots/bob/battleship_api.py",
        kit("battleship_api.py") + "# An older kit\n",
    );
    place.write("bots/bob/README.md", "By Bob");
    place.write("bots/cy/bot.py", bot);
    place.write("bots/cy/weights.json", "[1]");
    place.write("bots/di.py", kit("battleship_bot.py"));
    place.write("bots/ed.py", kit("battleship_bot.py"));
    let twice = "[[bot]]\nname = 'cy again'\npath = 'bots/cy'";
    place.write(
        "cup.toml",
        format!(
            "game = 'battleship'\n\
             bots = ['bots/*', 'bots/cy']\n\
             limits.launch = 'match'\n\
             [season]\n\
             matches = 1\n\
             {twice}"
        ),
    );

    assert_eq!(
        place.ok("run cup.toml --dry-run --json").json()["identical"],
        json!([["ann", "bob"], ["di", "ed"]])
    );
    for command in ["run cup.toml --plan-only", "season cup.toml"] {
        place.ok(command).says(&[
            "identical apart from the kit: ann, bob\n",
            "identical to the kit: di, ed\n",
        ]);
    }
}

#[test]
fn sources_writes_each_teams_own_code_for_jplag_and_dolos() {
    needs!("python3");
    let place = Place::new();
    let kit = std::fs::read_to_string(repository(
        "starter-bots/battleship/python/battleship_api.py",
    ))
    .unwrap();
    let jo = "download/Doe, Jo_11_assignsubmission_file";
    for (file, text) in [
        ("bot.py", "import lib.aim\n"),
        ("lib/aim.py", "AIM = 1\n"),
        ("battleship_api.py", &kit),
    ] {
        place.write(&format!("{jo}/{file}"), text);
    }
    place.write(&format!("{jo}/site-packages/six.py"), "SIX = 6\n");
    place.write(&format!("{jo}/weights.json"), "[]");
    place.write(
        "download/李雷_12_assignsubmission_file/bot.py",
        "EARLY = 2\n",
    );
    place.write(
        "download/Shell_13_assignsubmission_file/bot.sh",
        "#!/bin/sh\n",
    );
    place.write("download/Broken_14_assignsubmission_file/bot.py", "def (:");
    place.write(
        "cup.toml",
        "game = 'battleship'\nexport = 'download'\nbots = ['starter:random']",
    );
    place.ok("run cup.toml --plan-only");
    place.write("corrected/bot.py", "CORRECTED = 3\n");
    place.ok("ruling runs/cup replace 李雷 corrected --reason Typo");

    place
        .ok("sources runs/cup --to out")
        .says(&["of their own: Broken", "-i out/dolos/py/base-code.py"]);
    let submitted = [
        "doe-jo/bot.py",
        "doe-jo/lib/aim.py",
        "shell/bot.sh",
        "李雷/bot.py",
    ];
    assert_eq!(
        place.files("out/jplag/submissions"),
        submitted.map(|file| format!("out/jplag/submissions/{file}"))
    );
    assert_eq!(
        place.read("out/jplag/base-code/python/battleship_api.py"),
        kit
    );
    assert!(
        place
            .path("out/jplag/base-code/python/battleship_bot.py")
            .exists()
    );
    assert_eq!(
        place.read("out/dolos/py/info.csv"),
        "filename,full_name\nsubmissions/doe-jo.py,\"Doe, Jo\"\nsubmissions/李雷.py,李雷\n"
    );
    assert_eq!(
        place.read("out/dolos/py/submissions/doe-jo.py"),
        "# bot.py\nimport lib.aim\n\n# lib/aim.py\nAIM = 1\n\n"
    );
    assert!(
        place
            .read("out/dolos/py/submissions/李雷.py")
            .contains("CORRECTED")
    );
    assert!(place.read("out/dolos/py/base-code.py").contains(&kit));
    place
        .run("sources runs/cup --to out")
        .exits(2)
        .says(&["is not empty"]);
    place
        .run("sources runs/cup --to runs/cup/bots/more")
        .exits(2)
        .says(&["own files"]);
}
