//! The ranking of the bots in a stage, and the sums that explain it.

use serde::Serialize;

use super::{BotStatus, Criterion, MatchStatus, SeriesResults, StageResults};
use crate::text;
use crate::tournament::BotId;

/// One bot's row in a stage's ranking.
#[derive(Debug, Clone)]
pub struct RankedBot {
    pub bot: BotId,
    pub points: f64,
    /// Its value in each of its format's criteria.
    pub values: Vec<Option<f64>>,
    /// What put it below the previous bot, if they were tied.
    pub below: Option<Separation>,
    /// How far it came, where its points do not show that.
    pub status: Option<BotStatus>,
}

/// The criterion that separates two neighbours, and their values in it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Separation {
    pub by: Criterion,
    pub upper: f64,
    pub lower: f64,
}

impl Separation {
    /// The first of `criteria` in which two bots with the same points differ.
    pub fn between(upper: &RankedBot, lower: &RankedBot, criteria: &[Criterion]) -> Option<Self> {
        let differ = |a: f64, b: f64| round_to(a, 6) != round_to(b, 6);
        if differ(upper.points, lower.points) {
            return None;
        }
        let values = upper.values.iter().zip(&lower.values);
        for (&by, values) in criteria.iter().zip(values) {
            if let (&Some(upper), &Some(lower)) = values
                && differ(upper, lower)
            {
                return Some(Self { by, upper, lower });
            }
        }
        None
    }
}

/// A bot's points, or its value in one tie-break.
#[derive(Debug, Serialize)]
pub struct ExplainedSum {
    pub name: Criterion,
    pub value: f64,
    /// The bots that were still tied with it when this criterion was applied.
    pub level_with: Vec<String>,
    pub terms: Vec<SumTerm>,
}

/// What one round or opponent adds to a sum.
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
    /// The current ranking of the stage's bots, best first, with disqualified bots last.
    pub fn order(&self) -> Vec<RankedBot> {
        let mut order = self.stage.format.rank(self);
        let mut above = None;
        let mut follows_disqualified = false;
        for index in 0..order.len() {
            if let Some(ruling) = self.entrants[order[index].bot].disqualification {
                order[index].status = Some(BotStatus::Disqualified { ruling });
                order[index].below = None;
                follows_disqualified = true;
                continue;
            }
            // The bot's upper neighbour moves to the bottom, so compare it with its new neighbour.
            if follows_disqualified && order[index].below.is_some() {
                let criteria = self.stage.format.criteria(self.stage);
                order[index].below = above
                    .and_then(|above| Separation::between(&order[above], &order[index], &criteria));
            }
            above = Some(index);
            follows_disqualified = false;
        }
        order.sort_by_key(|ranked| self.is_disqualified(ranked.bot));
        order
    }

    /// The sums of a bot whose points are those of its matches, and whose criteria have no terms.
    pub fn plain_sums(&self, ranked: &RankedBot) -> Vec<ExplainedSum> {
        let mut sums = vec![self.points_sum(ranked, |series, index| series.points[index])];
        let criteria = self.stage.format.criteria(self.stage);
        for (name, &value) in criteria.into_iter().zip(ranked.values.iter().flatten()) {
            sums.push(ExplainedSum {
                name,
                value,
                level_with: Vec::new(),
                terms: Vec::new(),
            });
        }
        sums
    }

    /// A bot's points, series by series. `score` gives the points of the bot at an index in a
    /// series.
    pub fn points_sum(
        &self,
        ranked: &RankedBot,
        score: impl Fn(&SeriesResults<'_>, usize) -> f64,
    ) -> ExplainedSum {
        if self.stage.scoring.is_by_score() {
            return self.mean_score_sum(ranked);
        }
        let bot = ranked.bot;
        let term = |(round, series): (usize, &SeriesResults<'_>)| {
            let value = score(series, series.bots.iter().position(|&it| it == bot)?);
            let why = if !series.is_bye() {
                describe_matches(series, bot)
            } else if value > 0.0 {
                "a bye, which scores as if every match were won".into()
            } else {
                "a bye".into()
            };
            Some(SumTerm {
                round: round + 1,
                opponent: self.opponents_in(series, bot),
                value: round_to(value, 6),
                cut: false,
                why,
            })
        };
        let terms = self.series_by_round().filter_map(term).collect();
        ExplainedSum {
            name: Criterion::Points,
            value: round_to(ranked.points, 6),
            level_with: Vec::new(),
            terms,
        }
    }

    /// The names of the other bots in a series, if there are any.
    pub(super) fn opponents_in(&self, series: &SeriesResults<'_>, bot: BotId) -> Option<String> {
        let others = series.bots.iter().filter(|&&other| other != bot);
        let names = Vec::from_iter(others.map(|&other| self.entrants[other].name));
        (!names.is_empty()).then(|| names.join(", "))
    }
}

fn describe_matches(series: &SeriesResults<'_>, bot: BotId) -> String {
    let results = series.matches.iter().map(|entry| {
        let result = match entry.place_of(bot) {
            None if entry.status == MatchStatus::Void => "void".into(),
            None => "not played yet".into(),
            Some(_) if entry.is_won_by(bot) => "won".into(),
            Some(1) => "drawn".into(),
            Some(place) if entry.seats.len() > 2 => format!("place {place}"),
            Some(_) => "lost".into(),
        };
        match entry.ruling {
            Some(ruling) => format!("{} {result} (ruling {ruling})", entry.id),
            None => format!("{} {result}", entry.id),
        }
    });
    text::list(results, 12)
}

/// Rounds to this many decimals. Adding zero turns a result of -0 into 0.
pub fn round_to(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}
