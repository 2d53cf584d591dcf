//! The tactics kits: each builds without a warning, solves the puzzles, and plays every scenario without a fault.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use botbout::Seed;
use botbout::games::{Game, KitLanguage, Match, Options, Registry};
use serde_json::Value;

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
/// Far enough for the teams to meet.
const ROUNDS: u64 = 8;

#[test]
fn the_python_kit_plays() {
    try_kit(KitLanguage::Python, "python3", &[]);
}

#[test]
fn the_c_kit_plays() {
    try_kit(KitLanguage::C, "cc", &["-std=c99", "tactics_bot.c"]);
}

#[test]
fn the_cpp_kit_plays() {
    try_kit(KitLanguage::Cpp, "c++", &["-std=c++17", "tactics_bot.cpp"]);
}

fn try_kit(language: KitLanguage, tool: &str, compile: &[&str]) {
    if !support::has(&[tool]) {
        return;
    }
    let (registry, scratch) = (Registry::builtin(), tempfile::tempdir().unwrap());
    let folder = scratch.path();
    for file in registry.rulebook("tactics").unwrap().kit().iter().filter(|file| file.language == language) {
        fs::write(folder.join(file.name), file.text).unwrap();
    }
    let command = if compile.is_empty() {
        support::seeded_python("tactics_bot.py")
    } else {
        run(folder, &[&[tool, "-o", "bot"], &WARNINGS[..], compile].concat(), 0);
        vec![folder.join("bot").display().to_string()]
    };
    let mut bot = Bot { folder, command, turns: 0 };
    for scenario in ["duel", "classic", "full"] {
        let options = Options::from_iter([("scenario".into(), scenario.into())]);
        let game = registry.load(&registry.setup("tactics", &options, Path::new("")).unwrap()).unwrap();
        for mut puzzle in game.puzzles().unwrap() {
            bot.take_turn(game.as_ref(), puzzle.position.as_mut());
        }
        bot.fights(game.as_ref());
    }
}

fn run(folder: &Path, command: &[&str], seed: u32) -> String {
    let output = Command::new(command[0])
        .args(&command[1..])
        .env("BOTBOUT_SEED", seed.to_string())
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

struct Bot<'a> {
    folder: &'a Path,
    command: Vec<String>,
    turns: u32,
}

impl Bot<'_> {
    fn take_turn(&mut self, game: &dyn Game, position: &mut dyn Match) {
        self.turns += 1;
        fs::write(self.folder.join("state.json"), position.state().unwrap()).unwrap();
        let command: Vec<&str> = self.command.iter().map(String::as_str).chain(["state.json"]).collect();
        let chosen = serde_json::from_str(&run(self.folder, &command, self.turns)).unwrap();
        assert_eq!(game.phases()[0].check_move(&chosen), Ok(()));
        assert_eq!(position.play(&chosen).unwrap(), Ok(()));
    }

    /// Plays both teams. It must draw blood, and never ask for an action that it cannot use.
    fn fights(&mut self, game: &dyn Game) {
        let mut position = game.start(2, Seed::from_text("kit")).unwrap();
        let unhurt = position.outcome().unwrap().scores;
        while position.due().unwrap().is_some() {
            let state: Value = serde_json::from_slice(&position.state().unwrap()).unwrap();
            for skip in state["skipped"].as_array().unwrap() {
                assert!(
                    !["casting", "not_owned", "cooldown", "out_of_range"].contains(&skip["reason"].as_str().unwrap()),
                    "{skip}"
                );
            }
            if state["round"].as_u64() > Some(ROUNDS) {
                break;
            }
            self.take_turn(game, position.as_mut());
        }
        assert_ne!(position.outcome().unwrap().scores, unhurt);
    }
}
