//! Watching one launch until it ends or passes a limit.

use std::io::Read;
use std::os::fd::AsRawFd;
use std::time::Duration;

use super::clock::Activity;
use super::output::Output;
use super::seat::Seat;
use super::spawn::{Exit, Reaped, reap};
use super::stopwatch::Stopwatch;
use super::talk::Process;
use super::{os, poll};
use crate::limits::{Clock, Limits};
use crate::sandbox::wire::{HelperFailure, wall_cap};
use crate::sandbox::{Ending, Launch, Mode, Spent};
use crate::units::Size;

/// How often time, memory, processes and disk are sampled, unless a tenth of the time limit is less.
const INTERVAL: Duration = Duration::from_millis(10);
/// The shortest interval. A reply that comes with less than this unaccounted for needs no sample of its own.
const MOMENT: Duration = Duration::from_millis(1);

/// Why watching stopped.
enum Stop {
    Ended(Exit),
    With(Ending),
    Starved,
}

pub struct Watch {
    limits: Limits,
    allowed: Duration,
    stopwatch: Stopwatch,
    interval: Duration,
    peak_memory: Size,
    /// For how many samples on end the program has been waiting for input.
    idle: usize,
}

impl Watch {
    pub fn new(limits: &Limits, allowed: Duration) -> Self {
        let interval = (allowed / 10).clamp(MOMENT, INTERVAL);
        // How late the helper has to be for a pause. The fair clock would not charge for a mere wait either.
        let late = if limits.clock == Clock::Fair { 20 } else { 100 };
        let stopwatch = Stopwatch::start(interval + Duration::from_millis(late));
        Self { limits: limits.clone(), allowed, stopwatch, interval, peak_memory: Size(0), idle: 0 }
    }

    pub fn run(mut self, seat: &mut Seat) -> Result<Launch, HelperFailure> {
        let (mut stop, mut cpu) = (self.wait(seat)?, Duration::ZERO);
        let is_frozen = seat.process().is_some() && matches!(stop, Stop::With(Ending::Answered | Ending::Printed));
        if is_frozen {
            seat.signal_all(libc::SIGSTOP);
            match self.glance(seat) {
                Some(used) => cpu = used,
                None => stop = self.sample(seat, true).unwrap_or(stop),
            }
        }
        let wall = self.stopwatch.read();
        let mut ending = match &stop {
            Stop::Ended(exit) => self.after_exit(seat, *exit, &mut cpu)?,
            Stop::With(ending) => ending.clone(),
            Stop::Starved => Ending::Timeout,
        };
        let spent = Spent { paused: self.stopwatch.paused(), ..seat.meter.clock.finish(wall, cpu, self.interval) };
        let time = if self.is_fair() { spent.cpu + spent.asleep } else { self.by_the_wall(wall, spent.cpu) };
        seat.meter.settle(spent.cpu);
        if !matches!(stop, Stop::Ended(_) | Stop::With(Ending::Answered | Ending::Printed)) {
            seat.stop_everything();
        }
        let (mut stdout, reply_ends) = match &mut seat.talk {
            Some(talk) if is_frozen => talk.take_lines(&mut seat.outputs[0].bytes),
            _ => (seat.outputs[0].take(), Vec::new()),
        };
        let mut stderr = seat.outputs[1].take();
        let mut printed = (stdout.len() + stderr.len()) as u64;
        if let Some(talk) = &mut seat.talk {
            printed += talk.printed;
            talk.printed = printed;
        }
        let passed = [
            (self.peak_memory > self.limits.memory, Ending::Memory),
            (printed > self.limits.output.0, Ending::Output),
            (time > self.allowed, Ending::Timeout),
        ];
        if let Some((_, limit)) = passed.into_iter().find(|(passed, _)| *passed) {
            match ending {
                Ending::Exited(_) | Ending::Signal(_) => ending = limit,
                Ending::Answered | Ending::Printed if is_frozen => {
                    ending = limit;
                    seat.stop_everything();
                }
                _ => {}
            }
        }
        for bytes in [&mut stdout, &mut stderr] {
            bytes.drain(..bytes.len().saturating_sub(self.limits.output.0 as usize));
        }
        let (spent, peak_memory) = (os::HAS_FAIR_CLOCK.then_some(spent), self.peak_memory);
        let launch = Launch { spent, peak_memory, stdout, stderr, reply_ends, ..Launch::new(ending, time) };
        if matches!(stop, Stop::Starved) { Err(HelperFailure::Starved(launch.into())) } else { Ok(launch) }
    }

