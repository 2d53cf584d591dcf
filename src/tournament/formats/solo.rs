//! The solo format: every bot plays the same levels alone.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::points::Points;
use super::{FormatSettings, StageToml};
use crate::error::Result;
use crate::games::Better;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, DrawnSeries, FormatKind, NextDraw, RankedBot, Scoring, Separation, SeriesResults,
    Stage, StageFormat, StageResults,
};

use crate::tournament::tiebreak::{PairingSystem, Tiebreak};

const SCORE_TIEBREAKS: [Tiebreak; 3] = [Tiebreak::MatchWins, Tiebreak::FewestFaults, Tiebreak::Lot];

#[derive(Debug, Serialize, Deserialize)]
pub struct Solo {}

impl FormatSettings for Solo {
    const KIND: &'static FormatKind = &FormatKind {
        name: "solo",
        noun: "solo",
        keys: &[],
        scorings: &[Scoring::Match, Scoring::Score, Scoring::Relative],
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

    fn criteria(&self, stage: &Stage) -> Vec<Criterion> {
        if stage.scoring.is_by_score() {
            return Points::with(&SCORE_TIEBREAKS).criteria();
        }
        vec![
            Criterion::Score(stage.game_better),
            Criterion::Turns,
            Criterion::Tiebreak(Tiebreak::Lot),
        ]
    }

    /// Ranks by score if the stage says so. Otherwise it ranks by wins, then by score, then by the
    /// fewest turns, and last by the random tie-break.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        if results.stage.scoring.is_by_score() {
            let points = Points::with(&SCORE_TIEBREAKS);
            return points.of(results, PairingSystem::RoundRobin).rank();
        }
        let mut totals = Vec::from_iter(
            results
                .series()
                .map(|series| SoloTotals::of(results, series)),
        );
        totals.sort_by(|a, b| SoloTotals::best_first(a, b, results.stage.game_better));

        let criteria = self.criteria(results.stage);
        let mut order = Vec::from_iter(totals.iter().map(SoloTotals::ranked));
        for index in 1..order.len() {
            order[index].below = Separation::between(&order[index - 1], &order[index], &criteria);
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
        if results.stage.counts_scores() {
            totals.score = series.scores_of(bot).total;
        }
        totals
    }

    fn best_first(a: &Self, b: &Self, better: Better) -> Ordering {
        b.wins
            .total_cmp(&a.wins)
            .then(better.merit(b.score).total_cmp(&better.merit(a.score)))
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
