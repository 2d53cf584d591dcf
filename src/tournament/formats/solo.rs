//! Every bot plays the same levels alone.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{FormatSettings, StageToml};
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::stage::{
    Criterion, DrawnSeries, FormatKind, NextDraw, RankedBot, Separation, SeriesResults, Stage,
    StageFormat, StageResults,
};
use crate::tournament::summary::SeatSummary;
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
        usual_matches: |_| 10,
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
        let (first, late) = so_far.first_and_late();
        let round = |bots: &[BotId]| bots.iter().map(|&bot| DrawnSeries::of(vec![bot])).collect();
        NextDraw::Schedule(
            [first]
                .into_iter()
                .chain(late.chunks(1))
                .map(round)
                .collect(),
        )
    }

    fn criteria(&self) -> Vec<Criterion> {
        CRITERIA.into()
    }

    /// By wins, then score, then the fewest turns.
    fn rank(&self, results: &StageResults<'_>) -> Vec<RankedBot> {
        let totals = |series: &SeriesResults<'_>| {
            let records = || {
                series
                    .matches
                    .iter()
                    .filter(|it| it.places().is_some())
                    .filter_map(|it| it.record?.seats.first())
            };
            let total = |of: fn(&SeatSummary) -> f64| records().fold(0.0, |sum, it| sum + of(it));
            let bot = series.bots[0];
            let turns = total(|it| it.usage.turns as f64);
            (
                bot,
                [
                    series.points[0],
                    total(|it| it.score),
                    -turns,
                    -(results.entrants[bot].lot as f64),
                ],
            )
        };
        let mut lines: Vec<(BotId, [f64; 4])> = results.series().map(totals).collect();
        lines.sort_by(|a, b| {
            b.1.iter()
                .zip(a.1)
                .map(|(b, a)| b.total_cmp(&a))
                .find(|it| it.is_ne())
                .unwrap_or(Ordering::Equal)
        });
        let placed = |(bot, merit): (BotId, [f64; 4])| {
            let values = vec![Some(merit[1]), Some(merit[2].abs()), Some(merit[3].abs())];
            RankedBot {
                bot,
                points: merit[0],
                values,
                below: None,
                status: None,
            }
        };
        let mut order: Vec<RankedBot> = lines.into_iter().map(placed).collect();
        for at in 1..order.len() {
            order[at].below = Separation::between(&order[at - 1], &order[at], &CRITERIA);
        }
        order
    }
}
