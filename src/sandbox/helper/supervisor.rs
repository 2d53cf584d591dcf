//! The helper's work for one program: preparing a turn, starting or thawing its process, and clearing up.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, RawFd};
use std::time::{Duration, Instant};

use super::clock::Activity;
use super::conversation::Conversation;
use super::home::HomeFiles;
use super::output::Output;
use super::processes::{ProcessState, Processes};
use super::readiness::Readiness;
use super::scratch::{Remover, Scratch};
use super::spawn::Spawner;
use super::stopwatch::Stopwatch;
use super::watch::Watch;
use super::{REQUEST_SOCKET, os, poll};
use crate::sandbox::recovery::HostFailure;
use crate::sandbox::wire::{self, Reply, Spec, WARMING_UP};
use crate::sandbox::{
    Ending, Launch, Level, Lifetime, Start, Stdout, TurnRequest, WhichProcess, has_room,
};

/// After an idle time this long, the files are checked before a turn as well as after it.
const STALE: Duration = Duration::from_millis(20);
/// How long a cleaner of temporary files may take to get from the scratch folder to the canary.
const CLEANER_LAG: Duration = Duration::from_millis(20);
/// How often a frozen program is frozen again.
const REFREEZE: Duration = Duration::from_millis(50);
/// How long to wait for a program's leftover output.
const LEFTOVERS_TIMEOUT: Duration = Duration::from_millis(250);

pub struct Supervisor {
    pub spec: Spec,
    pub home: HomeFiles,
    pub scratch: Scratch,
    pub processes: Processes,
    pub stdin: Stdin,
    pub stdout: Output,
    pub stderr: Output,
    remover: Remover,
    last_turn: Instant,
}

pub enum Stdin {
    Null(File),
    /// That of a long-lived program.
    Pipe(Box<Conversation>, Readiness),
}

/// Why a process did not start.
enum StartFailure {
    /// Its own files are at fault.
    Program(String),
    Host(HostFailure),
}

impl Supervisor {
    pub fn new(spec: Spec) -> io::Result<Self> {
        // The first descriptor opened takes number 3, so that none which a child is given does.
        std::mem::forget(File::open("/dev/null")?);
        let mut scratch = Scratch::create(&spec)?;
        let home = HomeFiles::create(&spec.home)?;
        let lifetime = spec.program.lifetime;
        // A jail has no /dev/pts, so this comes first.
        let terminal = (lifetime == Lifetime::LongLived(Stdout::Terminal))
            .then(Output::terminal)
            .transpose()?;
        let readable = [home.state_path(), home.deadline_path()];
        let (confinement, remover) = os::Confinement::establish(
            &spec,
            &readable,
            terminal.as_ref().map(Output::write_end),
            &scratch,
        )?;
        scratch.fill()?;
        let spawner = Spawner::new(&spec, &home, &scratch, confinement.rlimits())?;
        let stdin = match lifetime {
            Lifetime::LongLived(_) => {
                Stdin::Pipe(Box::new(Conversation::new()?), Readiness::default())
            }
            // Opened only now, so that in a jail a program holds nothing of a writable mount of the host's.
            Lifetime::Command | Lifetime::Turn => Stdin::Null(File::open("/dev/null")?),
        };
        Ok(Self {
            spec,
            home,
            scratch,
            processes: Processes::new(confinement, spawner)?,
            stdin,
            stdout: terminal.map_or_else(Output::pipe, Ok)?,
            stderr: Output::pipe()?,
            remover,
            last_turn: Instant::now(),
        })
    }

    /// About how many bytes it holds on to: its files, and for each of them some of the kernel's.
    pub fn weight(&self) -> u64 {
        let (pieces, bytes) = self.scratch.weight();
        bytes + pieces as u64 * (64 << 10)
    }

    /// Waits for the referee's next request, and keeps a frozen program frozen meanwhile.
    pub fn await_request(&mut self) {
        if !self.processes.is_frozen() {
            wire::has_arrived(REQUEST_SOCKET, Duration::MAX);
            return;
        }
        while !wire::has_arrived(REQUEST_SOCKET, REFREEZE) {
            self.processes.refreeze();
        }
    }

    pub fn run_turn(&mut self, step: &TurnRequest, input: &[u8]) -> Reply {
        self.prepare(step, input)?;
        let is_new_process = !matches!(self.processes.state, ProcessState::Frozen);
        let stopwatch = if self.processes.is_absent() {
            match self.start_from_sound_files(step) {
                Ok(stopwatch) => stopwatch,
                Err(StartFailure::Program(why)) => {
                    return self.clear_up(Launch::new(Ending::NotStarted(why), Duration::ZERO));
                }
                Err(StartFailure::Host(failure)) => return Err(failure),
            }
        } else {
            Stopwatch::start(&self.spec.limits, step.time)
        };
        let launch = Watch::new(self, stopwatch, step.time, is_new_process).run()?;
        self.clear_up(launch)
    }

    /// Lets a long-lived program go on with its turn for `time`.
    pub fn resume_turn(&mut self, time: Duration) -> Reply {
        let stopwatch = Stopwatch::start(&self.spec.limits, time);
        let launch = Watch::new(self, stopwatch, time, false).run()?;
        self.clear_up(launch)
    }

    /// What a long-lived program prints before it next waits for input.
    pub fn leftovers(&mut self) -> Launch {
        let started = Instant::now();
        self.processes.thaw();
        while !self.processes.is_absent()
            && matches!(
                self.processes.survey().busiest,
                Activity::Working | Activity::Sleeping
            )
            && started.elapsed() < LEFTOVERS_TIMEOUT
        {
            std::thread::sleep(Duration::from_micros(100));
        }
        self.processes.freeze();
        Launch {
            stdout: self.stdout.take(),
            ..Launch::new(Ending::Answered, Duration::ZERO)
        }
    }

