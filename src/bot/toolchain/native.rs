//! Executables that students built, and Botbout's own executable as a built-in starter bot.

use super::executable::with_libraries;
use super::interface::{EntryForm, StartCheck, Toolchain};
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use crate::bot::files::Files;
use crate::bot::files::kinds::binary_system;
use crate::bot::files::paths::stem_and_extension;
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runner::program::program_at;
use crate::error::{Error, Rejection, Result};
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

/// The hidden command by which this binary becomes a built-in starter bot.
pub const STARTER_COMMAND: &str = "__starter";

const LIBRARIES: [&str; 7] = ["o", "obj", "so", "dll", "dylib", "pyd", "node"];

/// The system that an executable is for, if that is not this machine's.
fn foreign_system(bytes: &[u8]) -> Option<&'static str> {
    binary_system(bytes).filter(|system| !system.eq_ignore_ascii_case(std::env::consts::OS))
}

pub struct NativeToolchain;

impl Toolchain for NativeToolchain {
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
                EntryRole::Foreign
            } else {
                EntryRole::Main
            }
        };
        executables
            .map(|(path, bytes)| Recipe::new(Language::Native, path, role(bytes)))
            .collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, plain: BuildPlan) -> Result<Vec<BuildPlan>> {
        let entry = &recipe.entry;
        if let Some(system) = foreign_system(plain.sources.get(entry).unwrap_or_default()) {
            let cause = format!("{entry} is a {system} program, which cannot run here");
            return Err(Error::input(cause)
                .rejecting(Rejection::CannotStart)
                .remedy("submit its source"));
        }
        Ok(vec![plain])
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        Ok(with_libraries(runner, program_at(&bot.entry())))
    }

    fn describe(&self, manifest: &BotManifest) -> String {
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

    fn form(&self) -> EntryForm {
        EntryForm::Built
    }
}

pub struct StarterToolchain;

impl Toolchain for StarterToolchain {
    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        let mut program = program_at(runner.launcher.executable());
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

    fn checks(&self, _: &BotRunner, _: &Bot) -> Result<Vec<StartCheck>> {
        Ok(Vec::new())
    }

    fn describe(&self, _: &BotManifest) -> String {
        "built in".into()
    }

    fn runtime(&self, _: &BotRunner, _: &Bot) -> Result<String> {
        Ok(format!("botbout {}", crate::VERSION))
    }

    fn form(&self) -> EntryForm {
        EntryForm::Interpreted
    }
}
