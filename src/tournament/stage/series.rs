//! The results of one series, and of each of its matches.

use super::{CountedScore, Stage, round_to};
use crate::games::place_points;
use crate::stats::mean::SetTotal;
use crate::tournament::summary::MatchSummary;
use crate::tournament::{BotId, MatchId};

pub struct SeriesResults<'a> {
    /// The id of its first match, as drawn.
    pub id: MatchId,
    /// The bots in the seat order of that match. In a bracket, that is seed order.
    pub bots: Vec<BotId>,
    pub third_place: bool,
    /// How many of the bots advance, if the stage has a bracket.
    pub going_on: Option<usize>,
    /// The matches that count, and those that are certain to be needed.
    pub matches: Vec<MatchResult<'a>>,
    /// The points of each of `bots` from these matches.
    pub points: Vec<f64>,
    /// In a stage that ranks by score, the total merit of each of `bots`. It outranks `points`.
    pub merits: Option<Vec<f64>>,
    pub complete: bool,
    /// Whether a ruling has changed a result that this series of a bracket was drawn from.
    pub flagged: bool,
}

pub struct MatchResult<'a> {
    pub id: MatchId,
    pub seats: Vec<BotId>,
    pub record: Option<&'a MatchSummary>,
    pub status: MatchStatus,
    /// The number of the ruling that applies to the match.
    pub ruling: Option<usize>,
    /// The bot that a ruling made the winner, unless it had won anyway.
    pub awarded_to: Option<BotId>,
    /// What each seat's score counts as. It is empty unless the stage counts scores.
    pub scores: Vec<Option<CountedScore>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MatchStatus {
    Pending,
    Void,
    /// The place of each seat, after rulings.
    Places(Vec<usize>),
}

impl MatchResult<'_> {
    pub fn places(&self) -> Option<&[usize]> {
        match &self.status {
            MatchStatus::Places(places) => Some(places),
            _ => None,
        }
    }

    pub fn seat_of(&self, bot: BotId) -> Option<usize> {
        self.seats.iter().position(|&seated| seated == bot)
    }

    pub fn place_of(&self, bot: BotId) -> Option<usize> {
        self.places()?.get(self.seat_of(bot)?).copied()
    }

    /// The points that `bot` scored. A match without a result gives none.
    pub fn points_of(&self, bot: BotId) -> f64 {
        let seat = self.seat_of(bot);
        self.places()
            .zip(seat)
            .map_or(0.0, |(places, seat)| place_points(places, seat))
    }

    pub fn score_of(&self, bot: BotId) -> Option<CountedScore> {
        *self.scores.get(self.seat_of(bot)?)?
    }

    /// What the match adds to the total of `bot` in its series: its score or its points.
    pub fn gain_of(&self, bot: BotId, stage: &Stage) -> f64 {
        if stage.scoring.is_by_score() {
            self.score_of(bot).map_or(0.0, |counted| counted.score)
        } else {
            self.points_of(bot)
        }
    }

    /// Whether `bot` won outright, without sharing first place.
    pub fn is_won_by(&self, bot: BotId) -> bool {
        self.place_of(bot) == Some(1)
            && self
                .places()
                .is_some_and(|places| places.iter().filter(|&&place| place == 1).count() == 1)
    }
}

impl SeriesResults<'_> {
    pub fn is_bye(&self) -> bool {
        self.matches.is_empty() && self.bots.len() == 1
    }

    /// The bots in finishing order. Tied bots keep their order in `bots`.
    pub fn finish(&self) -> Vec<BotId> {
        self.order().into_iter().map(|at| self.bots[at]).collect()
    }

    /// The indexes of the bots in finishing order.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.bots.len()).collect();
        order.sort_by(|&a, &b| {
            let by_points = self.comparable_points(b).cmp(&self.comparable_points(a));
            self.merit(b).total_cmp(&self.merit(a)).then(by_points)
        });
        order
    }

    fn merit(&self, at: usize) -> f64 {
        let merits = self.merits.as_ref();
        merits.map_or(0.0, |merits| round_to(merits[at], 6))
    }

    /// The sum of the counted scores of `bot`.
    pub fn scores_of(&self, bot: BotId) -> SetTotal {
        let mut sum = SetTotal::default();
        for counted in self.matches.iter().filter_map(|it| it.score_of(bot)) {
            sum.add(SetTotal::of(counted.score));
        }
        sum
    }

    /// The total of each bot, as it is shown: its score or its points.
    pub fn totals(&self, stage: &Stage) -> Vec<f64> {
        match &self.merits {
            Some(merits) => merits.iter().map(|&it| stage.better().merit(it)).collect(),
            None => self.points.clone(),
        }
    }

    /// The points of the bot at index `at`, in [`comparable`] form.
    pub fn comparable_points(&self, at: usize) -> i64 {
        comparable(self.points[at])
    }

    /// The lead of the last bot that would advance over the first that would not.
    pub fn margin(&self, going_on: usize) -> f64 {
        let order = self.order();
        let [upper, lower] = [order[going_on - 1], order[going_on]];
        if self.merit(upper) == self.merit(lower) {
            (self.points[upper] - self.points[lower]).abs()
        } else {
            self.merit(upper) - self.merit(lower)
        }
    }
}

/// Points in whole millionths, so that sums which differ only by rounding errors compare equal.
pub fn comparable(points: f64) -> i64 {
    (points * 1e6).round() as i64
}
