//! Slurm's commands, as far as one run's jobs need them.

use std::collections::BTreeSet;
use std::io;
use std::process::Command;
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::{command, text};

/// A value of `--clusters`, or `None` for the cluster that the commands choose by themselves.
pub type ClusterName = Option<String>;

pub struct SlurmClient {
    /// All jobs of one run share it, which is how a restart finds them.
    pub job_name: String,
    pub timeout: Duration,
}

/// A job array that `sbatch` has taken.
pub struct JobArray {
    pub id: String,
    pub site: ClusterName,
}

impl SlurmClient {
    /// The options that select this run's jobs.
    fn ours(&self, site: &ClusterName) -> Vec<String> {
        let filters = [
            format!("--name={}", self.job_name),
            format!("--user={}", nix::unistd::getuid()),
        ];
        filters
            .into_iter()
            .chain(site.iter().map(|name| format!("--clusters={name}")))
            .collect()
    }

    pub fn is_queued(&self, sites: &BTreeSet<ClusterName>) -> Result<bool> {
        for site in sites {
            // Without --all, jobs in hidden partitions are left out.
            let words = [
                self.ours(site),
                ["--all", "--noheader", "--format=%i"]
                    .map(String::from)
                    .into(),
            ]
            .concat();
            let listed = ask("squeue", &words, self.timeout)?;
            if listed
                .lines()
                .any(|line| !line.trim().is_empty() && !line.starts_with("CLUSTER:"))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An [`ErrorKind::Host`] error leaves it open whether the job was taken.
    pub fn submit(&self, options: &[String], script: &str) -> Result<JobArray> {
        let last = [
            format!("--job-name={}", self.job_name),
            format!("--wrap={script}"),
        ];
        let printed = ask(
            "sbatch",
            &[&["--parsable".into()], options, &last].concat(),
            self.timeout,
        )?;
        // A site's wrapper may print its news around the answer.
        let array = printed.lines().rev().find_map(|line| {
            let (id, site) = line.trim().split_once(';').unwrap_or((line.trim(), ""));
            id.parse::<u64>().ok()?;
            Some(JobArray {
                id: id.into(),
                site: Some(site.into()).filter(|_| !site.is_empty()),
            })
        });
        array.ok_or_else(|| {
            Error::host(format!(
                "`sbatch` named no job, but said `{}`",
                text::clip(printed.trim(), 200)
            ))
        })
    }

    /// `scancel` has no --all: it sees hidden partitions anyway.
    pub fn cancel(&self, sites: &BTreeSet<ClusterName>) -> Result<()> {
        let tried: Vec<_> = sites
            .iter()
            .map(|site| ask("scancel", &self.ours(site), self.timeout))
            .collect();
        tried
            .into_iter()
            .try_for_each(|done| done.map(drop))
            .map_err(|error| {
                error.remedy(format!(
                    "the jobs may still be running; stop them with `scancel --name={}`",
                    self.job_name
                ))
            })
    }
}

/// Where `sbatch` is told to send jobs, by these options of its own or by the environment.
pub fn chosen_site(options: &[String]) -> ClusterName {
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

/// Runs one of Slurm's commands and returns what it printed. Silence is an [`ErrorKind::Host`] error.
pub fn ask(program: &str, arguments: &[String], timeout: Duration) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments);
    // A filter from the user's profile, such as SQUEUE_PARTITION or SCANCEL_STATE, would hide jobs.
    for (name, _) in std::env::vars_os() {
        if ["SQUEUE_", "SCANCEL_"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command.env_remove(name);
        }
    }
    let silent = |why: &str| {
        Error::host(format!("`{program}` failed: {why}"))
            .remedy("try again once Slurm answers, or raise `timeout` under [slurm]")
    };
    let output = command::output(&mut command, timeout).map_err(|error| match error.kind() {
        io::ErrorKind::TimedOut => silent(&error.to_string()),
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
    let cut_off = [
        "Socket timed out",
        "Zero Bytes were transmitted",
        "Unable to contact slurm controller",
    ];
    Err(
        if output.status.code().is_none() || cut_off.iter().any(|sign| why.contains(sign)) {
            silent(why.trim())
        } else {
            Error::input(format!("`{program}` failed: {}", why.trim()))
                .remedy("check the [slurm] table against your cluster's rules")
        },
    )
}

/// Whether an error of [`ask`] is a lack of an answer, and not a refusal.
pub fn is_silence(error: &Error) -> bool {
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
            assert_eq!(chosen_site(&words).as_deref(), Some("far"), "{options}");
        }
    }
}
