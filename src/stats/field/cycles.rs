//! Three bots that beat each other in a circle.

use super::ScoreTable;

const LISTED: usize = 10;

/// Three bots of which each beat the next, and the last beat the first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ThreeCycle {
    /// The bots, from the one with the lowest index.
    pub bots: [usize; 3],
    /// What each scored against the next. A cycle is as strong as the least of these.
    pub scores: [f64; 3],
}

impl ThreeCycle {
    fn strength(&self) -> f64 {
        self.scores.into_iter().fold(1.0, f64::min)
    }
}

/// The strongest cycles, and the number of all.
pub(super) fn find(results: &ScoreTable) -> (Vec<ThreeCycle>, usize) {
    let score = |a, b| results.table.score(a, b);
    let beaten: Vec<Vec<usize>> = (results.opponents.iter().enumerate())
        .map(|(a, opponents)| {
            opponents
                .iter()
                .copied()
                .filter(|&b| score(a, b) > 0.5)
                .collect()
        })
        .collect();
    let beaten_after = |bot: usize, first: usize| {
        &beaten[bot][beaten[bot].partition_point(|&other| other <= first)..]
    };
    let mut strongest = Vec::<ThreeCycle>::new();
    let mut count = 0;
    for a in 0..beaten.len() {
        for &b in beaten_after(a, a) {
            for &c in beaten_after(b, a).iter().filter(|&&c| score(a, c) < 0.5) {
                count += 1;
                let cycle = ThreeCycle {
                    bots: [a, b, c],
                    scores: [score(a, b), score(b, c), score(c, a)],
                };
                if strongest
                    .get(LISTED - 1)
                    .is_none_or(|weakest| weakest.strength() < cycle.strength())
                {
                    strongest.insert(
                        strongest.partition_point(|other| other.strength() >= cycle.strength()),
                        cycle,
                    );
                    strongest.truncate(LISTED);
                }
            }
        }
    }
    (strongest, count)
}
