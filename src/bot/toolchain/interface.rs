//! The interface that each language implements.

use super::plan::BuildPlan;
use super::recipe::Recipe;
use crate::bot::files::Files;
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runtime::tool::ToolSpec;
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, StackDump, Start};

pub trait Toolchain: Sync {
    /// The files that could be an entry point.
    fn recognise(&self, _files: &Files) -> Vec<Recipe> {
        Vec::new()
    }

    /// The plans for building `recipe`, in the order in which to try them. `plain` is the plan that
    /// uses the files as they are.
    fn build(
        &self,
        _runner: &BotRunner,
        _recipe: &Recipe,
        plain: BuildPlan,
    ) -> Result<Vec<BuildPlan>> {
        Ok(vec![plain])
    }

    /// The program that starts a frozen bot, without the bot's own arguments.
    fn launch(
        &self,
        runner: &BotRunner,
        bot: &Bot,
        limits: &Limits,
        start: Start,
    ) -> Result<Program>;

    /// The checks that a new bot must pass, in order.
    fn checks(&self, _runner: &BotRunner, _bot: &Bot) -> Result<Vec<StartCheck>> {
        Ok(vec![StartCheck::Loads])
    }

    /// How a bot is launched, in a few words.
    fn describe(&self, manifest: &BotManifest) -> String;

    /// The name and version of what runs a bot, for its records.
    fn runtime(&self, _runner: &BotRunner, _bot: &Bot) -> Result<String> {
        Ok(format!("native {}", std::env::consts::ARCH))
    }

    /// The bot with which `doctor` tests this language.
    fn sample(&self) -> Option<SampleBot> {
        None
    }

    /// The kit whose support files its bots get: its name for `--lang`, then its other spellings
    /// and extensions.
    fn kit(&self) -> &'static [&'static str] {
        &[]
    }

    fn form(&self) -> EntryForm {
        EntryForm::Compiled
    }

    /// Whether `launch` supports [`Start::WarmFork`].
    fn can_stay_warm(&self) -> bool {
        false
    }

    /// How the program from `launch` is asked where it was, after a timeout.
    fn stack_dump(&self, _bot: &Bot) -> Option<StackDump> {
        None
    }

    /// Whether `bot` may hold back a line that it prints to a pipe, as C's and Python's libraries
    /// do.
    fn buffers_a_pipe(&self, _bot: &Bot) -> bool {
        true
    }

    /// Adds the variables that this language's runtime needs to the environment of a bot in any
    /// language.
    fn environment(&self, _bot: &Bot, _program: &mut Program) {}

    /// Whether `files` must stay in a folder called `name`, so that the folder is not just a
    /// wrapper.
    fn is_package(&self, _name: &str, _files: &Files) -> bool {
        false
    }

    /// The entry point and the arguments, if `command` only starts a bot in this language in the
    /// usual way.
    fn parse_command<'a>(
        &self,
        _command: &'a [String],
        _files: &Files,
    ) -> Option<(Recipe, &'a [String])> {
        None
    }
}

/// A way to find out that a new bot could never play a turn.
pub enum StartCheck {
    /// The system's loader, or the JVM's, must accept the bot.
    Loads,
    /// This syntax checker must succeed.
    Parses(Box<Program>),
    /// The bot must not fail with one of `complaints`, each of which ends with the opening quote of
    /// a missing package's name.
    HasPackages {
        complaints: &'static [&'static str],
        remedy: &'static str,
    },
}

/// Whether an entry point is a finished program, or source to compile or interpret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryForm {
    /// An executable or a jar that the student built.
    Built,
    Compiled,
    Interpreted,
}

/// A bot of one file, which prints the file that its argument names.
pub struct SampleBot {
    pub language: Language,
    pub title: &'static str,
    pub name: &'static str,
    pub source: &'static str,
    /// The tool whose version to show.
    pub tool: &'static ToolSpec,
}
