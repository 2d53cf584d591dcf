//! The helper's work for one program: preparing a turn, starting or thawing its process, and
//! cleaning up.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, RawFd};
use std::time::{Duration, Instant};

use super::clock::Activity;
use super::conversation::Conversation;
use super::home::HomeFiles;
use super::output::OutputStream;
use super::processes::{ProcessState, Processes};
use super::readiness::Readiness;
use super::scratch::{Remover, Scratch};
use super::spawn::ProgramSpawner;
use super::stopwatch::Stopwatch;
use super::watch::TurnWatch;
use super::{REQUEST_SOCKET, os, poll};
use crate::sandbox::recovery::HostFailure;
use crate::sandbox::wire::{self, HelperReply, HelperSpec, WARMING_UP};
use crate::sandbox::{
    Ending, Launch, Level, Lifetime, Start, Stdout, TurnRequest, WhichProcess, has_room,
};

/// After being idle this long, the helper checks the files before a turn as well as after it.
const RECHECK_AFTER: Duration = Duration::from_millis(20);
/// How long a cleaner of temporary files may take to get from the scratch folder to the canary.
const CLEANER_LAG: Duration = Duration::from_millis(20);
/// The interval at which a frozen program is sent SIGSTOP again.
const REFREEZE_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for a program's leftover output.
const LEFTOVERS_TIMEOUT: Duration = Duration::from_millis(250);
const LEFTOVERS_POLL_INTERVAL: Duration = Duration::from_micros(100);
/// An estimate of the kernel memory that each entry of the scratch folder uses.
const KERNEL_BYTES_PER_ENTRY: u64 = 64 << 10;

pub struct Supervisor {
    pub spec: HelperSpec,
    pub home: HomeFiles,
    pub scratch: Scratch,
    pub processes: Processes,
    pub stdin: Stdin,
    pub stdout: OutputStream,
    pub stderr: OutputStream,
    remover: Remover,
    last_turn: Instant,
}

pub enum Stdin {
    Null(File),
    /// The stdin of a long-lived program.
    Pipe(Box<Conversation>, Readiness),
}

/// Why a process did not start.
enum StartFailure {
    /// Its own files are at fault.
    Program(String),
    Host(HostFailure),
}

impl Supervisor {
    pub fn new(spec: HelperSpec) -> io::Result<Self> {
        // Occupy descriptor 3, so that no descriptor that is later passed to a child has that
        // number.
        std::mem::forget(File::open("/dev/null")?);
        let mut scratch = Scratch::create(&spec)?;
        let home = HomeFiles::create(&spec.home)?;
        let lifetime = spec.program.lifetime;

        // A jail has no /dev/pts, so the terminal is opened first.
        let terminal = match lifetime {
            Lifetime::LongLived(Stdout::Terminal) => Some(OutputStream::terminal()?),
            _ => None,
        };
        let readable = [home.state_path(), home.deadline_path()];
        let (confinement, remover) = os::Confinement::establish(
            &spec,
            &readable,
            terminal.as_ref().map(OutputStream::write_end),
            &scratch,
        )?;
        scratch.fill()?;

        let spawner = ProgramSpawner::new(&spec, &home, &scratch, confinement.rlimits())?;
        let stdin = match lifetime {
            Lifetime::LongLived(_) => {
                Stdin::Pipe(Box::new(Conversation::new()?), Readiness::default())
            }
            // Opened after isolation, so that a jailed program holds no descriptor on a writable
            // host mount.
            Lifetime::Command | Lifetime::Turn => Stdin::Null(File::open("/dev/null")?),
        };
        Ok(Self {
            spec,
            home,
            scratch,
            processes: Processes::new(confinement, spawner)?,
            stdin,
            stdout: terminal.map_or_else(OutputStream::pipe, Ok)?,
            stderr: OutputStream::pipe()?,
            remover,
            last_turn: Instant::now(),
        })
    }

    /// Roughly how many bytes the helper keeps: its files, and some kernel memory for each.
    pub fn weight(&self) -> u64 {
        let size = self.scratch.initial_size();
        size.bytes + size.entries as u64 * KERNEL_BYTES_PER_ENTRY
    }

    /// Waits for the referee's next request, and keeps a frozen program frozen meanwhile.
    pub fn await_request(&mut self) {
        if !self.processes.is_frozen() {
            wire::has_arrived(REQUEST_SOCKET, Duration::MAX);
            return;
        }
        while !wire::has_arrived(REQUEST_SOCKET, REFREEZE_INTERVAL) {
            self.processes.refreeze();
        }
    }

    pub fn run_turn(&mut self, turn: &TurnRequest, input: &[u8]) -> HelperReply {
        self.prepare(turn, input)?;
        let is_new_process = !matches!(self.processes.state, ProcessState::Frozen);
        let stopwatch = if self.processes.is_absent() {
            match self.start_or_restore_and_retry(turn) {
                Ok(stopwatch) => stopwatch,
                Err(StartFailure::Program(why)) => {
                    return self
                        .finish_launch(Launch::new(Ending::NotStarted(why), Duration::ZERO));
                }
                Err(StartFailure::Host(failure)) => return Err(failure),
            }
        } else {
            Stopwatch::start(&self.spec.limits, turn.hard_limit())
        };
        let launch = TurnWatch::new(self, stopwatch, turn.hard_limit(), is_new_process).run()?;
        self.finish_launch(launch)
    }

