//! Plays a run's matches on a Slurm cluster. All matches that are due go into one job array of
//! `botbout work` tasks.

mod client;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use client::{ClusterName, JobArray, SlurmClient};

use super::MatchId;
use super::config::Slurm;
use super::ledger::Ledger;
use super::run::{Facts, Run, SetAside};
use super::runner::{Listener, MatchJob, RunEvent, Shard, Workers};
use super::unsettled::{unsettled, unsettled_ids};
use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::sandbox::interrupt;
use crate::text;

const LOGS: &str = "slurm";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a new file may take to appear on another node. NFS caches a missing file for up to a
/// minute.
const DEFAULT_FILE_DELAY: Duration = Duration::from_secs(65);
/// How long to wait for a task's last records after its log reports a failure.
const DELAY_AFTER_FAILURE: Duration = Duration::from_secs(5);
/// How long the queue may be unreadable, as a multiple of `timeout`. That happens while the
/// controller restarts.
const QUEUE_PATIENCE: u32 = 5;
const DEFAULT_TASKS: u16 = 50;
/// The most tasks in one job array.
const MAX_TASKS: u32 = 1000;
const DEFAULT_RETRIES: u8 = 3;
/// How often a wait checks for Ctrl-C.
const INTERRUPT_POLL: Duration = Duration::from_millis(250);
const MIN_POLL: Duration = Duration::from_millis(500);
const MAX_POLL: Duration = Duration::from_secs(30);

pub struct Cluster {
    settings: Slurm,
    /// The command that a task runs, up to its `--shard`.
    work: Vec<String>,
    client: SlurmClient,
    logs: PathBuf,
}

/// A job array, and how many shards its matches were dealt to.
struct SubmittedBatch {
    array: JobArray,
    shards: u32,
}

impl Slurm {
    fn timeout(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |time| time.0)
    }

    fn file_delay(&self) -> Duration {
        self.file_delay.map_or(DEFAULT_FILE_DELAY, |time| time.0)
    }
}

impl Cluster {
    /// `executable` is the `botbout` binary, and `flags` are passed to its `work` command.
    pub fn new(
        run: &Run,
        settings: Slurm,
        executable: &std::path::Path,
        flags: Vec<String>,
    ) -> Result<Self> {
        let folder = run.folder.canonicalize().doing("find", &run.folder)?;
        let identity = run
            .plan
            .seed
            .derive(&format!("slurm {}", folder.display()))
            .to_string();
        let words = [
            executable.to_string_lossy().into(),
            "work".into(),
            folder.to_string_lossy().into(),
            format!("--planned-by={}", crate::VERSION),
        ];
        Ok(Self {
            client: SlurmClient {
                job_name: format!("botbout-{}", &identity[..12]),
                timeout: settings.timeout(),
            },
            settings,
            work: words.into_iter().chain(flags).collect(),
            logs: folder.join(LOGS),
        })
    }

    /// Fails unless Slurm answers.
    pub fn probe(settings: &Slurm) -> Result<()> {
        client::run_command("sbatch", &["--version".into()], settings.timeout())?;
        Ok(())
    }

    /// Records that jobs were sent to `cluster`, so that a later start with other settings can find
    /// them.
    fn remember(&self, cluster: &ClusterName) -> Result<()> {
        let Some(name) = cluster else { return Ok(()) };
        let note = self
            .logs
            .join(format!("{}.on.{name}", self.client.job_name));
        if !note.exists() {
            fs::File::create_new(&note).doing("create", &note)?;
        }
        Ok(())
    }

    /// Every cluster that may have jobs of this run.
    fn clusters(&self) -> BTreeSet<ClusterName> {
        let mut clusters = BTreeSet::from([None, client::chosen_cluster(&self.settings.options)]);
        let prefix = format!("{}.on.", self.client.job_name);
        let Ok(notes) = fs::read_dir(&self.logs) else {
            return clusters;
        };
        for note in notes.flatten() {
            if let Some(name) = note
                .file_name()
                .to_str()
                .and_then(|name| name.strip_prefix(&prefix))
            {
                clusters.insert(Some(name.into()));
            }
        }
        clusters
    }

    /// Submits a task for each shard that has any of `matches`.
    fn submit(&self, run: &Run, matches: &[MatchId], facts: &Facts) -> Result<SubmittedBatch> {
        let settings = &self.settings;
        let cpus = settings.cpus.map_or(1, u16::from);
        let allowed_tasks =
            u32::from(settings.tasks.map_or(DEFAULT_TASKS, u16::from)).min(MAX_TASKS);
        let useful_tasks = matches.len().div_ceil(cpus.into()) as u32;
        let count = allowed_tasks.min(useful_tasks);
        let tasks = Vec::from_iter(
            shards_of(run, facts, matches, count)
                .iter()
                .map(u32::to_string),
        );

        let mut options = vec![
            format!("--array={}", tasks.join(",")),
            format!("--cpus-per-task={cpus}"),
            format!("--chdir={}", self.logs.display()),
            "--output=%A_%a.log".into(),
        ];
        if let Some(partition) = &settings.partition {
            options.push(format!("--partition={partition}"));
        }
        if let Some(time) = &settings.time {
            options.push(format!("--time={time}"));
        }
        options.extend_from_slice(&settings.options);

        let work = Vec::from_iter(self.work.iter().map(text::shell_word)).join(" ");
        let script = format!(
            "exec {work} --jobs={cpus} --known={} --file-delay={}ms \
             --shard=\"$SLURM_ARRAY_TASK_ID/{count}\"",
            fact_count(facts),
            settings.file_delay().as_millis()
        );
        Ok(SubmittedBatch {
            array: self.client.submit(&options, &script)?,
            shards: count,
        })
    }

