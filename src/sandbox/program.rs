//! What to launch: the program, how its processes start, and how long they live.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The environment variable that holds a turn's seed.
pub const SEED_VARIABLE: &str = "BOTBOUT_SEED";

/// A program and all that it may touch beyond [`system_paths`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Program {
    /// The executable's absolute path, then its arguments.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// What it may read. Nothing of the host's can be granted for writing.
    pub read: Vec<PathBuf>,
    /// A folder that it may read, and that its scratch folder is a writable copy of. Where `argv` or `env` name a path
    /// in this folder, it is given the copy's.
    pub files: Option<PathBuf>,
    /// Where it starts, from the top of the scratch folder.
    pub start_in: PathBuf,
    /// Paths, whole or from the top of the scratch folder, that it also finds by their last part where it starts.
    pub links: Vec<PathBuf>,
    /// Files and folders, from the top of the scratch folder, to bring back as [`Launch::results`] if it exits with 0.
    /// One that ends in `/` is made before it starts.
    pub results: Vec<String>,
    /// Whether its first process must be able to read `/proc/self/maps`, which Landlock otherwise hides.
    pub reads_its_map: bool,
    /// Whether it is one of Botbout's own commands. See [`is_inside_a_submission`](super::is_inside_a_submission).
    pub is_botbout: bool,
    pub start: Start,
    pub lifetime: Lifetime,
}

/// How a program's process starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// The helper executes `argv`.
    #[default]
    Exec,
    /// `argv` is an interpreter that the helper executes once, and that forks each process.
    WarmFork,
}

/// How long a program's process lives, and so how it gets its input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifetime {
    /// It gets no input and runs until it exits, as a build does.
    #[default]
    Command,
    /// It gets the path of `state.json` as its last argument, and runs until it exits.
    Turn,
    /// It reads its turns from stdin, and is frozen between them.
    LongLived(Stdout),
}

/// What a long-lived program's stdout is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stdout {
    Pipe,
    /// For a program that would buffer a pipe: C's and Python's libraries flush each line to a terminal.
    Terminal,
}

impl Lifetime {
    pub(super) fn is_long(self) -> bool {
        matches!(self, Self::LongLived(_))
    }
}

/// What every program may read: the system's programs and libraries, and the few settings that they need.
/// `/usr` is not granted whole, because containers keep projects in `/usr/src`.
pub fn system_paths() -> Vec<PathBuf> {
    let software = [
        "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share",
    ];
    let software = ["/", "/usr/", "/usr/local/"]
        .into_iter()
        .flat_map(|prefix| software.map(|name| format!("{prefix}{name}")));
    let settings = [
        "/etc/ld.so.cache",
        "/etc/alternatives",
        "/etc/localtime",
        "/etc/ssl/openssl.cnf",
        "/nix/store",
    ];
    let paths = software
        .filter(|path| path != "/share")
        .chain(settings.map(String::from));
    paths
        .map(PathBuf::from)
        .filter(|path| path.exists())
        .collect()
}
