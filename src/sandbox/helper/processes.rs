//! A program's processes: starting, freezing, thawing, reaping and killing them.
//!
//! Freezing sends SIGSTOP to the process group. An isolated program can neither leave that group
//! nor wake it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::time::{Duration, Instant};

use super::clock::ThreadSurvey;
use super::interpreter::ForkSocket;
use super::meter::CpuMeter;
use super::spawn::{ProcessExit, ProgramSpawner, Reaped, reap};
use super::{os, poll, signal};
use crate::sandbox::TurnRequest;

/// How long killed processes may take to disappear. If the bot made one a child of the interpreter,
/// it disappears only with the interpreter.
const KILL_TIMEOUT: Duration = Duration::from_millis(200);
const KILL_POLL_INTERVAL: Duration = Duration::from_micros(100);

/// What the program's main process is doing. A warm interpreter is not part of the program.
#[derive(Debug, Clone, Copy)]
pub enum ProcessState {
    /// There is no process.
    Absent,
    /// It is in a turn.
    Running,
    /// It is long-lived, has replied, and waits for its next turn.
    Frozen,
    /// It is long-lived, and ran out of time before it read any input. It is frozen, and can serve
    /// as a new process.
    StillStarting,
    /// It is long-lived, and ended after its reply. Its next turn reports that.
    EndedAfterReply(ProcessExit),
}

/// The leader of the process group.
enum GroupLeader {
    Program(i32),
    Interpreter(i32, ForkSocket),
}

pub struct Processes {
    pub confinement: os::Confinement,
    pub state: ProcessState,
    pub meter: CpuMeter,
    spawner: ProgramSpawner,
    leader: Option<GroupLeader>,
    child_events: File,
}

