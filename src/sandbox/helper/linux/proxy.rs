//! Changes a file's mode, times or length on behalf of a program under Landlock, which does not
//! cover those calls.
//!
//! The helper opens the file itself, checks that it is in the scratch folder, and acts on the open
//! descriptor. So nothing that the program changes after the check makes a difference.

use std::ffi::{CStr, CString, OsStr, c_long};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use libc::{
    AT_FDCWD, AT_SYMLINK_NOFOLLOW, EPERM, SYS_fchmod, SYS_fchmodat, SYS_truncate, SYS_utimensat,
};

use super::pass;

/// The calls that are proxied. A jail lets them through instead, because everything but its scratch
/// folder is read-only.
pub const CALLS: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_truncate,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

enum FileChange {
    Mode(u64),
    /// The address of two times, or 0 for now.
    Times(u64),
    Length(u64),
}

/// The arguments of one of [`CALLS`], in the form that the `*at` calls take.
struct ProxiedCall {
    /// The caller's folder in `/proc`.
    process: PathBuf,
    /// The descriptor that the path is relative to, or `AT_FDCWD`.
    descriptor: i32,
    /// The address of the path, or 0 if the call is about `descriptor` itself.
    path_address: u64,
    flags: i32,
    change: FileChange,
}

impl ProxiedCall {
    fn decode(call: &libc::seccomp_notif) -> Self {
        let on = |descriptor: u64, path_address, change| Self {
            process: PathBuf::from(format!("/proc/{}", call.pid)),
            descriptor: descriptor as i32,
            path_address,
            flags: 0,
            change,
        };
        let here = AT_FDCWD as u64;
        match (c_long::from(call.data.nr), call.data.args) {
            (libc::SYS_fchmod, [file, mode, ..]) => on(file, 0, FileChange::Mode(mode)),
            (libc::SYS_fchmodat, [folder, path, mode, ..]) => {
                on(folder, path, FileChange::Mode(mode))
            }
            (libc::SYS_utimensat, [folder, path, times, flags, ..]) => Self {
                flags: flags as i32,
                ..on(folder, path, FileChange::Times(times))
            },
            (libc::SYS_truncate, [path, length, ..]) => on(here, path, FileChange::Length(length)),
            // Only `chmod` is left.
            (_, [path, mode, ..]) => on(here, path, FileChange::Mode(mode)),
        }
    }

    fn read_memory(&self, address: u64, bytes: &mut [u8]) -> io::Result<usize> {
        File::open(self.process.join("mem"))?.read_at(bytes, address)
    }

    /// A path by which the helper reaches the file that the caller means.
    fn target_path(&self) -> io::Result<PathBuf> {
        let base = match self.descriptor {
            AT_FDCWD => self.process.join("cwd"),
            descriptor => self.process.join(format!("fd/{descriptor}")),
        };
        if self.path_address == 0 {
            return Ok(base);
        }

        let mut bytes = [0; libc::PATH_MAX as usize];
        self.read_memory(self.path_address, &mut bytes)?;
        let given = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
        let given = Path::new(OsStr::from_bytes(given.to_bytes()));
        Ok(match given.strip_prefix("/proc/self") {
            Ok(own) => self.process.join(own),
            Err(_) => base.join(given),
        })
    }

    fn open_target(&self) -> io::Result<File> {
        let mut flags = libc::O_PATH;
        if self.path_address != 0 && self.flags & AT_SYMLINK_NOFOLLOW != 0 {
            flags |= libc::O_NOFOLLOW;
        }
        File::options()
            .read(true)
            .custom_flags(flags)
            .open(self.target_path()?)
    }
}

/// Performs one of [`CALLS`] for the thread that made it. No file is made longer than `max_length`.
pub fn perform(call: &libc::seccomp_notif, scratch: &Path, max_length: u64) -> io::Result<()> {
    let call = ProxiedCall::decode(call);
    let file = call.open_target()?;
    let opened = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !fs::read_link(&opened)?.starts_with(scratch) {
        return Err(io::Error::from_raw_os_error(EPERM));
    }

    let opened = CString::new(opened)?;
    let path = opened.as_ptr() as c_long;
    let here = AT_FDCWD.into();
    match call.change {
        FileChange::Mode(mode) => {
            pass::call(SYS_fchmodat, [here, path, mode as c_long & 0o777, 0])?
        }
        FileChange::Times(0) => pass::call(SYS_utimensat, [here, path, 0, 0])?,
        FileChange::Times(address) => {
            // Two `timespec` structures.
            let mut times = [0; 32];
            call.read_memory(address, &mut times)?;
            pass::call(SYS_utimensat, [here, path, times.as_ptr() as c_long, 0])?
        }
        FileChange::Length(length) if length > max_length => {
            return Err(io::Error::from_raw_os_error(libc::EFBIG));
        }
        FileChange::Length(length) => pass::call(SYS_truncate, [path, length as c_long, 0, 0])?,
    };
    Ok(())
}
