//! The Battleship kits that students get: they build cleanly, and their bots make only legal moves.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use botbout::Seed;
use botbout::games::{Game, KitLanguage, Match, Options, Registry};
use serde_json::Value;
use tempfile::TempDir;

fn succeed(command: &mut Command) -> Vec<u8> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {status}\n{}", String::from_utf8_lossy(&stderr));
    stdout
}

/// A kit as the binary hands it out, in a folder of its own, and the command that plays a turn.
struct Kit {
    folder: TempDir,
    command: Vec<String>,
    game: Box<dyn Game>,
}

impl Kit {
    fn unpack(language: KitLanguage) -> Self {
        let (registry, folder) = (Registry::builtin(), TempDir::new().unwrap());
        for file in registry.rulebook("battleship").unwrap().kit().iter().filter(|file| file.language == language) {
            fs::write(folder.path().join(file.name), file.text).unwrap();
        }
        let game = registry.load(&registry.setup("battleship", &Options::new(), Path::new("")).unwrap()).unwrap();
        Self { command: vec![folder.path().join("bot").display().to_string()], folder, game }
    }

    fn compile(&self, compiler: &str, arguments: &[&str]) {
        let strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "bot"];
        succeed(Command::new(compiler).args(strict).args(arguments).current_dir(&self.folder));
    }

    fn launch(&self, state: &[u8], seed: usize) -> Command {
        fs::write(self.folder.path().join("state.json"), state).unwrap();
        let mut command = Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .arg("state.json")
            .env("BOTBOUT_SEED", seed.to_string())
            .current_dir(&self.folder);
        command
    }

    fn answer(&self, state: &[u8], seed: usize) -> Value {
        serde_json::from_slice(&succeed(&mut self.launch(state, seed))).unwrap()
    }

    fn play(&self, position: &mut dyn Match, seed: usize) -> Value {
        let (phase, state) = (position.due().unwrap().unwrap().phase, position.state().unwrap());
        let chosen = self.answer(&state, seed);
        let context = format!("{chosen} in answer to {}", String::from_utf8_lossy(&state));
        assert_eq!(self.game.phases()[phase].check_move(&chosen), Ok(()), "{context}");
        assert_eq!(position.play(&chosen).unwrap(), Ok(()), "{context}");
        chosen
    }

    fn check(&self) {
        self.plays_legal_matches_with_all_four_abilities();
        self.solves_the_puzzles_however_their_json_is_laid_out();
        self.follows_its_seed();
        self.reports_a_broken_state();
    }

    fn plays_legal_matches_with_all_four_abilities(&self) {
        let mut used = BTreeSet::new();
        for number in 0..20 {
            let mut position = self.game.start(2, Seed::from_text("kits").nth(number as u64)).unwrap();
            // Abilities go early, so only the first match is played out.
            for turn in 0..if number == 0 { 1000 } else { 20 } {
                if position.due().unwrap().is_none() {
                    break;
                }
                let chosen = self.play(position.as_mut(), 1000 * number + turn);
                used.extend(chosen["combat"]["ability"].as_object().into_iter().flat_map(|it| it.keys().cloned()));
            }
            if used.len() == 5 {
                break;
            }
        }
        assert_eq!(Vec::from_iter(used), ["HS", "None", "RF", "SD", "SP"]);
    }

    fn solves_the_puzzles_however_their_json_is_laid_out(&self) {
        const LARGEST_SEED: usize = (1 << 31) - 1;
        for mut puzzle in self.game.puzzles().unwrap() {
            let mut state: Value = serde_json::from_slice(&puzzle.position.state().unwrap()).unwrap();
            // Written again, the keys are in alphabetical order, and this decoy comes first.
            state["a \"decoy\" ]}"] = serde_json::json!([{"player_ships": []}, -1.5e3, null, "\\"]);
            let other_layout = serde_json::to_string_pretty(&state).unwrap().replace('\n', "\r\n\t").replace(':', " :");
            let chosen = self.play(puzzle.position.as_mut(), LARGEST_SEED);
            assert_eq!(self.answer(other_layout.as_bytes(), LARGEST_SEED), chosen, "{}", puzzle.title);
        }
    }

    fn follows_its_seed(&self) {
        let choices = || (0..4).map(|seed| self.answer(b"{}", seed)).collect::<Vec<_>>();
        let first = choices();
        assert_eq!(first, choices());
        assert!(first.iter().any(|choice| *choice != first[0]), "{first:?}");
    }

    fn reports_a_broken_state(&self) {
        for broken in ["", "not JSON", "{\"player_ships\": [{\"name\": \"ship"] {
            let output = self.launch(broken.as_bytes(), 0).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{broken}");
            assert!(String::from_utf8_lossy(&output.stderr).contains("ERROR: "), "{broken}");
        }
    }
}

#[test]
fn the_c_kit_builds_without_warnings_and_plays() {
    if support::has(&["cc"]) {
        let kit = Kit::unpack(KitLanguage::C);
        kit.compile("cc", &["-std=c99", "battleship_bot.c"]);
        kit.compile("cc", &["-std=c17", "-O2", "battleship_bot.c"]);
        kit.check();
    }
}

#[test]
fn the_cpp_kit_builds_without_warnings_and_plays() {
    if support::has(&["c++"]) {
        let kit = Kit::unpack(KitLanguage::Cpp);
        kit.compile("c++", &["-std=c++17", "battleship_bot.cpp"]);
        kit.check();
    }
}

#[test]
fn the_python_kit_plays() {
    if support::has(&["python3"]) {
        Kit { command: support::seeded_python("battleship_bot.py"), ..Kit::unpack(KitLanguage::Python) }.check();
    }
}

#[test]
fn the_python_api_behaves_as_entries_expect() {
    if support::has(&["python3"]) {
        let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/python/test_battleship_api.py");
        succeed(Command::new("python3").arg("-B").arg(tests));
    }
}
