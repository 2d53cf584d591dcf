//! Playing a run: publish what can be drawn, have the due matches played, and again, until nothing is due.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::digest::Stored;
use super::judgement;
use super::ledger::Ledger;
use super::plan::FrozenEntry;
use super::ruling::RulingAction;
use super::run::{self, Facts, Lock, Run, SetAside};
use super::stage::MatchResult;
use super::summary::MatchSummary;
use super::unsettled::unsettled;
use super::{BotId, MatchId};
use crate::bot::{Bot, BotRunner, Language};
use crate::error::{Error, Result};
use crate::json;
use crate::record::Record;
use crate::referee::{LoadedGame, SandboxPool, Venue};

/// Something that happened in a run, for whoever shows progress.
pub enum RunEvent<'a> {
    /// More is due. The counts are of the whole run.
    Planned {
        done: usize,
        total: usize,
    },
    Played(&'a Record),
    /// This many more were played elsewhere.
    Arrived(usize),
    /// The rules failed in a match here.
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

/// Where matches are played: here, or on a cluster.
pub trait Workers {
    /// Plays some or all of `jobs`, and adds their records to `facts`. Returns those in which the rules failed.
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
    /// So many stages. What depends on a match that is set aside waits for a ruling.
    Stages(usize),
    /// All of a practice round, in which a match that is set aside is voided.
    Practice,
}

/// Moves damaged files away, so that their rounds and matches are due again. Says whether there were any.
pub fn repair(run: &Run, lock: &Lock, facts: &mut Facts, listen: Listener<'_>) -> Result<bool> {
    run.sweep(lock);
    let is_misfit =
        |entry: &&MatchResult<'_>| entry.record.is_none() && facts.records.contains_key(&entry.id);
    let misfits: Vec<MatchId> = Ledger::new(&run.plan, facts)
        .matches()
        .filter(is_misfit)
        .map(|entry| entry.id)
        .collect();
    for id in misfits {
        facts.records.remove(&id);
        facts.damaged.push((
            run.record_path(id),
            Error::input("this record's players are not those who were paired")
                .in_file(run.record_path(id)),
        ));
    }
    let mut repaired = false;
    for (path, damage) in std::mem::take(&mut facts.damaged) {
        // What is not the run's stays where it is, for `verify` to name.
        let Some(kept) = run.move_to_damaged(&path)? else {
            continue;
        };
        let again = if path.extension() == Some("json".as_ref()) {
            "what it stood for is done again"
        } else {
            "you may give it again"
        };
        listen(RunEvent::Warning(damage.remedy(format!(
            "it is kept as {}, and {again}",
            kept.display()
        ))));
        repaired = true;
    }
    Ok(repaired)
}

/// Publishes the pairings that can be made within the first `stages` stages, and returns the matches that are due.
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
            return Ok(due(&ledger)
                .into_iter()
                .filter(|job| job.id.stage as usize <= stages)
                .collect());
        }
        for draft in drafts {
            let path = run.pairing_path(draft.id);
            let stands = if run.publish(&path, &json::pretty(&draft))? {
                Stored::new(draft)
            } else {
                run::read_pairing(run, &path)?
            };
            facts.pairings.insert(stands.id, stands);
        }
    }
}

fn due(ledger: &Ledger<'_>) -> Vec<MatchJob> {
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
    // Each start tries these again, since a busy host can make rules time out.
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
        // What a shard published in the meantime may be damaged too.
        let progressed = facts.records.len() > known || !failed.is_empty();
        if !repair(run, lock, facts, listen)? && !progressed {
            let path = run.record_path(jobs[0].id);
            return Err(
                Error::input(format!("{} is in the way of a record", path.display()))
                    .remedy("remove it"),
            );
        }
        if matches!(goal, Goal::Practice) && !failed.is_empty() {
            let matches = BTreeSet::from_iter(failed.iter().map(|note| note.id))
                .into_iter()
                .collect();
            // The reason is published, so it names no bot and quotes nothing.
            judgement::write(
                run,
                lock,
                facts,
                RulingAction::Void { matches },
                "the game's rules failed",
            )?;
        }
        set_aside.extend(failed);
    }
}

fn skip_set_aside(jobs: &mut Vec<MatchJob>, set_aside: &[SetAside]) {
    let ids = BTreeSet::from_iter(set_aside.iter().map(|note| note.id));
    jobs.retain(|job| !ids.contains(&job.id));
}