    /// The CPU time of a turn that has its reply, unless it takes a sample to tell where its time went, or one is due.
    /// A sample costs more than all the rest of a short turn. A longer one may have passed the memory limit.
    fn glance(&mut self, seat: &mut Seat) -> Option<Duration> {
        let (wall, meter) = (self.stopwatch.read(), &mut seat.meter);
        meter.unsampled += wall.saturating_sub(meter.clock.sampled());
        meter.glance().filter(|&cpu| meter.unsampled < self.interval && wall < cpu + MOMENT && cpu < MOMENT)
    }

    /// What the wall clock charges. If the program worked through a pause, that counts.
    fn by_the_wall(&self, wall: Duration, cpu: Duration) -> Duration {
        wall.max(cpu.min(wall + self.stopwatch.paused()))
    }

    fn is_fair(&self) -> bool {
        self.limits.clock == Clock::Fair && os::HAS_FAIR_CLOCK
    }

    fn wait(&mut self, seat: &mut Seat) -> Result<Stop, HelperFailure> {
        let (mode, mut next_sample) = (seat.spec.program.mode, self.interval);
        if let Some(exit) = seat.process().and_then(|process| process.exit.take()) {
            return Ok(Stop::Ended(exit));
        }
        loop {
            if let Some(ending) = reply(seat) {
                return Ok(Stop::With(ending));
            }
            let interpreter = seat.control.as_ref().filter(|_| mode == Mode::Warm).map_or(-1, AsRawFd::as_raw_fd);
            let talk = seat.talk.as_ref().filter(|talk| talk.process.is_some());
            // Most turns end before the first sample, and a pipe holds 64 KiB, so until then stderr need not wake us.
            // The move does: an idle core is slow to wake, and this way it does so while the program is still exiting.
            let listens = next_sample > self.interval || mode == Mode::Dialogue || talk.is_some();
            let (stdout, stderr) = (seat.outputs[0].read_end(), if listens { seat.outputs[1].read_end() } else { -1 });
            let readable = [0, stdout, stderr, seat.child_ended.as_raw_fd(), interpreter, seat.confinement.calls()];
            let stdin = (talk.map_or(-1, |talk| talk.write_end()), libc::POLLOUT);
            let watched = std::array::from_fn(|at| readable.get(at).map_or(stdin, |&it| (it, libc::POLLIN)));
            let [referee, stdout, stderr, child, answer, call, _] =
                poll(watched, next_sample.saturating_sub(self.stopwatch.read()));
            if referee {
                return Err(HelperFailure::Lost);
            }
            if call {
                seat.confinement.vet_call(seat.spared(), &self.limits);
            }
            if answer {
                return read_answer(seat).map(|exit| ended(seat, exit));
            }
            if child && let Some(exit) = self.reap_children(seat) {
                return if mode == Mode::Warm { Err(interpreter_died(seat)) } else { Ok(ended(seat, exit)) };
            }
            let read = if seat.talk.is_some() { Output::read_some } else { Output::drain };
            seat.outputs
                .iter_mut()
                .zip([stdout, stderr])
                .filter(|(_, ready)| *ready)
                .for_each(|(output, _)| read(output));
            if seat.outputs.iter().map(|output| output.bytes.len() as u64).sum::<u64>() > self.limits.output.0 {
                return Ok(Stop::With(Ending::Output));
            }
            if mode == Mode::Dialogue && stdout && seat.outputs[0].bytes.ends_with(b"\n") {
                return Ok(Stop::With(Ending::Answered));
            }
            if self.stopwatch.read() >= next_sample {
                // A reply that is there already is not charged for how late the helper has come to it.
                if let Some(ending) = reply(seat) {
                    return Ok(Stop::With(ending));
                }
                if let Some(stop) = self.sample(seat, false).or_else(|| self.has_gone_back_to_reading(seat)) {
                    return Ok(stop);
                }
                next_sample = self.stopwatch.read() + self.interval;
            }
        }
    }

    /// A program that waits for its next turn has said all that it will. So a bad move is no time-out.
    fn has_gone_back_to_reading(&mut self, seat: &Seat) -> Option<Stop> {
        let is_idle = seat.talk.as_ref()?.may_have_finished()
            && seat.confinement.activity(seat.spared()) == Activity::AwaitingInput;
        self.idle = if is_idle { self.idle + 1 } else { 0 };
        (self.idle == 2).then_some(Stop::With(Ending::Answered))
    }

    /// Reaps what has ended, and returns the leader's exit if that is among it.
    fn reap_children(&mut self, seat: &mut Seat) -> Option<Exit> {
        let _ = seat.child_ended.read(&mut [0; 256]);
        while let Reaped::Process(id, exit) = reap() {
            if Some(id) == seat.leader {
                return Some(exit);
            }
            seat.meter.orphans += exit.cpu;
        }
        None
    }

