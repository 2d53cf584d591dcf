//! What to launch, and how a launch ended.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::message::Message;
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
    /// Whether a `Cold` or `Warm` program gets no `state.json`, but stays to read its turns from stdin. It is frozen
    /// between them. Its stdout is a terminal, to which the usual libraries flush each line unasked.
    pub talks: bool,
}

impl Program {
    pub(super) fn takes_turns(&self) -> bool {
        matches!(self.mode, Mode::Cold | Mode::Warm)
    }

    pub(super) fn reads_state_file(&self) -> bool {
        self.takes_turns() && !self.talks
    }
}

/// One thing that a sandbox is asked to do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    pub ask: Ask,
    pub seed: u32,
    /// All the time that it may take.
    pub time: Duration,
    /// Whether a program that talks has to be started anew.
    pub fresh: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    /// Give the program its input. One that talks runs until it has printed a line.
    Input,
    /// Let a program that talks go on with its turn, since none of its lines was a move.
    More,
    /// Say these things to a program that talks, each once the one before has its reply.
    Messages(Vec<Message>),
    /// Collect what a [`Mode::Dialogue`] program prints before it next waits for input.
    Leftovers,
    /// End a program that talks. This alone gets no answer.
    End,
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
    /// `SEED TIME_MS` it forks, waits, and answers `WAIT_STATUS CPU_MICROSECONDS MAX_RSS`.
    Warm,
    /// It stays, and answers each line on stdin with a line on stdout.
    Dialogue,
}

/// How a launch ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signal(i32),
    /// A program that stays has given its whole reply.
    Answered,
    /// A program that talks has printed lines, which may or may not be its reply.
    Printed,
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
    #[serde(with = "Bytes")]
    pub peak_memory: Size,
    #[serde(skip)]
    pub stdout: Vec<u8>,
    #[serde(skip)]
    pub stderr: Vec<u8>,
    /// The files of [`Program::results`].
    #[serde(skip)]
    pub results: Results,
    /// Where in stdout the reply to each of [`Ask::Messages`] ends.
    pub reply_ends: Vec<usize>,
    /// The host's failures that made earlier tries of this launch void.
    pub retries: Vec<String>,
}

/// A size as the number that it is, not as people write it.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Size")]
struct Bytes(u64);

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
        let (stdout, stderr, results, reply_ends, retries) = Default::default();
        Self { ending, time, spent: None, peak_memory: Size(0), stdout, stderr, results, reply_ends, retries }
    }

    /// Adds the next step of the same turn.
    pub fn extend(&mut self, next: Self) {
        (self.ending, self.time) = (next.ending, self.time + next.time);
        self.peak_memory = self.peak_memory.max(next.peak_memory);
        self.spent = self.spent.zip(next.spent).map(|(before, now)| Spent {
            cpu: before.cpu + now.cpu,
            asleep: before.asleep + now.asleep,
            waiting: before.waiting + now.waiting,
            paused: before.paused + now.paused,
        });
        self.stdout.extend(next.stdout);
        self.stderr.extend(next.stderr);
    }

    /// The reply to each of [`Ask::Messages`], as text.
    pub fn replies(&self) -> Vec<String> {
        let starts = [0].into_iter().chain(self.reply_ends.iter().copied());
        let reply = |(start, &end)| String::from_utf8_lossy(self.stdout.get(start..end).unwrap_or_default());
        starts.zip(&self.reply_ends).map(|range| reply(range).replace("\r\n", "\n")).collect()
    }

    /// Whether the program is still there.
    pub(super) fn stays(&self) -> bool {
        matches!(self.ending, Ending::Answered | Ending::Printed)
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
