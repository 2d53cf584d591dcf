//! The copy of a custom game's rules that a bot's simulator runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::CustomGame;
use super::manifest::GameManifest;
use super::process::RulesSource;
use super::{STARTERS, event_files, is_private, supplied};
use crate::bot::{Bot, BotRunner, Files};
use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Game, Options, Simulator};
use crate::referee::LoadedGame;
use crate::sandbox::Program;
use crate::text;

#[derive(Serialize, Deserialize)]
pub struct SimulatorRules {
    program: Program,
    options: Options,
}

impl SimulatorRules {
    /// Copies the frozen `rules` without the game's starter bots and secrets.
    pub fn prepare(loaded: &LoadedGame, rules: &Bot, runner: &Arc<BotRunner>) -> Result<Self> {
        let mut files = supplied::with_rules_kit(rules.files()?);
        let game_files = files.under("src");
        let mut secrets = event_files(&game_files);
        secrets.extend(loaded.misplaced.iter().cloned());
        let private = game_files.paths().filter(|path| is_private(path));
        secrets.extend(private.map(String::from));
        let starters = game_files
            .paths()
            .filter(|path| Path::new(path).starts_with(STARTERS));
        for path in secrets.iter().map(String::as_str).chain(starters) {
            files.remove(&format!("src/{path}"));
        }

        let copy = Bot::of_files(&files, &runner.launcher)?;
        let (_, manifest) = GameManifest::read(&game_files, Path::new(""))?;
        let copy = manifest.frozen_rules(copy, runner.clone());
        let options = loaded.setup.rules.clone();
        if !secrets.is_empty() {
            let source = RulesSource::Frozen(copy.clone());
            let public_game = CustomGame::new(&files.under("src"), &options, source)?;
            require_working_load(loaded, &public_game, &secrets)?;
        }
        let program = copy.command()?;
        Ok(Self { program, options })
    }

    /// The paths that the bot's sandbox must be able to read.
    pub fn paths_to_read(&self) -> &[PathBuf] {
        &self.program.read
    }

    /// Opens the game, inside the bot's sandbox.
    pub fn open(self) -> Result<Box<dyn Game>> {
        let folder = self.program.files.clone().unwrap_or_default();
        let files = Files::of_frozen(&folder)?;
        let game = CustomGame::new(&files, &self.options, RulesSource::Child(self.program))?;
        Ok(Box::new(game))
    }
}

/// Refuses rules that cannot `load` a state without their `secrets`. They would make every bot that
/// searches lose its move.
fn require_working_load(
    loaded: &LoadedGame,
    public_game: &dyn Simulator,
    secrets: &[String],
) -> Result<()> {
    let seed = Seed::from_text("simulator");
    let state = loaded.game.start(loaded.usual_seats(), seed)?.state()?;
    let Err(error) = public_game.load(&state, seed) else {
        return Ok(());
    };
    let secrets = text::list(secrets, 5);
    Err(error
        .about(&format!(
            "the simulator does not get {secrets}, and fails without"
        ))
        .remedy("read those files only in `start`, or set simulator = false under [limits]"))
}
