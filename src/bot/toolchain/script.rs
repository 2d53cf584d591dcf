//! Scripts for any installed interpreter, and commands that an organiser or a `bot.toml` spells
//! out.

use std::path::Path;

use super::executable::with_libraries;
use super::interface::{EntryForm, SampleBot, StartCheck, Toolchain};
use super::java;
use super::make;
use super::plan::BuildPlan;
use super::python::PythonToolchain;
use super::recipe::{EntryRole, Recipe};
use super::sources::shebang_words;
use crate::bot::files::paths::{extension_of, file_name, folder_of, within};
use crate::bot::files::{Files, names};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runner::program::{lossy, program_at};
use crate::bot::runtime::search::{SYSTEM_FOLDERS, is_executable};
use crate::bot::runtime::tool::ToolSpec;
use crate::bot::runtime::tools::{BASH, JAVA, LUA, PERL, PHP, RUBY, tool_called};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, StackDump, Start};
use crate::text;

static BY_EXTENSION: [(&str, &ToolSpec); 6] = [
    ("sh", &BASH),
    ("bash", &BASH),
    ("rb", &RUBY),
    ("pl", &PERL),
    ("lua", &LUA),
    ("php", &PHP),
];

/// The words that start a script: its `#!` line, or the usual program for its extension.
fn interpreter(path: &str, bytes: &[u8]) -> Option<Vec<String>> {
    let usual = || {
        BY_EXTENSION
            .iter()
            .find(|(extension, _)| *extension == extension_of(path))
    };
    shebang_words(bytes).or_else(|| Some(vec![usual()?.1.name().into()]))
}

/// The installed program that a script's `#!` line chooses. Its folder comes from the student's
/// machine, so it is kept only if it is a system folder.
fn chosen_by<'a>(runner: &BotRunner, word: &'a str) -> &'a str {
    let name = file_name(word);
    let is_systems = SYSTEM_FOLDERS
        .iter()
        .any(|folder| word == format!("{folder}/{name}"));
    let is_set = tool_called(name).is_some_and(|tool| runner.runtimes.chosen(tool).is_some());
    if is_systems && !is_set && is_executable(Path::new(word)) {
        word
    } else {
        name
    }
}

/// Runs the manifest's command. The first word is one of the bot's files, or else `installed` maps
/// it to an installed program.
fn start<'a>(
    runner: &BotRunner,
    bot: &'a Bot,
    installed: impl Fn(&'a str) -> &'a str,
) -> Result<Program> {
    let (first, rest) = bot
        .manifest
        .command
        .split_first()
        .ok_or_else(|| Error::input("the bot's command is empty"))?;
    let own = within("", first)
        .map(|path| bot.source_file(&path))
        .filter(|path| path.is_file());
    let Some(own) = own else {
        return runner.installed(installed(first), rest);
    };
    let mut program = with_libraries(runner, program_at(&own));
    program.argv.extend_from_slice(rest);
    Ok(program)
}

/// A script such as `run_game.sh` runs the student's own test games, and not the bot.
fn role(path: &str) -> EntryRole {
    const TASK_WORDS: [&str; 9] = [
        "game", "games", "match", "local", "release", "zip", "clean", "submit", "package",
    ];
    let is_task = names::stem_words(path)
        .iter()
        .any(|word| TASK_WORDS.contains(&word.as_str()));
    if is_task && !names::has_a_bots_name(path) {
        EntryRole::Statements
    } else {
        EntryRole::Main
    }
}

pub struct ScriptToolchain;

impl Toolchain for ScriptToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let scripts = files
            .iter()
            .filter(|(path, bytes)| interpreter(path, bytes).is_some());
        let project = |path| {
            make::project_of(files, path).filter(|project| folder_of(project) == folder_of(path))
        };
        scripts
            .map(|(path, _)| Recipe::new(Language::Script, path, role(path)).within(project(path)))
            .collect()
    }

    fn build(
        &self,
        _: &BotRunner,
        recipe: &Recipe,
        mut plain: BuildPlan,
    ) -> Result<Vec<BuildPlan>> {
        let bytes = plain.sources.get(&recipe.entry).unwrap_or_default();
        plain.manifest.command = interpreter(&recipe.entry, bytes).unwrap_or_default();
        // A `run.sh` beside a Makefile starts what that makes.
        let builds = recipe
            .project
            .iter()
            .flat_map(|project| make::builds(&plain.sources, project));
        Ok(builds
            .map(|build| plain.with(build))
            .chain([plain.clone()])
            .collect())
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        let mut program = start(runner, bot, |word| chosen_by(runner, word))?;
        program.argv.push(lossy(&bot.entry()));
        Ok(program)
    }

    fn checks(&self, runner: &BotRunner, bot: &Bot) -> Result<Vec<StartCheck>> {
        let is_shell = |word: &&String| ["sh", "bash", "dash"].contains(&file_name(word));
        let Some(shell) = bot.manifest.command.first().filter(is_shell) else {
            return Ok(vec![StartCheck::Loads]);
        };
        let arguments = ["-n".into(), lossy(&bot.entry())];
        let checker = runner.installed(chosen_by(runner, shell), arguments)?;
        Ok(vec![StartCheck::Parses(checker.into())])
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        format!(
            "{} {}",
            text::shell_command(&manifest.command),
            text::shell_word(&manifest.entry)
        )
    }

    fn runtime(&self, _: &BotRunner, bot: &Bot) -> Result<String> {
        Ok(bot.manifest.command.first().cloned().unwrap_or_default())
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Script,
            title: "shell",
            name: "echo.sh",
            source: include_str!("samples/echo.sh"),
            tool: &BASH,
        })
    }

    fn kit(&self) -> &'static [&'static str] {
        PythonToolchain.kit()
    }

    fn form(&self) -> EntryForm {
        EntryForm::Interpreted
    }
}

pub struct CommandToolchain;

impl Toolchain for CommandToolchain {
    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        start(runner, bot, |word| word)
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        text::shell_command(&manifest.command)
    }

    fn runtime(&self, runner: &BotRunner, bot: &Bot) -> Result<String> {
        let first = bot.manifest.command.first().cloned().unwrap_or_default();
        // The user may have named a replacement for it.
        if Path::new(&first).is_absolute() {
            Ok(lossy(&runner.find(&first)?.path))
        } else {
            Ok(first)
        }
    }

    fn stack_dump(&self, bot: &Bot) -> Option<StackDump> {
        let program = file_name(bot.manifest.command.first()?);
        (program == JAVA.name()).then(java::thread_dump)
    }

    /// A command is likely to call Python.
    fn kit(&self) -> &'static [&'static str] {
        PythonToolchain.kit()
    }
}
