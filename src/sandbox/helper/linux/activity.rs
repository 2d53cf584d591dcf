//! What a program's threads are doing, judged by the system calls that they are blocked in.

use std::fs::File;
use std::os::unix::fs::FileExt;

use libc::c_long;

use super::tree::{Tree, delay_and_runs, read, thread_state};
use crate::sandbox::helper::clock::{Activity, Survey, ThreadId};

#[cfg(target_arch = "x86_64")]
const EPOLL_CALLS: &[c_long] = &[libc::SYS_epoll_pwait, libc::SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const EPOLL_CALLS: &[c_long] = &[libc::SYS_epoll_pwait];
#[cfg(target_arch = "x86_64")]
const SELECT_CALLS: &[c_long] = &[libc::SYS_pselect6, libc::SYS_select];
#[cfg(not(target_arch = "x86_64"))]
const SELECT_CALLS: &[c_long] = &[libc::SYS_pselect6];

/// No more threads than this are looked at.
const MOST_THREADS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Running,
    /// In a read of stdin, or in an event loop that has nothing else to wait for.
    Reading,
    /// In an event loop with a timer set.
    ReadingOrTiming,
    Sleeping,
    Other,
}

impl Doing {
    /// From a thread's `syscall` file, which holds the call's number and arguments.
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
            // A timed wait that freezing interrupted goes on as this call. That of a sleep starts with a clock's number.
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
struct ThreadLook {
    id: ThreadId,
    doing: Doing,
    runs: u64,
}

fn folder_of(id: ThreadId) -> String {
    format!("/proc/{}/task/{}", id.process, id.thread)
}

fn look_at_all(tree: &Tree, spared: Option<i32>) -> Vec<ThreadLook> {
    let mut looks = Vec::new();
    for member in tree.members(spared, MOST_THREADS) {
        for thread in member.threads {
            let id = ThreadId {
                process: member.id,
                thread,
            };
            let folder = folder_of(id);
            let doing = match thread_state(&folder) {
                Some('R' | 'D') => Doing::Running,
                _ => Doing::of(&read(&format!("{folder}/syscall")), id),
            };
            let (_, runs) = delay_and_runs(&folder);
            looks.push(ThreadLook { id, doing, runs });
        }
    }
    looks
}

/// What the helper's descendants but `spared` are doing. A program that is yet to be forked counts as working.
///
/// Threads are looked at one by one, so work that passes between them can escape a look. They count as working
/// unless a second look finds the same threads, none of which has run since.
pub fn survey(tree: &Tree, spared: Option<i32>) -> Survey {
    let looks = look_at_all(tree, spared);
    let mut busiest = looks
        .iter()
        .map(|look| look.doing.activity())
        .min()
        .unwrap_or(Activity::Working);
    let seems_idle = matches!(busiest, Activity::AwaitingInput | Activity::Unknown);
    if seems_idle && look_at_all(tree, spared) != looks {
        busiest = Activity::Working;
    }
    let reader = looks
        .iter()
        .find(|look| look.doing.takes_input())
        .map(|look| look.id);
    Survey {
        busiest,
        reader,
        runs: looks.iter().map(|look| look.runs).sum(),
    }
}

/// A thread that has been seen blocked on stdin, and can be asked about again with one system call.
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
        Doing::of(&String::from_utf8_lossy(&line[..length]), self.id).takes_input()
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
        let mut tree = Tree::new(false);
        tree.set_root(shell.id());
        let idle = (0..3000)
            .filter(|_| survey(&tree, None).busiest != Activity::Working)
            .count();
        drop(folder);
        shell.wait().unwrap();
        assert_eq!(idle, 0);
    }
}
