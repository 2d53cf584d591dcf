//! The programs that one command runs bots with. A recorded one that has gone is an error, and never substituted.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::{Choice, Installation, Replacements, Runtime, Runtimes, Tool};
use super::{behind_shim, grants, is_executable, on_path, searched, without_dots};
use crate::bot::files::file_name;
use crate::bot::memo::Memo;
use crate::bot::{toolchain, vouch};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Installed {
    /// What the tournament file or the run names.
    recorded: Runtimes,
    replacements: Arc<Replacements>,
    /// By the word that asked for each.
    found: Memo<Result<Found>>,
}

/// A runtime, and its state when it was found.
#[derive(Clone)]
struct Found {
    runtime: Runtime,
    stamps: Stamps,
}

/// When a program's file, and the link to it, were last written. A new virtual environment has a new link.
type Stamps = [Option<SystemTime>; 2];

fn stamps(program: &Path) -> Stamps {
    [program.metadata(), program.symlink_metadata()]
        .map(|about| about.and_then(|it| it.modified()).ok())
}

impl Installed {
    pub fn new(recorded: Runtimes, replacements: Arc<Replacements>) -> Self {
        Self {
            recorded,
            replacements,
            found: Memo::default(),
        }
    }

    /// The program that a command means by `word`.
    pub(in crate::bot) fn find(&self, word: &str) -> Result<Runtime> {
        let tool = toolchain::tool_called(word);
        let search = || {
            let runtime =
                tool.map_or_else(|| self.find_program(word), |tool| self.find_tool(tool))?;
            Ok(Found {
                stamps: stamps(&runtime.path),
                runtime,
            })
        };
        self.found
            .get(tool.map_or(word, |tool| tool.name()), search)
            .map(|found| found.runtime)
    }

    /// The program that was named for `tool`, if one was and this machine has it.
    pub(in crate::bot) fn chosen(&self, tool: &Tool) -> Option<Runtime> {
        self.named_tool(tool).ok().flatten()
    }

    /// All that the programs which have been found may read.
    pub(in crate::bot) fn readable(&self) -> Vec<PathBuf> {
        self.all_found()
            .flat_map(|(_, found)| found.runtime.read)
            .collect()
    }

    /// Fails if a program that was found has since been removed or replaced, so that what it ran cannot be trusted.
    pub fn require_unchanged(&self) -> Result<()> {
        for (
            _,
            Found {
                runtime,
                stamps: before,
            },
        ) in self.all_found()
        {
            let lost_part = runtime
                .read
                .iter()
                .any(|part| !part.starts_with("/etc") && !part.exists());
            if lost_part || stamps(&runtime.path) != before {
                let path = runtime.path.display();
                let cause = format!(
                    "the runtime {path} was removed or changed while in use, which is no bot's fault"
                );
                return Err(
                    Error::host(cause).remedy(restore_or_replace(file_name(&path.to_string())))
                );
            }
        }
        Ok(())
    }

    /// Those of the `started` programs that were asked for by name, so that a run can ask for the same ones again.
    pub(in crate::bot) fn record(&self, started: &[PathBuf]) -> Runtimes {
        let mut record = Runtimes::default();
        for (word, Found { runtime, .. }) in self.all_found() {
            if word.contains('/') || !started.contains(&runtime.path) {
                continue;
            }
            let tool = toolchain::tool_called(&word);
            if tool.is_some_and(|tool| tool.beside.is_some()) {
                continue;
            }
            if !tool.is_some_and(|tool| tool.could_be(&runtime.path)) {
                vouch::vouch(&runtime.path);
            }
            let key = tool.map_or(word, |tool| tool.key.into());
            let named = self.replacements.choice(&key).or(self.recorded.0.get(&key));
            let named = named
                .filter(|choice| choice.installation().path == runtime.path)
                .cloned();
            record
                .0
                .insert(key, named.unwrap_or(Choice::Path(runtime.path)));
        }
        record
    }

    fn all_found(&self) -> impl Iterator<Item = (String, Found)> {
        self.found
            .known()
            .into_iter()
            .filter_map(|(word, found)| Some((word, found.ok()?)))
    }

    /// The named `tool`, or else the usual one.
    fn find_tool(&self, tool: &Tool) -> Result<Runtime> {
        if let Some(runtime) = self.named_tool(tool)? {
            return Ok(runtime);
        }
        if let Some(path) = tool
            .beside
            .and_then(|other| tool.next_to(&self.find_tool(other).ok()?.path))
        {
            return Ok(Runtime::at(path, Some(tool)));
        }
        for path in tool.names.iter().filter_map(|name| on_path(name.as_ref())) {
            if let Some(real) = behind_shim(tool, path, &[])? {
                return Ok(Runtime::at(real, Some(tool)));
            }
        }
        Err(missing(tool.name()))
    }

