//! One of a program's two output streams.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};

/// The most that a pipe can hold.
const MAX_PIPE_BYTES: u64 = 1 << 20;
const MIN_READ_BYTES: usize = 16 << 10;

/// The stream stays open across turns. A turn ends when the process exits or replies, not at the
/// end of its output.
pub struct OutputStream {
    reader: File,
    writer: OwnedFd,
    pub bytes: Vec<u8>,
}

impl OutputStream {
    pub fn pipe() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Self::between(reader.into(), writer.into())
    }

    /// A raw pseudo-terminal, which passes every byte through unchanged.
    pub fn terminal() -> io::Result<Self> {
        let ends = nix::pty::openpty(None, None).map_err(|error| {
            io::Error::other(format!(
                "cannot open a pseudo-terminal in /dev/pts: {}",
                error.desc()
            ))
        })?;
        let mut settings = tcgetattr(&ends.slave)?;
        cfmakeraw(&mut settings);
        tcsetattr(&ends.slave, SetArg::TCSANOW, &settings)?;
        for end in [&ends.master, &ends.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        }
        Self::between(ends.master, ends.slave)
    }

    fn between(reader: OwnedFd, writer: OwnedFd) -> io::Result<Self> {
        fcntl(&reader, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Self {
            reader: reader.into(),
            writer,
            bytes: Vec::new(),
        })
    }

    pub fn read_end(&self) -> RawFd {
        self.reader.as_raw_fd()
    }

    pub fn write_end(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    /// Resets the write end to blocking. All processes share it, and the last one may have changed
    /// it.
    pub fn make_blocking(&self) {
        let _ = fcntl(&self.writer, FcntlArg::F_SETFL(OFlag::empty()));
    }

    /// Reads what is available, but at most one full pipe, so that a flood of output cannot keep
    /// the helper here.
    pub fn drain(&mut self) {
        // The read ends with a "would block" error, and keeps what it has read.
        let _ = (&self.reader)
            .take(MAX_PIPE_BYTES)
            .read_to_end(&mut self.bytes);
    }

    /// Reads once, which is all that a short reply needs.
    pub fn read_some(&mut self) {
        self.bytes.reserve(MIN_READ_BYTES);
        let _ = rustix::io::read(
            &self.reader,
            rustix::buffer::spare_capacity(&mut self.bytes),
        );
    }

    pub fn take(&mut self) -> Vec<u8> {
        self.drain();
        std::mem::take(&mut self.bytes)
    }
}