    /// Lets a long-lived program continue its turn for `time`.
    pub fn resume_turn(&mut self, time: Duration) -> HelperReply {
        let stopwatch = Stopwatch::start(&self.spec.limits, time);
        let launch = TurnWatch::new(self, stopwatch, time, false).run()?;
        self.finish_launch(launch)
    }

    /// What a long-lived program prints before it next waits for input.
    pub fn leftovers(&mut self) -> Launch {
        let started = Instant::now();
        self.processes.thaw();
        while self.is_program_active() && started.elapsed() < LEFTOVERS_TIMEOUT {
            std::thread::sleep(LEFTOVERS_POLL_INTERVAL);
        }
        self.processes.freeze();
        Launch {
            stdout: self.stdout.take(),
            ..Launch::new(Ending::Answered, Duration::ZERO)
        }
    }

    /// Whether the program is working or sleeping, rather than waiting for input.
    fn is_program_active(&self) -> bool {
        if self.processes.is_absent() {
            return false;
        }
        let activity = self.processes.survey().busiest;
        matches!(activity, Activity::Working | Activity::Sleeping)
    }

    /// Kills a long-lived program's process. Restores its scratch folder, unless that is kept for
    /// the whole match.
    pub fn end_process(&mut self) -> io::Result<()> {
        if self.processes.is_absent() {
            return Ok(());
        }
        self.processes.kill_program();
        if self.spec.limits.keep_scratch {
            Ok(())
        } else {
            self.restore_scratch()
        }
    }

    pub fn restore_scratch(&mut self) -> io::Result<()> {
        if self.scratch.is_untouched() {
            return Ok(());
        }
        let remade_a_folder = self.scratch.restore(&mut self.remover)?;
        if remade_a_folder {
            // That folder may have been the working folder of a process that is still alive.
            self.processes.kill_all();
        }
        Ok(())
    }

    fn prepare(&mut self, turn: &TurnRequest, input: &[u8]) -> Result<(), HostFailure> {
        let may_have_been_cleaned =
            self.spec.level != Level::Jail && self.last_turn.elapsed() > RECHECK_AFTER;
        if may_have_been_cleaned {
            self.require_files()?;
        }
        let is_still_starting = matches!(self.processes.state, ProcessState::StillStarting);
        if turn.process == WhichProcess::New && !is_still_starting {
            self.end_process()?;
        }
        if may_have_been_cleaned && self.processes.is_absent() && !self.spec.limits.keep_scratch {
            self.restore_scratch()?;
        }

        self.home.begin_turn(turn.overtime);
        self.processes.confinement.begin_turn();
        match &mut self.stdin {
            Stdin::Null(_) if self.spec.program.lifetime == Lifetime::Turn => {
                self.home.write_state(input)?;
            }
            Stdin::Null(_) => {}
            Stdin::Pipe(conversation, readiness) => {
                if self.processes.is_absent() {
                    conversation.begin_process()?;
                    self.stdout.take();
                    self.stderr.take();
                }
                if self.processes.is_absent() || is_still_starting {
                    *readiness = Readiness::default();
                }
                conversation
                    .begin_turn(&turn.exchange, input)
                    .map_err(HostFailure::Other)?;
            }
        }
        Ok(())
    }

    /// With a persistent scratch folder, a program can damage the files that it starts from. They
    /// are then restored and it is started again. That is not a second try, because none of its
    /// code has run in this turn.
    fn start_or_restore_and_retry(
        &mut self,
        turn: &TurnRequest,
    ) -> Result<Stopwatch, StartFailure> {
        let started = self.start(turn);
        if started.is_ok() || self.scratch.is_untouched() {
            return started;
        }
        self.processes.kill_all();
        self.restore_scratch()
            .map_err(|error| StartFailure::Host(error.into()))?;
        self.start(turn)
    }

    /// Starts the program's process, and returns the stopwatch that was started with it.
    fn start(&mut self, turn: &TurnRequest) -> Result<Stopwatch, StartFailure> {
        self.stdout.make_blocking();
        self.stderr.make_blocking();
        if self.spec.program.start == Start::WarmFork && self.processes.interpreter().is_none() {
            self.processes.exec_interpreter(turn, self.streams())?;
            self.await_interpreter().map_err(StartFailure::Host)?;
        }
        let stopwatch = Stopwatch::start(&self.spec.limits, turn.hard_limit());
        self.processes.start(turn, self.streams())?;
        Ok(stopwatch)
    }

