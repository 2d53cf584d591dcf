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
    /// How often a bot is started, if not as its game says, or else for each turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<LaunchPer>,
    /// More time for the first turn of a process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<Time>,
    /// A store for the whole match, from which a turn takes what it needs beyond `move_time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_bank: Option<Time>,
    /// What is added to the bank after each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment: Option<Time>,
    /// Whether bots may start the game's simulator, which they may unless this says otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulator: Option<bool>,
    /// The most that a submission may hold once unpacked, if not the usual 64 MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission_size: Option<Size>,
    /// The most files that it may hold, if not the usual 2,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission_files: Option<usize>,
}

/// How often a bot is started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LaunchPer {
    /// For each turn, with the path of its state
    #[default]
    Turn,
    /// Once, and it then reads each turn from stdin
    Match,
}

impl std::fmt::Display for LaunchPer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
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
            launch: None,
            start_time: None,
            time_bank: None,
            increment: None,
            simulator: None,
            submission_size: None,
            submission_files: None,
        }
    }
}

impl Limits {
    pub(crate) const LONGEST_TURN: Time = Time(Duration::from_secs(24 * 3600));
    pub(crate) const USUAL_STACK: Size = Size::mib(8);
    pub(crate) const USUAL_SUBMISSION_SIZE: Size = Size::mib(64);
    pub(crate) const USUAL_SUBMISSION_FILES: usize = 2000;
    /// A submission is held in memory while it is taken in.
    pub(crate) const LARGEST_SUBMISSION_SIZE: Size = Size::mib(2048);
    pub(crate) const MOST_SUBMISSION_FILES: usize = 100_000;

    /// What the kernel lets a program write: a page over `disk`, so that one which fills it is seen to have passed it.
    pub(crate) fn capacity(&self) -> u64 {
        self.disk.0 + 4096
    }

    /// The files and folders that a program may add to its scratch folder: one for each page of `disk`, within bounds.
    pub(crate) fn most_files(&self) -> usize {
        (self.disk.0 / 4096).clamp(4096, 32_768) as usize
    }

    /// The same limits, with `launch` unless they name one.
    pub(crate) fn or_launch(self, launch: Option<LaunchPer>) -> Self {
        Self {
            launch: self.launch.or(launch),
            ..self
        }
    }

    /// The most that one process can be charged, unless that grows with the length of the match.
    pub(crate) fn longest_life(&self) -> Option<Duration> {
        let is_bounded = self.launch != Some(LaunchPer::Match) && self.increment.is_none();
        is_bounded.then(|| self.first_turn().0)
    }

    /// The time that a bot has, in words: "3s a turn, a bank of 10s".
    pub(crate) fn time_control(&self) -> String {
        let parts = [
            (!self.move_time.0.is_zero()).then(|| format!("{} a turn", self.move_time)),
            self.time_bank.map(|time| format!("a bank of {time}")),
            self.increment
                .map(|time| format!("{time} added after each move")),
            self.start_time.map(|time| format!("{time} more to start")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// What a turn's time is held against where one figure has to do: that of a seat's first turn.
    pub(crate) fn first_turn(&self) -> Time {
        Time(
            [Some(self.move_time), self.start_time, self.time_bank]
                .into_iter()
                .flatten()
                .fold(Duration::ZERO, |sum, it| sum.saturating_add(it.0)),
        )
    }

    /// Refuses limits under which no bot could run, or that the referee cannot keep.
    pub(crate) fn validate(&self) -> Result<()> {
        fn within<T: PartialOrd + std::fmt::Display>(
            key: &str,
            value: T,
            least: T,
            most: T,
        ) -> Result<()> {
            if least <= value && value <= most {
                return Ok(());
            }
            Err(Error::input(format!("{key} cannot be {value}"))
                .at_key(key)
                .remedy(format!("choose from {least} to {most}")))
        }
        let none = Time(Duration::ZERO);
        let shortest = Time(Duration::from_millis(10));
        within(
            "move_time",
            self.move_time,
            if self.time_bank.is_some() {
                none
            } else {
                shortest
            },
            Self::LONGEST_TURN,
        )?;
        within(
            "time_bank",
            self.time_bank.unwrap_or(shortest),
            shortest,
            Self::LONGEST_TURN,
        )?;
        within(
            "start_time",
            self.start_time.unwrap_or(none),
            none,
            Self::LONGEST_TURN,
        )?;
        within(
            "increment",
            self.increment.unwrap_or(none),
            none,
            Self::LONGEST_TURN,
        )?;
        within("memory", self.memory, Size::mib(16), Size::mib(1 << 20))?;
        within("output", self.output, Size::kib(1), Size::mib(64))?;
        within("disk", self.disk, Size::kib(4), Size::mib(16 << 10))?;
        within("processes", self.processes, 1, 1024)?;
        within(
            "stack",
            self.stack.unwrap_or(Self::USUAL_STACK),
            Size::mib(1),
            Size::mib(1024),
        )?;
        if let Some(size) = self.submission_size {
            within(
                "submission_size",
                size,
                Size::kib(1),
                Self::LARGEST_SUBMISSION_SIZE,
            )?;
        }
        if let Some(files) = self.submission_files {
            within("submission_files", files, 1, Self::MOST_SUBMISSION_FILES)?;
        }
        within("max_faults", self.max_faults.unwrap_or(1), 1, 1_000_000)
    }
}
