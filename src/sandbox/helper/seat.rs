//! One program's place in the helper: its files and pipes, and the steps of a launch.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use super::scratch::{self, Scratch};
use super::spawn::{Reaped, Spawner, reap};
use super::watch::{Output, Watch};
use super::{os, signal};
use crate::sandbox::wire::{Mishap, Request, Spec};
use crate::sandbox::{Clock, Ending, Launch, Level, Limits, Mode, has_room};
use crate::units::Time;

pub struct Seat {
    pub spec: Spec,
    pub scratch: Scratch,
    pub confinement: os::Confinement,
    /// Stdout and stderr. The pipes last from turn to turn: a turn ends with its process, not with its output.
    pub outputs: [Output; 2],
    /// Readable when a child has ended.
    pub child_ended: UnixStream,
    /// The leader of the process group, while anything runs.
    pub leader: Option<i32>,
    /// The socket to a program that stays between launches.
    pub resident: Option<UnixStream>,
    spawner: Spawner,
    state: StateFile,
    null: File,
}

impl Seat {
    pub fn new(spec: Spec) -> io::Result<Self> {
        // The first descriptor opened takes number 3, so that none which a child is given does.
        std::mem::forget(File::open("/dev/null")?);
        let null = File::open("/dev/null")?;
        let scratch = Scratch::new(spec.home.join("scratch"), spec.program.links.clone());
        scratch.repair()?;
        let state = StateFile::create(spec.home.join("state.json"))?;
        let confinement = os::Confinement::establish(&spec, &state.path, &scratch.path)?;
        let (child_ended, notifier) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
        let state_argument = matches!(spec.program.mode, Mode::Cold | Mode::Warm).then_some(state.path.as_path());
        let spawner = Spawner::new(&spec.program, state_argument, &scratch.path, &spec.limits, confinement.rlimits())?;
        let outputs = [Output::new()?, Output::new()?];
        Ok(Self {
            spec,
            scratch,
            confinement,
            outputs,
            child_ended,
            leader: None,
            resident: None,
            spawner,
            state,
            null,
        })
    }

    pub fn launch(&mut self, request: &Request, input: &[u8]) -> Result<Launch, Mishap> {
        let result = self.prepare(request, input).map_err(Mishap::from).and_then(|()| self.run(request.seed, input));
        let Ok(mut launch) = result else {
            self.stop_everything();
            self.outputs.iter_mut().for_each(|output| drop(output.take()));
            return result;
        };
        if self.spec.program.mode != Mode::Dialogue && !self.scratch.is_untouched() {
            if matches!(launch.ending, Ending::Exited(_)) && self.scratch.exceeds(self.spec.limits.disk) {
                launch.ending = Ending::Disk;
            }
            self.repair()?;
            if !self.spec.limits.keep_scratch || launch.ending == Ending::Disk {
                self.scratch.reset()?;
            }
        }
        if ran_out_of_space(&launch) {
            // Only a jail has a file system of its own.
            if self.spec.level != Level::Jail && !has_room(&self.scratch.path, self.spec.limits.disk) {
                return Err(Mishap::Failed("the disk of the temporary folder is full".into()));
            }
            launch.ending = Ending::Disk;
        }
        Ok(launch)
    }

    fn prepare(&mut self, request: &Request, input: &[u8]) -> io::Result<()> {
        self.repair()?;
        if request.new_match && !self.scratch.is_untouched() {
            self.scratch.reset()?;
        }
        self.outputs.iter().for_each(Output::make_blocking);
        if matches!(self.spec.program.mode, Mode::Cold | Mode::Warm) { self.state.write(input) } else { Ok(()) }
    }

    /// Undoes what a program without isolation may have done to its folder and state file.
    fn repair(&mut self) -> io::Result<()> {
        if self.spec.level == Level::Basic {
            os::open_up(&self.spec.home);
            if self.scratch.repair()? {
                self.stop_everything();
                self.scratch.reset()?;
            }
            let _ = fs::remove_file(&self.state.path).or_else(|_| fs::remove_dir_all(&self.state.path));
            self.state = StateFile::create(self.state.path.clone())?;
        }
        Ok(())
    }

