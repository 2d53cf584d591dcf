//! The processes below the helper, as `/proc` shows them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use nix::unistd::{SysconfVar, sysconf};

use super::pass;
use crate::limits::Limits;
use crate::sandbox::helper::clock::{ThreadSample, ThreadState, UsageSample};
use crate::sandbox::helper::numbered_entries;
use crate::units::Size;

/// Most of the files that a sample reads are shorter than this.
const USUAL_FILE_BYTES: usize = 2048;

pub struct ProcessTree {
    root: i32,
    /// Whether the kernel lists each thread's children. If not, all of `/proc` has to be read.
    lists_children: bool,
    /// Whether deleted files have to be counted, because the scratch folder has no fixed size.
    counts_unlinked: bool,
    load: Option<File>,
    cores: u64,
    page: u64,
    tick: Duration,
}

pub struct ProcessThreads {
    pub id: i32,
    pub threads: Vec<i32>,
}

/// A `stat` file from its third field on. The second field is a name, which may contain anything.
struct ProcStat(String);

impl ProcStat {
    const PARENT: usize = 4;
    const SESSION: usize = 6;
    const CHILD_FAULTS: usize = 11;
    const PAGE_INS: usize = 12;
    const CHILD_TICKS: [usize; 2] = [16, 17];
    const RESIDENT_PAGES: usize = 24;

    fn read(path: &str) -> Option<Self> {
        Some(Self(read(path).rsplit_once(") ")?.1.into()))
    }

