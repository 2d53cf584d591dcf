//! What `run` and `season` share: taking entries in, playing a run to its end, and printing how it stands.

use super::options::{self, Jobs, Launching};
use super::output;
use super::progress::Progress;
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
    on: Option<Place>,
    #[command(flatten)]
    pub launching: Launching,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Place {
    LocalWorkers,
    Slurm,
}

impl Playing {
    /// This machine's workers. It fails early if the matches are for a cluster that does not answer.
    pub fn local<'v>(&self, venue: &'v Venue, slurm: &Slurm) -> Result<LocalWorkers<'v>> {
        if self.on == Some(Place::Slurm) {
            Cluster::probe(slurm)?;
        }
        LocalWorkers::new(venue, self.launching.level().is_some(), self.jobs.count())
    }

    /// Has `take` take in the file's entries on all threads. It is to call its last argument as each is done.
    pub fn take_in<T: Send>(
        &self,
        entries: &Entries,
        take: impl FnOnce(&(dyn Fn() + Sync)) -> Result<T> + Send,
    ) -> Result<T> {
        entries
            .notes
            .iter()
            .for_each(|note| output::note(note.render("note")));
        let progress = Progress::new("entries taken in");
        progress.set_total(entries.all.len());
        self.jobs.install(|| take(&|| progress.advance(1)))
    }

    /// Plays towards `goal`. Outside practice, it fails in the end if a match had to be set aside.
    pub fn play(
        &self,
        run: &Run,
        lock: &Lock,
        local: LocalWorkers<'_>,
        slurm: Slurm,
        goal: Goal,
    ) -> Result<Facts> {
        let mut facts = Facts::read(run)?;
        let progress = Progress::new("matches");
        options::warn_of_cut_rlimits(&run.plan.settings.limits);
        let done = Some(facts.records.len()).filter(|&done| done > 0);
        let done = done
            .map(|done| format!(", {} played before", text::count(done, "match")))
            .unwrap_or_default();
        let bots = text::count(run.plan.entered().count(), "bot");
        let folder = text::shell_word(&run.folder);
        progress.note(&format!(
            "{}: {bots} in {folder}{done}",
            run.plan.settings.name
        ));
        let mut workers: Box<dyn Workers> = match self.on {
            Some(Place::Slurm) => Box::new(Cluster::new(
                run,
                slurm,
                &options::executable()?,
                self.launching.flags(),
            )?),
            _ => Box::new(local),
        };
        let set_aside =
            runner::play_through(run, lock, &mut facts, goal, workers.as_mut(), &|event| {
                progress.follow(event)
            })?;
        drop(progress);
        match goal {
            Goal::Stages(_) => unsettled::require_none(run, &set_aside)?,
            Goal::Practice if set_aside.is_empty() => {}
            Goal::Practice => output::warn(&Error::input(unsettled::describe(&set_aside)).remedy(
                "this is no bot's fault, and those matches count for nobody. Once you fix the rules, the next round starts a new period",
            )),
        }
        Ok(facts)
    }
}

/// How many stages to play, of `planned`.
pub fn stages_to_play(through_stage: Option<usize>, planned: usize) -> Result<usize> {
    let stages =
        Some(through_stage.unwrap_or(planned)).filter(|stages| (1..=planned).contains(stages));
    stages.ok_or_else(|| {
        Error::input("--through-stage names no stage").remedy(format!("choose from 1 to {planned}"))
    })
}

pub fn warn_of(enrolment: &Enrolment, venue: &Venue) -> Result<()> {
    options::warn_if_unisolated(venue)?;
    enrolment.warnings.iter().for_each(output::warn);
    Ok(())
}

/// Adds to an error in mid-run that the same command goes on from there.
pub fn resumable(error: Error) -> Error {
    let words = std::env::args_os()
        .filter(|word| word != "--again")
        .map(text::shell_word)
        .collect::<Vec<_>>()
        .join(" ");
    let resume = format!("nothing is lost; to resume: {words}");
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
