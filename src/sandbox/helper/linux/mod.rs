//! The helper on Linux: isolates a program, and inspects its processes.

mod activity;
mod bpf;
mod filter;
mod grants;
mod guard;
mod inotify;
mod jail;
mod landlock;
mod pass;
mod proxy;
mod root;
mod shared_memory;
mod tree;

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use nix::sys::prctl;
use nix::sys::resource::Resource;
use nix::sys::signal::{SigSet, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::wait::{Id, WaitPidFlag, waitid, waitpid};

use super::checked;
use super::clock::{ThreadSurvey, UsageSample};
use super::scratch::{self, Remover, Scratch};
use crate::limits::Limits;
use crate::sandbox::wire::HelperSpec;
use crate::sandbox::{Level, rlimits, system_paths};
pub use activity::ReaderThread;
use grants::Grants;
use guard::SyscallGuard;
pub use inotify::FileWatcher;
pub use pass::{fix_times, kill, open_up, open_up_in};
use tree::ProcessTree;
pub use tree::{cpu_time, kill_session};

pub const HAS_FAIR_CLOCK: bool = true;
pub const MAX_RSS_UNIT: u64 = 1024;

/// The devices that any program may read. Only the first can be written to.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/urandom", "/dev/random"];

/// A program's isolation, and the helper's view of its processes.
pub struct Confinement {
    /// The Landlock rules, which each program applies to itself as it starts. The helper is not
    /// bound by them, so that it can read `/proc`.
    ruleset: Option<OwnedFd>,
    guard: Option<SyscallGuard>,
    reads_its_map: bool,
    is_isolated: bool,
    tree: ProcessTree,
    max_tasks: u64,
    vmstat: Option<File>,
    oom_kills: u64,
}

impl Confinement {
    /// Isolates this process, and so everything that it starts. For a jail, it returns in the
    /// jail's first process. The program may also read `files`, and write to `terminal`.
    pub fn establish(
        spec: &HelperSpec,
        files: &[&Path],
        terminal: Option<BorrowedFd<'_>>,
        scratch: &Scratch,
    ) -> io::Result<(Self, Remover)> {
        // With a name of its own, the helper survives `killall -9 botbout` and can clean up.
        prctl::set_name(c"bout-helper")?;
        let mut tree = ProcessTree::new(spec.level != Level::Jail);
        let vmstat = File::open("/proc/vmstat").ok();
        let system = system_paths();
        let program = &spec.program;
        let readable = system
            .iter()
            .chain(&program.read)
            .chain(&program.files)
            .map(|path| path.as_path())
            .chain(DEVICES.map(Path::new))
            .chain(files.iter().copied());
        let grants = Grants::of(readable);

        // Sampling enforces the process limit, and this only bounds a fork bomb between samples.
        // The kernel counts all of the user's processes against it, except in a jail on Linux 5.14
        // or later.
        let mut max_tasks = tree.tasks_on_host() + 4 * spec.limits.processes as u64 + 4096;
        let ruleset = match spec.level {
            Level::Landlock => Some(landlock::ruleset(spec, &grants, &scratch.path, terminal)?),
            Level::Basic | Level::Jail => None,
        };
        let remover = if spec.level == Level::Jail {
            let jail = jail::enter(spec, &grants, scratch)?;
            if jail.counts_processes_separately {
                max_tasks = 2 * spec.limits.processes as u64 + 8;
            }
            jail.remover
        } else {
            scratch::remover(&scratch.path)?
        };
        prctl::set_child_subreaper(true)?;
        tree.set_root(std::process::id());

        let mut guard = None;
        let is_isolated = spec.level != Level::Basic;
        if is_isolated {
            drop_capabilities(spec.level == Level::Landlock)?;
            prctl::set_dumpable(false)?;
            prctl::set_no_new_privs()?;
            if let Some(listener) = filter::install(spec)? {
                guard = Some(SyscallGuard::new(listener, scratch.path.clone()));
            }
        }

        let mut confinement = Self {
            ruleset,
            guard,
            reads_its_map: program.reads_its_map,
            is_isolated,
            tree,
            max_tasks,
            vmstat,
            oom_kills: 0,
        };
        // The first call records the count that later calls compare with.
        confinement.host_ran_out_of_memory();
        Ok((confinement, remover))
    }

    /// The steps that a new process takes just before `execve`. This must not allocate.
    pub fn enter(&self) -> io::Result<()> {
        SigSet::empty().thread_set_mask()?;
        pass::call(libc::SYS_setpgid, [0; 4])?;
        pass::call(
            libc::SYS_prctl,
            [libc::PR_SET_PDEATHSIG.into(), libc::SIGKILL.into(), 0, 0],
        )?;
        if let Some(ruleset) = &self.ruleset {
            if self.reads_its_map {
                landlock::show_own_map(ruleset)?;
            }
            pass::call(
                libc::SYS_landlock_restrict_self,
                [ruleset.as_raw_fd().into(), 0, 0, 0],
            )?;
        }
        Ok(())
    }

    /// The resource limits that only this system has.
    pub fn rlimits(&self) -> Vec<(Resource, u64)> {
        vec![(
            Resource::RLIMIT_NPROC,
            rlimits::attainable(Resource::RLIMIT_NPROC, self.max_tasks),
        )]
    }

    pub fn begin_process(&mut self) {
        if let Some(guard) = &mut self.guard {
            guard.begin_process();
        }
    }

    pub fn begin_turn(&mut self) {
        if let Some(guard) = &mut self.guard {
            guard.begin_turn();
        }
    }

    /// A descriptor that is readable when a system call waits for [`Confinement::vet_call`].
    pub fn calls(&self) -> RawFd {
        self.guard
            .as_ref()
            .map_or(super::NO_DESCRIPTOR, SyscallGuard::descriptor)
    }

    pub fn vet_call(&mut self, excluded: Option<i32>, limits: &Limits) {
        if let Some(guard) = &mut self.guard {
            guard.vet(&self.tree, excluded, limits);
        }
    }

    /// Whether a stopped process must have been stopped from outside. Without a guard, an isolated
    /// program cannot send signals at all.
    pub fn only_the_host_stopped_it(&self) -> bool {
        self.is_isolated && self.guard.as_ref().is_none_or(|guard| !guard.sent_a_stop)
    }

    /// Whether the memory limit made a call of this turn fail.
    pub fn refused_memory(&self) -> bool {
        self.guard
            .as_ref()
            .is_some_and(SyscallGuard::refused_memory)
    }

    /// Whether the kernel's OOM killer has killed any process since the last call.
    pub fn host_ran_out_of_memory(&mut self) -> bool {
        let mut text = vec![0; 16 << 10];
        let length = self
            .vmstat
            .as_ref()
            .and_then(|file| file.read_at(&mut text, 0).ok())
            .unwrap_or(0);
        let kills = String::from_utf8_lossy(&text[..length])
            .lines()
            .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok());
        let Some(kills) = kills else {
            return false;
        };
        let has_grown = kills > self.oom_kills;
        self.oom_kills = kills;
        has_grown
    }

    /// Every process below the helper except `excluded`.
    pub fn processes(&self, excluded: Option<i32>) -> Vec<i32> {
        self.tree
            .members(excluded, usize::MAX)
            .into_iter()
            .map(|member| member.id)
            .collect()
    }

    pub fn survey(&self, excluded: Option<i32>) -> ThreadSurvey {
        activity::survey(&self.tree, excluded)
    }

    /// A sample of those processes. `None` if they exceed the process limit.
    pub fn sample(&mut self, excluded: Option<i32>, limits: &Limits) -> Option<UsageSample> {
        let mut sample = self.tree.sample(excluded, limits)?;
        if let Some(guard) = &mut self.guard {
            let shared = guard
                .shared_memory
                .excess(&self.tree, excluded, limits.memory);
            sample.memory = sample.memory.max(shared);
        }
        Some(sample)
    }
}

