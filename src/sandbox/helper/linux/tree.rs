//! The processes below the helper, as `/proc` shows them.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use nix::unistd::{SysconfVar, sysconf};

use super::pass;
use crate::limits::Limits;
use crate::sandbox::helper::clock::{Sample, Thread, ThreadState};
use crate::units::Size;

pub struct Tree {
    root: i32,
    /// Whether the kernel lists each thread's children. Without, all of `/proc` has to be read.
    lists_children: bool,
    /// Whether the scratch folder has no size of its own, so that deleted files need counting.
    counts_unlinked: bool,
    load: Option<File>,
    cores: u64,
    page: u64,
    tick: Duration,
}

pub struct Member {
    pub id: i32,
    pub threads: Vec<i32>,
}

/// A `stat` file, from its third field on: the second is a name that may hold anything.
struct Stat(String);

impl Stat {
    const PARENT: usize = 4;
    const SESSION: usize = 6;
    const CHILD_FAULTS: usize = 11;
    const PAGE_INS: usize = 12;
    const CHILD_TICKS: [usize; 2] = [16, 17];
    const RESIDENT_PAGES: usize = 24;

    fn read(path: &str) -> Option<Self> {
        Some(Self(read(path).rsplit_once(") ")?.1.into()))
    }

    /// The field that proc(5) numbers `field`.
    fn get(&self, field: usize) -> u64 {
        self.0
            .split(' ')
            .nth(field - 3)
            .and_then(|it| it.parse().ok())
            .unwrap_or(0)
    }
}

