//! The one table of languages. Each is a module that says how its bots are recognised, built, launched and tried.

mod c;
mod csharp;
mod go;
mod jar;
mod java;
pub mod make;
mod native;
mod node;
mod python;
mod rust;
mod script;
mod tokens;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use native::STARTER_COMMAND;
pub use node::hide_terminal_from_node;
pub use python::PYTHON;

use super::build::Build;
use super::files::{file_name, stem_and_extension};
use super::recipe::Recipe;
use super::runtime::Tool;
use super::{Bot, BotRunner, Files, Manifest};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::{input, text};

macro_rules! languages {
    ($($language:ident => $toolchain:expr,)*) => {
        /// How a bot is built and started. A frozen bot's manifest holds the name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Language {
            $($language,)*
        }

        const TABLE: &[&dyn Toolchain] = &[$(&$toolchain,)*];
    };
}

// A file that two of them recognise belongs to the earlier.
languages! {
    Native => native::Native,
    Jar => jar::Jar,
    Python => python::Python,
    C => c::C,
    Cpp => c::CPP,
    Java => java::Java,
    Node => node::Node,
    Rust => rust::Rust,
    Go => go::Go,
    Mono => csharp::Mono,
    Dotnet => csharp::Dotnet,
    Script => script::Script,
    Command => script::Command,
    Starter => native::Starter,
}

pub trait Toolchain: Sync {
    /// The files that could be an entry point.
    fn recognise(&self, _files: &Files) -> Vec<Recipe> {
        Vec::new()
    }

    /// The ways to make a bot of `recipe`, in the order in which to try them. `plain` takes the files as they are.
    fn build(&self, _host: &BotRunner, _recipe: &Recipe, plain: Plan) -> Result<Vec<Plan>> {
        Ok(vec![plain])
    }

    /// What starts a frozen bot, up to its arguments.
    fn launch(
        &self,
        runner: &BotRunner,
        bot: &Bot,
        limits: &Limits,
        start: Start,
    ) -> Result<Program>;

    /// Refuses a new bot that could never play a turn. One that starts and then fails is let through.
    fn check(&self, runner: &BotRunner, bot: &Bot) -> Result<()> {
        runner.check_loads(bot)
    }

    /// How a bot is launched, in a few words.
    fn describe(&self, manifest: &Manifest) -> String;

    /// The name and version of what runs a bot, for its records.
    fn runtime(&self, _host: &BotRunner, _bot: &Bot) -> Result<String> {
        Ok(format!("native {}", std::env::consts::ARCH))
    }

    /// What it needs of a machine, and how to try that.
    fn probe(&self) -> Probe {
        Probe::default()
    }

    /// The kit whose support files its bots get: its name for `--lang`, then its other spellings and extensions.
    fn kit(&self) -> &'static [&'static str] {
        &[]
    }

    fn form(&self) -> Form {
        Form::Compiled
    }

    /// Whether `launch` heeds [`Start::WarmFork`].
    fn can_stay_warm(&self) -> bool {
        false
    }

    /// Whether `bot` may hold back a line that it prints to a pipe, as C's and Python's libraries do.
    fn buffers_a_pipe(&self, _bot: &Bot) -> bool {
        true
    }

    /// Adds what its runtime needs to the environment of a bot in any language.
    fn environment(&self, _bot: &Bot, _program: &mut Program) {}

    /// Whether `files` have to lie in a folder called `name`, which is then no mere wrapper.
    fn is_package(&self, _name: &str, _files: &Files) -> bool {
        false
    }

    /// The entry point and the arguments, if `command` only starts a bot in this language in the usual way.
    fn understand<'a>(
        &self,
        _command: &'a [String],
        _files: &Files,
    ) -> Option<(Recipe, &'a [String])> {
        None
    }
}

/// What an entry point is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Something that the student built.
    Built,
    Compiled,
    Interpreted,
}

#[derive(Default)]
pub struct Probe {
    pub tools: &'static [&'static Tool],
    pub sample: Option<Sample>,
    /// Files of ours that it runs, by name.
    pub scripts: &'static [(&'static str, &'static str)],
}

/// A bot of one file, which prints the file that its argument names.
pub struct Sample {
    pub language: Language,
    pub title: &'static str,
    pub name: &'static str,
    pub source: &'static str,
    /// The tool whose version to show.
    pub tool: &'static Tool,
}

/// The [`Probe`] of a toolchain that has a sample.
macro_rules! probe {
    ($language:ident, $title:literal, $sample:literal, [$($tool:expr),*]) => {{
        static TOOLS: &[&Tool] = &[$(&$tool),*];
        let sample = super::Sample { language: Language::$language, title: $title, name: $sample, source: include_str!(concat!("samples/", $sample)), tool: TOOLS[0] };
        Probe { tools: TOOLS, sample: Some(sample), scripts: &[] }
    }};
}
use probe;

/// One way to make a bot.
#[derive(Clone)]
pub struct Plan {
    /// An executable's entry is left empty if it is whichever the build makes.
    pub manifest: Manifest,
    pub sources: Files,
    /// The kit's support files.
    pub support: Files,
    pub build: Option<Build>,
}

