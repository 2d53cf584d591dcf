//! The referee's handle on one program's sandbox, which outlasts any one helper.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::connection::Connection;
use super::recovery::{HostFailure, TRIES, host_has_a_core_to_give, with_recovery};
use super::wire::Request;
use super::{
    Ending, Exchange, Launch, Launcher, Level, Program, StagedFolder, TurnRequest, WhichProcess,
    interrupt,
};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// After this many processes a helper is replaced between matches, before a warm interpreter's own CPU time
/// nears the limit that it passes on to its children.
const PROCESSES_PER_HELPER: usize = 10_000;

/// One program's sandbox, for any number of launches.
pub struct Sandbox {
    launcher: Arc<Launcher>,
    program: Program,
    limits: Limits,
    /// The folders of the workspace that the program uses.
    staged: Vec<Arc<StagedFolder>>,
    helper: Option<HelperInUse>,
    /// Whether the program remembers a turn of this match, in its process or its scratch folder.
    remembers: bool,
    /// How often the host has spoilt this match.
    match_failures: usize,
}

struct HelperInUse {
    connection: Connection,
    /// The sum of the staged folders' generations when it started. It cannot see a folder that was restaged later.
    generation: usize,
    processes_started: usize,
}

impl Sandbox {
    /// A sandbox that is set up at its first launch.
    pub fn new(launcher: &Arc<Launcher>, program: Program, limits: Limits) -> Self {
        let staged = launcher
            .workspace
            .staged_around(program.read.iter().chain(&program.files));
        Self {
            launcher: launcher.clone(),
            program,
            limits,
            staged,
            helper: None,
            remembers: false,
            match_failures: 0,
        }
    }

    /// About how many bytes it holds on to between launches, beyond what every sandbox does.
    pub fn weight(&self) -> u64 {
        self.helper
            .as_ref()
            .map_or(0, |helper| helper.connection.weight)
    }

    /// Makes the next launch the first of a match that the host has spoilt `failures` times.
    pub fn begin_match(&mut self, failures: usize) {
        self.remembers = false;
        self.match_failures = failures;
        let is_worn = self
            .helper
            .as_ref()
            .is_some_and(|helper| helper.processes_started >= PROCESSES_PER_HELPER);
        if is_worn || self.has_lost_files() {
            self.helper = None;
        }
    }

    /// Leaves the program nothing to remember this match by.
    pub fn end_match(&mut self) {
        self.end_process();
        if self.limits.keep_scratch {
            self.restore_scratch();
        }
    }

    /// Kills a long-lived program's process.
    pub fn end_process(&mut self) {
        if self.program.lifetime.is_long() {
            self.tell(&Request::EndProcess);
        }
    }

    /// Puts the scratch folder back as it was at the start.
    pub fn restore_scratch(&mut self) {
        self.tell(&Request::RestoreScratch);
    }

    /// A helper that has died is found out at the next launch.
    fn tell(&mut self, request: &Request<&TurnRequest>) {
        if let Some(helper) = &mut self.helper {
            let _ = helper.connection.tell(request);
        }
    }

    /// Runs a new process on `input`, with `move_time` to deal with it.
    pub fn launch(&mut self, input: &[u8], seed: u32) -> Result<Launch> {
        let step = TurnRequest {
            exchange: Exchange::Move,
            process: WhichProcess::New,
            seed,
            time: self.limits.move_time.0,
        };
        self.exchange(&step, input)
    }

    /// Like [`Sandbox::take_turn`], for a turn in which no printed line has to be judged as a move.
    pub fn exchange(&mut self, step: &TurnRequest, input: &[u8]) -> Result<Launch> {
        self.take_turn(step, input, &|_| None)
    }

    /// What a long-lived program prints before it next waits for input.
    pub fn leftovers(&mut self) -> Result<Vec<u8>> {
        let Some(helper) = &mut self.helper else {
            return Ok(Vec::new());
        };
        match helper
            .connection
            .launch(&Request::Leftovers, b"", Duration::ZERO)
        {
            Ok(launch) => Ok(launch.stdout),
            Err(failure) => self.blame(failure, 0).map(|launch| launch.stdout),
        }
    }

