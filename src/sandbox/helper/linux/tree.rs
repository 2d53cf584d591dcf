//! The processes below the helper, as `/proc` shows them.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use nix::unistd::{SysconfVar, sysconf};

use super::pass;
use crate::limits::Limits;
use crate::sandbox::helper::clock::{Activity, Sample, Thread};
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
        self.0.split(' ').nth(field - 3).and_then(|it| it.parse().ok()).unwrap_or(0)
    }
}

/// A file of `/proc`, or nothing if its process has just gone.
fn read(path: &str) -> String {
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
    let all =
        numbered_entries("/proc").into_iter().filter_map(|id| Some((id, Stat::read(&format!("/proc/{id}/stat"))?)));
    all.filter(move |(_, stat)| stat.get(field) == value)
}

/// Kills what a dead helper left in its session, which an isolated program cannot leave.
pub fn kill_session(session: u32) {
    for _ in 0..100 {
        let living = processes_with(Stat::SESSION, session.into()).filter(|(_, stat)| !stat.0.starts_with('Z'));
        if living.map(|(id, _)| pass::kill(id, libc::SIGKILL)).count() == 0 {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The CPU time of all the threads that a process has had.
pub fn cpu_time(process: i32) -> Option<Duration> {
    // The kernel's number for that clock. Asking the C library for it would cost a call of its own.
    nix::time::ClockId::from_raw((!process << 3) | 2).now().ok().map(Duration::from)
}

/// What a thread is doing, by the system call that it is in.
fn activity(process: i32, thread: i32) -> Activity {
    #[cfg(target_arch = "x86_64")]
    const OLDER: [libc::c_long; 2] = [libc::SYS_epoll_wait, libc::SYS_select];
    #[cfg(not(target_arch = "x86_64"))]
    const OLDER: [libc::c_long; 2] = [libc::SYS_epoll_pwait, libc::SYS_pselect6];
    let folder = format!("/proc/{process}/task/{thread}");
    if Stat::read(&format!("{folder}/stat")).is_some_and(|stat| stat.0.starts_with(['R', 'D'])) {
        return Activity::Working;
    }
    let line = read(&format!("{folder}/syscall"));
    let words: Vec<&str> = line.split_whitespace().collect();
    match (words.first().and_then(|number| number.parse().ok()), &words[..]) {
        (_, ["running"]) => Activity::Working,
        (Some(libc::SYS_read | libc::SYS_readv), [_, "0x0", ..]) => Activity::AwaitingInput,
        // An event loop, which has no time-out while it has nothing else to do.
        (Some(call), [_, _, _, _, timeout, ..])
            if thread == process && [libc::SYS_epoll_pwait, OLDER[0]].contains(&call) =>
        {
            if timeout.ends_with("ffffffff") { Activity::AwaitingInput } else { Activity::Sleeping }
        }
        (Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep), _) => Activity::Sleeping,
        (Some(call), [_, "0x0", ..]) if [libc::SYS_pselect6, OLDER[1]].contains(&call) => Activity::Sleeping,
        _ => Activity::Unknown,
    }
}

impl Tree {
    /// Opens what a jail will hide.
    pub fn new(counts_unlinked: bool) -> Self {
        let setting = |name, usual| sysconf(name).ok().flatten().map_or(usual, |value| value as u64);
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

    /// Makes this process the one whose descendants are meant.
    pub fn take_root(&mut self) {
        self.root = std::process::id() as i32;
    }

    /// How many threads on the whole machine are runnable, and how many there are.
    fn load(&self) -> Option<(u64, u64)> {
        let mut text = [0; 128];
        let length = self.load.as_ref()?.read_at(&mut text, 0).ok()?;
        let (runnable, all) = std::str::from_utf8(&text[..length]).ok()?.split(' ').nth(3)?.split_once('/')?;
        Some((runnable.parse().ok()?, all.parse().ok()?))
    }

    pub fn tasks_on_host(&self) -> u64 {
        self.load().map_or(1 << 16, |(_, all)| all)
    }

    /// The descendants but `spared`. It stops looking once they have more than `most` threads.
    pub fn members(&self, spared: Option<i32>, most: usize) -> Vec<Member> {
        let (mut members, mut count, mut waiting) = (Vec::new(), 0, vec![self.root]);
        while let Some(id) = waiting.pop().filter(|_| count <= most) {
            let ours = id == self.root || Some(id) == spared;
            let threads = if ours { vec![id] } else { numbered_entries(&format!("/proc/{id}/task")) };
            if self.lists_children {
                for thread in threads.iter().take(most) {
                    waiting.extend(
                        read(&format!("/proc/{id}/task/{thread}/children")).split(' ').flat_map(str::parse::<i32>),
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

    /// What the descendants but `spared` are doing: the busiest of what their threads do.
    ///
    /// Threads are looked at one by one, so work that passes between them can escape a look. They count as working
    /// unless a second look finds the same threads, none of which has run since.
    pub fn activity(&self, spared: Option<i32>) -> Activity {
        let look = || -> Vec<(Activity, i32, String)> {
            let members = self.members(spared, 1024);
            let threads = members.iter().flat_map(|it| it.threads.iter().map(|&thread| (it.id, thread)));
            let runs = |id: i32, thread: i32| read(&format!("/proc/{id}/task/{thread}/schedstat"));
            threads.map(|(id, thread)| (activity(id, thread), thread, runs(id, thread))).collect()
        };
        let first = look();
        match first.iter().map(|(doing, ..)| *doing).min().unwrap_or(Activity::Unknown) {
            Activity::AwaitingInput | Activity::Unknown if look() != first => Activity::Working,
            busiest => busiest,
        }
    }

    pub fn sample(&self, spared: Option<i32>, limits: &Limits) -> Option<(Sample, Size)> {
        let members = self.members(spared, limits.processes);
        if members.iter().map(|member| member.threads.len()).sum::<usize>() > limits.processes {
            return None;
        }
        let mut sample = Sample::default();
        // The threads through which memory and files can be seen: a process's first may have ended.
        let mut living = Vec::new();
        for Member { id, threads } in &members {
            let Some(process) = Stat::read(&format!("/proc/{id}/stat")) else { continue };
            let of_ended = self.tick * Stat::CHILD_TICKS.map(|field| process.get(field)).iter().sum::<u64>() as u32;
            sample.cpu += cpu_time(*id).unwrap_or_default() + of_ended;
            sample.cpu_of_ended += of_ended;
            sample.processes.push(*id);
            sample.reaped += process.get(Stat::CHILD_FAULTS);
            sample.page_ins += process.get(Stat::PAGE_INS);
            let mut largest = (0, String::new());
            for &thread in threads {
                let folder = format!("/proc/{id}/task/{thread}");
                let Some(stat) = Stat::read(&format!("{folder}/stat")) else { continue };
                let delay =
                    read(&format!("{folder}/schedstat")).split(' ').nth(1).and_then(|it| it.parse().ok()).unwrap_or(0);
                sample.threads.push(Thread {
                    id: thread,
                    runnable: stat.0.starts_with('R'),
                    delay: Duration::from_nanos(delay),
                });
                sample.stopped |= stat.0.starts_with('T');
                largest = largest.max((stat.get(Stat::RESIDENT_PAGES), folder));
            }
            sample.memory.0 += largest.0 * self.page;
            living.extend((largest.0 > 0).then_some(largest.1));
        }
        sample.stopped |=
            spared.and_then(|id| Stat::read(&format!("/proc/{id}/stat"))).is_some_and(|it| it.0.starts_with('T'));
        if sample.memory > limits.memory && living.len() > 1 {
            sample.memory = Size(living.iter().map(|folder| proportional_memory(folder)).sum());
        }
        // The helper itself is runnable as it looks.
        let ours = 1 + sample.threads.iter().filter(|thread| thread.runnable).count() as u64;
        sample.crowded = self.load().is_some_and(|(runnable, _)| runnable >= ours + self.cores);
        let unlinked = if self.counts_unlinked { unlinked_files(&living) } else { 0 };
        Some((sample, Size(unlinked)))
    }
}

/// A process's memory with shared pages split among their users. It is slow to get, but fair to forks.
fn proportional_memory(folder: &str) -> u64 {
    let rollup = read(&format!("{folder}/smaps_rollup"));
    rollup
        .lines()
        .find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse::<u64>().ok())
        .unwrap_or(0)
        * 1024
}

/// The disk space of deleted files that are still open.
fn unlinked_files(folders: &[String]) -> u64 {
    let open = folders.iter().flat_map(|folder| fs::read_dir(format!("{folder}/fd"))).flatten().flatten();
    let unlinked = open.flat_map(|entry| fs::metadata(entry.path())).filter(|it| it.is_file() && it.nlink() == 0);
    let sizes: std::collections::HashMap<u64, u64> = unlinked.map(|it| (it.ino(), it.blocks() * 512)).collect();
    sizes.values().sum()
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
        let mut shell =
            Command::new("sh").args(["-c", relay]).arg(folder.path()).stdout(Stdio::piped()).spawn().unwrap();
        shell.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let tree = Tree { root: shell.id() as i32, ..Tree::new(false) };
        let idle = (0..3000).filter(|_| tree.activity(None) != Activity::Working).count();
        drop(folder);
        shell.wait().unwrap();
        assert_eq!(idle, 0);
    }
}
