//! The helper on systems other than Linux. It offers only the basic level, with a wall clock,
//! rlimits and a process group.
//!
//! Nothing is sampled here, so memory is checked after the turn, from the peak that the system
//! reports.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use super::checked;
use super::clock::{Activity, ThreadId, ThreadSurvey, UsageSample};
use super::scratch::{self, Remover, Scratch};
use crate::limits::Limits;
use crate::sandbox::Level;
use crate::sandbox::wire::HelperSpec;

pub const HAS_FAIR_CLOCK: bool = false;
pub const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

pub struct Confinement;

impl Confinement {
    pub fn establish(
        spec: &HelperSpec,
        _files: &[&Path],
        _terminal: Option<BorrowedFd<'_>>,
        scratch: &Scratch,
    ) -> io::Result<(Self, Remover)> {
        if spec.level != Level::Basic {
            return Err(io::Error::other("it needs Linux"));
        }
        Ok((Self, scratch::remover(&scratch.path)?))
    }

    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: it takes no pointer.
        checked(unsafe { libc::setpgid(0, 0) })?;
        Ok(())
    }

    pub fn rlimits(&self) -> Vec<(nix::sys::resource::Resource, u64)> {
        Vec::new()
    }

    pub fn begin_process(&mut self) {}

    pub fn begin_turn(&mut self) {}

    pub fn survey(&self, _excluded: Option<i32>) -> ThreadSurvey {
        ThreadSurvey {
            busiest: Activity::Unknown,
            reader: None,
            runs: 0,
        }
    }

    pub fn calls(&self) -> RawFd {
        super::NO_DESCRIPTOR
    }

    pub fn vet_call(&mut self, _excluded: Option<i32>, _limits: &Limits) {}

    pub fn only_the_host_stopped_it(&self) -> bool {
        false
    }

    pub fn refused_memory(&self) -> bool {
        false
    }

    pub fn host_ran_out_of_memory(&mut self) -> bool {
        false
    }

    pub fn processes(&self, _excluded: Option<i32>) -> Vec<i32> {
        Vec::new()
    }

    pub fn sample(&mut self, _excluded: Option<i32>, _limits: &Limits) -> Option<UsageSample> {
        Some(UsageSample::default())
    }
}

/// These systems do not show what a thread is blocked on, so this type has no values.
pub enum ReaderThread {}

impl ReaderThread {
    pub fn open(_id: ThreadId) -> Option<Self> {
        None
    }

    pub fn id(&self) -> ThreadId {
        match *self {}
    }

    pub fn is_reading(&self) -> bool {
        match *self {}
    }
}

pub fn poll(watched: &mut [libc::pollfd], timeout: Duration) {
    let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(-1);
    // SAFETY: the slice has that many entries.
    unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, millis) };
}

/// Runs `become_program` in a child. Returns the child's id, or the error that it reported.
///
/// # Safety
/// The process must have one thread.
pub unsafe fn fork_exec(become_program: &mut dyn FnMut() -> io::Result<()>) -> io::Result<i32> {
    let (mut errors, mut report) = io::pipe()?;
    // SAFETY: with one thread the child may do anything, and it leaves by `execve` or `_exit`.
    let id = checked(unsafe { libc::fork() })?;
    if id == 0 {
        let number = become_program()
            .err()
            .and_then(|error| error.raw_os_error())
            .unwrap_or(libc::EIO);
        let _ = report.write_all(&number.to_le_bytes());
        unsafe { libc::_exit(127) }
    }
    drop(report);
    let mut number = [0; 4];
    if errors.read_exact(&mut number).is_err() {
        return Ok(id);
    }
    let _ = nix::sys::wait::waitpid(nix::unistd::Pid::from_raw(id), None);
    Err(io::Error::from_raw_os_error(i32::from_le_bytes(number)))
}

pub fn cpu_time(_process: i32) -> Option<Duration> {
    None
}

/// A non-blocking descriptor that is readable after each SIGCHLD.
pub fn child_events() -> io::Result<OwnedFd> {
    let (events, notifier) = UnixStream::pair()?;
    events.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    Ok(events.into())
}

/// The helper does not adopt orphans on these systems, so it cannot tell.
pub fn may_have_descendants() -> bool {
    true
}

pub fn kill(id: i32, signal: i32) {
    // SAFETY: it takes no pointer.
    unsafe { libc::kill(id, signal) };
}

/// A session's processes cannot be listed on these systems. The CPU limit ends any that stay busy.
pub fn kill_session(_session: u32) {}

/// These systems have no file watcher, so a scratch folder is compared with its source.
pub enum FileWatcher {}

impl FileWatcher {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn watch(&self, _path: &Path) -> Option<i32> {
        match *self {}
    }

    pub fn report(&self, _touched: &mut HashSet<i32>) -> bool {
        match *self {}
    }
}

pub fn fix_times(path: &Path) {
    let time = rustix::fs::Timespec {
        tv_sec: super::copy::FIXED_TIME,
        tv_nsec: 0,
    };
    let times = rustix::fs::Timestamps {
        last_access: time,
        last_modification: time,
    };
    let _ = rustix::fs::utimensat(
        rustix::fs::CWD,
        path,
        &times,
        rustix::fs::AtFlags::SYMLINK_NOFOLLOW,
    );
}

pub fn open_up_in(parent: BorrowedFd<'_>, name: &OsStr) {
    let _ = rustix::fs::chmodat(
        parent,
        name,
        rustix::fs::Mode::RWXU,
        rustix::fs::AtFlags::empty(),
    );
}

pub fn open_up(folder: &Path) {
    let _ = std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700));
}
