//! Scripts for any installed interpreter, and commands that an organiser or a `bot.toml` spells out.

use std::path::Path;

use super::{
    Form, Language, Plan, Probe, Toolchain, check_syntax, folder_of, make, probe, shell_words,
    tool_called,
};
use crate::bot::files::{file_name, stem_and_extension};
use crate::bot::names;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::{direct, lossy};
use crate::bot::runtime::{SYSTEM_FOLDERS, Shim, Tool, is_executable};
use crate::bot::{Bot, BotRunner, Files, Manifest, archive};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

static BASH: Tool = Tool::new("bash", &["bash"]);
static RUBY: Tool = Tool {
    shim: Some(Shim {
        question: &["-e", "print RbConfig.ruby"],
        then: "",
        heeds_folder: true,
    }),
    ..Tool::new("ruby", &["ruby"])
};
static PERL: Tool = Tool {
    settings: &["/etc/perl"],
    ..Tool::new("perl", &["perl"])
};
static LUA: Tool = Tool {
    kin: &["luajit"],
    version: &["-v"],
    ..Tool::new("lua", &["lua"])
};
static PHP: Tool = Tool::new("php", &["php"]);

static BY_EXTENSION: [(&str, &Tool); 6] = [
    ("sh", &BASH),
    ("bash", &BASH),
    ("rb", &RUBY),
    ("pl", &PERL),
    ("lua", &LUA),
    ("php", &PHP),
];

/// The words of a `#!` line, without `env`.
pub fn first_line(bytes: &[u8]) -> Option<Vec<String>> {
    let line = String::from_utf8_lossy(
        bytes
            .strip_prefix(b"#!")?
            .split(|&byte| byte == b'\n')
            .next()?,
    );
    let words = line
        .split_whitespace()
        .skip_while(|word| word.ends_with("/env") || *word == "-S");
    // Rust's `#![...]` is no such line.
    Some(words.map(String::from).collect::<Vec<_>>())
        .filter(|it| it.first().is_some_and(|it| !it.starts_with('[')))
}

/// The words that start a script: its `#!` line, or the usual program for its extension.
fn interpreter(path: &str, bytes: &[u8]) -> Option<Vec<String>> {
    let usual = || {
        BY_EXTENSION
            .iter()
            .find(|(extension, _)| *extension == stem_and_extension(path).1)
    };
    first_line(bytes).or_else(|| Some(vec![usual()?.1.name().into()]))
}

/// The installed program that a script's first word chooses. The folder in it is one of the student's machine, and
/// counts only where it is the system's.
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

/// Starts `first`, a file of the bot's or else the `installed` program, with the rest of the manifest's command.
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
    let own = archive::within("", first)
        .map(|path| bot.source_file(&path))
        .filter(|path| path.is_file());
    let Some(own) = own else {
        return runner.installed(installed(first), rest);
    };
    let mut program = super::c::with_libraries(runner, direct(&own));
    program.argv.extend_from_slice(rest);
    Ok(program)
}

/// A script such as `run_game.sh` starts the student's own trials, and not the bot.
fn role(path: &str) -> Role {
    const ERRANDS: [&str; 9] = [
        "game", "games", "match", "local", "release", "zip", "clean", "submit", "package",
    ];
    let is_errand = names::stem_words(path)
        .iter()
        .any(|word| ERRANDS.contains(&word.as_str()));
    if is_errand && !names::has_a_bots_name(path) {
        Role::Statements
    } else {
        Role::Main
    }
}

pub struct Script;

impl Toolchain for Script {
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

    fn build(&self, _: &BotRunner, recipe: &Recipe, mut plain: Plan) -> Result<Vec<Plan>> {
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

    fn check(&self, runner: &BotRunner, bot: &Bot) -> Result<()> {
        match bot.manifest.command.first() {
            Some(shell) if ["sh", "bash", "dash"].contains(&file_name(shell)) => check_syntax(
                runner,
                bot,
                runner.installed(chosen_by(runner, shell), ["-n".into(), lossy(&bot.entry())])?,
            ),
            _ => runner.check_loads(bot),
        }
    }

    fn describe(&self, manifest: &Manifest) -> String {
        format!(
            "{} {}",
            shell_words(&manifest.command),
            text::shell_word(&manifest.entry)
        )
    }

    fn runtime(&self, _: &BotRunner, bot: &Bot) -> Result<String> {
        Ok(bot.manifest.command.first().cloned().unwrap_or_default())
    }

    fn probe(&self) -> Probe {
        probe!(Script, "shell", "echo.sh", [BASH, RUBY, PERL, LUA, PHP])
    }

    fn kit(&self) -> &'static [&'static str] {
        super::python::Python.kit()
    }

    fn form(&self) -> Form {
        Form::Interpreted
    }
}

pub struct Command;

impl Toolchain for Command {
    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        start(runner, bot, |word| word)
    }

    fn describe(&self, manifest: &Manifest) -> String {
        shell_words(&manifest.command)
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

    /// It may well call Python.
    fn kit(&self) -> &'static [&'static str] {
        super::python::Python.kit()
    }
}
