//! Finds whole rounds of pairings in which no pair meets twice.
//!
//! This is edge colouring, with rounds as colours. It is NP-hard, but for fields of this kind a
//! random walk of Kempe-chain swaps needs only a few steps per pair.

use super::costs::SwissPair;
use crate::chance::Rng;

const STEPS_PER_PAIR: usize = 12;
const SPARE_STEPS: usize = 400;

/// A partial schedule, and the state of the search that completes it.
#[derive(Clone)]
pub struct ScheduleSearch {
    rounds: usize,
    /// For each place and round, its opponent.
    opponents: Vec<Vec<Option<usize>>>,
    /// For each place, the places that it may meet and is not yet scheduled to meet.
    unused: Vec<Vec<usize>>,
    /// Whether each place's pair in round 0 must be kept.
    pinned: Vec<bool>,
}

impl ScheduleSearch {
    /// Starts a search for `rounds` rounds of pairs that `may_meet` allows. The first round
    /// includes `pinned`.
    pub fn new(
        places: usize,
        rounds: usize,
        pinned: &[SwissPair],
        may_meet: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let mut search = Self {
            rounds,
            opponents: vec![vec![None; rounds]; places],
            unused: (0..places)
                .map(|a| (0..places).filter(|&b| may_meet(a, b)).collect())
                .collect(),
            pinned: vec![false; places],
        };
        for &(a, b) in pinned {
            search.add_pair(a, b, 0);
            search.pinned[a] = true;
            search.pinned[b] = true;
        }
        search
    }

    /// The pairs of each round, or `None` if the search ran out of steps.
    pub fn run(mut self, rng: &mut Rng) -> Option<Vec<Vec<SwissPair>>> {
        let places = self.opponents.len();
        let mut incomplete: Vec<usize> = (0..places).collect();
        let mut steps = STEPS_PER_PAIR * places * self.rounds / 2 + SPARE_STEPS;
        while !incomplete.is_empty() {
            let index = rng.below(incomplete.len());
            let Some(round) = self.free_round(incomplete[index], rng) else {
                incomplete.swap_remove(index);
                continue;
            };
            steps = steps.checked_sub(1)?;
            if let Some(displaced) = self.step(incomplete[index], round, rng)
                && !incomplete.contains(&displaced)
            {
                incomplete.push(displaced);
            }
        }

        let pairs = |round: usize| {
            (0..places)
                .filter_map(|a| self.opponents[a][round].filter(|&b| a < b).map(|b| (a, b)))
                .collect()
        };
        Some((0..self.rounds).map(pairs).collect())
    }

    /// Tries to give `a` an opponent in `round`, without lowering the number of scheduled pairs.
    /// Returns the place that lost its opponent, if any did.
    fn step(&mut self, a: usize, round: usize, rng: &mut Rng) -> Option<usize> {
        let idle = from_random_start(self.unused[a].len(), rng)
            .map(|index| self.unused[a][index])
            .find(|&b| self.opponents[b][round].is_none());
        let b = idle.or_else(|| rng.pick(&self.unused[a]).copied())?;
        let Some(rival) = self.opponents[b][round] else {
            self.add_pair(a, b, round);
            return None;
        };

        let moved_b = self
            .free_round(b, rng)
            .is_some_and(|free| self.swap_chain(b, round, free, a));
        if moved_b {
            self.add_pair(a, b, round);
        } else if rng.below(2) == 0 {
            self.swap_chain(a, rng.below(self.rounds), round, a);
        } else if round > 0 || !self.pinned[b] {
            self.remove_pair(b, rival, round);
            self.add_pair(a, b, round);
            return Some(rival);
        }
        None
    }

    fn free_round(&self, place: usize, rng: &mut Rng) -> Option<usize> {
        from_random_start(self.rounds, rng).find(|&round| self.opponents[place][round].is_none())
    }

    /// Frees `start` in round `busy`, by exchanging that round with `free` along the chain of pairs
    /// that begins at `start`. Changes nothing and returns false if the chain reaches `protected`
    /// or a pinned pair.
    fn swap_chain(&mut self, start: usize, busy: usize, free: usize, protected: usize) -> bool {
        let mut chain = vec![start];
        let mut place = start;
        let mut round = busy;
        while let Some(next) = self.opponents[place][round] {
            if next == protected || (round == 0 && self.pinned[next]) {
                return false;
            }
            chain.push(next);
            place = next;
            round = busy + free - round;
        }
        for place in chain {
            self.opponents[place].swap(busy, free);
        }
        true
    }

    fn add_pair(&mut self, a: usize, b: usize, round: usize) {
        for (place, opponent) in [(a, b), (b, a)] {
            self.opponents[place][round] = Some(opponent);
            self.unused[place].retain(|&other| other != opponent);
        }
    }

    fn remove_pair(&mut self, a: usize, b: usize, round: usize) {
        for (place, opponent) in [(a, b), (b, a)] {
            self.opponents[place][round] = None;
            self.unused[place].push(opponent);
        }
    }
}

/// All of `0..count`, starting at a random index and wrapping around.
fn from_random_start(count: usize, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
    let start = rng.below(count);
    (start..count).chain(0..start)
}
