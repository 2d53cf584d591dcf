//! What to launch, and how a launch ended.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::Size;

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
    pub mode: Mode,
}

/// How a program gets its input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// It gets none, and runs once for each launch.
    #[default]
    Command,
    /// It runs once for each launch, with the path of `state.json` as its last argument.
    Cold,
    /// It is started like `Cold`, but stays. It sends a line on descriptor 3 when ready; then for each line
    /// `SEED` it forks, waits, and answers `WAIT_STATUS CPU_MICROSECONDS MAX_RSS`.
    Warm,
    /// It stays, and answers each line on stdin with a line on stdout.
    Dialogue,
}

/// How a launch ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signal(i32),
    /// A [`Mode::Dialogue`] program gave its line.
    Answered,
    Timeout,
    Memory,
    Output,
    Disk,
    Processes,
    /// It could not be executed, for this reason.
    NotStarted(String),
}

/// Files, each by its path from the top of the scratch folder.
pub type Results = Vec<(String, Vec<u8>)>;

/// One launch, from start to clearing up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    pub ending: Ending,
    /// The time charged.
    pub time: Duration,
    /// Where that time went, on a system that tells.
    pub spent: Option<Spent>,
    pub peak_memory: Size,
    #[serde(skip)]
    pub stdout: Vec<u8>,
    #[serde(skip)]
    pub stderr: Vec<u8>,
    /// The files of [`Program::results`].
    #[serde(skip)]
    pub results: Results,
    /// The host's failures that made earlier tries of this launch void.
    pub retries: Vec<String>,
}

/// What a launch did with its time.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spent {
    /// Of all its threads.
    pub cpu: Duration,
    /// While none of them wanted a core.
    pub asleep: Duration,
    /// For a core, or for pages from disk.
    pub waiting: Duration,
    /// While the host had it or its helper stopped.
    pub paused: Duration,
}

impl Launch {
    pub fn new(ending: Ending, time: Duration) -> Self {
        let (stdout, stderr, results, retries) = Default::default();
        Self { ending, time, spent: None, peak_memory: Size(0), stdout, stderr, results, retries }
    }

    /// Whether it ended as a program would that misses a file.
    pub(super) fn came_to_nothing(&self) -> bool {
        match self.ending {
            Ending::Exited(0) => self.stdout.is_empty(),
            Ending::Exited(_) | Ending::Signal(_) | Ending::NotStarted(_) => true,
            _ => false,
        }
    }
}

/// What every program may read: the system's programs and libraries, and the few settings that they need.
/// `/usr` is not granted whole, because containers keep projects in `/usr/src`.
pub fn system_paths() -> Vec<PathBuf> {
    let software = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
    let software =
        ["/", "/usr/", "/usr/local/"].into_iter().flat_map(|prefix| software.map(|name| format!("{prefix}{name}")));
    let settings = ["/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/ssl/openssl.cnf", "/nix/store"];
    let paths = software.filter(|path| path != "/share").chain(settings.map(String::from));
    paths.map(PathBuf::from).filter(|path| path.exists()).collect()
}
