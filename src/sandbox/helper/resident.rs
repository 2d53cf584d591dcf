//! The life of a program that stays between its turns: started, thawed, frozen and dismissed.
//!
//! Freezing is a SIGSTOP to its process group, which an isolated program can neither leave nor wake.

use std::time::{Duration, Instant};

use super::clock::Activity;
use super::seat::Seat;
use super::signal;
use super::talk::{Process, Talk};
use super::watch::{Watch, read_answer};
use crate::sandbox::wire::{self, HelperFailure};
use crate::sandbox::{Ask, Ending, Launch, Step};

/// How often it is frozen again, since a host that resumes a suspended job wakes every process in it.
const REFREEZE: Duration = Duration::from_millis(50);
/// How long it may sleep, or wait for a core, before it prints what it has left of its last turn.
const LONGEST_NAP: Duration = Duration::from_millis(250);

impl Seat {
    fn talk(&mut self) -> &mut Talk {
        self.talk.as_mut().expect("only a program that talks gets here")
    }

    pub fn process(&mut self) -> Option<&mut Process> {
        self.talk.as_mut()?.process.as_mut()
    }

    pub fn signal_all(&self, number: i32) {
        self.leader.into_iter().for_each(|leader| signal(-leader, number));
    }

    /// Takes one step of a turn.
    pub fn converse(&mut self, step: &Step, input: &[u8]) -> Result<Launch, HelperFailure> {
        let is_there = self.process().is_some();
        if !is_there {
            self.talk().clear()?;
            self.outputs.iter_mut().for_each(|output| drop(output.take()));
        } else if step.ask != Ask::More {
            self.drop_leftovers(step.time / 100);
        }
        match &step.ask {
            Ask::Messages(messages) => self.talk().begin_messages(messages).map_err(HelperFailure::Failed)?,
            Ask::More => {}
            _ => self.talk().begin_line(input),
        }
        self.talk().send();
        let launch = if is_there {
            let watch = Watch::new(&self.spec.limits, step.time);
            self.signal_all(libc::SIGCONT);
            watch.run(self)?
        } else {
            self.talk().process = Some(Process::default());
            self.run(step, input)?
        };
        if !launch.stays() {
            self.talk().process = None;
        }
        Ok(launch)
    }

    /// Sees that nothing which it printed for the last turn, or was about to, passes for this turn's reply.
    fn drop_leftovers(&mut self, cpu: Duration) {
        let is_clean = self.outputs[0].take().is_empty() && !self.talk().has_unread_input();
        if is_clean && self.process().is_some_and(|process| process.is_tidy == Some(true)) {
            return;
        }
        self.signal_all(libc::SIGCONT);
        let printed = self.await_quiet(LONGEST_NAP.min(cpu * 10), Some(cpu));
        if let Some(process) = self.process() {
            process.is_tidy = Some(process.is_tidy != Some(false) && is_clean && printed.is_empty());
        }
    }

    /// Waits until it waits, has slept for `nap`, or has used `cpu`. Returns the start of what it printed.
    fn await_quiet(&mut self, nap: Duration, cpu: Option<Duration>) -> Vec<u8> {
        let (started, mut printed) = (Instant::now(), Vec::new());
        loop {
            let has_used_it = cpu.zip(self.meter.glance()).is_some_and(|(most, used)| used > most);
            let is_over = match self.confinement.activity(self.spared()) {
                Activity::Working => has_used_it || started.elapsed() > LONGEST_NAP,
                Activity::Sleeping => started.elapsed() > nap,
                Activity::AwaitingInput | Activity::Unknown => true,
            };
            printed.extend(self.outputs[0].take());
            printed.truncate(4096);
            if is_over {
                return printed;
            }
            std::thread::sleep(Duration::from_micros(100));
        }
    }

    /// What a dialogue's program prints before it next waits for input.
    pub fn leftovers(&mut self) -> Launch {
        Launch { stdout: self.await_quiet(LONGEST_NAP, None), ..Launch::new(Ending::Answered, Duration::ZERO) }
    }

    pub fn keep_frozen_until_asked(&mut self) {
        let stays = self.process().is_some();
        while !wire::has_arrived(0, if stays { REFREEZE } else { Duration::MAX }) && stays {
            self.signal_all(libc::SIGSTOP);
            // It did not wake itself, so it does not pay.
            self.meter.settle(self.meter.glance().unwrap_or_default());
        }
    }

    /// Ends its processes. A warm interpreter, which has run none of its code, is kept if that can be done.
    pub fn dismiss(&mut self) {
        let Some(process) = self.talk.as_mut().and_then(|talk| talk.process.take()) else { return };
        if let (Some(interpreter), None) = (self.spared(), process.exit)
            && self.kill_all_but(interpreter)
            && read_answer(self).is_ok()
        {
            self.stop_all_but(interpreter);
            return;
        }
        self.stop_everything();
    }
}
