//! A turn that gave no usable move.

use std::fmt;

use serde::{Deserialize, Serialize};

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
