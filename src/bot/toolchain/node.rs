//! JavaScript, under Node.

use std::collections::HashSet;

use serde_json::Value;

use super::interface::{EntryForm, SampleBot, StartCheck, Toolchain};
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::{nearest_file, scripts, text_of};
use super::tokens::{self, Tokens};
use crate::bot::files::Files;
use crate::bot::files::paths::{folder_of, stem_of, within};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::BotRunner;
use crate::bot::runner::program::{lossy, prepend_search_path};
use crate::bot::runtime::tools::NODE;
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, StackDump, Start};
use crate::text;

const PROJECT_FILE: &str = "package.json";
/// A support file that defines the globals which a game's bots expect.
const PRELOAD: &str = "botbout_preload.cjs";

pub struct NodeToolchain;

impl Toolchain for NodeToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        let mut imported = HashSet::new();
        for (path, text) in scripts(files, &["js", "mjs", "cjs"], &NODE) {
            let tokens = Tokens::of(&text, &tokens::JAVASCRIPT);
            let names = tokens
                .after(&["require", "("])
                .chain(tokens.after(&["from"]));
            for rest in names {
                if let Some(module) = rest.first().and_then(|token| tokens::literal(token)) {
                    imported.insert(stem_of(module));
                }
            }
            let signs = [&["argv"][..], &["runBot", "("], &["require", ".", "main"]];
            let role = if signs.iter().any(|sign| tokens.has(sign)) {
                EntryRole::Main
            } else {
                EntryRole::Statements
            };
            let project = nearest_file(files, path, &[PROJECT_FILE]);
            recipes.push(Recipe::new(Language::Node, path, role).within(project));
        }
        let has_main = recipes.iter().any(|recipe| recipe.role == EntryRole::Main);
        for recipe in &mut recipes {
            recipe.is_imported = imported.contains(&stem_of(&recipe.entry));
            // `npm init` writes a `main` whether or not that is the program.
            let trusts_main = recipe.role == EntryRole::Main || !has_main;
            if let Some(project) = &recipe.project
                && declared(files, project, trusts_main).as_ref() == Some(&recipe.entry)
            {
                recipe.role = EntryRole::Declared;
            }
        }
        recipes
    }

    fn build(&self, _: &BotRunner, _: &Recipe, plain: BuildPlan) -> Result<Vec<BuildPlan>> {
        Ok(vec![plain.with_support_beside()])
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        // With this option, SIGINT prints the stack even in a loop that never yields.
        let mut arguments = vec!["--trace-sigint".into()];
        let preload = bot.folder().join("kit").join(PRELOAD);
        if preload.is_file() {
            arguments.extend(["--require".into(), lossy(&preload)]);
        }
        arguments.push(lossy(&bot.entry()));
        runner.installed(NODE.name(), arguments)
    }

    fn checks(&self, runner: &BotRunner, bot: &Bot) -> Result<Vec<StartCheck>> {
        let checker = runner.installed(NODE.name(), ["--check".into(), lossy(&bot.entry())])?;
        let mut checks = vec![StartCheck::Parses(checker.into())];
        if bot.has_around_entry(&[PROJECT_FILE]) {
            checks.push(StartCheck::HasPackages {
                complaints: &["Cannot find module '", "Cannot find package '"],
                remedy: "run `npm install --omit=dev`, and also submit `node_modules`",
            });
        }
        Ok(checks)
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        format!("node {}", text::shell_word(&manifest.entry))
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&NODE)
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Node,
            title: "Node",
            name: "echo.js",
            source: include_str!("samples/echo.js"),
            tool: &NODE,
        })
    }

    fn kit(&self) -> &'static [&'static str] {
        &["js", "javascript", "node", "mjs", "cjs"]
    }

    fn form(&self) -> EntryForm {
        EntryForm::Interpreted
    }

    fn stack_dump(&self, _: &Bot) -> Option<StackDump> {
        Some(StackDump::before_exit(libc::SIGINT))
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn environment(&self, bot: &Bot, program: &mut Program) {
        prepend_search_path(program, "NODE_PATH", &bot.folder().join("kit"));
    }
}

/// The file that `npm start` runs, or else the project's one `bin`, or else its `main`.
fn declared(files: &Files, project: &str, trusts_main: bool) -> Option<String> {
    let package: Value = serde_json::from_str(&text_of(files, project)).ok()?;
    let file = |name: &str| {
        let path = within(folder_of(project), name)?;
        ["", ".js", "/index.js"]
            .iter()
            .map(|end| format!("{path}{end}"))
            .find(|path| files.get(path).is_some())
    };
    let start = package["scripts"]["start"]
        .as_str()
        .and_then(shlex::split)
        .unwrap_or_default();
    let started = start
        .iter()
        .skip_while(|word| !NODE.names.contains(&word.as_str()))
        .skip(1)
        .find_map(|it| file(it));
    let only_bin = package["bin"]
        .as_object()
        .filter(|it| it.len() == 1)
        .and_then(|it| it.values().next());
    let bin = || file(only_bin.unwrap_or(&package["bin"]).as_str()?);
    started
        .or_else(bin)
        .or_else(|| file(package["main"].as_str().filter(|_| trusts_main)?))
}
