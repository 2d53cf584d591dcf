//! Watching one turn until the program replies, ends or passes a limit.

use std::time::Duration;

use super::clock::{Activity, Sample};
use super::conversation::Conversation;
use super::processes::ProcessState;
use super::readiness::ReadinessWait;
use super::spawn::Exit;
use super::stopwatch::{SHORTEST_INTERVAL, Stopwatch};
use super::supervisor::{Stdin, Supervisor};
use super::{NO_DESCRIPTOR, REQUEST_SOCKET, os, poll};
use crate::limits::{Clock, Limits};
use crate::sandbox::recovery::HostFailure;
use crate::sandbox::wire::{Reply, wall_cap};
use crate::sandbox::{Ending, Launch, Spent};
use crate::units::Size;

/// Why watching stopped.
enum Stop {
    /// The program's main process has ended.
    Ended(Exit),
    /// A long-lived program has printed enough, as [`Ending::Answered`] or [`Ending::Printed`] says.
    Replied(Ending),
    PassedLimit(Ending),
    /// The wall cap came before the program had used its time.
    Starved,
}

/// What needs the helper's attention.
#[derive(Default, PartialEq)]
struct Events {
    referee_left: bool,
    stdout: bool,
    stderr: bool,
    child_ended: bool,
    interpreter_reported: bool,
    call_waits: bool,
    stdin_has_room: bool,
}

pub struct Watch<'a> {
    supervisor: &'a mut Supervisor,
    stopwatch: Stopwatch,
    allowed: Duration,
    is_new_process: bool,
    /// The stopwatch's reading at which the next sample is due.
    next_sample: Duration,
    /// The time charged at the last sample.
    charged: Duration,
    peak_memory: Size,
    /// For how many samples in a row the program has been waiting for input.
    idle_samples: usize,
    /// While the input is held back: the wait, and the stopwatch's reading when the program last had other things to do.
    holding_back: Option<(ReadinessWait, Duration)>,
}

impl<'a> Watch<'a> {
    pub fn new(
        supervisor: &'a mut Supervisor,
        stopwatch: Stopwatch,
        allowed: Duration,
        is_new_process: bool,
    ) -> Self {
        Self {
            supervisor,
            next_sample: stopwatch.interval(),
            stopwatch,
            allowed,
            is_new_process,
            charged: Duration::ZERO,
            peak_memory: Size(0),
            idle_samples: 0,
            holding_back: None,
        }
    }

    pub fn run(mut self) -> Reply {
        let mut stop = self.wait()?;
        let wall = self.stopwatch.read();
        let mut cpu = Duration::ZERO;
        if let Stop::Replied(_) = stop {
            self.supervisor.processes.freeze();
            let known_cpu = match self.supervisor.processes.state {
                ProcessState::EndedAfterReply(exit) => {
                    Some(self.supervisor.processes.meter.of_this_turn(exit.cpu))
                }
                _ => self.glance(),
            };
            match known_cpu {
                Some(used) => cpu = used,
                None => stop = self.sample(true).unwrap_or(stop),
            }
        }
        let ending = match &stop {
            Stop::Ended(exit) => {
                let (leftovers, cpu_of_leftovers) = self.supervisor.processes.kill_leftovers();
                cpu = self
                    .supervisor
                    .processes
                    .meter
                    .of_this_turn(exit.cpu + cpu_of_leftovers);
                self.ending_of(*exit, leftovers)?
            }
            Stop::Replied(ending) | Stop::PassedLimit(ending) => ending.clone(),
            Stop::Starved => Ending::Timeout,
        };
        let mut launch = self.timed_launch(ending, wall, cpu);
        if matches!(stop, Stop::PassedLimit(_) | Stop::Starved) {
            self.stop_program(&launch.ending)?;
        }
        let printed = self.collect_output(&mut launch, matches!(stop, Stop::Replied(_)));
        // A limit can also be passed between the last sample and the end.
        if matches!(stop, Stop::Ended(_) | Stop::Replied(_))
            && let Some(limit) = self.limit_passed_by(&launch, printed)
        {
            launch.ending = limit;
            self.supervisor.processes.kill_program();
        }
        match stop {
            Stop::Starved => Err(HostFailure::Starved(launch.into())),
            _ => Ok(launch),
        }
    }

