//! Finding interpreters and compilers: those that `[runtimes]` names, or else the usual ones.
//!
//! The user's own settings are believed. What a submission or a run folder names may be a stranger's, and so only
//! ever chooses among installed software.

mod grants;
mod installed;
mod replacements;
mod tool;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use installed::Installed;
pub use replacements::Replacements;
pub use tool::{Floor, Shim, Tool};

use super::toolchain;
use crate::error::{Error, Result};

/// Where programs are, whatever the `PATH` says.
pub const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// A cluster's file server can take this long to wake.
const LONGEST_PROBE: Duration = Duration::from_secs(20);

/// Programs to use in place of those on the `PATH`, by their [`Tool::key`]: the `[runtimes]` table, or what a run has
/// recorded. That may also hold other programs, by their names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Runtimes(BTreeMap<String, Choice>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a runtime is a name, a path, or a table of `path`, `libraries` and `packages`"
)]
enum Choice {
    Path(PathBuf),
    Spread(Installation),
}

/// A program, and what it needs from other prefixes, as a cluster's modules do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Installation {
    path: PathBuf,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    libraries: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    packages: Vec<PathBuf>,
}

/// An installed program.
#[derive(Debug, Clone)]
pub struct Runtime {
    pub path: PathBuf,
    /// What it has to read beyond the system's folders.
    pub read: Vec<PathBuf>,
    /// The folders that it needs in each search path, such as `PATH`.
    pub search: Vec<(&'static str, PathBuf)>,
}

impl Runtimes {
    /// Turns each name, or path from `base`, into the absolute path of the real program, and notes what it needs.
    ///
    /// Only this runs a chosen program outside the sandbox, to see through shims. It is for the user's own
    /// settings; those in a run folder were resolved when it was made.
    pub fn resolve(self, base: &Path) -> Result<Self> {
        let resolve = |(key, choice): (String, Choice)| {
            let tool = keyed_tools().find(|tool| tool.key == key).ok_or_else(|| {
                let keys: std::collections::BTreeSet<_> =
                    keyed_tools().map(|tool| tool.key).collect();
                Error::unknown("key", &key, keys).at_key(&key)
            })?;
            let resolved = choice
                .resolve(tool, base)
                .map_err(|error| error.at_key(&key))?;
            Ok((key, resolved))
        };
        self.0
            .into_iter()
            .map(resolve)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The same for someone else's table.
    /// A program that this machine lacks is left to be the usual one, and its key given to `missing`.
    pub fn resolve_found(self, base: &Path, missing: &dyn Fn(&str)) -> Result<Self> {
        let mut found = Self::default();
        for (key, choice) in self.0 {
            match Self([(key.clone(), choice)].into()).resolve(base) {
                Ok(resolved) => found.0.extend(resolved.0),
                Err(_) if keyed_tools().any(|tool| tool.key == key) => missing(&key),
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Those whose keys are wanted.
    pub fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        Self(
            self.0
                .clone()
                .into_iter()
                .filter(|(key, _)| is_wanted(key))
                .collect(),
        )
    }

    /// These, and those of `others` whose keys these lack.
    pub fn or(&self, others: &Self) -> Self {
        Self(others.0.clone().into_iter().chain(self.0.clone()).collect())
    }

    /// Fails if the program that is recorded under `key` has gone.
    pub fn require_present(&self, key: &str) -> Result<()> {
        let Some(choice) = self.0.get(key) else {
            return Ok(());
        };
        choice
            .installation()
            .usable(key, keyed_tools().find(|tool| tool.key == key))
            .map(drop)
    }
}

impl Runtime {
    fn at(path: PathBuf, tool: Option<&Tool>) -> Self {
        grants::of(
            &Installation {
                path,
                ..Installation::default()
            },
            tool,
        )
    }
}

impl Choice {
    fn installation(&self) -> Installation {
        match self {
            Self::Path(path) => Installation {
                path: path.clone(),
                ..Installation::default()
            },
            Self::Spread(installation) => installation.clone(),
        }
    }

    fn resolve(&self, tool: &Tool, base: &Path) -> Result<Self> {
        let Installation {
            path: word,
            libraries,
            packages,
        } = self.installation();
        let from_base = |path: &Path| without_dots(&std::path::absolute(base.join(path)).ok()?);
        let folders = |key: &str, written: Vec<PathBuf>, fits: fn(&Path) -> bool, wanted: &str| {
            let folder = |word: &PathBuf| {
                from_base(word).filter(|it| fits(it)).ok_or_else(|| {
                    Error::input(format!(
                        "`{}` in `{key}` is no folder {wanted}",
                        word.display()
                    ))
                    .remedy("check the path")
                })
            };
            written.iter().map(folder).collect::<Result<Vec<_>>>()
        };
        let mut libraries = folders(
            "libraries",
            libraries,
            grants::holds_libraries,
            "of shared libraries",
        )?;
        let mut packages = folders(
            "packages",
            packages,
            grants::holds_packages,
            "called site-packages",
        )?;
        let real = locate(&word, base)
            .filter(|path| is_executable(path))
            .map(|path| behind_shim(tool, path, &libraries));
        let path = real.transpose()?.flatten().ok_or_else(|| {
            Error::input(format!(
                "there is no working `{}` on this machine",
                word.display()
            ))
            .remedy("install it, give its full path, or remove this setting to use the usual one")
        })?;
        if !tool.could_be(&path) {
            super::vouch::vouch(&path);
        }
        if matches!(self, Self::Path(_)) && !grants::is_system(&path) {
            // A loaded module says through these variables what it needs; Spack's programs say it themselves.
            let linked = ask(Command::new("ldd").arg(&path))?.unwrap_or_default();
            let linked = linked
                .split_whitespace()
                .filter_map(|word| Path::new(word).parent())
                .map(PathBuf::from);
            let own = path
                .canonicalize()
                .ok()
                .and_then(|real| Some(real.parent()?.parent()?.to_path_buf()));
            let linked = linked
                .filter_map(|it| without_dots(&it))
                .filter(|it| it.parent() != own.as_deref());
            for folder in listed_in("LD_LIBRARY_PATH").into_iter().chain(linked) {
                if grants::holds_libraries(&folder)
                    && !grants::is_system(&folder)
                    && !libraries.contains(&folder)
                {
                    libraries.push(folder);
                }
            }
            packages.extend(
                tool.packages
                    .into_iter()
                    .flat_map(listed_in)
                    .filter(|it| grants::holds_packages(it)),
            );
        }
        let alone = libraries.is_empty() && packages.is_empty();
        Ok(if alone {
            Self::Path(path)
        } else {
            Self::Spread(Installation {
                path,
                libraries,
                packages,
            })
        })
    }
}

/// The tools that have a key of their own in `[runtimes]`.
fn keyed_tools() -> impl Iterator<Item = &'static Tool> {
    toolchain::tools().filter(|tool| tool.beside.is_none())
}

/// The program that a user means by a name on the `PATH`, or by a path from `base`.
fn locate(word: &Path, base: &Path) -> Option<PathBuf> {
    if word.components().count() == 1 {
        return on_path(word.as_ref());
    }
    without_dots(&std::path::absolute(base.join(word)).ok()?)
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

/// An absolute path with no `..`. Its last part is not followed: a virtual environment's Python is a link.
pub fn without_dots(path: &Path) -> Option<PathBuf> {
    let parts: Vec<Component<'_>> = path.is_absolute().then(|| path.components().collect())?;
    let Some(last) = parts.iter().rposition(|part| *part == Component::ParentDir) else {
        return Some(parts.iter().collect());
    };
    let mut plain = parts[..=last]
        .iter()
        .collect::<PathBuf>()
        .canonicalize()
        .ok()?;
    plain.extend(&parts[last + 1..]);
    Some(plain)
}

/// The absolute folders in a variable such as `PATH`.
fn listed_in(variable: &str) -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os(variable).unwrap_or_default())
        .filter_map(|it| without_dots(&it))
        .collect()
}

fn searched() -> Vec<PathBuf> {
    listed_in("PATH")
        .into_iter()
        .chain(SYSTEM_FOLDERS.map(PathBuf::from))
        .collect()
}

fn on_path(name: &OsStr) -> Option<PathBuf> {
    searched()
        .into_iter()
        .map(|folder| folder.join(name))
        .find(|path| is_executable(path))
}

/// The program itself: the shim of pyenv, asdf or rustup would cost more than the turn, and need the user's home.
fn behind_shim(tool: &Tool, path: PathBuf, libraries: &[PathBuf]) -> Result<Option<PathBuf>> {
    let Some(shim) = &tool.shim else {
        return Ok(Some(path));
    };
    let mut command = Command::new(&path);
    command.args(shim.question).envs(tool.env.iter().copied());
    if let Some(libraries) = std::env::join_paths(libraries)
        .ok()
        .filter(|it| !it.is_empty())
    {
        command.env("LD_LIBRARY_PATH", libraries);
    }
    if !shim.heeds_folder {
        command.current_dir("/");
    }
    let answer = ask(&mut command)?.map(|answer| format!("{}{}", answer.trim_end(), shim.then));
    Ok(answer
        .and_then(|real| without_dots(real.as_ref()))
        .filter(|real| is_executable(real)))
}

/// What a program of this machine prints, if it starts.
fn ask(command: &mut Command) -> Result<Option<String>> {
    match crate::command::output(command, LONGEST_PROBE) {
        Err(error) if error.kind() == std::io::ErrorKind::TimedOut => Err(Error::host(format!(
            "{} hangs: {error}",
            command.get_program().display()
        ))
        .remedy("mend it, or name another in [runtimes]")),
        answer => Ok(answer
            .ok()
            .and_then(|answer| String::from_utf8(answer.stdout).ok())),
    }
}
