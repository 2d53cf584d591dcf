//! Jars that students built.

use std::io::{Cursor, Read};

use super::interface::{EntryForm, Toolchain};
use super::java;
use super::recipe::{EntryRole, Recipe};
use crate::bot::files::paths::extension_of;
use crate::bot::files::{Files, names};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runner::program::lossy;
use crate::bot::runtime::tools::JAVA;
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, StackDump, Start};
use crate::text;

const LONGEST_MANIFEST: u64 = 1 << 16;

pub struct JarToolchain;

impl Toolchain for JarToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let jars: Vec<_> = files
            .iter()
            .filter(|(path, _)| extension_of(path) == "jar")
            .collect();
        let own = if jars.is_empty() {
            Vec::new()
        } else {
            java::main_classes(files)
        };
        let recipe = |(path, bytes): (&str, &[u8])| {
            // A jar whose main class is not among the submitted sources is someone else's program.
            let is_bot = |class: String| {
                own.is_empty() || own.contains(&class) || names::has_a_bots_name(path)
            };
            let role = EntryRole::main_if(main_class(bytes).is_some_and(is_bot));
            Recipe::new(Language::Jar, path, role)
        };
        jars.into_iter().map(recipe).collect()
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, limits: &Limits, _: Start) -> Result<Program> {
        let mut arguments = java::options(limits);
        arguments.extend(["-jar".into(), lossy(&bot.entry())]);
        runner.installed(JAVA.name(), arguments)
    }

    fn stack_dump(&self, _: &Bot) -> Option<StackDump> {
        Some(java::thread_dump())
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        format!("java -jar {}", text::shell_word(&manifest.entry))
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&JAVA)
    }

    fn form(&self) -> EntryForm {
        EntryForm::Built
    }
}

fn main_class(jar: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    let mut manifest = Vec::new();
    archive
        .by_name("META-INF/MANIFEST.MF")
        .ok()?
        .take(LONGEST_MANIFEST)
        .read_to_end(&mut manifest)
        .ok()?;
    // A long line continues on the next one, after a space.
    let manifest = String::from_utf8_lossy(&manifest)
        .replace('\r', "")
        .replace("\n ", "");
    manifest
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))
        .map(|class| class.trim().into())
}
