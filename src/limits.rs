//! A bot's limits. The sandbox enforces the resource limits, and the referee enforces the fault
//! limit.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::units::{Size, Time};

const PAGE_SIZE: u64 = 4096;

/// The `[limits]` table of a tournament file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The time for one turn, as `clock` counts it.
    pub move_time: Time,
    /// The resident memory of all the bot's processes.
    pub memory: Size,
    /// How much the bot may print in a turn, to stdout and stderr together.
    pub output: Size,
    /// How much the bot may write to its scratch folder.
    pub disk: Size,
    /// How many processes and threads the bot may have at once.
    pub processes: usize,
    /// The stack size of each process. The default is 8 MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<Size>,
    /// Whether the scratch folder lasts for the match, not just the turn.
    pub keep_scratch: bool,
    /// How time is counted.
    pub clock: Clock,
    /// The number of faults in one match at which a bot forfeits it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_faults: Option<usize>,
    /// Whether a match is played to its end after a forfeit, with random moves for that seat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub play_on: bool,
    /// How often a bot is started. The default is the game's choice, or else for each turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<LaunchPer>,
    /// More time for the first turn of a process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<Time>,
    /// Extra time for the whole match. Time over `move_time` is deducted from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_bank: Option<Time>,
    /// The time added to the bank after each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment: Option<Time>,
    /// Whether bots may start the game's simulator. The default is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulator: Option<bool>,
    /// The maximum unpacked size of a submission. The default is 64 MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission_size: Option<Size>,
    /// The maximum number of files in a submission. The default is 2,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission_files: Option<usize>,
}

/// How often a bot is started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LaunchPer {
    /// For each turn, with the path of the state file as its argument
    #[default]
    Turn,
    /// Once per match, reading each turn from stdin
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
            play_on: false,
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
    /// A submission is held in memory while it is imported.
    pub(crate) const LARGEST_SUBMISSION_SIZE: Size = Size::mib(2048);
    pub(crate) const MOST_SUBMISSION_FILES: usize = 100_000;

    /// The kernel's limit on what a program writes. It is one page more than `disk`, so that a
    /// program that hits it has visibly exceeded `disk`.
    pub(crate) fn capacity(&self) -> u64 {
        self.disk.0 + PAGE_SIZE
    }

    /// How many files and folders a program may create in its scratch folder: one per page of
    /// `disk`, within bounds.
    pub(crate) fn most_files(&self) -> usize {
        (self.disk.0 / PAGE_SIZE).clamp(4096, 32_768) as usize
    }

    /// Sets `launch`, unless it is already set.
    pub(crate) fn or_launch(self, launch: Option<LaunchPer>) -> Self {
        Self {
            launch: self.launch.or(launch),
            ..self
        }
    }

    /// The most time that one process can use, or `None` if that grows with the length of the
    /// match.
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

    /// The time allowed for a seat's first turn. It serves wherever a single limit is needed.
    pub(crate) fn first_turn(&self) -> Time {
        let mut total = self.move_time.0;
        for extra in [self.start_time, self.time_bank].into_iter().flatten() {
            total = total.saturating_add(extra.0);
        }
        Time(total)
    }

    /// Rejects limits under which no bot could run, or that the referee cannot enforce.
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

        let zero = Time(Duration::ZERO);
        let shortest = Time(Duration::from_millis(10));
        let longest = Self::LONGEST_TURN;
        let shortest_move = if self.time_bank.is_some() {
            zero
        } else {
            shortest
        };
        within("move_time", self.move_time, shortest_move, longest)?;
        if let Some(time) = self.time_bank {
            within("time_bank", time, shortest, longest)?;
        }
        if let Some(time) = self.start_time {
            within("start_time", time, zero, longest)?;
        }
        if let Some(time) = self.increment {
            within("increment", time, zero, longest)?;
        }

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
