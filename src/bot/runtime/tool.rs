//! The description of an installed program that a toolchain uses.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::search::{ask, is_executable, without_dots};
use crate::error::Result;

pub struct ToolSpec {
    /// Its key in `[runtimes]`.
    pub key: &'static str,
    /// Its names on the `PATH`, in search order.
    pub names: &'static [&'static str],
    /// Names of other implementations, such as `pypy`.
    pub alternatives: &'static [&'static str],
    /// The tool that it is installed next to, and chosen with.
    pub beside: Option<&'static ToolSpec>,
    pub shim: Option<Shim>,
    /// What it reads in its prefix, other than the usual folders of software.
    pub parts: &'static [&'static str],
    /// Patterns for what it reads in `/etc`.
    pub settings: &'static [&'static str],
    /// The variable through which a cluster's modules give it packages.
    pub packages: Option<&'static str>,
    /// The variable that tells a build where it is.
    pub variable: Option<&'static str>,
    pub env: &'static [(&'static str, &'static str)],
    /// Whether it cannot start without `/proc/self/maps`.
    pub reads_its_map: bool,
    /// The arguments that make it print its version.
    pub version: &'static [&'static str],
    pub minimum_version: MinimumVersion,
}

/// How to ask a version manager's shim for the path of the real program.
pub struct Shim {
    pub arguments: &'static [&'static str],
    /// Appended to the shim's answer to get the path.
    pub suffix: &'static str,
    /// Whether a file in the current folder may choose the version. It is false if such a file
    /// could name any program.
    pub uses_current_folder: bool,
}

/// The oldest version of a tool that Botbout can use.
pub enum MinimumVersion {
    Any,
    Version(u32, u32),
    /// The tool must succeed with these arguments. The text describes the oldest versions that do.
    Accepts(&'static [&'static str], &'static str),
}

impl ToolSpec {
    pub const fn new(key: &'static str, names: &'static [&'static str]) -> Self {
        Self {
            key,
            names,
            alternatives: &[],
            beside: None,
            shim: None,
            parts: &[],
            settings: &[],
            packages: None,
            variable: None,
            env: &[],
            reads_its_map: false,
            version: &["--version"],
            minimum_version: MinimumVersion::Any,
        }
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Whether the file behind `path` is named like this tool, as `x86_64-linux-gnu-gcc-12` and
    /// `pypy3.9` are.
    pub(in crate::bot) fn could_be(&self, path: &Path) -> bool {
        let real = path
            .canonicalize()
            .ok()
            .filter(|_| path.is_absolute())
            .unwrap_or_default();
        self.could_be_called(&real.file_name().unwrap_or_default().to_string_lossy())
    }

    pub(in crate::bot) fn could_be_called(&self, name: &str) -> bool {
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic() && c != '+');
        words.any(|word| self.names.contains(&word) || self.alternatives.contains(&word))
    }

    pub(in crate::bot) fn next_to(&self, other: &Path) -> Option<PathBuf> {
        Some(other.canonicalize().ok()?.with_file_name(self.name()))
            .filter(|path| is_executable(path))
    }
}

/// The real program behind `path`. The shim of pyenv, asdf or rustup would take longer than the
/// turn, and needs the user's home folder.
pub fn behind_shim(
    tool: &ToolSpec,
    path: PathBuf,
    libraries: &[PathBuf],
) -> Result<Option<PathBuf>> {
    let Some(shim) = &tool.shim else {
        return Ok(Some(path));
    };
    let mut command = Command::new(&path);
    command.args(shim.arguments).envs(tool.env.iter().copied());
    if let Some(libraries) = std::env::join_paths(libraries)
        .ok()
        .filter(|it| !it.is_empty())
    {
        command.env("LD_LIBRARY_PATH", libraries);
    }
    if !shim.uses_current_folder {
        command.current_dir("/");
    }
    // A shim that fails prints nothing, and the suffix alone would be a path too.
    let answer = ask(&mut command)?.filter(|answer| !answer.trim().is_empty());
    Ok(answer
        .map(|answer| format!("{}{}", answer.trim_end(), shim.suffix))
        .and_then(|real| without_dots(real.as_ref()))
        .filter(|real| is_executable(real)))
}

/// The first two numbers of the first dotted number in `line`.
pub fn version_number(line: &str) -> Option<(u32, u32)> {
    line.split(|c: char| !c.is_ascii_digit() && c != '.')
        .find_map(|word| {
            let mut numbers = word.split('.').map(str::parse);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        })
}
