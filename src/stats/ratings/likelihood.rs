//! Finds the most likely strengths, in log-odds, by Newton's method.

use super::{PairResults, add_scaled, dot};
use crate::stats::elo::{ELO_PER_LOGIT, expected_score};

/// The spread of strengths that is assumed before any match. It keeps an unbeaten bot finite, and relates
/// groups that never met. A narrower one pulls the best and worst bots of a wide field out of their intervals.
const PRIOR_ELO: f64 = 700.0;
/// One over the variance of that prior.
pub const PRIOR_PRECISION: f64 = (ELO_PER_LOGIT / PRIOR_ELO) * (ELO_PER_LOGIT / PRIOR_ELO);
/// More matches than this in one pair would drown the prior in rounding error.
const MOST_WEIGHT: f64 = 1e9;
/// The curvature changes so little over a step this short that Newton's is sure to be an improvement.
const SAFE_STEP: f64 = 0.25;

/// The usable pairs, in an order that does not depend on the one they came in.
pub struct Likelihood {
    field: usize,
    pairs: Vec<PairResults>,
}

/// How firmly the results tie the strengths of two bots together.
pub struct PairInformation {
    /// The lower index.
    pub a: usize,
    pub b: usize,
    pub firmness: f64,
}

impl Likelihood {
    pub fn new(field: usize, pairs: &[PairResults]) -> Self {
        let usable = |pair: &&PairResults| {
            let numbers = pair.weight > 0.0 && pair.weight.is_finite() && pair.a_points.is_finite();
            numbers && pair.a != pair.b && pair.a.max(pair.b) < field
        };
        let tidy = |&PairResults {
                        a,
                        b,
                        weight,
                        a_points,
                    }: &PairResults| {
            let points = if a < b { a_points } else { weight - a_points }.clamp(0.0, weight);
            let scale = (MOST_WEIGHT / weight).min(1.0);
            PairResults {
                a: a.min(b),
                b: a.max(b),
                weight: weight * scale,
                a_points: points * scale,
            }
        };
        let mut pairs: Vec<PairResults> = pairs.iter().filter(usable).map(tidy).collect();
        pairs.sort_unstable_by_key(|pair| {
            (
                pair.a,
                pair.b,
                pair.weight.to_bits(),
                pair.a_points.to_bits(),
            )
        });
        Self { field, pairs }
    }

    /// The strengths that make the results and the prior most likely. Their mean is 0.
    pub fn most_likely(&self) -> Vec<f64> {
        let mut strengths = vec![0.0; self.field];
        for _ in 0..100 {
            let step = solve(
                &self.information(&strengths),
                self.gradient(&strengths),
                1e-10,
            );
            let longest = step
                .iter()
                .fold(0.0, |longest, change| change.abs().max(longest));
            let mut share = 1.0;
            add_scaled(&mut strengths, share, &step);
            while share * longest > SAFE_STEP && dot(&self.gradient(&strengths), &step) < 0.0 {
                share /= 2.0;
                add_scaled(&mut strengths, -share, &step);
            }
            if longest < 1e-7 {
                break;
            }
        }
        let mean = strengths.iter().sum::<f64>() / self.field as f64;
        strengths
            .into_iter()
            .map(|strength| strength - mean)
            .collect()
    }

    /// The curvature of the log-likelihood, without the prior's.
    pub fn information(&self, strengths: &[f64]) -> Vec<PairInformation> {
        let link = |pair: &PairResults| {
            let share = expected_share(pair, strengths);
            PairInformation {
                a: pair.a,
                b: pair.b,
                firmness: pair.weight * share * (1.0 - share),
            }
        };
        self.pairs.iter().map(link).collect()
    }

    fn gradient(&self, strengths: &[f64]) -> Vec<f64> {
        let mut gradient: Vec<f64> = strengths
            .iter()
            .map(|strength| -PRIOR_PRECISION * strength)
            .collect();
        for pair in &self.pairs {
            let surprise = pair.a_points - pair.weight * expected_share(pair, strengths);
            gradient[pair.a] += surprise;
            gradient[pair.b] -= surprise;
        }
        gradient
    }
}

fn expected_share(pair: &PairResults, strengths: &[f64]) -> f64 {
    expected_score((strengths[pair.a] - strengths[pair.b]) * ELO_PER_LOGIT)
}

/// Newton's step for a gradient, by conjugate gradients, which visit only the pairs that met.
/// It stops when the squared error has shrunk to the share `tolerance`.
pub fn solve(links: &[PairInformation], mut residual: Vec<f64>, tolerance: f64) -> Vec<f64> {
    let field = residual.len();
    let mut diagonal = vec![PRIOR_PRECISION; field];
    for link in links {
        diagonal[link.a] += link.firmness;
        diagonal[link.b] += link.firmness;
    }
    let scaled = |residual: &[f64]| -> Vec<f64> {
        residual.iter().zip(&diagonal).map(|(r, d)| r / d).collect()
    };
    let mut step = vec![0.0; field];
    let mut direction = scaled(&residual);
    let mut error = dot(&residual, &direction);
    let enough = (error * tolerance).max(1e-30);
    for _ in 0..2 * field + 10 {
        if error <= enough {
            break;
        }
        let mut response: Vec<f64> = direction
            .iter()
            .map(|change| PRIOR_PRECISION * change)
            .collect();
        for link in links {
            let pull = link.firmness * (direction[link.a] - direction[link.b]);
            response[link.a] += pull;
            response[link.b] -= pull;
        }
        let length = error / dot(&direction, &response);
        add_scaled(&mut step, length, &direction);
        add_scaled(&mut residual, -length, &response);
        let mut next = scaled(&residual);
        let next_error = dot(&residual, &next);
        add_scaled(&mut next, next_error / error, &direction);
        direction = next;
        error = next_error;
    }
    step
}
