//! Building a bot in the sandbox, once: the result is cached under the hash of all that went into it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::files::{is_litter, stem_and_extension};
use super::runner::{lossy, search_first, set_env, tool_limits};
use super::runtime::Tool;
use super::{BotRunner, Files, toolchain};
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Result};
use crate::sandbox::{Ending, Launch, Program};
use crate::text;

const LINES_SHOWN: usize = 12;

#[derive(Clone, Default)]
pub struct Build {
    pub job: Job,
    /// The tools that it cannot do without. A step that starts with the name of one starts the chosen one.
    pub tools: Vec<&'static Tool>,
    /// The sources that it must not see, because it would take them for its own work.
    pub stale: Vec<String>,
    /// What the project would have to download, and how to do without. It explains a failure.
    pub downloads: Option<(Vec<String>, &'static str)>,
    /// What to try if it fails for another reason.
    pub otherwise: Option<&'static str>,
}

/// Paths start from the bot's folder, which holds `src` and `kit`.
#[derive(Clone, Default, Serialize)]
pub struct Job {
    /// Where the steps run.
    pub folder: String,
    pub steps: Vec<Vec<String>>,
    pub product: Product,
}

/// What to keep of a build.
#[derive(Clone, Default, PartialEq, Serialize)]
pub enum Product {
    /// All that it puts in `build`.
    #[default]
    Folder,
    /// This file, as `build/bot`.
    File(String),
    /// What is new or changed in `src`.
    InPlace,
}

impl Build {
    /// One command of `tool`'s, run in the bot's folder.
    pub fn by<S: Into<String>>(
        tool: &'static Tool,
        arguments: impl IntoIterator<Item = S>,
    ) -> Self {
        let step = [tool.name().into()]
            .into_iter()
            .chain(arguments.into_iter().map(Into::into))
            .collect();
        Self {
            job: Job {
                steps: vec![step],
                ..Job::default()
            },
            tools: vec![tool],
            ..Self::default()
        }
    }

    /// Its steps as one command line, for the manifest.
    pub fn command(&self) -> Vec<String> {
        self.job.steps.join(&"&&".to_owned())
    }

    /// What it makes of a bot's `src` and `kit`.
    pub fn run(&self, runner: &BotRunner, files: &Files) -> Result<Files> {
        let versions = self
            .tools
            .iter()
            .map(|tool| runner.version(tool))
            .collect::<Result<Vec<_>>>()?;
        let key = files.hash(
            &serde_json::json!([self.job, versions, crate::sandbox::machine::platform()])
                .to_string(),
        );
        let cached = cache_folder("builds").map(|cache| cache.join(key));
        if let Some(files) = cached.as_deref().and_then(read_cache) {
            return Ok(files);
        }
        let launch = runner.run_tool(self.program(runner, files)?)?;
        let printed = from_the_top(&String::from_utf8_lossy(
            &[&launch.stderr[..], &launch.stdout].concat(),
        ));
        require_success(&launch, "it does not compile", &printed).map_err(|error| {
            match &self.downloads {
                Some((names, remedy)) if !names.is_empty() => {
                    needs_downloads(names, error.cause()).remedy(*remedy)
                }
                _ => self.otherwise.into_iter().fold(error, Error::remedy),
            }
        })?;
        let is_kept = |(path, bytes): &(String, Vec<u8>)| {
            let is_new = files.get(path) != Some(bytes)
                || self
                    .stale
                    .iter()
                    .any(|it| path.strip_prefix("src/") == Some(it));
            is_new && !is_intermediate(path) && !path.split('/').any(is_litter)
        };
        let made: Files = match self.job.product {
            Product::File(_) => launch
                .results
                .into_iter()
                .map(|(_, bytes)| ("build/bot".into(), bytes))
                .collect(),
            Product::Folder | Product::InPlace => {
                launch.results.into_iter().filter(is_kept).collect()
            }
        };
        if let Some(place) = cached {
            // A cache that cannot be written costs only time.
            let _ = write_cache(&made, &place);
        }
        Ok(made)
    }