    fn limits(&self) -> &Limits {
        &self.supervisor.spec.limits
    }

    fn conversation(&mut self) -> Option<&mut Conversation> {
        match &mut self.supervisor.stdin {
            Stdin::Pipe(conversation, _) => Some(conversation),
            Stdin::Null(_) => None,
        }
    }

    fn wait(&mut self) -> Result<Stop, HostFailure> {
        if let ProcessState::EndedAfterReply(exit) = self.supervisor.processes.state {
            return Ok(Stop::Ended(exit));
        }
        self.offer_input();
        self.supervisor.processes.thaw();
        loop {
            if let Some(ending) = self.reply() {
                return Ok(Stop::Replied(ending));
            }
            let mut timeout = self.next_sample.saturating_sub(self.stopwatch.read());
            if let Some((wait, _)) = &self.holding_back {
                timeout = timeout.min(wait.until_next_look());
            }
            let events = self.poll(timeout);
            if let Some(stop) = self.handle(&events)? {
                return Ok(stop);
            }
            self.offer_input();
            if self.stopwatch.read() < self.next_sample {
                continue;
            }
            // A reply that is there already is not charged for how late the helper has come to it.
            if let Some(ending) = self.reply() {
                return Ok(Stop::Replied(ending));
            }
            if let Some(stop) = self
                .sample(false)
                .or_else(|| self.has_gone_back_to_reading())
            {
                return Ok(stop);
            }
            self.next_sample = self.stopwatch.read() + self.stopwatch.interval();
        }
    }

    fn poll(&self, timeout: Duration) -> Events {
        let Supervisor {
            processes,
            stdin,
            stdout,
            stderr,
            ..
        } = &*self.supervisor;
        // Most turns end before the first sample, and a pipe holds 64 KiB, so until then stderr need not wake us.
        // Stdout does: an idle core is slow to wake, and this way it does so while the program is still exiting.
        let mut reads_stderr = self.next_sample > self.stopwatch.interval();
        let mut blocked_stdin = None;
        if let Stdin::Pipe(conversation, _) = stdin {
            reads_stderr = true;
            blocked_stdin = conversation.blocked_write_end();
        }
        let watched = [
            (REQUEST_SOCKET, libc::POLLIN),
            (stdout.read_end(), libc::POLLIN),
            (
                if reads_stderr {
                    stderr.read_end()
                } else {
                    NO_DESCRIPTOR
                },
                libc::POLLIN,
            ),
            (processes.child_events(), libc::POLLIN),
            (
                processes
                    .fork_socket()
                    .map_or(NO_DESCRIPTOR, |socket| socket.descriptor()),
                libc::POLLIN,
            ),
            (processes.confinement.calls(), libc::POLLIN),
            (blocked_stdin.unwrap_or(NO_DESCRIPTOR), libc::POLLOUT),
        ];
        let [
            referee_left,
            stdout,
            stderr,
            child_ended,
            interpreter_reported,
            call_waits,
            stdin_has_room,
        ] = poll(watched, timeout);
        Events {
            referee_left,
            stdout,
            stderr,
            child_ended,
            interpreter_reported,
            call_waits,
            stdin_has_room,
        }
    }

    fn handle(&mut self, events: &Events) -> Result<Option<Stop>, HostFailure> {
        let supervisor = &mut *self.supervisor;
        if events.referee_left {
            return Err(HostFailure::HelperDied);
        }
        if events.call_waits {
            supervisor.vet_call();
        }
        if events.interpreter_reported {
            let report = supervisor
                .processes
                .fork_socket()
                .and_then(|socket| socket.read_report());
            let exit = report.ok_or_else(|| supervisor.interpreter_died())?;
            return Ok(Some(self.after_exit(exit)));
        }
        if events.child_ended
            && let Some(exit) = supervisor.processes.reap_children()
        {
            if supervisor.processes.interpreter().is_some() {
                return Err(supervisor.interpreter_died());
            }
            return Ok(Some(self.after_exit(exit)));
        }
        if events.stdout {
            supervisor.stdout.read_some();
        }
        if events.stderr {
            supervisor.stderr.read_some();
        }
        let buffered = (supervisor.stdout.bytes.len() + supervisor.stderr.bytes.len()) as u64;
        let printed = buffered
            + self
                .conversation()
                .map_or(0, |conversation| conversation.earlier_bytes());
        Ok((printed > self.limits().output.0).then_some(Stop::PassedLimit(Ending::Output)))
    }

