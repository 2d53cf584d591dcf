//! A runtime that a run has recorded is replaced only when the user asks.

use crate::common::*;

const SOLO: &str = "[[stage]]\nformat = 'solo'\nmatches = 1\n";

/// A folder with a virtual environment `env`, and a bot that plays 7 only in that environment.
fn place_with_environment(settings: &str) -> Place {
    let place = Place::high_card(&[], settings);
    place
        .shell(
            "python3 -m venv --without-pip env; echo 'CARD = 7' >$(echo \
             env/lib/*/site-packages)/weights.py",
        )
        .exits(0);
    place.write("bots/owl.py", "import weights\nprint(weights.CARD)");
    place
}

fn cards(place: &Place, run: &str) -> String {
    Vec::from_iter(
        place
            .records(run)
            .iter()
            .map(|record| outcomes(&record["turns"])),
    )
    .join(" ")
}

#[test]
fn a_python_that_has_gone_stops_every_command_until_another_is_named() {
    needs!("python3");
    for (settings, environment) in [
        ("runtimes.python = 'env/bin/python'\n", ""),
        ("", "PATH=$PWD/env/bin:$PATH"),
    ] {
        let place = place_with_environment(&format!("{settings}{SOLO}"));
        place
            .shell(&format!(
                "{environment} botbout run cup.toml --out run --plan-only; mv env moved"
            ))
            .exits(0);
        for command in ["run run", "run cup.toml --out run", "work run"] {
            place
                .run(command)
                .exits(3)
                .says(&["env/bin/python", "no bot's fault", "--python"]);
        }
        assert_eq!(cards(&place, "run"), "");
        place
            .ok("run cup.toml --out run --python moved/bin/python")
            .says(&["differs from the recorded runtime"]);
        assert_eq!(cards(&place, "run"), "7");

        let record = &place.files("run/matches")[0];
        let bundle = format!("bundle {record} --with-bots --to match.zip");
        for command in [
            "verify run",
            "report run",
            &format!("rerun {record}"),
            &bundle,
            "verify match.zip",
            "rerun match.zip",
        ] {
            place
                .run(command)
                .exits(3)
                .says(&["env/bin/python", "--python"]);
            place
                .ok(&format!("{command} --python moved/bin/python"))
                .says(&["differs from the recorded runtime"]);
        }
    }
}

#[test]
fn a_season_keeps_its_python_whatever_the_path_says() {
    needs!("python3");
    let place = place_with_environment("[season]\nmatches = 1");
    place.card("plain", "7");
    place
        .shell(
            "PATH=$PWD/env/bin:$PATH botbout season cup.toml; botbout season cup.toml; \
             mv env moved",
        )
        .exits(0);
    place
        .run("season cup.toml")
        .exits(3)
        .says(&["env/bin/python", "--python"]);
    place
        .ok("season cup.toml --python moved/bin/python")
        .says(&["differs from the recorded runtime"]);
    place.ok("season cup.toml");
    for round in 1..=4 {
        assert!(
            cards(&place, &format!("seasons/cup/rounds/00{round}"))
                .split(' ')
                .all(|card| card == "7")
        );
    }
}

#[test]
fn a_commands_program_is_replaced_only_if_it_has_gone() {
    needs!("python3");
    let tables = "[[bot]]\npath = 'bots/owl.py'\ncommand = 'env/bin/python owl.py'\n\
                  [[bot]]\nname = 'lark'\ncommand = 'mysh lark.txt'\n";
    let place = place_with_environment(&format!("{tables}{SOLO}"));
    place.write("lark.txt", "echo 7");
    place
        .shell(
            "mkdir -p tools/bin; printf '#!/bin/sh\\n. \"./$1\"' >tools/bin/mysh; \
             chmod +x tools/bin/mysh",
        )
        .exits(0);
    place
        .shell(
            "PATH=$PWD/tools/bin:$PATH botbout run cup.toml --out run --plan-only; cp -r run copy",
        )
        .exits(0);
    place.ok("run copy --python python3");
    assert_eq!(cards(&place, "copy"), "7 7");

    place.shell("mv env moved; mv tools kept").exits(0);
    place
        .run("run run")
        .exits(3)
        .says(&["cannot run lark", "tools/bin/mysh", "--runtime mysh="]);
    place
        .run("run run --runtime mysh=kept/bin/mysh")
        .exits(3)
        .says(&["cannot run owl", "env/bin/python", "--python"]);
    place
        .ok("run run --runtime mysh=kept/bin/mysh --python moved/bin/python")
        .says(&["differs"]);
    assert_eq!(cards(&place, "run"), "7 7");
    let runtimes = String::from_iter(
        place
            .records("run")
            .iter()
            .map(|it| it["players"][0]["runtime"].to_string()),
    );
    assert!(runtimes.contains("moved/bin/python"), "{runtimes}");
}

#[test]
fn a_match_does_not_count_if_a_runtime_vanishes_during_it() {
    needs!("python3");
    let place = place_with_environment(&format!("runtimes.python = 'env/bin/python'\n{SOLO}"));
    // Without isolation, the bot itself can remove the runtime, as an organiser might.
    place.write(
        "bots/owl.py",
        format!(
            "import os\nos.rename({:?}, {:?})\nprint(1)",
            place.path("env"),
            place.path("moved")
        ),
    );
    place
        .run("run cup.toml --sandbox basic")
        .exits(3)
        .says(&["removed or changed while in use", "to resume"]);
    assert_eq!(cards(&place, "runs/cup"), "");
}
