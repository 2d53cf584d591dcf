//! Playing a run's matches on a Slurm cluster: a job array of `botbout work` for all that is due at once.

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
use super::unsettled::unsettled;
use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::sandbox::interrupt;
use crate::text;

const LOGS: &str = "slurm";
const TIMEOUT: Duration = Duration::from_secs(60);
/// How long a new file may take to show on another node. NFS remembers for up to a minute that there was none.
const FILE_DELAY: Duration = Duration::from_secs(65);
/// How long the last records of a task are waited for once its log says that it failed.
const DELAY_AFTER_FAILURE: Duration = Duration::from_secs(5);
/// For how many times `timeout` the queue may be unreadable, as it is while the controller restarts.
const QUEUE_PATIENCE: u32 = 5;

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
        self.timeout.map_or(TIMEOUT, |time| time.0)
    }

    fn file_delay(&self) -> Duration {
        self.file_delay.map_or(FILE_DELAY, |time| time.0)
    }
}

impl Cluster {
    /// `work` is the `botbout` binary, and `flags` go to its `work` command.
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
        client::ask("sbatch", &["--version".into()], settings.timeout()).map(drop)
    }

    /// Leaves a note that jobs go to `site`, for a later start with other settings.
    fn remember(&self, site: &ClusterName) -> Result<()> {
        let Some(name) = site else { return Ok(()) };
        let note = self
            .logs
            .join(format!("{}.on.{name}", self.client.job_name));
        if note.exists() {
            Ok(())
        } else {
            fs::File::create_new(&note).map(drop).doing("create", &note)
        }
    }

    /// Every cluster that may have jobs of this run.
    fn sites(&self) -> BTreeSet<ClusterName> {
        let start = format!("{}.on.", self.client.job_name);
        let notes = fs::read_dir(&self.logs).into_iter().flatten().flatten();
        let noted = notes.map(|note| {
            note.file_name()
                .to_str()?
                .strip_prefix(&start)
                .map(Into::into)
        });
        noted
            .chain([None, client::chosen_site(&self.settings.options)])
            .collect()
    }

    /// Submits a task for each shard that has any of `matches`.
    fn submit(&self, run: &Run, matches: &[MatchId], facts: &Facts) -> Result<SubmittedBatch> {
        let Slurm {
            partition,
            time,
            tasks,
            cpus,
            options,
            ..
        } = &self.settings;
        let cpus = cpus.map_or(1, u16::from);
        let count = u32::from(tasks.map_or(50, u16::from))
            .min(1000)
            .min(matches.len().div_ceil(cpus.into()) as u32);
        let shards: BTreeSet<u32> = matches
            .iter()
            .map(|&id| Shard::of(run, facts, id, count).index)
            .collect();
        let mut words = vec![
            format!(
                "--array={}",
                shards
                    .iter()
                    .map(u32::to_string)
                    .collect::<Vec<_>>()
                    .join(",")
            ),
            format!("--cpus-per-task={cpus}"),
            format!("--chdir={}", self.logs.display()),
            "--output=%A_%a.log".into(),
        ];
        words.extend(
            partition
                .iter()
                .map(|it| format!("--partition={it}"))
                .chain(time.iter().map(|it| format!("--time={it}"))),
        );
        words.extend(options.iter().cloned());
        let script = format!(
            "exec {} --jobs={cpus} --known={} --file-delay={}ms --shard=\"$SLURM_ARRAY_TASK_ID/{count}\"",
            self.work
                .iter()
                .map(text::shell_word)
                .collect::<Vec<_>>()
                .join(" "),
            known(facts),
            self.settings.file_delay().as_millis(),
        );
        Ok(SubmittedBatch {
            array: self.client.submit(&words, &script)?,
            shards: count,
        })
    }

    /// Waits until this run has nothing in the queue and its records have had time to show.
    /// Returns the matches that are still unplayed.
    fn wait(
        &self,
        run: &Run,
        jobs: &[MatchJob],
        batch: Option<&SubmittedBatch>,
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<Vec<MatchId>> {
        let sites = batch.map_or_else(|| self.sites(), |batch| [batch.array.site.clone()].into());
        let started = Instant::now();
        let mut asked = Instant::now();
        let mut answered = Instant::now();
        let mut emptied: Option<Instant> = None;
        loop {
            std::thread::sleep(Duration::from_millis(250));
            interrupt::check()?;
            // Controllers dislike being asked often, so the longer it takes the less we ask.
            if asked.elapsed()
                < (started.elapsed() / 20)
                    .clamp(Duration::from_millis(500), Duration::from_secs(30))
            {
                continue;
            }
            let queued = self.client.is_queued(&sites);
            asked = Instant::now();
            // Folders are listed, since asking for a record by name would make NFS remember that it is missing.
            let before = facts.records.len();
            facts.refresh(run)?;
            facts.damaged.retain(|(path, _)| path.exists());
            listen(RunEvent::Arrived(
                facts.records.len().saturating_sub(before),
            ));
            match queued {
                Ok(queued) => {
                    (emptied, answered) = ((!queued).then(|| emptied.unwrap_or(asked)), asked)
                }
                Err(error) if answered.elapsed() > QUEUE_PATIENCE * self.client.timeout => {
                    return Err(error);
                }
                Err(_) => continue,
            }
            let Some(waited) = emptied.map(|at| at.elapsed()) else {
                continue;
            };
            let missing = unplayed(run, jobs, facts)?;
            let all_failed = |batch: &SubmittedBatch| {
                let tasks: BTreeSet<u32> = missing
                    .iter()
                    .map(|&id| Shard::of(run, facts, id, batch.shards).index)
                    .collect();
                tasks
                    .into_iter()
                    .all(|task| self.failure(batch, task).is_some())
            };
            let explained = waited >= DELAY_AFTER_FAILURE && batch.is_some_and(all_failed);
            if missing.is_empty() || explained || waited >= self.settings.file_delay() {
                return Ok(missing);
            }
        }
    }

    fn play_all(
        &self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<()> {
        let mut missing: Vec<MatchId> = jobs.iter().map(|job| job.id).collect();
        let ask = || self.client.is_queued(&self.sites());
        // One lost answer should not stop an event between its rounds.
        if ask().or_else(|_| interrupt::check().and_then(|()| ask()))? {
            listen(RunEvent::Note(
                "This run still has jobs in the queue; waiting for them".into(),
            ));
            missing = self.wait(run, jobs, None, facts, listen)?;
        }
        // Slurm overwrites its logs, so their folder must not lead anywhere else.
        Folder::open(&run.folder)
            .and_then(|it| it.make(LOGS))
            .doing("create", &self.logs)?;
        let mut retries = self.settings.retries.unwrap_or(3);
        let mut again = "";
        while !missing.is_empty() {
            let batch = self.submit(run, &missing, facts);
            match &batch {
                Ok(SubmittedBatch { array, .. }) => {
                    self.remember(&array.site)?;
                    let matches = text::count(missing.len(), "match");
                    listen(RunEvent::Note(format!(
                        "Submitted job {} for {matches}{again}",
                        array.id
                    )));
                    again = " that a task left undone";
                }
                Err(error) if client::is_silence(error) => {
                    interrupt::check()?;
                    listen(RunEvent::Note(format!(
                        "{}; watching the queue, in case it took the job",
                        error.cause()
                    )));
                }
                Err(error) => return Err(error.clone()),
            }
            missing = self.wait(run, jobs, batch.as_ref().ok(), facts, listen)?;
            if retries == 0 && !missing.is_empty() {
                return Err(self.given_up(&batch?, missing.len()));
            }
            retries = retries.saturating_sub(1);
        }
        Ok(())
    }

    fn given_up(&self, batch: &SubmittedBatch, unplayed: usize) -> Error {
        let failure = (1..=batch.shards).find_map(|task| self.failure(batch, task));
        Error::host(format!(
            "Slurm's tasks keep leaving {} unplayed, which is no bot's fault{}",
            text::count(unplayed, "match"),
            failure
                .map(|end| format!("; one of them says:\n{}", text::indent(&end, 4)))
                .unwrap_or_default()
        ))
        .remedy(format!(
            "read the logs in {}; if tasks ran out of time, raise `time` or `tasks` under [slurm]",
            self.logs.display()
        ))
    }

    /// The end of a task's log, if Botbout or Slurm has written there that it failed.
    fn failure(&self, batch: &SubmittedBatch, task: u32) -> Option<String> {
        let log = fs::read(self.logs.join(format!("{}_{task}.log", batch.array.id))).ok()?;
        Some(text::tail(&log, 600)).filter(|end| end.contains("error"))
    }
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
        // Ctrl-C also ends whichever Slurm command was running, so the flag counts, not the error.
        if interrupt::check().is_err() {
            self.client.cancel(&self.sites())?;
            interrupt::check()?;
        }
        played?;
        let mut set_aside = unsettled(run, &Ledger::new(&run.plan, facts))?;
        set_aside.retain(|note| !reported.contains(&note.id));
        Ok(set_aside)
    }
}

