//! A cache of slow results that several pages need. It is valid as long as the run does not change.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::RunSite;
use super::ranking::Ranking;
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::stage::{RankedBot, SeriesResults, StageResults};
use crate::tournament::standings::Standings;

#[derive(Default)]
pub struct SiteCache {
    /// By stage. The key `None` stands for the whole run.
    standings: Mutex<Vec<(Option<u32>, Arc<Standings>)>>,
    /// The order of the bots in each stage.
    orders: OnceLock<Vec<Vec<RankedBot>>>,
    /// Each bot's series, as indexes of stage, round and series.
    series_by_bot: OnceLock<Vec<Vec<[usize; 3]>>>,
}

impl<'a> RunSite<'a> {
    /// The standings of a stage or of the whole run. Without ranks, they are ordered by name.
    pub(super) fn standings(&self, stage: Option<u32>) -> Result<Arc<Standings>> {
        // The lock is held during the computation, so that it is done only once. The computation
        // must therefore not use rayon, which could start another page on this thread and deadlock.
        let mut known = self
            .cache
            .standings
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some((_, standings)) = known
            .iter()
            .find(|(cached_stage, _)| *cached_stage == stage)
        {
            return Ok(standings.clone());
        }
        let mut standings = Standings::new(&self.ledger, stage)?;
        if !Ranking::of(&standings, self.is_practice).is_shown() {
            let rows = &mut standings.standings;
            rows.sort_by_cached_key(|row| row.name.to_lowercase());
        }
        let standings = Arc::new(standings);
        known.push((stage, standings.clone()));
        Ok(standings)
    }

    pub(super) fn order(&self, stage: u32) -> &[RankedBot] {
        let compute = || self.ledger.stages.iter().map(StageResults::order).collect();
        let orders = self.cache.orders.get_or_init(compute);
        &orders[stage as usize - 1]
    }

    /// A bot's series in order, each with its stage and the index of its round.
    pub(super) fn bot_series(
        &self,
        bot: BotId,
    ) -> impl Iterator<Item = (&StageResults<'a>, usize, &SeriesResults<'a>)> {
        let series_by_bot = self.cache.series_by_bot.get_or_init(|| {
            let mut series_by_bot = vec![Vec::new(); self.run.plan.bots.len()];
            for (stage, results) in self.ledger.stages.iter().enumerate() {
                for (round, all) in results.rounds.iter().enumerate() {
                    for (index, series) in all.iter().enumerate() {
                        for &bot in &series.bots {
                            series_by_bot[bot].push([stage, round, index]);
                        }
                    }
                }
            }
            series_by_bot
        });
        series_by_bot[bot].iter().map(|&[stage, round, index]| {
            let results = &self.ledger.stages[stage];
            (results, round, &results.rounds[round][index])
        })
    }
}
