//! What a bot is given so that it can start a simulator inside its own sandbox: a command, and the game's rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bot::{BotRunner, Files};
use crate::error::{IoContext, Result};
use crate::games::{Game, Registry, Setup};
use crate::referee::{LoadedGame, own};
use crate::sandbox::Program;
use crate::{json, text};

/// The hidden command by which this binary becomes a bot's simulator.
pub const SIMULATOR_COMMAND: &str = "__simulate";
/// The environment variable that holds the whole command, as a shell reads it.
const VARIABLE: &str = "BOTBOUT_SIMULATOR";
const FILE: &str = "game.json";

#[derive(Serialize, Deserialize)]
enum Offered {
    BuiltIn(Setup),
    Own(own::Lent),
}

pub struct Offer {
    command: String,
    read: Vec<PathBuf>,
}

impl Offer {
    /// `None` if the game has no simulator.
    pub fn new(loaded: &LoadedGame, runner: &Arc<BotRunner>) -> Result<Option<Self>> {
        let Some(simulator) = loaded.game.simulator()? else {
            return Ok(None);
        };
        let (offered, mut read) = match &loaded.rules_program {
            Some(program) => {
                own::lend(loaded, program, runner).map(|(it, read)| (Offered::Own(it), read))?
            }
            None => (
                Offered::BuiltIn(simulator.for_bots(&loaded.setup)),
                Vec::new(),
            ),
        };
        let folder = Files::from_iter([(FILE.into(), json::compact(&offered))])
            .stage("simulator", &runner.launcher)?;
        let executable = runner.launcher.executable();
        let [program, file] = [executable, &folder.join(FILE)].map(text::shell_word);
        read.extend([executable.into(), folder]);
        Ok(Some(Self {
            command: format!("{program} {SIMULATOR_COMMAND} {file}"),
            read,
        }))
    }

    pub fn grant(&self, program: &mut Program) {
        program.env.push((VARIABLE.into(), self.command.clone()));
        let new = self.read.iter().filter(|path| !program.read.contains(path));
        program.read.extend(Vec::from_iter(new.cloned()));
    }
}

/// The game that an [`Offer`] wrote to `file`.
pub fn open_offered(file: &Path, registry: &Registry) -> Result<Box<dyn Game>> {
    match json::parse(
        &std::fs::read(file).doing("read", file)?,
        "a simulator's game",
    )? {
        Offered::BuiltIn(setup) => registry.load(&setup),
        Offered::Own(lent) => own::open_lent(lent),
    }
}
