//! Watching one launch until it ends or passes a limit.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};

use super::clock::FairClock;
use super::os;
use super::seat::Seat;
use super::spawn::{Exit, Reaped, reap};
use super::stopwatch::Stopwatch;
use crate::limits::{Clock, Limits};
use crate::sandbox::wire::HelperFailure;
use crate::sandbox::{Ending, Launch, Mode, Spent};
use crate::units::Size;

/// How often time, memory, processes and disk are sampled, unless a tenth of the time limit is less.
const INTERVAL: Duration = Duration::from_millis(10);

/// One of a program's two output streams.
pub struct Output {
    reader: PipeReader,
    writer: PipeWriter,
    bytes: Vec<u8>,
}

impl Output {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        fcntl(&reader, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Self { reader, writer, bytes: Vec::new() })
    }

    pub fn write_end(&self) -> RawFd {
        self.writer.as_raw_fd()
    }

    /// Undoes what the last turn may have done to the write end, which all turns share.
    pub fn make_blocking(&self) {
        let _ = fcntl(&self.writer, FcntlArg::F_SETFL(OFlag::empty()));
    }

    /// Reads what is there, but no more than a pipe can hold, so that a flood cannot keep the helper here.
    fn drain(&mut self) {
        // It ends in "would block", with what was read kept.
        let _ = (&self.reader).take(1 << 20).read_to_end(&mut self.bytes);
    }

    pub fn take(&mut self) -> Vec<u8> {
        self.drain();
        std::mem::take(&mut self.bytes)
    }
}

/// Why watching stopped.
enum Stop {
    Ended(Exit),
    With(Ending),
    Starved,
}

pub struct Watch<'a> {
    limits: &'a Limits,
    mode: Mode,
    stopwatch: Stopwatch,
    interval: Duration,
    clock: FairClock,
    /// The CPU time of orphans that the helper has reaped.
    orphans: Duration,
    peak_memory: Size,
}

impl<'a> Watch<'a> {
    pub fn new(limits: &'a Limits, mode: Mode) -> Self {
        let interval = INTERVAL.min(limits.move_time.0 / 10);
        // How late the helper has to be for a pause. The fair clock would not charge for a mere wait either.
        let late = if limits.clock == Clock::Fair { 20 } else { 100 };
        Self {
            limits,
            mode,
            stopwatch: Stopwatch::start(interval + Duration::from_millis(late)),
            interval,
            clock: FairClock::default(),
            orphans: Duration::ZERO,
            peak_memory: Size(0),
        }
    }

    pub fn run(mut self, seat: &mut Seat) -> Result<Launch, HelperFailure> {
        seat.confinement.begin_turn();
        let stop = self.wait(seat)?;
        let wall = self.stopwatch.read();
        let (mut ending, cpu) = match &stop {
            Stop::Ended(exit) => self.after_exit(seat, *exit)?,
            Stop::With(ending) => (ending.clone(), Duration::ZERO),
            Stop::Starved => (Ending::Timeout, Duration::ZERO),
        };
        if !matches!(stop, Stop::Ended(_) | Stop::With(Ending::Answered)) {
            seat.stop_everything();
        }
        let spent = Spent { paused: self.stopwatch.paused(), ..self.clock.finish(wall, cpu, self.interval) };
        let time = if self.is_fair() { spent.cpu + spent.asleep } else { self.by_the_wall(wall, spent.cpu) };
        let [mut stdout, mut stderr] = seat.outputs.each_mut().map(Output::take);
        if matches!(ending, Ending::Exited(_) | Ending::Signal(_)) {
            let passed = [
                (self.peak_memory > self.limits.memory, Ending::Memory),
                ((stdout.len() + stderr.len()) as u64 > self.limits.output.0, Ending::Output),
                (time > self.limits.move_time.0, Ending::Timeout),
            ];
            ending = passed.into_iter().find(|(passed, _)| *passed).map_or(ending, |(_, limit)| limit);
        }
        for bytes in [&mut stdout, &mut stderr] {
            bytes.drain(..bytes.len().saturating_sub(self.limits.output.0 as usize));
        }
        let spent = os::HAS_FAIR_CLOCK.then_some(spent);
        let launch = Launch { spent, peak_memory: self.peak_memory, stdout, stderr, ..Launch::new(ending, time) };
        if matches!(stop, Stop::Starved) { Err(HelperFailure::Starved(launch.into())) } else { Ok(launch) }
    }

    /// What the wall clock charges. If the program worked through a pause, that counts.
    fn by_the_wall(&self, wall: Duration, cpu: Duration) -> Duration {
        wall.max(cpu.min(wall + self.stopwatch.paused()))
    }

    fn is_fair(&self) -> bool {
        self.limits.clock == Clock::Fair && os::HAS_FAIR_CLOCK
    }

    /// The warm interpreter, which is ours and not part of the bot.
    fn spared(&self, seat: &Seat) -> Option<i32> {
        seat.leader.filter(|_| self.mode == Mode::Warm)
    }

