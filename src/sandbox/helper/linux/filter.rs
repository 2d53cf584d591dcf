//! The seccomp filter, which refuses the system calls that neither a jail nor Landlock would stop.
//!
//! It is a deny-list that returns errors, because allow-lists break when the C library is upgraded.
//! It refuses the same calls at both levels and for every Landlock ABI, so that a bot behaves the
//! same on all machines. It is assembled here because the seccomp crates offer neither user
//! notification nor a guard against x32 calls.

use std::ffi::c_long;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::bpf::{BpfAssembler, SeccompField};
use super::{during, pass, proxy};
use crate::sandbox::Level;
use crate::sandbox::helper::checked;
use crate::sandbox::wire::HelperSpec;

/// The kernel's audit number of this architecture.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};

/// Calls from this number up are newer than this filter, or are x32 calls. Libraries cope with
/// their absence.
const FIRST_UNKNOWN: u32 = 450;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network and local sockets.
    SYS_socket, SYS_connect, SYS_bind, SYS_listen,
    // Other processes, and leaving the process group.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_kcmp,
    SYS_pidfd_getfd, SYS_migrate_pages, SYS_move_pages, SYS_perf_event_open, SYS_setsid,
    SYS_setpgid,
    // Scheduling, which a bot could use to slow another, or to starve itself and get a retry.
    SYS_setpriority, SYS_sched_setparam, SYS_sched_setattr, SYS_ioprio_set,
    SYS_sync, SYS_syncfs,
    // File operations that Landlock does not cover.
    SYS_fchown, SYS_fchownat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr,
    SYS_lremovexattr, SYS_fremovexattr, SYS_inotify_add_watch, SYS_fanotify_init,
    SYS_name_to_handle_at, SYS_open_by_handle_at, SYS_quotactl,
    // Memory and messages that outlive a process, or are not counted against it.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key,
    SYS_request_key, SYS_keyctl,
    // Namespaces, mounts and kernel internals.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree,
    SYS_move_mount, SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_bpf,
    SYS_userfaultfd, SYS_syslog,
];

/// Older variants of the same calls, which newer architectures lack.
#[cfg(target_arch = "x86_64")]
const REFUSED_LEGACY: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_LEGACY: &[c_long] = &[];

/// Refused as "not implemented", so that libraries fall back to calls that a filter can inspect.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    SYS_memfd_create, SYS_memfd_secret, SYS_pidfd_open, SYS_pidfd_send_signal,
];

/// Refused as "not supported", as on a file system that lacks them.
const UNSUPPORTED: &[c_long] = &[
    SYS_fallocate,
    SYS_getxattr,
    SYS_lgetxattr,
    SYS_listxattr,
    SYS_llistxattr,
];

/// The calls that send a signal. Each takes its target as the first argument.
const SIGNALS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

const NEW_NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;
const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;
const ALL_BITS: c_int = !0;
const ALLOW: u32 = SECCOMP_RET_ALLOW;
const REFUSE: u32 = fail(EPERM);

const fn fail(number: c_int) -> u32 {
    SECCOMP_RET_ERRNO | number as u32
}

/// Installs the filter. If the kernel has user notification, returns the descriptor that delivers
/// the calls for the helper to vet. Otherwise those calls are refused.
pub fn install(spec: &HelperSpec) -> io::Result<Option<OwnedFd>> {
    let architecture = ARCHITECTURE
        .ok_or_else(|| io::Error::other("it needs an x86-64 or 64-bit Arm processor"))?;
    let pass = pass::issue()?;
    let load = |flags: c_ulong, vetted: u32| {
        let mut code = assemble(architecture, pass, vetted, spec);
        let program = sock_fprog {
            len: code.len() as u16,
            filter: code.as_mut_ptr(),
        };
        // SAFETY: `program` points at `code`, which the kernel copies.
        checked(unsafe {
            syscall(
                SYS_seccomp,
                SECCOMP_SET_MODE_FILTER,
                flags,
                &raw const program,
            )
        })
    };

    // Letting a vetted call continue needs Linux 5.5. Loading can also fail because a process may
    // have only one listener, and some containers already hold it.
    if spec.kernel.notify
        && super::jail::kernel_is_at_least(5, 5)
        && let Ok(listener) = load(SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_RET_USER_NOTIF)
    {
        // SAFETY: the kernel has just made this descriptor for us.
        return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as i32) }));
    }
    during("install a seccomp filter", load(0, fail(EPERM)))?;
    Ok(None)
}

/// `vetted` is the action for the calls that the helper has to vet. Between rules, the accumulator
/// holds the call's number.
fn assemble(architecture: u32, pass: u64, vetted: u32, spec: &HelperSpec) -> Vec<sock_filter> {
    let mut code = BpfAssembler::default();
    let right_architecture = code.new_label();
    code.load(SeccompField::Architecture);
    code.jump_if_equal(architecture, right_architecture);
    code.answer(SECCOMP_RET_KILL_PROCESS);
    code.place(right_architecture);

    let known_call = code.new_label();
    code.load(SeccompField::CallNumber);
    code.jump_if_below(FIRST_UNKNOWN, known_call);
    code.answer(fail(ENOSYS));
    code.place(known_call);

    for call in pass::CALLS {
        allow_with_pass(&mut code, call, pass);
    }
    // These rules come first because every program makes these calls. The kernel caches the answer
    // for any other call that is allowed.
    add_rules_by_argument(&mut code, vetted);

    // Such a timer can send any signal, and SIGCONT would thaw a program between its turns.
    let is_long_lived = spec.program.lifetime.is_long();
    let timer_action = if is_long_lived { fail(ENOSYS) } else { ALLOW };
    let proxy_action = if spec.level == Level::Jail {
        ALLOW
    } else {
        vetted
    };
    for (calls, action) in [
        (REFUSED, fail(EPERM)),
        (REFUSED_LEGACY, fail(EPERM)),
        (ABSENT, fail(ENOSYS)),
        (UNSUPPORTED, fail(EOPNOTSUPP)),
        (SIGNALS, vetted),
        (&[SYS_timer_create], timer_action),
        (proxy::CALLS, proxy_action),
    ] {
        for &call in calls {
            code.answer_if_equal(call as u32, action);
        }
    }
    code.answer(ALLOW);
    code.finish()
}

