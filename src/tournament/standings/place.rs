//! Why a bot stands where it does among those level with it, and the figures that a mark can rest on.

use serde::Serialize;

use super::StandingsRow;
use crate::text::number;
use crate::tournament::stage::{Criterion, RankedBot, Separation, StageResults, round_to};

/// What parts a bot from the neighbour that it was level with: the one above it, or else the one below.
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
    /// That of the bot at `at` in a stage's order.
    pub fn of(results: &StageResults<'_>, order: &[RankedBot], at: usize) -> Option<Self> {
        let (Separation { by, upper, lower }, neighbour) = match order[at].below {
            Some(parting) => (parting, at - 1),
            None => (order.get(at + 1)?.below?, at + 1),
        };
        let [own, other] = if neighbour < at {
            [lower, upper]
        } else {
            [upper, lower]
        }
        .map(|it| round_to(it, 6));
        Some(Self {
            by,
            neighbour: results.entrants[order[neighbour].bot].name.into(),
            below: neighbour < at,
            own,
            other,
        })
    }

    /// "buchholz 9 (above: 10)".
    pub fn brief(&self) -> String {
        let [own, other] = self.values();
        format!(
            "{} {own} ({}: {other})",
            self.by,
            if self.below { "above" } else { "below" }
        )
    }

    /// "below Owls on buchholz, 9 to 10".
    pub fn in_full(&self) -> String {
        let [own, other] = self.values();
        format!(
            "{} {} on {}, {own} to {other}",
            if self.below { "below" } else { "above" },
            self.neighbour,
            self.by
        )
    }

    /// With as many decimals as tell them apart.
    fn values(&self) -> [String; 2] {
        let short = [self.own, self.other].map(number);
        if short[0] == short[1] {
            [self.own, self.other].map(|it| it.to_string())
        } else {
            short
        }
    }

    /// Whether chance alone put it below its neighbour. The seeds of a first stage are a lot too.
    fn is_chance(&self, stage: u32) -> bool {
        self.below && self.by.is_random_in(stage)
    }
}

/// A bot's part in one stage.
#[derive(Debug, Clone, Serialize)]
pub struct InStage {
    pub stage: u32,
    pub rank: usize,
    pub points: f64,
    pub played: usize,
}

/// Numbers the rows, and gives those that only chance parts the mean of their ranks as their place.
pub(super) fn number_rows(rows: &mut [StandingsRow]) {
    let is_level = |upper: &StandingsRow, lower: &StandingsRow| {
        lower
            .decider
            .as_ref()
            .is_some_and(|it| it.is_chance(lower.stage) && it.neighbour == upper.name)
    };
    let field = rows.len();
    let mut ranked = 0;
    for level in rows.chunk_by_mut(is_level) {
        let place = ranked as f64 + (level.len() + 1) as f64 / 2.0;
        for row in level {
            ranked += 1;
            (row.rank, row.place, row.percentile) = (
                ranked,
                place,
                round_to(100.0 * share_beaten(place, field), 2),
            );
        }
    }
}

/// From 1 for the first of `field` to 0 for the last.
pub fn share_beaten(place: f64, field: usize) -> f64 {
    if field > 1 {
        (field as f64 - place) / (field - 1) as f64
    } else {
        1.0
    }
}
