//! Swiss pairing: bots with similar scores meet, and rematches are avoided where possible.

mod costs;
mod duels;
mod lookahead;
mod schedule;
mod tables;
#[cfg(test)]
pub(super) mod tests;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::{RoundDraw, TableSize};

/// What pairing needs to know about one bot.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SwissEntrant {
    /// Its points so far.
    pub score: f64,
    /// Its past opponents as indices into the same field, once for each series. Any beyond the
    /// field are ignored.
    pub met: Vec<usize>,
    /// How many byes it has had.
    pub byes: usize,
    /// How many matches it has played in each seat.
    pub seats_taken: Vec<usize>,
}

impl SwissEntrant {
    fn matches_in_seat(&self, seat: usize) -> i64 {
        self.seats_taken
            .get(seat)
            .map_or(0, |&matches| matches.min(u32::MAX as usize) as i64)
    }
}

/// The next round for `field`, which is in standing order, best first.
///
/// With two seats, the draw leaves a way to pair `rounds_after` more rounds without a rematch or a
/// second bye. If no draw does, the least bad one is returned.
pub fn pair(
    field: &[SwissEntrant],
    seats: RangeInclusive<usize>,
    rounds_after: usize,
) -> RoundDraw {
    let size = TableSize::new(&seats);
    let tables = match size.wanted {
        _ if field.len() < size.fewest => Vec::new(),
        2 => duels::pair(field, rounds_after),
        _ => tables::pair(field, size),
    };
    RoundDraw::of(field.len(), tables)
}

/// The most rounds that `field` bots can play: with two seats, one more would force a rematch.
pub fn max_rounds(field: usize, seats: RangeInclusive<usize>) -> usize {
    if field < TableSize::new(&seats).fewest {
        0
    } else {
        field - 1 + field % 2
    }
}

/// The field in the order in which bots get byes: fewest byes so far first, then lowest rank.
fn bye_order(field: &[SwissEntrant]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..field.len()).collect();
    order.sort_by_key(|&bot| (field[bot].byes, Reverse(bot)));
    order
}

/// Each bot's distance from the top score in whole steps, so that costs are exact.
fn score_steps(field: &[SwissEntrant]) -> Vec<i64> {
    /// Halves, thirds, quarters, fifths, sixths and eighths of a point are all whole steps.
    const STEPS_PER_POINT: f64 = 120.0;
    let finite_score = |bot: &SwissEntrant| {
        if bot.score.is_finite() {
            bot.score
        } else {
            0.0
        }
    };
    let scores = || field.iter().map(finite_score);
    let low = scores().fold(f64::MAX, f64::min);
    let high = scores().fold(f64::MIN, f64::max);
    let scale = STEPS_PER_POINT.min(MAX_SCORE_STEPS as f64 / (high - low));
    scores()
        .map(|score| ((high - score) * scale).round() as i64)
        .collect()
}

/// The widest gap between two results of [`score_steps`].
const MAX_SCORE_STEPS: i64 = 1 << 16;

/// How often each pair has met.
struct MeetingCounts {
    bots: usize,
    counts: Vec<u8>,
}

impl MeetingCounts {
    fn of(field: &[SwissEntrant]) -> Self {
        let bots = field.len();
        let mut counts = vec![0u8; bots * bots];
        for (bot, entrant) in field.iter().enumerate() {
            for &other in entrant.met.iter().filter(|&&other| other < bots) {
                counts[bot * bots + other] = counts[bot * bots + other].saturating_add(1);
            }
        }
        Self { bots, counts }
    }

    fn between(&self, a: usize, b: usize) -> i64 {
        self.counts[a * self.bots + b]
            .max(self.counts[b * self.bots + a])
            .into()
    }
}
