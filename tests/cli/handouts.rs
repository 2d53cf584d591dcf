//! What leaves the organiser's machine: packs, feedback, bundles and Gradescope's results.

use std::io::Read;

use base64::Engine;

use crate::common::*;

/// A page, followed by the text of each replay that is packed in it.
pub fn unpacked(page: &str) -> String {
    let mut text = page.to_owned();
    for rest in page.split("data-packed=\"").skip(1) {
        let (packed, _) = rest.split_once('"').unwrap();
        let deflated = base64::engine::general_purpose::STANDARD
            .decode(packed)
            .unwrap();
        let mut decoder = flate2::read::ZlibDecoder::new(&deflated[..]);
        decoder.read_to_string(&mut text).unwrap();
    }
    text
}

#[test]
fn a_teams_feedback_has_its_own_output_and_nothing_of_anothers() {
    needs!("python3");
    let place = Place::high_card(&[], "");
    let bots = [
        (
            "quiet",
            "echo MARK-quiet-stderr >&2; echo MARK-quiet-chatter; echo 5",
        ),
        (
            "crashes",
            "echo MARK-crashes-stderr '<img src=x>' >&2; exit 3",
        ),
        ("babbles", "echo MARK-babbles-stdout"),
        ("misfit", "echo '\"MARK-misfit-move\"'"),
        ("wins", "echo MARK-wins-stderr >&2; echo 9"),
    ];
    for (name, script) in bots {
        let source = format!("#!/bin/sh\n# MARK-{name}-source\n{script}\n");
        place.write(&format!("bots/{name}.sh"), source);
    }
    place.write("bots/broken.py", "def MARK-broken-source(");
    place.ok("run cup.toml");
    place.ok("feedback runs/cup --to out");
    for name in bots.map(|(name, _)| name).into_iter().chain(["broken"]) {
        let all = unpacked(&place.read(&format!("out/{name}.html")));
        let own = all.matches(&format!("MARK-{name}-")).count();
        assert!(own > 0, "{name}");
        assert!(own == all.matches("MARK-").count(), "{name}");
        assert!(!all.contains("src=\"site"), "{name}");
    }
    let page = place.read("out/crashes.html");
    for expected in ["exit_code", "The state that it was given", "Lost to quiet"] {
        assert!(page.contains(expected), "{expected}");
    }
    assert!(!page.contains("<img"));

    place.write("out/notes.html", "mine");
    place.ok("feedback runs/cup --to out");
    assert_eq!(place.read("out/notes.html"), "mine");
    place
        .run("feedback runs/cup --to bots")
        .exits(2)
        .says(&["not empty"]);
    place
        .run("feedback runs/cup --to out --moodle")
        .exits(2)
        .says(&["export"]);
}

#[test]
fn a_record_keeps_a_bounded_part_of_stderr() {
    needs!("python3");
    let place = Place::new();
    place.ok("new battleship bot");
    place.edit(
        "bot/battleship_bot.py",
        "if __name__",
        "import sys; print('x' * 9000 + 'end', file=sys.stderr)\nif __name__",
    );
    place.ok("play battleship bot starter:random --record m.json");
    let kept = Vec::from_iter(
        place.json("m.json")["turns"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|it| it["stderr"].as_str().map(String::from)),
    );
    assert!(kept[0].ends_with("xend\n"));
    assert!((4096..4700).contains(&kept.concat().len()));
}

#[test]
fn a_pack_has_the_same_game_and_limits_and_none_of_the_organisers_files() {
    needs!("python3");
    let games = [
        "game = 'battleship'\n[rules]\nblocked_cells = 'stay'".to_owned(),
        "game = 'turf'\n[rules]\nlevels = [2, 0]\nmax_ticks = 9".into(),
        "game = 'own/duel.toml'".into(),
        "game = 'own/four'".into(),
    ];
    for game in games {
        let organiser = Place::new();
        let student = Place::new();
        organiser
            .shell(&format!(
                "mkdir own; cp -rL {:?} own/four; cp {:?} own",
                repository("games/connect-four"),
                repository("games/tactics/duel.toml")
            ))
            .exits(0);
        organiser.write("private/secret_bot.py", "print('SECRET')");
        organiser.write("helper.py", "BOOK = 1");
        let rest = "[limits]\nmove_time = '7s'\n[runtimes]\npython = '/SECRET/bin/python3'";
        organiser.write(
            "cup.toml",
            format!(
                "seed = 'SECRET'\nbots = ['private/*']\nsupport = ['helper.py']\n{game}\n{rest}"
            ),
        );
        let pack = student.path("pack");
        organiser.ok(&format!("pack cup.toml --to {pack:?}"));
        let place = organiser.path("").display().to_string();
        for file in student.files("pack") {
            let text = student.read(&file);
            assert!(!text.contains("SECRET"), "{file}");
            assert!(!text.contains(&place), "{file}");
        }
        let play = "starter:random starter:random --seed 1 --record m.json";
        organiser
            .ok(&format!("play x {play} --tournament cup.toml"))
            .says(&["lacks the `python`"]);
        student.ok(&format!("play pack {play}"));
        let facts = |place: &Place| {
            ["game", "rules", "files", "limits", "result"]
                .map(|key| place.json("m.json")[key].take())
        };
        assert_eq!(facts(&student), facts(&organiser), "{game}");
        student.ok("verify m.json");
    }
}