    fn sample(&mut self, seat: &mut Seat, has_replied: bool) -> Option<Stop> {
        let Some((mut sample, unlinked)) = seat.confinement.sample(seat.spared(), &self.limits) else {
            return Some(Stop::With(Ending::Processes));
        };
        seat.meter.take_in(&mut sample);
        let (clock, mut wall) = (&mut seat.meter.clock, self.stopwatch.read());
        if sample.stopped && !has_replied && seat.confinement.only_the_host_stopped_it() {
            wall = clock.sampled();
            self.stopwatch.rewind(wall);
        }
        let fair = if has_replied {
            clock.advance_to_reply(wall, &sample, self.interval)
        } else {
            clock.advance(wall, &sample)
        };
        let charged = if self.is_fair() { fair } else { self.by_the_wall(wall, sample.cpu) };
        self.peak_memory = self.peak_memory.max(sample.memory);
        let room = self.limits.disk.0.checked_sub(unlinked.0);
        if sample.memory > self.limits.memory {
            Some(Stop::With(Ending::Memory))
        } else if room.is_none_or(|room| seat.scratch.exceeds(Size(room), &self.limits)) {
            Some(Stop::With(Ending::Disk))
        } else if charged > self.allowed {
            Some(Stop::With(Ending::Timeout))
        } else if has_replied {
            None
        } else {
            seat.tell_time_left(Some(self.allowed - charged));
            (self.stopwatch.watched() > wall_cap(self.allowed)).then_some(Stop::Starved)
        }
    }

    /// Clears up after the turn's main process. Returns how it ended, and sets the CPU time of the whole turn.
    fn after_exit(&mut self, seat: &mut Seat, exit: Exit, cpu: &mut Duration) -> Result<Ending, HelperFailure> {
        let (spared, mut used, mut left) = (seat.spared(), exit.cpu, 0);
        if spared.is_some() || os::may_have_descendants() {
            left = seat.confinement.processes(spared).len();
        } else {
            // Its group went with it.
            seat.leader = None;
        }
        match spared {
            None => used += seat.stop_everything(),
            Some(interpreter) if left > 0 => used += seat.stop_all_but(interpreter),
            Some(_) => {}
        }
        *cpu = seat.meter.of_this_turn(used);
        self.peak_memory = self.peak_memory.max(Size(exit.max_rss * os::MAX_RSS_UNIT));
        Ok(match (libc::WIFEXITED(exit.status), libc::WTERMSIG(exit.status)) {
            _ if left >= self.limits.processes => Ending::Processes,
            _ if exit.status != 0 && seat.confinement.refused_memory() => Ending::Memory,
            (true, _) => Ending::Exited(libc::WEXITSTATUS(exit.status)),
            (false, libc::SIGXFSZ) => Ending::Disk,
            (false, libc::SIGKILL)
                if self.peak_memory <= self.limits.memory && seat.confinement.host_ran_out_of_memory() =>
            {
                return Err(HelperFailure::Failed("the host ran out of memory".into()));
            }
            (false, signal) => Ending::Signal(signal),
        })
    }
}

/// How the step of a program that talks ends, if what it has printed is enough.
fn reply(seat: &mut Seat) -> Option<Ending> {
    seat.talk.as_mut().filter(|talk| talk.process.is_some())?.advance(&mut seat.outputs[0].bytes)
}

/// A reply counts even if the program ended before the helper had read it.
fn ended(seat: &mut Seat, exit: Exit) -> Stop {
    if seat.process().is_some() {
        seat.outputs[0].drain();
    }
    let Some(ending) = reply(seat) else { return Stop::Ended(exit) };
    if seat.spared().is_none() {
        // The id of its group must not be used once another could have it.
        seat.stop_everything();
    }
    seat.talk.iter_mut().for_each(|talk| talk.process = Some(Process::ended(exit)));
    Stop::With(ending)
}

/// Reads the warm interpreter's report on the process that it forked.
pub fn read_answer(seat: &mut Seat) -> Result<Exit, HelperFailure> {
    let mut line = [0; 96];
    let length = seat.control.as_ref().map_or(Ok(0), |mut socket| socket.read(&mut line)).unwrap_or(0);
    let numbers: Vec<u64> = String::from_utf8_lossy(&line[..length]).split_whitespace().flat_map(str::parse).collect();
    match numbers[..] {
        [status, micros, max_rss] => Ok(Exit { status: status as i32, cpu: Duration::from_micros(micros), max_rss }),
        _ => Err(interpreter_died(seat)),
    }
}

fn interpreter_died(seat: &mut Seat) -> HelperFailure {
    let stderr = seat.outputs[1].take();
    match String::from_utf8_lossy(&stderr).lines().next_back() {
        Some(last_words) if seat.spec.level > crate::sandbox::Level::Basic => {
            HelperFailure::Failed(format!("the warm interpreter died: {}", crate::text::clip(last_words, 200)))
        }
        _ => HelperFailure::Lost,
    }
}
