//! Watches one turn until the program replies, ends or exceeds a limit.

use std::time::Duration;

use super::clock::{Activity, UsageSample};
use super::conversation::Conversation;
use super::interpreter::ForkSocket;
use super::processes::ProcessState;
use super::readiness::ReadinessWait;
use super::spawn::ProcessExit;
use super::stopwatch::Stopwatch;
use super::supervisor::{Stdin, Supervisor};
use super::turn_time::{TurnPhase, TurnTime};
use super::{NO_DESCRIPTOR, REQUEST_SOCKET, os, poll, stack_dump};
use crate::limits::Limits;
use crate::sandbox::recovery::HostFailure;
use crate::sandbox::wire::{HelperReply, wall_cap};
use crate::sandbox::{Ending, Launch};
use crate::units::Size;

/// Why watching stopped.
enum StopReason {
    /// The program's main process has ended.
    Ended(ProcessExit),
    /// A long-lived program has printed enough. The ending is [`Ending::Answered`] or
    /// [`Ending::Printed`].
    Replied(Ending),
    ExceededLimit(Ending),
    /// The wall cap was reached before the program had used its time.
    Starved,
}

/// What needs the helper's attention.
#[derive(Default, PartialEq)]
struct PollEvents {
    referee_disconnected: bool,
    stdout: bool,
    stderr: bool,
    child_ended: bool,
    interpreter_reported: bool,
    has_pending_call: bool,
    stdin_has_room: bool,
}

pub struct TurnWatch<'a> {
    supervisor: &'a mut Supervisor,
    time: TurnTime,
    is_new_process: bool,
    /// The stopwatch's reading at which the next sample is due.
    next_sample: Duration,
    peak_memory: Size,
    /// For how many samples in a row the program has been waiting for input.
    idle_samples: usize,
    held_input: Option<HeldInput>,
}

/// The state of a turn whose input is being held back.
struct HeldInput {
    wait: ReadinessWait,
    /// The stopwatch's reading when the program was last seen doing something other than waiting.
    last_busy: Duration,
}

impl<'a> TurnWatch<'a> {
    pub fn new(
        supervisor: &'a mut Supervisor,
        stopwatch: Stopwatch,
        allowed: Duration,
        is_new_process: bool,
    ) -> Self {
        Self {
            next_sample: stopwatch.interval(),
            time: TurnTime::new(stopwatch, allowed, supervisor.spec.limits.clock),
            supervisor,
            is_new_process,
            peak_memory: Size(0),
            idle_samples: 0,
            held_input: None,
        }
    }

    pub fn run(mut self) -> HelperReply {
        let mut stop = self.wait()?;
        let wall = self.time.stopwatch.read();
        let mut cpu = Duration::ZERO;
        let has_replied = matches!(stop, StopReason::Replied(_));
        if has_replied {
            match self.freeze_after_reply() {
                Some(used) => cpu = used,
                None => stop = self.sample(true).unwrap_or(stop),
            }
        }

        let ending = match &stop {
            StopReason::Ended(exit) => {
                let processes = &mut self.supervisor.processes;
                let (leftovers, cpu_of_leftovers) = processes.kill_leftovers();
                cpu = processes.meter.of_this_turn(exit.cpu + cpu_of_leftovers);
                self.ending_of(*exit, leftovers)?
            }
            StopReason::Replied(ending) | StopReason::ExceededLimit(ending) => ending.clone(),
            StopReason::Starved => Ending::Timeout,
        };
        let meter = &mut self.supervisor.processes.meter;
        let mut launch = self.time.finish(meter, ending, wall, cpu);
        launch.peak_memory = self.peak_memory;

        let was_cut_short =
            !has_replied && matches!(stop, StopReason::ExceededLimit(Ending::Timeout));
        let printed = match stop {
            StopReason::ExceededLimit(_) | StopReason::Starved => {
                self.stop_program(&mut launch, was_cut_short)?
            }
            _ => self.collect_output(&mut launch, has_replied),
        };
        // A limit can also be exceeded between the last sample and the end.
        if matches!(stop, StopReason::Ended(_) | StopReason::Replied(_))
            && let Some(limit) = self.limit_exceeded_by(&launch, printed)
        {
            launch.ending = limit;
            self.supervisor.processes.kill_program();
        }
        match stop {
            StopReason::Starved => Err(HostFailure::Starved(launch.into())),
            _ => Ok(launch),
        }
    }

