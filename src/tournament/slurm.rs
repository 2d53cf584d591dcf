//! Playing a run's matches on a Slurm cluster: a job array of `botbout work` for all that is due at once.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use super::config::Slurm;
use super::run::{Facts, Run};
use super::runner::{Event, Job, Listener, Shard, Workers};
use crate::error::{Error, IoContext, Result};
use crate::sandbox::interrupt;
use crate::text;

const LOGS: &str = "slurm";
/// How long a record may take to show on this node after its task has ended.
const FILE_SYSTEM_LAG: Duration = Duration::from_secs(5);
/// How often in a row `squeue` may fail, as it does while the controller restarts.
const QUEUE_FAILURES: usize = 10;

pub struct Cluster {
    settings: Slurm,
    /// The command that a task runs, up to its `--shard`.
    work: Vec<String>,
    /// All jobs of one run share it, which is how a restart finds them.
    job_name: String,
    logs: PathBuf,
}

impl Cluster {
    /// `work` is the `botbout` binary, and `flags` go to its `work` command.
    pub fn new(run: &Run, settings: Slurm, executable: &std::path::Path, flags: Vec<String>) -> Result<Self> {
        let folder = run.folder.canonicalize().doing("find", &run.folder)?;
        let identity = run.plan.seed.derive(&format!("slurm {}", folder.display())).to_string();
        let words = [
            executable.to_string_lossy().into(),
            "work".into(),
            folder.to_string_lossy().into(),
            format!("--planned-by={}", crate::VERSION),
        ];
        Ok(Self {
            settings,
            work: words.into_iter().chain(flags).collect(),
            job_name: format!("botbout-{}", &identity[..12]),
            logs: folder.join(LOGS),
        })
    }

    /// Fails unless Slurm answers.
    pub fn probe() -> Result<()> {
        slurm("sbatch", &["--version".into()]).map(drop)
    }

    /// The options that select this run's jobs.
    fn ours(&self) -> Vec<String> {
        vec![format!("--name={}", self.job_name), format!("--user={}", nix::unistd::getuid())]
    }

    fn is_queued(&self) -> Result<bool> {
        Ok(!slurm("squeue", &[self.ours(), vec!["--noheader".into(), "--format=%i".into()]].concat())?
            .trim()
            .is_empty())
    }

    /// Submits a task for each shard that has any of `jobs`. Returns the array's id.
    fn submit(&self, run: &Run, jobs: &[&Job], facts: &Facts) -> Result<String> {
        let Slurm { partition, time, tasks, cpus, options, .. } = &self.settings;
        let cpus = cpus.map_or(1, u16::from);
        let count = u32::from(tasks.map_or(50, u16::from)).min(1000).min(jobs.len().div_ceil(cpus.into()) as u32);
        let shards: BTreeSet<u32> = jobs.iter().map(|job| Shard::of(run, facts, job.id, count).index).collect();
        fs::create_dir_all(&self.logs).doing("create", &self.logs)?;
        let command: Vec<String> = self.work.iter().map(text::shell_word).collect();
        let mut words = vec![
            "--parsable".into(),
            format!("--array={}", shards.iter().map(u32::to_string).collect::<Vec<_>>().join(",")),
            format!("--cpus-per-task={cpus}"),
            format!("--chdir={}", self.logs.display()),
            "--output=%A_%a.log".into(),
        ];
        words.extend(
            partition.iter().map(|it| format!("--partition={it}")).chain(time.iter().map(|it| format!("--time={it}"))),
        );
        words.extend(options.iter().cloned());
        words.push(format!("--job-name={}", self.job_name));
        words.push(format!("--wrap=exec {} --jobs={cpus} --shard=\"$SLURM_ARRAY_TASK_ID/{count}\"", command.join(" ")));
        Ok(slurm("sbatch", &words)?.trim().split(';').next().unwrap_or_default().into())
    }

