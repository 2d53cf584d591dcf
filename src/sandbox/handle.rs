//! The referee's handle on one program's sandbox. The handle outlives any single helper.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::connection::HelperConnection;
use super::recovery::{HostFailure, TRIES, host_has_spare_cpu, with_recovery};
use super::wire::HelperRequest;
use super::{
    Ending, Exchange, Launch, Launcher, Level, Program, StagedFolder, TurnRequest, WhichProcess,
    interrupt,
};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// A helper that has started this many processes is replaced between matches. Otherwise a warm
/// interpreter's own CPU time could approach the limit that its children inherit.
const PROCESSES_PER_HELPER: usize = 10_000;

/// One program's sandbox, for any number of launches.
pub struct Sandbox {
    launcher: Arc<Launcher>,
    program: Program,
    limits: Limits,
    /// The folders of the workspace that the program uses.
    staged: Vec<Arc<StagedFolder>>,
    helper: Option<HelperInUse>,
    /// Whether the program may hold state from this match, in its process or its scratch folder.
    has_match_state: bool,
    /// How many attempts at this match a host failure has ended.
    match_failures: usize,
}

struct HelperInUse {
    connection: HelperConnection,
    /// The sum of the staged folders' generations when the helper started. A helper cannot see a
    /// folder that was restaged later.
    generation: usize,
    processes_started: usize,
}

impl Sandbox {
    /// A sandbox that is set up at its first launch.
    pub fn new(launcher: &Arc<Launcher>, program: Program, limits: Limits) -> Self {
        let staged = launcher
            .workspace
            .staged_folders_holding(program.read.iter().chain(&program.files));
        Self {
            launcher: launcher.clone(),
            program,
            limits,
            staged,
            helper: None,
            has_match_state: false,
            match_failures: 0,
        }
    }

    /// Roughly how many bytes the sandbox keeps between launches, beyond what every sandbox keeps.
    pub fn weight(&self) -> u64 {
        self.helper
            .as_ref()
            .map_or(0, |helper| helper.connection.weight)
    }

    /// Makes the next launch the first of a match. `failures` counts the earlier attempts at the
    /// match that a host failure ended.
    pub fn begin_match(&mut self, failures: usize) {
        self.has_match_state = false;
        self.match_failures = failures;
        let is_due_for_replacement = self
            .helper
            .as_ref()
            .is_some_and(|helper| helper.processes_started >= PROCESSES_PER_HELPER);
        if is_due_for_replacement || self.has_lost_files() {
            self.helper = None;
        }
    }

    /// Discards all the state that the program has from this match.
    pub fn end_match(&mut self) {
        self.end_process();
        if self.limits.keep_scratch {
            self.restore_scratch();
        }
    }

    /// Kills a long-lived program's process.
    pub fn end_process(&mut self) {
        if self.program.lifetime.is_long() {
            self.tell(&HelperRequest::EndProcess);
        }
    }

    /// Puts the scratch folder back as it was at the start.
    pub fn restore_scratch(&mut self) {
        self.tell(&HelperRequest::RestoreScratch);
    }

    /// Ignores a dead helper, which the next launch detects.
    fn tell(&mut self, request: &HelperRequest<&TurnRequest>) {
        if let Some(helper) = &mut self.helper {
            let _ = helper.connection.tell(request);
        }
    }

    /// Runs a new process on `input`, with `move_time` as its time limit.
    pub fn launch(&mut self, input: &[u8], seed: u32) -> Result<Launch> {
        let turn = TurnRequest {
            exchange: Exchange::Move,
            process: WhichProcess::New,
            seed,
            time: self.limits.move_time.0,
            overtime: Duration::ZERO,
        };
        self.exchange(&turn, input)
    }

    /// Like [`Sandbox::take_turn`], for a turn in which no printed line has to be judged as a move.
    pub fn exchange(&mut self, turn: &TurnRequest, input: &[u8]) -> Result<Launch> {
        self.take_turn(turn, input, &|_| None)
    }

    /// What a long-lived program prints before it next waits for input.
    pub fn leftovers(&mut self) -> Result<Vec<u8>> {
        let Some(helper) = &mut self.helper else {
            return Ok(Vec::new());
        };
        let connection = &mut helper.connection;
        let launch = match connection.launch(&HelperRequest::Leftovers, b"", Duration::ZERO) {
            Ok(launch) => launch,
            Err(failure) => self.blame(failure, 0)?,
        };
        Ok(launch.stdout)
    }