/// A file of `/proc`, or nothing if its process has just gone.
pub fn read(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into()
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// Every process whose `field` is `value`.
fn processes_with(field: usize, value: u64) -> impl Iterator<Item = (i32, Stat)> {
    let all = numbered_entries("/proc")
        .into_iter()
        .filter_map(|id| Some((id, Stat::read(&format!("/proc/{id}/stat"))?)));
    all.filter(move |(_, stat)| stat.get(field) == value)
}

/// Kills what a dead helper left in its session, which an isolated program cannot leave.
pub fn kill_session(session: u32) {
    for _ in 0..100 {
        let living = processes_with(Stat::SESSION, session.into())
            .filter(|(_, stat)| !stat.0.starts_with('Z'));
        if living.map(|(id, _)| pass::kill(id, libc::SIGKILL)).count() == 0 {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The CPU time of all the threads that a process has had.
pub fn cpu_time(process: i32) -> Option<Duration> {
    // The kernel's number for that clock. Asking the C library for it would cost a call of its own.
    nix::time::ClockId::from_raw((!process << 3) | 2)
        .now()
        .ok()
        .map(Duration::from)
}

/// The state letter of a thread, such as `R` for runnable, or `None` if it has gone.
pub fn thread_state(folder: &str) -> Option<char> {
    Stat::read(&format!("{folder}/stat"))?.0.chars().next()
}

/// A thread's time in the run queue so far, and how often it has got a core.
pub fn delay_and_runs(folder: &str) -> (Duration, u64) {
    let figures = read(&format!("{folder}/schedstat"));
    let figure = |index| {
        figures
            .split_whitespace()
            .nth(index)
            .and_then(|it| it.parse().ok())
            .unwrap_or(0)
    };
    (Duration::from_nanos(figure(1)), figure(2))
}

fn times_blocked(folder: &str) -> Option<u64> {
    let status = read(&format!("{folder}/status"));
    status.lines().rev().find_map(|line| {
        line.strip_prefix("voluntary_ctxt_switches:")?
            .trim()
            .parse()
            .ok()
    })
}

impl Tree {
    /// Opens what a jail will hide.
    pub fn new(counts_unlinked: bool) -> Self {
        let setting = |name, usual| {
            sysconf(name)
                .ok()
                .flatten()
                .map_or(usual, |value| value as u64)
        };
        let id = std::process::id();
        Self {
            root: 0,
            lists_children: Path::new(&format!("/proc/{id}/task/{id}/children")).exists(),
            counts_unlinked,
            load: File::open("/proc/loadavg").ok(),
            cores: crate::sandbox::machine::cores() as u64,
            page: setting(SysconfVar::PAGE_SIZE, 4096),
            tick: Duration::from_secs(1) / setting(SysconfVar::CLK_TCK, 100) as u32,
        }
    }

    /// Makes `process` the one whose descendants are meant.
    pub fn set_root(&mut self, process: u32) {
        self.root = process as i32;
    }

    /// How many threads on the whole machine are runnable, and how many there are.
    fn load(&self) -> Option<(u64, u64)> {
        let mut text = [0; 128];
        let length = self.load.as_ref()?.read_at(&mut text, 0).ok()?;
        let (runnable, all) = std::str::from_utf8(&text[..length])
            .ok()?
            .split(' ')
            .nth(3)?
            .split_once('/')?;
        Some((runnable.parse().ok()?, all.parse().ok()?))
    }

    pub fn tasks_on_host(&self) -> u64 {
        self.load().map_or(1 << 16, |(_, all)| all)
    }

    /// The descendants but `spared`. It stops looking once they have more than `most` threads.
    pub fn members(&self, spared: Option<i32>, most: usize) -> Vec<Member> {
        let mut members = Vec::new();
        let mut count = 0;
        let mut waiting = vec![self.root];
        while let Some(id) = waiting.pop().filter(|_| count <= most) {
            let ours = id == self.root || Some(id) == spared;
            let threads = if ours {
                vec![id]
            } else {
                numbered_entries(&format!("/proc/{id}/task"))
            };
            if self.lists_children {
                for thread in threads.iter().take(most) {
                    waiting.extend(
                        read(&format!("/proc/{id}/task/{thread}/children"))
                            .split(' ')
                            .flat_map(str::parse::<i32>),
                    );
                }
            } else {
                waiting.extend(processes_with(Stat::PARENT, id as u64).map(|(child, _)| child));
            }
            if !ours {
                count += threads.len();
                members.push(Member { id, threads });
            }
        }
        members
    }

    pub fn sample(&self, spared: Option<i32>, limits: &Limits) -> Option<Sample> {
        let members = self.members(spared, limits.processes);
        if members
            .iter()
            .map(|member| member.threads.len())
            .sum::<usize>()
            > limits.processes
        {
            return None;
        }
        let mut sample = Sample::default();
        // The threads through which memory and files can be seen: a process's first may have ended.
        let mut living = Vec::new();
        for Member { id, threads } in &members {
            let Some(process) = Stat::read(&format!("/proc/{id}/stat")) else {
                continue;
            };
            let of_ended = self.tick
                * Stat::CHILD_TICKS
                    .map(|field| process.get(field))
                    .iter()
                    .sum::<u64>() as u32;
            sample.cpu += cpu_time(*id).unwrap_or_default() + of_ended;
            sample.cpu_of_ended += of_ended;
            sample.processes.push(*id);
            sample.reaped += process.get(Stat::CHILD_FAULTS);
            sample.page_ins += process.get(Stat::PAGE_INS);
            let mut largest = (0, String::new());
            for &thread in threads {
                let folder = format!("/proc/{id}/task/{thread}");
                let Some(stat) = Stat::read(&format!("{folder}/stat")) else {
                    continue;
                };
                let has_ended = stat.0.starts_with(['Z', 'X']);
                if has_ended {
                    continue;
                }
                let state = match stat.0.chars().next() {
                    Some('R') => ThreadState::Runnable {
                        times_blocked: times_blocked(&folder),
                    },
                    Some('D') => ThreadState::Uninterruptible,
                    _ => ThreadState::Blocked,
                };
                let (delay, _) = delay_and_runs(&folder);
                sample.threads.push(Thread {
                    id: thread,
                    state,
                    delay,
                });
                sample.stopped |= stat.0.starts_with('T');
                largest = largest.max((stat.get(Stat::RESIDENT_PAGES), folder));
            }
            sample.memory.0 += largest.0 * self.page;
            living.extend((largest.0 > 0).then_some(largest.1));
        }
        sample.stopped |= spared
            .and_then(|id| Stat::read(&format!("/proc/{id}/stat")))
            .is_some_and(|it| it.0.starts_with('T'));
        if sample.memory > limits.memory && living.len() > 1 {
            sample.memory = Size(
                living
                    .iter()
                    .map(|folder| proportional_memory(folder))
                    .sum(),
            );
        }
        // The helper itself is runnable as it looks.
        let ours = 1 + sample
            .threads
            .iter()
            .filter(|thread| thread.is_runnable())
            .count() as u64;
        sample.crowded = self
            .load()
            .is_some_and(|(runnable, _)| runnable >= ours + self.cores);
        if self.counts_unlinked {
            sample.unlinked_files = Size(unlinked_files(&living));
        }
        Some(sample)
    }
}

/// A process's memory with shared pages split among their users. It is slow to get, but fair to forks.
fn proportional_memory(folder: &str) -> u64 {
    let rollup = read(&format!("{folder}/smaps_rollup"));
    rollup
        .lines()
        .find_map(|line| {
            line.strip_prefix("Pss:")?
                .split_whitespace()
                .next()?
                .parse::<u64>()
                .ok()
        })
        .unwrap_or(0)
        * 1024
}

/// The disk space of deleted files that are still open.
fn unlinked_files(folders: &[String]) -> u64 {
    let open = folders
        .iter()
        .flat_map(|folder| fs::read_dir(format!("{folder}/fd")))
        .flatten()
        .flatten();
    let unlinked = open
        .flat_map(|entry| fs::metadata(entry.path()))
        .filter(|it| it.is_file() && it.nlink() == 0);
    let sizes: std::collections::HashMap<u64, u64> =
        unlinked.map(|it| (it.ino(), it.blocks() * 512)).collect();
    sizes.values().sum()
}
