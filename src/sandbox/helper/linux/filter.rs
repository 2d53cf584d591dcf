//! The seccomp filter: the system calls that neither a jail nor Landlock would stop.
//!
//! It is a deny-list that returns errors, because allow-lists break when the C library is upgraded. It refuses the
//! same at both levels and for every Landlock ABI, so a bot behaves alike on all machines. It is assembled here
//! because the seccomp crates offer neither user notification nor a guard against x32 calls.

use std::ffi::c_long;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::{during, pass, proxy};
use crate::sandbox::helper::checked;

/// The kernel's audit number of this architecture.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};

/// Calls from here on are newer than this list, and x32's lie above them. Libraries cope with their absence.
const FIRST_UNKNOWN: u32 = 450;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network and local sockets.
    SYS_socket, SYS_connect, SYS_bind, SYS_listen,
    // Other processes, and leaving the process group.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_kcmp, SYS_pidfd_getfd,
    SYS_migrate_pages, SYS_move_pages, SYS_perf_event_open, SYS_setsid, SYS_setpgid,
    // Scheduling, by which a bot could slow another or starve itself into a second try.
    SYS_setpriority, SYS_sched_setparam, SYS_sched_setattr, SYS_ioprio_set,
    SYS_sync, SYS_syncfs,
    // What Landlock does not cover of files.
    SYS_fchown, SYS_fchownat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr, SYS_inotify_add_watch, SYS_fanotify_init, SYS_name_to_handle_at, SYS_open_by_handle_at,
    SYS_quotactl,
    // Memory and messages that outlive a process or escape its count.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgget, SYS_msgsnd,
    SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_request_key, SYS_keyctl,
    // Namespaces, mounts and the kernel's own workings.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_bpf, SYS_userfaultfd, SYS_syslog,
];

/// Older spellings of the same, which newer architectures lack.
#[cfg(target_arch = "x86_64")]
const REFUSED_LEGACY: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_LEGACY: &[c_long] = &[];

/// Refused as "not implemented", so that libraries fall back on calls that a filter can inspect.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register, SYS_memfd_create,
    SYS_memfd_secret, SYS_pidfd_open, SYS_pidfd_send_signal,
];

/// Refused as "not supported", as on a file system that lacks them.
const UNSUPPORTED: &[c_long] = &[SYS_fallocate, SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr];

/// The calls that send a signal, each with its target first.
const SIGNALS: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

const NEW_NAMESPACES: c_int =
    CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;
const ALLOW: u32 = SECCOMP_RET_ALLOW;

const fn fail(number: c_int) -> u32 {
    SECCOMP_RET_ERRNO | number as u32
}

/// Installs the filter. With `notify`, and a kernel that has it, the returned descriptor delivers the calls
/// that the helper has to vet. Without, they are refused.
pub fn install(notify: bool, in_jail: bool, talks: bool) -> io::Result<Option<OwnedFd>> {
    let architecture = ARCHITECTURE.ok_or_else(|| io::Error::other("it needs an x86-64 or 64-bit Arm processor"))?;
    let pass = pass::issue()?;
    let load = |flags: c_ulong, vetted: u32| {
        let mut code = assemble(architecture, pass, vetted, in_jail, talks);
        let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
        // SAFETY: `program` points at `code`, which the kernel copies.
        checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program) })
    };
    // Letting a vetted call go on needs Linux 5.5. Some containers hold the one listener that a process may have.
    if notify
        && super::jail::kernel_is_at_least(5, 5)
        && let Ok(listener) = load(SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_RET_USER_NOTIF)
    {
        // SAFETY: the kernel has just made this descriptor for us.
        return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as i32) }));
    }
    during("install a seccomp filter", load(0, fail(EPERM))).map(|_| None)
}

