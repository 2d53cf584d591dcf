//! The VGDL kits: each builds without a warning, answers legally in every bundled game, and collects rewards.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use botbout::Seed;
use botbout::games::{KitLanguage, Options, Registry, Rulebook};
use serde_json::Value;

/// The stdout of a shell command, which must succeed in silence.
fn shell(folder: &Path, line: &str) -> String {
    let done = Command::new("sh").args(["-c", line]).env("BOTBOUT_SEED", "7").current_dir(folder).output().unwrap();
    let complaints = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success() && complaints.is_empty(), "{line}: {complaints}");
    String::from_utf8(done.stdout).unwrap()
}

/// `build` prepares the kit in its folder, and returns the command that plays a turn.
fn exercise(language: KitLanguage, tool: &str, build: impl FnOnce(&Path) -> String) {
    if !support::has(&[tool]) {
        return;
    }
    let (registry, folder) = (Registry::builtin(), tempfile::tempdir().unwrap());
    let vgdl: &dyn Rulebook = registry.rulebook("vgdl").unwrap();
    let kit = vgdl.kit().iter().filter(|file| file.language == language);
    kit.for_each(|file| fs::write(folder.path().join(file.name), file.text).unwrap());
    let turn = format!("{} state.json", build(folder.path()).trim());
    for name in vgdl.games() {
        let options = Options::from_iter([("max_ticks".into(), 12.into()), ("levels".into(), 0.into())]);
        let game = vgdl.load(&vgdl.setup(name, &options, Path::new("")).unwrap()).unwrap();
        let mut position = game.start(*game.seats().end(), Seed::from_text("kit")).unwrap();
        while position.due().unwrap().is_some() {
            fs::write(folder.path().join("state.json"), position.state().unwrap()).unwrap();
            let chosen: Value = serde_json::from_str(&shell(folder.path(), &turn)).unwrap();
            assert_eq!(position.play(&chosen).unwrap(), Ok(()), "{name}");
        }
        // The level starts with fresh tiles all round, so nearly every step should score.
        let scores = position.outcome().unwrap().scores;
        assert!(name != "turf" || scores.iter().all(|score| score.0 >= 8.0), "{scores:?}");
    }
}

#[test]
fn the_python_bot_plays_every_bundled_game() {
    exercise(KitLanguage::Python, "python3", |_| format!("{} -S vgdl_bot.py", support::python()));
}

#[test]
fn the_c_bot_plays_every_bundled_game() {
    exercise(KitLanguage::C, "cc", |folder| {
        shell(folder, "cc -std=c99 -O2 -Wall -Wextra -pedantic vgdl_bot.c && echo ./a.out")
    });
}

#[test]
fn the_cpp_bot_plays_every_bundled_game() {
    exercise(KitLanguage::Cpp, "c++", |folder| {
        shell(folder, "c++ -std=c++17 -Wall -Wextra -pedantic vgdl_bot.cpp && echo ./a.out")
    });
}
