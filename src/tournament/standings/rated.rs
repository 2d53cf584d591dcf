//! Which bots the ratings of a table are fitted to, and from what.

use super::Meetings;
use crate::stats::ratings::{self, PairResults, Rating};
use crate::tournament::BotId;
use crate::tournament::plan::Plan;
use crate::tournament::stage::StageResults;

/// All that a table's ratings depend on.
pub struct RatingInput {
    /// Those that get a rating, in order. `pairs` also has the opponents, which come after them.
    pub(super) bots: Vec<BotId>,
    opponents: usize,
    pairs: Vec<PairResults>,
    cut: usize,
}

impl RatingInput {
    /// From every match of `stages`, without the disqualified. There are none if the last is played alone.
    pub(super) fn new(plan: &Plan, stages: &[StageResults<'_>], cut: usize) -> Self {
        let last = stages.last().filter(|last| !last.stage.is_solo());
        let counts = |bot: &BotId| last.is_some_and(|last| !last.is_disqualified(*bot));
        let opponents: Vec<BotId> = super::only_opponents(stages)
            .into_iter()
            .filter(counts)
            .collect();
        let bots: Vec<BotId> = plan
            .entered()
            .filter(|bot| counts(bot) && !opponents.contains(bot))
            .collect();
        let pairs = Meetings::of(stages).pairs(&[&bots[..], &opponents].concat());
        Self {
            bots,
            opponents: opponents.len(),
            pairs,
            cut,
        }
    }

    /// The same for any two that have the same fit.
    pub fn fingerprint(&self) -> String {
        let sizes = [self.bots.len(), self.opponents, self.cut].map(|size| size as u64);
        let pair = |&PairResults {
                        a,
                        b,
                        weight,
                        a_points,
                    }: &PairResults| {
            [a as u64, b as u64, weight.to_bits(), a_points.to_bits()]
        };
        let numbers = sizes.into_iter().chain(self.pairs.iter().flat_map(pair));
        blake3::hash(&Vec::from_iter(numbers.flat_map(u64::to_le_bytes))).to_string()
    }

    /// It takes cubic time.
    pub fn fit(&self) -> Vec<Rating> {
        ratings::fit_first(
            self.bots.len(),
            self.bots.len() + self.opponents,
            &self.pairs,
            self.cut,
        )
    }
}
