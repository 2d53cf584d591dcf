//! Plays matches on this machine's cores.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::{Listener, MatchJob, RunEvent, Workers, threads};
use crate::bot::{Bot, BotRunner, Language};
use crate::error::{Error, Result};
use crate::games::Setup;
use crate::referee::{LoadedGame, SandboxPool, Venue};
use crate::tournament::BotId;
use crate::tournament::plan::FrozenEntry;
use crate::tournament::ruling::Rulings;
use crate::tournament::run::{Facts, Run, SetAside};
use crate::tournament::summary::MatchSummary;

/// Plays matches in a thread pool, one match per thread.
pub struct LocalWorkers<'a> {
    venue: &'a Venue,
    /// Whether the user chose the sandbox level, which may then be weaker than the run's.
    level_chosen: bool,
    threads: rayon::ThreadPool,
    /// The game and the sandboxes. They are set up on first use, so a finished run launches
    /// nothing.
    ready: Option<(LoadedGame, SandboxPool)>,
    /// A pool for each of a stage's own setups. They are made once the stage is due, because they
    /// offer bots a simulator with that setup.
    setup_pools: Vec<(Setup, SandboxPool)>,
    /// The bots that have been loaded, by their hash.
    bots: HashMap<String, Bot>,
}

enum JobOutcome {
    Played(MatchSummary),
    PlayedElsewhere,
    SetAside(SetAside),
}

impl<'a> LocalWorkers<'a> {
    pub fn new(venue: &'a Venue, level_chosen: bool, jobs: usize) -> Result<Self> {
        Ok(Self {
            venue,
            level_chosen,
            threads: threads(jobs)?,
            ready: None,
            setup_pools: Vec::new(),
            bots: HashMap::new(),
        })
    }

    /// Starts with a game and bots that were just imported, which saves reading them back.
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

    /// Loads the game and the `needed` bots. Fails unless this machine can play them as the run
    /// requires.
    fn prepare(&mut self, run: &Run, needed: &[&FrozenEntry]) -> Result<()> {
        let (_, pool) = match &self.ready {
            Some(ready) => ready,
            None => &*self.ready.insert(self.set_up(run)?),
        };

        let is_untrusted = |bot: &Bot| bot.manifest.language != Language::Starter;
        for frozen in needed {
            if !self.bots.contains_key(&frozen.hash) {
                let bot = Bot::of_files(&run.bot_files(frozen)?, &pool.runner.launcher)?;
                if is_untrusted(&bot) {
                    self.venue.require_isolation()?;
                }
                pool.runner.require_runnable(&bot, &frozen.name)?;
                self.bots.insert(frozen.hash.clone(), bot);
            }
            self.bots[&frozen.hash].restage_from(run.bot_folder(&frozen.folder));
        }
        if self.bots.values().any(is_untrusted) {
            pool.runner.keep_private(&run.folder)?;
        }
        Ok(())
    }

    /// Makes the pools for the setups of `jobs`, after [`Self::prepare`].
    fn prepare_setups(&mut self, run: &Run, jobs: &[MatchJob]) -> Result<()> {
        let (loaded, pool) = self.ready.as_ref().expect("`prepare` has set up the game");
        for job in jobs {
            let setup = run.plan.match_setup(job.id, job.seats.len());
            let has_pool = self.setup_pools.iter().any(|(other, _)| other == setup);
            if !has_pool && *setup != loaded.setup {
                let for_setup = pool.for_setup(loaded.in_setup(setup))?;
                self.setup_pools.push((setup.clone(), for_setup));
            }
        }
        Ok(())
    }

    /// The game and the sandboxes for `job`.
    fn conditions_of(&self, run: &Run, job: &MatchJob) -> (&LoadedGame, &SandboxPool) {
        let (loaded, pool) = self.ready.as_ref().expect("`prepare` has set up the game");
        let setup = run.plan.match_setup(job.id, job.seats.len());
        let own_pool = self.setup_pools.iter().find(|(other, _)| other == setup);
        (
            loaded.in_setup(setup),
            own_pool.map_or(pool, |(_, pool)| pool),
        )
    }

