//! Estimates the errors of the fitted strengths, using the normal approximation around the fit.

use super::likelihood::{PRIOR_PRECISION, PairInformation};
use super::{add_scaled, dot};
use crate::chance::{Rng, Seed};
use crate::stats::elo::portable::ln;

/// Fields are sampled this many at a time, so that a large matrix is read from memory once per
/// batch.
const BATCH: usize = 20;
/// Each sample is also used with its sign flipped, which gives 2,000 fields in total.
const BATCHES: usize = 50;

/// The errors of the strengths, as a sum of independent parts.
pub struct Uncertainty {
    /// The inverse of the Cholesky factor of the precision. Row `k` is what a standard normal
    /// number adds to bots `0..=k`.
    parts: Vec<Vec<f64>>,
}

impl Uncertainty {
    pub fn new(field: usize, links: &[PairInformation]) -> Self {
        let mut rows: Vec<Vec<f64>> = (0..field)
            .map(|bot| [vec![0.0; bot], vec![PRIOR_PRECISION]].concat())
            .collect();
        for &PairInformation { a, b, information } in links {
            rows[a][a] += information;
            rows[b][b] += information;
            rows[b][a] -= information;
        }
        factor(&mut rows);
        invert(&mut rows);
        Self { parts: rows }
    }

    /// The standard error of each strength's distance from the mean of the field.
    pub fn standard_errors(&self) -> Vec<f64> {
        let mut variances = vec![0.0; self.parts.len()];
        for part in &self.parts {
            let mean = part.iter().sum::<f64>() / self.parts.len() as f64;
            for (bot, variance) in variances.iter_mut().enumerate() {
                let error = part.get(bot).unwrap_or(&0.0) - mean;
                *variance += error * error;
            }
        }
        variances.into_iter().map(f64::sqrt).collect()
    }

    /// A parametric bootstrap: the share of fields drawn around `strengths` in which each bot is in
    /// the top `cut`.
    pub fn probabilities_above(&self, cut: usize, strengths: &[f64]) -> Vec<f64> {
        let field = strengths.len();
        if cut == 0 || cut >= field {
            return vec![if cut == 0 { 0.0 } else { 1.0 }; field];
        }
        let mut rng = Seed::from_text("ratings").rng();
        let mut times_above = vec![0u32; field];
        let mut drawn = Vec::new();
        for _ in 0..BATCHES {
            let mut batch = vec![vec![0.0; field]; BATCH];
            for part in &self.parts {
                for errors in &mut batch {
                    add_scaled(errors, normal(&mut rng), part);
                }
            }
            let mirrored = batch
                .iter()
                .flat_map(|errors| [(errors, 1.0), (errors, -1.0)]);
            for (errors, sign) in mirrored {
                drawn.clear();
                drawn.extend((0..field).map(|bot| (strengths[bot] + sign * errors[bot], bot)));
                let (above, ..) = drawn
                    .select_nth_unstable_by(cut, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
                for &(_, bot) in above.iter() {
                    times_above[bot] += 1;
                }
            }
        }
        times_above
            .into_iter()
            .map(|times| f64::from(times) / (2 * BATCH * BATCHES) as f64)
            .collect()
    }
}

/// Replaces the lower triangle of the precision matrix by its Cholesky factor.
fn factor(rows: &mut [Vec<f64>]) {
    for i in 0..rows.len() {
        let (above, rest) = rows.split_at_mut(i);
        let row = &mut rest[0];
        for (j, upper) in above.iter().enumerate() {
            row[j] = (row[j] - dot(&row[..j], upper)) / upper[j];
        }
        // Only rounding can bring a pivot below the prior.
        row[i] = (row[i] - dot(&row[..i], &row[..i]))
            .max(PRIOR_PRECISION)
            .sqrt();
    }
}

/// Replaces a lower triangular matrix by its inverse.
fn invert(rows: &mut [Vec<f64>]) {
    for i in 0..rows.len() {
        let mut inverse = vec![0.0; i + 1];
        inverse[i] = 1.0 / rows[i][i];
        for (j, upper) in rows[..i].iter().enumerate() {
            add_scaled(&mut inverse, -rows[i][j] / rows[i][i], upper);
        }
        rows[i] = inverse;
    }
}

/// A standard normal number, by Marsaglia's polar method.
pub fn normal(rng: &mut Rng) -> f64 {
    loop {
        let x = 2.0 * rng.fraction() - 1.0;
        let y = 2.0 * rng.fraction() - 1.0;
        let square = x * x + y * y;
        if square > 0.0 && square < 1.0 {
            return x * (-2.0 * ln(square) / square).sqrt();
        }
    }
}
