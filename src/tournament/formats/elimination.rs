//! What the formats with a bracket share: their level series, and ranking by how far a bot came.

use std::cmp::Reverse;

use super::StageToml;
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::stage::{
    BotStatus, Criterion, RankedBot, Separation, SeriesResults, SettingRange, StageResults,
};

pub fn read_extra_matches(written: &StageToml<'_>) -> Result<usize> {
    Ok(written.get("extra_matches")?.unwrap_or(3))
}

pub fn extra_matches_bound(extra_matches: usize) -> SettingRange {
    ("extra_matches", extra_matches, 0..=100)
}

/// The last series that a bot was drawn in.
pub struct LastSeries<'r, 'a> {
    /// The index of its round.
    pub round: usize,
    pub series: &'r SeriesResults<'a>,
    /// The bot's, from 0, which it also is for all while the series is open.
    pub place: usize,
}

/// The field by the merit that `judge` finds in each bot's last series, more being better, and then by seed.
/// It also puts that in words.
pub fn rank<M: Ord + Copy>(
    results: &StageResults<'_>,
    judge: impl Fn(LastSeries<'_, '_>) -> (M, BotStatus),
) -> Vec<RankedBot> {
    let mut points = vec![0.0; results.entrants.len()];
    let mut last = vec![None; results.entrants.len()];
    for (round, series) in results.series_by_round() {
        for (&bot, &own) in series.bots.iter().zip(&series.points) {
            points[bot] += own;
            last[bot] = Some((round, series));
        }
    }
    let progress = |(seed, &bot): (usize, &BotId)| {
        let judged = last[bot].map(|(round, series)| {
            let place = series
                .finish()
                .iter()
                .position(|&it| it == bot)
                .filter(|_| series.complete);
            judge(LastSeries {
                round,
                series,
                place: place.unwrap_or(0),
            })
        });
        let (merit, status) = judged.unzip();
        let values = vec![Some(seed as f64 + 1.0)];
        (
            Reverse(merit),
            RankedBot {
                bot,
                points: points[bot],
                values,
                below: None,
                status,
            },
        )
    };
    let mut lines: Vec<_> = results.field.iter().enumerate().map(progress).collect();
    lines.sort_by_key(|(merit, _)| *merit);
    for at in 1..lines.len() {
        let [upper, lower] = [at - 1, at].map(|at| lines[at].1.values[0].unwrap_or_default());
        lines[at].1.below = (lines[at - 1].0 == lines[at].0).then_some(Separation {
            by: Criterion::Seed,
            upper,
            lower,
        });
    }
    lines.into_iter().map(|(_, placed)| placed).collect()
}

/// The seeds, from 0, of a series' bots in the order in which they finished.
pub fn finish(series: &SeriesResults<'_>, field: &[BotId]) -> Vec<usize> {
    series
        .finish()
        .into_iter()
        .filter_map(|bot| field.iter().position(|&it| it == bot))
        .collect()
}
