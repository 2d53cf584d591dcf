//! Finds whole rounds of pairings in which no pair meets twice.
//!
//! This is edge colouring, with rounds for colours. It is NP-hard, but a random walk of Kempe-chain swaps settles
//! fields of this kind in a few steps for each duel.

use super::costs::SwissPair;
use crate::chance::Rng;

const STEPS_PER_DUEL: usize = 12;
const SPARE_STEPS: usize = 400;

/// A schedule in the making.
#[derive(Clone)]
pub struct ScheduleSearch {
    rounds: usize,
    /// For each place and round, its opponent.
    opponents: Vec<Vec<Option<usize>>>,
    /// For each place, those that it may meet and is not yet down to meet.
    unused: Vec<Vec<usize>>,
    /// The places whose duel in round 0 must stay.
    pinned: Vec<bool>,
}

impl ScheduleSearch {
    /// A search for `rounds` rounds of duels that `may_meet` allows, with `pinned` in the first.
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
            search.book(a, b, 0);
            search.pinned[a] = true;
            search.pinned[b] = true;
        }
        search
    }

    /// The duels of each round, or `None` if the steps ran out.
    pub fn run(mut self, rng: &mut Rng) -> Option<Vec<Vec<SwissPair>>> {
        let places = self.opponents.len();
        let mut short: Vec<usize> = (0..places).collect();
        let mut steps = STEPS_PER_DUEL * places * self.rounds / 2 + SPARE_STEPS;
        while !short.is_empty() {
            let at = rng.below(short.len());
            let Some(round) = self.free_round(short[at], rng) else {
                short.swap_remove(at);
                continue;
            };
            steps = steps.checked_sub(1)?;
            short.extend(
                self.step(short[at], round, rng)
                    .filter(|place| !short.contains(place)),
            );
        }
        let duels = |round: usize| {
            (0..places)
                .filter_map(|a| self.opponents[a][round].filter(|&b| a < b).map(|b| (a, b)))
                .collect()
        };
        Some((0..self.rounds).map(duels).collect())
    }

    /// Tries to give `a` an opponent in `round`, and never lowers the number of duels booked. Returns the place
    /// that lost its opponent, if any did.
    fn step(&mut self, a: usize, round: usize, rng: &mut Rng) -> Option<usize> {
        let idle = from_random_start(self.unused[a].len(), rng)
            .map(|at| self.unused[a][at])
            .find(|&b| self.opponents[b][round].is_none());
        let b = idle.or_else(|| rng.pick(&self.unused[a]).copied())?;
        let Some(rival) = self.opponents[b][round] else {
            self.book(a, b, round);
            return None;
        };
        if self
            .free_round(b, rng)
            .is_some_and(|free| self.swap_chain(b, round, free, a))
        {
            self.book(a, b, round);
        } else if rng.below(2) == 0 {
            self.swap_chain(a, rng.below(self.rounds), round, a);
        } else if round > 0 || !self.pinned[b] {
            self.cancel(b, rival, round);
            self.book(a, b, round);
            return Some(rival);
        }
        None
    }

    fn free_round(&self, place: usize, rng: &mut Rng) -> Option<usize> {
        from_random_start(self.rounds, rng).find(|&round| self.opponents[place][round].is_none())
    }

    /// Frees `start` in round `busy` by exchanging that round with `free` along the chain of duels that begins
    /// there. Refuses if the chain reaches `spared` or a pinned duel.
    fn swap_chain(&mut self, start: usize, busy: usize, free: usize, spared: usize) -> bool {
        let mut chain = vec![start];
        let mut place = start;
        let mut round = busy;
        while let Some(next) = self.opponents[place][round] {
            if next == spared || (round == 0 && self.pinned[next]) {
                return false;
            }
            chain.push(next);
            place = next;
            round = busy + free - round;
        }
        chain
            .into_iter()
            .for_each(|place| self.opponents[place].swap(busy, free));
        true
    }

    fn book(&mut self, a: usize, b: usize, round: usize) {
        for (place, opponent) in [(a, b), (b, a)] {
            self.opponents[place][round] = Some(opponent);
            self.unused[place].retain(|&other| other != opponent);
        }
    }

    fn cancel(&mut self, a: usize, b: usize, round: usize) {
        for (place, opponent) in [(a, b), (b, a)] {
            self.opponents[place][round] = None;
            self.unused[place].push(opponent);
        }
    }
}

fn from_random_start(count: usize, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
    let start = rng.below(count);
    (start..count).chain(0..start)
}