impl Processes {
    pub fn new(confinement: os::Confinement, spawner: ProgramSpawner) -> io::Result<Self> {
        let child_events = os::child_events()?.into();
        ignore_stops_of_children();
        Ok(Self {
            confinement,
            state: ProcessState::Absent,
            meter: CpuMeter::default(),
            spawner,
            leader: None,
            child_events,
        })
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.state, ProcessState::Absent)
    }

    pub fn is_frozen(&self) -> bool {
        matches!(
            self.state,
            ProcessState::Frozen | ProcessState::StillStarting
        )
    }

    /// The id of the warm interpreter, which is excluded from samples and limits.
    pub fn interpreter(&self) -> Option<i32> {
        match self.leader {
            Some(GroupLeader::Interpreter(id, _)) => Some(id),
            _ => None,
        }
    }

    pub fn fork_socket(&self) -> Option<&ForkSocket> {
        match &self.leader {
            Some(GroupLeader::Interpreter(_, socket)) => Some(socket),
            _ => None,
        }
    }

    fn leader_id(&self) -> Option<i32> {
        match self.leader {
            Some(GroupLeader::Program(id) | GroupLeader::Interpreter(id, _)) => Some(id),
            None => None,
        }
    }

    /// Readable when a child has ended.
    pub fn child_events(&self) -> RawFd {
        self.child_events.as_raw_fd()
    }

    pub fn survey(&self) -> ThreadSurvey {
        self.confinement.survey(self.interpreter())
    }

    /// Executes the warm interpreter, which then has to report that it is ready.
    pub fn exec_interpreter(
        &mut self,
        turn: &TurnRequest,
        [stdin, stdout, stderr]: [RawFd; 3],
    ) -> io::Result<()> {
        let (socket, far_end) = ForkSocket::pair()?;
        let id = self.spawner.start(
            turn,
            &[stdin, stdout, stderr, far_end.as_raw_fd()],
            &self.confinement,
        )?;
        self.leader = Some(GroupLeader::Interpreter(id, socket));
        Ok(())
    }

    /// Starts the program's main process. A warm interpreter forks it. Otherwise it is executed.
    pub fn start(&mut self, turn: &TurnRequest, streams: [RawFd; 3]) -> io::Result<()> {
        self.meter = CpuMeter::default();
        self.confinement.begin_process();
        match self.fork_socket() {
            Some(socket) => socket.request_fork(turn),
            None => {
                let id = self.spawner.start(turn, &streams, &self.confinement)?;
                self.leader = Some(GroupLeader::Program(id));
                self.meter.note_process(id);
            }
        }
        self.state = ProcessState::Running;
        Ok(())
    }

    pub fn thaw(&mut self) {
        if self.is_frozen() {
            self.signal_group(libc::SIGCONT);
            self.state = ProcessState::Running;
        }
    }

    pub fn freeze(&mut self) {
        if let ProcessState::Running = self.state {
            self.signal_group(libc::SIGSTOP);
            self.state = ProcessState::Frozen;
        }
    }

    /// Ends the turn, but leaves it to [`Processes::refreeze`] to stop the processes. That saves two
    /// context switches if the next turn comes first.
    pub fn freeze_later(&mut self) {
        if let ProcessState::Running = self.state {
            self.state = ProcessState::Frozen;
        }
    }

    /// Freezes the processes again, because a host that resumes a suspended job wakes all of them.
    pub fn refreeze(&mut self) {
        self.signal_group(libc::SIGSTOP);
        // They did not wake themselves, so they are not charged for that CPU time.
        self.meter
            .settle(self.meter.quick_cpu_time().unwrap_or_default());
    }

    /// The id of a warm interpreter's fork is not known, so its whole group gets the signal. The
    /// interpreter must have blocked it.
    pub fn signal_main_process(&self, number: i32) {
        match self.leader {
            Some(GroupLeader::Program(id)) => signal(id, number),
            Some(GroupLeader::Interpreter(..)) => self.signal_group(number),
            None => {}
        }
    }

    fn signal_group(&self, number: i32) {
        if let Some(leader) = self.leader_id() {
            signal(-leader, number);
        }
    }

    /// Waits up to a millisecond for a child to end, and returns whether one did.
    fn await_child_event(&mut self) -> bool {
        let [has_ended] = poll(
            [(self.child_events(), libc::POLLIN)],
            Duration::from_millis(1),
        );
        self.clear_child_events();
        has_ended
    }

    fn clear_child_events(&mut self) {
        let _ = self.child_events.read(&mut [0; 256]);
    }

    /// Reaps the children that have ended, and returns the leader's exit if that is among them.
    pub fn reap_children(&mut self) -> Option<ProcessExit> {
        self.clear_child_events();
        while let Reaped::Process(id, exit) = reap() {
            if Some(id) == self.leader_id() {
                return Some(exit);
            }
            self.meter.orphans += exit.cpu;
        }
        None
    }

    /// Kills the processes that the main process left behind. Returns their number and CPU time.
    pub fn kill_leftovers(&mut self) -> (usize, Duration) {
        self.state = ProcessState::Absent;
        match self.interpreter() {
            Some(interpreter) => match self.confinement.processes(Some(interpreter)).len() {
                0 => (0, Duration::ZERO),
                count => (count, self.kill_all_but(interpreter)),
            },
            None if os::may_have_descendants() => {
                let count = self.confinement.processes(None).len();
                (count, self.kill_all())
            }
            None => {
                // The group ended with its leader, so its id may already belong to another process.
                self.leader = None;
                (0, Duration::ZERO)
            }
        }
    }

    /// Kills the program's processes. Keeps a warm interpreter if possible, since it has run none
    /// of the program's code.
    pub fn kill_program(&mut self) {
        if let ProcessState::Absent | ProcessState::EndedAfterReply(_) = self.state {
            self.state = ProcessState::Absent;
        } else if let Some(GroupLeader::Interpreter(interpreter, socket)) = &self.leader
            && self.signal_all_but(*interpreter)
            && socket.read_report().is_some()
        {
            self.kill_leftovers();
        } else {
            self.kill_all();
        }
    }

    /// Kills every process, including a warm interpreter, and waits until they are gone. Returns
    /// their CPU time.
    pub fn kill_all(&mut self) -> Duration {
        self.signal_group(libc::SIGKILL);
        self.leader = None;
        self.state = ProcessState::Absent;
        let mut cpu = Duration::ZERO;
        loop {
            match reap() {
                Reaped::Process(_, exit) => cpu += exit.cpu,
                Reaped::NoChildren => return cpu,
                Reaped::AllRunning if self.await_child_event() => {}
                Reaped::AllRunning => {
                    // A process can leave the group only at the basic level.
                    for id in self.confinement.processes(None) {
                        signal(id, libc::SIGKILL);
                    }
                }
            }
        }
    }

    /// Like `kill_all`, but keeps `interpreter` if possible. The interpreter must already have
    /// reported on the process that it forked.
    ///
    /// This matters because a bot that uses the simulator leaves a process behind in every turn,
    /// and warming up can take longer than the turn.
    fn kill_all_but(&mut self, interpreter: i32) -> Duration {
        let started = Instant::now();
        let mut cpu = Duration::ZERO;
        // Every running process has an ancestor that only the helper can reap, so none is missed.
        while self.signal_all_but(interpreter) {
            std::thread::sleep(KILL_POLL_INTERVAL);
            let mut interpreter_ended = false;
            while let Reaped::Process(id, exit) = reap() {
                if id == interpreter {
                    interpreter_ended = true;
                } else {
                    cpu += exit.cpu;
                }
            }
            if interpreter_ended || started.elapsed() > KILL_TIMEOUT {
                self.kill_all();
                break;
            }
        }
        cpu
    }

    /// Sends SIGKILL to the others in the group of `interpreter`. Returns whether there were any.
    fn signal_all_but(&self, interpreter: i32) -> bool {
        // While frozen they cannot fork, or exit and let an unrelated process take their id.
        self.signal_group(libc::SIGSTOP);
        let others = self.confinement.processes(Some(interpreter));
        for &id in &others {
            signal(id, libc::SIGKILL);
        }
        signal(interpreter, libc::SIGCONT);
        !others.is_empty()
    }
}

/// Turns off the SIGCHLD that each freeze and thaw of a child would otherwise send.
fn ignore_stops_of_children() {
    // SAFETY: the action is the one that is installed, with one more flag.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGCHLD, std::ptr::null(), &raw mut action);
        action.sa_flags |= libc::SA_NOCLDSTOP;
        libc::sigaction(libc::SIGCHLD, &raw const action, std::ptr::null_mut());
    }
}
