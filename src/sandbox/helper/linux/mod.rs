//! The helper on Linux: isolation, and sight of a program's processes.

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
use super::clock::{Sample, Survey};
use super::scratch::{self, Remover, Scratch};
use crate::limits::Limits;
use crate::sandbox::wire::Spec;
use crate::sandbox::{Level, rlimits, system_paths};
pub use activity::ReaderThread;
use grants::Grants;
use guard::Guard;
pub use inotify::Watcher;
pub use pass::{fix_times, kill, open_up, open_up_in};
use tree::Tree;
pub use tree::{cpu_time, kill_session};

pub const HAS_FAIR_CLOCK: bool = true;
pub const MAX_RSS_UNIT: u64 = 1024;

/// The devices that any program may read. Only the first can be written to.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/urandom", "/dev/random"];

/// What keeps a program in, and the helper's view of it.
pub struct Confinement {
    /// The Landlock rules, which each program takes on as it starts. The helper stays outside, to read `/proc`.
    ruleset: Option<OwnedFd>,
    guard: Option<Guard>,
    reads_its_map: bool,
    is_isolated: bool,
    tree: Tree,
    most_tasks: u64,
    vmstat: Option<File>,
    oom_kills: u64,
}

impl Confinement {
    /// Isolates this process, and so all that it starts. For a jail it returns in the jail's first process.
    /// The program may also read `files`, and write to `terminal`.
    pub fn establish(
        spec: &Spec,
        files: &[&Path],
        terminal: Option<BorrowedFd<'_>>,
        scratch: &Scratch,
    ) -> io::Result<(Self, Remover)> {
        // Under its own name it survives `killall -9 botbout`, and can clear up.
        prctl::set_name(c"bout-helper")?;
        let mut tree = Tree::new(spec.level != Level::Jail);
        let vmstat = File::open("/proc/vmstat").ok();
        let system = system_paths();
        let program = &spec.program;
        let readable = system
            .iter()
            .chain(&program.read)
            .chain(&program.files)
            .map(|path| path.as_path());
        let grants = Grants::of(
            readable
                .chain(DEVICES.map(Path::new))
                .chain(files.iter().copied()),
        );
        // Sampling enforces the process limit; this only bounds a fork bomb between samples. Outside a jail,
        // and before Linux 5.14 inside one, it counts all of the user's processes.
        let mut most_tasks = tree.tasks_on_host() + 4 * spec.limits.processes as u64 + 4096;
        let ruleset = (spec.level == Level::Landlock)
            .then(|| landlock::ruleset(spec, &grants, &scratch.path, terminal))
            .transpose()?;
        let remover = if spec.level == Level::Jail {
            let jail = jail::enter(spec, &grants, scratch)?;
            if jail.counts_apart {
                most_tasks = 2 * spec.limits.processes as u64 + 8;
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
            guard = filter::install(
                spec.kernel.notify,
                spec.level == Level::Jail,
                program.lifetime.is_long(),
            )?
            .map(|listener| Guard::new(listener, scratch.path.clone()));
        }
        let mut confinement = Self {
            ruleset,
            guard,
            reads_its_map: program.reads_its_map,
            is_isolated,
            tree,
            most_tasks,
            vmstat,
            oom_kills: 0,
        };
        confinement.host_ran_out_of_memory();
        Ok((confinement, remover))
    }

    /// The steps that a new process takes just before `execve`. It allocates nothing.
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
            rlimits::attainable(Resource::RLIMIT_NPROC, self.most_tasks),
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
            .map_or(super::NO_DESCRIPTOR, Guard::descriptor)
    }

    pub fn vet_call(&mut self, spared: Option<i32>, limits: &Limits) {
        if let Some(guard) = &mut self.guard {
            guard.vet(&self.tree, spared, limits);
        }
    }

    /// Whether a process that is stopped must have been stopped from outside. Unvetted, a program sends no signals.
    pub fn only_the_host_stopped_it(&self) -> bool {
        self.is_isolated && self.guard.as_ref().is_none_or(|guard| !guard.sent_a_stop)
    }

    /// Whether the memory limit made a call of this turn fail.
    pub fn refused_memory(&self) -> bool {
        self.guard.as_ref().is_some_and(Guard::refused_memory)
    }

    /// Whether the kernel has killed any process for want of memory since this was last asked.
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
        kills.is_some_and(|kills| kills > std::mem::replace(&mut self.oom_kills, kills))
    }

    /// Every process below the helper but `spared`.
    pub fn processes(&self, spared: Option<i32>) -> Vec<i32> {
        self.tree
            .members(spared, usize::MAX)
            .into_iter()
            .map(|member| member.id)
            .collect()
    }

    pub fn survey(&self, spared: Option<i32>) -> Survey {
        activity::survey(&self.tree, spared)
    }

    /// Those processes now. `None` if they are too many.
    pub fn sample(&mut self, spared: Option<i32>, limits: &Limits) -> Option<Sample> {
        let mut sample = self.tree.sample(spared, limits)?;
        if let Some(guard) = &mut self.guard {
            sample.memory = sample.memory.max(guard.shared_memory.excess(
                &self.tree,
                spared,
                limits.memory,
            ));
        }
        Some(sample)
    }
}

/// Gives up every capability. With no-new-privileges set, not even root's `execve` brings them back.
///
/// Under Landlock, root keeps the two that pass file modes, without which it could not reach a runtime in
/// another user's home. Landlock's own rules bind whatever the capabilities.
fn drop_capabilities(keep_file_access: bool) -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE_AND_READ_SEARCH: u32 = 0b110;
    let mut header = [VERSION_3, 0];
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
        ))
        .map(drop)
    }
}

/// Runs `become_program` in a child that borrows this process's memory until `execve`, which costs far less
/// than a fork. Returns the child's id or the error that it met.
///
/// # Safety
/// `become_program` must not allocate, unwind, or use more than a few kilobytes of stack.
pub unsafe fn fork_exec(become_program: &mut dyn FnMut() -> io::Result<()>) -> io::Result<i32> {
    type Job<'a> = (&'a mut dyn FnMut() -> io::Result<()>, io::Result<()>);
    extern "C" fn child(job: *mut c_void) -> i32 {
        // SAFETY: the parent is suspended, and its `job` outlives this call.
        let job = unsafe { &mut *job.cast::<Job<'_>>() };
        job.1 = (job.0)();
        127
    }
    let mut job: Job<'_> = (become_program, Ok(()));
    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the stack is aligned and grows down from its end, and this process sleeps while it is in use.
    let id = checked(unsafe {
        libc::clone(
            child,
            stack.as_mut_ptr().add(1).cast(),
            flags,
            (&raw mut job).cast(),
        )
    })?;
    job.1
        .map(|()| id)
        .inspect_err(|_| _ = waitpid(nix::unistd::Pid::from_raw(id), None))
}

/// A descriptor that is readable after each SIGCHLD, which stays blocked. Reading it never waits.
pub fn child_events() -> io::Result<OwnedFd> {
    let signals = SigSet::from(Signal::SIGCHLD);
    signals.thread_block()?;
    Ok(SignalFd::with_flags(&signals, SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC)?.into())
}

/// Unlike `poll`, this takes a timeout of less than a millisecond.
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
    waitid(
        Id::All,
        WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT,
    ) != Err(nix::Error::ECHILD)
}

/// Says which step of setting up failed.
fn during<T, E: Into<io::Error>>(step: &str, result: Result<T, E>) -> io::Result<T> {
    result.map_err(|error| {
        io::Error::other(format!(
            "cannot {step}: {}",
            crate::text::os_error(&error.into())
        ))
    })
}
