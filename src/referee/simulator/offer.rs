//! What a bot needs in order to start a simulator in its own sandbox: a command and the game's rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bot::{BotRunner, Files};
use crate::error::{IoContext, Result};
use crate::games::{Game, Registry, Setup};
use crate::referee::LoadedGame;
use crate::referee::custom::SimulatorRules;
use crate::sandbox::Program;
use crate::{json, text};

/// The hidden subcommand that runs this binary as a bot's simulator.
pub const SIMULATOR_COMMAND: &str = "__simulate";
/// The environment variable that holds the whole command, as a shell reads it.
const VARIABLE: &str = "BOTBOUT_SIMULATOR";
const FILE: &str = "game.json";

#[derive(Serialize, Deserialize)]
enum OfferedGame {
    BuiltIn(Setup),
    #[serde(rename = "Own")]
    Custom(SimulatorRules),
}

pub struct SimulatorOffer {
    pub command: String,
    read: Vec<PathBuf>,
}

impl SimulatorOffer {
    /// `None` if the game has no simulator.
    pub fn new(loaded: &LoadedGame, runner: &Arc<BotRunner>) -> Result<Option<Self>> {
        let Some(simulator) = loaded.game.simulator()? else {
            return Ok(None);
        };
        let mut read = Vec::new();
        let game = match &loaded.rules_program {
            Some(program) => {
                let rules = SimulatorRules::prepare(loaded, program, runner)?;
                read.extend_from_slice(rules.paths_to_read());
                OfferedGame::Custom(rules)
            }
            None => OfferedGame::BuiltIn(simulator.for_bots(&loaded.setup)),
        };

        let files = Files::from_iter([(FILE.into(), json::compact(&game))]);
        let folder = files.stage("simulator", &runner.launcher)?;
        let executable = runner.launcher.executable();
        let command = format!(
            "{} {SIMULATOR_COMMAND} {}",
            text::shell_word(executable),
            text::shell_word(folder.join(FILE))
        );
        read.push(executable.into());
        read.push(folder);
        Ok(Some(Self { command, read }))
    }

    /// Lets `program` start the simulator.
    pub fn grant(&self, program: &mut Program) {
        program.env.push((VARIABLE.into(), self.command.clone()));
        for path in &self.read {
            if !program.read.contains(path) {
                program.read.push(path.clone());
            }
        }
    }
}

/// The game that a [`SimulatorOffer`] wrote to `file`.
pub fn open_offered(file: &Path, registry: &Registry) -> Result<Box<dyn Game>> {
    let bytes = std::fs::read(file).doing("read", file)?;
    match json::parse(&bytes, "a simulator's game")? {
        OfferedGame::BuiltIn(setup) => registry.load(&setup),
        OfferedGame::Custom(rules) => rules.open(),
    }
}
