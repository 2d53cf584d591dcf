//! The referee's end of one helper process.

use std::io::{self, BufReader, ErrorKind, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recovery::HostFailure;
use super::wire::{self, Reply, Request, SCRATCH, Spec, WARMING_UP};
use super::{
    HELPER_COMMAND, Launcher, Level, Program, Start, TurnRequest, helper, interrupt, rlimits,
};
use crate::limits::Limits;

/// How long a helper may take beyond the turn's wall cap, to copy files or to clear up.
const GRACE: Duration = Duration::from_secs(30);
/// How long one read waits before it looks up.
const TICK: Duration = Duration::from_millis(100);

pub struct Connection {
    launcher: Arc<Launcher>,
    helper: Option<Child>,
    replies: BufReader<TimedReader>,
    /// How long the helper may take beside the time of a step.
    patience: Duration,
    home: PathBuf,
    /// The folder that the scratch folder is a copy of.
    files: Option<PathBuf>,
    /// About how many bytes the helper holds on to.
    pub weight: u64,
    /// Whether a program may be running, so that dropping has to wait for its end.
    busy: bool,
}

impl Connection {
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
        // A helper gives up the right to lift a hard limit, so that is done here.
        rlimits::settings(limits);
        // No `pre_exec`: it would force a real fork of this large process.
        let helper = Command::new(&launcher.executable)
            .arg(HELPER_COMMAND)
            .env_clear()
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        // At the basic level a bot can stop its helper, and so its clock.
        let to_wake = (launcher.level == Level::Basic).then(|| helper.id());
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
            patience: GRACE
                + if program.start == Start::WarmFork {
                    WARMING_UP
                } else {
                    Duration::ZERO
                },
            busy: false,
        };
        let spec = Spec {
            level: launcher.level,
            program: program.clone(),
            limits: limits.clone(),
            home,
            kernel: launcher.kernel,
        };
        let (ready, _): (Result<u64, String>, _) = connection.ask(&spec, &[], GRACE)?;
        connection.weight = ready.map_err(HostFailure::Other)?;
        Ok(connection)
    }

    /// Sends a request that lets the program run for `time`.
    pub fn launch(
        &mut self,
        request: &Request<&TurnRequest>,
        input: &[u8],
        time: Duration,
    ) -> Reply {
        let (mut reply, bodies): (Reply, _) =
            self.ask(request, &[input], 2 * wire::wall_cap(time))?;
        if let Some(launch) = wire::launch_in(&mut reply) {
            let mut bodies = bodies.into_iter();
            launch.stdout = bodies.next().unwrap_or_default();
            launch.stderr = self.as_handed_in(bodies.next().unwrap_or_default());
            while let (Some(name), Some(bytes)) = (bodies.next(), bodies.next()) {
                launch
                    .results
                    .push((String::from_utf8_lossy(&name).into(), bytes));
            }
        }
        reply
    }

    /// Sends a request that gets no answer.
    pub fn tell(&mut self, request: &Request<&TurnRequest>) -> io::Result<()> {
        wire::send(&self.replies.get_ref().socket, request, &[])
    }

    /// What a program printed, with the paths of its copies turned back into those of its files.
    fn as_handed_in(&self, printed: Vec<u8>) -> Vec<u8> {
        let Some(files) = self.files.as_ref().filter(|_| !printed.is_empty()) else {
            return printed;
        };
        String::from_utf8_lossy(&printed)
            .replace(
                &*self.home.join(SCRATCH).to_string_lossy(),
                &files.to_string_lossy(),
            )
            .into()
    }

    fn ask<T: serde::de::DeserializeOwned>(
        &mut self,
        head: &impl serde::Serialize,
        bodies: &[&[u8]],
        time: Duration,
    ) -> Result<(T, Vec<Vec<u8>>), HostFailure> {
        self.busy = true;
        self.replies.get_mut().left = self.patience + time;
        let reply = wire::send(&self.replies.get_ref().socket, head, bodies)
            .and_then(|()| wire::receive(&mut self.replies));
        self.busy = reply.is_err();
        reply.map_err(|_| HostFailure::HelperDied)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self
            .replies
            .get_ref()
            .socket
            .shutdown(std::net::Shutdown::Both);
        let Some(helper) = self.helper.take() else {
            return;
        };
        if self.busy {
            see_out(helper);
            self.launcher.workspace.remove(&self.home);
        } else {
            self.launcher
                .reap_later(helper, std::mem::take(&mut self.home));
        }
    }
}

/// Waits for a helper whose socket is closed. If it died or hangs, ends what it could not.
pub fn see_out(mut helper: Child) {
    let id = helper.id();
    let deadline = Instant::now() + Duration::from_secs(5);
    while Instant::now() < deadline {
        match helper.try_wait() {
            Ok(Some(status)) if status.success() => return,
            Ok(None) => std::thread::sleep(Duration::from_micros(200)),
            _ => break,
        }
    }
    let _ = helper.kill();
    // The kernel does not reuse an id while a session still bears it.
    helper::kill_session(id);
    let _ = helper.wait();
}

/// A socket whose reads fail when its time is up, or at Ctrl-C.
struct TimedReader {
    socket: UnixStream,
    to_wake: Option<u32>,
    /// It is counted in ticks, so that time in which the host has Botbout stopped uses up none.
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