    /// Runs one turn. `end_of_move` says where the move ends among lines that a long-lived program has printed.
    ///
    /// If the host fails, the turn is tried again with no other turn running. A program that remembers earlier turns
    /// cannot retry just one, so then the error is [transient](Error::transient), and the caller replays the match.
    pub fn take_turn(
        &mut self,
        step: &TurnRequest,
        input: &[u8],
        end_of_move: EndOfMove<'_>,
    ) -> Result<Launch> {
        let keeps_process =
            self.program.lifetime.is_long() && step.process == WhichProcess::Current;
        let needs_its_past = self.remembers && (keeps_process || self.limits.keep_scratch);
        let launch = if needs_its_past {
            self.try_turn(step, input, end_of_move, self.match_failures)?
        } else {
            with_recovery(|failures| {
                let launch = self.try_turn(
                    step,
                    input,
                    end_of_move,
                    self.match_failures + failures.len(),
                )?;
                Ok(Launch {
                    retries: failures.to_vec(),
                    ..launch
                })
            })?
        };
        self.remembers = true;
        Ok(launch)
    }

    fn try_turn(
        &mut self,
        step: &TurnRequest,
        input: &[u8],
        end_of_move: EndOfMove<'_>,
        failures: usize,
    ) -> Result<Launch> {
        interrupt::check()?;
        let launcher = self.launcher.clone();
        let is_retry = failures > 0;
        let _with_others = (!is_retry).then(|| {
            launcher
                .turns
                .read()
                .unwrap_or_else(PoisonError::into_inner)
        });
        let _alone = is_retry.then(|| {
            launcher
                .turns
                .write()
                .unwrap_or_else(PoisonError::into_inner)
        });
        let result = self.run_in_helper(step, input, end_of_move);
        match result {
            Ok(launch) if launch.may_have_missed_a_file() && self.has_lost_files() => {
                self.blame(HostFailure::FilesLost, failures)
            }
            Ok(launch) => Ok(launch),
            Err(failure) => self.blame(failure, failures),
        }
    }

    fn run_in_helper(
        &mut self,
        step: &TurnRequest,
        input: &[u8],
        end_of_move: EndOfMove<'_>,
    ) -> Result<Launch, HostFailure> {
        let helper = match &mut self.helper {
            Some(helper) => helper,
            None => self.helper.insert(self.start_helper()?),
        };
        helper.processes_started += usize::from(step.process == WhichProcess::New);
        let mut launch = helper
            .connection
            .launch(&Request::Turn(step), input, step.time)?;
        let mut chatter = 0;
        while launch.ending == Ending::Printed {
            if let Some(end) = end_of_move(&launch.stdout[chatter..]) {
                launch.stdout.truncate(chatter + end);
                launch.ending = Ending::Answered;
                break;
            }
            chatter = launch.stdout.len();
            let time = step.time.saturating_sub(launch.time);
            launch.extend(
                helper
                    .connection
                    .launch(&Request::Resume { time }, b"", time)?,
            );
        }
        Ok(launch)
    }

    fn start_helper(&self) -> Result<HelperInUse, HostFailure> {
        let mut generation = 0;
        for folder in &self.staged {
            generation += folder.restage_if_damaged(&self.launcher.workspace)?;
        }
        let connection = Connection::open(&self.launcher, &self.program, &self.limits)?;
        Ok(HelperInUse {
            connection,
            generation,
            processes_started: 0,
        })
    }

    /// Whether any of the program's staged files has gone since its helper started.
    fn has_lost_files(&self) -> bool {
        let Some(helper) = &self.helper else {
            return false;
        };
        let generation: Option<usize> = self
            .staged
            .iter()
            .map(|folder| folder.generation_if_whole())
            .sum();
        generation != Some(helper.generation)
    }

    /// Decides whose doing a failure was, after so many earlier `failures`. If it was the program's, it is a launch.
    fn blame(&mut self, failure: HostFailure, failures: usize) -> Result<Launch> {
        self.helper = None;
        interrupt::check()?;
        // Without isolation a bot can kill its helper or remove its files. It must not stop the run that way.
        let may_be_sabotage = self.launcher.level == Level::Basic && failures + 1 >= TRIES;
        match failure {
            HostFailure::Starved(launch) if failures > 0 && host_has_a_core_to_give() => {
                Ok(*launch)
            }
            HostFailure::HelperDied | HostFailure::FilesLost
                if may_be_sabotage && self.launcher.trial().is_ok() =>
            {
                Ok(Launch::new(Ending::Signal(libc::SIGKILL), Duration::ZERO))
            }
            failure => Err(Error::transient(failure.to_string())),
        }
    }
}

/// Finds the end of the first line that is a move.
pub type EndOfMove<'a> = &'a dyn Fn(&[u8]) -> Option<usize>;
