//! The result of running a program for one turn.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::Size;

/// How a launch ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signal(i32),
    /// A long-lived program has given its whole reply.
    Answered,
    /// A long-lived program has printed lines, which may or may not be its reply.
    Printed,
    Timeout,
    Memory,
    Output,
    Disk,
    Processes,
    /// It could not be executed, for this reason.
    NotStarted(String),
}

/// Files and their contents. Each path is relative to the scratch folder.
pub type ResultFiles = Vec<(String, Vec<u8>)>;

/// One launch, from start to clean-up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    pub ending: Ending,
    /// The time charged.
    pub time: Duration,
    /// The breakdown of that time, on systems that report it.
    pub spent: Option<Spent>,
    #[serde(with = "SizeInBytes")]
    pub peak_memory: Size,
    #[serde(skip)]
    pub stdout: Vec<u8>,
    #[serde(skip)]
    pub stderr: Vec<u8>,
    /// The files of [`Program::results`](super::Program::results).
    #[serde(skip)]
    pub results: ResultFiles,
    /// The offset in stdout at which each reply to
    /// [`Exchange::Messages`](super::Exchange::Messages) ends.
    pub reply_ends: Vec<usize>,
    /// Whether a long-lived program failed without reading any of this turn's input.
    pub left_input_unread: bool,
    /// After a timeout, what the program printed when it was asked for its
    /// [stack](super::Program::stack_dump).
    pub stack_dump: String,
    /// Advice about a failed launch, from a caller that knows the program.
    #[serde(skip)]
    pub advice: Option<String>,
    /// The host failures that voided earlier attempts at this launch.
    pub retries: Vec<String>,
}

/// Serialises a size as a plain number of bytes, rather than as text with a unit.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Size")]
struct SizeInBytes(u64);

/// How a launch spent its time.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spent {
    /// The CPU time of all its threads.
    pub cpu: Duration,
    /// Time in which none of its threads was runnable.
    pub asleep: Duration,
    /// Time spent waiting for a core, or for pages from disk.
    pub waiting: Duration,
    /// Time in which the host had stopped the program or its helper.
    pub paused: Duration,
}

impl Launch {
    pub fn new(ending: Ending, time: Duration) -> Self {
        Self {
            ending,
            time,
            spent: None,
            peak_memory: Size(0),
            stdout: Vec::new(),
            stderr: Vec::new(),
            results: Vec::new(),
            reply_ends: Vec::new(),
            left_input_unread: false,
            stack_dump: String::new(),
            advice: None,
            retries: Vec::new(),
        }
    }

    /// Adds the next part of the same turn.
    pub(super) fn extend(&mut self, next: Self) {
        self.ending = next.ending;
        self.time += next.time;
        self.peak_memory = self.peak_memory.max(next.peak_memory);
        self.spent = self.spent.zip(next.spent).map(|(before, now)| Spent {
            cpu: before.cpu + now.cpu,
            asleep: before.asleep + now.asleep,
            waiting: before.waiting + now.waiting,
            paused: before.paused + now.paused,
        });
        self.stdout.extend(next.stdout);
        self.stderr.extend(next.stderr);
        self.stack_dump = next.stack_dump;
    }

    /// The reply to each message, as text.
    pub fn replies(&self) -> Vec<String> {
        let mut replies = Vec::new();
        let mut start = 0;
        for &end in &self.reply_ends {
            let reply = self.stdout.get(start..end).unwrap_or_default();
            replies.push(String::from_utf8_lossy(reply).replace("\r\n", "\n"));
            start = end;
        }
        replies
    }

    /// Whether the program ended in a way that a missing file could explain.
    pub(super) fn may_have_missed_a_file(&self) -> bool {
        match self.ending {
            Ending::Exited(0) => self.stdout.is_empty(),
            Ending::Exited(_) | Ending::Signal(_) | Ending::NotStarted(_) => true,
            _ => false,
        }
    }
}
