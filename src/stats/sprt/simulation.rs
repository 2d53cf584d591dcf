//! Runs the sequential test on simulated matches, to measure its real error rates.

use super::{Sprt, SprtVerdict};
use crate::chance::Rng;
use crate::stats::elo::{MatchTally, expected_score};

/// The index in [`MatchTally::Pairs`] of a pair in which each bot scores one point.
const ONE_WIN_EACH: usize = 2;

/// Two bots of known strength.
#[derive(Debug, Clone, Copy)]
pub struct Rivals {
    /// The first bot's true lead in logistic Elo.
    pub elo: f64,
    /// The share of matches that are drawn.
    pub draws: f64,
    /// The share of pairs that the seed decides, so that each bot wins one match.
    pub decided_by_seed: f64,
}

/// How a number of tests ended.
#[derive(Debug, Clone, Copy)]
pub struct SimulatedTests {
    /// The share that found the first bot better.
    pub better: f64,
    /// The mean number of pairs in a test.
    pub pairs: f64,
}

impl Rivals {
    /// Runs `sprt` to its verdict `tests` times.
    pub fn simulate(&self, sprt: &Sprt, tests: u32, rng: &mut Rng) -> SimulatedTests {
        let score = 0.5 + (expected_score(self.elo) - 0.5) / (1.0 - self.decided_by_seed);
        let wins = score - self.draws / 2.0;
        let half_points =
            |roll: f64| usize::from(roll < wins) + usize::from(roll < wins + self.draws);
        let mut better = 0;
        let mut pairs = 0;
        for _ in 0..tests {
            let mut counts = [0; 5];
            let mut verdict = SprtVerdict::Undecided;
            while verdict == SprtVerdict::Undecided {
                let [seed, first, second] = [(); 3].map(|()| rng.fraction());
                let result = if seed < self.decided_by_seed {
                    ONE_WIN_EACH
                } else {
                    half_points(first) + half_points(second)
                };
                counts[result] += 1;
                verdict = sprt.status(MatchTally::Pairs(counts)).verdict;
            }
            better += u32::from(verdict == SprtVerdict::Better);
            pairs += counts.iter().sum::<u64>();
        }
        SimulatedTests {
            better: f64::from(better) / f64::from(tests),
            pairs: pairs as f64 / f64::from(tests),
        }
    }
}
