//! Vetting the calls that a filter cannot judge alone: signals, pinning, shared memory, and changes to files.
//!
//! A call goes on only if numbers in registers decide it, which a program cannot change after the check. Forks are not
//! vetted: a signal can interrupt the wait for an answer, and shells do not expect that of a fork.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;

use super::shared_memory::SharedMemory;
use super::tree::Tree;
use super::{pass, proxy};
use crate::limits::Limits;

pub struct Guard {
    listener: OwnedFd,
    pub shared_memory: SharedMemory,
    refused_memory: bool,
    /// Whether the program has sent a signal that stops, in this turn.
    pub sent_a_stop: bool,
    scratch: PathBuf,
}

/// The only ioctls allowed: others change files that are open just for reading. The last two are the helper's.
pub fn harmless_ioctls() -> Vec<i32> {
    let of_terminals = [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ];
    let of_all = [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
    let ours = [
        libc::SECCOMP_IOCTL_NOTIF_RECV,
        libc::SECCOMP_IOCTL_NOTIF_SEND,
    ];
    of_terminals
        .into_iter()
        .chain(of_all)
        .chain(ours)
        .map(|request| request as i32)
        .collect()
}

enum Verdict {
    GoOn,
    /// The helper has done on the program's behalf all that will be done.
    Done,
    Refuse(i32),
}

impl Guard {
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
    pub fn vet(&mut self, tree: &Tree, spared: Option<i32>, limits: &Limits) {
        // SAFETY: the kernel wants this plain structure zeroed, and fills it in.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if unsafe {
            libc::ioctl(
                self.descriptor(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &raw mut call,
            )
        } < 0
        {
            return;
        }
        let [first, second, ..] = call.data.args;
        let verdict = match libc::c_long::from(call.data.nr) {
            libc::SYS_mmap
                if self.shared_memory.grant(
                    call.pid as i32,
                    second,
                    tree,
                    spared,
                    limits.memory,
                ) =>
            {
                Verdict::GoOn
            }
            libc::SYS_mmap => {
                self.refused_memory = true;
                Verdict::Refuse(libc::ENOMEM)
            }
            libc::SYS_sched_setaffinity if is_own_thread(tree, spared, first as i32) => {
                Verdict::Done
            }
            libc::SYS_sched_setaffinity => Verdict::Refuse(libc::EPERM),
            number if proxy::CALLS.contains(&number) => {
                match proxy::perform(&call, &self.scratch, limits.capacity()) {
                    Ok(()) => Verdict::Done,
                    Err(error) => Verdict::Refuse(error.raw_os_error().unwrap_or(libc::EINVAL)),
                }
            }
            _ => self.vet_signal(&call, tree, spared),
        };
        let (error, flags) = match verdict {
            Verdict::GoOn => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Verdict::Done => (0, 0),
            Verdict::Refuse(number) => (-number, 0),
        };
        let mut answer = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: the kernel reads the structure. It fails only if the caller has died, which needs no answer.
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
        tree: &Tree,
        spared: Option<i32>,
    ) -> Verdict {
        let number = libc::c_long::from(call.data.nr);
        let [target, second, third, ..] = call.data.args.map(|argument| argument as i32);
        let names_a_thread_too = [libc::SYS_tgkill, libc::SYS_rt_tgsigqueueinfo].contains(&number);
        let signal = if names_a_thread_too { third } else { second };
        self.sent_a_stop |=
            [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&signal);
        if number == libc::SYS_kill && target <= 0 {
            signal_group(tree, spared, signal)
        } else if !is_own_thread(tree, spared, target) {
            Verdict::Refuse(libc::EPERM)
        } else if signal == libc::SIGCONT {
            // Left to the program, it could be sent a moment after the helper has frozen it.
            pass::kill(target, libc::SIGCONT);
            Verdict::Done
        } else {
            Verdict::GoOn
        }
    }
}

fn is_own_thread(tree: &Tree, spared: Option<i32>, id: i32) -> bool {
    tree.members(spared, usize::MAX)
        .iter()
        .any(|member| member.threads.contains(&id))
}

/// A signal to a group, or to everyone, goes to the program's own processes and no further.
fn signal_group(tree: &Tree, spared: Option<i32>, signal: i32) -> Verdict {
    for member in tree.members(spared, usize::MAX) {
        pass::kill(member.id, signal);
    }
    Verdict::Done
}
