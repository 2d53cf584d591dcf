//! Selects the bots and results that the ratings in the standings are fitted to.

use super::Meetings;
use crate::stats::ratings::{self, PairResults, Rating};
use crate::tournament::BotId;
use crate::tournament::plan::Plan;
use crate::tournament::stage::{Stage, StageResults};

/// Everything that the ratings depend on.
pub struct RatingInput {
    /// The bots that get a rating, sorted by id.
    pub(super) bots: Vec<BotId>,
    /// The number of unrated opponents. In `pairs`, their indexes follow those of `bots`.
    opponents: usize,
    pairs: Vec<PairResults>,
    cut: usize,
}

impl RatingInput {
    /// Uses every match of `stages`, without the disqualified bots. No bot is rated if the last
    /// stage is solo, or ranks by score.
    pub(super) fn new(plan: &Plan, stages: &[StageResults<'_>], cut: usize) -> Self {
        let is_rated = |stage: &Stage| !stage.is_solo() && !stage.scoring.is_by_score();
        let last = stages.last().filter(|last| is_rated(last.stage));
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

    /// A hash of the input. Inputs with the same fingerprint have the same ratings.
    pub fn fingerprint(&self) -> String {
        let mut numbers = vec![
            self.bots.len() as u64,
            self.opponents as u64,
            self.cut as u64,
        ];
        for pair in &self.pairs {
            numbers.extend([
                pair.a as u64,
                pair.b as u64,
                pair.weight.to_bits(),
                pair.a_points.to_bits(),
            ]);
        }
        let bytes = Vec::from_iter(numbers.into_iter().flat_map(u64::to_le_bytes));
        blake3::hash(&bytes).to_string()
    }

    /// Fits the ratings, which takes cubic time in the number of bots.
    pub fn fit(&self) -> Vec<Rating> {
        ratings::fit_first(
            self.bots.len(),
            self.bots.len() + self.opponents,
            &self.pairs,
            self.cut,
        )
    }
}
