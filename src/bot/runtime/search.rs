//! Looking for programs on this machine, and running one outside the sandbox to query it.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use crate::error::{Error, Result};

/// Where programs are, whatever the `PATH` says.
pub const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// A cluster's file server can take this long to wake.
const PROBE_TIMEOUT: Duration = Duration::from_secs(20);

/// The program that a user means by a name on the `PATH`, or by a path from `base`.
pub fn locate(word: &Path, base: &Path) -> Option<PathBuf> {
    if word.components().count() == 1 {
        return on_path(word.as_ref());
    }
    absolute_from(base, word)
}

/// The absolute path that `path` means from `base`, with no `..`.
pub fn absolute_from(base: &Path, path: &Path) -> Option<PathBuf> {
    without_dots(&std::path::absolute(base.join(path)).ok()?)
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

/// An absolute path with no `..`. Its last part is not followed: a virtual environment's Python is
/// a link.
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
pub fn listed_in(variable: &str) -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os(variable).unwrap_or_default())
        .filter_map(|it| without_dots(&it))
        .collect()
}

pub fn search_folders() -> Vec<PathBuf> {
    listed_in("PATH")
        .into_iter()
        .chain(SYSTEM_FOLDERS.map(PathBuf::from))
        .collect()
}

pub fn on_path(name: &OsStr) -> Option<PathBuf> {
    search_folders()
        .into_iter()
        .map(|folder| folder.join(name))
        .find(|path| is_executable(path))
}

/// What a program of this machine prints, if it starts.
pub fn ask(command: &mut Command) -> Result<Option<String>> {
    match crate::command::output(command, PROBE_TIMEOUT) {
        Ok(output) => Ok(String::from_utf8(output.stdout).ok()),
        Err(error) if error.kind() == io::ErrorKind::TimedOut => {
            let cause = format!("{} hangs: {error}", command.get_program().display());
            Err(Error::host(cause).remedy("fix it, or name another in [runtimes]"))
        }
        Err(_) => Ok(None),
    }
}