    /// The program's stdin, stdout and stderr.
    fn streams(&self) -> [RawFd; 3] {
        let stdin = match &self.stdin {
            Stdin::Null(null) => null.as_raw_fd(),
            Stdin::Pipe(conversation, _) => conversation.read_end(),
        };
        [
            stdin,
            self.stdout.write_end().as_raw_fd(),
            self.stderr.write_end().as_raw_fd(),
        ]
    }

    /// Waits until a new interpreter is ready. None of the bot's code has run, so no bot is charged
    /// for this time.
    fn await_interpreter(&mut self) -> Result<(), HostFailure> {
        const TICK: Duration = Duration::from_millis(100);
        // Counted in polls, so that it does not run out while the host has the helper stopped.
        let mut time_left = WARMING_UP;
        while !time_left.is_zero()
            && let Some(socket) = self.processes.fork_socket()
        {
            let calls = self.processes.confinement.calls();
            let watched = [REQUEST_SOCKET, socket.descriptor(), calls]
                .map(|descriptor| (descriptor, libc::POLLIN));
            let [referee_disconnected, has_reported, has_pending_call] = poll(watched, TICK);
            if referee_disconnected {
                return Err(HostFailure::HelperDied);
            }
            if has_reported {
                if socket.read_report().is_none() {
                    return Err(self.interpreter_died());
                }
                self.discard_output();
                return Ok(());
            }
            if has_pending_call {
                self.vet_call();
            } else {
                time_left = time_left.saturating_sub(TICK);
                self.discard_output();
            }
        }
        Err(HostFailure::Other(
            "the warm interpreter did not start in time".into(),
        ))
    }

    fn discard_output(&mut self) {
        self.stdout.take();
        self.stderr.take();
    }

    pub fn vet_call(&mut self) {
        let interpreter = self.processes.interpreter();
        self.processes
            .confinement
            .vet_call(interpreter, &self.spec.limits);
    }

    pub fn interpreter_died(&mut self) -> HostFailure {
        let stderr = self.stderr.take();
        match String::from_utf8_lossy(&stderr).lines().next_back() {
            // At the basic level the bot may have killed it.
            Some(last_line) if self.spec.level > Level::Basic => HostFailure::Other(format!(
                "the warm interpreter died: {}",
                crate::text::clip(last_line, 200)
            )),
            _ => HostFailure::HelperDied,
        }
    }

    /// Completes a launch. If the process has ended, checks and restores the scratch folder.
    fn finish_launch(&mut self, mut launch: Launch) -> HelperReply {
        if self.processes.is_absent() {
            if self.spec.level != Level::Jail {
                if launch.may_have_missed_a_file() && self.scratch.lacks_an_entry() {
                    std::thread::sleep(CLEANER_LAG);
                }
                self.require_files()?;
            }
            self.judge_disk_use(&mut launch)?;
        }
        self.last_turn = Instant::now();
        Ok(launch)
    }

    /// Fails if the host has removed the helper's files. A jail keeps its files alive through its
    /// mounts, and skips this check.
    fn require_files(&self) -> Result<(), HostFailure> {
        if self.home.are_in_place() && self.scratch.is_in_place() {
            Ok(())
        } else {
            Err(HostFailure::FilesLost)
        }
    }

    fn judge_disk_use(&mut self, launch: &mut Launch) -> Result<(), HostFailure> {
        let HelperSpec {
            program,
            limits,
            level,
            ..
        } = &self.spec;
        if ran_out_of_space(launch) {
            // Only a jail has a file system of its own.
            if *level != Level::Jail && !has_room(&self.scratch.path, limits.disk) {
                return Err(HostFailure::Other(
                    "the disk of the temporary folder is full".into(),
                ));
            }
            launch.ending = Ending::Disk;
        }

        if launch.ending == Ending::Exited(0) && !program.results.is_empty() {
            // Twice the limit, because build tools hard-link their output under two names.
            let max_bytes = 2 * limits.disk.0 + self.scratch.initial_size().bytes;
            match self.scratch.results(program, max_bytes)? {
                Some(results) => launch.results = results,
                None => launch.ending = Ending::Disk,
            }
        }
        if self.scratch.is_untouched() {
            return Ok(());
        }
        if matches!(launch.ending, Ending::Exited(_)) && self.scratch.exceeds(limits.disk, limits) {
            launch.ending = Ending::Disk;
        }
        if !limits.keep_scratch || launch.ending == Ending::Disk {
            self.restore_scratch()?;
        }
        Ok(())
    }
}

impl From<io::Error> for StartFailure {
    fn from(error: io::Error) -> Self {
        let is_missing_or_forbidden = matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory
        );
        if is_missing_or_forbidden || error.raw_os_error() == Some(libc::ENOEXEC) {
            Self::Program(crate::text::os_error(&error))
        } else {
            Self::Host(error.into())
        }
    }
}

/// Whether a program failed because the disk was full. The message is the only evidence if the disk
/// was filled by files that have been deleted.
fn ran_out_of_space(launch: &Launch) -> bool {
    matches!(launch.ending, Ending::Exited(1..) | Ending::Signal(_))
        && crate::text::tail(&launch.stderr, 4000).contains("No space left on device")
}
