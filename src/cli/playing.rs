//! The steps that `run` and `season` share: importing entries, playing a run and printing its
//! standings.

use super::options::{self, Jobs, Launching};
use super::output;
use super::progress::ProgressDisplay;
use crate::error::{Error, Result};
use crate::referee::Venue;
use crate::report::{self, Style};
use crate::text;
use crate::tournament::config::{Entries, Slurm};
use crate::tournament::enrol::Enrolment;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Lock, Run};
use crate::tournament::runner::{self, Goal, LocalWorkers, Workers};
use crate::tournament::slurm::Cluster;
use crate::tournament::standings::{Standings, stages_through};
use crate::tournament::unsettled;

#[derive(clap::Args)]
pub struct Playing {
    #[command(flatten)]
    pub jobs: Jobs,
    /// Where to play the matches
    #[arg(long, value_enum, value_name = "WHERE")]
    on: Option<MatchLocation>,
    #[command(flatten)]
    pub launching: Launching,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum MatchLocation {
    Local,
    Slurm,
}

impl Playing {
    /// Sets up this machine's workers. With `--on slurm`, it first checks that the cluster
    /// responds.
    pub fn local<'v>(&self, venue: &'v Venue, slurm: &Slurm) -> Result<LocalWorkers<'v>> {
        if self.on == Some(MatchLocation::Slurm) {
            Cluster::probe(slurm)?;
        }
        LocalWorkers::new(venue, self.launching.level().is_some(), self.jobs.count())
    }

    /// Runs `import` on all threads, with a progress bar. `import` must call its argument after
    /// each entry.
    pub fn import_entries<T: Send>(
        &self,
        entries: &Entries,
        import: impl FnOnce(&(dyn Fn() + Sync)) -> Result<T> + Send,
    ) -> Result<T> {
        for note in &entries.notes {
            output::note(note.render("note"));
        }
        let progress = ProgressDisplay::new("entries imported");
        progress.set_total(entries.all.len());
        self.jobs.install(|| import(&|| progress.advance(1)))
    }

    /// Plays until `goal` is reached. Except in a practice round, it then fails if any match was
    /// set aside.
    pub fn play(
        &self,
        run: &Run,
        lock: &Lock,
        local: LocalWorkers<'_>,
        slurm: Slurm,
        goal: Goal,
    ) -> Result<Facts> {
        let mut facts = Facts::read(run)?;
        let progress = ProgressDisplay::new("matches");
        options::warn_of_cut_rlimits(&run.plan.settings.limits);
        let done = match facts.records.len() {
            0 => String::new(),
            played => format!(", {} played before", text::count(played, "match")),
        };
        let bots = text::count(run.plan.entered().count(), "bot");
        let folder = text::shell_word(&run.folder);
        progress.note(&format!(
            "{}: {bots} in {folder}{done}",
            run.plan.settings.name
        ));

        let mut workers: Box<dyn Workers> = match self.on {
            Some(MatchLocation::Slurm) => Box::new(Cluster::new(
                run,
                slurm,
                &options::executable()?,
                self.launching.flags(),
            )?),
            _ => Box::new(local),
        };
        let set_aside =
            runner::play_through(run, lock, &mut facts, goal, workers.as_mut(), &|event| {
                progress.follow(event);
            })?;
        drop(progress);

        match goal {
            Goal::Stages(_) => unsettled::require_none(run, &set_aside)?,
            Goal::Practice if set_aside.is_empty() => {}
            Goal::Practice => {
                let remedy = "this is no bot's fault, and those matches do not count. \
                              Once you fix the rules, the next round starts a new period";
                output::warn(&Error::input(unsettled::describe(&set_aside)).remedy(remedy));
            }
        }
        Ok(facts)
    }
}

/// How many of the `planned` stages to play.
pub fn stages_to_play(through_stage: Option<usize>, planned: usize) -> Result<usize> {
    let stages = through_stage.unwrap_or(planned);
    if !(1..=planned).contains(&stages) {
        return Err(Error::input("--through-stage is out of range")
            .remedy(format!("choose from 1 to {planned}")));
    }
    Ok(stages)
}

pub fn warn_of(enrolment: &Enrolment, venue: &Venue) -> Result<()> {
    options::warn_if_unisolated(venue)?;
    output::warn_all(&enrolment.warnings);
    Ok(())
}

/// Adds advice to an error: running the same command again resumes the run.
pub fn resumable(error: Error) -> Error {
    let words = std::env::args_os().filter(|word| word != "--again");
    let command = text::shell_command(words);
    let resume = format!("nothing is lost; to resume: {command}");
    match error.advice() {
        Some(advice) => error.clone().remedy(format!("{advice}\nhelp: {resume}")),
        None => error.remedy(resume),
    }
}

pub fn print(ledger: &Ledger<'_>, as_json: bool) -> Result<()> {
    if as_json {
        return output::json(&Standings::new(ledger, None)?);
    }
    let last = stages_through(ledger, None)?.len() as u32;
    for stage in 1..last {
        output::say(
            report::standings::stage(&Standings::new(ledger, Some(stage))?, Style::Terminal) + "\n",
        )?;
    }
    output::say(report::standings::render(
        &Standings::new(ledger, Some(last))?,
        Style::Terminal,
    ))
}