    fn run(&mut self, seed: u32, input: &[u8]) -> Result<Launch, Mishap> {
        let (limits, mode) = (self.spec.limits.clone(), self.spec.program.mode);
        let mut watch = Watch::new(&limits, mode);
        if self.leader.is_none() {
            match self.start(seed) {
                Err(error) if is_the_programs(&error) => {
                    return Ok(Launch::new(Ending::NotStarted(crate::text::os_error(&error)), Duration::ZERO));
                }
                result => result?,
            }
            if mode == Mode::Warm {
                self.await_warm_interpreter()?;
                watch = Watch::new(&limits, mode);
            }
        }
        if let Some(mut resident) = self.resident.as_ref() {
            let line = if mode == Mode::Warm { seed.to_string().into_bytes() } else { input.to_vec() };
            // If it has ended, the watch finds out how.
            let _ = resident.write_all(&[&line[..], b"\n"].concat());
        }
        watch.run(self)
    }

    fn start(&mut self, seed: u32) -> io::Result<()> {
        let mut descriptors = vec![self.null.as_raw_fd(), self.outputs[0].write_end(), self.outputs[1].write_end()];
        let mode = self.spec.program.mode;
        let (ours, theirs) = matches!(mode, Mode::Warm | Mode::Dialogue).then(UnixStream::pair).transpose()?.unzip();
        let theirs = theirs.map(OwnedFd::from);
        match &theirs {
            Some(socket) if mode == Mode::Warm => descriptors.push(socket.as_raw_fd()),
            Some(socket) => descriptors[0] = socket.as_raw_fd(),
            None => {}
        }
        ours.iter().try_for_each(|socket| socket.set_write_timeout(Some(Duration::from_secs(1))))?;
        self.leader = Some(self.spawner.start(seed, &descriptors, &self.confinement)?);
        self.resident = ours;
        Ok(())
    }

    /// Waits for the interpreter's first line. None of the bot's code has run, so this is on no bot's clock.
    fn await_warm_interpreter(&mut self) -> Result<(), Mishap> {
        let patient = Limits { move_time: Time(Duration::from_secs(25)), clock: Clock::Wall, ..Limits::default() };
        let launch = Watch::new(&patient, Mode::Warm).run(self)?;
        self.resident
            .as_ref()
            .map(drop)
            .ok_or_else(|| Mishap::Failed(format!("Python did not start: {:?}", launch.ending)))
    }

    /// Kills every process of the program and waits until they are gone. Returns the CPU time that they used.
    pub fn stop_everything(&mut self) -> Duration {
        let (mut cpu, mut group) = (Duration::ZERO, self.leader.take());
        self.resident = None;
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
                    std::thread::sleep(Duration::from_micros(100));
                }
            }
        }
    }

    pub fn close(&mut self) {
        self.stop_everything();
        let _ = self.scratch.repair().and_then(|_| scratch::empty(&self.scratch.path));
    }
}

/// Whether a program died of a full disk. Deleted files may have filled it, which leave no other trace.
fn ran_out_of_space(launch: &Launch) -> bool {
    matches!(launch.ending, Ending::Exited(1..) | Ending::Signal(_))
        && crate::text::tail(&launch.stderr, 4000).contains("No space left on device")
}

/// Whether a failure to start lies with the program's file, not with the host's resources.
fn is_the_programs(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory)
        || error.raw_os_error() == Some(libc::ENOEXEC)
}

/// `state.json`, kept open because the jail shows it read-only, even to the helper.
struct StateFile {
    path: PathBuf,
    file: File,
    length: usize,
}

impl StateFile {
    fn create(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: File::create_new(&path)?, path, length: 0 })
    }

    fn write(&mut self, state: &[u8]) -> io::Result<()> {
        self.file.write_all_at(state, 0)?;
        if state.len() < std::mem::replace(&mut self.length, state.len()) {
            self.file.set_len(state.len() as u64)?;
        }
        Ok(())
    }
}