    /// Waits until this run has nothing in the queue, crossing off records as they arrive.
    fn wait(&self, run: &Run, waiting: &mut Vec<&Job>, listen: Listener<'_>) -> Result<()> {
        let (started, mut asked, mut failures) = (Instant::now(), Instant::now(), 0);
        let mut emptied: Option<Instant> = None;
        while emptied.is_none_or(|at| !waiting.is_empty() && at.elapsed() < FILE_SYSTEM_LAG) {
            std::thread::sleep(Duration::from_millis(250));
            interrupt::check()?;
            // Controllers dislike being asked often, so the longer it takes the less we ask.
            if asked.elapsed() < (started.elapsed() / 20).clamp(Duration::from_millis(500), Duration::from_secs(30)) {
                continue;
            }
            asked = Instant::now();
            match self.is_queued() {
                Ok(queued) => (emptied, failures) = (emptied.or((!queued).then_some(asked)), 0),
                Err(error) if failures >= QUEUE_FAILURES => return Err(error),
                Err(_) => failures += 1,
            }
            let before = waiting.len();
            waiting.retain(|job| !run.record_path(job.id).exists());
            listen(Event::Arrived(before - waiting.len()));
        }
        Ok(())
    }

    fn play_all(&self, run: &Run, jobs: &[Job], facts: &Facts, listen: Listener<'_>) -> Result<()> {
        let mut waiting: Vec<&Job> = jobs.iter().collect();
        if self.is_queued()? {
            listen(Event::Note("This run still has jobs in the queue; waiting for them".into()));
            self.wait(run, &mut waiting, listen)?;
        }
        let mut array = String::new();
        for attempt in 0..=self.settings.retries.unwrap_or(3) {
            if waiting.is_empty() {
                break;
            }
            array = self.submit(run, &waiting, facts)?;
            let again = if attempt > 0 { " that a task left undone" } else { "" };
            listen(Event::Note(format!("Submitted job {array} for {}{again}", text::count(waiting.len(), "match"))));
            self.wait(run, &mut waiting, listen)?;
        }
        if waiting.is_empty() {
            return Ok(());
        }
        Err(Error::host(format!(
            "Slurm's tasks keep leaving {} unplayed, which is no bot's fault{}",
            text::count(waiting.len(), "match"),
            self.last_words(&array)
        ))
        .remedy(format!(
            "read the logs in {}; if tasks ran out of time, raise `time` or `tasks` under [slurm]",
            self.logs.display()
        )))
    }

    /// The end of the log of one failed task of `array`.
    fn last_words(&self, array: &str) -> String {
        let logs = fs::read_dir(&self.logs)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|log| log.file_name().to_string_lossy().starts_with(&format!("{array}_")));
        let failed = logs
            .flat_map(|log| fs::read(log.path()))
            .map(|bytes| text::tail(&bytes, 600))
            .find(|end| end.contains("error"));
        failed.map(|end| format!("; one of them says:\n{}", text::indent(&end, 4))).unwrap_or_default()
    }
}

impl Workers for Cluster {
    fn play(&mut self, run: &Run, jobs: &[Job], facts: &mut Facts, listen: Listener<'_>) -> Result<()> {
        let played = self.play_all(run, jobs, facts, listen);
        // Ctrl-C also ends whichever Slurm command was running, so the flag counts, not the error.
        if interrupt::check().is_err() {
            slurm("scancel", &self.ours())?;
            return interrupt::check();
        }
        played.and_then(|()| facts.refresh(run))
    }
}

/// Runs one of Slurm's commands and returns what it printed.
fn slurm(program: &str, arguments: &[String]) -> Result<String> {
    let output =
        crate::command::output(Command::new(program).args(arguments), Duration::from_secs(120)).map_err(|error| {
            Error::input(format!("cannot run `{program}`: {}", text::os_error(&error)))
                .remedy("start this on the cluster's login node, or leave out --on slurm")
        })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into());
    }
    Err(Error::input(format!("`{program}` failed: {}", text::tail(&output.stderr, 600).trim()))
        .remedy("check the [slurm] table against your cluster's rules"))
}
