//! Finding interpreters and compilers, and the folders that they need to read.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The `[runtimes]` table: programs to use in place of those on the `PATH`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Runtimes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub java: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub c: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpp: Option<PathBuf>,
}

/// An installed program.
#[derive(Debug, Clone)]
pub struct Runtime {
    pub path: PathBuf,
    /// What it has to read beyond the system's folders.
    pub read: Vec<PathBuf>,
}

impl Runtimes {
    /// Turns each name, or path from `base`, into the absolute path of the real program.
    ///
    /// Only this runs a chosen program outside the sandbox, to see through shims. It is for the user's own
    /// settings; those in a run folder were resolved when it was made, and may be a stranger's.
    pub fn resolve(mut self, base: &Path) -> Result<Self> {
        let chosen = [
            ("python", &mut self.python),
            ("node", &mut self.node),
            ("java", &mut self.java),
            ("c", &mut self.c),
            ("cpp", &mut self.cpp),
        ];
        for (key, slot) in chosen {
            let Some(word) = slot.take() else { continue };
            let found = if word.components().count() == 1 {
                on_path(&word)
            } else {
                std::path::absolute(base.join(&word)).ok()
            };
            let real = found.filter(|path| is_executable(path)).and_then(|path| behind_shim(key, path));
            *slot = Some(real.ok_or_else(|| {
                Error::input(format!("there is no working `{}` on this machine", word.display()))
                    .at_key(key)
                    .remedy("install it, give its full path, or remove this setting to use the usual one")
            })?);
        }
        Ok(self)
    }

    /// The program that a bot or a build means by `word`. `None` if this machine lacks it.
    pub(super) fn find(&self, word: &str) -> Option<Runtime> {
        let javac = self.java.as_ref().and_then(|java| Some(java.canonicalize().ok()?.with_file_name("javac")));
        let (key, chosen, usual): (&str, _, &[&str]) = match word {
            "python" | "python3" => ("python", &self.python, &["python3", "python"]),
            "node" => ("node", &self.node, &["node", "nodejs"]),
            "java" => ("java", &self.java, &["java"]),
            "javac" => ("javac", &javac, &["javac"]),
            "rustc" => ("rust", &None, &["rustc"]),
            "cc" => ("c", &self.c, &["cc", "gcc", "clang"]),
            "c++" => ("cpp", &self.cpp, &["c++", "g++", "clang++"]),
            _ => ("", &None, &[]),
        };
        // A `#!` line may name a folder of the student's machine.
        let named = || {
            Some(PathBuf::from(word))
                .filter(|it| it.is_absolute() && is_executable(it))
                .or_else(|| on_path(Path::new(word).file_name()?.as_ref()))
        };
        let path = match chosen.clone().filter(|path| path.is_absolute() && is_executable(path)) {
            Some(path) => path,
            None if usual.is_empty() => named()?,
            None => usual.iter().find_map(|name| behind_shim(key, on_path(name.as_ref())?))?,
        };
        Some(Runtime { read: needs(&path), path })
    }
}

pub(super) fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let search = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    std::env::split_paths(&search)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|path| is_executable(path))
}

/// The interpreter itself: pyenv's or asdf's shim would cost more than the turn, and need the user's home.
fn behind_shim(key: &str, path: PathBuf) -> Option<PathBuf> {
    let question: &[&str] = match key {
        "python" => &["-I", "-c", "import sys; print(sys.executable)"],
        "node" => &["-p", "process.execPath"],
        "rust" => &["--print", "sysroot"],
        _ => return Some(path),
    };
    let answer = Command::new(&path).args(question).stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
    Some(PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim_end()))
        .map(|real| if key == "rust" { real.join("bin/rustc") } else { real })
        .filter(|real| real.is_absolute() && is_executable(real))
}

/// The program, and the parts of its installation and of its virtual environment that hold software.
/// Never a whole prefix: a virtual environment may be the very folder that holds the submissions.
fn needs(program: &Path) -> Vec<PathBuf> {
    const PARTS: [&str; 8] = ["bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg"];
    let prefix =
        |program: &Path| Some(program.parent().filter(|folder| folder.ends_with("bin"))?.parent()?.to_path_buf());
    let real = program.canonicalize().unwrap_or_else(|_| program.into());
    let mut prefixes: Vec<PathBuf> = prefix(&real).into_iter().collect();
    // Each link on the way has to be there too.
    let mut read: Vec<PathBuf> = std::iter::successors(Some(program.to_path_buf()), |link| {
        fs::read_link(link).ok().filter(|to| to.is_absolute())
    })
    .take(40)
    .collect();
    if let Some(venv) = prefix(program)
        && let Ok(settings) = fs::read_to_string(venv.join("pyvenv.cfg"))
    {
        let base = settings.lines().find_map(|line| line.strip_prefix("home")?.trim_start().strip_prefix('='));
        prefixes.extend(base.and_then(|folder| prefix(&Path::new(folder.trim()).join("python"))));
        prefixes.push(venv);
    }
    prefixes.retain(|prefix| Some(prefix) != std::env::home_dir().as_ref());
    read.extend(prefixes.iter().flat_map(|prefix| PARTS.map(|part| prefix.join(part))));
    read.push(real);
    // Debian keeps these runtimes' settings in /etc, behind links.
    read.extend(["/etc/java*", "/etc/python*", "/etc/perl"].into_iter().flat_map(glob::glob).flatten().flatten());
    read.retain(|path| path.exists());
    read
}