    /// The state letter, such as `R` for runnable.
    fn state(&self) -> Option<char> {
        self.0.chars().next()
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

/// The text of a file in `/proc`. Empty if its process has just ended.
pub fn read(path: &str) -> String {
    // These files report no size, so `fs::read` would take them in pieces of 32 bytes and up.
    let mut bytes = Vec::with_capacity(USUAL_FILE_BYTES);
    if let Ok(file) = File::open(path) {
        let _ = file.take(u64::MAX).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Every process whose `field` is `value`.
fn processes_with(field: usize, value: u64) -> impl Iterator<Item = (i32, ProcStat)> {
    let all = numbered_entries("/proc")
        .into_iter()
        .filter_map(|id| Some((id, ProcStat::read(&format!("/proc/{id}/stat"))?)));
    all.filter(move |(_, stat)| stat.get(field) == value)
}

/// Kills what a dead helper left in its session, which an isolated program cannot leave.
pub fn kill_session(session: u32) {
    for _ in 0..100 {
        let mut killed_any = false;
        for (id, stat) in processes_with(ProcStat::SESSION, session.into()) {
            if stat.state() != Some('Z') {
                pass::kill(id, libc::SIGKILL);
                killed_any = true;
            }
        }
        if !killed_any {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The CPU time of all the threads that a process has had.
pub fn cpu_time(process: i32) -> Option<Duration> {
    // This is how the kernel numbers a process's CPU clock. Asking the C library would cost an
    // extra system call.
    nix::time::ClockId::from_raw((!process << 3) | 2)
        .now()
        .ok()
        .map(Duration::from)
}

/// The state letter of a thread, such as `R` for runnable, or `None` if it has gone.
pub fn thread_state(folder: &str) -> Option<char> {
    ProcStat::read(&format!("{folder}/stat"))?.state()
}

/// A thread's time in the run queue so far, and how many times it has been scheduled.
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

impl ProcessTree {
    /// Call this before entering a jail, because it opens files that the jail hides.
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

    /// Sets the process whose descendants make up the tree.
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

    /// The root's descendants except `excluded`. Stops searching once they have more than
    /// `max_threads` threads.
    pub fn members(&self, excluded: Option<i32>, max_threads: usize) -> Vec<ProcessThreads> {
        let mut members = Vec::new();
        let mut count = 0;
        let mut pending = vec![self.root];
        while count <= max_threads
            && let Some(id) = pending.pop()
        {
            let is_ours = id == self.root || Some(id) == excluded;
            let threads = if is_ours {
                vec![id]
            } else {
                numbered_entries(&format!("/proc/{id}/task"))
            };
            if self.lists_children {
                for thread in threads.iter().take(max_threads) {
                    let children = read(&format!("/proc/{id}/task/{thread}/children"));
                    pending.extend(children.split(' ').flat_map(str::parse::<i32>));
                }
            } else {
                pending.extend(processes_with(ProcStat::PARENT, id as u64).map(|(child, _)| child));
            }
            if !is_ours {
                count += threads.len();
                members.push(ProcessThreads { id, threads });
            }
        }
        members
    }

    /// Measures the root's descendants except `excluded`. `None` if they exceed the process limit.
    pub fn sample(&self, excluded: Option<i32>, limits: &Limits) -> Option<UsageSample> {
        let members = self.members(excluded, limits.processes);
        let thread_count: usize = members.iter().map(|member| member.threads.len()).sum();
        if thread_count > limits.processes {
            return None;
        }

        let mut sample = UsageSample::default();
        let mut living = Vec::new();
        for member in &members {
            if let Some(folder) = self.add_process(member, &mut sample) {
                living.push(folder);
            }
        }
        if let Some(id) = excluded
            && let Some(stat) = ProcStat::read(&format!("/proc/{id}/stat"))
        {
            sample.stopped |= stat.state() == Some('T');
        }
        if sample.memory > limits.memory && living.len() > 1 {
            let shares = living.iter().map(|folder| proportional_memory(folder));
            sample.memory = Size(shares.sum());
        }

        // The helper itself is runnable while it samples.
        let own_runnable = 1 + sample.threads.iter().filter(|it| it.is_runnable()).count() as u64;
        sample.crowded = self
            .load()
            .is_some_and(|(runnable, _)| runnable >= own_runnable + self.cores);
        if self.counts_unlinked {
            sample.unlinked_files = Size(unlinked_files(&living));
        }
        Some(sample)
    }

    /// Adds one process to `sample`. Returns the `/proc` folder of a thread that shows the
    /// process's memory and files, since its first thread may have ended.
    fn add_process(&self, member: &ProcessThreads, sample: &mut UsageSample) -> Option<String> {
        let id = member.id;
        let process = ProcStat::read(&format!("/proc/{id}/stat"))?;
        let child_ticks: u64 = ProcStat::CHILD_TICKS
            .map(|field| process.get(field))
            .iter()
            .sum();
        let cpu_of_ended = self.tick * child_ticks as u32;
        sample.cpu += cpu_time(id).unwrap_or_default() + cpu_of_ended;
        sample.cpu_of_ended += cpu_of_ended;
        sample.processes.push(id);
        sample.reaped += process.get(ProcStat::CHILD_FAULTS);
        sample.page_ins += process.get(ProcStat::PAGE_INS);

        let mut largest = (0, String::new());
        for &thread in &member.threads {
            let folder = format!("/proc/{id}/task/{thread}");
            let Some(stat) = ProcStat::read(&format!("{folder}/stat")) else {
                continue;
            };
            let state = match stat.state() {
                // The thread has ended.
                Some('Z' | 'X') => continue,
                Some('R') => ThreadState::Runnable {
                    times_blocked: times_blocked(&folder),
                },
                Some('D') => ThreadState::Uninterruptible,
                _ => ThreadState::Blocked,
            };
            let (delay, _) = delay_and_runs(&folder);
            sample.threads.push(ThreadSample {
                id: thread,
                state,
                delay,
            });
            sample.stopped |= stat.state() == Some('T');
            largest = largest.max((stat.get(ProcStat::RESIDENT_PAGES), folder));
        }

        let (resident_pages, folder) = largest;
        sample.memory.0 += resident_pages * self.page;
        (resident_pages > 0).then_some(folder)
    }
}

/// A process's memory, with shared pages divided among their users. This is slow to read, but fair
/// to programs that fork.
fn proportional_memory(folder: &str) -> u64 {
    let rollup = read(&format!("{folder}/smaps_rollup"));
    let figure = rollup
        .lines()
        .find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next());
    let kibibytes: u64 = figure.and_then(|it| it.parse().ok()).unwrap_or(0);
    kibibytes * 1024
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
    let sizes: HashMap<u64, u64> = unlinked.map(|it| (it.ino(), it.blocks() * 512)).collect();
    sizes.values().sum()
}
