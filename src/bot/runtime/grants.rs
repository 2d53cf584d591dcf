//! What an installed program may read: only folders that hold software, whoever named them.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Installation, Runtime, Tool, is_executable, toolchain, without_dots};
use crate::sandbox::system_paths;

const LIBRARY_FOLDERS: [&str; 3] = ["lib", "lib64", "lib32"];
/// Never a whole prefix: a virtual environment may be the very folder that holds the submissions.
const PARTS: [&str; 6] = ["bin", "lib", "lib64", "lib32", "libexec", "include"];

pub(super) fn of(installation: &Installation, tool: Option<&Tool>) -> Runtime {
    let path = installation.path.clone();
    let real = path.canonicalize().unwrap_or_else(|_| path.clone());
    let own_parts = tool.map_or(&[][..], |tool| tool.beside.unwrap_or(tool).parts);
    let mut read = vec![path.clone(), real.clone()];
    match prefix(&real) {
        Some(prefix) => read.extend(parts(prefix, PARTS.iter().chain(own_parts))),
        None => read.extend(parts(real.parent().unwrap_or(&real), own_parts)),
    }
    if let Some(venv) = prefix(&path)
        && let Ok(settings) = fs::read_to_string(venv.join("pyvenv.cfg"))
    {
        let home = settings
            .lines()
            .find_map(|line| line.strip_prefix("home")?.trim_start().strip_prefix('='));
        let base = home.and_then(|home| without_dots(home.trim().as_ref()));
        let python = base
            .iter()
            .flat_map(|base| toolchain::PYTHON.names.iter().map(|name| base.join(name)));
        let python = python
            .into_iter()
            .find(|it| is_executable(it) && toolchain::PYTHON.could_be(it));
        read.extend(
            python
                .as_deref()
                .and_then(prefix)
                .into_iter()
                .flat_map(|base| parts(base, &PARTS)),
        );
        read.extend(parts(venv, PARTS.iter().chain(&["pyvenv.cfg"])));
    }
    // A compiler finds its assembler and linker beside it.
    let mut search: Vec<_> = path
        .parent()
        .map(|folder| ("PATH", folder.into()))
        .into_iter()
        .collect();
    let fitting = |folders: &[PathBuf], fits: fn(&Path) -> bool| {
        folders
            .iter()
            .filter_map(|it| without_dots(it))
            .filter(|it| fits(it))
            .collect::<Vec<_>>()
    };
    for folder in fitting(&installation.libraries, holds_libraries) {
        let sibling = folder
            .parent()
            .filter(|_| LIBRARY_FOLDERS.iter().any(|name| folder.ends_with(name)));
        let software = sibling
            .map(|prefix| parts(prefix, &PARTS))
            .unwrap_or_default();
        search.extend(
            software
                .iter()
                .filter(|it| it.ends_with("bin"))
                .map(|it| ("PATH", it.clone())),
        );
        read.extend(if software.contains(&folder) {
            software
        } else {
            shared_libraries(&folder).collect()
        });
        search.push(("LD_LIBRARY_PATH", folder));
    }
    if let Some(variable) = tool.and_then(|tool| tool.packages) {
        let packages = fitting(&installation.packages, holds_packages);
        read.extend(packages.clone());
        search.extend(packages.into_iter().map(|folder| (variable, folder)));
    }
    // All runtimes', since a script may start any of the system's.
    let settings = toolchain::tools().flat_map(|tool| tool.settings);
    read.extend(
        settings
            .flat_map(|pattern| glob::glob(pattern))
            .flatten()
            .flatten(),
    );
    Runtime { path, read, search }
}

fn prefix(program: &Path) -> Option<&Path> {
    program
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()
}

/// Those of `names` that `prefix` has, but for links that lead out of it. A home folder is no prefix.
fn parts<'a>(prefix: &Path, names: impl IntoIterator<Item = &'a &'a str>) -> Vec<PathBuf> {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let Some(real) = prefix
        .canonicalize()
        .ok()
        .filter(|real| Some(real) != home.as_ref())
    else {
        return Vec::new();
    };
    let is_inside = |part: &PathBuf| {
        part.canonicalize()
            .is_ok_and(|part| part != real && part.starts_with(&real))
    };
    names
        .into_iter()
        .map(|name| prefix.join(name))
        .filter(is_inside)
        .collect()
}

fn shared_libraries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_library = |real: PathBuf| {
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        real.is_file() && name.split('.').skip(1).any(|extension| extension == "so")
    };
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    files.filter(move |path| path.canonicalize().is_ok_and(is_library))
}

pub(super) fn holds_libraries(folder: &Path) -> bool {
    shared_libraries(folder).next().is_some()
}

pub(super) fn holds_packages(folder: &Path) -> bool {
    folder
        .canonicalize()
        .is_ok_and(|it| it.ends_with("site-packages") || it.ends_with("dist-packages"))
}

/// Whether it is part of the system, which needs no help to find its libraries.
pub(super) fn is_system(path: &Path) -> bool {
    let is_local = |real: &Path| real.starts_with("/usr/local");
    path.canonicalize()
        .is_ok_and(|real| !is_local(&real) && system_paths().iter().any(|it| real.starts_with(it)))
}
