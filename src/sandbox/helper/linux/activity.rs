//! What a program's threads are doing, judged by the system calls that they are blocked in.

use std::fs::File;
use std::os::unix::fs::FileExt;

use libc::c_long;

use super::tree::{ProcessTree, delay_and_runs, read, thread_state};
use crate::sandbox::helper::clock::{Activity, ThreadId, ThreadSurvey};

#[cfg(target_arch = "x86_64")]
const EPOLL_CALLS: &[c_long] = &[libc::SYS_epoll_pwait, libc::SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const EPOLL_CALLS: &[c_long] = &[libc::SYS_epoll_pwait];
#[cfg(target_arch = "x86_64")]
const SELECT_CALLS: &[c_long] = &[libc::SYS_pselect6, libc::SYS_select];
#[cfg(not(target_arch = "x86_64"))]
const SELECT_CALLS: &[c_long] = &[libc::SYS_pselect6];

/// The most threads that a survey examines.
const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum ThreadAction {
    Running,
    /// In a read of stdin, or in an event loop that has nothing else to wait for.
    Reading,
    /// In an event loop with a timer set.
    ReadingOrTiming,
    Sleeping,
    Other,
}

impl ThreadAction {
    /// Parses a thread's `syscall` file, which holds the call's number and arguments.
    fn of(line: &str, id: ThreadId) -> Self {
        let mut words = line.split_whitespace();
        let first_word = words.next().unwrap_or_default();
        let Ok(call) = first_word.parse::<c_long>() else {
            return if first_word == "running" {
                Self::Running
            } else {
                Self::Other
            };
        };
        let first_argument = words.next().unwrap_or_default();
        let first_argument_is_zero = first_argument == "0x0";
        match call {
            libc::SYS_read | libc::SYS_readv if first_argument_is_zero => Self::Reading,
            _ if EPOLL_CALLS.contains(&call) && id.thread == id.process => {
                let has_no_timeout = words
                    .nth(2)
                    .is_some_and(|timeout| timeout.ends_with("ffffffff"));
                if has_no_timeout {
                    Self::Reading
                } else {
                    Self::ReadingOrTiming
                }
            }
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => Self::Sleeping,
            // A timed wait that was interrupted by freezing resumes as this call. For a sleep, its
            // first argument is a clock id.
            libc::SYS_restart_syscall if matches!(first_argument, "0x0" | "0x1") => Self::Sleeping,
            _ if SELECT_CALLS.contains(&call) && first_argument_is_zero => Self::Sleeping,
            _ => Self::Other,
        }
    }

    fn takes_input(self) -> bool {
        matches!(self, Self::Reading | Self::ReadingOrTiming)
    }

    fn activity(self) -> Activity {
        match self {
            Self::Running => Activity::Working,
            Self::Reading => Activity::AwaitingInput,
            Self::ReadingOrTiming | Self::Sleeping => Activity::Sleeping,
            Self::Other => Activity::Unknown,
        }
    }
}

#[derive(PartialEq)]
struct ThreadSnapshot {
    id: ThreadId,
    action: ThreadAction,
    runs: u64,
}

fn folder_of(id: ThreadId) -> String {
    format!("/proc/{}/task/{}", id.process, id.thread)
}

fn snapshot_threads(tree: &ProcessTree, excluded: Option<i32>) -> Vec<ThreadSnapshot> {
    let mut snapshots = Vec::new();
    for member in tree.members(excluded, MAX_THREADS) {
        for thread in member.threads {
            let id = ThreadId {
                process: member.id,
                thread,
            };
            let folder = folder_of(id);
            let action = match thread_state(&folder) {
                Some('R' | 'D') => ThreadAction::Running,
                _ => ThreadAction::of(&read(&format!("{folder}/syscall")), id),
            };
            let (_, runs) = delay_and_runs(&folder);
            snapshots.push(ThreadSnapshot { id, action, runs });
        }
    }
    snapshots
}

/// What the helper's descendants other than `excluded` are doing. A program that has not been
/// forked yet counts as working.
///
/// Threads are examined one by one, so work that passes between them can be missed. They therefore
/// count as working unless a second pass finds the same threads, and none has run in between.
pub fn survey(tree: &ProcessTree, excluded: Option<i32>) -> ThreadSurvey {
    let snapshots = snapshot_threads(tree, excluded);
    let mut busiest = snapshots
        .iter()
        .map(|thread| thread.action.activity())
        .min()
        .unwrap_or(Activity::Working);
    let seems_idle = matches!(busiest, Activity::AwaitingInput | Activity::Unknown);
    if seems_idle && snapshot_threads(tree, excluded) != snapshots {
        busiest = Activity::Working;
    }
    let reader = snapshots
        .iter()
        .find(|thread| thread.action.takes_input())
        .map(|thread| thread.id);
    ThreadSurvey {
        busiest,
        reader,
        runs: snapshots.iter().map(|thread| thread.runs).sum(),
    }
}

/// A thread that was seen blocked on stdin. Checking it again takes one system call.
pub struct ReaderThread {
    id: ThreadId,
    call: File,
}

impl ReaderThread {
    pub fn open(id: ThreadId) -> Option<Self> {
        let call = File::open(format!("{}/syscall", folder_of(id))).ok()?;
        Some(Self { id, call })
    }

    pub fn id(&self) -> ThreadId {
        self.id
    }

    /// Whether it is blocked on stdin, or was when it was frozen.
    pub fn is_reading(&self) -> bool {
        let mut line = [0; 192];
        let length = self.call.read_at(&mut line, 0).unwrap_or(0);
        ThreadAction::of(&String::from_utf8_lossy(&line[..length]), self.id).takes_input()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn processes_that_hand_work_to_each_other_never_look_idle() {
        let folder = tempfile::tempdir().unwrap();
        let relay = "(echo; while [ -d \"$0\" ]; do env true; done) & wait";
        let mut shell = Command::new("sh")
            .args(["-c", relay])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        shell.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let mut tree = ProcessTree::new(false);
        tree.set_root(shell.id());
        let idle = (0..3000)
            .filter(|_| survey(&tree, None).busiest != Activity::Working)
            .count();
        drop(folder);
        shell.wait().unwrap();
        assert_eq!(idle, 0);
    }
}
