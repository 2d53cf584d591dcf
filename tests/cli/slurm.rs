//! `run --on slurm`, with `mock-slurm.sh` standing in for Slurm. `.ci/slurm` tests the real one.

use std::fs;
use std::process::Command;

use nix::sys::signal::Signal;

use crate::common::*;

const HANG: &str = "exec sleep 600";

struct Cluster(Place);

impl Cluster {
    /// A round-robin of two matches, with these lines under `[slurm]`.
    fn new(settings: &str) -> Self {
        Self::at(Place::lucky(2, &format!("[slurm]\ntasks = 1\n{settings}")))
    }

    fn at(place: Place) -> Self {
        place.write("mock/calls", "");
        for name in ["sbatch", "squeue", "scancel"] {
            std::os::unix::fs::symlink(
                repository("tests/cli/mock-slurm.sh"),
                place.path("mock").join(name),
            )
            .unwrap();
        }
        Self(place)
    }

    fn command(&self, file: &str) -> Command {
        let mut command = self.0.command(&format!("run {file} --on slurm"));
        let mock = self.0.path("mock");
        command
            .env("PATH", search_path_with(&mock))
            .env("MOCK", mock);
        command
            .env("SQUEUE_PARTITION", "another")
            .env("SCANCEL_STATE", "PENDING");
        command
    }

    /// Starts the run, and waits until it has a job on the cluster called `name`.
    fn start(&self, name: &str) -> Running {
        let running = Running::start(&mut self.command("cup.toml"));
        eventually("a job is queued", || {
            self.0.path(&format!("mock/{name}.job")).exists()
        });
        running
    }

    fn calls(&self, command: &str) -> usize {
        self.0.read("mock/calls").matches(command).count()
    }

    fn let_the_queue_be_read(&self, times: usize) {
        let before = self.calls("squeue");
        eventually("the queue is read", || {
            self.calls("squeue") >= before + times
        });
    }

    fn task(&self, name: &str) -> Command {
        let mut task = self.0.program("sh");
        task.arg(format!("mock/{name}.job")).env(
            "SLURM_ARRAY_TASK_ID",
            self.0.read(&format!("mock/{name}.tasks")).trim(),
        );
        task
    }

    fn end_job(&self, name: &str) {
        fs::remove_file(self.0.path(&format!("mock/{name}.job"))).unwrap();
    }

    fn play_job(&self, name: &str) {
        Ran::of(&mut self.task(name))
            .exits(0)
            .says(&["played 2 matches"]);
        self.end_job(name);
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.0.path(from), self.0.path(to)).unwrap();
    }
}

#[test]
fn a_job_in_a_hidden_partition_of_another_cluster_is_found_again_and_cancelled() {
    needs!("python3");
    let cluster = Cluster::new("file_delay = '0s'\noptions = ['--clusters=far']");
    let first = cluster.start("far");
    cluster.let_the_queue_be_read(3);
    drop(first);
    // The run folder holds no [slurm] table.
    let second = Running::start(&mut cluster.command("runs/cup"));
    cluster.let_the_queue_be_read(6);
    second.signal(Signal::SIGINT);
    second
        .finish()
        .exits(130)
        .says(&["still has jobs in the queue"]);
    assert_eq!(cluster.calls("sbatch"), 1);
    assert!(!cluster.0.path("mock/far.job").exists());
}

#[test]
fn a_job_is_not_submitted_again_because_sbatch_or_squeue_gave_no_answer() {
    needs!("python3");
    let cut_off = "echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv \
        operation' >&2; exit 1";
    for (silence, timeout) in [(HANG, "3s"), (cut_off, "24h")] {
        let cluster = Cluster::new(&format!("timeout = '{timeout}'\nfile_delay = '0s'"));
        cluster
            .0
            .write("mock/sbatch.after", format!("touch hang; {silence}"));
        cluster.0.write(
            "mock/squeue.before",
            format!("if rm hang 2>/dev/null; then {silence}; fi"),
        );
        let running = cluster.start("home");
        cluster.let_the_queue_be_read(3);
        cluster.play_job("home");
        running
            .finish()
            .exits(0)
            .says(&["in case the job was accepted"]);
        assert_eq!(cluster.calls("sbatch"), 1);
    }
}

