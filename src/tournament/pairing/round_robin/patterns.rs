//! Table patterns that bring every pair of bots together: a cyclic difference covering.
//!
//! With the bots in a circle, a pattern is a set of places, and is played once at every rotation. Two bots then
//! meet as often as their distance occurs within the patterns, so the search has only distances to even out.

use crate::chance::{Rng, Seed};

/// How many places one search may try, which keeps the largest fields to a fraction of a second.
const PLACES_TRIED: usize = 400_000;
/// Small fields need far fewer.
const MOVES_PER_PATTERN: usize = 400;
/// The cost of a distance that never occurs, beyond that of any unevenness.
const UNCOVERED: i64 = 1 << 20;

/// As few patterns of `size` places as the search finds, in which every distance occurs. Needs `field > size`.
pub fn covering(field: usize, size: usize) -> Vec<Vec<usize>> {
    let mut rng = Seed::from_text("round-robin").rng();
    let mut best = Cover::empty(field);
    while let Some(distance) = (1..field).find(|&distance| best.meetings[distance] == 0) {
        let mut pattern = vec![0];
        best.join(&mut pattern, distance);
        while pattern.len() < size {
            let place = best.cheapest_place(&pattern, &mut rng);
            best.join(&mut pattern, place);
        }
        best.patterns.push(pattern);
    }
    best.improve(&mut rng);
    while (best.patterns.len() - 1) * size * (size - 1) >= field - 1 {
        let mut fewer = best.clone();
        let mut dropped = fewer.patterns.pop().unwrap_or_default();
        while !dropped.is_empty() {
            fewer.leave(&mut dropped, 0);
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
struct Cover {
    patterns: Vec<Vec<usize>>,
    /// How often bots meet, by their distance round the circle in either direction.
    meetings: Vec<i64>,
    /// Rises with uncovered distances and with the squares of `meetings`.
    cost: i64,
}

impl Cover {
    fn empty(field: usize) -> Self {
        Self {
            patterns: Vec::new(),
            meetings: vec![0; field],
            cost: 0,
        }
    }

    /// Adds `change` to the meetings between `place` and each of `others`.
    fn count(&mut self, others: &[usize], place: usize, change: i64) {
        let cost = |meetings: i64| {
            if meetings == 0 {
                UNCOVERED
            } else {
                meetings * meetings
            }
        };
        for other in others {
            let distance = other.abs_diff(place);
            for distance in [distance, self.meetings.len() - distance] {
                let meetings = &mut self.meetings[distance];
                self.cost += cost(*meetings + change) - cost(*meetings);
                *meetings += change;
            }
        }
    }

    fn join(&mut self, pattern: &mut Vec<usize>, place: usize) {
        self.count(pattern, place, 1);
        pattern.push(place);
    }

    fn leave(&mut self, pattern: &mut Vec<usize>, seat: usize) {
        let place = pattern.swap_remove(seat);
        self.count(pattern, place, -1);
    }

    /// The best place to add to `pattern`; one at random among equals, so that the search keeps moving.
    fn cheapest_place(&mut self, pattern: &[usize], rng: &mut Rng) -> usize {
        let priced = (0..self.meetings.len())
            .filter(|place| !pattern.contains(place))
            .map(|place| {
                self.count(pattern, place, 1);
                let cost = self.cost;
                self.count(pattern, place, -1);
                (cost, rng.next_u64(), place)
            });
        priced.min().map_or(0, |(.., place)| place)
    }

    /// Moves one place at a time to where it costs least, and keeps the best cover seen.
    fn improve(&mut self, rng: &mut Rng) {
        let field = self.meetings.len();
        let mut trial = self.clone();
        for _ in 0..(PLACES_TRIED / field).min(MOVES_PER_PATTERN * self.patterns.len()) {
            let which = rng.below(trial.patterns.len());
            let mut pattern = std::mem::take(&mut trial.patterns[which]);
            let size = pattern.len();
            // Moving two at once now and then gets out of a local minimum.
            for _ in 0..if rng.below(8) == 0 { 2 } else { 1 } {
                let seat = rng.below(pattern.len());
                trial.leave(&mut pattern, seat);
            }
            while pattern.len() < size {
                let place = trial.cheapest_place(&pattern, rng);
                trial.join(&mut pattern, place);
            }
            trial.patterns[which] = pattern;
            if trial.cost < self.cost {
                self.clone_from(&trial);
            }
        }
    }
}
