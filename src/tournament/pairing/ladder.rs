//! A ladder's rounds: matches go where they teach most about strengths that are already partly known.
//!
//! It keeps its own rough estimate, so that its draws do not move with the solver behind the published ratings.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::stats::elo::{ELO_PER_LOGIT, expected_score};
use crate::stats::ratings::PairResults;

/// The least distance in Elo over which bots count as neighbours.
const NEIGHBOURHOOD: f64 = 200.0;
const SWEEPS: usize = 30;
/// The most that one sweep moves a strength, in Elo. Newton's step overshoots where results are one-sided.
const LONGEST_STEP: f64 = 200.0;

/// What is known of a bot's strength before the stage, in whole Elo.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Belief {
    pub rating: i32,
    pub deviation: u16,
}

impl Belief {
    pub const NONE: Self = Self {
        rating: 0,
        deviation: 500,
    };

    fn precision(self) -> f64 {
        1.0 / f64::from(self.deviation.max(1)).powi(2)
    }
}

/// How many tables each round has, for an average of `series` series a bot.
///
/// All play in the first half. The rest goes to rounds of half the size, so nobody gets less than half of the
/// average, or more than one and a half times it.
pub fn tables_by_round(field: usize, seats: usize, series: usize) -> Vec<usize> {
    let full = (field / seats.max(1)).max(1);
    let mut rounds = vec![full; series.div_ceil(2)];
    let mut left = full * (series / 2);
    left = left.max(usize::from(field > full * seats));
    while left > 0 {
        rounds.push(full.div_ceil(2).min(left));
        left -= rounds[rounds.len() - 1];
    }
    rounds
}

/// The next round's `tables` tables, from the `results` so far, in which each bot has had `series_played`.
pub fn pair(
    beliefs: &[Belief],
    results: &[PairResults],
    series_played: &[usize],
    seats: usize,
    tables: usize,
) -> Vec<Vec<usize>> {
    let field = beliefs.len();
    let (ratings, variances) = estimate(beliefs, results);
    let mut met = vec![Vec::new(); field];
    for &PairResults { a, b, .. } in results {
        met[a].push(b);
        met[b].push(a);
    }
    // A doubt about a rating is a doubt about as many places as there are neighbours within it.
    let crowd = |a: usize| {
        let near = |b: usize| {
            let spread = variances[a] + variances[b] + NEIGHBOURHOOD.powi(2);
            let far = 1.0 + (ratings[a] - ratings[b]).powi(2) / (4.0 * spread);
            1.0 / (far * far * far * spread.sqrt())
        };
        (0..field).map(near).sum::<f64>()
    };
    let doubts = Vec::from_iter((0..field).map(|bot| variances[bot] * crowd(bot)));
    // By how much a match would shrink the two doubts. A bot that loses to all has little to teach.
    let gain = |a: usize, b: usize| {
        let firmness = firmness(ratings[a] - ratings[b]);
        let gain = firmness * (doubts[a].powi(2) + doubts[b].powi(2));
        // A rating should not rest on one rival, whose style may happen to suit.
        let meeting = 1 + met[a].iter().filter(|&&rival| rival == b).count();
        gain / (1.0 + firmness * (variances[a] + variances[b])) / meeting.pow(3) as f64
    };
    let is_waiting = |bot: usize| series_played[bot] == 0;
    let better = |a: (bool, f64), b: (bool, f64)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1));
    let mut free = Vec::from_iter(0..field);
    free.sort_by(|&a, &b| better((is_waiting(b), doubts[b]), (is_waiting(a), doubts[a])));
    let seats = seats.min(field);
    let mut drawn = Vec::new();
    while seats > 0 && free.len() >= seats {
        let first = free.remove(0);
        let mut worth = 0.0;
        let mut table = vec![first];
        while table.len() < seats {
            let merits = free
                .iter()
                .map(|&other| (is_waiting(other), gain(first, other)))
                .enumerate();
            let best = merits.reduce(|best, next| {
                if better(next.1, best.1) == Ordering::Greater {
                    next
                } else {
                    best
                }
            });
            let Some((at, (_, gain))) = best else { break };
            table.push(free.remove(at));
            worth += gain;
        }
        drawn.push(((is_waiting(first), worth), table));
    }
    drawn.sort_by(|a, b| better(b.0, a.0));
    drawn
        .into_iter()
        .take(tables)
        .map(|(_, table)| table)
        .collect()
}

