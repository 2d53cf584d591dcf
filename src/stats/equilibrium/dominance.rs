//! Strategies that nobody needs: copies, and those that another matches or beats everywhere.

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

    /// What is left when weakly dominated strategies are removed, with their columns, until there are none.
    /// Of equal strategies the first stays.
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
        // Only a row with as high a total can dominate, and dominance is transitive, so survivors are enough to try.
        let mut kept: Vec<usize> = Vec::new();
        for own in self.strongest_first() {
            if !kept
                .iter()
                .any(|&other| covers(self.row(other), self.row(own)))
            {
                kept.push(own);
            }
        }
        kept.sort_unstable();
        kept
    }
}

fn covers<T: Payoff>(strong: &[T], weak: &[T]) -> bool {
    // Without an early exit inside a chunk, the compiler compares it in one go.
    let chunk_covers = |(strong, weak): (&[T], &[T])| {
        strong
            .iter()
            .zip(weak)
            .fold(true, |all, (s, w)| all & (s >= w))
    };
    strong.chunks(32).zip(weak.chunks(32)).all(chunk_covers)
}
