//! Turning an equilibrium in floating point into one in fractions, and proving it.

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{Payoffs, TOLERANCE};

/// The fractions grow with the support, and past this size they take seconds and tell a reader nothing.
const LARGEST_SUPPORT: usize = 48;

impl Payoffs<u16> {
    /// The weights of `mixture` as fractions, if exact arithmetic confirms that no strategy beats them.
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
        let ties = (0..self.size).filter(|&reply| scores[reply] > 0.5 - TOLERANCE);
        let equations = ties.map(|reply| gains(reply).chain([BigRational::zero()]).collect());
        let weights = eliminate(
            [vec![BigRational::one(); mixture.len() + 1]]
                .into_iter()
                .chain(equations)
                .collect(),
        )?;
        // Rounding cannot hide a gain in a reply that is this far behind.
        let mut close = (0..self.size).filter(|&reply| scores[reply] > 0.499);
        let gain = |reply| {
            gains(reply)
                .zip(&weights)
                .map(|(gain, weight)| gain * weight)
                .sum::<BigRational>()
        };
        let proven = weights.iter().all(Signed::is_positive)
            && weights.iter().sum::<BigRational>().is_one()
            && weights
                .iter()
                .zip(mixture)
                .all(|(exact, &(_, near))| is_near(exact, near))
            && close.all(|reply| !gain(reply).is_positive());
        proven.then_some(weights)
    }
}

fn is_near(exact: &BigRational, near: f64) -> bool {
    num_traits::ToPrimitive::to_f64(exact).is_some_and(|exact| (exact - near).abs() < 1e-5)
}

/// Gauss-Jordan elimination on rows that end with their right-hand side. `None` if an unknown stays free.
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
            row.iter_mut()
                .zip(&pivot)
                .skip(column)
                .for_each(|(cell, by)| *cell -= &factor * by);
        }
        rows[column] = pivot;
    }
    rows.into_iter()
        .take(unknowns)
        .map(|mut row| row.pop())
        .collect()
}
