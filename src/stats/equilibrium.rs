//! Symmetric zero-sum games: dominance, equilibria and exploitability.

mod dominance;
mod exact;
mod simplex;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

/// Scores closer than this count as equal, since a floating-point linear program cannot tell them
/// apart.
const TOLERANCE: f64 = 1e-7;

/// A gain smaller than this is a rounding error.
const ROUNDING_ERROR: f64 = 1e-12;

/// A cell of a payoff table. Integers keep dominance exact and save memory in a large table.
pub trait Payoff: Copy + Default + PartialOrd + Into<f64> + Send + Sync {}

impl Payoff for u16 {}
impl Payoff for f64 {}

/// What each strategy scores against each other. The two scores of a pair add up to one win.
#[derive(Debug, Clone)]
pub struct Payoffs<T> {
    size: usize,
    cells: Vec<T>,
    win: T,
}

/// Strategies, each with the probability of playing it.
pub type Mixture = Vec<(usize, f64)>;

impl<T: Payoff> Payoffs<T> {
    /// The table of `size` strategies in which a sure win is worth `win`.
    pub fn from_fn(size: usize, win: T, cell: impl Fn(usize, usize) -> T + Sync) -> Self {
        let mut cells = vec![T::default(); size * size];
        cells
            .par_chunks_mut(size.max(1))
            .enumerate()
            .for_each(|(own, row)| {
                for (other, slot) in row.iter_mut().enumerate() {
                    *slot = cell(own, other);
                }
            });
        Self { size, cells, win }
    }

    /// The cells of `own` against every strategy.
    pub fn row(&self, own: usize) -> &[T] {
        &self.cells[own * self.size..][..self.size]
    }

    /// What `own` scores against `other`, from 0 to 1.
    pub fn score(&self, own: usize, other: usize) -> f64 {
        self.row(own)[other].into() / self.win.into()
    }

    /// What each strategy scores against `mixture`.
    pub fn against(&self, mixture: &[(usize, f64)]) -> Vec<f64> {
        let score = |own| {
            mixture
                .iter()
                .map(|&(other, weight)| weight * self.score(own, other))
                .sum()
        };
        (0..self.size).map(score).collect()
    }

    /// How much more than 0.5 the best response to `mixture` scores. It is 0 for an equilibrium.
    pub fn exploitability(&self, mixture: &[(usize, f64)]) -> f64 {
        self.against(mixture)
            .into_iter()
            .map(|score| score - 0.5)
            .filter(|&gain| gain > ROUNDING_ERROR)
            .fold(0.0, f64::max)
    }

    /// The game in which only `kept` may be played, numbered in that order.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        Self::from_fn(kept.len(), self.win, |own, other| {
            self.row(kept[own])[kept[other]]
        })
    }

    /// All strategies, sorted by their score against the uniform mixture, best first.
    fn strongest_first(&self) -> Vec<usize> {
        let total = |own| self.row(own).iter().map(|&cell| cell.into()).sum();
        descending(&(0..self.size).map(total).collect::<Vec<f64>>())
    }
}

/// The indices of `scores` from the highest score to the lowest. Ties keep their order.
pub fn descending(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}
