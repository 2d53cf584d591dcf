//! Changing a file's mode, times or length for a program under Landlock, which does not cover those calls.
//!
//! The helper opens the file itself, sees that it lies in the scratch folder, and acts on what it opened. So nothing
//! that the program changes after the check makes a difference.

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

/// The calls that a jail lets through, because all but its scratch folder is read-only.
pub const CALLS: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_truncate,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

enum Change {
    Mode(u64),
    /// The address of two times, or 0 for now.
    Times(u64),
    Length(u64),
}

/// Does one of [`CALLS`] for the thread that made it. No file is made longer than `longest`.
pub fn perform(call: &libc::seccomp_notif, scratch: &Path, longest: u64) -> io::Result<()> {
    let process = PathBuf::from(format!("/proc/{}", call.pid));
    let here = AT_FDCWD as u64;
    let (folder, path, flags, change) = match (c_long::from(call.data.nr), call.data.args) {
        (libc::SYS_fchmod, [file, mode, ..]) => (file, 0, 0, Change::Mode(mode)),
        (libc::SYS_fchmodat, [folder, path, mode, ..]) => (folder, path, 0, Change::Mode(mode)),
        (libc::SYS_utimensat, [folder, path, times, flags, ..]) => {
            (folder, path, flags as i32, Change::Times(times))
        }
        (libc::SYS_truncate, [path, length, ..]) => (here, path, 0, Change::Length(length)),
        (_, [path, mode, ..]) => (here, path, 0, Change::Mode(mode)),
    };
    let read =
        |address: u64, bytes: &mut [u8]| File::open(process.join("mem"))?.read_at(bytes, address);
    let mut name = process.join(if folder as i32 == AT_FDCWD {
        "cwd".into()
    } else {
        format!("fd/{}", folder as i32)
    });
    if path != 0 {
        let mut bytes = [0; 4096];
        read(path, &mut bytes)?;
        let given = Path::new(OsStr::from_bytes(
            CStr::from_bytes_until_nul(&bytes)
                .map_err(io::Error::other)?
                .to_bytes(),
        ));
        name = given
            .strip_prefix("/proc/self")
            .map_or_else(|_| name.join(given), |own| process.join(own));
    }
    let follow = if path != 0 && flags & AT_SYMLINK_NOFOLLOW != 0 {
        libc::O_NOFOLLOW
    } else {
        0
    };
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_PATH | follow)
        .open(name)?;
    let opened = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !fs::read_link(&opened)?.starts_with(scratch) {
        return Err(io::Error::from_raw_os_error(EPERM));
    }
    let opened = CString::new(opened)?;
    let mut times = [0; 32];
    let here = AT_FDCWD.into();
    let opened = opened.as_ptr() as c_long;
    match change {
        Change::Mode(mode) => pass::call(SYS_fchmodat, [here, opened, mode as c_long & 0o777, 0]),
        Change::Times(0) => pass::call(SYS_utimensat, [here, opened, 0, 0]),
        Change::Times(address) => {
            read(address, &mut times)?;
            pass::call(SYS_utimensat, [here, opened, times.as_ptr() as c_long, 0])
        }
        Change::Length(length) if length > longest => {
            Err(io::Error::from_raw_os_error(libc::EFBIG))
        }
        Change::Length(length) => pass::call(SYS_truncate, [opened, length as c_long, 0, 0]),
    }
    .map(drop)
}
