//! The programs that one command runs bots with. If a recorded program is missing, that is an
//! error: it is never silently replaced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::grants::{self, Runtime};
use super::installation::{Installation, restore_or_replace};
use super::replacements::Replacements;
use super::search::on_path;
use super::settings::{RuntimeSetting, Runtimes};
use super::tool::{ToolSpec, behind_shim};
use super::tools::{all_tools, tool_called};
use super::trust;
use crate::bot::files::paths::file_name;
use crate::bot::memo::Memo;
use crate::error::{Error, Rejection, Result};

/// The version of each Python package, by name.
pub type PackageVersions = BTreeMap<String, String>;

#[derive(Default)]
pub struct InstalledRuntimes {
    /// What the tournament file or the run names.
    recorded: Runtimes,
    replacements: Arc<Replacements>,
    /// The result of each lookup, by the word that was looked up.
    found: Memo<Result<FoundRuntime>>,
}

/// A runtime, and its state when it was found.
#[derive(Clone)]
struct FoundRuntime {
    runtime: Runtime,
    modification_times: ModificationTimes,
}

/// When a program's file, and the link to it, were last written. A new virtual environment has a
/// new link.
type ModificationTimes = [Option<SystemTime>; 2];

fn modification_times(program: &Path) -> ModificationTimes {
    [program.metadata(), program.symlink_metadata()]
        .map(|metadata| metadata.and_then(|it| it.modified()).ok())
}

impl InstalledRuntimes {
    pub fn new(recorded: Runtimes, replacements: Arc<Replacements>) -> Self {
        Self {
            recorded,
            replacements,
            found: Memo::default(),
        }
    }

    /// The program that a command means by `word`.
    pub(in crate::bot) fn find(&self, word: &str) -> Result<Runtime> {
        let tool = tool_called(word);
        let search = || {
            let runtime =
                tool.map_or_else(|| self.find_program(word), |tool| self.find_tool(tool))?;
            Ok(FoundRuntime {
                modification_times: modification_times(&runtime.path),
                runtime,
            })
        };
        self.found
            .get(tool.map_or(word, |tool| tool.name()), search)
            .map(|found| found.runtime)
    }

    /// The program that was named for `tool`, if one was and this machine has it.
    pub(in crate::bot) fn chosen(&self, tool: &ToolSpec) -> Option<Runtime> {
        self.named_tool(tool).ok().flatten()
    }

    /// Everything that the programs found so far may read.
    pub(in crate::bot) fn readable(&self) -> Vec<PathBuf> {
        self.all_found()
            .flat_map(|(_, found)| found.runtime.read)
            .collect()
    }

    /// Fails if a program that was found has since been removed or replaced, so that what it ran
    /// cannot be trusted.
    pub fn require_unchanged(&self) -> Result<()> {
        for (_, found) in self.all_found() {
            let runtime = found.runtime;
            let is_lost = |part: &PathBuf| !part.starts_with("/etc") && !part.exists();
            if runtime.read.iter().any(is_lost)
                || modification_times(&runtime.path) != found.modification_times
            {
                let path = runtime.path.display().to_string();
                let cause = format!(
                    "the runtime {path} was removed or changed while in use, \
                     which is no bot's fault"
                );
                return Err(Error::host(cause).remedy(restore_or_replace(file_name(&path))));
            }
        }
        Ok(())
    }

    /// Those of the `started` programs that were looked up by name, so that a run can find the same
    /// ones again.
    pub(in crate::bot) fn record(&self, started: &[PathBuf]) -> Runtimes {
        let mut record = Runtimes::default();
        for (word, FoundRuntime { runtime, .. }) in self.all_found() {
            if word.contains('/') || !started.contains(&runtime.path) {
                continue;
            }
            let tool = tool_called(&word);
            if tool.is_some_and(|tool| tool.beside.is_some()) {
                continue;
            }
            if !tool.is_some_and(|tool| tool.could_be(&runtime.path)) {
                trust::remember(&runtime.path);
            }
            let key = tool.map_or(word, |tool| tool.key.into());
            let named = self.replacements.choice(&key).or(self.recorded.0.get(&key));
            let named = named
                .filter(|choice| choice.installation().path == runtime.path)
                .cloned();
            record
                .0
                .insert(key, named.unwrap_or(RuntimeSetting::Path(runtime.path)));
        }
        record
    }

