//! Table patterns that bring every pair of bots together: a cyclic difference covering.
//!
//! The bots stand in a circle. A pattern is a set of positions, and is played once at every
//! rotation. Two bots then meet as often as their distance occurs within the patterns, so the
//! search only has to balance the distances.

use crate::chance::{Rng, Seed};

/// How many positions one search may try. This keeps the largest fields to a fraction of a second.
const MAX_POSITIONS_TRIED: usize = 400_000;
/// A second limit on the search, since small fields need far fewer tries.
const MOVES_PER_PATTERN: usize = 400;
/// The cost of a distance that never occurs. It outweighs any imbalance.
const UNCOVERED: i64 = 1 << 20;

/// One move in this many relocates two positions at once, to escape a local minimum.
const DOUBLE_MOVE_ODDS: usize = 8;

/// The fewest patterns of `size` positions that the search finds in which every distance occurs.
/// Requires `field > size`.
pub fn covering(field: usize, size: usize) -> Vec<Vec<usize>> {
    let mut rng = Seed::from_text("round-robin").rng();
    let mut best = DifferenceCover::empty(field);
    while let Some(distance) = (1..field).find(|&distance| best.meetings[distance] == 0) {
        let mut pattern = vec![0];
        best.add_position(&mut pattern, distance);
        while pattern.len() < size {
            let position = best.cheapest_position(&pattern, &mut rng);
            best.add_position(&mut pattern, position);
        }
        best.patterns.push(pattern);
    }
    best.improve(&mut rng);

    // Drop one pattern at a time, while the rest have enough pairs to cover every distance.
    while (best.patterns.len() - 1) * size * (size - 1) >= field - 1 {
        let mut fewer = best.clone();
        let mut dropped = fewer.patterns.pop().unwrap_or_default();
        while !dropped.is_empty() {
            fewer.remove_position(&mut dropped, 0);
        }
        fewer.improve(&mut rng);
        if fewer.meetings[1..].contains(&0) {
            break;
        }
        best = fewer;
    }
    best.patterns
}

#[derive(Clone)]
struct DifferenceCover {
    patterns: Vec<Vec<usize>>,
    /// How often bots meet, by their distance round the circle in either direction.
    meetings: Vec<i64>,
    /// The cost, which rises with uncovered distances and with the squares of `meetings`.
    cost: i64,
}

impl DifferenceCover {
    fn empty(field: usize) -> Self {
        Self {
            patterns: Vec::new(),
            meetings: vec![0; field],
            cost: 0,
        }
    }

    /// Adds `change` to the meetings between `position` and each of `others`.
    fn adjust_meetings(&mut self, others: &[usize], position: usize, change: i64) {
        let cost = |meetings: i64| {
            if meetings == 0 {
                UNCOVERED
            } else {
                meetings * meetings
            }
        };
        for other in others {
            let distance = other.abs_diff(position);
            for distance in [distance, self.meetings.len() - distance] {
                let meetings = &mut self.meetings[distance];
                self.cost += cost(*meetings + change) - cost(*meetings);
                *meetings += change;
            }
        }
    }

    fn add_position(&mut self, pattern: &mut Vec<usize>, position: usize) {
        self.adjust_meetings(pattern, position, 1);
        pattern.push(position);
    }

    fn remove_position(&mut self, pattern: &mut Vec<usize>, seat: usize) {
        let position = pattern.swap_remove(seat);
        self.adjust_meetings(pattern, position, -1);
    }

    /// The best position to add to `pattern`. Ties are broken at random, so that the search keeps
    /// moving.
    fn cheapest_position(&mut self, pattern: &[usize], rng: &mut Rng) -> usize {
        let priced = (0..self.meetings.len())
            .filter(|position| !pattern.contains(position))
            .map(|position| {
                self.adjust_meetings(pattern, position, 1);
                let cost = self.cost;
                self.adjust_meetings(pattern, position, -1);
                (cost, rng.next_u64(), position)
            });
        priced.min().map_or(0, |(.., position)| position)
    }

    /// Moves one position at a time to where it costs least, and keeps the best cover seen.
    fn improve(&mut self, rng: &mut Rng) {
        let field = self.meetings.len();
        let mut trial = self.clone();
        for _ in 0..(MAX_POSITIONS_TRIED / field).min(MOVES_PER_PATTERN * self.patterns.len()) {
            let which = rng.below(trial.patterns.len());
            let mut pattern = std::mem::take(&mut trial.patterns[which]);
            let size = pattern.len();
            let moves = if rng.below(DOUBLE_MOVE_ODDS) == 0 {
                2
            } else {
                1
            };
            for _ in 0..moves {
                let seat = rng.below(pattern.len());
                trial.remove_position(&mut pattern, seat);
            }
            while pattern.len() < size {
                let position = trial.cheapest_position(&pattern, rng);
                trial.add_position(&mut pattern, position);
            }
            trial.patterns[which] = pattern;
            if trial.cost < self.cost {
                self.clone_from(&trial);
            }
        }
    }
}
