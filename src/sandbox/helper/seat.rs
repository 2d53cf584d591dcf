//! One program's place in the helper: its files and pipes, and the steps of a launch.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant, SystemTime};

use super::meter::Meter;
use super::os;
use super::output::Output;
use super::scratch::{Remover, Reset, Scratch};
use super::spawn::Spawner;
use super::talk::Talk;
use super::watch::Watch;
use crate::disk::Slate;
use crate::limits::{Clock, Limits};
use crate::sandbox::wire::{FILES_LOST, HelperFailure, Request, Spec, WARMING_UP};
use crate::sandbox::{Ask, Ending, Launch, Level, Mode, Step, has_room};
use crate::units::Size;

/// After a wait this long, the scratch folder is looked over before a turn as well as after it.
const STALE: Duration = Duration::from_millis(20);

pub struct Seat {
    pub spec: Spec,
    pub scratch: Scratch,
    pub confinement: os::Confinement,
    /// Stdout and stderr.
    pub outputs: [Output; 2],
    /// Readable when a child has ended.
    pub child_ended: File,
    /// The leader of the process group, while anything runs.
    pub leader: Option<i32>,
    /// The socket to a warm interpreter, or to a dialogue's program.
    pub control: Option<UnixStream>,
    pub talk: Option<Talk>,
    pub meter: Meter,
    spawner: Spawner,
    state: Slate,
    /// When the turn's time will be up if all of it is charged from now on, and whether that has been written.
    deadline: (Slate, bool),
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
        let deadline = Slate::create(spec.home.join("deadline"))?;
        let terminal = spec.program.talks.then(Output::terminal).transpose()?;
        let files = [state.path(), deadline.path()];
        let (confinement, remover) =
            os::Confinement::establish(&spec, &files, terminal.as_ref().map(Output::write_end), &scratch)?;
        scratch.fill()?;
        // Opened only now, so that in a jail a program holds nothing of a writable mount of the host's.
        let null = File::open("/dev/null")?;
        let child_ended = os::hear_of_children()?.into();
        ignore_stops_of_children();
        let spawner = Spawner::new(&spec.program, files, &scratch, &spec.limits, confinement.rlimits())?;
        let outputs = [terminal.map_or_else(Output::pipe, Ok)?, Output::pipe()?];
        let talk = spec.program.talks.then(Talk::new).transpose()?;
        Ok(Self {
            spec,
            scratch,
            confinement,
            outputs,
            child_ended,
            leader: None,
            control: None,
            talk,
            meter: Meter::default(),
            deadline: (deadline, false),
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
        if request.step.ask == Ask::Leftovers {
            return Ok(self.leftovers());
        }
        let launch = self.prepare(request, input).and_then(|()| match self.talk {
            Some(_) => self.converse(&request.step, input),
            None => self.run_with_its_files(&request.step, input),
        });
        let result = launch.and_then(|launch| self.clear_up(launch));
        if result.is_err() {
            self.stop_everything();
            self.outputs.iter_mut().for_each(|output| drop(output.take()));
        }
        self.last_launch = Instant::now();
        result
    }

    fn prepare(&mut self, request: &Request, input: &[u8]) -> Result<(), HelperFailure> {
        if request.new_match || request.step.fresh {
            self.dismiss();
        }
        if request.step.ask != Ask::More {
            self.tell_time_left(None);
        }
        let lasts =
            self.spec.limits.keep_scratch || self.spec.program.mode == Mode::Dialogue || self.process().is_some();
        let is_stale = || self.spec.level != Level::Jail && self.last_launch.elapsed() > STALE;
        if request.new_match || (!lasts && (self.talk.is_some() || is_stale())) {
            if self.is_robbed() {
                return Err(HelperFailure::Failed(FILES_LOST.into()));
            }
            if !self.scratch.is_untouched() {
                self.reset(Reset::Whole)?;
            }
        }
        if self.spec.program.reads_state_file() {
            self.state.write(input)?;
        }
        Ok(())
    }

    /// Sets the deadline that kits read: milliseconds since 1970, or 0 until the turn's first sample.
    pub fn tell_time_left(&mut self, left: Option<Duration>) {
        let (file, was_set) = &mut self.deadline;
        if self.spec.program.takes_turns() && (std::mem::replace(was_set, left.is_some()) || left.is_some()) {
            let deadline = left.and_then(|left| Some(SystemTime::UNIX_EPOCH.elapsed().ok()? + left));
            // Without it a kit counts from the start of the turn.
            let _ = file.write(format!("{:<15}\n", deadline.unwrap_or_default().as_millis()).as_bytes());
        }
    }

    /// The warm interpreter, which is ours and not part of the bot.
    pub fn spared(&self) -> Option<i32> {
        self.leader.filter(|_| self.spec.program.mode == Mode::Warm)
    }

    /// Outside a jail the host may remove a file while the program runs, and nothing says who did. So a program that
    /// fails and lacks one is run once more; if it removes the file itself, it fails again.
    fn run_with_its_files(&mut self, step: &Step, input: &[u8]) -> Result<Launch, HelperFailure> {
        let launch = self.run(step, input)?;
        if !launch.came_to_nothing() || !self.spec.program.takes_turns() || self.is_robbed() {
            return Ok(launch);
        }
        // With a scratch folder that lasts, a program can also spoil its own executable.
        let is_spoilt = matches!(launch.ending, Ending::NotStarted(_)) && !self.scratch.is_untouched();
        if !is_spoilt && (self.spec.level == Level::Jail || !self.scratch.lacks_a_piece()) {
            return Ok(launch);
        }
        self.reset(if self.spec.limits.keep_scratch && !is_spoilt { Reset::Missing } else { Reset::Whole })?;
        let mut again = self.run(step, input)?;
        again.retries.extend((!is_spoilt && !again.came_to_nothing()).then(|| FILES_LOST.into()));
        Ok(again)
    }

    fn clear_up(&mut self, mut launch: Launch) -> Result<Launch, HelperFailure> {
        // A program that stays cannot go on in another helper, so it is left be until its match is over.
        if self.process().is_some() {
            return Ok(launch);
        }
        let lacked_a_file =
            || launch.came_to_nothing() && self.spec.level != Level::Jail && self.scratch.lacks_a_piece();
        if (self.spec.program.mode != Mode::Dialogue && self.is_robbed()) || (self.talk.is_some() && lacked_a_file()) {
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
        let needs_state = program.reads_state_file();
        *level != Level::Jail && (!self.scratch.is_in_place() || (needs_state && !self.state.is_in_place()))
    }

    fn reset(&mut self, reset: Reset) -> io::Result<()> {
        if self.scratch.reset(reset, &mut self.remover)? {
            self.stop_everything();
        }
        Ok(())
    }

    /// Starts the program, or has the warm interpreter fork it, or passes a dialogue's program its line; and watches.
    pub fn run(&mut self, step: &Step, input: &[u8]) -> Result<Launch, HelperFailure> {
        let mode = self.spec.program.mode;
        self.outputs.iter().for_each(Output::make_blocking);
        let mut watch = Watch::new(&self.spec.limits, step.time);
        if self.leader.is_none() {
            match self.start(step) {
                Err(error) if is_the_programs(&error) => {
                    return Ok(Launch::new(Ending::NotStarted(crate::text::os_error(&error)), Duration::ZERO));
                }
                result => result?,
            }
            if mode == Mode::Warm {
                self.await_warm_interpreter()?;
                watch = Watch::new(&self.spec.limits, step.time);
            }
        }
        self.meter = Meter::default();
        self.confinement.begin_process();
        if let Some(mut control) = self.control.as_ref() {
            let fork = format!("{} {}", step.seed, step.time.as_millis());
            // If it has ended, the watch finds out how.
            let _ = control.write_all(&[if mode == Mode::Warm { fork.as_bytes() } else { input }, b"\n"].concat());
        }
        watch.run(self)
    }

    fn start(&mut self, step: &Step) -> io::Result<()> {
        let [stdout, stderr] = self.outputs.each_ref().map(|output| output.write_end().as_raw_fd());
        let mut descriptors = vec![self.talk.as_ref().map_or(self.null.as_raw_fd(), Talk::read_end), stdout, stderr];
        let mode = self.spec.program.mode;
        let (ours, theirs) = matches!(mode, Mode::Warm | Mode::Dialogue).then(UnixStream::pair).transpose()?.unzip();
        let theirs = theirs.map(OwnedFd::from);
        match &theirs {
            Some(socket) if mode == Mode::Warm => descriptors.push(socket.as_raw_fd()),
            Some(socket) => descriptors[0] = socket.as_raw_fd(),
            None => {}
        }
        if let Some(socket) = &ours {
            socket.set_write_timeout(Some(Duration::from_secs(1)))?;
            socket.set_read_timeout(Some(Duration::from_secs(5)))?;
        }
        self.leader = Some(self.spawner.start(step, &descriptors, &self.confinement)?);
        self.control = ours;
        Ok(())
    }

    /// Waits for the interpreter's first line. None of the bot's code has run, so this is on no bot's clock.
    fn await_warm_interpreter(&mut self) -> Result<(), HelperFailure> {
        let patient = Limits { clock: Clock::Wall, memory: Size::mib(8 << 10), ..Limits::default() };
        let talk = self.talk.take();
        let launch = Watch::new(&patient, WARMING_UP).run(self);
        self.talk = talk;
        self.tell_time_left(None);
        let why = format!("the warm interpreter did not start: {:?}", launch?.ending);
        self.control.as_ref().map(drop).ok_or(HelperFailure::Failed(why))
    }
}

/// Freezing and thawing a child would each send a SIGCHLD.
fn ignore_stops_of_children() {
    // SAFETY: the action is the one that is installed, with one more flag.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGCHLD, std::ptr::null(), &raw mut action);
        action.sa_flags |= libc::SA_NOCLDSTOP;
        libc::sigaction(libc::SIGCHLD, &raw const action, std::ptr::null_mut());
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
