//! Executables: those that students built, and this one as a built-in starter bot.

use super::{Form, Language, Plan, Toolchain, c};
use crate::bot::files::{binary_system, stem_and_extension};
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::direct;
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

/// The hidden command by which this binary becomes a built-in starter bot.
pub const STARTER_COMMAND: &str = "__starter";

const LIBRARIES: [&str; 7] = ["o", "obj", "so", "dll", "dylib", "pyd", "node"];

/// The system of an executable that this one cannot run.
fn foreign_system(bytes: &[u8]) -> Option<&'static str> {
    binary_system(bytes).filter(|system| !system.eq_ignore_ascii_case(std::env::consts::OS))
}

pub struct Native;

impl Toolchain for Native {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let is_library = |path: &str| {
            let (stem, extension) = stem_and_extension(path);
            LIBRARIES.contains(&extension.as_str())
                || stem.split('.').skip(1).any(|part| part == "so")
        };
        let executables = files
            .iter()
            .filter(|(path, bytes)| binary_system(bytes).is_some() && !is_library(path));
        let role = |bytes| {
            if foreign_system(bytes).is_some() {
                Role::Foreign
            } else {
                Role::Main
            }
        };
        executables
            .map(|(path, bytes)| Recipe::new(Language::Native, path, role(bytes)))
            .collect()
    }

    fn build(
        &self,
        _: &BotRunner,
        Recipe { entry, .. }: &Recipe,
        plain: Plan,
    ) -> Result<Vec<Plan>> {
        match foreign_system(plain.sources.get(entry).unwrap_or_default()) {
            Some(system) => Err(Error::input(format!(
                "{entry} is a {system} program, which cannot run here"
            ))
            .remedy("hand in its source")),
            None => Ok(vec![plain]),
        }
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        Ok(c::with_libraries(runner, direct(&bot.entry())))
    }

    fn describe(&self, manifest: &Manifest) -> String {
        let built = manifest
            .build
            .first()
            .map(|tool| format!(", built by {}", text::shell_word(tool)));
        format!(
            "./{}{}",
            text::shell_word(&manifest.entry),
            built.unwrap_or_default()
        )
    }

    fn form(&self) -> Form {
        Form::Built
    }
}

pub struct Starter;

impl Toolchain for Starter {
    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        let mut program = direct(runner.launcher.executable());
        program
            .argv
            .extend([STARTER_COMMAND.into(), bot.manifest.entry.clone()]);
        Ok(Program {
            read: vec![runner.launcher.executable().into()],
            is_botbout: true,
            ..program
        })
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn check(&self, _: &BotRunner, _: &Bot) -> Result<()> {
        Ok(())
    }

    fn describe(&self, _: &Manifest) -> String {
        "built in".into()
    }

    fn runtime(&self, _: &BotRunner, _: &Bot) -> Result<String> {
        Ok(format!("botbout {}", crate::VERSION))
    }

    fn form(&self) -> Form {
        Form::Interpreted
    }
}
