//! Vetting the calls that a filter cannot judge alone: signals, and shared memory.
//!
//! Only numbers in registers are judged, so a program cannot change them after the check. Forks are not vetted:
//! a signal can interrupt the wait for an answer, and shells do not expect that of a fork.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use super::pass;
use super::tree::Tree;
use crate::units::Size;

pub struct Guard {
    listener: OwnedFd,
    shared_memory: u64,
    refused_memory: bool,
}

/// The only ioctls allowed: others change files that are open just for reading. The last two are the helper's.
pub fn harmless_ioctls() -> [i32; 6] {
    let (receive, send) = (libc::SECCOMP_IOCTL_NOTIF_RECV, libc::SECCOMP_IOCTL_NOTIF_SEND);
    [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX, receive, send].map(|request| request as i32)
}

enum Verdict {
    GoOn,
    /// The helper has done it on the program's behalf.
    Done,
    Refuse(i32),
}

impl Guard {
    pub fn new(listener: OwnedFd) -> Self {
        Self { listener, shared_memory: 0, refused_memory: false }
    }

    pub fn descriptor(&self) -> RawFd {
        self.listener.as_raw_fd()
    }

    pub fn begin_turn(&mut self) {
        (self.shared_memory, self.refused_memory) = (0, false);
    }

    pub fn refused_memory(&self) -> bool {
        self.refused_memory
    }

    /// Answers the call that is waiting.
    pub fn vet(&mut self, tree: &Tree, spared: Option<i32>, memory: Size) {
        // SAFETY: the kernel wants this plain structure zeroed, and fills it in.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if unsafe { libc::ioctl(self.descriptor(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } < 0 {
            return;
        }
        let [first, second, ..] = call.data.args;
        let verdict = match libc::c_long::from(call.data.nr) {
            libc::SYS_mmap => self.vet_mapping(second, memory),
            libc::SYS_kill if first as i32 <= 0 => signal_group(tree, spared, second as i32),
            _ if tree.members(spared, usize::MAX).iter().any(|it| it.threads.contains(&(first as i32))) => {
                Verdict::GoOn
            }
            _ => Verdict::Refuse(libc::EPERM),
        };
        let (error, flags) = match verdict {
            Verdict::GoOn => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Verdict::Done => (0, 0),
            Verdict::Refuse(number) => (-number, 0),
        };
        let mut answer = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the kernel reads the structure. It fails only if the caller has died, which needs no answer.
        unsafe { libc::ioctl(self.descriptor(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer) };
    }

    fn vet_mapping(&mut self, length: u64, memory: Size) -> Verdict {
        if self.shared_memory.saturating_add(length) > memory.0 {
            self.refused_memory = true;
            return Verdict::Refuse(libc::ENOMEM);
        }
        self.shared_memory += length;
        Verdict::GoOn
    }
}

/// A signal to a group, or to everyone, goes to the program's own processes and no further.
fn signal_group(tree: &Tree, spared: Option<i32>, signal: i32) -> Verdict {
    tree.members(spared, usize::MAX).iter().for_each(|member| pass::kill(member.id, signal));
    Verdict::Done
}