    /// Waits until this run has nothing in the queue and its records have had time to appear.
    /// Returns the matches that are still unplayed.
    fn wait(
        &self,
        run: &Run,
        jobs: &[MatchJob],
        batch: Option<&SubmittedBatch>,
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<Vec<MatchId>> {
        let clusters = match batch {
            Some(batch) => BTreeSet::from([batch.array.cluster.clone()]),
            None => self.clusters(),
        };
        let started = Instant::now();
        let mut last_poll = started;
        let mut last_answer = started;
        let mut empty_since: Option<Instant> = None;
        loop {
            std::thread::sleep(INTERRUPT_POLL);
            interrupt::check()?;
            if last_poll.elapsed() < poll_interval(started.elapsed()) {
                continue;
            }
            let queued = self.client.is_queued(&clusters);
            last_poll = Instant::now();

            // This lists the folders. Opening a record by name would make NFS cache it as missing.
            let before = facts.records.len();
            facts.refresh(run)?;
            facts.damaged.retain(|(path, _)| path.exists());
            listen(RunEvent::Arrived(
                facts.records.len().saturating_sub(before),
            ));

            let is_queued = match queued {
                Ok(is_queued) => is_queued,
                Err(error) if last_answer.elapsed() > QUEUE_PATIENCE * self.client.timeout => {
                    return Err(error);
                }
                Err(_) => continue,
            };
            last_answer = last_poll;
            if is_queued {
                empty_since = None;
                continue;
            }

            let waited = empty_since.get_or_insert(last_poll).elapsed();
            let missing = unplayed(run, jobs, facts)?;
            let all_failed = |batch: &SubmittedBatch| {
                let tasks = shards_of(run, facts, &missing, batch.shards);
                tasks
                    .into_iter()
                    .all(|task| self.failure(batch, task).is_some())
            };
            let logs_explain_it = waited >= DELAY_AFTER_FAILURE && batch.is_some_and(all_failed);
            if missing.is_empty() || logs_explain_it || waited >= self.settings.file_delay() {
                return Ok(missing);
            }
        }
    }

    /// Submits `jobs` and waits for them. Matches that the tasks leave unplayed are submitted
    /// again.
    fn play_all(
        &self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<()> {
        let mut missing: Vec<MatchId> = jobs.iter().map(|job| job.id).collect();
        let is_queued = match self.client.is_queued(&self.clusters()) {
            Ok(is_queued) => is_queued,
            // One lost answer should not stop an event between its rounds.
            Err(_) => {
                interrupt::check()?;
                self.client.is_queued(&self.clusters())?
            }
        };
        if is_queued {
            listen(RunEvent::Note(
                "This run still has jobs in the queue; waiting for them".into(),
            ));
            missing = self.wait(run, jobs, None, facts, listen)?;
        }

        // Slurm overwrites its logs, so their folder must not be a link to anywhere else.
        Folder::open(&run.folder)
            .and_then(|it| it.make(LOGS))
            .doing("create", &self.logs)?;

        let mut retries = self.settings.retries.unwrap_or(DEFAULT_RETRIES);
        let mut is_resubmission = false;
        while !missing.is_empty() {
            let batch = self.submit(run, &missing, facts);
            match &batch {
                Ok(SubmittedBatch { array, .. }) => {
                    self.remember(&array.cluster)?;
                    let matches = text::count(missing.len(), "match");
                    let again = if is_resubmission {
                        " that a task left unplayed"
                    } else {
                        ""
                    };
                    listen(RunEvent::Note(format!(
                        "Submitted job {} for {matches}{again}",
                        array.id
                    )));
                    is_resubmission = true;
                }
                Err(error) if client::is_unanswered(error) => {
                    interrupt::check()?;
                    listen(RunEvent::Note(format!(
                        "{}; watching the queue, in case the job was accepted",
                        error.cause()
                    )));
                }
                Err(error) => return Err(error.clone()),
            }
            missing = self.wait(run, jobs, batch.as_ref().ok(), facts, listen)?;
            if retries == 0 && !missing.is_empty() {
                return Err(self.out_of_retries(&batch?, missing.len()));
            }
            retries = retries.saturating_sub(1);
        }
        Ok(())
    }

    fn out_of_retries(&self, batch: &SubmittedBatch, unplayed: usize) -> Error {
        let matches = text::count(unplayed, "match");
        let mut cause =
            format!("Slurm's tasks keep leaving {matches} unplayed, which is no bot's fault");
        if let Some(log) = (1..=batch.shards).find_map(|task| self.failure(batch, task)) {
            cause += &format!("; one of them says:\n{}", text::indent(&log, 4));
        }
        Error::host(cause).remedy(format!(
            "read the logs in {}; if tasks ran out of time, raise `time` or `tasks` under [slurm]",
            self.logs.display()
        ))
    }

    /// The end of a task's log, if Botbout or Slurm has written there that it failed.
    fn failure(&self, batch: &SubmittedBatch, task: u32) -> Option<String> {
        let log = fs::read(self.logs.join(format!("{}_{task}.log", batch.array.id))).ok()?;
        let has_failed = String::from_utf8_lossy(&log).lines().any(reports_failure);
        has_failed.then(|| text::tail(&log, 600))
    }
}

/// Whether a line of a task's log says that Botbout stopped with an error, or that Slurm killed the
/// task. Slurm also logs errors that the task survives.
fn reports_failure(line: &str) -> bool {
    const KILLED_BY_SLURM: [&str; 4] = [
        "error: *** JOB ",
        "error: *** STEP ",
        "error: Detected ",
        "error: Exceeded job memory limit",
    ];
    line.starts_with("error: ") || KILLED_BY_SLURM.iter().any(|sign| line.contains(sign))
}

impl Workers for Cluster {
    fn play(
        &mut self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<Vec<SetAside>> {
        let earlier = unsettled(run, &Ledger::new(&run.plan, facts))?;
        let is_job = |id: MatchId| jobs.iter().any(|job| job.id == id);
        // A task from before this start may already have set one of the jobs aside.
        let reported: HashSet<MatchId> = earlier
            .iter()
            .map(|note| note.id)
            .filter(|&id| !is_job(id))
            .collect();

        let played = self.play_all(run, jobs, facts, listen);
        // Ctrl-C also ends any Slurm command that is running, so check the flag before the error.
        if interrupt::check().is_err() {
            self.client.cancel(&self.clusters())?;
            interrupt::check()?;
        }
        played?;
        let mut set_aside = unsettled(run, &Ledger::new(&run.plan, facts))?;
        set_aside.retain(|note| !reported.contains(&note.id));
        Ok(set_aside)
    }
}

/// The matches that are due in the series of `jobs`. They may include more than `jobs`, because a
/// task plays a knockout series to its end.
fn unplayed(run: &Run, jobs: &[MatchJob], facts: &Facts) -> Result<Vec<MatchId>> {
    let series = |id: MatchId| (id.stage, id.round, id.series);
    let job_series: HashSet<_> = jobs.iter().map(|job| series(job.id)).collect();
    let is_damaged = |id: MatchId| facts.is_damaged(&run.record_path(id));
    let ledger = Ledger::new(&run.plan, facts);
    let set_aside = unsettled_ids(run, &ledger)?;
    let due = ledger.due().into_iter().map(|entry| entry.id);
    Ok(due
        .filter(|&id| {
            job_series.contains(&series(id)) && !is_damaged(id) && !set_aside.contains(&id)
        })
        .collect())
}

/// The shards, out of `count`, that have any of `matches`.
fn shards_of(run: &Run, facts: &Facts, matches: &[MatchId], count: u32) -> BTreeSet<u32> {
    matches
        .iter()
        .map(|&id| Shard::of(run, facts, id, count).index)
        .collect()
}

/// Frequent polling strains the controller, so the interval grows with the time already waited.
fn poll_interval(waited: Duration) -> Duration {
    (waited / 20).clamp(MIN_POLL, MAX_POLL)
}

fn fact_count(facts: &Facts) -> usize {
    facts.pairings.len() + facts.records.len() + facts.rulings.len()
}

/// Runs on a task's node. Waits for at most `delay` until the node sees as many facts as the login
/// node did.
pub fn catch_up(run: &Run, facts: &mut Facts, expected: usize, delay: Duration) -> Result<()> {
    let started = Instant::now();
    while fact_count(facts) < expected && started.elapsed() < delay {
        std::thread::sleep(MIN_POLL);
        interrupt::check()?;
        facts.refresh(run)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fatal_error_in_a_log_is_a_failure() {
        for fatal in [
            "error: cannot read run.json: permission denied",
            "slurmstepd: error: *** JOB 7 ON node CANCELLED DUE TO TIME LIMIT ***",
            "slurmstepd-node: error: Detected 1 oom_kill event in StepId=7.batch.",
        ] {
            assert!(reports_failure(fatal), "{fatal}");
        }
        for harmless in [
            "Loading module libgpg-error/1.47",
            "warning: trial-and-error is not playing",
            "slurmstepd: error: Unable to create TMPDIR [/scratch]: Permission denied",
        ] {
            assert!(!reports_failure(harmless), "{harmless}");
        }
    }
}