    /// Sends a long-lived program its input if that is still held back, and the program is ready for it.
    fn offer_input(&mut self) {
        let Supervisor {
            stdin: Stdin::Pipe(conversation, readiness),
            stdout,
            processes,
            ..
        } = self.supervisor
        else {
            return;
        };
        if !conversation.is_holding_back() {
            return;
        }
        conversation.set_aside(&mut stdout.bytes);
        // A kit's mark says that its next act is to read.
        let mut is_ready = conversation.uses_marks() || readiness.is_plainly_ready();
        if let Some((wait, last_busy)) = &mut self.holding_back {
            let looked_at = self.stopwatch.read();
            // A sample must not take a wait for its input for sleep, so a look comes before each.
            let is_due = wait.until_next_look().is_zero() || looked_at >= self.next_sample;
            if !is_ready && !is_due {
                return;
            }
            if !is_ready {
                let cpu = processes.meter.glance().unwrap_or_default();
                is_ready = readiness.is_ready(wait, &processes.survey(), cpu, self.charged);
            }
            if is_ready || wait.has_asked() {
                // The program does not pay for waiting on the helper.
                self.stopwatch
                    .excuse_wait_since(processes.meter.clock.sampled().max(*last_busy));
            } else {
                *last_busy = looked_at;
            }
        }
        if !is_ready {
            let begin = || {
                (
                    ReadinessWait::begin(self.allowed, self.is_new_process),
                    Duration::ZERO,
                )
            };
            self.holding_back.get_or_insert_with(begin);
            return;
        }
        self.holding_back = None;
        stdout.drain();
        conversation.set_aside(&mut stdout.bytes);
        if !self.is_new_process {
            readiness.note_late_output(conversation.early_output());
        }
        conversation.release_input();
    }

    /// How a long-lived program's step ends, if what it has printed is enough.
    fn reply(&mut self) -> Option<Ending> {
        let Stdin::Pipe(conversation, _) = &mut self.supervisor.stdin else {
            return None;
        };
        conversation.advance(&mut self.supervisor.stdout.bytes)
    }

    /// A reply counts even if the program ended before the helper had read it.
    fn after_exit(&mut self, exit: Exit) -> Stop {
        if self.conversation().is_none() {
            return Stop::Ended(exit);
        }
        self.supervisor.stdout.drain();
        let Some(ending) = self.reply() else {
            return Stop::Ended(exit);
        };
        // Now, because the id of its group must not be used once another could have it.
        let processes = &mut self.supervisor.processes;
        let (_, cpu_of_leftovers) = processes.kill_leftovers();
        processes.meter.orphans += cpu_of_leftovers;
        processes.state = ProcessState::EndedAfterReply(exit);
        Stop::Replied(ending)
    }

    /// A program that waits for its next turn has said all that it will. So a bad move is not a timeout.
    fn has_gone_back_to_reading(&mut self) -> Option<Stop> {
        let is_idle = self.conversation()?.may_have_finished()
            && self.supervisor.processes.survey().busiest == Activity::AwaitingInput;
        self.idle_samples = if is_idle { self.idle_samples + 1 } else { 0 };
        (self.idle_samples == 2).then_some(Stop::Replied(Ending::Answered))
    }

