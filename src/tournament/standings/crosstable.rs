//! The cross table: the results of each pair of bots against each other.

use std::collections::BTreeMap;

use super::{StandingsRow, all_opponents, duplicate, only_opponents};
use crate::games::{Better, duel};
use crate::stats::mean::SetTotal;
use crate::stats::ratings::PairResults;
use crate::tournament::BotId;
use crate::tournament::stage::{MatchResult, Scoring, StageResults};

/// The rows of a table against one another, and against the opponents.
pub struct CrossTable<'s> {
    pub rows: &'s [StandingsRow],
    /// The rows that are also columns. That is all of them, unless they only ever play the
    /// opponents.
    pub rivals: &'s [StandingsRow],
    pub opponents: Vec<(BotId, &'s str)>,
    pub meetings: Meetings,
    /// If the first stage in which bots meet ranks by score, the table shows scores.
    pub scores: Option<ScoresAgainst>,
}

impl<'s> CrossTable<'s> {
    pub fn new(rows: &'s [StandingsRow], stages: &[StageResults<'s>]) -> Self {
        let bots_meet = stages.iter().any(|results| results.opponents.is_empty());
        let rivals = if bots_meet { rows } else { &[] };
        let unranked = if bots_meet {
            only_opponents(stages)
        } else {
            all_opponents(stages)
        };
        let opponents = unranked
            .into_iter()
            .map(|bot| (bot, stages[0].entrants[bot].name))
            .collect();
        Self {
            rows,
            rivals,
            opponents,
            meetings: Meetings::of(stages),
            scores: ScoresAgainst::of(stages),
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = BotId> {
        self.rivals
            .iter()
            .map(|row| row.bot)
            .chain(self.opponents.iter().map(|&(bot, _)| bot))
    }
}

/// Each bot's scores in the matches that it shared with each other bot.
pub struct ScoresAgainst {
    pub better: Better,
    totals: BTreeMap<(BotId, BotId), SetTotal>,
}

impl ScoresAgainst {
    fn of(stages: &[StageResults<'_>]) -> Option<Self> {
        let first = stages.iter().find(|results| !results.stage.is_solo())?;
        let mut scores = Self {
            better: first.ranks_by_score()?,
            totals: BTreeMap::new(),
        };
        let by_score = stages
            .iter()
            .filter(|it| it.stage.scoring == Scoring::Score);
        for result in by_score.flat_map(StageResults::matches) {
            scores.add(result);
        }
        Some(scores)
    }

    fn add(&mut self, result: &MatchResult<'_>) {
        for &bot in &result.seats {
            let Some(counted) = result.score_of(bot) else {
                continue;
            };
            for &other in result.seats.iter().filter(|&&other| other != bot) {
                let total = self.totals.entry((bot, other)).or_default();
                total.add(SetTotal::of(counted.score));
            }
        }
    }

    /// The mean score of `bot` against `other`, and the number of matches that it is from.
    pub fn between(&self, bot: BotId, other: BotId) -> Option<(f64, usize)> {
        let total = self.totals.get(&(bot, other))?;
        Some((total.mean()?, total.matches))
    }

    /// The lowest and the highest of all the means.
    pub fn range(&self) -> [f64; 2] {
        let means = || self.totals.values().filter_map(|total| total.mean());
        [
            means().fold(f64::MAX, f64::min),
            means().fold(f64::MIN, f64::max),
        ]
    }
}

/// The totals of each pair of bots that met. The key has the lower id first.
#[derive(Default)]
pub struct Meetings(BTreeMap<(BotId, BotId), PairTotals>);

#[derive(Clone, Copy, Default)]
struct PairTotals {
    matches: usize,
    /// The points of the bot with the lower id.
    points: f64,
    /// `matches` and `points` again, with a match at a larger table counting for less, because its
    /// pairwise results are not independent.
    weight: f64,
    weighted_points: f64,
}

impl Meetings {
    /// Sums the matches that were really played and that count. A forfeit says nothing about
    /// strength.
    pub fn of(stages: &[StageResults<'_>]) -> Self {
        let mut meetings = Self::default();
        for results in stages {
            let weight = duplicate::match_weight(results);
            for entry in results.matches().filter(|it| it.record.is_some()) {
                if let Some(places) = entry.places() {
                    meetings.add_match(&entry.seats, places, weight);
                }
            }
        }
        meetings
    }

    fn add_match(&mut self, seats: &[BotId], places: &[usize], match_weight: f64) {
        let weight = match_weight * 2.0 / places.len() as f64;
        for (&bot, place) in seats.iter().zip(places) {
            for (&other, other_place) in seats.iter().zip(places) {
                if bot < other {
                    let points = duel(place, other_place);
                    let totals = self.0.entry((bot, other)).or_default();
                    totals.matches += 1;
                    totals.points += points;
                    totals.weight += weight;
                    totals.weighted_points += weight * points;
                }
            }
        }
    }

    /// The results among `bots`, with each bot given as its index in that list.
    pub fn pairs(&self, bots: &[BotId]) -> Vec<PairResults> {
        let places: BTreeMap<&BotId, usize> = bots.iter().zip(0..).collect();
        let index_of = |bot| places.get(bot).copied();
        self.0
            .iter()
            .filter_map(|((a, b), totals)| {
                Some(PairResults {
                    a: index_of(a)?,
                    b: index_of(b)?,
                    weight: totals.weight,
                    a_points: totals.weighted_points,
                })
            })
            .collect()
    }

    /// The points that `bot` scored against `other`, and their number of matches, if they met.
    pub fn between(&self, bot: BotId, other: BotId) -> Option<(f64, usize)> {
        let totals = self.0.get(&(bot.min(other), bot.max(other)))?;
        let points = if bot < other {
            totals.points
        } else {
            totals.matches as f64 - totals.points
        };
        Some((points, totals.matches))
    }

    /// The matrix of each bot's mean score against each other bot.
    pub fn scores(&self, bots: &[BotId]) -> Vec<Vec<Option<f64>>> {
        let mean_score = |bot: BotId, other: BotId| {
            let (points, matches) = self.between(bot, other)?;
            Some(points / matches as f64)
        };
        let row = |&bot: &BotId| bots.iter().map(|&other| mean_score(bot, other)).collect();
        bots.iter().map(row).collect()
    }
}
