//! What an installed program may read. Only folders that hold software are granted, whoever named
//! them.

use std::fs;
use std::path::{Path, PathBuf};

use super::installation::Installation;
use super::search::{is_executable, without_dots};
use super::tool::ToolSpec;
use super::tools::{PYTHON, all_tools};
use crate::sandbox::system_paths;

const LIBRARY_FOLDERS: [&str; 3] = ["lib", "lib64", "lib32"];
/// Never a whole prefix: a virtual environment may be the very folder that holds the submissions.
const PARTS: [&str; 6] = ["bin", "lib", "lib64", "lib32", "libexec", "include"];

/// An installed program, and what a sandbox must provide for it.
#[derive(Debug, Clone)]
pub struct Runtime {
    pub path: PathBuf,
    /// What the program has to read outside the system's folders.
    pub read: Vec<PathBuf>,
    /// The folders that it needs in each search path, such as `PATH`.
    pub search: Vec<(&'static str, PathBuf)>,
}

/// The runtime for an installed program, which may be a known `tool`.
pub fn of(installation: &Installation, tool: Option<&ToolSpec>) -> Runtime {
    let path = &installation.path;
    let real = path.canonicalize().unwrap_or_else(|_| path.clone());
    let mut runtime = Runtime {
        path: path.clone(),
        read: vec![path.clone(), real.clone()],
        search: Vec::new(),
    };

    let own_parts = tool.map_or(&[][..], |tool| tool.beside.unwrap_or(tool).parts);
    runtime.read.extend(match prefix(&real) {
        Some(prefix) => parts(prefix, PARTS.iter().chain(own_parts)),
        None => parts(real.parent().unwrap_or(&real), own_parts),
    });
    runtime.add_virtual_environment(path);
    // A compiler finds its assembler and linker beside it.
    if let Some(folder) = path.parent() {
        runtime.search.push(("PATH", folder.into()));
    }

    let libraries = installation
        .libraries
        .iter()
        .filter_map(|it| without_dots(it));
    for folder in libraries.filter(|it| holds_libraries(it)) {
        runtime.add_libraries(folder);
    }
    if let Some(variable) = tool.and_then(|tool| tool.packages) {
        let packages = installation
            .packages
            .iter()
            .filter_map(|it| without_dots(it));
        for folder in packages.filter(|it| holds_packages(it)) {
            runtime.read.push(folder.clone());
            runtime.search.push((variable, folder));
        }
    }

    // A script may start any of the system's runtimes, so it gets the settings of all of them.
    for pattern in all_tools().flat_map(|tool| tool.settings) {
        if let Ok(paths) = glob::glob(pattern) {
            runtime.read.extend(paths.flatten());
        }
    }
    runtime
}

impl Runtime {
    pub fn at(path: PathBuf, tool: Option<&ToolSpec>) -> Self {
        of(&Installation::at(path), tool)
    }

    /// If `program` is in a Python virtual environment, grants that and the Python that it is based
    /// on.
    fn add_virtual_environment(&mut self, program: &Path) {
        let Some(venv) = prefix(program) else { return };
        let Ok(settings) = fs::read_to_string(venv.join("pyvenv.cfg")) else {
            return;
        };
        if let Some(python) = base_python(&settings)
            && let Some(base) = prefix(&python)
        {
            self.read.extend(parts(base, &PARTS));
        }
        self.read
            .extend(parts(venv, PARTS.iter().chain(&["pyvenv.cfg"])));
    }

    /// Grants a folder of shared libraries. If it is a prefix's `lib`, grants the prefix's other
    /// software too.
    fn add_libraries(&mut self, folder: PathBuf) {
        let is_lib = LIBRARY_FOLDERS.iter().any(|name| folder.ends_with(name));
        let software = match folder.parent() {
            Some(prefix) if is_lib => parts(prefix, &PARTS),
            _ => Vec::new(),
        };
        for bin in software.iter().filter(|part| part.ends_with("bin")) {
            self.search.push(("PATH", bin.clone()));
        }
        if software.contains(&folder) {
            self.read.extend(software);
        } else {
            self.read.extend(shared_libraries(&folder));
        }
        self.search.push(("LD_LIBRARY_PATH", folder));
    }
}

/// The Python in the `home` folder that a `pyvenv.cfg` names.
fn base_python(settings: &str) -> Option<PathBuf> {
    let home = settings
        .lines()
        .find_map(|line| line.strip_prefix("home")?.trim_start().strip_prefix('='))?;
    let home = without_dots(home.trim().as_ref())?;
    let mut paths = PYTHON.names.iter().map(|name| home.join(name));
    paths.find(|path| is_executable(path) && PYTHON.could_be(path))
}

fn prefix(program: &Path) -> Option<&Path> {
    program
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()
}

/// Those of `names` that exist in `prefix`, except for links that lead out of it. The home folder
/// never counts as a prefix.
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

pub fn holds_libraries(folder: &Path) -> bool {
    shared_libraries(folder).next().is_some()
}

pub fn holds_packages(folder: &Path) -> bool {
    folder
        .canonicalize()
        .is_ok_and(|it| it.ends_with("site-packages") || it.ends_with("dist-packages"))
}

/// Whether a path is part of the operating system, which finds its libraries without help.
pub fn is_system(path: &Path) -> bool {
    let is_local = |real: &Path| real.starts_with("/usr/local");
    path.canonicalize()
        .is_ok_and(|real| !is_local(&real) && system_paths().iter().any(|it| real.starts_with(it)))
}
