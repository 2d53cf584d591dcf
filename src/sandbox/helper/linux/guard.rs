//! Vets the system calls that a filter cannot judge alone: signals, CPU affinity, shared memory,
//! and changes to files.
//!
//! A call is allowed to continue only on the basis of values in registers, which a program cannot
//! change after the check. Forks are not vetted: a signal can interrupt the wait for an answer, and
//! shells do not expect that of a fork.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;

use super::shared_memory::SharedMemory;
use super::tree::ProcessTree;
use super::{pass, proxy};
use crate::limits::Limits;

pub struct SyscallGuard {
    listener: OwnedFd,
    pub shared_memory: SharedMemory,
    refused_memory: bool,
    /// Whether the program has sent a stop signal in this turn.
    pub sent_a_stop: bool,
    scratch: PathBuf,
}

/// The only ioctls allowed. Some others can change a file that is open only for reading. The last
/// two are for the helper.
pub fn harmless_ioctls() -> Vec<i32> {
    let terminal = [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ];
    let general = [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
    let ours = [
        libc::SECCOMP_IOCTL_NOTIF_RECV,
        libc::SECCOMP_IOCTL_NOTIF_SEND,
    ];
    terminal
        .into_iter()
        .chain(general)
        .chain(ours)
        .map(|request| request as i32)
        .collect()
}

enum CallVerdict {
    Continue,
    /// The call succeeds without running. The helper has already done whatever was needed.
    Done,
    Refuse(i32),
}

impl SyscallGuard {
    pub fn new(listener: OwnedFd, scratch: PathBuf) -> Self {
        Self {
            listener,
            shared_memory: SharedMemory::default(),
            refused_memory: false,
            sent_a_stop: false,
            scratch,
        }
    }

    pub fn descriptor(&self) -> RawFd {
        self.listener.as_raw_fd()
    }

    pub fn begin_process(&mut self) {
        self.shared_memory = SharedMemory::default();
    }

    pub fn begin_turn(&mut self) {
        self.refused_memory = false;
        self.sent_a_stop = false;
    }

    pub fn refused_memory(&self) -> bool {
        self.refused_memory
    }

    /// Answers the call that is waiting.
    pub fn vet(&mut self, tree: &ProcessTree, excluded: Option<i32>, limits: &Limits) {
        // SAFETY: the kernel wants this plain structure zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the kernel fills in the structure.
        let received = unsafe {
            libc::ioctl(
                self.descriptor(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &raw mut call,
            )
        };
        if received < 0 {
            return;
        }
        let verdict = self.judge(&call, tree, excluded, limits);
        self.answer(&call, verdict);
    }

    fn judge(
        &mut self,
        call: &libc::seccomp_notif,
        tree: &ProcessTree,
        excluded: Option<i32>,
        limits: &Limits,
    ) -> CallVerdict {
        match libc::c_long::from(call.data.nr) {
            libc::SYS_mmap => {
                let thread = call.pid as i32;
                let length = call.data.args[1];
                if self
                    .shared_memory
                    .grant(thread, length, tree, excluded, limits.memory)
                {
                    CallVerdict::Continue
                } else {
                    self.refused_memory = true;
                    CallVerdict::Refuse(libc::ENOMEM)
                }
            }
            libc::SYS_sched_setaffinity => {
                let target = call.data.args[0] as i32;
                if is_own_thread(tree, excluded, target) {
                    CallVerdict::Done
                } else {
                    CallVerdict::Refuse(libc::EPERM)
                }
            }
            number if proxy::CALLS.contains(&number) => {
                match proxy::perform(call, &self.scratch, limits.capacity()) {
                    Ok(()) => CallVerdict::Done,
                    Err(error) => CallVerdict::Refuse(error.raw_os_error().unwrap_or(libc::EINVAL)),
                }
            }
            _ => self.vet_signal(call, tree, excluded),
        }
    }

    fn answer(&self, call: &libc::seccomp_notif, verdict: CallVerdict) {
        let (error, flags) = match verdict {
            CallVerdict::Continue => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            CallVerdict::Done => (0, 0),
            CallVerdict::Refuse(number) => (-number, 0),
        };
        let mut answer = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: the kernel only reads the structure. The call fails only if the caller has died,
        // and then no answer is needed.
        unsafe {
            libc::ioctl(
                self.descriptor(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &raw mut answer,
            )
        };
    }

    fn vet_signal(
        &mut self,
        call: &libc::seccomp_notif,
        tree: &ProcessTree,
        excluded: Option<i32>,
    ) -> CallVerdict {
        let number = libc::c_long::from(call.data.nr);
        let [target, second, third, ..] = call.data.args.map(|argument| argument as i32);
        let names_a_thread_too = [libc::SYS_tgkill, libc::SYS_rt_tgsigqueueinfo].contains(&number);
        let signal = if names_a_thread_too { third } else { second };
        self.sent_a_stop |=
            [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&signal);

        if number == libc::SYS_kill && target <= 0 {
            signal_group(tree, excluded, signal)
        } else if !is_own_thread(tree, excluded, target) {
            CallVerdict::Refuse(libc::EPERM)
        } else if signal == libc::SIGCONT {
            // The helper sends it. If the program did, it could arrive just after the helper has
            // frozen the program.
            pass::kill(target, libc::SIGCONT);
            CallVerdict::Done
        } else {
            CallVerdict::Continue
        }
    }
}

fn is_own_thread(tree: &ProcessTree, excluded: Option<i32>, id: i32) -> bool {
    tree.members(excluded, usize::MAX)
        .iter()
        .any(|member| member.threads.contains(&id))
}

/// Delivers a signal for a group, or for everyone, to the program's own processes only.
fn signal_group(tree: &ProcessTree, excluded: Option<i32>, signal: i32) -> CallVerdict {
    for member in tree.members(excluded, usize::MAX) {
        pass::kill(member.id, signal);
    }
    CallVerdict::Done
}