/// One of `count` shares of a run's matches, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// The one of `count` shards that plays a match. That depends on nothing but its place in the pairings.
    pub fn of(run: &Run, facts: &Facts, id: MatchId, count: u32) -> Self {
        let round = super::RoundId {
            stage: id.stage,
            round: id.round,
            attempt: 1,
        };
        let width = facts
            .pairings
            .get(&round)
            .map_or(1, |pairing| pairing.series.len()) as u64;
        let stage = &run.plan.settings.stages[id.stage as usize - 1];
        let series = u64::from(id.round - 1) * width + u64::from(id.series - 1);
        // Matches are dealt out in turn. A series of a bracket stays whole, since its results decide its length.
        let place = if stage.has_bracket() {
            series
        } else {
            series * stage.matches as u64 + u64::from(id.number - 1)
        };
        Self {
            index: 1 + (place % u64::from(count)) as u32,
            count,
        }
    }

    /// Plays this shard's share of what is due. It takes no lock, and makes no pairings.
    /// Returns the matches that it set aside.
    pub fn work(
        self,
        run: &Run,
        facts: &mut Facts,
        local: &mut LocalWorkers<'_>,
        listen: Listener<'_>,
    ) -> Result<Vec<SetAside>> {
        let mut set_aside = Vec::new();
        let mut done = 0;
        let mut rounds = None;
        loop {
            let mut jobs = due(&Ledger::new(&run.plan, facts));
            // Rounds that are paired while it works are another start's business.
            let rounds: &BTreeSet<_> = rounds.get_or_insert_with(|| {
                jobs.iter()
                    .map(|job| (job.id.stage, job.id.round))
                    .collect()
            });
            jobs.retain(|job| {
                rounds.contains(&(job.id.stage, job.id.round))
                    && Self::of(run, facts, job.id, self.count) == self
                    && !run.record_path(job.id).exists()
            });
            skip_set_aside(&mut jobs, &set_aside);
            if jobs.is_empty() {
                return Ok(set_aside);
            }
            listen(RunEvent::Planned {
                done,
                total: done + jobs.len(),
            });
            set_aside.extend(local.play(run, &jobs, facts, listen)?);
            done += jobs.len();
        }
    }
}

pub fn threads(jobs: usize) -> Result<rayon::ThreadPool> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    threads.map_err(|error| {
        Error::host(format!("cannot start {jobs} threads: {error}")).remedy("use fewer --jobs")
    })
}

/// This machine's cores.
pub struct LocalWorkers<'a> {
    venue: &'a Venue,
    /// Whether the user chose the sandbox level, which may then be weaker than the run's.
    level_chosen: bool,
    threads: rayon::ThreadPool,
    /// Set up when first needed, so that a finished run launches nothing.
    ready: Option<(LoadedGame, SandboxPool)>,
    /// By their hash.
    bots: HashMap<String, Bot>,
}

impl<'a> LocalWorkers<'a> {
    pub fn new(venue: &'a Venue, level_chosen: bool, jobs: usize) -> Result<Self> {
        Ok(Self {
            venue,
            level_chosen,
            threads: threads(jobs)?,
            ready: None,
            bots: HashMap::new(),
        })
    }

    /// Starts from bots that were just taken in, which saves reading them back.
    pub fn with(
        mut self,
        loaded: LoadedGame,
        runner: Arc<BotRunner>,
        run: &Run,
        bots: Vec<Bot>,
    ) -> Result<Self> {
        let pool = SandboxPool::new(runner, run.plan.settings.limits.clone(), &loaded)?;
        self.ready = Some((loaded, pool));
        self.bots = bots
            .into_iter()
            .map(|bot| (bot.hash.clone(), bot))
            .collect();
        Ok(self)
    }

