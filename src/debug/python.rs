//! The settings and the input for `botbout_debug.py`, which runs Python's tools in the bot's own
//! process.

use std::path::PathBuf;
use std::process::Command;

use serde::Serialize;
use serde_json::json;

use super::unconfined::{self, UnconfinedBot};
use crate::bot::Bot;
use crate::error::Result;
use crate::json;
use crate::referee::TurnInput;

pub const SETTINGS_VARIABLE: &str = "BOTBOUT_DEBUG";

#[derive(Serialize)]
#[serde(tag = "tool", rename_all = "lowercase")]
pub enum PythonTool {
    None,
    Pdb,
    Debugpy {
        port: u16,
    },
    Cprofile {
        profile_file: PathBuf,
    },
    /// Profiles every turn, and prints only a [`BotProfile`](super::profile::BotProfile).
    Summary,
}

#[derive(Serialize)]
pub struct PythonSettings {
    #[serde(flatten)]
    tool: PythonTool,
    /// The number of the turn to inspect.
    turn: usize,
    reads_stdin: bool,
    /// The student wrote the files in this folder, apart from `kit_files`.
    root: PathBuf,
    kit_files: Vec<PathBuf>,
}

impl PythonSettings {
    pub fn new(bot: &Bot, turns: &[TurnInput], tool: PythonTool) -> Result<Self> {
        Ok(Self {
            tool,
            turn: turns.last().map_or(0, |turn| turn.number),
            reads_stdin: unconfined::reads_stdin(turns),
            root: bot.source_root(),
            kit_files: bot.submitted_kit_files()?,
        })
    }

    pub fn to_json(&self) -> String {
        String::from_utf8_lossy(&json::compact(self)).into()
    }

    /// The command that runs the bot on `turns`, after the words of `wrapper`.
    pub fn command(
        &self,
        bot: &UnconfinedBot<'_>,
        turns: &[TurnInput],
        wrapper: &[String],
    ) -> Result<Command> {
        let mut command = bot.command(&[wrapper, &bot.argv(turns)?].concat(), turns)?;
        if self.reads_stdin {
            command.arg(bot.write("turns.json", &input_file(turns))?);
        }
        command
            .env(SETTINGS_VARIABLE, bot.in_scratch(&self.to_json()))
            .env("PYTHONUNBUFFERED", "1")
            // debugpy would warn that it cannot stop in the standard library's frozen modules.
            .env("PYDEVD_DISABLE_FILE_VALIDATION", "1");
        unconfined::add_users_settings(&mut command);
        Ok(command)
    }
}

/// The content of the file that the script's last argument names.
pub fn input_file(turns: &[TurnInput]) -> Vec<u8> {
    if let Some(state) = turns[0].state_file() {
        return state.into();
    }
    let as_json =
        |turn: &TurnInput| json!({"time_ms": turn.time_ms, "messages": turn.stdin_messages()});
    json::compact(&Vec::from_iter(turns.iter().map(as_json)))
}
