//! What several pages need and is slow to work out, kept for as long as the run does not change.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Site;
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::stage::{RankedBot, SeriesResults, StageResults};
use crate::tournament::standings::Standings;

#[derive(Default)]
pub struct Figures {
    /// The whole run's under `None`.
    standings: Mutex<Vec<(Option<u32>, Arc<Standings>)>>,
    /// Of each stage.
    orders: OnceLock<Vec<Vec<RankedBot>>>,
    /// Each bot's series, as indexes of stage, round and series.
    careers: OnceLock<Vec<Vec<[usize; 3]>>>,
}

impl<'a> Site<'a> {
    pub(super) fn standings(&self, stage: Option<u32>) -> Result<Arc<Standings>> {
        // The lock is held while they are worked out, so that two threads do not both do it.
        // So they must not use rayon, which could start another page on this thread and wait for itself.
        let mut known = self
            .figures
            .standings
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some((_, standings)) = known.iter().find(|(of, _)| *of == stage) {
            return Ok(standings.clone());
        }
        let standings = Arc::new(Standings::new(&self.ledger, stage)?);
        known.push((stage, standings.clone()));
        Ok(standings)
    }

    pub(super) fn order(&self, stage: u32) -> &[RankedBot] {
        &self
            .figures
            .orders
            .get_or_init(|| self.ledger.stages.iter().map(StageResults::order).collect())
            [stage as usize - 1]
    }

    /// A bot's series in order, each with its stage and the index of its round.
    pub(super) fn career(
        &self,
        bot: BotId,
    ) -> impl Iterator<Item = (&StageResults<'a>, usize, &SeriesResults<'a>)> {
        let careers = self.figures.careers.get_or_init(|| {
            let mut careers = vec![Vec::new(); self.run.plan.bots.len()];
            for (stage, results) in self.ledger.stages.iter().enumerate() {
                for (round, all) in results.rounds.iter().enumerate() {
                    for (at, series) in all.iter().enumerate() {
                        series
                            .bots
                            .iter()
                            .for_each(|&bot| careers[bot].push([stage, round, at]));
                    }
                }
            }
            careers
        });
        careers[bot].iter().map(|&[stage, round, at]| {
            let results = &self.ledger.stages[stage];
            (results, round, &results.rounds[round][at])
        })
    }
}
