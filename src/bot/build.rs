//! Building a bot in the sandbox. The result is cached under a hash of all the inputs.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::cache::cache_folder;
use super::files::Files;
use super::files::kinds::is_litter;
use super::files::paths::extension_of;
use super::runner::program::{lossy, prepend_search_path, set_env};
use super::runner::{BotRunner, tool_limits};
use super::runtime::tool::ToolSpec;
use super::runtime::tools::all_tools;
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Rejection, Result};
use crate::sandbox::{Ending, Launch, Program};
use crate::text;

const LINES_SHOWN: usize = 12;

#[derive(Clone, Default)]
pub struct Build {
    pub job: BuildJob,
    /// The tools that the build requires. A step that starts with a tool's name runs the chosen
    /// installation of it.
    pub tools: Vec<&'static ToolSpec>,
    /// Submitted files to hide from the build, which would mistake them for its own output.
    pub stale: Vec<String>,
    /// Used to explain a failure.
    pub downloads: Option<Downloads>,
    /// The remedy to suggest if the build fails for another reason.
    pub fallback_remedy: Option<&'static str>,
}

/// The packages that a project would have to download.
#[derive(Clone)]
pub struct Downloads {
    pub names: Vec<String>,
    /// How to submit the project so that it needs no download.
    pub remedy: &'static str,
}

/// The commands of a build. Paths are relative to the bot's folder, which holds `src` and `kit`.
#[derive(Clone, Default, Serialize)]
pub struct BuildJob {
    /// Where the steps run.
    pub folder: String,
    pub steps: Vec<Vec<String>>,
    pub product: BuildProduct,
}

/// What to keep of a build.
#[derive(Clone, Default, PartialEq, Serialize)]
pub enum BuildProduct {
    /// Everything that the build puts in `build`.
    #[default]
    Folder,
    /// This file, as `build/bot`.
    File(String),
    /// What is new or changed in `src`.
    InPlace,
}

impl Build {
    /// A build that runs `tool` once, in the bot's folder.
    pub fn by<S: Into<String>>(
        tool: &'static ToolSpec,
        arguments: impl IntoIterator<Item = S>,
    ) -> Self {
        let mut step = vec![tool.name().to_owned()];
        step.extend(arguments.into_iter().map(Into::into));
        Self {
            job: BuildJob {
                steps: vec![step],
                ..BuildJob::default()
            },
            tools: vec![tool],
            ..Self::default()
        }
    }

    /// The steps as one command line, for the manifest.
    pub fn command(&self) -> Vec<String> {
        self.job.steps.join(&"&&".to_owned())
    }

    /// Builds a bot's `src` and `kit`, and returns the files that the build made.
    pub fn run(&self, runner: &BotRunner, files: &Files) -> Result<Files> {
        let versions = self.tools.iter().map(|tool| runner.version(tool));
        let versions = versions.collect::<Result<Vec<_>>>()?;
        let inputs = serde_json::json!([self.job, versions, crate::sandbox::machine::platform()]);
        let key = files.hash(&inputs.to_string());
        let cached = cache_folder("builds").map(|cache| cache.join(key));
        if let Some(made) = cached.as_deref().and_then(read_cache) {
            return Ok(made);
        }

        let launch = runner.run_tool(self.program(runner, files)?)?;
        let printed = [&launch.stderr[..], &launch.stdout].concat();
        let printed = without_sandbox_paths(&String::from_utf8_lossy(&printed));
        require_tool_success(&launch, "it does not compile", &printed)
            .map_err(|error| self.explain(error))?;

        let mut made = Files::default();
        for (path, bytes) in launch.results {
            if matches!(self.job.product, BuildProduct::File(_)) {
                made.insert("build/bot".into(), bytes);
            } else if self.keeps(&path, &bytes, files) {
                made.insert(path, bytes);
            }
        }
        if let Some(place) = cached {
            // A cache that cannot be written only costs time.
            let _ = write_cache(&made, &place);
        }
        Ok(made)
    }

    /// Adds the likely cause and remedy to the error of a failed build.
    fn explain(&self, error: Error) -> Error {
        if let Some(downloads) = &self.downloads
            && !downloads.names.is_empty()
        {
            return needs_downloads(&downloads.names, error.cause()).remedy(downloads.remedy);
        }
        match self.fallback_remedy {
            Some(remedy) => error.remedy(remedy),
            None => error,
        }
    }

    /// Whether to keep a file that exists after building `sources`.
    fn keeps(&self, path: &str, bytes: &[u8], sources: &Files) -> bool {
        let source_path = path.strip_prefix("src/");
        let was_hidden = self.stale.iter().any(|stale| source_path == Some(stale));
        let is_new = was_hidden || sources.get(path) != Some(bytes);
        is_new && !is_intermediate(path) && !path.split('/').any(is_litter)
    }