    fn set_up(&self, run: &Run) -> Result<(LoadedGame, SandboxPool)> {
        let runner = self.venue.runner(&run.plan.runtimes())?;
        let level = runner.launcher.level();
        let wanted = run.plan.sandbox;
        if level < wanted && !self.level_chosen {
            let cause = format!(
                "this run asks for the {wanted} sandbox, and this machine has only {level}"
            );
            let remedy = format!("see `botbout doctor`, or accept that with `--sandbox {level}`");
            return Err(Error::input(cause).remedy(remedy));
        }

        let loaded = run.load_game_to_share(self.venue)?;
        let pool = SandboxPool::new(runner, run.plan.settings.limits.clone(), &loaded)?;
        Ok((loaded, pool))
    }

    /// Plays one match and publishes its record. [`Self::prepare`] must have loaded its bots.
    fn play_job(
        &self,
        run: &Run,
        rulings: &Rulings<'_>,
        job: &MatchJob,
        listen: Listener<'_>,
    ) -> Result<JobOutcome> {
        let (loaded, pool) = self.conditions_of(run, job);
        let path = run.record_path(job.id);
        if path.exists() {
            return Ok(JobOutcome::PlayedElsewhere);
        }

        let seat =
            |&bot: &BotId| pool.seat(run.plan.name(bot), &self.bots[&rulings.entry(bot).hash]);
        let seed = run.plan.match_seed(job.id, job.seats.len());
        let match_to_play = pool.match_to_play(job.id.to_string(), loaded, seed);
        let mut seated = job.seats.iter().map(seat).collect::<Result<Vec<_>>>()?;
        let played = match_to_play
            .play(&mut seated, |_| Ok(()))
            .and_then(|record| {
                // Each bot's share of a record is limited, so only the rules' fallback moves can
                // make it too large.
                let sealed = record
                    .encode_within_limit()
                    .map_err(|error| error.of_rules(Vec::new()))?;
                Ok((record, sealed))
            });
        // Release the sandboxes before the record is written.
        drop(seated);
        // Neither a bot nor the rules are to blame for a match that lost its runtime.
        pool.runner.runtimes.require_unchanged()?;

        let (record, (bytes, checksum)) = match played {
            Ok(played) => played,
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
        let summary = run.plan.summarise(job.id, record.head, checksum)?;
        Ok(JobOutcome::Played(summary))
    }
}

impl Workers for LocalWorkers<'_> {
    fn play(
        &mut self,
        run: &Run,
        jobs: &[MatchJob],
        facts: &mut Facts,
        listen: Listener<'_>,
    ) -> Result<Vec<SetAside>> {
        let rulings = Rulings::new(&run.plan, &facts.rulings);
        let bots: BTreeSet<BotId> = jobs
            .iter()
            .flat_map(|job| job.seats.iter().copied())
            .collect();
        let needed: Vec<_> = bots.into_iter().map(|bot| rulings.entry(bot)).collect();
        self.prepare(run, &needed)?;
        self.prepare_setups(run, jobs)?;

        let outcomes = Mutex::new(Vec::new());
        let stopped = AtomicBool::new(false);
        let play = |job: &MatchJob| match self.play_job(run, &rulings, job, listen) {
            Ok(outcome) => {
                outcomes
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((job.id, outcome));
                Ok(())
            }
            Err(error) => {
                stopped.store(true, Ordering::Relaxed);
                Err(error)
            }
        };
        // `par_bridge` hands out matches in order, so that rounds finish one after another.
        let queue = jobs.iter().take_while(|_| !stopped.load(Ordering::Relaxed));
        let result = self
            .threads
            .install(|| queue.par_bridge().try_for_each(play));

        // The matches that finished are kept even if another one failed.
        let mut set_aside = Vec::new();
        let mut others_played = false;
        for (id, outcome) in outcomes
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
        {
            match outcome {
                JobOutcome::Played(summary) => {
                    facts.records.insert(id, summary);
                }
                JobOutcome::PlayedElsewhere => others_played = true,
                JobOutcome::SetAside(note) => set_aside.push(note),
            }
        }
        result?;
        if others_played {
            facts.refresh(run)?;
        }
        Ok(set_aside)
    }
}