#[test]
fn a_packs_readme_runs_as_written_and_a_copied_kit_keeps_its_limits() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "cup.toml",
        "game = 'turf'\n\
         [rules]\n\
         max_ticks = 5\n\
         [limits]\n\
         move_time = '7s'\n\
         [runtimes]\n\
         python = '/no/python3'",
    );
    place.ok("pack cup.toml");
    let commands = place
        .read("cup-pack/README.md")
        .split("```")
        .nth(1)
        .unwrap()[2..]
        .to_owned();
    place
        .shell(&format!("cd cup-pack{commands}"))
        .exits(0)
        .says(&["7s a move", "Results"]);
    place
        .shell("cp -r cup-pack/kits/python mine; botbout check mine")
        .exits(0)
        .says(&["7s a move"]);
    place
        .shell("botbout new cup-pack other; botbout check other")
        .exits(0)
        .says(&["7s a move"]);
    assert!(
        !place
            .ok("check mine --tournament cup.toml --python python3")
            .stderr
            .contains("lacks")
    );
    place
        .run("pack cup.toml")
        .exits(2)
        .says(&["already exists"]);
}

#[test]
fn a_game_whose_folder_holds_the_tournament_is_not_handed_out() {
    needs!("python3");
    let place = Place::tally("");
    place
        .shell("sed \"s/'tally'/'.'/\" cup.toml > tally/cup.toml")
        .exits(0);
    place
        .run("pack tally/cup.toml")
        .exits(2)
        .says(&["cup.toml", "a folder of its own"]);
}

#[test]
fn a_bundle_of_a_custom_game_is_self_contained_and_holds_bots_only_if_asked() {
    needs!("python3");
    let place = Place::high_card(&[("a", "1 # SOURCE"), ("b", "2")], "");
    let judge = Place::new();
    place.ok("run cup.toml");
    let record = "runs/cup/matches/stage-1/round-1/s1-r1-p1-m1-a1.json";
    let seed = place.json("runs/cup/run.json")["seed"].take();
    place.ok(&format!(
        "bundle {record} --to {:?}",
        judge.path("bare.zip")
    ));
    place.ok(&format!(
        "bundle {record} --to {:?} --with-bots",
        judge.path("whole.zip")
    ));
    place
        .run(&format!("bundle {record} --to cup.toml"))
        .exits(2);
    drop(place);
    for bundle in ["bare.zip", "whole.zip"] {
        judge.ok(&format!("verify {bundle}"));
        judge.ok(&format!("show {bundle}")).says(&["2 cards"]);
        judge
            .shell(&format!(
                "python3 -m zipfile -e {bundle} {bundle}.d; ! grep -r {seed} {bundle}.d"
            ))
            .exits(0);
    }
    judge.shell("! grep -r SOURCE bare.zip.d").exits(0);
    judge.run("rerun bare.zip").exits(2).says(&["--with-bots"]);
    judge.ok("rerun whole.zip").says(&["identical"]);
    judge
        .shell(
            "cd whole.zip.d; sed -i s/SOURCE/other/ bots/*/src/*; \
             python3 -m zipfile -c ../forged.zip *",
        )
        .exits(0);
    judge
        .run("verify forged.zip")
        .exits(1)
        .says(&["not the one that played"]);
    judge
        .run("show bare.zip.d/match.json")
        .exits(2)
        .says(&["botbout bundle"]);
}

#[test]
fn gradescope_gets_a_test_for_each_line_and_a_zero_only_for_the_bots_own_failure() {
    needs!("python3");
    let place = Place::new();
    place.write("cup.toml", "game = 'turf'\n[rules]\nmax_ticks = 5");
    place.ok("new turf good");
    place.write("faulty.py", "raise ValueError('oops')");
    place.write("broken.py", "def (");
    let statuses = |bot: &str, code: i32| {
        place
            .run(&format!(
                "check {bot} --tournament cup.toml --gradescope results/results.json"
            ))
            .exits(code);
        let mut statuses = column(&place.json("results/results.json")["tests"], "status");
        statuses.dedup();
        statuses.join(" ")
    };
    assert_eq!(
        [
            statuses("broken.py", 1),
            statuses("faulty.py", 1),
            statuses("good", 0)
        ],
        ["failed", "passed failed", "passed"]
    );
    assert!(place.json("results/results.json")["leaderboard"][0]["value"].is_number());
    place
        .run("check good --tournament missing.toml --gradescope none.json")
        .exits(2);
    assert!(!place.path("none.json").exists());
    place.run("check good --gradescope cup.toml").exits(2);
}
