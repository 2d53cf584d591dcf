//! Host failures, and the one loop that retries work after them.

use std::time::{Duration, Instant};
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::{Launch, interrupt};
use crate::error::{Error, Result};

/// How many times a turn or a match is attempted.
pub const TRIES: usize = 4;

/// Why a launch says nothing about the program.
#[derive(Debug, Serialize, Deserialize)]
pub enum HostFailure {
    /// The wall cap was reached before the program had used its time.
    Starved(Box<Launch>),
    /// The helper or the warm interpreter died.
    HelperDied,
    /// Files that the program cannot touch have disappeared, so a cleaner of temporary files must
    /// have removed them.
    FilesLost,
    Other(String),
}

impl fmt::Display for HostFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Starved(_) => "the host gave the bot too little CPU time",
            Self::HelperDied => "the launcher died",
            Self::FilesLost => "temporary files were removed while they were in use",
            Self::Other(why) => why,
        })
    }
}

impl From<io::Error> for HostFailure {
    fn from(error: io::Error) -> Self {
        Self::Other(crate::text::os_error(&error))
    }
}

/// Retries `work` after each [transient](Error::transient) error, for at most [`TRIES`] attempts.
/// `work` is given the causes of the failures so far.
pub fn with_recovery<T>(mut work: impl FnMut(&[String]) -> Result<T>) -> Result<T> {
    let mut failures = Vec::new();
    while failures.len() < TRIES {
        if !failures.is_empty() {
            // A shortage of memory or descriptors may need a moment to pass.
            std::thread::sleep(Duration::from_millis(25 << failures.len()));
        }
        match work(&failures) {
            Err(error) if error.is_transient() => failures.push(error.cause().to_owned()),
            result => return result,
        }
        interrupt::check()?;
    }

    failures.dedup();
    let cause = format!(
        "this machine cannot launch programs, which is no bot's fault: {}",
        failures.join("; ")
    );
    Err(Error::host(cause)
        .remedy("free some memory, disk space, processes or file descriptors, or use fewer --jobs"))
}

/// Whether a busy thread gets a fifth of a core. This is the control experiment for a turn that was
/// starved while it ran alone. Staying within the wall cap takes only a twentieth of a core, so if
/// this passes, the bot starved itself.
pub fn host_has_spare_cpu() -> bool {
    const WINDOW: Duration = Duration::from_millis(500);
    let cpu_time = || {
        nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID
            .now()
            .map_or(Duration::ZERO, Duration::from)
    };

    let started = Instant::now();
    let cpu_before = cpu_time();
    while started.elapsed() < WINDOW {
        std::hint::spin_loop();
    }
    cpu_time() - cpu_before > started.elapsed() / 5
}