    /// Refuses the work unless this machine can play it as the run asks.
    fn prepare(&mut self, run: &Run, needed: &[&FrozenEntry]) -> Result<()> {
        let settings = &run.plan.settings;
        if self.ready.is_none() {
            let runner = self.venue.runner(&run.plan.runtimes())?;
            let level = runner.launcher.level();
            let wanted = run.plan.sandbox;
            if level < wanted && !self.level_chosen {
                return Err(Error::input(format!(
                    "this run asks for the {wanted} sandbox, and this machine has only {level}"
                ))
                .remedy(format!(
                    "see `botbout doctor`, or accept that with `--sandbox {level}`"
                )));
            }
            let loaded = run.load_game_to_share(self.venue)?;
            let pool = SandboxPool::new(runner, settings.limits.clone(), &loaded)?;
            self.ready = Some((loaded, pool));
        }
        let Some((_, pool)) = &self.ready else {
            return Ok(());
        };
        for frozen in needed {
            if !self.bots.contains_key(&frozen.hash) {
                let bot = Bot::of_files(&run.bot_files(frozen)?, &pool.runner.launcher)?;
                if bot.manifest.language != Language::Starter {
                    self.venue.require_isolation()?;
                }
                pool.runner.require_runnable(&bot, &frozen.name)?;
                self.bots.insert(frozen.hash.clone(), bot);
            }
            self.bots[&frozen.hash].restage_from(run.bot_folder(&frozen.folder));
        }
        if self
            .bots
            .values()
            .any(|bot| bot.manifest.language != Language::Starter)
        {
            pool.runner.keep_private(&run.folder)
        } else {
            Ok(())
        }
    }
}

/// What came of one job.
enum JobOutcome {
    Played(MatchSummary),
    PlayedElsewhere,
    SetAside(SetAside),
}

impl Workers for LocalWorkers<'_> {
    fn play(
        &mut self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<Vec<SetAside>> {
        let rulings = super::ruling::Rulings::new(&run.plan, &facts.rulings);
        let needed: BTreeSet<BotId> = jobs
            .iter()
            .flat_map(|job| job.seats.iter().copied())
            .collect();
        self.prepare(
            run,
            &needed
                .into_iter()
                .map(|bot| rulings.entry(bot))
                .collect::<Vec<_>>(),
        )?;
        let Some((loaded, pool)) = &self.ready else {
            return Ok(Vec::new());
        };
        let play = |job: &MatchJob| -> Result<JobOutcome> {
            let path = run.record_path(job.id);
            if path.exists() {
                return Ok(JobOutcome::PlayedElsewhere);
            }
            let seated = job
                .seats
                .iter()
                .map(|&bot| pool.seat(run.plan.name(bot), &self.bots[&rulings.entry(bot).hash]));
            let match_to_play =
                pool.match_to_play(job.id.to_string(), loaded, run.plan.match_seed(job.id));
            let sealed = match_to_play
                .play(&mut seated.collect::<Result<Vec<_>>>()?, |_| Ok(()))
                .and_then(|record| {
                    // Bots have only their share of a record, so it is the rules' fallbacks that can overfill one.
                    let (bytes, checksum) = record
                        .encode_within_limit()
                        .map_err(|error| error.of_rules(Vec::new()))?;
                    Ok((record, bytes, checksum))
                });
            // Neither a bot nor the rules are to blame for a match that lost its runtime.
            pool.runner.runtimes.require_unchanged()?;
            let (record, bytes, checksum) = match sealed {
                Ok(sealed) => sealed,
                Err(error) if error.is_of_rules() => {
                    let bots = job
                        .seats
                        .iter()
                        .map(|&bot| run.plan.name(bot).into())
                        .collect();
                    let note = SetAside::new(job.id, bots, &error);
                    run.note_set_aside(&note)?;
                    listen(RunEvent::SetAside(&note));
                    return Ok(JobOutcome::SetAside(note));
                }
                Err(error) => return Err(error.about(&format!("in match {}", job.id))),
            };
            if !run.publish(&path, &bytes)? {
                return Ok(JobOutcome::PlayedElsewhere);
            }
            listen(RunEvent::Played(&record));
            run.plan
                .summarise(job.id, record.head, checksum)
                .map(JobOutcome::Played)
        };
        let attempts = Mutex::new(Vec::new());
        let stopped = AtomicBool::new(false);
        // The bridge hands out matches in order, so that rounds finish one after another.
        let outcome = self.threads.install(|| {
            jobs.iter()
                .take_while(|_| !stopped.load(Ordering::Relaxed))
                .par_bridge()
                .try_for_each(|job| {
                    let attempt =
                        play(job).inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
                    attempts
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((job.id, attempt));
                    Ok(())
                })
        });
        let mut set_aside = Vec::new();
        let mut others_played = false;
        for (id, attempt) in attempts
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
        {
            match attempt {
                JobOutcome::Played(summary) => drop(facts.records.insert(id, summary)),
                JobOutcome::PlayedElsewhere => others_played = true,
                JobOutcome::SetAside(note) => set_aside.push(note),
            }
        }
        outcome?;
        if others_played {
            facts.refresh(run)?;
        }
        Ok(set_aside)
    }
}