/// What is due in the series of `jobs`. That may be more than they are, since a task plays a knockout series to its end.
fn unplayed(run: &Run, jobs: &[MatchJob], facts: &Facts) -> Result<Vec<MatchId>> {
    let series = |id: MatchId| (id.stage, id.round, id.series);
    let ours: HashSet<_> = jobs.iter().map(|job| series(job.id)).collect();
    let is_damaged = |id: MatchId| {
        facts
            .damaged
            .iter()
            .any(|(path, _)| *path == run.record_path(id))
    };
    let ledger = Ledger::new(&run.plan, facts);
    let set_aside: HashSet<_> = unsettled(run, &ledger)?
        .iter()
        .map(|note| note.id)
        .collect();
    let due = ledger.due().into_iter().map(|entry| entry.id);
    Ok(due
        .filter(|&id| ours.contains(&series(id)) && !is_damaged(id) && !set_aside.contains(&id))
        .collect())
}

fn known(facts: &Facts) -> usize {
    facts.pairings.len() + facts.records.len() + facts.rulings.len()
}

/// On a task's node: waits for at most `delay` until it sees as many facts as the login node did.
pub fn catch_up(run: &Run, facts: &mut Facts, known_there: usize, delay: Duration) -> Result<()> {
    let started = Instant::now();
    while known(facts) < known_there && started.elapsed() < delay {
        std::thread::sleep(Duration::from_millis(500));
        interrupt::check()?;
        facts.refresh(run)?;
    }
    Ok(())
}
