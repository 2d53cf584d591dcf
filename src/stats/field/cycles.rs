//! Finds rock-paper-scissors cycles of three bots.

use super::ScoreTable;

/// How many of the strongest cycles are listed.
const LISTED: usize = 10;

/// Three bots of which each beat the next, and the last beat the first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ThreeCycle {
    /// The bots, starting with the lowest index.
    pub bots: [usize; 3],
    /// What each scored against the next. The lowest of these is the cycle's strength.
    pub scores: [f64; 3],
}

impl ThreeCycle {
    fn strength(&self) -> f64 {
        self.scores.into_iter().fold(1.0, f64::min)
    }
}

/// Returns the strongest cycles, and the total number of cycles.
pub(super) fn find(results: &ScoreTable) -> (Vec<ThreeCycle>, usize) {
    let score = |a, b| results.table.score(a, b);
    let beaten_by = |bot: usize| {
        let opponents = results.opponents[bot].iter().copied();
        opponents.filter(|&other| score(bot, other) > 0.5).collect()
    };
    let beaten: Vec<Vec<usize>> = (0..results.opponents.len()).map(beaten_by).collect();
    // Each cycle is found once, starting from its lowest index.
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
                insert_if_strong(&mut strongest, cycle);
            }
        }
    }
    (strongest, count)
}

/// Adds `cycle` to the sorted list if it is one of the [`LISTED`] strongest so far.
fn insert_if_strong(strongest: &mut Vec<ThreeCycle>, cycle: ThreeCycle) {
    let strength = cycle.strength();
    let weakest = strongest.get(LISTED - 1);
    if weakest.is_none_or(|weakest| weakest.strength() < strength) {
        let place = strongest.partition_point(|other| other.strength() >= strength);
        strongest.insert(place, cycle);
        strongest.truncate(LISTED);
    }
}
