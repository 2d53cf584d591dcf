//! Explains a bot's place among those that it is tied with, and computes the places that marks are
//! based on.

use serde::Serialize;

use super::StandingsRow;
use crate::text::number;
use crate::tournament::stage::{Criterion, RankedBot, Separation, StageResults, round_to};

/// What separates a bot from a tied neighbour: the one above it, or else the one below.
#[derive(Debug, Clone, Serialize)]
pub struct Decider {
    pub by: Criterion,
    pub neighbour: String,
    /// Whether this bot is the lower of the two.
    pub below: bool,
    pub own: f64,
    pub other: f64,
}

impl Decider {
    /// The decider of the bot at `index` in a stage's `order`.
    pub fn of(results: &StageResults<'_>, order: &[RankedBot], index: usize) -> Option<Self> {
        let (separation, neighbour) = match order[index].below {
            Some(separation) => (separation, index - 1),
            None => (order.get(index + 1)?.below?, index + 1),
        };
        let Separation { by, upper, lower } = separation;
        let below = neighbour < index;
        let own = if below { lower } else { upper };
        let other = if below { upper } else { lower };
        Some(Self {
            by,
            neighbour: results.entrants[order[neighbour].bot].name.into(),
            below,
            own: round_to(own, 6),
            other: round_to(other, 6),
        })
    }

    /// The short form, such as "buchholz 9 (above: 10)".
    pub fn brief(&self) -> String {
        let [own, other] = self.values();
        format!(
            "{} {own} ({}: {other})",
            self.by,
            if self.below { "above" } else { "below" }
        )
    }

    /// The long form, such as "below Owls on buchholz, 9 to 10".
    pub fn in_full(&self) -> String {
        let [own, other] = self.values();
        format!(
            "{} {} on {}, {own} to {other}",
            if self.below { "below" } else { "above" },
            self.neighbour,
            self.by
        )
    }

    /// The two values as text, with enough decimals to tell them apart.
    fn values(&self) -> [String; 2] {
        let short = [self.own, self.other].map(number);
        if short[0] == short[1] {
            [self.own, self.other].map(|it| it.to_string())
        } else {
            short
        }
    }

    /// Whether the bot is below its neighbour purely at random.
    fn is_below_at_random(&self, stage: u32) -> bool {
        self.below && self.by.is_random_in(stage)
    }
}

/// A bot's result in one stage.
#[derive(Debug, Clone, Serialize)]
pub struct InStage {
    pub stage: u32,
    pub rank: usize,
    pub points: f64,
    pub played: usize,
}

/// Sets each row's rank, place and percentile. Bots that are separated only at random share the
/// mean of their ranks as their place.
pub(super) fn number_rows(rows: &mut [StandingsRow]) {
    let share_a_place = |upper: &StandingsRow, lower: &StandingsRow| {
        lower.decider.as_ref().is_some_and(|decider| {
            decider.is_below_at_random(lower.stage) && decider.neighbour == upper.name
        })
    };
    let field = rows.len();
    let mut ranked = 0;
    for tied in rows.chunk_by_mut(share_a_place) {
        let place = ranked as f64 + (tied.len() + 1) as f64 / 2.0;
        for row in tied {
            ranked += 1;
            row.rank = ranked;
            row.place = place;
            row.percentile = round_to(100.0 * share_beaten(place, field), 2);
        }
    }
}

/// The share of a field of `field` bots that `place` beats: 1 for first place and 0 for last.
pub fn share_beaten(place: f64, field: usize) -> f64 {
    if field > 1 {
        (field as f64 - place) / (field - 1) as f64
    } else {
        1.0
    }
}
