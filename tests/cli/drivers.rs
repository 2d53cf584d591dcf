//! A game's driver, which imports each submission, and the packages that a game requires.

use crate::common::*;
use crate::hosted_engine::{faults, pile, play, player, stderr_of};

/// Makes a virtual environment in `env/`, and returns its folder for packages.
fn virtual_environment(place: &Place) -> String {
    place.shell("python3 -m venv --without-pip env").exits(0);
    place
        .shell("echo env/lib/*/site-packages")
        .stdout
        .trim()
        .into()
}

fn install(place: &Place, packages: &str, version: &str) {
    place.write(
        &format!("{packages}/tools/__init__.py"),
        "OWNER = 'installed'",
    );
    let metadata = format!("Metadata-Version: 2.1\nName: course-tools\nVersion: {version}\n");
    place.write(
        &format!("{packages}/course_tools.dist-info/METADATA"),
        metadata,
    );
    place.write(
        &format!("{packages}/course_tools.dist-info/RECORD"),
        "tools/__init__.py,,\n",
    );
}

#[test]
fn a_course_repository_plays_with_the_organisers_engine() {
    needs!("python3");
    let place = pile("");
    let packages = virtual_environment(&place);
    install(&place, &packages, "1.0");
    place.edit(
        "pile/game.toml",
        "seats = 3",
        "requires = ['course-tools']\nseats = 3",
    );
    place.write("repo/pile_engine.py", "VERSION = 'edited'");
    place.write("repo/player.py", place.read("pile/kit/player.py"));
    place.write("repo/mine/pile_engine.py", "VERSION = 'edited'");
    place.write("repo/mine/tools/__init__.py", "OWNER = 'edited'");
    place.write("repo/mine/rules.py", "OWNER = 'mine'");
    let imports = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n\
                   import pile_engine, rules, tools\nprint(pile_engine.VERSION, tools.OWNER, rules.OWNER)\n";
    place.write(
        "repo/mine/player.py",
        imports.to_owned() + &player("return table.legal()[0]", ""),
    );

    let python = "--python env/bin/python";
    place.ok(&format!(
        "play pile repo starter:random --record match.json {python}"
    ));
    let record = place.json("match.json");
    assert_eq!(faults(&record).len(), 0);
    assert!(
        stderr_of(&record, 0).starts_with("the organiser's installed mine\n"),
        "{record}"
    );
}

#[test]
fn a_missing_package_is_the_machines_problem_and_a_changed_one_is_named() {
    needs!("python3");
    let place =
        pile("runtimes.python = 'env/bin/python'\n[[stage]]\nformat = 'round-robin'\nmatches = 1");
    let packages = virtual_environment(&place);
    place.edit(
        "pile/game.toml",
        "seats = 3",
        "requires = ['course-tools>=1']\nseats = 3",
    );
    for name in ["a", "b"] {
        place.write(
            &format!("bots/{name}.py"),
            player("return table.legal()[0]", ""),
        );
    }
    let refused = place.run("run cup.toml --out run").exits(3);
    assert_eq!(
        refused
            .stderr
            .matches("-m pip install 'course-tools>=1'")
            .count(),
        1,
        "{refused:?}"
    );
    install(&place, &packages, "0.9");
    place
        .run("run cup.toml --out run")
        .exits(3)
        .says(&["it has 0.9"]);

    install(&place, &packages, "1.5");
    place.ok("run cup.toml --out run");
    assert_eq!(
        place.json("run/run.json")["packages"]["course-tools"],
        "1.5"
    );
    assert!(!place.ok("verify run").stderr.contains("course-tools"));
    place.ok("pack cup.toml --to pack");
    assert_eq!(place.read("pack/requirements.txt"), "course-tools==1.5\n");

    install(&place, &packages, "2.0");
    place
        .ok("verify run")
        .says(&["course-tools 2.0, but the recorded version is 1.5"]);
}

#[test]
fn any_driver_finds_the_submission_and_the_students_prints_stay_out_of_its_moves() {
    needs!("python3");
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r {:?} game",
            repository("tests/cli/high-card")
        ))
        .exits(0);
    let manifest = place.read("game/game.toml");
    place.write(
        "game/game.toml",
        format!("driver = 'driver.py'\nsubmission = 'agent'\n{manifest}"),
    );
    let driver = "import os, sys, agent\n\
                  assert agent.__path__ == [os.environ['BOTBOUT_SUBMISSION']]\n\
                  for turn in sys.argv[1:] or sys.stdin: print(agent.card(), flush=True)";
    place.write("game/driver.py", driver);
    place.write(
        "owl/agent/__init__.py",
        "from .cards import card\nprint('hello')",
    );
    place.write(
        "owl/agent/cards.py",
        "import driver\ndef card():\n  print(1, end='')\n  return driver.CARD",
    );
    place.write("owl/driver.py", "CARD = 7");
    for flags in ["--launch turn", "--launch turn --cold", "--launch match"] {
        place.ok(&format!("play game owl owl --record match.json {flags}"));
        let turn = &place.json("match.json")["turns"][0];
        assert_eq!(turn["move"], 7, "{turn}");
        assert_eq!(turn["stderr"], "hello\n1");
    }

    place.write("game/driver.py", "def (");
    place
        .run("play game owl owl")
        .exits(2)
        .says(&["the driver", "syntax error"]);
}

#[test]
fn a_driver_works_with_downloads_seasons_packs_and_bundles() {
    needs!("python3");
    let place = pile("export = 'download'\n[season]\nmatches = 2");
    place.edit("cup.toml", "bots = ['bots/*']\n", "");
    let good = player("return table.legal()[0]", "");
    place.write("download/Ann Lee_1_assignsubmission_file_/player.py", &good);
    place.write(
        "download/Bo Ray_2_assignsubmission_file_/player (1).py",
        good.replace("[0]", "[-1]"),
    );
    place.write(
        "download/Cy Fox_3_assignsubmission_file_/main.py",
        "print(1)",
    );
    place
        .ok("season cup.toml --out season")
        .says(&["does not contain player.py or agent"]);
    place.ok("verify season");

    let mut records = place.files("season/rounds").into_iter();
    let record = records.find(|path| path.contains("/matches/")).unwrap();
    assert_eq!(faults(&place.json(&record)).len(), 0);
    place.ok(&format!("bundle {record} --with-bots --to match.zip"));
    place.ok("pack cup.toml --to pack");
    place.shell("rm -r pile season download").exits(0);
    place.ok("rerun match.zip");
    place
        .shell("cd pack && botbout play . kits/python starter:random --record ../match.json")
        .exits(0);
    assert_eq!(faults(&place.json("match.json")).len(), 0);
}

#[test]
fn a_games_limits_apply_unless_the_tournament_sets_its_own() {
    needs!("python3");
    let place = pile("[limits]\nmemory = '300MiB'");
    let limits = "[limits]\nmove_time = '7s'\nmemory = '200MiB'\n[options]";
    place.edit("pile/game.toml", "[options]", limits);
    for (flags, memory) in [("", "200MiB"), ("--tournament cup.toml", "300MiB")] {
        let record = play(&place, &format!("starter:random starter:random {flags}"));
        assert_eq!(record["limits"]["move_time"], "7s");
        assert_eq!(record["limits"]["start_time"], "10s");
        assert_eq!(record["limits"]["memory"], memory);
    }
}
