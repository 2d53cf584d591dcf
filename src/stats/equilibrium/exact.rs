//! Converts a floating-point equilibrium to exact fractions, and verifies it.

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{Payoffs, TOLERANCE};

/// The fractions grow with the support. Beyond this size they take seconds to compute and are too
/// long to be useful.
const LARGEST_SUPPORT: usize = 48;
/// A reply that scores no more than this is too far behind for rounding to hide a gain.
const CLEAR_LOSS: f64 = 0.499;
/// How far an exact weight may be from its floating-point value.
const WEIGHT_TOLERANCE: f64 = 1e-5;

impl Payoffs<u16> {
    /// The weights of `mixture` as fractions, if exact arithmetic confirms that no strategy beats
    /// them.
    pub fn exact_weights(&self, mixture: &[(usize, f64)]) -> Option<Vec<BigRational>> {
        if mixture.len() > LARGEST_SUPPORT {
            return None;
        }
        let gains = |reply: usize| {
            let gain =
                move |other: usize| 2 * i64::from(self.row(reply)[other]) - i64::from(self.win);
            mixture
                .iter()
                .map(move |&(other, _)| BigRational::from_integer(gain(other).into()))
        };

        // The weights add up to one, and every best reply scores exactly a half.
        let scores = self.against(mixture);
        let mut equations = vec![vec![BigRational::one(); mixture.len() + 1]];
        for reply in (0..self.size).filter(|&reply| scores[reply] > 0.5 - TOLERANCE) {
            equations.push(gains(reply).chain([BigRational::zero()]).collect());
        }
        let weights = eliminate(equations)?;

        let is_distribution =
            weights.iter().all(Signed::is_positive) && weights.iter().sum::<BigRational>().is_one();
        let matches_mixture = weights
            .iter()
            .zip(mixture)
            .all(|(exact, &(_, near))| is_near(exact, near));
        if !is_distribution || !matches_mixture {
            return None;
        }

        let beats_mixture = |reply| {
            let terms = gains(reply)
                .zip(&weights)
                .map(|(gain, weight)| gain * weight);
            terms.sum::<BigRational>().is_positive()
        };
        let mut close_replies = (0..self.size).filter(|&reply| scores[reply] > CLEAR_LOSS);
        let is_beaten = close_replies.any(beats_mixture);
        (!is_beaten).then_some(weights)
    }
}

fn is_near(exact: &BigRational, near: f64) -> bool {
    num_traits::ToPrimitive::to_f64(exact)
        .is_some_and(|exact| (exact - near).abs() < WEIGHT_TOLERANCE)
}

/// Gauss-Jordan elimination on rows that end with their right-hand side. `None` if an unknown stays
/// free.
fn eliminate(mut rows: Vec<Vec<BigRational>>) -> Option<Vec<BigRational>> {
    let unknowns = rows.first()?.len() - 1;
    for column in 0..unknowns {
        let found = (column..rows.len()).find(|&row| !rows[row][column].is_zero())?;
        rows.swap(column, found);
        let pivot: Vec<BigRational> = rows[column]
            .iter()
            .map(|cell| cell / &rows[column][column])
            .collect();
        for row in &mut rows {
            let factor = row[column].clone();
            for (cell, pivot_cell) in row.iter_mut().zip(&pivot).skip(column) {
                *cell -= &factor * pivot_cell;
            }
        }
        rows[column] = pivot;
    }
    rows.into_iter()
        .take(unknowns)
        .map(|mut row| row.pop())
        .collect()
}
