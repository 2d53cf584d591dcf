//! The helper's end of the fork socket to a warm interpreter.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::spawn::ProcessExit;
use crate::sandbox::TurnRequest;

pub struct ForkSocket(UnixStream);

impl ForkSocket {
    /// Returns the helper's end and the interpreter's end.
    pub fn pair() -> io::Result<(Self, UnixStream)> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_write_timeout(Some(Duration::from_secs(1)))?;
        ours.set_read_timeout(Some(Duration::from_secs(5)))?;
        Ok((Self(ours), theirs))
    }

    /// Readable when a report has arrived, or the interpreter has died.
    pub fn descriptor(&self) -> RawFd {
        self.0.as_raw_fd()
    }

    pub fn request_fork(&self, turn: &TurnRequest) {
        let line = format!("{} {}\n", turn.seed, turn.time.as_millis());
        // If the interpreter has died, the wait for its report detects that.
        let _ = (&self.0).write_all(line.as_bytes());
    }

    /// How the forked process ended, or `None` if the interpreter has died. The interpreter's first
    /// report only says that it is ready.
    pub fn read_report(&self) -> Option<ProcessExit> {
        let mut line = [0; 96];
        let length = (&self.0).read(&mut line).ok()?;
        let line = String::from_utf8_lossy(&line[..length]);
        let numbers: Vec<u64> = line.split_whitespace().flat_map(str::parse).collect();
        let [status, micros, max_rss] = numbers[..] else {
            return None;
        };
        Some(ProcessExit {
            status: status as i32,
            cpu: Duration::from_micros(micros),
            max_rss,
        })
    }
}
