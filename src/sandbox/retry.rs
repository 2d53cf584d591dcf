//! A sandbox that outlasts the host's failures, and tells them from the program's.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::wire::{HelperFailure, Request};
use super::{Ask, Ending, Launch, Launcher, Level, Mode, Program, Step, interrupt};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// How often a launch is tried, or a match with programs that stay.
pub const TRIES: u32 = 4;

/// After this many launches a helper is replaced between matches, before a warm interpreter's own CPU time
/// nears the limit that it passes on to its children.
const LAUNCHES_PER_HELPER: usize = 10_000;

/// One program's sandbox, for any number of launches.
pub struct Sandbox {
    launcher: Arc<Launcher>,
    program: Program,
    limits: Limits,
    connection: Option<Connection>,
    launches: usize,
    new_match: bool,
    /// How often the host has spoilt this match.
    attempt: u32,
    /// How often the program's files had been repaired when that was last asked.
    repairs: usize,
}

impl Sandbox {
    /// A sandbox that is set up at its first launch.
    pub fn new(launcher: &Arc<Launcher>, program: Program, limits: Limits) -> Self {
        let (connection, launches, attempt, repairs) = Default::default();
        Self { launcher: launcher.clone(), program, limits, connection, launches, new_match: true, attempt, repairs }
    }

    /// About how many bytes it holds on to between launches, beyond what every sandbox does.
    pub fn weight(&self) -> u64 {
        self.connection.as_ref().map_or(0, |connection| connection.weight)
    }

    /// Makes the next launch the first of a match, with nothing kept from earlier ones. `attempt` counts from 0.
    pub fn begin_match(&mut self, attempt: u32) {
        (self.new_match, self.attempt) = (true, if self.program.talks { attempt } else { 0 });
        if self.launches >= LAUNCHES_PER_HELPER {
            (self.connection, self.launches) = (None, 0);
        }
    }

    /// Ends a program that talks.
    pub fn end_match(&mut self) {
        let step = &Step { ask: Ask::End, ..self.plain_step(0) };
        if self.program.talks {
            self.connection.take_if(|connection| connection.tell(&Request { step, new_match: false }).is_err());
        }
    }

    fn plain_step(&self, seed: u32) -> Step {
        Step { ask: Ask::Input, seed, time: self.limits.move_time.0, fresh: true }
    }

    /// Gives the program its input, with `move_time` to deal with it.
    pub fn launch(&mut self, input: &[u8], seed: u32) -> Result<Launch> {
        self.take(&self.plain_step(seed), input)
    }

    /// What a dialogue's program has printed since its last answer.
    pub fn leftovers(&mut self) -> Result<Vec<u8>> {
        self.take(&Step { ask: Ask::Leftovers, ..self.plain_step(0) }, b"").map(|launch| launch.stdout)
    }

    /// Takes a step. A try that the host starved or failed is made again, alone; if that keeps happening, it is an
    /// error of the host's. A program that stays knows what a second try would not, so there the error is
    /// [passing](Error::passing), and the next try is one of the whole match.
    pub fn take(&mut self, step: &Step, input: &[u8]) -> Result<Launch> {
        let launcher = self.launcher.clone();
        let request = Request { step, new_match: std::mem::take(&mut self.new_match) };
        let has_a_past =
            !request.new_match && (self.program.mode == Mode::Dialogue || (self.program.talks && !step.fresh));
        let mut retries = Vec::new();
        let after =
            |earlier: Vec<String>, launch: Launch| Launch { retries: [earlier, launch.retries].concat(), ..launch };
        for attempt in self.attempt..TRIES {
            interrupt::check()?;
            let _with_others = (attempt == 0).then(|| launcher.turns.read().unwrap_or_else(PoisonError::into_inner));
            let _alone = (attempt > 0).then(|| launcher.turns.write().unwrap_or_else(PoisonError::into_inner));
            let failure = match self.try_once(&request, input) {
                Ok(launch) => return Ok(after(retries, launch)),
                Err(failure) => failure,
            };
            interrupt::check()?;
            match failure {
                HelperFailure::Starved(launch) if attempt > 0 && host_has_a_core_to_give() => {
                    return Ok(after(retries, *launch));
                }
                // Without isolation it may have been the bot's own doing.
                HelperFailure::Robbed(launch)
                    if !launch.came_to_nothing()
                        || (attempt + 1 == TRIES && (launcher.level == Level::Basic || self.program.talks)) =>
                {
                    return Ok(after(retries, *launch));
                }
                // Without isolation a bot can kill its helper. It must not stop the run by that.
                HelperFailure::Lost
                    if attempt + 1 == TRIES && launcher.level == Level::Basic && launcher.trial().is_ok() =>
                {
                    return Ok(Launch::new(Ending::Signal(libc::SIGKILL), Duration::ZERO));
                }
                HelperFailure::Failed(_) => std::thread::sleep(Duration::from_millis(50 << attempt)),
                _ => {}
            }
            if has_a_past && attempt + 1 < TRIES {
                return Err(Error::passing(failure.to_string()));
            }
            retries.push(failure.to_string());
        }
        retries.dedup();
        Err(Error::host(format!(
            "this machine cannot launch programs, which is no bot's fault: {}",
            retries.join("; ")
        ))
        .remedy("free some memory, disk space, processes or file descriptors, or use fewer --jobs"))
    }

    fn try_once(&mut self, request: &Request<&Step>, input: &[u8]) -> Result<Launch, HelperFailure> {
        if request.new_match || self.connection.is_none() {
            self.repair()?;
        }
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => Connection::open(&self.launcher, &self.program, &self.limits)?,
        };
        self.launches += usize::from(!self.program.talks || request.step.fresh);
        let result = connection.launch(request, input);
        if matches!(result, Ok(_) | Err(HelperFailure::Starved(_))) {
            self.connection = Some(connection);
        }
        match result {
            Ok(launch) if launch.came_to_nothing() && self.repair()? => Err(HelperFailure::Robbed(launch.into())),
            result => result,
        }
    }

    /// Says whether the program's files have needed repair, in which case its helper knows the old ones, and goes.
    fn repair(&mut self) -> std::io::Result<bool> {
        let repairs = self.launcher.repair(self.program.read.iter().chain(&self.program.files))?;
        let repaired = repairs != std::mem::replace(&mut self.repairs, repairs);
        if repaired {
            self.connection = None;
        }
        Ok(repaired)
    }
}

/// The control for a turn that was starved while alone: whether a busy thread gets a fifth of a core.
/// The wall cap needs only a twentieth, so if it does, the bot starved itself.
fn host_has_a_core_to_give() -> bool {
    let cpu = || nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().map_or(Duration::ZERO, Duration::from);
    let (started, before, window) = (Instant::now(), cpu(), Duration::from_millis(500));
    while started.elapsed() < window {
        std::hint::spin_loop();
    }
    cpu() - before > started.elapsed() / 5
}
