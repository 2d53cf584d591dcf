//! Finds the most likely strengths, in log-odds, by Newton's method.

use super::{PairResults, add_scaled, dot};
use crate::stats::elo::{ELO_PER_LOGIT, expected_score};

/// The standard deviation of the prior on strengths. The prior keeps an unbeaten bot's rating
/// finite, and puts groups that never met on one scale. A narrower prior would bias the best and
/// worst bots of a wide field so much that their intervals missed the true values.
const PRIOR_ELO: f64 = 700.0;
/// One over the variance of that prior.
pub const PRIOR_PRECISION: f64 = (ELO_PER_LOGIT / PRIOR_ELO) * (ELO_PER_LOGIT / PRIOR_ELO);
/// More matches than this in one pair would drown the prior in rounding error.
const MAX_WEIGHT: f64 = 1e9;
/// The curvature changes so little over a step this short that a Newton step always improves the
/// fit.
const SAFE_STEP: f64 = 0.25;
const MAX_NEWTON_STEPS: usize = 100;
/// The fit has converged once a step changes every strength by less than this.
const CONVERGED_STEP: f64 = 1e-7;
/// The tolerance to which each Newton step is solved.
const STEP_TOLERANCE: f64 = 1e-10;

/// The likelihood of a set of results. The valid pairs are sorted, so the input order has no
/// effect.
pub struct Likelihood {
    field: usize,
    pairs: Vec<PairResults>,
}

/// The Fisher information that the results give about the difference between two bots' strengths.
pub struct PairInformation {
    /// The lower index.
    pub a: usize,
    pub b: usize,
    pub information: f64,
}

impl Likelihood {
    pub fn new(field: usize, pairs: &[PairResults]) -> Self {
        let valid = pairs.iter().filter(|pair| is_valid(pair, field));
        let mut pairs: Vec<PairResults> = valid.map(normalised).collect();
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

    /// The maximum a posteriori strengths. Their mean is 0.
    pub fn most_likely(&self) -> Vec<f64> {
        let mut strengths = vec![0.0; self.field];
        for _ in 0..MAX_NEWTON_STEPS {
            let step = solve(
                &self.information(&strengths),
                self.gradient(&strengths),
                STEP_TOLERANCE,
            );
            let longest = step
                .iter()
                .fold(0.0, |longest, change| change.abs().max(longest));

            // Take the whole step, then halve it for as long as it overshoots.
            let mut share = 1.0;
            add_scaled(&mut strengths, share, &step);
            while share * longest > SAFE_STEP && dot(&self.gradient(&strengths), &step) < 0.0 {
                share /= 2.0;
                add_scaled(&mut strengths, -share, &step);
            }
            if longest < CONVERGED_STEP {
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
                information: pair.weight * share * (1.0 - share),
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

fn is_valid(pair: &PairResults, field: usize) -> bool {
    let has_results = pair.weight > 0.0 && pair.weight.is_finite() && pair.a_points.is_finite();
    let names_two_bots = pair.a != pair.b && pair.a.max(pair.b) < field;
    has_results && names_two_bots
}

/// The same results with the lower index first, and with the points and the weight within range.
fn normalised(pair: &PairResults) -> PairResults {
    let &PairResults {
        a,
        b,
        weight,
        a_points,
    } = pair;
    let points = if a < b { a_points } else { weight - a_points };
    let scale = (MAX_WEIGHT / weight).min(1.0);
    PairResults {
        a: a.min(b),
        b: a.max(b),
        weight: weight * scale,
        a_points: points.clamp(0.0, weight) * scale,
    }
}

fn expected_share(pair: &PairResults, strengths: &[f64]) -> f64 {
    expected_score((strengths[pair.a] - strengths[pair.b]) * ELO_PER_LOGIT)
}

/// Solves for the Newton step of the gradient `residual`. It uses conjugate gradients, which visit
/// only the pairs that met. It stops when the squared error has shrunk to `tolerance` times its
/// initial value.
pub fn solve(links: &[PairInformation], mut residual: Vec<f64>, tolerance: f64) -> Vec<f64> {
    let field = residual.len();
    let mut diagonal = vec![PRIOR_PRECISION; field];
    for link in links {
        diagonal[link.a] += link.information;
        diagonal[link.b] += link.information;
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
            let pull = link.information * (direction[link.a] - direction[link.b]);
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