fn assemble(architecture: u32, pass: u64, vetted: u32, in_jail: bool, talks: bool) -> Vec<sock_filter> {
    let mut code = Code::default();
    code.load(4).jump(BPF_JEQ, architecture, 1, 0).answer(SECCOMP_RET_KILL_PROCESS);
    code.load(0).jump(BPF_JGE, FIRST_UNKNOWN, 0, 1).answer(fail(ENOSYS));
    for call in pass::CALLS {
        code.jump(BPF_JEQ, call as u32, 0, 6);
        code.load(argument(5)).jump(BPF_JEQ, pass as u32, 0, 3).load(argument(5) + 4).jump(
            BPF_JEQ,
            (pass >> 32) as u32,
            0,
            1,
        );
        code.answer(ALLOW).load(0);
    }
    // These come first, since every program makes them. The kernel remembers the answer for any other that is allowed.
    code.by_argument(SYS_clone, 0, NEW_NAMESPACES | CLONE_PARENT, &[0], ALLOW, fail(EPERM));
    // Runtimes pin their own threads. They are told that it worked, and go on wherever a core is free.
    code.by_argument(SYS_sched_setaffinity, 0, !0, &[0], fail(0), vetted);
    // Mono asks for the usual policy for each thread, which has it already, and complains if it is refused.
    code.by_argument(SYS_sched_setscheduler, 1, !0, &[SCHED_OTHER], fail(0), fail(EPERM));
    code.by_argument(SYS_prlimit64, 0, !0, &[0], ALLOW, fail(EPERM));
    code.by_argument(SYS_prctl, 0, !0, &[PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_PTRACER], fail(EPERM), ALLOW);
    // Half of a datagram pair can still send to any address.
    code.by_argument(SYS_socketpair, 1, 0xf, &[SOCK_STREAM, SOCK_SEQPACKET], ALLOW, fail(EPERM));
    // An owner gets signals, and a lease stalls whoever opens the file next.
    code.by_argument(
        SYS_fcntl,
        1,
        !0,
        &[F_SETOWN, F_SETOWN_EX, F_SETSIG, F_SETLEASE, F_NOTIFY, F_SETPIPE_SZ],
        fail(EPERM),
        ALLOW,
    );
    code.by_argument(SYS_ioctl, 1, !0, &super::guard::harmless_ioctls(), ALLOW, fail(ENOTTY));
    // Shared anonymous pages can be dropped from a process's resident set and still take memory.
    code.by_argument(SYS_mmap, 3, MAP_SHARED | MAP_ANONYMOUS, &[MAP_SHARED | MAP_ANONYMOUS], vetted, ALLOW);
    // Before ABI 3, Landlock lets a file that is not opened for writing be truncated.
    let truncating = [O_TRUNC | O_RDONLY, O_TRUNC | O_WRONLY | O_RDWR];
    code.by_argument(SYS_openat, 2, O_TRUNC | O_WRONLY | O_RDWR, &truncating, fail(EACCES), ALLOW);
    #[cfg(target_arch = "x86_64")]
    code.by_argument(SYS_open, 1, O_TRUNC | O_WRONLY | O_RDWR, &truncating, fail(EACCES), ALLOW);
    for (calls, action) in [
        (REFUSED, fail(EPERM)),
        (REFUSED_LEGACY, fail(EPERM)),
        (ABSENT, fail(ENOSYS)),
        (UNSUPPORTED, fail(EOPNOTSUPP)),
        (SIGNALS, vetted),
        // Such a timer can send any signal, and SIGCONT would thaw a program between its turns.
        (&[SYS_timer_create], if talks { fail(ENOSYS) } else { ALLOW }),
        (proxy::CALLS, if in_jail { ALLOW } else { vetted }),
    ] {
        code.when_any(calls.iter().map(|&call| call as u32), action);
    }
    code.answer(ALLOW);
    code.0
}

/// Where the low half of an argument lies in `seccomp_data`.
const fn argument(index: u32) -> u32 {
    16 + 8 * index
}

/// A classic BPF program. Between rules its accumulator holds the call's number.
#[derive(Default)]
struct Code(Vec<sock_filter>);

impl Code {
    fn push(&mut self, code: u32, k: u32, jt: u8, jf: u8) -> &mut Self {
        self.0.push(sock_filter { code: code as u16, jt, jf, k });
        self
    }

    fn load(&mut self, offset: u32) -> &mut Self {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
    }

    fn jump(&mut self, test: u32, value: u32, skip_if_so: u8, skip_if_not: u8) -> &mut Self {
        self.push(BPF_JMP | test | BPF_K, value, skip_if_so, skip_if_not)
    }

    fn answer(&mut self, action: u32) -> &mut Self {
        self.push(BPF_RET | BPF_K, action, 0, 0)
    }

    /// Answers `action` if the accumulator is one of `values`.
    fn when_any(&mut self, values: impl Iterator<Item = u32>, action: u32) {
        for value in values {
            self.jump(BPF_JEQ, value, 0, 1).answer(action);
        }
    }

    /// Answers `call` with `if_so` when its argument, under `mask`, is one of `values`, and otherwise `if_not`.
    fn by_argument(&mut self, call: c_long, index: u32, mask: c_int, values: &[c_int], if_so: u32, if_not: u32) {
        self.jump(BPF_JEQ, call as u32, 0, 3 + 2 * values.len() as u8);
        self.load(argument(index)).push(BPF_ALU | BPF_AND | BPF_K, mask as u32, 0, 0);
        self.when_any(values.iter().map(|&value| value as u32), if_so);
        self.answer(if_not);
    }
}
