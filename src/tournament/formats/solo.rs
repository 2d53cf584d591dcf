//! The solo format: every bot plays the same levels alone.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{FormatSettings, StageToml};
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, DrawnSeries, FormatKind, NextDraw, RankedBot, Separation, SeriesResults, Stage,
    StageFormat, StageResults,
};

use crate::tournament::tiebreak::Tiebreak;

const CRITERIA: [Criterion; 3] = [
    Criterion::Score,
    Criterion::Turns,
    Criterion::Tiebreak(Tiebreak::Lot),
];

#[derive(Debug, Serialize, Deserialize)]
pub struct Solo {}

impl FormatSettings for Solo {
    const KIND: &'static FormatKind = &FormatKind {
        name: "solo",
        noun: "solo",
        keys: &[],
        seats: 1..=1,
        default_matches: |_| 10,
        lists_byes: false,
        shares_seeds: true,
        admits: true,
    };

    fn read(_written: &StageToml<'_>, _seats: usize) -> Result<Self> {
        Ok(Self {})
    }
}

impl StageFormat for Solo {
    fn series_count(&self, _stage: &Stage, field: usize) -> usize {
        field
    }

    fn draw<'s>(&'s self, so_far: &'s StageResults<'_>, _field: &'s [BotId]) -> NextDraw<'s> {
        let round = |bots: &[BotId]| bots.iter().map(|&bot| DrawnSeries::of(vec![bot])).collect();
        NextDraw::Schedule(so_far.arrivals().map(round).collect())
    }

    fn criteria(&self) -> Vec<Criterion> {
        CRITERIA.into()
    }

    /// Ranks by wins, then by score, then by the fewest turns, and last by the random tie-break.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        let mut totals = Vec::from_iter(
            results
                .series()
                .map(|series| SoloTotals::of(results, series)),
        );
        totals.sort_by(SoloTotals::best_first);

        let mut order = Vec::from_iter(totals.iter().map(SoloTotals::ranked));
        for index in 1..order.len() {
            order[index].below = Separation::between(&order[index - 1], &order[index], &CRITERIA);
        }
        order
    }
}

/// One bot's totals over its matches.
struct SoloTotals {
    bot: BotId,
    wins: f64,
    score: f64,
    turns: f64,
    lot: usize,
}

impl SoloTotals {
    fn of(results: &StageResults<'_>, series: &SeriesResults<'_>) -> Self {
        let bot = series.bots[0];
        let mut totals = Self {
            bot,
            wins: series.points[0],
            score: 0.0,
            turns: 0.0,
            lot: results.entrants[bot].lot,
        };
        let counted = series.matches.iter().filter(|it| it.places().is_some());
        for seat in counted.filter_map(|it| it.record?.seats.first()) {
            totals.score += seat.score;
            totals.turns += seat.usage.turns as f64;
        }
        totals
    }

    fn best_first(a: &Self, b: &Self) -> Ordering {
        b.wins
            .total_cmp(&a.wins)
            .then(b.score.total_cmp(&a.score))
            .then(a.turns.total_cmp(&b.turns))
            .then(a.lot.cmp(&b.lot))
    }

    fn ranked(&self) -> RankedBot {
        RankedBot {
            bot: self.bot,
            points: self.wins,
            values: vec![Some(self.score), Some(self.turns), Some(self.lot as f64)],
            below: None,
            status: None,
        }
    }
}