/// What one match at this difference adds to the precision of each rating.
fn firmness(difference: f64) -> f64 {
    let share = expected_score(difference);
    share * (1.0 - share) / (ELO_PER_LOGIT * ELO_PER_LOGIT)
}

/// Each bot's most likely rating and its variance, by Newton's method on one bot at a time.
fn estimate(beliefs: &[Belief], results: &[PairResults]) -> (Vec<f64>, Vec<f64>) {
    let mut own = vec![Vec::new(); beliefs.len()];
    for &PairResults {
        a,
        b,
        weight,
        a_points,
    } in results
    {
        own[a].push((b, weight, a_points));
        own[b].push((a, weight, weight - a_points));
    }
    let mut ratings = Vec::from_iter(beliefs.iter().map(|it| f64::from(it.rating)));
    let mut variances = vec![0.0; beliefs.len()];
    for bot in (0..SWEEPS).flat_map(|_| 0..beliefs.len()) {
        let mut precision = beliefs[bot].precision();
        let mut pull = precision * (f64::from(beliefs[bot].rating) - ratings[bot]);
        for &(other, weight, points) in &own[bot] {
            let difference = ratings[bot] - ratings[other];
            pull += (points - weight * expected_score(difference)) / ELO_PER_LOGIT;
            precision += weight * firmness(difference);
        }
        ratings[bot] += (pull / precision).clamp(-LONGEST_STEP, LONGEST_STEP);
        variances[bot] = 1.0 / precision;
    }
    (ratings, variances)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Every round of a stage in which the lower number always wins.
    pub fn play_out(beliefs: &[Belief], seats: usize, series: usize) -> Vec<Vec<Vec<usize>>> {
        let mut results = Vec::new();
        let mut played = vec![0; beliefs.len()];
        let round = |tables: usize| {
            let drawn = pair(beliefs, &results, &played, seats, tables);
            for table in &drawn {
                for (at, &a) in table.iter().enumerate() {
                    played[a] += 1;
                    let beats = |&b: &usize| PairResults {
                        a: a.min(b),
                        b: a.max(b),
                        weight: 2.0,
                        a_points: 2.0,
                    };
                    results.extend(table[..at].iter().map(beats));
                }
            }
            drawn
        };
        tables_by_round(beliefs.len(), seats, series)
            .into_iter()
            .map(round)
            .collect()
    }

    fn series_of(bot: usize, rounds: &[Vec<Vec<usize>>]) -> usize {
        rounds
            .iter()
            .flatten()
            .filter(|table| table.contains(&bot))
            .count()
    }

    #[test]
    fn every_bot_plays_whatever_the_field_and_the_table() {
        for (field, seats, series) in (2..20)
            .flat_map(|n| [2, 3, 8].map(|s| [1, 2, 5].map(|k| (n, s, k))))
            .flatten()
        {
            let rounds = play_out(&vec![Belief::NONE; field], seats, series);
            assert!(
                (0..field).all(|bot| series_of(bot, &rounds) > 0),
                "{field} {seats} {series}"
            );
            assert!(
                rounds
                    .iter()
                    .flatten()
                    .all(|table| table.len() == seats.min(field))
            );
        }
    }

    #[test]
    fn a_new_version_gets_the_most_and_a_hopeless_bot_no_more_than_its_share() {
        let mut beliefs = Vec::from_iter((0..20).map(|bot| Belief {
            rating: 500 - 50 * bot,
            deviation: 60,
        }));
        (beliefs[9].deviation, beliefs[19]) = (
            350,
            Belief {
                rating: -2500,
                deviation: 300,
            },
        );
        let rounds = play_out(&beliefs, 2, 6);
        assert_eq!(series_of(9, &rounds), 9);
        assert!(
            (3..=6).contains(&series_of(19, &rounds)),
            "{}",
            series_of(19, &rounds)
        );
        let mut settled = rounds
            .iter()
            .flatten()
            .filter(|table| !table.contains(&9) && !table.contains(&19));
        let far = settled
            .clone()
            .filter(|table| table[0].abs_diff(table[1]) > 5)
            .count();
        assert!(4 * far < settled.by_ref().count(), "{rounds:?}");
    }
}
