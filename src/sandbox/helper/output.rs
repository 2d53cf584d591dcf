//! One of a program's two output streams.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};

/// It lasts from turn to turn: a turn ends with its process or its reply, not with its output.
pub struct Output {
    reader: File,
    writer: OwnedFd,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn pipe() -> io::Result<Self> {
        io::pipe().and_then(|(reader, writer)| Self::between(reader.into(), writer.into()))
    }

    /// A terminal that passes every byte on as it is.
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

    /// Undoes what the last process may have done to the write end, which all share.
    pub fn make_blocking(&self) {
        let _ = fcntl(&self.writer, FcntlArg::F_SETFL(OFlag::empty()));
    }

    /// Reads what is there, but no more than a pipe can hold, so that a flood cannot keep the helper here.
    pub fn drain(&mut self) {
        // It ends in "would block", with what was read kept.
        let _ = (&self.reader).take(1 << 20).read_to_end(&mut self.bytes);
    }

    /// Reads once, which is all that a short reply needs.
    pub fn read_some(&mut self) {
        self.bytes.reserve(1024);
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
