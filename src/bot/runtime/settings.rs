//! The `[runtimes]` table, and resolving its entries to real programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::installation::Installation;
use super::search::{absolute_from, ask, is_executable, listed_in, locate, without_dots};
use super::tool::{ToolSpec, behind_shim};
use super::tools::keyed_tools;
use super::{grants, trust};
use crate::error::{Error, Result};

/// Programs to use instead of those on the `PATH`, by their [`ToolSpec::key`]. This is the
/// `[runtimes]` table, or what a run has recorded. A run may also record other programs, by name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Runtimes(pub(in crate::bot) BTreeMap<String, RuntimeSetting>);

/// One entry of [`Runtimes`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a runtime is a name, a path, or a table of `path`, `libraries` and `packages`"
)]
pub enum RuntimeSetting {
    Path(PathBuf),
    Table(Installation),
}

impl Runtimes {
    /// Turns each name, or path from `base`, into the absolute path of the real program, and notes
    /// what it needs.
    ///
    /// This is the only place where a chosen program runs outside the sandbox, to see through
    /// shims. It is for the user's own settings. Those in a run folder were resolved when the run
    /// was created.
    pub fn resolve(self, base: &Path) -> Result<Self> {
        let resolve = |(key, choice): (String, RuntimeSetting)| {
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

    /// Like [`Self::resolve`], for someone else's table. A program that this machine lacks falls
    /// back to the default, and its key is passed to `missing`.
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

    /// The entries whose keys are wanted.
    pub fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut wanted = self.clone();
        wanted.0.retain(|key, _| is_wanted(key));
        wanted
    }

    /// These entries, plus those of `others` that have other keys.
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

impl RuntimeSetting {
    pub fn installation(&self) -> Installation {
        match self {
            Self::Path(path) => Installation::at(path.clone()),
            Self::Table(installation) => installation.clone(),
        }
    }

    /// The same setting with absolute paths, and with the real program in place of a shim.
    pub fn resolve(&self, tool: &ToolSpec, base: &Path) -> Result<Self> {
        let written = self.installation();
        let resolve_folders =
            |key: &str, paths: &[PathBuf], fits: fn(&Path) -> bool, wanted: &str| {
                let mut folders = Vec::new();
                for path in paths {
                    let Some(folder) = absolute_from(base, path).filter(|it| fits(it)) else {
                        let cause =
                            format!("`{}` in `{key}` is not a folder {wanted}", path.display());
                        return Err(Error::input(cause).remedy("check the path"));
                    };
                    folders.push(folder);
                }
                Ok(folders)
            };
        let libraries = resolve_folders(
            "libraries",
            &written.libraries,
            grants::holds_libraries,
            "of shared libraries",
        )?;
        let packages = resolve_folders(
            "packages",
            &written.packages,
            grants::holds_packages,
            "called site-packages",
        )?;

        let real = match locate(&written.path, base) {
            Some(path) if is_executable(&path) => behind_shim(tool, path, &libraries)?,
            _ => None,
        };
        let Some(path) = real else {
            let name = written.path.display();
            let cause = format!("there is no working `{name}` on this machine");
            let remedy =
                "install it, give its full path, or remove this setting to use the default one";
            return Err(Error::input(cause).remedy(remedy));
        };
        if !tool.could_be(&path) {
            trust::remember(&path);
        }

        let mut installation = Installation {
            path,
            libraries,
            packages,
        };
        if matches!(self, Self::Path(_)) && !grants::is_system(&installation.path) {
            add_detected_folders(&mut installation, tool)?;
        }
        if installation.libraries.is_empty() && installation.packages.is_empty() {
            return Ok(Self::Path(installation.path));
        }
        Ok(Self::Table(installation))
    }
}

/// Adds the libraries and packages that a program needs from other prefixes. A loaded cluster
/// module lists them in environment variables, and Spack's programs link to them directly.
fn add_detected_folders(installation: &mut Installation, tool: &ToolSpec) -> Result<()> {
    let real = installation.path.canonicalize().ok();
    let own_prefix = real.as_deref().and_then(|real| real.parent()?.parent());
    let printed = ask(Command::new("ldd").arg(&installation.path))?.unwrap_or_default();
    let linked = printed
        .split_whitespace()
        .filter_map(|word| without_dots(Path::new(word).parent()?))
        .filter(|folder| folder.parent() != own_prefix);
    for folder in listed_in("LD_LIBRARY_PATH").into_iter().chain(linked) {
        let is_needed = grants::holds_libraries(&folder) && !grants::is_system(&folder);
        if is_needed && !installation.libraries.contains(&folder) {
            installation.libraries.push(folder);
        }
    }

    if let Some(variable) = tool.packages {
        let mut packages = listed_in(variable);
        packages.retain(|folder| grants::holds_packages(folder));
        installation.packages.extend(packages);
    }
    Ok(())
}
