//! The pass: a secret number that lets the helper through its own seccomp filter.
//!
//! Installing a filter takes longer than the rest of a launch, so the helper installs it once and
//! programs inherit it. The helper needs a few of the refused calls, and makes them with the pass
//! in their unused sixth argument. A program cannot learn the pass: `execve` clears it, and neither
//! the filter nor the helper's memory can be read.

use std::ffi::{CString, OsStr, c_long};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::sandbox::helper::checked;
use crate::sandbox::helper::copy::FIXED_TIME;

static PASS: AtomicU64 = AtomicU64::new(0);

/// The calls that the pass allows.
pub const CALLS: [c_long; 7] = [
    libc::SYS_kill,
    libc::SYS_setpgid,
    libc::SYS_prctl,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    libc::SYS_truncate,
    libc::SYS_inotify_add_watch,
];

/// Generates the pass.
pub fn issue() -> io::Result<u64> {
    let pass = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    PASS.store(pass, Ordering::Relaxed);
    Ok(pass)
}

/// Makes a system call with the pass and up to four arguments. The kernel must not write through
/// any of them.
pub fn call(number: c_long, [first, second, third, fourth]: [c_long; 4]) -> io::Result<c_long> {
    // SAFETY: callers pass plain numbers, or a pointer that the kernel only reads and checks.
    checked(unsafe {
        libc::syscall(
            number,
            first,
            second,
            third,
            fourth,
            0 as c_long,
            PASS.load(Ordering::Relaxed),
        )
    })
}

pub fn kill(id: i32, signal: i32) {
    let _ = call(libc::SYS_kill, [id.into(), signal.into(), 0, 0]);
}

/// Makes a call whose first two arguments are a folder's descriptor and a path relative to it.
fn call_at(number: c_long, folder: i32, path: &OsStr, [third, fourth]: [c_long; 2]) {
    if let Ok(path) = CString::new(path.as_bytes()) {
        let _ = call(
            number,
            [folder.into(), path.as_ptr() as c_long, third, fourth],
        );
    }
}

/// Gives the helper access to a folder, whatever permissions a program set on it.
pub fn open_up(folder: &Path) {
    call_at(
        libc::SYS_fchmodat,
        libc::AT_FDCWD,
        folder.as_os_str(),
        [0o700, 0],
    );
}

pub fn open_up_in(parent: BorrowedFd<'_>, name: &OsStr) {
    call_at(libc::SYS_fchmodat, parent.as_raw_fd(), name, [0o700, 0]);
}

pub fn fix_times(path: &Path) {
    let times = [FIXED_TIME, 0, FIXED_TIME, 0];
    let rest = [times.as_ptr() as c_long, libc::AT_SYMLINK_NOFOLLOW.into()];
    call_at(libc::SYS_utimensat, libc::AT_FDCWD, path.as_os_str(), rest);
}
