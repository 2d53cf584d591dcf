//! Plays a run. It publishes the rounds that can be drawn and has their matches played, until
//! nothing is due.

mod local;
mod shard;

use std::collections::BTreeSet;

pub use local::LocalWorkers;
pub use shard::Shard;

use super::digest::Stored;
use super::judgement;
use super::ledger::Ledger;
use super::ruling::RulingAction;
use super::run::{self, Facts, Lock, Run, SetAside};
use super::stage::MatchResult;
use super::unsettled::unsettled;
use super::{BotId, MatchId};
use crate::error::{Error, Result};
use crate::json;
use crate::record::Record;

/// Something that happened in a run, for progress displays.
pub enum RunEvent<'a> {
    /// More matches are due. The counts cover the whole run.
    Planned {
        done: usize,
        total: usize,
    },
    Played(&'a Record),
    /// This many more matches were played on other machines.
    Arrived(usize),
    /// The rules failed in a match on this machine.
    SetAside(&'a SetAside),
    Warning(Error),
    Note(String),
}

pub type Listener<'a> = &'a (dyn Fn(RunEvent<'_>) + Sync);

/// A match that is due.
#[derive(Debug, Clone)]
pub struct MatchJob {
    pub id: MatchId,
    pub seats: Vec<BotId>,
}

/// Where matches are played: on this machine, or on a cluster.
pub trait Workers {
    /// Plays some or all of `jobs`, and adds their records to `facts`. Returns those in which the
    /// rules failed.
    fn play(
        &mut self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<Vec<SetAside>>;
}

/// How much of a run to play.
#[derive(Clone, Copy)]
pub enum Goal {
    /// This many stages. Anything that depends on a set-aside match waits for a ruling.
    Stages(usize),
    /// All of a practice round, in which a match that is set aside is voided.
    Practice,
}

/// Moves damaged files away, so that their rounds and matches are due again. Returns whether it
/// moved any.
pub fn repair(run: &Run, lock: &Lock, facts: &mut Facts, listen: Listener<'_>) -> Result<bool> {
    run.remove_abandoned_drafts(lock);
    let has_wrong_players =
        |entry: &&MatchResult<'_>| entry.record.is_none() && facts.records.contains_key(&entry.id);
    let mismatched: Vec<MatchId> = Ledger::new(&run.plan, facts)
        .matches()
        .filter(has_wrong_players)
        .map(|entry| entry.id)
        .collect();
    for id in mismatched {
        facts.records.remove(&id);
        let path = run.record_path(id);
        let error =
            Error::input("this record's players are not those who were paired").in_file(&path);
        facts.damaged.push((path, error));
    }
    let mut repaired = false;
    for (path, damage) in std::mem::take(&mut facts.damaged) {
        // A file that does not belong to the run stays where it is, and `verify` reports it.
        let Some(kept) = run.move_to_damaged(&path)? else {
            continue;
        };
        let consequence = if path == run.rulings_path() {
            "you can make that ruling again"
        } else {
            "its match or round is redone"
        };
        let remedy = format!("it is kept as {}, and {consequence}", kept.display());
        listen(RunEvent::Warning(damage.remedy(remedy)));
        repaired = true;
    }
    Ok(repaired)
}

/// Publishes the pairings that can be made within the first `stages` stages, and returns the
/// matches that are due.
pub fn plan_ahead(
    run: &Run,
    facts: &mut Facts,
    stages: usize,
    listen: Listener<'_>,
) -> Result<Vec<MatchJob>> {
    loop {
        let ledger = Ledger::new(&run.plan, facts);
        let drafts: Vec<_> = ledger
            .drafts
            .iter()
            .filter(|draft| draft.id.stage as usize <= stages)
            .cloned()
            .collect();
        if drafts.is_empty() {
            let (done, total) = ledger.progress(stages);
            listen(RunEvent::Planned { done, total });
            return Ok(due_jobs(&ledger)
                .into_iter()
                .filter(|job| job.id.stage as usize <= stages)
                .collect());
        }

        for draft in drafts {
            let path = run.pairing_path(draft.id);
            // If another process published this round first, its pairings count.
            let published = if run.publish(&path, &json::pretty(&draft))? {
                Stored::new(draft)
            } else {
                run::read_pairing(run, &path)?
            };
            facts.pairings.insert(published.id, published);
        }
    }
}

fn due_jobs(ledger: &Ledger<'_>) -> Vec<MatchJob> {
    ledger
        .due()
        .into_iter()
        .map(|entry| MatchJob {
            id: entry.id,
            seats: entry.seats.clone(),
        })
        .collect()
}

/// Plays all that can be played towards `goal`. Returns the matches that it set aside.
pub fn play_through(
    run: &Run,
    lock: &Lock,
    facts: &mut Facts,
    goal: Goal,
    workers: &mut dyn Workers,
    listen: Listener<'_>,
) -> Result<Vec<SetAside>> {
    let stages = match goal {
        Goal::Stages(stages) => stages,
        Goal::Practice => 1,
    };
    repair(run, lock, facts, listen)?;
    // Every start retries the set-aside matches, because a busy host can make the rules time out.
    for note in unsettled(run, &Ledger::new(&run.plan, facts))? {
        run.forget_set_aside(lock, note.id)?;
    }

    let mut set_aside = Vec::new();
    loop {
        let mut jobs = plan_ahead(run, facts, stages, listen)?;
        skip_set_aside(&mut jobs, &set_aside);
        if jobs.is_empty() {
            set_aside.retain(|note| !facts.records.contains_key(&note.id));
            return Ok(set_aside);
        }

        let known = facts.records.len();
        let failed = workers.play(run, &jobs, facts, listen)?;
        let progressed = facts.records.len() > known || !failed.is_empty();
        // What a shard published in the meantime may be damaged too.
        let repaired = repair(run, lock, facts, listen)?;
        if !repaired && !progressed {
            let path = run.record_path(jobs[0].id);
            return Err(
                Error::input(format!("{} is in the way of a record", path.display()))
                    .remedy("remove it"),
            );
        }

        if matches!(goal, Goal::Practice) && !failed.is_empty() {
            let ids = BTreeSet::from_iter(failed.iter().map(|note| note.id));
            let void = RulingAction::Void {
                matches: ids.into_iter().collect(),
            };
            // The reason is published, so it names no bot and quotes nothing.
            judgement::write(run, lock, facts, void, "the game's rules failed")?;
        }
        set_aside.extend(failed);
    }
}

fn skip_set_aside(jobs: &mut Vec<MatchJob>, set_aside: &[SetAside]) {
    let ids = BTreeSet::from_iter(set_aside.iter().map(|note| note.id));
    jobs.retain(|job| !ids.contains(&job.id));
}

pub fn threads(jobs: usize) -> Result<rayon::ThreadPool> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    threads.map_err(|error| {
        Error::host(format!("cannot start {jobs} threads: {error}")).remedy("use fewer --jobs")
    })
}