    fn named_tool(&self, tool: &Tool) -> Result<Option<Runtime>> {
        let recorded = self.recorded.0.get(tool.key).map(Choice::installation);
        let installation = match (
            self.replacements.in_place_of(tool.key, recorded.as_ref()),
            recorded,
        ) {
            (Some(replacement), _) => replacement,
            (None, Some(recorded)) => {
                recorded.usable(tool.key, Some(tool.beside.unwrap_or(tool)))?
            }
            (None, None) => return Ok(None),
        };
        let path = if tool.beside.is_some() {
            tool.next_to(&installation.path)
        } else {
            Some(installation.path.clone())
        };
        Ok(path.map(|path| {
            grants::of(
                &Installation {
                    path,
                    ..installation
                },
                Some(tool),
            )
        }))
    }

    /// The program that a `#!` line or a command means by `word`, where that is none of the toolchains' names.
    fn find_program(&self, word: &str) -> Result<Runtime> {
        let name = file_name(word);
        let recorded = if Path::new(word).is_absolute() {
            Some(Installation {
                path: word.into(),
                ..Installation::default()
            })
        } else {
            self.recorded.0.get(word).map(Choice::installation)
        };
        let kind = toolchain::tools()
            .find(|tool| tool.could_be_called(name) || tool.could_be(word.as_ref()));
        let Some(recorded) = recorded else {
            let usual = || {
                Some(Installation {
                    path: on_path(Path::new(name).file_name()?)?,
                    ..Default::default()
                })
            };
            let found = self
                .replacements
                .in_place_of(name, None)
                .or_else(usual)
                .ok_or_else(|| missing(name))?;
            return Ok(grants::of(&found, kind));
        };
        // A bot's own interpreter is replaced only if it has gone, since other bots may need the replacement.
        let installation = recorded.clone().usable(name, kind).or_else(|error| {
            let mut keys = [name].into_iter().chain(kind.map(|tool| tool.key));
            keys.find_map(|key| self.replacements.in_place_of(key, Some(&recorded)))
                .ok_or(error)
        })?;
        Ok(grants::of(&installation, kind))
    }
}

impl Installation {
    /// Refuses a recorded program that has gone, or that this user has no reason to believe is a `kind` of runtime.
    pub(super) fn usable(self, name: &str, kind: Option<&Tool>) -> Result<Self> {
        let refusal = |cause: String| Error::host(cause).remedy(restore_or_replace(name));
        let gone = |path: &Path| {
            refusal(format!(
                "the recorded runtime {} is not on this machine, which is no bot's fault",
                path.display()
            ))
        };
        let path = without_dots(&self.path)
            .filter(|path| path.exists())
            .ok_or_else(|| gone(&self.path))?;
        if !is_executable(&path) {
            let cause = format!(
                "the program {} is not executable, which is no bot's fault",
                path.display()
            );
            return Err(Error::host(cause)
                .remedy("make it executable, or start it through its interpreter"));
        }
        if let Some(folder) = self
            .libraries
            .iter()
            .chain(&self.packages)
            .find(|folder| !folder.exists())
        {
            return Err(gone(folder));
        }
        // Or a mailed run could have any executable and its prefix granted, by calling it its Python.
        let is_on_path = searched()
            .iter()
            .any(|folder| path.parent() == Some(folder));
        if kind.is_some_and(|tool| tool.could_be(&path)) || is_on_path || vouch::is_vouched(&path) {
            return Ok(Self { path, ..self });
        }
        let cause = format!(
            "the recorded runtime {} is not on your PATH, and no file of yours names it",
            path.display()
        );
        Err(Error::host(cause).remedy(format!("if you trust it, name it with {}", flag_for(name))))
    }
}

fn restore_or_replace(name: &str) -> String {
    format!("restore it, or name a replacement with {}", flag_for(name))
}

fn flag_for(name: &str) -> String {
    if toolchain::PYTHON.could_be_called(name) {
        "--python PROGRAM".into()
    } else {
        format!("--runtime {name}=PROGRAM")
    }
}

fn missing(name: &str) -> Error {
    Error::input(format!(
        "this machine has no `{name}`, which is not the bot's fault"
    ))
    .remedy("install it, or put it on the PATH")
}
