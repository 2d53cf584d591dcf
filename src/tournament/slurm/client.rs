//! Runs the Slurm commands that one run's jobs need.

use std::collections::BTreeSet;
use std::io;
use std::process::Command;
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::{command, text};

/// What Slurm's commands print when they cannot reach the controller. Their exit code does not say.
const CONNECTION_ERRORS: [&str; 3] = [
    "Socket timed out",
    "Zero Bytes were transmitted",
    "Unable to contact slurm controller",
];

/// A value of `--clusters`, or `None` for the cluster that the commands choose by themselves.
pub type ClusterName = Option<String>;

pub struct SlurmClient {
    /// The name that all jobs of one run share, which is how a restart finds them.
    pub job_name: String,
    pub timeout: Duration,
}

/// A job array that `sbatch` has accepted.
pub struct JobArray {
    pub id: String,
    pub cluster: ClusterName,
}

impl SlurmClient {
    /// The options that select this run's jobs.
    fn job_filter(&self, cluster: &ClusterName) -> Vec<String> {
        let mut options = vec![
            format!("--name={}", self.job_name),
            format!("--user={}", nix::unistd::getuid()),
        ];
        if let Some(name) = cluster {
            options.push(format!("--clusters={name}"));
        }
        options
    }

    /// Whether any of these clusters has a job of this run that is waiting or running.
    pub fn is_queued(&self, clusters: &BTreeSet<ClusterName>) -> Result<bool> {
        for cluster in clusters {
            let mut options = self.job_filter(cluster);
            // Without --all, jobs in hidden partitions are left out.
            options.extend(["--all", "--noheader", "--format=%i"].map(String::from));
            let listed = run_command("squeue", &options, self.timeout)?;
            let is_job = |line: &str| !line.trim().is_empty() && !line.starts_with("CLUSTER:");
            if listed.lines().any(is_job) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Submits a job array. After an [`ErrorKind::Host`] error, it is unknown whether Slurm
    /// accepted it.
    pub fn submit(&self, options: &[String], script: &str) -> Result<JobArray> {
        let mut arguments = vec!["--parsable".to_owned()];
        arguments.extend_from_slice(options);
        arguments.push(format!("--job-name={}", self.job_name));
        arguments.push(format!("--wrap={script}"));
        let printed = run_command("sbatch", &arguments, self.timeout)?;
        // A cluster's wrapper script may print other lines around the job id.
        let array = printed.lines().rev().find_map(|line| {
            let (id, cluster) = line.trim().split_once(';').unwrap_or((line.trim(), ""));
            id.parse::<u64>().ok()?;
            Some(JobArray {
                id: id.into(),
                cluster: (!cluster.is_empty()).then(|| cluster.into()),
            })
        });
        array.ok_or_else(|| {
            Error::host(format!(
                "`sbatch` named no job, but said `{}`",
                text::clip(printed.trim(), 200)
            ))
        })
    }

    /// Cancels this run's jobs on every cluster, and returns the first error. `scancel` has no
    /// --all, because it always sees hidden partitions.
    pub fn cancel(&self, clusters: &BTreeSet<ClusterName>) -> Result<()> {
        let mut first_error = None;
        for cluster in clusters {
            if let Err(error) = run_command("scancel", &self.job_filter(cluster), self.timeout) {
                first_error.get_or_insert(error);
            }
        }
        match first_error {
            Some(error) => Err(error.remedy(format!(
                "the jobs may still be running; stop them with `scancel --name={}`",
                self.job_name
            ))),
            None => Ok(()),
        }
    }
}

/// The cluster that `sbatch` sends jobs to, according to these options or else the environment.
pub fn chosen_cluster(options: &[String]) -> ClusterName {
    let value = |(at, word): (usize, &String)| match word.split_once('=').unwrap_or((word, "")) {
        ("-M" | "--cluster" | "--clusters", "") => options.get(at + 1).cloned(),
        ("--cluster" | "--clusters", names) => Some(names.into()),
        _ => word.strip_prefix("-M").map(|names| names.trim().into()),
    };
    let inherited = || {
        std::env::var("SBATCH_CLUSTERS")
            .ok()
            .filter(|names| !names.is_empty())
    };
    options
        .iter()
        .enumerate()
        .rev()
        .find_map(value)
        .or_else(inherited)
}

/// Runs a Slurm command and returns its output. If Slurm does not answer, the error is an
/// [`ErrorKind::Host`].
pub fn run_command(program: &str, arguments: &[String], timeout: Duration) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments);
    // A filter from the user's profile, such as SQUEUE_PARTITION or SCANCEL_STATE, would hide jobs.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_") {
            command.env_remove(name);
        }
    }

    let no_answer = |why: &str| {
        Error::host(format!("`{program}` failed: {why}"))
            .remedy("try again once Slurm answers, or raise `timeout` under [slurm]")
    };
    let output = command::output(&mut command, timeout).map_err(|error| match error.kind() {
        io::ErrorKind::TimedOut => no_answer(&error.to_string()),
        _ => Error::input(format!(
            "cannot run `{program}`: {}",
            text::os_error(&error)
        ))
        .remedy("start this on the cluster's login node, or leave out --on slurm"),
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into());
    }

    let why = text::tail(&output.stderr, 600);
    let was_killed = output.status.code().is_none();
    if was_killed || CONNECTION_ERRORS.iter().any(|sign| why.contains(sign)) {
        return Err(no_answer(why.trim()));
    }
    Err(Error::input(format!("`{program}` failed: {}", why.trim()))
        .remedy("check the [slurm] table against your cluster's rules"))
}

/// Whether an error from [`run_command`] means that Slurm did not answer, as opposed to refusing.
pub fn is_unanswered(error: &Error) -> bool {
    error.kind() == ErrorKind::Host
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_the_clusters_option_is_found() {
        for options in [
            "-M far",
            "-Mfar",
            "--clusters far",
            "--cluster=far",
            "-M near --mem=1G --clusters=far -A x",
        ] {
            let words: Vec<String> = options.split(' ').map(Into::into).collect();
            assert_eq!(chosen_cluster(&words).as_deref(), Some("far"), "{options}");
        }
    }
}
