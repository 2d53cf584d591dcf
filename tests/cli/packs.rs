//! A pack teaches its game, and lets a student experiment with it.

use std::path::Path;

use regex::Regex;

use crate::common::*;

/// A folder with `pack/`, made from a tournament file with this text.
fn packed(tournament: &str) -> Place {
    let place = Place::new();
    place.write("cup.toml", tournament);
    place.ok("pack cup.toml --to pack");
    place
}

/// Checks every link in the pack, and that its README has no gap where a value should be.
fn assert_whole(place: &Place) {
    let link = Regex::new(r"\]\(([^)#]*)#?([^)]*)\)").unwrap();
    for page in place.files("pack").iter().filter(|it| it.ends_with(".md")) {
        let text = place.read(page);
        for found in link.captures_iter(&text) {
            let (_, [file, anchor]) = found.extract();
            if file.starts_with("https://") {
                continue;
            }
            let target = match file {
                "" => page.into(),
                _ => Path::new(page).with_file_name(file.replace("%20", " ")),
            };
            let target = target.to_str().unwrap();
            assert!(place.path(target).exists(), "{page}: {file}");
            if !anchor.is_empty() {
                let anchors = crate::docs::anchors(&place.read(target));
                assert!(anchors.contains(&anchor.into()), "{page}: {anchor}");
            }
        }
    }
    let readme = place.read("pack/README.md");
    let gap = Regex::new(r"\n\n\n|[{}]|: *\.|\bnone\b|:\n\n#|-\|\n\n| ,").unwrap();
    assert_eq!(gap.find(&readme), None, "{readme}");
}

fn run_first_command(place: &Place) {
    let readme = place.read("pack/README.md");
    let first = readme
        .lines()
        .find(|it| it.starts_with("botbout "))
        .unwrap();
    assert!(first.starts_with("botbout play . "), "{first}");
    place.shell(&format!("cd pack; {first}")).exits(0);
    let record = place.json("pack/match.json");
    assert!(record["unofficial"].is_null());
    assert!(
        items(&record["turns"])
            .iter()
            .all(|it| it["fault"].is_null())
    );
}

#[test]
fn every_built_in_game_is_packed_with_its_rules_and_formats() {
    needs!("python3");
    let games = Place::new().ok("games --json").json()["built_in"].take();
    for game in items(&games) {
        let place = packed(&format!("game = {game}\nlimits.launch = 'match'"));
        assert_whole(&place);
        run_first_command(&place);

        let readme = place.read("pack/README.md");
        let name = game.as_str().unwrap();
        assert!(readme.contains(&format!("plays {name}.")), "{readme}");
        let rulebook = place.json("pack/match.json")["game"].take();
        let rulebook = rulebook.as_str().unwrap();
        assert!(readme.contains(&format!("(docs/{rulebook}.md)")), "{name}");
        for schema in repository("schemas").join(rulebook).read_dir().unwrap() {
            let schema = schema.unwrap();
            let path = format!("schemas/{rulebook}/{}", schema.file_name().display());
            assert!(readme.contains(&format!("({path})")), "{path}");
            let original = std::fs::read_to_string(schema.path()).unwrap();
            assert_eq!(place.read(&format!("pack/{path}")), original);
        }
    }
}

#[test]
fn a_pack_has_the_students_pages_word_for_word() {
    let place = packed("game = 'battleship'");
    let guide = std::fs::read_to_string(repository("docs/student.md")).unwrap();
    let linked = Regex::new(r"\]\(([a-z-]+\.md)").unwrap();
    let mut pages = Vec::from_iter(linked.captures_iter(&guide).map(|it| it[1].to_owned()));
    let for_other_games = ["pets.md", "tactics.md", "vgdl.md", "hosting.md"];
    pages.retain(|page| !for_other_games.contains(&page.as_str()));
    pages.push("student.md".into());

    let link_syntax = Regex::new(r"\]\([^)]*\)|[\[\]]").unwrap();
    for page in pages {
        let original = std::fs::read_to_string(repository("docs").join(&page)).unwrap();
        let shipped = place.read(&format!("pack/docs/{page}"));
        assert_eq!(
            link_syntax.replace_all(&shipped, ""),
            link_syntax.replace_all(&original, "")
        );
    }
    let readme = place.read("pack/README.md");
    assert!(readme.contains("cargo install --locked --path ."));
    assert!(readme.contains("--search"));

    let without_simulator = packed("game = 'battleship'\nlimits.simulator = false");
    assert!(
        !without_simulator
            .read("pack/README.md")
            .contains("simulator")
    );
    without_simulator
        .run("new pack searcher --search")
        .exits(2)
        .says(&["no simulator"]);
}

#[test]
fn an_example_games_pack_has_its_readme_and_seats() {
    needs!("python3");
    for game in ["connect-four", "tron"] {
        let place = Place::new();
        place.ok(&format!("init {game} --own-game"));
        place.ok("pack tournament.toml --to pack");
        assert_whole(&place);
        run_first_command(&place);
        let readme = place.read("pack/README.md");
        for file in ["README.md", "schemas/state.json", "schemas/move.json"] {
            assert!(readme.contains(&format!("(game/{file})")), "{game}: {file}");
        }
    }
}

