//! Pairs a ladder's rounds. Matches go where they add the most information about ratings that are
//! already partly known.
//!
//! This module has its own rough rating estimate, so that a change to the solver behind the
//! published ratings cannot change a draw.

mod quota;
#[cfg(test)]
pub(super) mod tests;
pub mod version_1;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

pub use quota::SeriesQuota;

use crate::stats::elo::{ELO_PER_LOGIT, expected_score};
use crate::stats::ratings::PairResults;

/// The minimum distance in Elo over which bots count as neighbours.
const NEIGHBOURHOOD: f64 = 200.0;
/// How often the estimate updates every bot.
const SWEEPS: usize = 30;
/// The most that one sweep moves a rating, in Elo. Newton's method overshoots when results are
/// one-sided.
const MAX_STEP: f64 = 200.0;

/// A bot's prior rating and its standard deviation, in whole Elo.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Belief {
    pub rating: i32,
    pub deviation: u16,
}

impl Belief {
    /// The prior for a bot that has never played.
    pub const NONE: Self = Self {
        rating: 0,
        deviation: 500,
    };

    fn precision(self) -> f64 {
        1.0 / f64::from(self.deviation.max(1)).powi(2)
    }
}

/// Who may play in a round, and at how many tables.
pub struct LadderRound {
    tables: usize,
    /// Each bot's claim to a seat.
    claims: Vec<SeatClaim>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SeatClaim {
    SitsOut,
    Ordinary,
    /// The bot is seated before the others, and preferably with other such bots.
    Urgent,
}

/// Draws the tables of `round`.
pub fn pair(
    beliefs: &[Belief],
    results: &[PairResults],
    seats: usize,
    round: &LadderRound,
) -> Vec<Vec<usize>> {
    let field = beliefs.len();
    let (ratings, variances) = estimate(beliefs, results);
    let mut met = vec![Vec::new(); field];
    for &PairResults { a, b, .. } in results {
        met[a].push(b);
        met[b].push(a);
    }

    // An uncertain rating matters more when many neighbours are close to it, because it makes more
    // ranks uncertain.
    let crowding = |a: usize| {
        let near = |b: usize| {
            let spread = variances[a] + variances[b] + NEIGHBOURHOOD.powi(2);
            let far = 1.0 + (ratings[a] - ratings[b]).powi(2) / (4.0 * spread);
            1.0 / (far * far * far * spread.sqrt())
        };
        (0..field).map(near).sum::<f64>()
    };
    let rank_uncertainty = Vec::from_iter((0..field).map(|bot| variances[bot] * crowding(bot)));

    // How much a match would reduce the uncertainty of both ranks. A one-sided match adds little.
    let gain = |a: usize, b: usize| {
        let information = information(ratings[a] - ratings[b]);
        let gain = information * (rank_uncertainty[a].powi(2) + rank_uncertainty[b].powi(2));
        // A rating should not rest on one opponent, whose style may happen to suit the bot.
        let meeting = 1 + met[a].iter().filter(|&&rival| rival == b).count();
        gain / (1.0 + information * (variances[a] + variances[b])) / meeting.pow(3) as f64
    };

    let priority = |bot: usize, value: f64| PairingPriority {
        claim: round.claims[bot],
        value,
    };
    let mut free =
        Vec::from_iter((0..field).filter(|&bot| round.claims[bot] != SeatClaim::SitsOut));
    free.sort_by(|&a, &b| {
        priority(b, rank_uncertainty[b]).compare(priority(a, rank_uncertainty[a]))
    });

    // The most urgent free bot starts each table, and its best opponents fill it.
    let seats = seats.min(field);
    let mut drawn = Vec::new();
    while seats > 0 && free.len() >= seats {
        let first = free.remove(0);
        let mut table_gain = 0.0;
        let mut table = vec![first];
        while table.len() < seats {
            let candidates = free
                .iter()
                .map(|&other| priority(other, gain(first, other)))
                .enumerate();
            // The order is reversed so that `min_by` picks the first of equally good opponents.
            let Some((index, best)) = candidates.min_by(|(_, a), (_, b)| b.compare(*a)) else {
                break;
            };
            table.push(free.remove(index));
            table_gain += best.value;
        }
        drawn.push((priority(first, table_gain), table));
    }

    drawn.sort_by(|(a, _), (b, _)| b.compare(*a));
    drawn
        .into_iter()
        .take(round.tables)
        .map(|(_, table)| table)
        .collect()
}

/// How urgently a bot or a table should be scheduled.
#[derive(Clone, Copy)]
struct PairingPriority {
    claim: SeatClaim,
    value: f64,
}

impl PairingPriority {
    fn compare(self, other: Self) -> Ordering {
        self.claim
            .cmp(&other.claim)
            .then(self.value.total_cmp(&other.value))
    }
}

/// The Fisher information of one match at this rating difference: what it adds to the precision of
/// each rating.
fn information(difference: f64) -> f64 {
    let share = expected_score(difference);
    share * (1.0 - share) / (ELO_PER_LOGIT * ELO_PER_LOGIT)
}

/// Each bot's most likely rating and its variance, by Newton's method on one bot at a time.
fn estimate(beliefs: &[Belief], results: &[PairResults]) -> (Vec<f64>, Vec<f64>) {
    let mut results_by_bot = vec![Vec::new(); beliefs.len()];
    for &PairResults {
        a,
        b,
        weight,
        a_points,
    } in results
    {
        results_by_bot[a].push((b, weight, a_points));
        results_by_bot[b].push((a, weight, weight - a_points));
    }
    let mut ratings = Vec::from_iter(beliefs.iter().map(|it| f64::from(it.rating)));
    let mut variances = vec![0.0; beliefs.len()];
    for bot in (0..SWEEPS).flat_map(|_| 0..beliefs.len()) {
        let mut precision = beliefs[bot].precision();
        let mut gradient = precision * (f64::from(beliefs[bot].rating) - ratings[bot]);
        for &(other, weight, points) in &results_by_bot[bot] {
            let difference = ratings[bot] - ratings[other];
            gradient += (points - weight * expected_score(difference)) / ELO_PER_LOGIT;
            precision += weight * information(difference);
        }
        ratings[bot] += (gradient / precision).clamp(-MAX_STEP, MAX_STEP);
        variances[bot] = 1.0 / precision;
    }
    (ratings, variances)
}
