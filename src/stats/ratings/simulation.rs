//! Rates simulated fields of known strength, to measure how often the intervals contain the true
//! rating.

use super::{PairResults, fit, normal};
use crate::chance::Rng;
use crate::stats::elo::expected_score;

/// The parameters of a simulated stage without draws.
#[derive(Debug, Clone, Copy)]
pub struct SimulatedField {
    /// The size of the field.
    pub bots: usize,
    /// The standard deviation of its true ratings.
    pub spread: f64,
    /// With the bots in a circle, each meets those up to this many places away.
    pub reach: usize,
    /// The number of matches that each pair plays.
    pub matches: u32,
}

impl SimulatedField {
    /// Returns true ratings with a mean of 0, and results sampled from them.
    pub fn play(&self, rng: &mut Rng) -> (Vec<f64>, Vec<PairResults>) {
        let mut truth: Vec<f64> = (0..self.bots).map(|_| self.spread * normal(rng)).collect();
        let mean = truth.iter().sum::<f64>() / self.bots as f64;
        for elo in &mut truth {
            *elo -= mean;
        }

        let mut pairs = Vec::new();
        for b in 0..self.bots {
            for a in 0..b {
                let distance = (b - a).min(self.bots + a - b);
                if distance > self.reach {
                    continue;
                }
                let probability = expected_score(truth[a] - truth[b]);
                let wins = (0..self.matches)
                    .filter(|_| rng.fraction() < probability)
                    .count();
                pairs.push(PairResults {
                    a,
                    b,
                    weight: self.matches.into(),
                    a_points: wins as f64,
                });
            }
        }
        (truth, pairs)
    }

    /// The share of 95% intervals that contain the true rating, over `stages` stages.
    pub fn coverage(&self, stages: usize, rng: &mut Rng) -> f64 {
        let covered = (0..stages).map(|_| {
            let (truth, pairs) = self.play(rng);
            fit(self.bots, &pairs, 0)
                .iter()
                .zip(truth)
                .filter(|(got, elo)| (got.low..=got.high).contains(elo))
                .count()
        });
        covered.sum::<usize>() as f64 / (stages * self.bots) as f64
    }
}
