//! The helper's pass through its own seccomp filter.
//!
//! Installing a filter takes longer than the rest of a launch, so the helper installs it once and programs
//! inherit it. The few refused calls that the helper needs carry a random number in their unused sixth argument.
//! A program cannot learn it: `execve` clears it, and neither the filter nor the helper's memory can be read.

use std::ffi::{CString, c_long};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::sandbox::helper::checked;

static PASS: AtomicU64 = AtomicU64::new(0);

/// The calls that the pass is good for.
pub const CALLS: [c_long; 4] = [libc::SYS_kill, libc::SYS_setpgid, libc::SYS_prctl, libc::SYS_fchmodat];

/// Draws the pass.
pub fn issue() -> io::Result<u64> {
    let pass = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    PASS.store(pass, Ordering::Relaxed);
    Ok(pass)
}

/// Makes a system call of up to three arguments, none of which the kernel writes through.
pub fn call(number: c_long, [first, second, third]: [c_long; 3]) -> io::Result<()> {
    // SAFETY: callers pass plain numbers, or a pointer that the kernel only reads and checks.
    checked(unsafe {
        libc::syscall(number, first, second, third, 0 as c_long, 0 as c_long, PASS.load(Ordering::Relaxed))
    })
    .map(drop)
}

pub fn kill(id: i32, signal: i32) {
    let _ = call(libc::SYS_kill, [id.into(), signal.into(), 0]);
}

/// Lets the helper into a folder whatever mode a program gave it.
pub fn open_up(folder: &Path) {
    if let Ok(path) = CString::new(folder.as_os_str().as_bytes()) {
        let _ = call(libc::SYS_fchmodat, [libc::AT_FDCWD.into(), path.as_ptr() as c_long, 0o700]);
    }
}
