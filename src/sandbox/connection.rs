//! The referee's end of one helper process.

use std::io::{self, BufReader, ErrorKind, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recovery::HostFailure;
use super::wire::{self, HelperReply, HelperRequest, HelperSpec, SCRATCH, WARMING_UP};
use super::{
    HELPER_COMMAND, Launcher, Level, Program, Start, TurnRequest, helper, interrupt, rlimits,
};
use crate::limits::Limits;

/// How long a helper may take beyond the turn's wall cap, to copy files or to clean up.
const GRACE: Duration = Duration::from_secs(30);
/// How long a read waits between checks for a timeout or Ctrl-C.
const TICK: Duration = Duration::from_millis(100);

/// How long a helper may take to exit once its socket is closed.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(200);

pub struct HelperConnection {
    launcher: Arc<Launcher>,
    helper: Option<Child>,
    replies: BufReader<TimedReader>,
    /// How long the helper may take on top of a turn's time.
    extra_time: Duration,
    home: PathBuf,
    /// The folder that the scratch folder is a copy of.
    files: Option<PathBuf>,
    /// Roughly how many bytes the helper keeps between launches.
    pub weight: u64,
    /// Whether a program may be running, in which case `drop` has to wait for it to end.
    busy: bool,
}

impl HelperConnection {
    pub fn open(
        launcher: &Arc<Launcher>,
        program: &Program,
        limits: &Limits,
    ) -> Result<Self, HostFailure> {
        let home = launcher
            .folder("home")
            .map_err(|error| HostFailure::Other(error.cause().into()))?;
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_write_timeout(Some(GRACE))?;
        // A helper gives up the right to raise a hard limit, so the limits are raised here.
        rlimits::settings(limits);
        // No `pre_exec`: it would force a real fork of this large process.
        let helper = Command::new(&launcher.executable)
            .arg(HELPER_COMMAND)
            .env_clear()
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;

        // At the basic level a bot can stop its helper, which would also stop its clock.
        let to_wake = (launcher.level == Level::Basic).then(|| helper.id());
        let extra_time = match program.start {
            Start::Exec => GRACE,
            Start::WarmFork => GRACE + WARMING_UP,
        };
        let mut connection = Self {
            launcher: launcher.clone(),
            replies: BufReader::new(TimedReader {
                socket,
                to_wake,
                left: Duration::ZERO,
            }),
            home: home.clone(),
            files: program.files.clone(),
            weight: 0,
            helper: Some(helper),
            extra_time,
            busy: false,
        };

        let spec = HelperSpec {
            level: launcher.level,
            program: program.clone(),
            limits: limits.clone(),
            home,
            kernel: launcher.kernel,
        };
        let (ready, _): (Result<u64, String>, _) = connection.round_trip(&spec, &[], GRACE)?;
        connection.weight = ready.map_err(HostFailure::Other)?;
        Ok(connection)
    }

    /// Sends a request that lets the program run for `time`.
    pub fn launch(
        &mut self,
        request: &HelperRequest<&TurnRequest>,
        input: &[u8],
        time: Duration,
    ) -> HelperReply {
        let (mut reply, bodies): (HelperReply, _) =
            self.round_trip(request, &[input], 2 * wire::wall_cap(time))?;
        if let Some(launch) = wire::launch_in(&mut reply) {
            let mut bodies = bodies.into_iter();
            launch.stdout = bodies.next().unwrap_or_default();
            launch.stderr = self.with_original_paths(bodies.next().unwrap_or_default());
            let stack_dump =
                self.with_original_paths(std::mem::take(&mut launch.stack_dump).into());
            launch.stack_dump = String::from_utf8_lossy(&stack_dump).into();
            while let (Some(name), Some(bytes)) = (bodies.next(), bodies.next()) {
                let name = String::from_utf8_lossy(&name).into();
                launch.results.push((name, bytes));
            }
        }
        reply
    }

    /// Sends a request that gets no answer.
    pub fn tell(&mut self, request: &HelperRequest<&TurnRequest>) -> io::Result<()> {
        wire::send(&self.replies.get_ref().socket, request, &[])
    }

    /// Rewrites paths in the scratch folder, in a program's output, as paths of the original files.
    fn with_original_paths(&self, printed: Vec<u8>) -> Vec<u8> {
        let Some(files) = &self.files else {
            return printed;
        };
        if printed.is_empty() {
            return printed;
        }
        let scratch = self.home.join(SCRATCH);
        String::from_utf8_lossy(&printed)
            .replace(&*scratch.to_string_lossy(), &files.to_string_lossy())
            .into()
    }

    fn round_trip<T: serde::de::DeserializeOwned>(
        &mut self,
        head: &impl serde::Serialize,
        bodies: &[&[u8]],
        time: Duration,
    ) -> Result<(T, Vec<Vec<u8>>), HostFailure> {
        self.busy = true;
        self.replies.get_mut().left = self.extra_time + time;
        let reply = wire::send(&self.replies.get_ref().socket, head, bodies)
            .and_then(|()| wire::receive(&mut self.replies));
        self.busy = reply.is_err();
        reply.map_err(|_| HostFailure::HelperDied)
    }
}

impl Drop for HelperConnection {
    fn drop(&mut self) {
        let socket = &self.replies.get_ref().socket;
        let _ = socket.shutdown(std::net::Shutdown::Both);
        let Some(helper) = self.helper.take() else {
            return;
        };
        if self.busy {
            wait_or_kill(helper);
            self.launcher.workspace.remove(&self.home);
        } else {
            let home = std::mem::take(&mut self.home);
            self.launcher.reap_later(helper, home);
        }
    }
}

/// Waits for a helper whose socket is closed. If it died or hangs, kills its whole session.
pub fn wait_or_kill(mut helper: Child) {
    let id = helper.id();
    let deadline = Instant::now() + EXIT_TIMEOUT;
    while Instant::now() < deadline {
        match helper.try_wait() {
            Ok(Some(status)) if status.success() => return,
            Ok(None) => std::thread::sleep(EXIT_POLL_INTERVAL),
            _ => break,
        }
    }

    let _ = helper.kill();
    // The kernel does not reuse a process id while a session still has it.
    helper::kill_session(id);
    let _ = helper.wait();
}

/// A socket whose reads fail on a timeout or at Ctrl-C.
struct TimedReader {
    socket: UnixStream,
    /// The id of a process that gets SIGCONT at every tick, in case it was stopped.
    to_wake: Option<u32>,
    /// The time left. It is counted in ticks, so it does not run out while Botbout is suspended.
    left: Duration,
}

impl Read for TimedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !wire::has_arrived(self.socket.as_raw_fd(), TICK) {
            self.left = self.left.saturating_sub(TICK);
            if interrupt::check().is_err() || self.left.is_zero() {
                return Err(ErrorKind::TimedOut.into());
            }
            if let Some(id) = self.to_wake {
                helper::signal(id as i32, libc::SIGCONT);
            }
        }
        self.socket.read(buffer)
    }
}