    fn program(&self, runner: &BotRunner, files: &Files) -> Result<Program> {
        let folder = runner.launcher.folder("sources")?;
        let mut seen = files.clone();
        self.stale
            .iter()
            .for_each(|path| drop(seen.remove(&format!("src/{path}"))));
        seen.write(&folder)?;
        let result = match &self.job.product {
            Product::Folder => "build/",
            Product::File(path) => path,
            Product::InPlace => "src",
        };
        let mut program = Program {
            start_in: (&self.job.folder).into(),
            results: vec![result.into()],
            ..Program::default()
        };
        // A project's own commands may call on anything that is installed.
        let own_commands = self.job.product == Product::InPlace;
        for tool in toolchain::tools()
            .filter(|_| own_commands)
            .chain(self.tools.iter().copied())
        {
            if let Ok(runtime) = runner.find(tool.name()) {
                runtime.equip(&mut program);
                tool.prepare(&mut program);
                tool.variable
                    .into_iter()
                    .for_each(|name| set_env(&mut program, &[(name, &lossy(&runtime.path))]));
            }
        }
        if own_commands {
            search_first(&mut program, "CPATH", &folder.join("kit"));
        }
        let mut steps = self.job.steps.clone();
        for first in steps
            .iter_mut()
            .filter_map(|step| step.first_mut())
            .filter(|word| !word.contains('/'))
        {
            let runtime = runner.find(first)?;
            runtime.equip(&mut program);
            *first = lossy(&runtime.path);
        }
        // The last step takes the shell's place, and so stays the first process.
        let mut lines: Vec<String> = steps
            .iter()
            .map(|step| toolchain::shell_words(step))
            .collect();
        lines
            .last_mut()
            .into_iter()
            .for_each(|line| line.insert_str(0, "exec "));
        program.argv = match steps.pop() {
            Some(only) if steps.is_empty() && only[0].starts_with('/') => only,
            _ => vec!["/bin/sh".into(), "-ec".into(), lines.join("\n")],
        };
        Ok(Program {
            files: Some(folder),
            ..program
        })
    }
}

/// Whether a file is made only on the way to a program.
pub fn is_intermediate(path: &str) -> bool {
    ["o", "d", "obj", "gch", "rlib", "rmeta"].contains(&stem_and_extension(path).1.as_str())
}

/// What a build printed, with its files called as they were handed in and not by their place in the sandbox.
fn from_the_top(printed: &str) -> String {
    let words = printed.split_inclusive(char::is_whitespace);
    words
        .map(|word| {
            word.split_once("/scratch/src/")
                .map_or(word, |(_, rest)| rest)
        })
        .collect()
}

/// The reason why a bot that `fails` so cannot play.
pub fn needs_downloads(names: &[String], fails: &str) -> Error {
    Error::input(format!(
        "it depends on {}, which Botbout will not download, and {fails}",
        text::list(names, 8)
    ))
}

/// Turns the failure of a build or a syntax check into the reason why a bot cannot play.
pub fn require_success(launch: &Launch, failure: &str, printed: &str) -> Result<()> {
    let limits = tool_limits();
    let why = match &launch.ending {
        Ending::Exited(0) => return Ok(()),
        Ending::Timeout => format!(" that takes more than the limit of {}", limits.move_time),
        Ending::Memory => format!(
            " that takes more than the limit of {} of memory",
            limits.memory
        ),
        Ending::Disk => format!(" that writes more than the limit of {}", limits.disk),
        Ending::Output => format!(" that prints more than the limit of {}", limits.output),
        Ending::Processes => format!(
            " that takes more than the limit of {} processes",
            limits.processes
        ),
        Ending::NotStarted(why) => format!(" {why}"),
        _ => {
            let lines: Vec<&str> = printed
                .lines()
                .filter(|line| !line.trim().is_empty())
                .collect();
            // Warnings and progress may come first.
            let is_error = |line: &&str| {
                line.split([' ', ':', '['])
                    .any(|word| word.eq_ignore_ascii_case("error"))
            };
            let start = lines
                .iter()
                .position(is_error)
                .unwrap_or(0)
                .saturating_sub(2);
            let shown = lines
                .iter()
                .skip(start.min(lines.len().saturating_sub(LINES_SHOWN)))
                .take(LINES_SHOWN);
            shown
                .map(|line| format!("\n    {}", text::clip(line, 200)))
                .collect()
        }
    };
    Err(Error::input(format!("{failure}:{why}")))
}

pub fn cache_folder(purpose: &str) -> Option<PathBuf> {
    let base = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    Some(
        base.or_else(|| Some(std::env::home_dir()?.join(".cache")))?
            .join("botbout")
            .join(purpose),
    )
}

/// A cached build is a folder named after its own hash, so a damaged one is passed over.
fn read_cache(place: &Path) -> Option<Files> {
    let mut builds = fs::read_dir(place).ok()?.flatten();
    builds.find_map(|build| {
        Files::of_frozen_with(&build.path(), &build.file_name().to_string_lossy()).ok()
    })
}

fn write_cache(files: &Files, place: &Path) -> Result<()> {
    // A folder of this name is there only if it is damaged.
    let (cache, key) = Folder::around(place).doing("create", place)?;
    let folder = cache.make(key).doing("create", place)?;
    let hash = files.hash("");
    folder.remove(&hash, IN_OUR_FOLDER).doing("remove", place)?;
    files.write(&place.join(hash))
}