    /// Runs one turn. `end_of_move` finds the move among the lines that a long-lived program
    /// prints.
    ///
    /// If the host fails, the turn is retried with no other turn running. A single turn cannot be
    /// retried for a program that has state from earlier turns. In that case the error is
    /// [transient](Error::transient), and the caller replays the match.
    pub fn take_turn(
        &mut self,
        turn: &TurnRequest,
        input: &[u8],
        end_of_move: EndOfMove<'_>,
    ) -> Result<Launch> {
        let keeps_process =
            self.program.lifetime.is_long() && turn.process == WhichProcess::Current;
        let depends_on_state = self.has_match_state && (keeps_process || self.limits.keep_scratch);

        let launch = if depends_on_state {
            self.try_turn(turn, input, end_of_move, self.match_failures)?
        } else {
            with_recovery(|failures| {
                let failure_count = self.match_failures + failures.len();
                let mut launch = self.try_turn(turn, input, end_of_move, failure_count)?;
                launch.retries = failures.to_vec();
                Ok(launch)
            })?
        };
        self.has_match_state = true;
        Ok(launch)
    }

    fn try_turn(
        &mut self,
        turn: &TurnRequest,
        input: &[u8],
        end_of_move: EndOfMove<'_>,
        failures: usize,
    ) -> Result<Launch> {
        interrupt::check()?;
        let launcher = self.launcher.clone();

        // A first attempt shares the lock with other turns, and a retry runs alone.
        let turns = &launcher.turns;
        let _shared_lock;
        let _exclusive_lock;
        if failures == 0 {
            _shared_lock = turns.read().unwrap_or_else(PoisonError::into_inner);
        } else {
            _exclusive_lock = turns.write().unwrap_or_else(PoisonError::into_inner);
        }

        let result = self.run_in_helper(turn, input, end_of_move);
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
        turn: &TurnRequest,
        input: &[u8],
        end_of_move: EndOfMove<'_>,
    ) -> Result<Launch, HostFailure> {
        let helper = match &mut self.helper {
            Some(helper) => helper,
            None => self.helper.insert(self.start_helper()?),
        };
        if turn.process == WhichProcess::New {
            helper.processes_started += 1;
        }
        let connection = &mut helper.connection;
        let mut launch = connection.launch(&HelperRequest::Turn(turn), input, turn.hard_limit())?;

        // A long-lived program is resumed until one of its lines is a move.
        let mut judged_bytes = 0;
        while launch.ending == Ending::Printed {
            if let Some(end) = end_of_move(&launch.stdout[judged_bytes..]) {
                launch.stdout.truncate(judged_bytes + end);
                launch.ending = Ending::Answered;
                break;
            }
            judged_bytes = launch.stdout.len();
            let time = turn.hard_limit().saturating_sub(launch.time);
            let next_part = connection.launch(&HelperRequest::Resume { time }, b"", time)?;
            launch.extend(next_part);
        }
        Ok(launch)
    }

    fn start_helper(&self) -> Result<HelperInUse, HostFailure> {
        let mut generation = 0;
        for folder in &self.staged {
            generation += folder.restage_if_damaged(&self.launcher.workspace)?;
        }
        let connection = HelperConnection::open(&self.launcher, &self.program, &self.limits)?;
        Ok(HelperInUse {
            connection,
            generation,
            processes_started: 0,
        })
    }

    /// Whether any of the program's staged files has disappeared since its helper started.
    fn has_lost_files(&self) -> bool {
        let Some(helper) = &self.helper else {
            return false;
        };
        let generation: Option<usize> = self
            .staged
            .iter()
            .map(|folder| folder.generation_if_intact())
            .sum();
        generation != Some(helper.generation)
    }

    /// Decides whether the program or the host caused a failure, given the number of earlier
    /// `failures`. The program's failure is returned as a launch, and the host's as an error.
    fn blame(&mut self, failure: HostFailure, failures: usize) -> Result<Launch> {
        self.helper = None;
        interrupt::check()?;
        // Without isolation a bot can kill its helper or remove its files. That must not let it
        // stop the run.
        let may_be_sabotage = self.launcher.level == Level::Basic && failures + 1 >= TRIES;
        match failure {
            HostFailure::Starved(launch) if failures > 0 && host_has_spare_cpu() => Ok(*launch),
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