    fn wait(&mut self, seat: &mut Seat) -> Result<Stop, HelperFailure> {
        let mut next_sample = self.interval;
        loop {
            let interpreter = seat.resident.as_ref().filter(|_| self.mode == Mode::Warm).map_or(-1, AsRawFd::as_raw_fd);
            // Most turns end before the first sample, and the pipes hold 64 KiB, so until then output need not wake us.
            let listens = next_sample > self.interval || self.mode == Mode::Dialogue;
            let [stdout, stderr] =
                seat.outputs.each_ref().map(|output| if listens { output.reader.as_raw_fd() } else { -1 });
            let watched = [0, stdout, stderr, seat.child_ended.as_raw_fd(), interpreter, seat.confinement.calls()];
            let [referee, stdout, stderr, child, answer, call] =
                poll(watched, next_sample.saturating_sub(self.stopwatch.read()));
            if referee {
                return Err(HelperFailure::Lost);
            }
            if call {
                seat.confinement.vet_call(self.spared(seat), self.limits);
            }
            if answer {
                return read_answer(seat).map(Stop::Ended);
            }
            if child && let Some(exit) = self.reap_children(seat) {
                return if self.mode == Mode::Warm { Err(interpreter_died(seat)) } else { Ok(Stop::Ended(exit)) };
            }
            seat.outputs
                .iter_mut()
                .zip([stdout, stderr])
                .filter(|(_, ready)| *ready)
                .for_each(|(output, _)| output.drain());
            if seat.outputs.iter().map(|output| output.bytes.len() as u64).sum::<u64>() > self.limits.output.0 {
                return Ok(Stop::With(Ending::Output));
            }
            if self.mode == Mode::Dialogue && stdout && seat.outputs[0].bytes.ends_with(b"\n") {
                return Ok(Stop::With(Ending::Answered));
            }
            if self.stopwatch.read() >= next_sample {
                if let Some(stop) = self.sample(seat) {
                    return Ok(stop);
                }
                next_sample = self.stopwatch.read() + self.interval;
            }
        }
    }

    /// Reaps what has ended, and returns the leader's exit if that is among it.
    fn reap_children(&mut self, seat: &mut Seat) -> Option<Exit> {
        let _ = seat.child_ended.read(&mut [0; 256]);
        while let Reaped::Process(id, exit) = reap() {
            if Some(id) == seat.leader {
                return Some(exit);
            }
            self.orphans += exit.cpu;
        }
        None
    }

    fn sample(&mut self, seat: &mut Seat) -> Option<Stop> {
        let spared = self.spared(seat);
        let Some((mut sample, unlinked)) = seat.confinement.sample(spared, self.limits) else {
            return Some(Stop::With(Ending::Processes));
        };
        sample.cpu += self.orphans;
        let mut wall = self.stopwatch.read();
        if sample.stopped && seat.confinement.only_the_host_stopped_it() {
            wall = self.clock.sampled();
            self.stopwatch.rewind(wall);
        }
        let fair = self.clock.advance(wall, &sample);
        self.peak_memory = self.peak_memory.max(sample.memory);
        if sample.memory > self.limits.memory {
            Some(Stop::With(Ending::Memory))
        } else if self
            .limits
            .disk
            .0
            .checked_sub(unlinked.0)
            .is_none_or(|room| seat.scratch.exceeds(Size(room), self.limits))
        {
            Some(Stop::With(Ending::Disk))
        } else if (if self.is_fair() { fair } else { self.by_the_wall(wall, sample.cpu) }) > self.limits.move_time.0 {
            Some(Stop::With(Ending::Timeout))
        } else {
            (self.stopwatch.watched() > self.limits.wall_cap()).then_some(Stop::Starved)
        }
    }

    /// Clears up after the turn's main process, and returns how it ended and the CPU time of the whole turn.
    fn after_exit(&mut self, seat: &mut Seat, exit: Exit) -> Result<(Ending, Duration), HelperFailure> {
        let spared = self.spared(seat);
        let mut cpu = exit.cpu + self.orphans;
        let mut left = 0;
        if spared.is_some() || os::has_children() {
            left = seat.confinement.processes(spared).len();
        }
        // The interpreter shares the bot's process group, so it goes too if anything was left behind.
        if spared.is_none() || left > 0 {
            let used = seat.stop_everything();
            cpu += if spared.is_none() { used } else { Duration::ZERO };
        }
        self.peak_memory = self.peak_memory.max(Size(exit.max_rss * os::MAX_RSS_UNIT));
        let ending = match (libc::WIFEXITED(exit.status), libc::WTERMSIG(exit.status)) {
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
        };
        Ok((ending, cpu))
    }
}

/// Reads the warm interpreter's report on the process that it forked.
fn read_answer(seat: &mut Seat) -> Result<Exit, HelperFailure> {
    let mut line = [0; 96];
    let length = seat.resident.as_ref().map_or(Ok(0), |mut socket| socket.read(&mut line)).unwrap_or(0);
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

/// Which of the descriptors become readable or closed within `timeout`. Negative ones are ignored.
fn poll<const N: usize>(descriptors: [RawFd; N], timeout: Duration) -> [bool; N] {
    let mut watched = descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: the array has N entries.
    unsafe { libc::poll(watched.as_mut_ptr(), N as libc::nfds_t, timeout.as_micros().div_ceil(1000) as i32) };
    watched.map(|it| it.revents != 0)
}
