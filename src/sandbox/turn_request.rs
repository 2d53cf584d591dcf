//! What a sandbox is asked to do in one turn.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::message::Message;

/// One turn of a program.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TurnRequest {
    pub exchange: Exchange,
    pub process: WhichProcess,
    pub seed: u32,
    /// The time limit for the whole turn.
    pub time: Duration,
    /// How long the program may run past `time` before it is stopped. It is not told of this.
    pub overtime: Duration,
}

impl TurnRequest {
    /// The time after which the program is stopped.
    pub fn hard_limit(&self) -> Duration {
        self.time + self.overtime
    }
}

/// What a program is given, and where its reply ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Exchange {
    /// The program gets the input. A long-lived program then runs until it prints a line, which may
    /// or may not be its move.
    Move,
    /// Each message is sent once the program has replied to the previous one.
    Messages(Vec<Message>),
    /// The program gets the input, and runs until its output ends with a line break. Unlike in the
    /// other exchanges, what it printed earlier is kept, so that the caller can tell when the
    /// program is out of step.
    Line,
}

/// Which process of a long-lived program takes a turn. Other programs always get a new process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhichProcess {
    /// A process that has not read any input yet.
    New,
    /// The process that took the last turn, if it is still alive.
    Current,
}