/// Gives up every capability. With no-new-privileges set, not even root's `execve` brings them
/// back.
///
/// Under Landlock, root keeps the two capabilities that bypass file permissions. Without them it
/// could not reach a runtime in another user's home. Landlock's rules apply regardless of
/// capabilities.
fn drop_capabilities(keep_file_access: bool) -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE_AND_READ_SEARCH: u32 = 0b110;
    let mut header = [VERSION_3, 0];
    // The effective, permitted and inheritable sets: first their low halves, then their high ones.
    let mut sets = [0u32; 6];
    // SAFETY: the arrays have the layout and size that version 3 of these calls expects.
    unsafe {
        checked(libc::syscall(
            libc::SYS_capget,
            &raw mut header,
            &raw mut sets,
        ))?;
        let kept = if keep_file_access {
            sets[1] & DAC_OVERRIDE_AND_READ_SEARCH
        } else {
            0
        };
        sets = [kept, kept, 0, 0, 0, 0];
        checked(libc::syscall(
            libc::SYS_capset,
            &raw mut header,
            &raw const sets,
        ))?;
    }
    Ok(())
}

/// Runs `become_program` in a child that shares this process's memory until `execve`, which is much
/// cheaper than a fork. Returns the child's id, or the error that it reported.
///
/// # Safety
/// `become_program` must not allocate, unwind, or use more than a few kilobytes of stack.
pub unsafe fn fork_exec(become_program: &mut dyn FnMut() -> io::Result<()>) -> io::Result<i32> {
    struct ChildJob<'a> {
        become_program: &'a mut dyn FnMut() -> io::Result<()>,
        result: io::Result<()>,
    }
    extern "C" fn child(job: *mut c_void) -> i32 {
        // SAFETY: the parent is suspended, and its `job` outlives this call.
        let job = unsafe { &mut *job.cast::<ChildJob<'_>>() };
        job.result = (job.become_program)();
        127
    }

    let mut job = ChildJob {
        become_program,
        result: Ok(()),
    };
    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the stack is aligned and grows down from its end. This process is suspended while the
    // child uses it.
    let id = checked(unsafe {
        libc::clone(
            child,
            stack.as_mut_ptr().add(1).cast(),
            flags,
            (&raw mut job).cast(),
        )
    })?;

    if let Err(error) = job.result {
        let _ = waitpid(nix::unistd::Pid::from_raw(id), None);
        return Err(error);
    }
    Ok(id)
}

