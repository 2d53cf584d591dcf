//! Naming a framework's game, and the manifest keys that adapters rely on. The scripts in `.ci`
//! play the adapters themselves.

use crate::common::*;

#[test]
fn games_lists_the_built_in_games_and_the_adapters() {
    let place = Place::new();
    place.ok("games").says(&["battleship", "codingame:PATH"]);
    let listed = place.ok("games --json").json();
    assert!(column(&listed["adapters"], "usage").contains(&"codingame:PATH".into()));
}

#[test]
fn a_misspelt_or_incomplete_name_gets_advice() {
    let place = Place::new();
    for (line, advice) in [
        ("init codinggame:referee.jar", "`codingame`"),
        ("games codinggame", "`codingame`"),
        ("init codingame", "codingame:PATH"),
        ("init codingame:", "codingame:PATH"),
        ("games codingame", "codingame:PATH"),
    ] {
        place.run(line).exits(2).says(&[advice]);
    }
}

#[test]
fn a_missing_library_gives_the_pip_install_to_run() {
    needs!("python3");
    let place = Place::new();
    place.shell("python3 -m venv --without-pip env").exits(0);
    for command in ["init openspiel:chess", "games openspiel"] {
        place
            .run(&format!("{command} --python env/bin/python"))
            .exits(3)
            .says(&["pip install", "open_spiel"]);
    }
}

/// The Connect Four example, with `keys` added to its manifest.
fn connect_four(keys: &str) -> Place {
    let place = Place::new();
    place.ok("init --own-game");
    let manifest = place.read("connect-four/game.toml");
    place.write("connect-four/game.toml", format!("{keys}\n{manifest}"));
    place
}

#[test]
fn only_a_submission_that_defines_a_marker_is_started_by_the_driver() {
    needs!("python3");
    let place = connect_four(
        "driver = 'driver.py'\nsubmission = '*.py'\nsubmission_defines = ['def decide']\n\
         limits = { max_faults = 1 }",
    );
    place.write(
        "connect-four/driver.py",
        "raise SystemExit('in the driver')",
    );
    place.write("plain/bot.py", "raise SystemExit('on its own')");
    place.write("driven/helper.py", "DEPTH = 1");
    place.write("driven/mine.py", "def decide(): pass");
    for (bot, stderr) in [
        ("plain", "on its own"),
        ("plain/bot.py", "on its own"),
        ("driven", "in the driver"),
        ("driven/mine.py", "in the driver"),
    ] {
        place.ok(&format!(
            "play connect-four {bot} {bot} --record match.json"
        ));
        assert!(place.read("match.json").contains(stderr), "{bot}");
    }
}

#[test]
fn a_manifest_sets_the_limits_and_the_runtimes_of_its_rules() {
    needs!("python3");
    let place = connect_four("rules_limits = { move_time = '200ms' }\nrules_runtimes = ['bash']");
    let play = "play connect-four starter:random starter:random";
    place.write("connect-four/rules.py", "import time; time.sleep(60)");
    place.run(play).exits(2).says(&["within 200"]);

    place.edit("connect-four/game.toml", "200ms", "60s");
    place.write(
        "connect-four/rules.py",
        "import os\nos.execl(os.environ['BOTBOUT_RUNTIME_BASH'], 'bash', '-c', 'exit 7')",
    );
    place.run(play).exits(2).says(&["exited with code 7"]);

    place.edit("connect-four/game.toml", "'bash'", "'jav'");
    place
        .run(play)
        .exits(2)
        .says(&["unknown runtime", "`java`"]);
}
