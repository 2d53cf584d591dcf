//! The pets kits that students get: they build cleanly, and their bots make only legal moves.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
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

/// What a command prints, or `None` if its program is not installed, which is a failure only in CI.
fn run(folder: &TempDir, words: &[&str]) -> Option<String> {
    let output = match Command::new(words[0]).args(&words[1..]).current_dir(folder).output() {
        Err(error) if error.kind() == ErrorKind::NotFound && std::env::var("CI").as_deref() != Ok("true") => {
            println!("skipped: {} is not installed", words[0]);
            return None;
        }
        output => output.unwrap_or_else(|error| panic!("{}: {error}", words[0])),
    };
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).ok()
}

/// Has `bot` answer every puzzle and play a match against itself into the rounds of tier 4.
fn exercise(folder: &TempDir, bot: &[&str]) {
    let (registry, options) = (Registry::builtin(), Options::from_iter([("max_rounds".into(), 8.into())]));
    let game: Box<dyn Game> = registry.load(&registry.setup("pets", &options, Path::new("")).unwrap()).unwrap();
    let mut kinds = BTreeSet::new();
    let mut turn = |position: &mut dyn Match| {
        let state = String::from_utf8(position.state().unwrap()).unwrap();
        fs::write(folder.path().join("state.json"), &state).unwrap();
        let chosen: Value = serde_json::from_str(&run(folder, &[bot, &["state.json"]].concat()).unwrap()).unwrap();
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
    let folder = unpack(language);
    if run(&folder, &[compile, &["-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "bot"]].concat()).is_some() {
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
    let folder = unpack(KitLanguage::Python);
    // A version manager's `python3` is a slow script, so ask it for the interpreter behind it.
    if let Some(python) = run(&folder, &["python3", "-c", "import sys; print(sys.executable)"]) {
        exercise(&folder, &[python.trim_end(), "-S", "pets_bot.py"]);
    }
}
