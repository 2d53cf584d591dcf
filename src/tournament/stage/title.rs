//! Who has won a bracket, and each of its series. A disqualified bot wins neither.

use super::{BotStatus, RoundName, SeriesResults, StageResults};
use crate::tournament::BotId;

/// The state of a bracket's championship.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BracketTitle {
    Undecided,
    WonBy(BotId),
    /// Disqualifications have left the final without a winner.
    Vacant,
}

impl StageResults<'_> {
    /// The title of a stage that has a bracket.
    pub fn title(&self) -> BracketTitle {
        // A double elimination may still draw a reset, which cannot change this.
        let finalists = self.finalists();
        if !finalists.is_empty() && finalists.iter().all(|&bot| self.is_disqualified(bot)) {
            return BracketTitle::Vacant;
        }
        if !self.complete {
            return BracketTitle::Undecided;
        }
        let mut order = self.order().into_iter();
        match order.find(|ranked| ranked.status == Some(BotStatus::Champion)) {
            Some(ranked) => BracketTitle::WonBy(ranked.bot),
            None => BracketTitle::Vacant,
        }
    }

    /// The bots in the final, once it is drawn.
    pub fn finalists(&self) -> &[BotId] {
        let is_final = |&(round, series): &(usize, &SeriesResults<'_>)| {
            let name = self.series_name(round, series);
            matches!(name, RoundName::Final | RoundName::GrandFinal)
        };
        match self.series_by_round().find(is_final) {
            Some((_, series)) => &series.bots,
            None => &[],
        }
    }

    /// The best `count` bots of a complete series, without any that are disqualified.
    pub fn winners_of(&self, series: &SeriesResults<'_>, count: usize) -> Vec<BotId> {
        if !series.complete {
            return Vec::new();
        }
        let best = series.finish().into_iter().take(count);
        best.filter(|&bot| !self.is_disqualified(bot)).collect()
    }
}
