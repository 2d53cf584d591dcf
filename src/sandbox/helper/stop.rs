//! Ending a program's processes, with or without its warm interpreter.

use std::time::{Duration, Instant};

use super::seat::Seat;
use super::signal;
use super::spawn::{Reaped, reap};

/// How long the killed may take to go. One that the bot made the interpreter's child goes only with the interpreter.
const PATIENCE: Duration = Duration::from_millis(200);
const NAP: Duration = Duration::from_micros(100);

impl Seat {
    /// Kills every process of the program and waits until they are gone. Returns the CPU time that they used.
    pub fn stop_everything(&mut self) -> Duration {
        let (mut cpu, mut group) = (Duration::ZERO, self.leader.take());
        self.control = None;
        self.talk.iter_mut().for_each(|talk| talk.process = None);
        loop {
            if let Some(leader) = group.take() {
                signal(-leader, libc::SIGKILL);
            }
            match reap() {
                Reaped::Process(_, exit) => cpu += exit.cpu,
                Reaped::NoChildren => return cpu,
                Reaped::AllRunning => {
                    // Only at the basic level can any have left the group.
                    self.confinement.processes(None).into_iter().for_each(|id| signal(id, libc::SIGKILL));
                    std::thread::sleep(NAP);
                }
            }
        }
    }

    /// The same, but it keeps `interpreter` if it can, which must have reported on the process that it forked.
    /// A bot that asks the simulator leaves a process behind in every turn, and warming up can take longer than the turn.
    pub fn stop_all_but(&mut self, interpreter: i32) -> Duration {
        let (mut cpu, started) = (Duration::ZERO, Instant::now());
        // Whatever still runs has a forebear that only the helper can reap, so none is overlooked.
        while self.kill_all_but(interpreter) {
            std::thread::sleep(NAP);
            let mut is_lost = started.elapsed() > PATIENCE;
            while let Reaped::Process(id, exit) = reap() {
                is_lost |= id == interpreter;
                cpu += if id == interpreter { Duration::ZERO } else { exit.cpu };
            }
            if is_lost {
                self.stop_everything();
                break;
            }
        }
        cpu
    }

    /// Kills the others in the group of `interpreter`, without waiting. Returns whether there were any.
    pub fn kill_all_but(&self, interpreter: i32) -> bool {
        // Frozen, they can neither fork nor free an id for a stranger to take.
        self.signal_all(libc::SIGSTOP);
        let others = self.confinement.processes(Some(interpreter));
        others.iter().for_each(|&id| signal(id, libc::SIGKILL));
        signal(interpreter, libc::SIGCONT);
        !others.is_empty()
    }
}
