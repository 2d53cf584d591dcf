//! Replays a turn of the user's own bot under a debugger or a profiler.
//!
//! A debugger needs the terminal, `ptrace` or a socket, so the bot runs outside the sandbox. The
//! caller decides whose code may do that. Only [`profile`] stays in the sandbox.
//!
//! The tool keeps Botbout's stdin. Each tool's module gives the bot its turns by another way, and
//! stops it when it starts to read the last one.

mod gdb;
mod jdb;
pub mod profile;
mod python;
mod unconfined;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use serde::Serialize;

use self::python::{PythonSettings, PythonTool};
use self::unconfined::UnconfinedBot;
use crate::bot::{Bot, Language};
use crate::error::{IoContext, Result};
use crate::practice::Practice;
use crate::record::FaultKind;
use crate::referee::{SeatInputs, TurnInput};
use crate::sandbox::Start;

/// How much longer than in the match an earlier process may take, unless it timed out then.
const SPARE_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DebugTool {
    Pdb,
    Debugpy,
    Cprofile,
    Gdb,
    Jdb,
    None,
}

impl fmt::Display for DebugTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl DebugTool {
    /// The tools that work with a bot in `language`. The first is the default.
    pub fn for_language(language: Language) -> &'static [Self] {
        match language {
            Language::Python => &[Self::Pdb, Self::Debugpy, Self::Cprofile, Self::None],
            Language::C | Language::Cpp | Language::Rust | Language::Go | Language::Native => {
                &[Self::Gdb, Self::None]
            }
            Language::Java | Language::Jar => &[Self::Jdb, Self::None],
            _ => &[Self::None],
        }
    }
}

pub struct DebugSession<'a> {
    pub practice: &'a Practice,
    pub bot: &'a Bot,
    /// The file or folder that the user gave as the bot.
    pub original: &'a Path,
    /// The last turn is the one to inspect.
    pub inputs: &'a SeatInputs,
    pub tool: DebugTool,
    /// More arguments for gdb or jdb. With no tool, a command that runs the bot.
    pub words: &'a [String],
    /// Where debugpy listens.
    pub port: u16,
    /// Tells the user what happens.
    pub note: &'a (dyn Fn(&str) + Sync),
}

pub struct SessionEnd {
    pub status: ExitStatus,
    /// cProfile's statistics, in the format of `pstats`.
    pub profile: Option<Vec<u8>>,
}

impl DebugSession<'_> {
    /// The turns of each process that is run. Only those that can affect the last turn are.
    pub fn processes(&self) -> Vec<&[TurnInput]> {
        let mut processes = Vec::from_iter(self.inputs.processes());
        if !self.inputs.keeps_scratch {
            processes.drain(..processes.len() - 1);
        }
        processes
    }

    pub fn run(&self) -> Result<SessionEnd> {
        let mut processes = self.processes();
        let turns = processes.pop().expect("there is a turn to inspect");
        let program = self
            .practice
            .pool
            .program_started_by(Start::Exec, self.bot)?;
        let launcher = &self.practice.pool.runner.launcher;
        let bot = UnconfinedBot::new(self.bot, program, launcher)?;
        for earlier in processes {
            self.run_earlier_process(&bot, earlier)?;
        }

        let profile_file = bot.new_folder()?.join("profile");
        let status = match self.tool {
            DebugTool::Gdb => gdb::run(&bot, turns, self.words, self.note)?,
            DebugTool::Jdb => jdb::run(&bot, turns, self.words, &self.practice.pool.runner)?,
            DebugTool::Pdb => self.run_python(&bot, turns, PythonTool::Pdb)?,
            DebugTool::Debugpy => {
                self.run_python(&bot, turns, PythonTool::Debugpy { port: self.port })?
            }
            DebugTool::Cprofile => {
                let profile_file = profile_file.clone();
                self.run_python(&bot, turns, PythonTool::Cprofile { profile_file })?
            }
            DebugTool::None => unconfined::run(&mut self.plain(&bot, turns, self.words)?)?,
        };
        let profile = profile_file
            .exists()
            .then(|| std::fs::read(&profile_file).doing("read", &profile_file));
        Ok(SessionEnd {
            status,
            profile: profile.transpose()?,
        })
    }

    /// Runs a process whose files the inspected one may read.
    fn run_earlier_process(&self, bot: &UnconfinedBot<'_>, turns: &[TurnInput]) -> Result<()> {
        let mut command = self.plain(bot, turns, &[])?;
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut limit = Duration::from_millis(turns.iter().map(|turn| turn.time_ms).sum());
        if turns.iter().all(|it| it.fault != Some(FaultKind::Timeout)) {
            limit += SPARE_TIME;
        }
        unconfined::run_for_at_most(&mut command, limit)
    }

    /// The command that runs the bot with no tool, after the words of `wrapper`.
    fn plain(
        &self,
        bot: &UnconfinedBot<'_>,
        turns: &[TurnInput],
        wrapper: &[String],
    ) -> Result<Command> {
        if self.bot.manifest.language == Language::Python {
            let settings = PythonSettings::new(self.bot, turns, PythonTool::None)?;
            return settings.command(bot, turns, wrapper);
        }
        let mut command = bot.command(&[wrapper, &bot.argv(turns)?].concat(), turns)?;
        if unconfined::reads_stdin(turns) {
            let path = bot.write("stdin", unconfined::stdin_text(turns).as_bytes())?;
            command.stdin(std::fs::File::open(&path).doing("read", &path)?);
        }
        Ok(command)
    }

    fn run_python(
        &self,
        bot: &UnconfinedBot<'_>,
        turns: &[TurnInput],
        tool: PythonTool,
    ) -> Result<ExitStatus> {
        let mut command = PythonSettings::new(self.bot, turns, tool)?.command(bot, turns, &[])?;
        if let Some(folder) = self.original_folder() {
            // With this, an editor's breakpoints in the user's files apply to their copies.
            let paths = serde_json::json!([[folder.to_string_lossy(), bot.scratch_path()]]);
            command.env("PATHS_FROM_ECLIPSE_TO_PYTHON", paths.to_string());
        }
        unconfined::run(&mut command)
    }

    /// The user's folder that the bot's files were copied from, unless they came from an archive.
    fn original_folder(&self) -> Option<PathBuf> {
        let entry = Path::new(&self.bot.manifest.entry);
        if self.original.is_file() {
            let is_entry = self.original.file_name() == entry.file_name();
            return self.original.parent().filter(|_| is_entry).map(Into::into);
        }
        // Importing drops the folders that only wrap the rest.
        let escape = |path: &Path| glob::Pattern::escape(&path.to_string_lossy());
        let pattern = format!("{}/**/{}", escape(self.original), escape(entry));
        let found = glob::glob(&pattern).ok()?.flatten();
        let outermost = found.min_by_key(|path| path.components().count())?;
        let folder = outermost.ancestors().nth(entry.components().count());
        folder.map(Into::into)
    }
}
