//! Asks the runtime of a program that has timed out to print its stack.
//!
//! The program has to run again for that. It gains nothing, because its time and its output are
//! already final, it is killed afterwards, and no failure here leads to a retry.

use std::time::Duration;

use super::interpreter::ForkSocket;
use super::stopwatch::Stopwatch;
use super::supervisor::Supervisor;
use super::turn_time::{TurnPhase, TurnTime};
use super::{NO_DESCRIPTOR, poll};
use crate::limits::Clock;
use crate::sandbox::StackDump;

/// How long the program may run, by the fair clock.
const ALLOWED: Duration = Duration::from_millis(200);
/// The same with `keep_scratch`, where it could save more work for its next turn. It is about as
/// long as any program runs before a timeout is noticed.
const ALLOWED_WITH_KEPT_FILES: Duration = Duration::from_millis(20);
/// How long it may take on a busy host. The referee waits at least 2 s longer than any turn takes.
const WALL_CAP: Duration = Duration::from_millis(1500);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Signals the frozen program, kills it, and returns what it printed in between. The caller has
/// taken the turn's own output.
pub fn take(supervisor: &mut Supervisor, request: &StackDump) -> String {
    supervisor.processes.signal_main_process(request.signal);
    supervisor.processes.thaw();
    wait(supervisor, request);
    supervisor.processes.kill_all();

    let printed = [supervisor.stdout.take(), supervisor.stderr.take()].join(&b'\n');
    String::from_utf8_lossy(&printed).into()
}

/// Waits until the dump is complete, or the program ends or exceeds a limit.
fn wait(supervisor: &mut Supervisor, request: &StackDump) {
    let limits = supervisor.spec.limits.clone();
    let allowed = if limits.keep_scratch {
        ALLOWED_WITH_KEPT_FILES
    } else {
        ALLOWED
    };
    let mut time = TurnTime::new(Stopwatch::start(&limits, allowed), allowed, Clock::Fair);
    while time.charged < allowed && time.stopwatch.watched() < WALL_CAP {
        let processes = &supervisor.processes;
        let fork_socket = processes
            .fork_socket()
            .map_or(NO_DESCRIPTOR, ForkSocket::descriptor);
        let calls = processes.confinement.calls();
        let watched = [processes.child_events(), fork_socket, calls];
        let [child_ended, interpreter_reported, has_pending_call] =
            poll(watched.map(|it| (it, libc::POLLIN)), POLL_INTERVAL);
        if child_ended || interpreter_reported {
            return;
        }
        if has_pending_call {
            supervisor.vet_call();
        }

        supervisor.stdout.drain();
        supervisor.stderr.drain();
        let printed = supervisor.stdout.bytes.len() + supervisor.stderr.bytes.len();
        if printed as u64 > limits.output.0 || request.is_complete(&supervisor.stdout.bytes) {
            return;
        }

        let wall = time.stopwatch.read();
        let processes = &mut supervisor.processes;
        let interpreter = processes.interpreter();
        let sample = processes.confinement.sample(interpreter, &limits);
        let Some(mut sample) = sample.filter(|sample| sample.memory <= limits.memory) else {
            return;
        };
        processes.meter.record_sample(&mut sample);
        time.charge(processes, wall, &sample, TurnPhase::Running);
    }
}