/// Blocks SIGCHLD, and returns a non-blocking descriptor that is readable after each one.
pub fn child_events() -> io::Result<OwnedFd> {
    let signals = SigSet::from(Signal::SIGCHLD);
    signals.thread_block()?;
    Ok(SignalFd::with_flags(&signals, SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC)?.into())
}

/// Uses `ppoll`, which unlike `poll` accepts a timeout of less than a millisecond.
pub fn poll(watched: &mut [libc::pollfd], timeout: Duration) {
    let seconds = timeout.as_secs().min(i32::MAX as u64);
    let timeout = libc::timespec {
        tv_sec: seconds as _,
        tv_nsec: timeout.subsec_nanos().into(),
    };
    // SAFETY: the slice has that many entries, and a null signal mask leaves the mask as it is.
    unsafe {
        libc::ppoll(
            watched.as_mut_ptr(),
            watched.len() as libc::nfds_t,
            &timeout,
            std::ptr::null(),
        )
    };
}

/// Whether any child is left, running or ended. Orphans become the helper's children.
pub fn may_have_descendants() -> bool {
    let peek = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
    waitid(Id::All, peek) != Err(nix::Error::ECHILD)
}

/// Adds the name of the set-up step that failed to an error.
fn during<T, E: Into<io::Error>>(step: &str, result: Result<T, E>) -> io::Result<T> {
    result.map_err(|error| {
        io::Error::other(format!(
            "cannot {step}: {}",
            crate::text::os_error(&error.into())
        ))
    })
}