    fn program(&self, runner: &BotRunner, files: &Files) -> Result<Program> {
        let folder = runner.launcher.folder("sources")?;
        let mut visible = files.clone();
        for path in &self.stale {
            visible.remove(&format!("src/{path}"));
        }
        visible.write(&folder)?;

        let result = match &self.job.product {
            BuildProduct::Folder => "build/",
            BuildProduct::File(path) => path,
            BuildProduct::InPlace => "src",
        };
        let mut program = Program {
            start_in: (&self.job.folder).into(),
            results: vec![result.into()],
            ..Program::default()
        };

        // A project's own commands may use anything that is installed.
        let has_own_commands = self.job.product == BuildProduct::InPlace;
        let mut tools = Vec::new();
        if has_own_commands {
            tools.extend(all_tools());
        }
        tools.extend(self.tools.iter().copied());
        for tool in tools {
            let Ok(runtime) = runner.find(tool.name()) else {
                continue;
            };
            runtime.grant_to(&mut program);
            tool.prepare(&mut program);
            if let Some(variable) = tool.variable {
                set_env(&mut program, &[(variable, &lossy(&runtime.path))]);
            }
        }
        if has_own_commands {
            prepend_search_path(&mut program, "CPATH", &folder.join("kit"));
        }

        let mut steps = self.job.steps.clone();
        for step in &mut steps {
            if let Some(first) = step.first_mut()
                && !first.contains('/')
            {
                let runtime = runner.find(first)?;
                runtime.grant_to(&mut program);
                *first = lossy(&runtime.path);
            }
        }
        program.argv = command_line(&steps);
        program.files = Some(folder);
        Ok(program)
    }
}

/// One command line that runs `steps` in order. It uses a shell only if it needs one.
fn command_line(steps: &[Vec<String>]) -> Vec<String> {
    if let [only] = steps
        && only[0].starts_with('/')
    {
        return only.clone();
    }
    let mut lines: Vec<String> = steps.iter().map(text::shell_command).collect();
    // The last step replaces the shell, so that it is the sandbox's first process.
    if let Some(last) = lines.last_mut() {
        last.insert_str(0, "exec ");
    }
    vec!["/bin/sh".into(), "-ec".into(), lines.join("\n")]
}

/// Whether a file is an intermediate product of a build, such as an object file.
pub fn is_intermediate(path: &str) -> bool {
    ["o", "d", "obj", "gch", "rlib", "rmeta"].contains(&extension_of(path).as_str())
}

/// A build's output, with paths as they are in the submission instead of in the sandbox.
fn without_sandbox_paths(printed: &str) -> String {
    let words = printed.split_inclusive(char::is_whitespace);
    words
        .map(|word| {
            word.split_once("/scratch/src/")
                .map_or(word, |(_, rest)| rest)
        })
        .collect()
}

/// The error for a bot that `fails` because the packages in `names` are missing.
pub fn needs_downloads(names: &[String], fails: &str) -> Error {
    Error::input(format!(
        "it depends on {}, which Botbout will not download, and {fails}",
        text::list(names, 8)
    ))
    .rejecting(Rejection::MissingPackages)
}

/// Turns the failure of a build or a syntax check into the reason why a bot cannot play.
pub fn require_tool_success(launch: &Launch, failure: &str, printed: &str) -> Result<()> {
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
        _ => first_error_lines(printed),
    };
    Err(Error::input(format!("{failure}:{why}")).rejecting(Rejection::BuildFailed))
}

/// The lines of a tool's output around its first error, indented.
fn first_error_lines(printed: &str) -> String {
    const LINES_BEFORE: usize = 2;
    let lines = Vec::from_iter(printed.lines().filter(|line| !line.trim().is_empty()));
    // Warnings and progress may come first.
    let is_error = |line: &&str| {
        line.split([' ', ':', '['])
            .any(|word| word.eq_ignore_ascii_case("error"))
    };
    let first_error = lines.iter().position(is_error).unwrap_or(0);
    let latest_start = lines.len().saturating_sub(LINES_SHOWN);
    let start = first_error.saturating_sub(LINES_BEFORE).min(latest_start);
    let shown = lines.iter().skip(start).take(LINES_SHOWN);
    shown
        .map(|line| format!("\n    {}", text::clip(line, 200)))
        .collect()
}

/// A cached build is a folder named after its own hash, so a damaged one is detected and skipped.
fn read_cache(place: &Path) -> Option<Files> {
    let mut builds = fs::read_dir(place).ok()?.flatten();
    builds.find_map(|build| {
        Files::of_frozen_with(&build.path(), &build.file_name().to_string_lossy()).ok()
    })
}

fn write_cache(files: &Files, place: &Path) -> Result<()> {
    // A folder with this hash can exist here only if it is damaged.
    let (cache, key) = Folder::around(place).doing("create", place)?;
    let folder = cache.make(key).doing("create", place)?;
    let hash = files.hash("");
    folder.remove(&hash, IN_OUR_FOLDER).doing("remove", place)?;
    files.write(&place.join(hash))
}
