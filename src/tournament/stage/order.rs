//! The order of the bots in a stage, and the sums that explain it.

use serde::Serialize;

use super::{BotStatus, Criterion, MatchStatus, SeriesResults, StageResults};
use crate::text;
use crate::tournament::BotId;

/// One bot's line in a stage's order.
#[derive(Debug, Clone)]
pub struct RankedBot {
    pub bot: BotId,
    pub points: f64,
    /// Its value in each of its format's criteria.
    pub values: Vec<Option<f64>>,
    /// What put it below the bot above it, if they were level.
    pub below: Option<Separation>,
    /// How it fared, where points do not say: "champion", "disqualified".
    pub status: Option<BotStatus>,
}

/// The criterion that parts two neighbours, and their values in it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Separation {
    pub by: Criterion,
    pub upper: f64,
    pub lower: f64,
}

impl Separation {
    /// The first of `criteria` in which two bots with the same points differ.
    pub fn between(upper: &RankedBot, lower: &RankedBot, criteria: &[Criterion]) -> Option<Self> {
        let values = criteria.iter().zip(upper.values.iter().zip(&lower.values));
        let mut partings = values.filter_map(|(&by, (&upper, &lower))| {
            Some(Self {
                by,
                upper: upper?,
                lower: lower?,
            })
        });
        let differ = |a: f64, b: f64| round_to(a, 6) != round_to(b, 6);
        partings
            .find(|it| differ(it.upper, it.lower))
            .filter(|_| !differ(upper.points, lower.points))
    }
}

/// A bot's points, or its value in one tie-break.
#[derive(Debug, Serialize)]
pub struct ExplainedSum {
    pub name: Criterion,
    pub value: f64,
    /// The bots that were still level with it when this came to be applied.
    pub level_with: Vec<String>,
    pub terms: Vec<SumTerm>,
}

#[derive(Debug, Serialize)]
pub struct SumTerm {
    pub round: usize,
    pub opponent: Option<String>,
    pub value: f64,
    /// Whether it is left out of the sum.
    pub cut: bool,
    pub why: String,
}

impl StageResults<'_> {
    /// The stage's bots as they stand, best first, and the disqualified last.
    pub fn order(&self) -> Vec<RankedBot> {
        let mut order = self.stage.format.rank(self);
        let mut above = None;
        let mut is_gap = false;
        for at in 0..order.len() {
            if let Some(ruling) = self.entrants[order[at].bot].disqualification {
                order[at].status = Some(BotStatus::Disqualified { ruling });
                order[at].below = None;
                is_gap = true;
                continue;
            }
            // Its neighbour has gone to the bottom.
            if std::mem::take(&mut is_gap) && order[at].below.is_some() {
                let criteria = self.stage.format.criteria();
                order[at].below = above
                    .and_then(|above| Separation::between(&order[above], &order[at], &criteria));
            }
            above = Some(at);
        }
        order.sort_by_key(|placed| self.is_disqualified(placed.bot));
        order
    }

    /// The sums of a bot whose points are those of its matches, and whose criteria have no terms.
    pub fn plain_sums(&self, placed: &RankedBot) -> Vec<ExplainedSum> {
        let values = self
            .stage
            .format
            .criteria()
            .into_iter()
            .zip(placed.values.iter().flatten());
        let criteria = values.map(|(name, &value)| ExplainedSum {
            name,
            value,
            level_with: Vec::new(),
            terms: Vec::new(),
        });
        [self.points_sum(placed, |series, at| series.points[at])]
            .into_iter()
            .chain(criteria)
            .collect()
    }

    /// A bot's points, series by series. `score` is what the bot at a place in a series has from it.
    pub fn points_sum(
        &self,
        placed: &RankedBot,
        score: impl Fn(&SeriesResults<'_>, usize) -> f64,
    ) -> ExplainedSum {
        let bot = placed.bot;
        let term = |(round, series): (usize, &SeriesResults<'_>)| {
            let value = score(series, series.bots.iter().position(|&it| it == bot)?);
            let others = Vec::from_iter(
                series
                    .bots
                    .iter()
                    .filter(|&&it| it != bot)
                    .map(|&it| self.entrants[it].name),
            );
            let why = match series.is_bye() {
                true if value > 0.0 => "a bye, which scores a swept series".into(),
                true => "a bye".into(),
                false => matches_in_words(series, bot),
            };
            let opponent = (!others.is_empty()).then(|| others.join(", "));
            Some(SumTerm {
                round: round + 1,
                opponent,
                value: round_to(value, 6),
                cut: false,
                why,
            })
        };
        let terms = self.series_by_round().filter_map(term).collect();
        ExplainedSum {
            name: Criterion::Points,
            value: round_to(placed.points, 6),
            level_with: Vec::new(),
            terms,
        }
    }
}

fn matches_in_words(series: &SeriesResults<'_>, bot: BotId) -> String {
    let results = series.matches.iter().map(|entry| {
        let result = match entry.place_of(bot) {
            None if entry.status == MatchStatus::Void => "void".into(),
            None => "not played yet".into(),
            Some(_) if entry.is_won_by(bot) => "won".into(),
            Some(1) => "drawn".into(),
            Some(place) if entry.seats.len() > 2 => format!("place {place}"),
            Some(_) => "lost".into(),
        };
        format!(
            "{} {result}{}",
            entry.id,
            entry
                .ruling
                .map(|ruling| format!(" (ruling {ruling})"))
                .unwrap_or_default()
        )
    });
    text::list(results, 12)
}

/// Adding zero turns the -0 that rounding can give into 0.
pub fn round_to(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}
