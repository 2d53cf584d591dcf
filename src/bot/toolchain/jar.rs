//! Jars that students built.

use std::io::{Cursor, Read};

use super::java::{self, JAVA};
use super::{Form, Language, Toolchain};
use crate::bot::files::stem_and_extension;
use crate::bot::names;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::lossy;
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

pub struct Jar;

impl Toolchain for Jar {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let jars: Vec<_> = files
            .iter()
            .filter(|(path, _)| stem_and_extension(path).1 == "jar")
            .collect();
        let own = if jars.is_empty() {
            Vec::new()
        } else {
            java::main_classes(files)
        };
        let recipe = |(path, bytes): (&str, &[u8])| {
            // One that starts none of the sources beside it is someone else's program.
            let is_bot = |class: String| {
                own.is_empty() || own.contains(&class) || names::has_a_bots_name(path)
            };
            Recipe::new(
                Language::Jar,
                path,
                Role::main_if(main_class(bytes).is_some_and(is_bot)),
            )
        };
        jars.into_iter().map(recipe).collect()
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, limits: &Limits, _: Start) -> Result<Program> {
        runner.installed(
            JAVA.name(),
            java::options(limits)
                .into_iter()
                .chain(["-jar".into(), lossy(&bot.entry())]),
        )
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &Manifest) -> String {
        format!("java -jar {}", text::shell_word(&manifest.entry))
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&JAVA)
    }

    fn form(&self) -> Form {
        Form::Built
    }
}

fn main_class(jar: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    let mut manifest = Vec::new();
    archive
        .by_name("META-INF/MANIFEST.MF")
        .ok()?
        .take(1 << 16)
        .read_to_end(&mut manifest)
        .ok()?;
    // A long line goes on after a space on the next.
    let manifest = String::from_utf8_lossy(&manifest)
        .replace('\r', "")
        .replace("\n ", "");
    manifest
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))
        .map(|class| class.trim().into())
}