    /// The CPU time of a turn that has its reply, unless it takes a sample to tell where its time went, or one is due.
    /// A sample costs more than all the rest of a short turn. A longer one may have passed the memory limit.
    fn glance(&mut self) -> Option<Duration> {
        let wall = self.stopwatch.read();
        let meter = &mut self.supervisor.processes.meter;
        meter.unsampled += wall.saturating_sub(meter.clock.sampled());
        let cpu = meter.glance()?;
        let is_short = cpu < SHORTEST_INTERVAL && wall < cpu + SHORTEST_INTERVAL;
        (is_short && meter.unsampled < self.stopwatch.interval()).then_some(cpu)
    }

    /// Samples the program's processes, and says whether that is a reason to stop.
    fn sample(&mut self, has_replied: bool) -> Option<Stop> {
        // Read first: if the helper loses its core while it looks, that time belongs to the next sample.
        let wall = self.stopwatch.read();
        let Supervisor {
            processes, spec, ..
        } = &mut *self.supervisor;
        let interpreter = processes.interpreter();
        let Some(mut sample) = processes.confinement.sample(interpreter, &spec.limits) else {
            return Some(Stop::PassedLimit(Ending::Processes));
        };
        processes.meter.take_in(&mut sample);
        self.charge(wall, &sample, has_replied);
        self.peak_memory = self.peak_memory.max(sample.memory);

        let Supervisor {
            scratch,
            spec,
            home,
            ..
        } = &mut *self.supervisor;
        let room = spec.limits.disk.0.checked_sub(sample.unlinked_files.0);
        if sample.memory > spec.limits.memory {
            Some(Stop::PassedLimit(Ending::Memory))
        } else if room.is_none_or(|room| scratch.exceeds(Size(room), &spec.limits)) {
            Some(Stop::PassedLimit(Ending::Disk))
        } else if self.charged > self.allowed {
            Some(Stop::PassedLimit(Ending::Timeout))
        } else if has_replied {
            None
        } else {
            home.set_deadline(self.allowed - self.charged);
            (self.stopwatch.watched() > wall_cap(self.allowed)).then_some(Stop::Starved)
        }
    }

    /// Brings the charged time up to a sample that was taken at `wall`.
    fn charge(&mut self, mut wall: Duration, sample: &Sample, has_replied: bool) {
        // A program that has printed, ended or made a vetted call is asleep only because the helper is late.
        let waits_for_helper =
            sample.is_asleep() && !has_replied && self.poll(Duration::ZERO) != Events::default();
        let processes = &mut self.supervisor.processes;
        let clock = &mut processes.meter.clock;
        if sample.stopped && !has_replied && processes.confinement.only_the_host_stopped_it() {
            wall = clock.sampled();
            self.stopwatch.excuse_pause_since(wall);
        }
        let fair = if has_replied {
            clock.advance_with_late_helper(wall, sample, self.stopwatch.interval())
        } else if waits_for_helper {
            clock.advance_with_late_helper(wall, sample, Duration::ZERO)
        } else {
            clock.advance(wall, sample)
        };
        self.charged = if self.is_fair() {
            fair
        } else {
            self.by_the_wall(wall, sample.cpu)
        };
    }

    fn is_fair(&self) -> bool {
        self.limits().clock == Clock::Fair && os::HAS_FAIR_CLOCK
    }

    /// What the wall clock charges. If the program worked through time that was excused, that counts.
    fn by_the_wall(&self, wall: Duration, cpu: Duration) -> Duration {
        wall.max(cpu.min(wall + self.stopwatch.excused()))
    }

    /// How a turn ended whose main process did, with so many `leftovers` still running.
    fn ending_of(&mut self, exit: Exit, leftovers: usize) -> Result<Ending, HostFailure> {
        let Supervisor {
            processes, spec, ..
        } = &mut *self.supervisor;
        self.peak_memory = self.peak_memory.max(Size(exit.max_rss * os::MAX_RSS_UNIT));
        if leftovers >= spec.limits.processes {
            return Ok(Ending::Processes);
        }
        if exit.status != 0 && processes.confinement.refused_memory() {
            return Ok(Ending::Memory);
        }
        if libc::WIFEXITED(exit.status) {
            return Ok(Ending::Exited(libc::WEXITSTATUS(exit.status)));
        }
        let kept_to_its_memory = self.peak_memory <= spec.limits.memory;
        match libc::WTERMSIG(exit.status) {
            libc::SIGXFSZ => Ok(Ending::Disk),
            libc::SIGKILL
                if kept_to_its_memory && processes.confinement.host_ran_out_of_memory() =>
            {
                Err(HostFailure::Other("the host ran out of memory".into()))
            }
            signal => Ok(Ending::Signal(signal)),
        }
    }

