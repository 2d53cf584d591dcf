//! The referee's end of one helper process.

use std::io::{self, BufReader, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::wire::{self, Mishap, Request, Spec};
use super::{HELPER_COMMAND, Launch, Launcher, Limits, Program, helper, interrupt};

/// How long a helper may take beyond the turn's wall cap, to start an interpreter or to clear up.
const GRACE: Duration = Duration::from_secs(30);

pub struct Connection {
    launcher: Arc<Launcher>,
    helper: Option<Child>,
    replies: BufReader<Patient>,
    patience: Duration,
    /// Whether a program may be running, so that dropping has to wait for its end.
    busy: bool,
}

impl Connection {
    pub fn open(launcher: &Arc<Launcher>, program: &Program, limits: &Limits) -> Result<Self, Mishap> {
        let home = launcher.folder("seat").map_err(|error| Mishap::Failed(error.cause().into()))?;
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(Duration::from_millis(100)))?;
        socket.set_write_timeout(Some(GRACE))?;
        // No `pre_exec`: it would force a real fork of this large process.
        let helper = Command::new(&launcher.executable)
            .arg(HELPER_COMMAND)
            .env_clear()
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut connection = Self {
            launcher: launcher.clone(),
            replies: BufReader::new(Patient { socket, helper: helper.id(), deadline: Instant::now() }),
            helper: Some(helper),
            patience: limits.wall_cap() + GRACE,
            busy: false,
        };
        let spec = Spec {
            level: launcher.level,
            program: program.clone(),
            limits: limits.clone(),
            home,
            kernel: launcher.kernel,
        };
        let (ready, _): (Result<(), String>, _) = connection.ask(&spec, b"")?;
        ready.map_err(Mishap::Failed)?;
        Ok(connection)
    }

    pub fn launch(&mut self, request: &Request, input: &[u8]) -> Result<Launch, Mishap> {
        let (reply, [stdout, stderr]): (Result<Launch, Mishap>, _) = self.ask(request, input)?;
        reply.map(|launch| Launch { stdout, stderr, ..launch })
    }

    fn ask<T: serde::de::DeserializeOwned>(
        &mut self,
        head: &impl serde::Serialize,
        body: &[u8],
    ) -> Result<(T, [Vec<u8>; 2]), Mishap> {
        self.busy = true;
        self.replies.get_mut().deadline = Instant::now() + self.patience;
        let reply = wire::send(&self.replies.get_ref().socket, head, [body, b""])
            .and_then(|()| wire::receive(&mut self.replies));
        self.busy = reply.is_err();
        reply.map_err(|_| Mishap::Lost)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.replies.get_ref().socket.shutdown(std::net::Shutdown::Both);
        let Some(helper) = self.helper.take() else { return };
        if self.busy { see_out(helper) } else { self.launcher.reap_later(helper) }
    }
}

/// Waits for a helper whose socket is closed. If it died or hangs, ends what it could not.
pub fn see_out(mut helper: Child) {
    let (id, deadline) = (helper.id(), Instant::now() + Duration::from_secs(5));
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

/// A socket whose reads end at a deadline or at Ctrl-C.
struct Patient {
    socket: UnixStream,
    helper: u32,
    deadline: Instant,
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.socket.read(buffer) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    if interrupt::check().is_err() || Instant::now() > self.deadline {
                        return Err(ErrorKind::TimedOut.into());
                    }
                    // At the basic level a bot can stop its helper, and so its clock.
                    helper::signal(self.helper as i32, libc::SIGCONT);
                }
                result => return result,
            }
        }
    }
}
