//! A turn that gave no usable move.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::sandbox::Spent;
use crate::units::rough_millis;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Timeout,
    Memory,
    /// Too much printed, or too much written to the scratch folder.
    OutputLimit,
    /// Ended by a signal.
    Crash,
    ExitCode,
    NoOutput,
    BadJson,
    Schema,
    Illegal,
}

impl FaultKind {
    /// Whether a bot that lives for the match is still there after it.
    pub fn is_survived(self) -> bool {
        matches!(self, Self::BadJson | Self::Schema | Self::Illegal)
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    /// What went wrong and what to do about it.
    pub message: String,
    /// The end of what the bot printed.
    pub stdout: String,
    pub stderr: String,
}

/// Where the time of a turn with a fault went, by which a judge can tell a slow bot from a busy host.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub cpu_ms: f64,
    pub asleep_ms: f64,
    pub waiting_ms: f64,
    pub paused_ms: f64,
}

impl From<Spent> for Evidence {
    fn from(
        Spent {
            cpu,
            asleep,
            waiting,
            paused,
        }: Spent,
    ) -> Self {
        let [cpu_ms, asleep_ms, waiting_ms, paused_ms] =
            [cpu, asleep, waiting, paused].map(super::millis);
        Self {
            cpu_ms,
            asleep_ms,
            waiting_ms,
            paused_ms,
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [cpu, asleep, waiting] =
            [self.cpu_ms, self.asleep_ms, self.waiting_ms].map(rough_millis);
        write!(
            f,
            "{cpu} of CPU time, {asleep} asleep, {waiting} waiting for a core"
        )?;
        if self.paused_ms > 0.0 {
            write!(f, ", {} paused by the host", rough_millis(self.paused_ms))?;
        }
        Ok(())
    }
}
