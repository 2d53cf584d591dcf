//! What the bracket formats share: extra matches for a tied series, and ranking by how far a bot
//! came.

use std::cmp::Reverse;

use super::StageToml;
use crate::error::Result;
use crate::tournament::BotId;
use crate::tournament::stage::{
    BotStatus, Criterion, RankedBot, Separation, SeriesResults, SettingRange, StageResults,
};

const DEFAULT_EXTRA_MATCHES: usize = 3;

pub fn read_extra_matches(written: &StageToml<'_>) -> Result<usize> {
    Ok(written
        .get("extra_matches")?
        .unwrap_or(DEFAULT_EXTRA_MATCHES))
}

pub fn extra_matches_bound(extra_matches: usize) -> SettingRange {
    SettingRange::new("extra_matches", extra_matches, 0..=100)
}

/// The last series that a bot was drawn in.
pub struct LastSeries<'r, 'a> {
    /// The index of its round.
    pub round: usize,
    pub series: &'r SeriesResults<'a>,
    /// The bot's place in the series, from 0. It is 0 for every bot while the series is unfinished.
    pub place: usize,
}

/// Ranks the field by each bot's last series, and then by seed. `judge` gives a sort key, of which
/// higher is better, and the bot's status.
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
    if results.stage.scoring.is_by_score() {
        points = results.score_points();
    }

    let mut rows = Vec::new();
    for (seed, &bot) in results.field.iter().enumerate() {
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
        let (progress, status) = judged.unzip();
        let ranked = RankedBot {
            bot,
            points: points[bot],
            values: vec![Some(seed as f64 + 1.0)],
            below: None,
            status,
        };
        rows.push((progress, ranked));
    }
    // The sort is stable, so bots that came equally far stay in seed order.
    rows.sort_by_key(|&(progress, _)| Reverse(progress));

    let (progress, mut order): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let seed_of = |ranked: &RankedBot| ranked.values[0].unwrap_or_default();
    for index in 1..order.len() {
        if progress[index - 1] == progress[index] {
            order[index].below = Some(Separation {
                by: Criterion::Seed,
                upper: seed_of(&order[index - 1]),
                lower: seed_of(&order[index]),
            });
        }
    }
    order
}

/// The seeds, from 0, of a series' bots in the order in which they finished.
pub fn finish(series: &SeriesResults<'_>, field: &[BotId]) -> Vec<usize> {
    series
        .finish()
        .into_iter()
        .filter_map(|bot| field.iter().position(|&it| it == bot))
        .collect()
}