    /// Settles the time of a turn that ended after `wall`, with at least `cpu` used.
    fn timed_launch(&mut self, ending: Ending, wall: Duration, cpu: Duration) -> Launch {
        let meter = &mut self.supervisor.processes.meter;
        let spent = meter.clock.finish(wall, cpu, self.stopwatch.interval());
        let spent = Spent {
            paused: self.stopwatch.paused(),
            ..spent
        };
        meter.settle(spent.cpu);
        let time = if self.is_fair() {
            spent.cpu + spent.asleep
        } else {
            self.by_the_wall(wall, spent.cpu)
        };
        Launch {
            spent: os::HAS_FAIR_CLOCK.then_some(spent),
            peak_memory: self.peak_memory,
            ..Launch::new(ending, time)
        }
    }

    /// Kills a program that has passed a limit. Under `start_time`, one that timed out before it read any input is only
    /// frozen, and goes on starting in its next turn. Otherwise a slow runtime could never recover once that time is used up.
    fn stop_program(&mut self, ending: &Ending) -> Result<(), HostFailure> {
        let Supervisor {
            processes,
            stdin,
            spec,
            ..
        } = &mut *self.supervisor;
        let may_go_on_starting = *ending == Ending::Timeout && spec.limits.start_time.is_some();
        processes.freeze();
        if let Stdin::Pipe(conversation, _) = stdin
            && may_go_on_starting
            && conversation.is_still_starting()
        {
            processes.state = ProcessState::StillStarting;
            conversation.take_back_input()?;
        } else {
            processes.kill_all();
        }
        Ok(())
    }

    /// Moves what was printed into `launch`, and returns how many bytes the whole turn has printed.
    fn collect_output(&mut self, launch: &mut Launch, has_replied: bool) -> u64 {
        let Supervisor {
            stdin,
            stdout,
            stderr,
            spec,
            ..
        } = &mut *self.supervisor;
        launch.stderr = stderr.take();
        let printed = match stdin {
            Stdin::Null(_) => {
                launch.stdout = stdout.take();
                (launch.stdout.len() + launch.stderr.len()) as u64
            }
            Stdin::Pipe(conversation, _) if has_replied => {
                (launch.stdout, launch.reply_ends) = conversation.take_reply(&mut stdout.bytes);
                conversation.count_passed_on((launch.stdout.len() + launch.stderr.len()) as u64);
                conversation.earlier_bytes()
            }
            Stdin::Pipe(conversation, _) => {
                let rest = stdout.take();
                conversation.count_passed_on((rest.len() + launch.stderr.len()) as u64);
                launch.stdout = [conversation.early_output(), &rest].concat();
                launch.left_input_unread = !conversation.has_read_this_turn();
                conversation.earlier_bytes()
            }
        };
        for bytes in [&mut launch.stdout, &mut launch.stderr] {
            bytes.drain(..bytes.len().saturating_sub(spec.limits.output.0 as usize));
        }
        printed
    }

    /// The limit that a launch passed, unless it already ended with one.
    fn limit_passed_by(&self, launch: &Launch, printed: u64) -> Option<Ending> {
        if !matches!(
            launch.ending,
            Ending::Exited(_) | Ending::Signal(_) | Ending::Answered | Ending::Printed
        ) {
            None
        } else if launch.peak_memory > self.limits().memory {
            Some(Ending::Memory)
        } else if printed > self.limits().output.0 {
            Some(Ending::Output)
        } else {
            (launch.time > self.allowed).then_some(Ending::Timeout)
        }
    }
}
