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
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Files to link into the scratch folder, where the program starts, so that relative paths find them.
    pub links: Vec<PathBuf>,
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

/// One launch, from start to clearing up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    pub ending: Ending,
    /// The time charged.
    pub time: Duration,
    pub peak_memory: Size,
    #[serde(skip)]
    pub stdout: Vec<u8>,
    #[serde(skip)]
    pub stderr: Vec<u8>,
    /// The host's failures that made earlier tries of this launch void.
    #[serde(skip)]
    pub retries: Vec<String>,
}

impl Launch {
    pub fn new(ending: Ending, time: Duration) -> Self {
        Self { ending, time, peak_memory: Size(0), stdout: Vec::new(), stderr: Vec::new(), retries: Vec::new() }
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