    fn all_found(&self) -> impl Iterator<Item = (String, FoundRuntime)> {
        self.found
            .known()
            .into_iter()
            .filter_map(|(word, found)| Some((word, found.ok()?)))
    }

    /// The installation of `tool` that the user named, or else the default one.
    fn find_tool(&self, tool: &ToolSpec) -> Result<Runtime> {
        if let Some(runtime) = self.named_tool(tool)? {
            return Ok(runtime);
        }
        if let Some(other) = tool.beside
            && let Ok(other) = self.find_tool(other)
            && let Some(path) = tool.next_to(&other.path)
        {
            return Ok(Runtime::at(path, Some(tool)));
        }
        let mut failed = None;
        for path in tool.names.iter().filter_map(|name| on_path(name.as_ref())) {
            if let Some(real) = behind_shim(tool, path.clone(), &[])? {
                return Ok(Runtime::at(real, Some(tool)));
            }
            failed.get_or_insert(path);
        }
        Err(match failed {
            Some(path) => not_working(tool, &path),
            None => missing(tool.name()),
        })
    }

    fn named_tool(&self, tool: &ToolSpec) -> Result<Option<Runtime>> {
        let recorded = self
            .recorded
            .0
            .get(tool.key)
            .map(RuntimeSetting::installation);
        let replacement = self.replacements.in_place_of(tool.key, recorded.as_ref());
        let mut installation = match (replacement, recorded) {
            (Some(replacement), _) => replacement,
            (None, Some(recorded)) => {
                recorded.usable(tool.key, Some(tool.beside.unwrap_or(tool)))?
            }
            (None, None) => return Ok(None),
        };
        if tool.beside.is_some() {
            let Some(path) = tool.next_to(&installation.path) else {
                return Ok(None);
            };
            installation.path = path;
        }
        Ok(Some(grants::of(&installation, Some(tool))))
    }

    /// The program that a `#!` line or a command means by `word`, where that is none of the
    /// toolchains' names.
    fn find_program(&self, word: &str) -> Result<Runtime> {
        let name = file_name(word);
        let recorded = if Path::new(word).is_absolute() {
            Some(Installation::at(word.into()))
        } else {
            self.recorded.0.get(word).map(RuntimeSetting::installation)
        };
        let kind =
            all_tools().find(|tool| tool.could_be_called(name) || tool.could_be(word.as_ref()));
        let Some(recorded) = recorded else {
            let usual = || on_path(Path::new(name).file_name()?).map(Installation::at);
            let found = self
                .replacements
                .in_place_of(name, None)
                .or_else(usual)
                .ok_or_else(|| missing(name))?;
            return Ok(grants::of(&found, kind));
        };
        // A bot's own interpreter is replaced only if it has gone, since other bots may need the
        // replacement.
        let installation = recorded.clone().usable(name, kind).or_else(|error| {
            let mut keys = [name].into_iter().chain(kind.map(|tool| tool.key));
            keys.find_map(|key| self.replacements.in_place_of(key, Some(&recorded)))
                .ok_or(error)
        })?;
        Ok(grants::of(&installation, kind))
    }
}

fn missing(name: &str) -> Error {
    Error::input(format!(
        "this machine has no `{name}`, which is not the bot's fault"
    ))
    .rejecting(Rejection::MissingRuntime)
    .remedy("install it, or put it on the PATH")
}

/// For a program on the `PATH` that does not say where it is installed.
fn not_working(tool: &ToolSpec, path: &Path) -> Error {
    let cause = format!(
        "this machine has no working `{}`, which is not the bot's fault: {} fails",
        tool.name(),
        path.display()
    );
    let remedy = format!(
        "if that is a version manager's shim, select a global version; or name another program \
         with `--runtime {}=PROGRAM`",
        tool.key
    );
    Error::input(cause)
        .rejecting(Rejection::MissingRuntime)
        .remedy(remedy)
}
