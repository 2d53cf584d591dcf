//! The host's failures, and the one loop that does work again after them.

use std::time::{Duration, Instant};
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::{Launch, interrupt};
use crate::error::{Error, Result};

/// How often a turn or a match is tried.
pub const TRIES: usize = 4;

/// Why a launch says nothing about the program.
#[derive(Debug, Serialize, Deserialize)]
pub enum HostFailure {
    /// The wall cap came before the program had used its time.
    Starved(Box<Launch>),
    /// The helper or the warm interpreter went away.
    HelperDied,
    /// Files that the program cannot touch have gone, so a cleaner of temporary files has been at work.
    FilesLost,
    Other(String),
}

impl HostFailure {
    /// What the program did before the failure was seen, if that may yet count.
    pub fn launch(&self) -> Option<&Launch> {
        if let Self::Starved(launch) = self {
            Some(launch)
        } else {
            None
        }
    }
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

/// Does `work` again after each [transient](Error::transient) error, up to [`TRIES`] times in all.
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

/// The control for a turn that was starved while it ran alone: whether a busy thread gets a fifth of a core.
/// The wall cap needs only a twentieth, so if it does, the bot starved itself.
pub fn host_has_a_core_to_give() -> bool {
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