#[test]
fn a_slurm_that_hangs_is_a_host_failure() {
    needs!("python3");
    for (command, submissions) in [("squeue", 0), ("sbatch", 1)] {
        let cluster = Cluster::new("timeout = '2s'\nfile_delay = '0s'\nretries = 0");
        cluster.0.write(&format!("mock/{command}.before"), HANG);
        let said = format!("error: `{command}` failed: it gave no answer within 2s");
        Ran::of(&mut cluster.command("cup.toml"))
            .exits(3)
            .says(&[&said, "to resume"]);
        assert_eq!(cluster.calls("sbatch"), submissions);
    }
}

/// Whether the main thread of a process is in `std::thread::sleep`.
#[cfg(target_os = "linux")]
fn is_asleep(process: &Running) -> bool {
    let call = fs::read_to_string(format!("/proc/{}/syscall", process.0.id())).unwrap();
    let number = call.split(' ').next().unwrap().parse();
    number == Ok(libc::SYS_clock_nanosleep)
}

#[test]
#[cfg(target_os = "linux")]
fn files_that_appear_late_on_either_node_are_waited_for() {
    needs!("python3");
    let cluster = Cluster::new("timeout = '24h'\nfile_delay = '24h'");
    let running = cluster.start("home");
    running.signal(Signal::SIGSTOP);
    cluster.rename("runs/cup/pairings", "unseen");
    let task = Running::start(&mut cluster.task("home"));
    eventually("the task waits for the pairings", || is_asleep(&task));
    cluster.rename("unseen", "runs/cup/pairings");
    task.finish().exits(0).says(&["played 2 matches"]);

    cluster.rename("runs/cup/matches/stage-1", "unseen");
    cluster.end_job("home");
    running.signal(Signal::SIGCONT);
    // The reads are at least 500 ms apart, so this outlasts the 5 s that a failed task is given.
    cluster.let_the_queue_be_read(13);
    cluster.rename("unseen", "runs/cup/matches/stage-1");
    assert_eq!(cluster.calls("sbatch"), 1);
    running.finish().exits(0);
}

#[test]
fn a_failed_tasks_matches_are_resubmitted_without_the_file_delay() {
    needs!("python3");
    let cluster = Cluster::new("file_delay = '24h'");
    let running = cluster.start("home");
    cluster.0.write(
        "runs/cup/slurm/7_1.log",
        "slurmstepd: error: *** JOB 7 ON node CANCELLED DUE TO TIME LIMIT ***",
    );
    cluster.end_job("home");
    eventually("it is queued again", || {
        cluster.0.path("mock/home.job").exists()
    });
    cluster.play_job("home");
    running
        .finish()
        .exits(0)
        .says(&["2 matches that a task left unplayed"]);
}

#[test]
fn a_match_that_a_task_set_aside_is_not_submitted_again() {
    needs!("python3");
    let cards = [("one", "1"), ("three", "3"), ("seven", "7")];
    let cluster = Cluster::at(crate::set_aside::crashing_at_seven(
        &cards,
        "[slurm]\ntasks = 1\nfile_delay = '24h'",
    ));
    let running = cluster.start("home");
    Ran::of(&mut cluster.task("home"))
        .exits(2)
        .says(&["played 2 matches"]);
    cluster.end_job("home");
    running
        .finish()
        .exits(2)
        .says(&["failed in 4 matches", "seven played 7", "disqualify seven"]);
    cluster
        .0
        .ok("ruling runs/cup disqualify seven --reason test");
    Ran::of(&mut cluster.command("cup.toml")).exits(0);
    assert_eq!(cluster.calls("sbatch"), 1);
}
