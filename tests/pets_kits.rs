//! The pets kits that students get: they build cleanly, and their bots make only legal moves.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use botbout::Seed;
use botbout::games::{Game, KitLanguage, Match, Options, Registry};
use serde_json::Value;
use tempfile::TempDir;

fn unpack(language: KitLanguage) -> TempDir {
    let folder = TempDir::new().unwrap();
    let kit = Registry::builtin().rulebook("pets").unwrap().kit();
    let files = kit.iter().filter(|file| file.language == language);
    files.for_each(|file| fs::write(folder.path().join(file.name), file.text).unwrap());
    folder
}

/// What a command prints.
fn run(folder: &TempDir, words: &[&str]) -> String {
    let output = Command::new(words[0]).args(&words[1..]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Has `bot` answer every puzzle and play a match against itself into the rounds of tier 4.
fn exercise(folder: &TempDir, bot: &[&str]) {
    let (registry, options) = (Registry::builtin(), Options::from_iter([("max_rounds".into(), 8.into())]));
    let game: Box<dyn Game> = registry.load(&registry.setup("pets", &options, Path::new("")).unwrap()).unwrap();
    let mut kinds = BTreeSet::new();
    let mut turn = |position: &mut dyn Match| {
        let state = String::from_utf8(position.state().unwrap()).unwrap();
        fs::write(folder.path().join("state.json"), &state).unwrap();
        let chosen: Value = serde_json::from_str(&run(folder, &[bot, &["state.json"]].concat())).unwrap();
        assert_eq!(game.phases()[0].check_move(&chosen), Ok(()), "{state}");
        assert_eq!(position.play(&chosen).unwrap(), Ok(()), "{chosen} in answer to {state}");
        kinds.insert(chosen["move_type"].as_str().unwrap().to_owned());
    };
    game.puzzles().unwrap().iter_mut().for_each(|puzzle| turn(puzzle.position.as_mut()));
    let mut position = game.start(2, Seed::from_text("kits")).unwrap();
    while position.due().unwrap().is_some() {
        turn(position.as_mut());
    }
    let wanted = ["BUY_FOOD", "BUY_PET", "END_TURN", "REROLL", "SELL_PET", "UPGRADE_PET_FROM_SHOP"];
    assert_eq!(Vec::from_iter(kinds), wanted);
}

fn build_and_exercise(language: KitLanguage, compile: &[&str]) {
    if support::has(&[compile[0]]) {
        let folder = unpack(language);
        run(&folder, &[compile, &["-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "bot"]].concat());
        exercise(&folder, &[folder.path().join("bot").to_str().unwrap()]);
    }
}

#[test]
fn the_c_bot_builds_without_warnings_and_never_faults() {
    build_and_exercise(KitLanguage::C, &["cc", "-std=c99", "pets_bot.c"]);
}

#[test]
fn the_cpp_bot_builds_without_warnings_and_never_faults() {
    build_and_exercise(KitLanguage::Cpp, &["c++", "-std=c++17", "pets_bot.cpp"]);
}

#[test]
fn the_python_bot_never_faults() {
    if support::has(&["python3"]) {
        exercise(&unpack(KitLanguage::Python), &[&support::python(), "-S", "pets_bot.py"]);
    }
}
