//! Simultaneous perturbation stochastic approximation (Spall, 1992), as used to tune chess engines.
//!
//! Each trial moves every parameter up or down at random, and plays that point against its mirror
//! image. The parameters then take a small step towards the winner. Each parameter is scaled to lie
//! between 0 and 1.

use serde::{Deserialize, Serialize};

use crate::chance::Rng;

/// The size of the first perturbations, as a share of each parameter's range.
const PERTURBATION: f64 = 0.2;
/// The first step is this divided by the square root of the number of trials, so that noise alone
/// causes the same drift in a run of any length.
const STEP: f64 = 0.6;
/// Spall's exponent for the decay of the perturbations.
const PERTURBATION_DECAY: f64 = 0.101;
/// Spall's exponent for the decay of the steps.
const STEP_DECAY: f64 = 0.602;

/// How far the result of a pair typically is from a draw, if wins are counted.
const TYPICAL_RESULT: f64 = 0.35;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Spsa {
    /// How many trials it has learnt from.
    pub trials: usize,
    /// The start, and the point after each batch.
    path: Vec<Vec<f64>>,
    /// The sum of the squared leads so far, when it learns from scores.
    #[serde(default)]
    squared_leads: f64,
}

/// Two points to play against each other.
pub struct SpsaTrial {
    pub points: [Vec<f64>; 2],
    /// How a win of the first point pulls each parameter. One that had to be perturbed more than
    /// usual takes longer steps too.
    pulls: Vec<f64>,
}

impl Spsa {
    pub fn new(start: Vec<f64>) -> Self {
        Self {
            trials: 0,
            path: vec![start],
            squared_leads: 0.0,
        }
    }

    /// Whether every point has this many parameters. A state that was read from a file may not.
    pub fn has_dimension(&self, parameters: usize) -> bool {
        !self.path.is_empty() && self.path.iter().all(|point| point.len() == parameters)
    }

    fn point(&self) -> &[f64] {
        &self.path[self.path.len() - 1]
    }

    /// The factor by which a size has decayed at this point in a run of `planned` trials.
    fn decay(&self, planned: usize, exponent: f64) -> f64 {
        (1.0 + 10.0 * self.trials as f64 / planned as f64).powf(-exponent)
    }

    /// A trial around the current point, in a run of `planned` trials. `least` holds the smallest
    /// perturbation of each parameter, which applies at the ends of its range too.
    pub fn trial(&self, planned: usize, least: &[f64], rng: &mut Rng) -> SpsaTrial {
        let signs: Vec<f64> = least.iter().map(|_| [-1.0, 1.0][rng.below(2)]).collect();
        let perturbation = PERTURBATION * self.decay(planned, PERTURBATION_DECAY);
        let moved = |side: f64| {
            let mut point = Vec::new();
            for ((value, sign), &least) in self.point().iter().zip(&signs).zip(least) {
                let offset = side * sign * perturbation.max(least);
                let centre = value.clamp(least, 1.0 - least);
                point.push((centre + offset).clamp(0.0, 1.0));
            }
            point
        };
        let pull = |(sign, least): (&f64, &f64)| sign * (least / perturbation).max(1.0);
        SpsaTrial {
            points: [moved(1.0), moved(-1.0)],
            pulls: signs.iter().zip(least).map(pull).collect(),
        }
    }

    /// Takes one step from a batch of trials. Each comes with the score of its first point, from 0
    /// to 1.
    pub fn learn(&mut self, planned: usize, results: &[(SpsaTrial, f64)]) {
        let step = STEP / (planned as f64).sqrt() * self.decay(planned, STEP_DECAY);
        let pull = |index: usize| {
            results
                .iter()
                .map(|(trial, share)| (2.0 * share - 1.0) * trial.pulls[index])
                .sum::<f64>()
        };
        let next = self
            .point()
            .iter()
            .enumerate()
            .map(|(index, at)| (at + step * pull(index)).clamp(0.0, 1.0));
        self.path.push(next.collect());
        self.trials += results.len();
    }

    /// Like [`Self::learn`], but each trial comes with its first point's lead in score. Leads are
    /// measured against their typical size so far, so that the game's units do not matter.
    pub fn learn_from_leads(&mut self, planned: usize, mut results: Vec<(SpsaTrial, f64)>) {
        self.squared_leads += results.iter().map(|(_, lead)| lead * lead).sum::<f64>();
        let typical = (self.squared_leads / (self.trials + results.len()) as f64).sqrt();
        for (_, result) in &mut results {
            let lead = if typical > 0.0 {
                *result / typical
            } else {
                0.0
            };
            *result = 0.5 + TYPICAL_RESULT * lead;
        }
        self.learn(planned, &results);
    }

    /// The mean of the later half of its path, which is steadier than the last point.
    pub fn best(&self) -> Vec<f64> {
        let later = &self.path[self.path.len() / 2..];
        (0..self.point().len())
            .map(|index| later.iter().map(|it| it[index]).sum::<f64>() / later.len() as f64)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Seed;

    #[test]
    fn it_finds_the_optimum_of_four_numbers_from_noisy_wins_and_losses() {
        let optimum = [0.8, 0.3, 0.5, 0.1];
        let planned = 4000;
        let elo = |point: &[f64]| {
            -800.0
                * point
                    .iter()
                    .zip(optimum)
                    .map(|(at, best)| (at - best).powi(2))
                    .sum::<f64>()
        };
        for seed in 0..10 {
            let mut rng = Seed::from_text("spsa").nth(seed).rng();
            let mut spsa = Spsa::new(vec![0.2, 0.9, 0.5, 0.6]);
            while spsa.trials < planned {
                let results = [(); 8].map(|()| {
                    let trial = spsa.trial(planned, &[0.0; 4], &mut rng);
                    let deficit = elo(&trial.points[1]) - elo(&trial.points[0]);
                    let probability = 1.0 / (1.0 + 10f64.powf(deficit / 400.0));
                    let wins = (0..2).filter(|_| rng.fraction() < probability).count();
                    (trial, wins as f64 / 2.0)
                });
                spsa.learn(planned, &results);
            }
            // It starts 776 Elo below the optimum.
            assert!(elo(&spsa.best()) > -15.0, "seed {seed}: {:?}", spsa.best());
        }
    }
}