fn add_rules_by_argument(code: &mut BpfAssembler, vetted: u32) {
    const SOCKET_TYPE_BITS: c_int = 0xf;
    const FAKE_SUCCESS: u32 = fail(0);
    const SHARED_ANONYMOUS: c_int = MAP_SHARED | MAP_ANONYMOUS;

    // Before ABI 3, Landlock lets a file that is not opened for writing be truncated.
    let no_truncating = |call, index| ByArgument {
        mask: O_TRUNC | O_WRONLY | O_RDWR,
        then: fail(EACCES),
        ..ByArgument::refuse(
            call,
            index,
            &[O_TRUNC | O_RDONLY, O_TRUNC | O_WRONLY | O_RDWR],
        )
    };
    let ioctls = super::guard::harmless_ioctls();
    let rules = [
        ByArgument::allow_only(SYS_clone, 0, NEW_NAMESPACES | CLONE_PARENT, &[0]),
        // Runtimes pin their own threads. They are told that it worked, but keep running on any
        // free core.
        ByArgument {
            then: FAKE_SUCCESS,
            otherwise: vetted,
            ..ByArgument::allow_only(SYS_sched_setaffinity, 0, ALL_BITS, &[0])
        },
        // Mono sets the default policy on each thread, which already has it, and complains if that
        // is refused.
        ByArgument {
            then: FAKE_SUCCESS,
            ..ByArgument::allow_only(SYS_sched_setscheduler, 1, ALL_BITS, &[SCHED_OTHER])
        },
        ByArgument::allow_only(SYS_prlimit64, 0, ALL_BITS, &[0]),
        ByArgument::refuse(
            SYS_prctl,
            0,
            &[PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_PTRACER],
        ),
        // One end of a datagram pair can still send to any address.
        ByArgument::allow_only(
            SYS_socketpair,
            1,
            SOCKET_TYPE_BITS,
            &[SOCK_STREAM, SOCK_SEQPACKET],
        ),
        // A descriptor's owner gets signals, and a lease stalls whoever opens the file next.
        ByArgument::refuse(
            SYS_fcntl,
            1,
            &[
                F_SETOWN,
                F_SETOWN_EX,
                F_SETSIG,
                F_SETLEASE,
                F_NOTIFY,
                F_SETPIPE_SZ,
            ],
        ),
        ByArgument {
            otherwise: fail(ENOTTY),
            ..ByArgument::allow_only(SYS_ioctl, 1, ALL_BITS, &ioctls)
        },
        // Shared anonymous pages can leave a process's resident set and still use memory.
        ByArgument {
            mask: SHARED_ANONYMOUS,
            then: vetted,
            ..ByArgument::refuse(SYS_mmap, 3, &[SHARED_ANONYMOUS])
        },
        no_truncating(SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        no_truncating(SYS_open, 1),
    ];
    for rule in rules {
        rule.add_to(code);
    }
}

/// Allows `call` when its sixth argument is the helper's pass. Otherwise the later rules apply.
fn allow_with_pass(code: &mut BpfAssembler, call: c_long, pass: u64) {
    let other_call = code.new_label();
    let no_pass = code.new_label();
    code.jump_unless_equal(call as u32, other_call);
    code.load(SeccompField::Argument(5));
    code.jump_unless_equal(pass as u32, no_pass);
    code.load(SeccompField::ArgumentHighHalf(5));
    code.jump_unless_equal((pass >> 32) as u32, no_pass);
    code.answer(ALLOW);
    code.place(no_pass);
    code.load(SeccompField::CallNumber);
    code.place(other_call);
}

/// A rule that depends on one argument of a call.
struct ByArgument<'a> {
    call: c_long,
    index: u32,
    /// The bits of the argument that are compared.
    mask: c_int,
    /// The action is `then` for one of these values, and `otherwise` for any other.
    values: &'a [c_int],
    then: u32,
    otherwise: u32,
}

impl<'a> ByArgument<'a> {
    /// Allows the call with one of these values, and refuses it with any other.
    fn allow_only(call: c_long, index: u32, mask: c_int, values: &'a [c_int]) -> Self {
        Self {
            call,
            index,
            mask,
            values,
            then: ALLOW,
            otherwise: REFUSE,
        }
    }

    /// Refuses the call with one of these values, and allows it with any other.
    fn refuse(call: c_long, index: u32, values: &'a [c_int]) -> Self {
        Self {
            call,
            index,
            mask: ALL_BITS,
            values,
            then: REFUSE,
            otherwise: ALLOW,
        }
    }

    fn add_to(&self, code: &mut BpfAssembler) {
        let other_call = code.new_label();
        code.jump_unless_equal(self.call as u32, other_call);
        code.load(SeccompField::Argument(self.index));
        code.keep_bits(self.mask as u32);
        for &value in self.values {
            code.answer_if_equal(value as u32, self.then);
        }
        code.answer(self.otherwise);
        code.place(other_call);
    }
}
