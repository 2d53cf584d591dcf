//! JavaScript, under Node.

use std::collections::HashSet;

use serde_json::Value;

use super::tokens::{self, Tokens};
use super::{
    Form, Language, Plan, Probe, Toolchain, check_packages, check_syntax, folder_of, nearest, probe,
};
use super::{scripts, text_of};
use crate::bot::files::stem_and_extension;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::{lossy, search_first, set_env};
use crate::bot::runtime::{Shim, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest, archive};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;

static NODE: Tool = Tool {
    shim: Some(Shim {
        question: &["-p", "process.execPath"],
        then: "",
        heeds_folder: true,
    }),
    ..Tool::new("node", &["node", "nodejs"])
};

const PROJECT_FILE: &str = "package.json";

const NO_TERMINAL_SCRIPT: &str = "botbout_no_terminal.cjs";

pub struct Node;

impl Toolchain for Node {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        let mut imported = HashSet::new();
        for (path, text) in scripts(files, &["js", "mjs", "cjs"], &NODE) {
            let tokens = Tokens::of(&text, &tokens::JAVASCRIPT);
            let names = tokens
                .after(&["require", "("])
                .chain(tokens.after(&["from"]));
            imported
                .extend(names.filter_map(|rest| {
                    Some(stem_and_extension(tokens::literal(rest.first()?)?).0)
                }));
            let signs = [&["argv"][..], &["runBot", "("], &["require", ".", "main"]];
            let role = if signs.iter().any(|sign| tokens.has(sign)) {
                Role::Main
            } else {
                Role::Statements
            };
            recipes.push(Recipe::new(Language::Node, path, role).within(nearest(
                files,
                path,
                &[PROJECT_FILE],
            )));
        }
        let has_main = recipes.iter().any(|recipe| recipe.role == Role::Main);
        for recipe in &mut recipes {
            recipe.is_imported = imported.contains(&stem_and_extension(&recipe.entry).0);
            // `npm init` writes a `main` whether or not that is the program.
            let trusts_main = recipe.role == Role::Main || !has_main;
            if recipe
                .project
                .as_ref()
                .and_then(|it| declared(files, it, trusts_main))
                .as_ref()
                == Some(&recipe.entry)
            {
                recipe.role = Role::Declared;
            }
        }
        recipes
    }

    fn build(&self, _: &BotRunner, _: &Recipe, plain: Plan) -> Result<Vec<Plan>> {
        Ok(vec![plain.with_support_beside()])
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, _: &Limits, _: Start) -> Result<Program> {
        runner.installed(NODE.name(), [lossy(&bot.entry())])
    }

    fn check(&self, runner: &BotRunner, bot: &Bot) -> Result<()> {
        check_syntax(
            runner,
            bot,
            runner.installed(NODE.name(), ["--check".into(), lossy(&bot.entry())])?,
        )?;
        if !bot.has_around_entry(&[PROJECT_FILE]) {
            return Ok(());
        }
        let remedy = "run `npm install --omit=dev`, and hand in `node_modules` too";
        check_packages(
            runner,
            bot,
            &["Cannot find module '", "Cannot find package '"],
            remedy,
        )
    }

    fn describe(&self, manifest: &Manifest) -> String {
        format!("node {}", text::shell_word(&manifest.entry))
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&NODE)
    }

    fn probe(&self) -> Probe {
        Probe {
            scripts: &[(
                NO_TERMINAL_SCRIPT,
                include_str!("../botbout_no_terminal.cjs"),
            )],
            ..probe!(Node, "Node", "echo.js", [NODE])
        }
    }

    fn kit(&self) -> &'static [&'static str] {
        &["js", "javascript", "node", "mjs", "cjs"]
    }

    fn form(&self) -> Form {
        Form::Interpreted
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn environment(&self, bot: &Bot, program: &mut Program) {
        search_first(program, "NODE_PATH", &bot.folder.join("kit"));
    }
}

/// A bot with a terminal may start Node from a script, and Node's `readline` echoes its input to a terminal.
pub fn hide_terminal_from_node(runner: &BotRunner, program: &mut Program) {
    let script = serde_json::Value::from(lossy(&runner.scripts.join(NO_TERMINAL_SCRIPT)));
    set_env(program, &[("NODE_OPTIONS", &format!("--require {script}"))]);
    if !program.read.contains(&runner.scripts) {
        program.read.push(runner.scripts.clone());
    }
}

/// The file that `npm start` runs, or else the project's one `bin`, or else its `main`.
fn declared(files: &Files, project: &str, trusts_main: bool) -> Option<String> {
    let package: Value = serde_json::from_str(&text_of(files, project)).ok()?;
    let file = |name: &str| {
        let path = archive::within(folder_of(project), name)?;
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
