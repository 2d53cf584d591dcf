//! What a bot may use in a turn, which the sandbox enforces, and how often it may fault, which the referee does.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::units::{Size, Time};

/// The `[limits]` table of a tournament file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The time for one turn, as `clock` counts it.
    pub move_time: Time,
    /// The resident memory of all the bot's processes.
    pub memory: Size,
    /// What it may print in a turn, stdout and stderr together.
    pub output: Size,
    /// What it may write to its scratch folder.
    pub disk: Size,
    /// Its processes and threads at any one time.
    pub processes: usize,
    /// The stack of each of its processes, if not the usual 8 MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<Size>,
    /// Whether the scratch folder lasts for the match, not just the turn.
    pub keep_scratch: bool,
    /// How time is counted.
    pub clock: Clock,
    /// The number of faults in one match at which a bot forfeits it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_faults: Option<usize>,
}

/// How a turn's time is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Clock {
    /// CPU time of all threads, plus time asleep. Waiting for a core is free.
    Fair,
    /// From launch to exit.
    Wall,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_time: Time(Duration::from_secs(3)),
            memory: Size::mib(512),
            output: Size::mib(1),
            disk: Size::mib(16),
            processes: 64,
            stack: None,
            keep_scratch: false,
            clock: Clock::Fair,
            max_faults: None,
        }
    }
}

impl Limits {
    pub(crate) const LONGEST_TURN: Time = Time(Duration::from_secs(24 * 3600));
    pub(crate) const USUAL_STACK: Size = Size::mib(8);

    /// What the kernel lets a program write: a page over `disk`, so that one which fills it is seen to have passed it.
    pub(crate) fn capacity(&self) -> u64 {
        self.disk.0 + 4096
    }

    /// The files and folders that a program may add to its scratch folder: one for each page of `disk`, within bounds.
    pub(crate) fn most_files(&self) -> usize {
        (self.disk.0 / 4096).clamp(4096, 32_768) as usize
    }

    /// The wall time at which a turn ends whatever the fair clock says.
    pub(crate) fn wall_cap(&self) -> Duration {
        self.move_time.0 * 20 + Duration::from_secs(2)
    }

    /// Refuses limits under which no bot could run, or that the referee cannot keep.
    pub(crate) fn validate(&self) -> Result<()> {
        fn within<T: PartialOrd + std::fmt::Display>(key: &str, value: T, least: T, most: T) -> Result<()> {
            if least <= value && value <= most {
                return Ok(());
            }
            Err(Error::input(format!("{key} cannot be {value}"))
                .at_key(key)
                .remedy(format!("choose from {least} to {most}")))
        }
        within("move_time", self.move_time, Time(Duration::from_millis(10)), Self::LONGEST_TURN)?;
        within("memory", self.memory, Size::mib(16), Size::mib(1 << 20))?;
        within("output", self.output, Size::kib(1), Size::mib(64))?;
        within("disk", self.disk, Size::kib(4), Size::mib(16 << 10))?;
        within("processes", self.processes, 1, 1024)?;
        within("stack", self.stack.unwrap_or(Self::USUAL_STACK), Size::mib(1), Size::mib(1024))?;
        within("max_faults", self.max_faults.unwrap_or(1), 1, 1_000_000)
    }
}