    /// Freezes a program that has replied. Returns its CPU time, unless that takes a sample.
    fn freeze_after_reply(&mut self) -> Option<Duration> {
        let is_rules_program = self.conversation().is_some_and(|it| it.is_line_exchange());
        let processes = &mut self.supervisor.processes;
        if let ProcessState::EndedAfterReply(exit) = processes.state {
            return Some(processes.meter.of_this_turn(exit.cpu));
        }
        if is_rules_program {
            // The rules get several requests in a row, and their time decides no result.
            processes.freeze_later();
            return self.time.cpu_between_samples(&mut processes.meter);
        }
        processes.freeze();
        self.time.cpu_of_short_turn(&mut processes.meter)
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

    fn wait(&mut self) -> Result<StopReason, HostFailure> {
        if let ProcessState::EndedAfterReply(exit) = self.supervisor.processes.state {
            return Ok(StopReason::Ended(exit));
        }
        let may_be_behind = self
            .conversation()
            .is_some_and(|it| it.has_unanswered_message());
        if may_be_behind {
            // The last message needed no reply, so the bot may have been frozen before handling
            // it. While frozen it looks ready for more input, so let it run before checking.
            self.supervisor.processes.thaw();
        }
        self.offer_input();
        self.supervisor.processes.thaw();
        loop {
            if let Some(ending) = self.reply() {
                return Ok(StopReason::Replied(ending));
            }
            let mut timeout = self.next_sample.saturating_sub(self.time.stopwatch.read());
            if let Some(held) = &self.held_input {
                timeout = timeout.min(held.wait.until_next_check());
            }
            let events = self.poll(timeout);
            if let Some(stop) = self.handle(&events)? {
                return Ok(stop);
            }
            self.offer_input();
            if self.time.stopwatch.read() < self.next_sample {
                continue;
            }

            // Check for a reply first, so that the program is not charged for a late helper.
            if let Some(ending) = self.reply() {
                return Ok(StopReason::Replied(ending));
            }
            if let Some(stop) = self.sample(false) {
                return Ok(stop);
            }
            if let Some(stop) = self.stop_if_back_at_reading() {
                return Ok(stop);
            }
            self.next_sample = self.time.stopwatch.read() + self.time.stopwatch.interval();
        }
    }

    fn poll(&self, timeout: Duration) -> PollEvents {
        let Supervisor {
            processes,
            stdin,
            stdout,
            stderr,
            ..
        } = &*self.supervisor;
        // Most turns end before the first sample, and a pipe holds 64 KiB, so stderr is not polled
        // until then. Stdout always is: an idle core is slow to wake, and this way it wakes while
        // the program is still exiting.
        let mut reads_stderr = self.next_sample > self.time.stopwatch.interval();
        let mut blocked_stdin = None;
        if let Stdin::Pipe(conversation, _) = stdin {
            reads_stderr = true;
            blocked_stdin = conversation.blocked_write_end();
        }
        let stderr = if reads_stderr {
            stderr.read_end()
        } else {
            NO_DESCRIPTOR
        };
        let fork_socket = processes
            .fork_socket()
            .map_or(NO_DESCRIPTOR, ForkSocket::descriptor);

        let watched = [
            (REQUEST_SOCKET, libc::POLLIN),
            (stdout.read_end(), libc::POLLIN),
            (stderr, libc::POLLIN),
            (processes.child_events(), libc::POLLIN),
            (fork_socket, libc::POLLIN),
            (processes.confinement.calls(), libc::POLLIN),
            (blocked_stdin.unwrap_or(NO_DESCRIPTOR), libc::POLLOUT),
        ];
        let [
            referee_disconnected,
            stdout,
            stderr,
            child_ended,
            interpreter_reported,
            has_pending_call,
            stdin_has_room,
        ] = poll(watched, timeout);
        PollEvents {
            referee_disconnected,
            stdout,
            stderr,
            child_ended,
            interpreter_reported,
            has_pending_call,
            stdin_has_room,
        }
    }

    fn handle(&mut self, events: &PollEvents) -> Result<Option<StopReason>, HostFailure> {
        let supervisor = &mut *self.supervisor;
        if events.referee_disconnected {
            return Err(HostFailure::HelperDied);
        }
        if events.has_pending_call {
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
        let earlier = self
            .conversation()
            .map_or(0, |conversation| conversation.earlier_bytes());
        let printed = buffered + earlier;
        Ok((printed > self.limits().output.0).then_some(StopReason::ExceededLimit(Ending::Output)))
    }

    /// Sends a long-lived program its input, if the input is still held back and the program is
    /// ready.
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

        // A kit's ready line means that the kit is about to read.
        let mut is_ready = conversation.has_kit() || readiness.is_plainly_ready();
        if let Some(HeldInput { wait, last_busy }) = &mut self.held_input {
            let checked_at = self.time.stopwatch.read();
            // Check before each sample, so that the sample does not mistake waiting for input for
            // sleep.
            let is_due = wait.until_next_check().is_zero() || checked_at >= self.next_sample;
            if !is_ready && !is_due {
                return;
            }
            if !is_ready {
                let cpu = processes.meter.quick_cpu_time().unwrap_or_default();
                is_ready = readiness.is_ready(wait, &processes.survey(), cpu, self.time.charged);
            }
            if is_ready || wait.has_asked() {
                // The program is not charged for waiting on the helper.
                let since = processes.meter.clock.last_sample_time().max(*last_busy);
                self.time.stopwatch.excuse_wait_since(since);
            } else {
                *last_busy = checked_at;
            }
        }
        if !is_ready {
            if self.held_input.is_none() {
                self.held_input = Some(HeldInput {
                    wait: ReadinessWait::begin(self.time.allowed, self.is_new_process),
                    last_busy: Duration::ZERO,
                });
            }
            return;
        }

        self.held_input = None;
        stdout.drain();
        conversation.set_aside(&mut stdout.bytes);
        if !self.is_new_process {
            readiness.note_late_output(conversation.early_output());
        }
        conversation.release_input();
    }

    /// The ending of a long-lived program's turn, if it has printed enough.
    fn reply(&mut self) -> Option<Ending> {
        let Stdin::Pipe(conversation, _) = &mut self.supervisor.stdin else {
            return None;
        };
        conversation.advance(&mut self.supervisor.stdout.bytes)
    }

    /// A reply counts even if the program ended before the helper had read it.
    fn after_exit(&mut self, exit: ProcessExit) -> StopReason {
        if self.conversation().is_none() {
            return StopReason::Ended(exit);
        }
        self.supervisor.stdout.drain();
        let Some(ending) = self.reply() else {
            return StopReason::Ended(exit);
        };
        // Kill them at once: the group's id must not be used after another process could have taken
        // it.
        let processes = &mut self.supervisor.processes;
        let (_, cpu_of_leftovers) = processes.kill_leftovers();
        processes.meter.orphans += cpu_of_leftovers;
        processes.state = ProcessState::EndedAfterReply(exit);
        StopReason::Replied(ending)
    }

    /// Ends the turn if the program is waiting for its next input in two samples in a row. It will
    /// print nothing more, so a bad move is reported as such and not as a timeout.
    fn stop_if_back_at_reading(&mut self) -> Option<StopReason> {
        let is_idle = self.conversation()?.may_have_finished()
            && self.supervisor.processes.survey().busiest == Activity::AwaitingInput;
        self.idle_samples = if is_idle { self.idle_samples + 1 } else { 0 };
        (self.idle_samples == 2).then_some(StopReason::Replied(Ending::Answered))
    }

    /// Samples the program's processes, and returns a reason to stop if there is one.
    fn sample(&mut self, has_replied: bool) -> Option<StopReason> {
        // Read the time first. If the helper loses its core while sampling, that time belongs to
        // the next sample.
        let wall = self.time.stopwatch.read();
        let Supervisor {
            processes, spec, ..
        } = &mut *self.supervisor;
        let interpreter = processes.interpreter();
        let Some(mut sample) = processes.confinement.sample(interpreter, &spec.limits) else {
            return Some(StopReason::ExceededLimit(Ending::Processes));
        };
        processes.meter.record_sample(&mut sample);
        let phase = self.phase_of(&sample, has_replied);
        self.time
            .charge(&mut self.supervisor.processes, wall, &sample, phase);
        self.peak_memory = self.peak_memory.max(sample.memory);

        let Supervisor {
            scratch,
            spec,
            home,
            ..
        } = &mut *self.supervisor;
        let room = spec.limits.disk.0.checked_sub(sample.unlinked_files.0);
        if sample.memory > spec.limits.memory {
            Some(StopReason::ExceededLimit(Ending::Memory))
        } else if room.is_none_or(|room| scratch.exceeds(Size(room), &spec.limits)) {
            Some(StopReason::ExceededLimit(Ending::Disk))
        } else if self.time.charged > self.time.allowed {
            Some(StopReason::ExceededLimit(Ending::Timeout))
        } else if has_replied {
            None
        } else {
            home.set_deadline(self.time.allowed - self.time.charged);
            (self.time.stopwatch.watched() > wall_cap(self.time.allowed))
                .then_some(StopReason::Starved)
        }
    }

    fn phase_of(&self, sample: &UsageSample, has_replied: bool) -> TurnPhase {
        if has_replied {
            TurnPhase::Replied
        } else if sample.is_asleep() && self.poll(Duration::ZERO) != PollEvents::default() {
            TurnPhase::WaitingForHelper
        } else {
            TurnPhase::Running
        }
    }

    /// The ending of a turn whose main process exited and left `leftovers` other processes running.
    fn ending_of(&mut self, exit: ProcessExit, leftovers: usize) -> Result<Ending, HostFailure> {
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
        let was_within_memory_limit = self.peak_memory <= spec.limits.memory;
        match libc::WTERMSIG(exit.status) {
            libc::SIGXFSZ => Ok(Ending::Disk),
            libc::SIGKILL
                if was_within_memory_limit && processes.confinement.host_ran_out_of_memory() =>
            {
                Err(HostFailure::Other("the host ran out of memory".into()))
            }
            signal => Ok(Ending::Signal(signal)),
        }
    }

    /// Kills a program that has exceeded a limit, and collects its output. If a timeout cut its
    /// turn short, also asks it for its stack.
    ///
    /// With `start_time`, a program that timed out before it read any input is only frozen, and
    /// continues starting in its next turn. Otherwise a slow runtime could never recover once that
    /// time is used up.
    fn stop_program(
        &mut self,
        launch: &mut Launch,
        was_cut_short: bool,
    ) -> Result<u64, HostFailure> {
        let Supervisor {
            processes,
            stdin,
            spec,
            ..
        } = &mut *self.supervisor;
        let may_keep_starting =
            launch.ending == Ending::Timeout && spec.limits.start_time.is_some();
        processes.freeze();
        if let Stdin::Pipe(conversation, _) = stdin
            && may_keep_starting
            && conversation.is_still_starting()
        {
            processes.state = ProcessState::StillStarting;
            conversation.take_back_input()?;
        } else if let Some(request) = spec.program.stack_dump.clone()
            && was_cut_short
        {
            let printed = self.collect_output(launch, false);
            launch.stack_dump = stack_dump::take(self.supervisor, &request);
            return Ok(printed);
        } else {
            processes.kill_all();
        }
        Ok(self.collect_output(launch, false))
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
            let excess = bytes.len().saturating_sub(spec.limits.output.0 as usize);
            bytes.drain(..excess);
        }
        printed
    }

    /// The limit that a launch exceeded, unless its ending already names one.
    fn limit_exceeded_by(&self, launch: &Launch, printed: u64) -> Option<Ending> {
        let ended_by_itself = matches!(
            launch.ending,
            Ending::Exited(_) | Ending::Signal(_) | Ending::Answered | Ending::Printed
        );
        if !ended_by_itself {
            None
        } else if launch.peak_memory > self.limits().memory {
            Some(Ending::Memory)
        } else if printed > self.limits().output.0 {
            Some(Ending::Output)
        } else {
            (launch.time > self.time.allowed).then_some(Ending::Timeout)
        }
    }
}
