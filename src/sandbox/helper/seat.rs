//! One program's place in the helper: its files and pipes, and the steps of a launch.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use super::scratch::{Remover, Reset, Scratch};
use super::spawn::{Reaped, Spawner, reap};
use super::watch::{Output, Watch};
use super::{os, signal};
use crate::disk::Slate;
use crate::limits::{Clock, Limits};
use crate::sandbox::wire::{FILES_LOST, HelperFailure, Request, Spec, WARMING_UP};
use crate::sandbox::{Ending, Launch, Level, Mode, has_room};
use crate::units::{Size, Time};

/// After a wait this long, the scratch folder is looked over before a turn as well as after it.
const STALE: Duration = Duration::from_millis(20);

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
    state: Slate,
    remover: Remover,
    last_launch: Instant,
    null: File,
}

impl Seat {
    pub fn new(spec: Spec) -> io::Result<Self> {
        // The first descriptor opened takes number 3, so that none which a child is given does.
        std::mem::forget(File::open("/dev/null")?);
        let mut scratch = Scratch::create(&spec)?;
        let state = Slate::create(spec.home.join("state.json"))?;
        let (confinement, remover) = os::Confinement::establish(&spec, state.path(), &scratch)?;
        scratch.fill()?;
        // Opened only now, so that in a jail a program holds nothing of a writable mount of the host's.
        let null = File::open("/dev/null")?;
        let (child_ended, notifier) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
        let state_argument = matches!(spec.program.mode, Mode::Cold | Mode::Warm).then_some(state.path());
        let spawner = Spawner::new(&spec.program, state_argument, &scratch, &spec.limits, confinement.rlimits())?;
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
            remover,
            last_launch: Instant::now(),
            null,
        })
    }

    /// About how many bytes it holds on to: its files, and for each of them some of the kernel's.
    pub fn weight(&self) -> u64 {
        let (pieces, bytes) = self.scratch.weight();
        bytes + pieces as u64 * (64 << 10)
    }

    pub fn launch(&mut self, request: &Request, input: &[u8]) -> Result<Launch, HelperFailure> {
        let launch = self.prepare(request, input).and_then(|()| self.run_with_its_files(request.seed, input));
        let result = launch.and_then(|launch| self.clear_up(launch));
        if result.is_err() {
            self.stop_everything();
            self.outputs.iter_mut().for_each(|output| drop(output.take()));
        }
        self.last_launch = Instant::now();
        result
    }

    fn prepare(&mut self, request: &Request, input: &[u8]) -> Result<(), HelperFailure> {
        let lasts = self.spec.limits.keep_scratch || self.spec.program.mode == Mode::Dialogue;
        if request.new_match || (!lasts && self.spec.level != Level::Jail && self.last_launch.elapsed() > STALE) {
            if self.is_robbed() {
                return Err(HelperFailure::Failed(FILES_LOST.into()));
            }
            if !self.scratch.is_untouched() {
                self.reset(Reset::Whole)?;
            }
        }
        if matches!(self.spec.program.mode, Mode::Cold | Mode::Warm) {
            self.state.write(input)?;
        }
        Ok(())
    }

    /// Outside a jail the host may remove a file while the program runs, and nothing says who did. So a program that
    /// fails and lacks one is run once more; if it removes the file itself, it fails again.
    fn run_with_its_files(&mut self, seed: u32, input: &[u8]) -> Result<Launch, HelperFailure> {
        let launch = self.run(seed, input)?;
        if !launch.came_to_nothing() || !matches!(self.spec.program.mode, Mode::Cold | Mode::Warm) || self.is_robbed() {
            return Ok(launch);
        }
        // With a scratch folder that lasts, a program can also spoil its own executable.
        let is_spoilt = matches!(launch.ending, Ending::NotStarted(_)) && !self.scratch.is_untouched();
        if !is_spoilt && (self.spec.level == Level::Jail || !self.scratch.lacks_a_piece()) {
            return Ok(launch);
        }
        self.reset(if self.spec.limits.keep_scratch && !is_spoilt { Reset::Missing } else { Reset::Whole })?;
        let mut again = self.run(seed, input)?;
        again.retries.extend((!is_spoilt && !again.came_to_nothing()).then(|| FILES_LOST.into()));
        Ok(again)
    }

    fn clear_up(&mut self, mut launch: Launch) -> Result<Launch, HelperFailure> {
        // A dialogue cannot go on in another helper, so it is left be until its match is over.
        if self.spec.program.mode != Mode::Dialogue && self.is_robbed() {
            return Err(HelperFailure::Robbed(launch.into()));
        }
        let Spec { program, limits, level, .. } = &self.spec;
        if ran_out_of_space(&launch) {
            // Only a jail has a file system of its own.
            if *level != Level::Jail && !has_room(&self.scratch.path, limits.disk) {
                return Err(HelperFailure::Failed("the disk of the temporary folder is full".into()));
            }
            launch.ending = Ending::Disk;
        }
        if launch.ending == Ending::Exited(0) && !program.results.is_empty() {
            // Twice, because build tools link what they make under two names.
            match self.scratch.results(program, 2 * limits.disk.0 + self.scratch.weight().1)? {
                Some(results) => launch.results = results,
                None => launch.ending = Ending::Disk,
            }
        }
        if program.mode != Mode::Dialogue && !self.scratch.is_untouched() {
            if matches!(launch.ending, Ending::Exited(_)) && self.scratch.exceeds(limits.disk, limits) {
                launch.ending = Ending::Disk;
            }
            if !limits.keep_scratch || launch.ending == Ending::Disk {
                self.reset(Reset::Whole)?;
            }
        }
        Ok(launch)
    }

    /// Whether the state file or the scratch folder has gone. A jail has its own hold on both.
    fn is_robbed(&self) -> bool {
        let Spec { level, program, .. } = &self.spec;
        let needs_state = matches!(program.mode, Mode::Cold | Mode::Warm);
        *level != Level::Jail && (!self.scratch.is_in_place() || (needs_state && !self.state.is_in_place()))
    }

    fn reset(&mut self, reset: Reset) -> io::Result<()> {
        if self.scratch.reset(reset, &mut self.remover)? {
            self.stop_everything();
        }
        Ok(())
    }

    fn run(&mut self, seed: u32, input: &[u8]) -> Result<Launch, HelperFailure> {
        let (limits, mode) = (self.spec.limits.clone(), self.spec.program.mode);
        self.outputs.iter().for_each(Output::make_blocking);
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
    fn await_warm_interpreter(&mut self) -> Result<(), HelperFailure> {
        let patient =
            Limits { move_time: Time(WARMING_UP), clock: Clock::Wall, memory: Size::mib(8 << 10), ..Limits::default() };
        let launch = Watch::new(&patient, Mode::Warm).run(self)?;
        self.resident
            .as_ref()
            .map(drop)
            .ok_or_else(|| HelperFailure::Failed(format!("the warm interpreter did not start: {:?}", launch.ending)))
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
