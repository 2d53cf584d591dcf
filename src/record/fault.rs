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
    /// Killed by a signal.
    Crash,
    ExitCode,
    NoOutput,
    BadJson,
    Schema,
    Illegal,
}

impl FaultKind {
    /// Whether a long-lived bot's process is still running after it.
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
    /// Where the bot was when it timed out: one call per line, innermost first, such as
    /// `think() at bot.py:3`. It is as private as `stderr`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stack: String,
}

impl Fault {
    /// Removes everything but the kind and the message.
    pub fn clear_output(&mut self) {
        self.stdout = String::new();
        self.stderr = String::new();
        self.stack = String::new();
    }
}

/// How the time of a faulty turn was spent. It lets a judge tell a slow bot from a busy host.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TimeEvidence {
    pub cpu_ms: f64,
    pub asleep_ms: f64,
    pub waiting_ms: f64,
    pub paused_ms: f64,
}

impl From<Spent> for TimeEvidence {
    fn from(spent: Spent) -> Self {
        Self {
            cpu_ms: super::millis(spent.cpu),
            asleep_ms: super::millis(spent.asleep),
            waiting_ms: super::millis(spent.waiting),
            paused_ms: super::millis(spent.paused),
        }
    }
}

impl fmt::Display for TimeEvidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cpu = rough_millis(self.cpu_ms);
        let asleep = rough_millis(self.asleep_ms);
        let waiting = rough_millis(self.waiting_ms);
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
