//! The results of one series, and of each of its matches.

use std::cmp::Reverse;

use crate::games::place_points;
use crate::tournament::summary::MatchSummary;
use crate::tournament::{BotId, MatchId};

pub struct SeriesResults<'a> {
    /// Its first match, as drawn.
    pub id: MatchId,
    /// In the seats of that match; in a bracket, that is by seed.
    pub bots: Vec<BotId>,
    pub third_place: bool,
    /// How many of them go on, if the stage has a bracket.
    pub going_on: Option<usize>,
    /// Those that count, and those that are certain to be needed.
    pub matches: Vec<MatchResult<'a>>,
    /// What each of `bots` has from its matches.
    pub points: Vec<f64>,
    pub complete: bool,
    /// Whether a ruling has changed a result that this series of a bracket was drawn from.
    pub flagged: bool,
}

pub struct MatchResult<'a> {
    pub id: MatchId,
    pub seats: Vec<BotId>,
    pub record: Option<&'a MatchSummary>,
    pub status: MatchStatus,
    /// The number of the ruling that it stands under.
    pub ruling: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MatchStatus {
    Pending,
    Void,
    /// By seat, after rulings.
    Places(Vec<usize>),
}

impl MatchResult<'_> {
    pub fn places(&self) -> Option<&[usize]> {
        match &self.status {
            MatchStatus::Places(places) => Some(places),
            _ => None,
        }
    }

    pub fn place_of(&self, bot: BotId) -> Option<usize> {
        self.places()?
            .get(self.seats.iter().position(|&it| it == bot)?)
            .copied()
    }

    /// What `bot` took from it: nothing unless it has a result.
    pub fn points_of(&self, bot: BotId) -> f64 {
        let seat = self.seats.iter().position(|&it| it == bot);
        self.places()
            .zip(seat)
            .map_or(0.0, |(places, seat)| place_points(places, seat))
    }

    /// Whether it is a win for `bot`: first place, and not shared.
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

    /// Its bots by their points, and level ones by their order in `bots`.
    pub fn finish(&self) -> Vec<BotId> {
        let mut order: Vec<usize> = (0..self.bots.len()).collect();
        order.sort_by_key(|&at| Reverse(self.merit(at)));
        order.into_iter().map(|at| self.bots[at]).collect()
    }

    /// The points of the bot at `at`, in a form that can be compared.
    pub fn merit(&self, at: usize) -> i64 {
        (self.points[at] * 1e6).round() as i64
    }

    /// The lead of the last bot that would go on over the first that would not.
    pub fn margin(&self, going_on: usize) -> f64 {
        let mut points = self.points.clone();
        points.sort_by(|a, b| b.total_cmp(a));
        points[going_on - 1] - points[going_on]
    }
}
