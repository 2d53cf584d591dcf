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
    /// All the time that it may take.
    pub time: Duration,
}

/// What a program is given, and where its reply ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Exchange {
    /// It gets the input. A long-lived program then runs until it prints a line, which may or may not be its move.
    Move,
    /// It is sent each message once the one before has its reply.
    Messages(Vec<Message>),
    /// It gets the input, and runs until its output ends with a line break. Unlike in the other two, what it printed
    /// beforehand is kept, so that the caller can tell when it is out of step.
    Line,
}

/// Which process of a long-lived program takes a turn. Any other program gets a new one each time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhichProcess {
    /// One that has read no input yet.
    New,
    /// The one that took the last turn, if it is still alive.
    Current,
}
