//! Finds redundant strategies: duplicates, and those that are weakly dominated.

use std::cmp::Ordering;

use super::{Payoff, Payoffs};

impl<T: Payoff> Payoffs<T> {
    /// The strategies, grouped by identical rows. Groups and their members are in ascending order.
    pub fn copies(&self) -> Vec<Vec<usize>> {
        let mut order: Vec<usize> = (0..self.size).collect();
        order.sort_by(|&a, &b| {
            self.row(a)
                .partial_cmp(self.row(b))
                .unwrap_or(Ordering::Equal)
        });
        let mut groups: Vec<Vec<usize>> = order
            .chunk_by(|&a, &b| self.row(a) == self.row(b))
            .map(Vec::from)
            .collect();
        groups.sort();
        groups
    }

    /// The strategies that survive iterated elimination of weakly dominated strategies.
    /// Of several identical strategies, the first is kept.
    pub fn undominated(&self) -> Vec<usize> {
        let mut kept = self.undominated_once();
        loop {
            let next = self.restricted(&kept).undominated_once();
            if next.len() == kept.len() {
                return kept;
            }
            kept = next.into_iter().map(|index| kept[index]).collect();
        }
    }

    fn undominated_once(&self) -> Vec<usize> {
        // A row can only be dominated by one whose total is at least as high. Dominance is
        // transitive, so it is enough to compare with the rows kept so far.
        let mut kept: Vec<usize> = Vec::new();
        for own in self.strongest_first() {
            let dominates = |&other: &usize| covers(self.row(other), self.row(own));
            if !kept.iter().any(dominates) {
                kept.push(own);
            }
        }
        kept.sort_unstable();
        kept
    }
}

/// Whether each cell of `strong` is at least as high as the same cell of `weak`.
fn covers<T: Payoff>(strong: &[T], weak: &[T]) -> bool {
    const CHUNK: usize = 32;
    // There is no early exit within a chunk, so that the compiler can vectorise the comparison.
    let chunk_covers = |(strong, weak): (&[T], &[T])| {
        let mut all = true;
        for (strong, weak) in strong.iter().zip(weak) {
            all &= strong >= weak;
        }
        all
    };
    strong
        .chunks(CHUNK)
        .zip(weak.chunks(CHUNK))
        .all(chunk_covers)
}