impl Plan {
    fn with(&self, build: Build) -> Self {
        Self {
            build: Some(build),
            ..self.clone()
        }
    }

    /// Adds the support files that it lacks, for a language that finds a module only beside the file that names it.
    fn with_support_beside(mut self) -> Self {
        for (name, bytes) in self.support.iter() {
            let path = format!("{}{name}", folder_of(&self.manifest.entry));
            if !self
                .sources
                .paths()
                .any(|own| own == path || own.starts_with(&format!("{path}/")))
            {
                self.sources.insert(path, bytes.into());
            }
        }
        self
    }

    fn text(&self, path: &str) -> String {
        text_of(&self.sources, path)
    }
}

impl Language {
    pub fn toolchain(self) -> &'static dyn Toolchain {
        TABLE[self as usize]
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub fn all() -> impl Iterator<Item = &'static dyn Toolchain> {
    TABLE.iter().copied()
}

pub fn samples() -> Vec<Sample> {
    all()
        .filter_map(|toolchain| toolchain.probe().sample)
        .collect()
}

pub fn tools() -> impl Iterator<Item = &'static Tool> {
    all().flat_map(|toolchain| toolchain.probe().tools).copied()
}

/// The tool that a command means by `word`. `gcc` means only itself, but `python` is whichever Python is used.
pub fn tool_called(word: &str) -> Option<&'static Tool> {
    tools().find(|tool| tool.name() == word || (tool.shim.is_some() && tool.names.contains(&word)))
}

/// The path and text of each file that has one of `extensions`.
fn sources<'a>(
    files: &'a Files,
    extensions: &'a [&str],
) -> impl Iterator<Item = (&'a str, std::borrow::Cow<'a, str>)> {
    let wanted = files
        .iter()
        .filter(|(path, _)| extensions.contains(&stem_and_extension(path).1.as_str()));
    wanted.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes)))
}

/// The same, and each file whose `#!` line names `tool`.
fn scripts<'a>(
    files: &'a Files,
    extensions: &'a [&str],
    tool: &Tool,
) -> Vec<(&'a str, std::borrow::Cow<'a, str>)> {
    let is_tool = |word: &String| {
        tool.names
            .contains(&file_name(word).trim_end_matches(|c: char| !c.is_alphabetic()))
    };
    let by_line = files.iter().filter(|(path, bytes)| {
        !extensions.contains(&stem_and_extension(path).1.as_str())
            && script::first_line(bytes).is_some_and(|words| is_tool(&words[0]))
    });
    sources(files, extensions)
        .chain(by_line.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))))
        .collect()
}

fn text_of(files: &Files, path: &str) -> String {
    input::decode(files.get(path).unwrap_or_default())
}

/// The folder of a path, with its final `/`, or nothing at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The folders around `path`, from its own to the top.
fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(at, _)| &path[..=at])
        .chain([""])
}

/// The nearest file around `path` that has one of `names`.
fn nearest(files: &Files, path: &str, names: &[&str]) -> Option<String> {
    let places = folders_around(path)
        .flat_map(|folder| names.iter().map(move |name| format!("{folder}{name}")));
    places.into_iter().find(|place| files.get(place).is_some())
}

/// Describes a bot that is compiled to an executable, by so many `words` of its build.
fn compiled_by(manifest: &Manifest, words: usize) -> String {
    let command = shell_words(&manifest.build[..manifest.build.len().min(words)]);
    format!(
        "{}, compiled by {command}",
        text::shell_word(&manifest.entry)
    )
}

pub fn shell_words(words: &[String]) -> String {
    words
        .iter()
        .map(text::shell_word)
        .collect::<Vec<_>>()
        .join(" ")
}

/// What launches the `build/bot` that a compiler made.
fn built_executable(bot: &Bot) -> Program {
    super::runner::direct(&bot.folder.join("build/bot"))
}

/// Refuses a bot whose trial dies for want of a package: one that is `complaint`'s first quoted word.
fn check_packages(runner: &BotRunner, bot: &Bot, complaints: &[&str], remedy: &str) -> Result<()> {
    let launch = runner.trial(bot)?;
    let printed = String::from_utf8_lossy(&launch.stderr);
    let lacking = complaints
        .iter()
        .find_map(|complaint| printed.split_once(complaint)?.1.split('\'').next());
    match lacking.filter(|name| {
        !name.starts_with(['.', '/']) && launch.ending == crate::sandbox::Ending::Exited(1)
    }) {
        Some(name) => Err(super::build::needs_downloads(
            &[text::clip(name, 80)],
            "it cannot start without",
        )
        .remedy(remedy)),
        None => Ok(()),
    }
}

/// Refuses a bot in which `checker` finds a syntax error.
fn check_syntax(runner: &BotRunner, bot: &Bot, checker: Program) -> Result<()> {
    let launch = runner.run_tool(bot.furnish(checker))?;
    let printed = bot.without_its_folder(&[&launch.stderr[..], &launch.stdout].concat());
    super::build::require_success(&launch, "it has a syntax error", &printed)
}

fn unreadable(path: &str, problem: impl fmt::Display) -> Error {
    Error::input(format!(
        "{path} cannot be read: {}",
        text::clip(&problem.to_string(), 200)
    ))
}