    /// Kills a long-lived program's process. Its scratch folder goes with it, unless that lasts for the match.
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
            // It may have been the working folder of a process that is still there.
            self.processes.kill_all();
        }
        Ok(())
    }

    fn prepare(&mut self, step: &TurnRequest, input: &[u8]) -> Result<(), HostFailure> {
        let may_have_been_cleaned =
            self.spec.level != Level::Jail && self.last_turn.elapsed() > STALE;
        if may_have_been_cleaned {
            self.require_files()?;
        }
        let is_as_good_as_new = matches!(self.processes.state, ProcessState::StillStarting);
        if step.process == WhichProcess::New && !is_as_good_as_new {
            self.end_process()?;
        }
        if may_have_been_cleaned && self.processes.is_absent() && !self.spec.limits.keep_scratch {
            self.restore_scratch()?;
        }
        self.home.clear_deadline();
        self.processes.confinement.begin_turn();
        match &mut self.stdin {
            Stdin::Null(_) if self.spec.program.lifetime == Lifetime::Turn => {
                self.home.write_state(input)?
            }
            Stdin::Null(_) => {}
            Stdin::Pipe(conversation, readiness) => {
                if self.processes.is_absent() {
                    conversation.begin_process()?;
                    self.stdout.take();
                    self.stderr.take();
                }
                if self.processes.is_absent() || is_as_good_as_new {
                    *readiness = Readiness::default();
                }
                conversation
                    .begin_turn(&step.exchange, input)
                    .map_err(HostFailure::Other)?;
            }
        }
        Ok(())
    }

    /// With a scratch folder that lasts, a program can spoil the very files that it starts from. They are then restored.
    /// That gives it no second try, since none of its code has run in this turn.
    fn start_from_sound_files(&mut self, step: &TurnRequest) -> Result<Stopwatch, StartFailure> {
        let started = self.start(step);
        if started.is_ok() || self.scratch.is_untouched() {
            return started;
        }
        self.processes.kill_all();
        self.restore_scratch()
            .map_err(|error| StartFailure::Host(error.into()))?;
        self.start(step)
    }

    /// Starts the program's process, and returns the stopwatch that was started with it.
    fn start(&mut self, step: &TurnRequest) -> Result<Stopwatch, StartFailure> {
        self.stdout.make_blocking();
        self.stderr.make_blocking();
        if self.spec.program.start == Start::WarmFork && self.processes.interpreter().is_none() {
            self.processes.exec_interpreter(step, self.streams())?;
            self.await_interpreter().map_err(StartFailure::Host)?;
        }
        let stopwatch = Stopwatch::start(&self.spec.limits, step.time);
        self.processes.start(step, self.streams())?;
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

    /// Waits until a new interpreter is ready. None of the bot's code has run, so this is on no bot's clock.
    fn await_interpreter(&mut self) -> Result<(), HostFailure> {
        const TICK: Duration = Duration::from_millis(100);
        // Counted in polls, so that time in which the host has the helper stopped uses up none.
        let mut time_left = WARMING_UP;
        while let Some(socket) = self
            .processes
            .fork_socket()
            .filter(|_| !time_left.is_zero())
        {
            let calls = self.processes.confinement.calls();
            let watched = [REQUEST_SOCKET, socket.descriptor(), calls]
                .map(|descriptor| (descriptor, libc::POLLIN));
            let [referee_left, has_reported, call_waits] = poll(watched, TICK);
            if referee_left {
                return Err(HostFailure::HelperDied);
            }
            if has_reported {
                socket
                    .read_report()
                    .ok_or_else(|| self.interpreter_died())?;
                self.stdout.take();
                self.stderr.take();
                return Ok(());
            }
            if call_waits {
                self.vet_call();
            } else {
                time_left = time_left.saturating_sub(TICK);
                self.stdout.take();
                self.stderr.take();
            }
        }
        Err(HostFailure::Other(
            "the warm interpreter did not start in time".into(),
        ))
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

    /// Completes a launch. If its process has ended, it judges and restores the scratch folder.
    fn clear_up(&mut self, mut launch: Launch) -> Reply {
        if self.processes.is_absent() {
            if self.spec.level != Level::Jail {
                if launch.may_have_missed_a_file() && self.scratch.lacks_a_piece() {
                    std::thread::sleep(CLEANER_LAG);
                }
                self.require_files()?;
            }
            self.judge_disk_use(&mut launch)?;
        }
        self.last_turn = Instant::now();
        Ok(launch)
    }

    /// A jail has its own hold on its files, and need not ask.
    fn require_files(&self) -> Result<(), HostFailure> {
        if self.home.are_in_place() && self.scratch.is_in_place() {
            Ok(())
        } else {
            Err(HostFailure::FilesLost)
        }
    }

    fn judge_disk_use(&mut self, launch: &mut Launch) -> Result<(), HostFailure> {
        let Spec {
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
            // Twice, because build tools link what they make under two names.
            match self
                .scratch
                .results(program, 2 * limits.disk.0 + self.scratch.weight().1)?
            {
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
        let is_missing_or_closed = matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory
        );
        if is_missing_or_closed || error.raw_os_error() == Some(libc::ENOEXEC) {
            Self::Program(crate::text::os_error(&error))
        } else {
            Self::Host(error.into())
        }
    }
}

/// Whether a program died of a full disk. Deleted files may have filled it, which leave no other trace.
fn ran_out_of_space(launch: &Launch) -> bool {
    matches!(launch.ending, Ending::Exited(1..) | Ending::Signal(_))
        && crate::text::tail(&launch.stderr, 4000).contains("No space left on device")
}
