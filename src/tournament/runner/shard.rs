//! Splits a run's matches into shards, which separate processes play without coordination.

use std::collections::BTreeSet;

use super::{Listener, LocalWorkers, RunEvent, Workers, due_jobs, skip_set_aside};
use crate::error::Result;
use crate::tournament::ledger::Ledger;
use crate::tournament::run::{Facts, Run, SetAside};
use crate::tournament::{MatchId, RoundId};

/// One of `count` shares of a run's matches. `index` counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Which of `count` shards plays a match. That depends only on the match's position in the
    /// pairings.
    pub fn of(run: &Run, facts: &Facts, id: MatchId, count: u32) -> Self {
        let round = RoundId {
            stage: id.stage,
            round: id.round,
            attempt: 1,
        };
        let series_per_round = facts
            .pairings
            .get(&round)
            .map_or(1, |pairing| pairing.series.len()) as u64;
        let series = u64::from(id.round - 1) * series_per_round + u64::from(id.series - 1);

        // Matches are dealt out in turn. A series in a bracket stays in one shard, because its
        // results decide its length.
        let stage = &run.plan.settings.stages[id.stage as usize - 1];
        let position = if stage.has_bracket() {
            series
        } else {
            series * stage.matches as u64 + u64::from(id.number - 1)
        };
        Self {
            index: 1 + (position % u64::from(count)) as u32,
            count,
        }
    }

    /// Plays this shard's share of the matches that are due, and returns those that it set aside.
    /// It takes no lock and makes no pairings.
    pub fn work(
        self,
        run: &Run,
        facts: &mut Facts,
        local: &mut LocalWorkers<'_>,
        listen: Listener<'_>,
    ) -> Result<Vec<SetAside>> {
        let round_of = |id: MatchId| (id.stage, id.round);
        let mut jobs = due_jobs(&Ledger::new(&run.plan, facts));
        // Rounds that are paired while this shard works are left to a later start.
        let rounds: BTreeSet<_> = jobs.iter().map(|job| round_of(job.id)).collect();

        let mut set_aside = Vec::new();
        let mut done = 0;
        loop {
            jobs.retain(|job| {
                rounds.contains(&round_of(job.id))
                    && Self::of(run, facts, job.id, self.count) == self
                    && !run.record_path(job.id).exists()
            });
            skip_set_aside(&mut jobs, &set_aside);
            if jobs.is_empty() {
                return Ok(set_aside);
            }

            // It only informs `serve`, so the shard works without one.
            let _heartbeat = run.shard_heartbeat().ok();
            let total = done + jobs.len();
            listen(RunEvent::Planned { done, total });
            set_aside.extend(local.play(run, &jobs, facts, listen)?);
            done = total;
            jobs = due_jobs(&Ledger::new(&run.plan, facts));
        }
    }
}