#[test]
fn a_game_without_a_kit_or_starters_gets_whole_sentences() {
    needs!("python3");
    for missing in ["kit", "starters", "kit starters"] {
        let place = Place::new();
        place.ok("init --own-game");
        place
            .shell(&format!(
                "cd connect-four; rm -r {missing}; mv README.md 'Readme.old copy.txt'"
            ))
            .exits(0);
        place.write("cup.toml", "name = '<b>[Cup]'\ngame = 'connect-four'");
        place.ok("pack cup.toml --to pack");
        assert_whole(&place);

        let readme = place.read("pack/README.md");
        assert!(readme.starts_with(r"# \<b\>\[Cup\]"), "{readme}");
        assert!(readme.contains("(game/Readme.old%20copy.txt)"), "{readme}");
        assert_eq!(readme.contains("kits/"), !missing.contains("kit"));
        assert_eq!(readme.contains("starter"), !missing.contains("starters"));
        if missing != "kit starters" {
            run_first_command(&place);
            continue;
        }
        for (line, sentence) in [
            ("play pack nobody nobody", "a folder or an archive\n"),
            ("play pack starter:random human", "has no starter bots"),
            ("new pack", "write your bot from scratch"),
        ] {
            place.run(line).exits(2).says(&[sentence]);
        }
    }
}

#[test]
fn a_rule_changes_a_packs_game_and_every_result_says_so() {
    needs!("python3");
    let place = packed("game = 'turf'\nrules = { levels = [1], max_ticks = 9 }");
    let play = "play pack starter:random starter:random --record m.json";
    assert!(!place.ok(play).stdout.contains("unofficial"));
    place.ok("show m.json --html official.html");
    assert!(!place.read("official.html").contains("Unofficial"));

    place
        .ok(&format!("{play} --rule max_ticks=2"))
        .says(&["unofficial"]);
    let record = place.json("m.json");
    assert_eq!(record["unofficial"], true);
    assert_eq!(record["rules"]["max_ticks"], 2);
    assert_eq!(record["rules"]["levels"][0], "turf_lvl1.txt");
    assert_eq!(items(&record["turns"]).len(), 4);
    place.ok("show m.json").says(&["unofficial"]);
    place.ok("verify m.json").says(&["unofficial"]);
    assert_eq!(place.ok("verify m.json --json").json()["unofficial"], true);
    place.ok("show m.json --html m.html");
    assert!(place.read("m.html").contains("Unofficial"));

    place.edit(
        "pack/kits/python/vgdl_bot.py",
        "if __name__",
        "from botbout_core import param\nparam('N', 1)\nif __name__",
    );
    for command in [
        "check pack/kits/python --matches 1",
        "check pack/kits/python --matches 1 --tournament cup.toml",
        "compare pack/kits/python starter:random --max-pairs 1 --keep kept",
        "tune pack/kits/python --param N=0..9 --pairs 1 --test-pairs 1 --tournament pack",
    ] {
        let command = format!("{command} --rule max_ticks=1");
        place.ok(&command).says(&["unofficial"]);
        let result = place.ok(&format!("{command} --json")).json();
        assert_eq!(result["unofficial"], true, "{command}");
    }
    assert_eq!(place.json(&place.files("kept")[0])["unofficial"], true);

    place
        .shell("echo '{\"op\": \"start\", \"seed\": 1, \"with_state\": true}' | botbout simulate pack --rule max_ticks=3")
        .exits(0)
        .says(&["\"max_ticks\":3"]);
    let typo = place.run(&format!("{play} --rule max_tiks=2")).exits(2);
    assert!(!typo.says(&["`max_ticks`"]).stderr.contains("pack.toml"));
}

#[test]
fn a_rule_names_a_file_from_the_working_directory() {
    let place = packed("game = 'turf'\nrules.max_ticks = 1");
    place.write("mine.txt", place.read("pack/game/turf_lvl2.txt"));
    place.ok("play pack starter:random starter:random --rule levels=mine.txt --record m.json");
    assert_eq!(place.json("m.json")["rules"]["levels"][0], "mine.txt");
}

#[test]
fn a_rule_changes_one_option_of_a_custom_game() {
    needs!("python3");
    let place = Place::new();
    place.ok("init --own-game");
    place.write("cup.toml", "game = 'connect-four'\nrules.rows = 4");
    place.ok("pack cup.toml --to pack");
    let play = "play pack starter:random starter:random --record m.json";
    place
        .ok(&format!("{play} --rule columns=2"))
        .says(&["unofficial"]);
    assert_eq!(
        place.json("m.json")["rules"],
        serde_json::json!({"columns": 2, "rows": 4})
    );
    place.ok("verify m.json");
    place
        .run(&format!("{play} --rule colums=2"))
        .exits(2)
        .says(&["`columns`"]);
}
