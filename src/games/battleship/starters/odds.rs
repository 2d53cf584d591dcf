//! The exact chance that each cell holds a ship, by counting every fleet that fits what is known.
//!
//! Counting each ship alone is the usual shortcut. But nobody is told of a sinking, so it never learns that a
//! ship is accounted for, and keeps shooting around wrecks. An empty board has millions of fleets; bit sets let
//! the last two ships be counted without being listed.

use crate::games::battleship::board::{Cell, Cells, FLEET, Ship};

/// How many of the fleets that fit cover each cell.
pub struct Odds {
    pub fleets: u64,
    covering: [u64; Cell::COUNT],
}

impl Odds {
    /// Counts the fleets that cover all of `ships` and none of `water`.
    pub fn count(ships: Cells, water: Cells) -> Self {
        let mut fleet = FLEET;
        // The large ships go first, so that what they leave uncovered rules out the most.
        fleet.sort_by_key(|ship| std::cmp::Reverse(ship.size()));
        let room_after = |placed: usize| {
            fleet[placed..]
                .iter()
                .map(|ship| ship.size())
                .sum::<usize>()
        };
        let room_for_three = room_after(1);
        let room_for_two = room_after(2);
        let [mut first, mut second, third, fourth] = fleet.map(|ship| Tally::new(ship, water));
        let mut pair = LastPair::new(third, fourth);
        let beside_second: Vec<[BerthSet; 2]> = second
            .berths
            .iter()
            .map(|&cells| pair.clear_of(cells))
            .collect();
        for (a, &cells) in first.berths.iter().enumerate() {
            if (ships - cells).len() > room_for_three {
                continue;
            }
            let beside_first = pair.clear_of(cells);
            for b in members(second.clear_of(cells)) {
                let uncovered = ships - cells - second.berths[b];
                if uncovered.len() <= room_for_two {
                    let fleets = pair.count(
                        [0, 1].map(|ship| beside_first[ship] & beside_second[b][ship]),
                        uncovered,
                    );
                    first.fleets[a] += fleets;
                    second.fleets[b] += fleets;
                }
            }
        }
        let mut covering = [0; Cell::COUNT];
        for tally in [&first, &second].into_iter().chain(&pair.tallies) {
            for (cells, fleets) in tally.berths.iter().zip(&tally.fleets) {
                cells
                    .iter()
                    .for_each(|cell| covering[cell.index()] += fleets);
            }
        }
        Self {
            fleets: first.fleets.iter().sum(),
            covering,
        }
    }

    /// The number of fleets with a ship at `cell`.
    pub fn of(&self, cell: Cell) -> u64 {
        self.covering[cell.index()]
    }

    /// How much there is to learn at `cell`: nothing if it is certain either way, and most at even odds.
    pub fn doubt(&self, cell: Cell) -> u64 {
        self.of(cell) * (self.fleets - self.of(cell))
    }
}

/// A bit for each of [`Tally::berths`]. No ship has more than 112.
type BerthSet = u128;

fn members(mut set: BerthSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

/// Where one ship may lie, and in how many fleets it lies there.
struct Tally {
    berths: Vec<Cells>,
    fleets: Vec<u64>,
    covering: [BerthSet; Cell::COUNT],
}

impl Tally {
    fn new(ship: Ship, water: Cells) -> Self {
        let berths: Vec<Cells> = ship.berths(water).map(|berth| berth.cells).collect();
        let mut covering = [0; Cell::COUNT];
        for (n, cells) in berths.iter().enumerate() {
            cells
                .iter()
                .for_each(|cell| covering[cell.index()] |= 1 << n);
        }
        Self {
            fleets: vec![0; berths.len()],
            berths,
            covering,
        }
    }

    fn clear_of(&self, taken: Cells) -> BerthSet {
        taken
            .iter()
            .fold((1 << self.berths.len()) - 1, |set, cell| {
                set & !self.covering[cell.index()]
            })
    }
}

/// The two smallest ships.
struct LastPair {
    tallies: [Tally; 2],
    /// For each berth of each, the berths of the other that do not overlap it.
    partners: [Vec<BerthSet>; 2],
}

impl LastPair {
    fn new(one: Tally, other: Tally) -> Self {
        let partners = [(&one, &other), (&other, &one)].map(|(own, other)| {
            own.berths
                .iter()
                .map(|&cells| other.clear_of(cells))
                .collect()
        });
        Self {
            tallies: [one, other],
            partners,
        }
    }

    fn clear_of(&self, taken: Cells) -> [BerthSet; 2] {
        self.tallies.each_ref().map(|tally| tally.clear_of(taken))
    }

    /// Tallies and counts the ways to lay both in `free` berths so that they cover `uncovered`.
    fn count(&mut self, free: [BerthSet; 2], uncovered: Cells) -> u64 {
        let mut total = 0;
        let Some(anchor) = uncovered.iter().next() else {
            for (own, other) in [(0, 1), (1, 0)] {
                for berth in members(free[own]) {
                    let ways = u64::from((free[other] & self.partners[own][berth]).count_ones());
                    self.tallies[own].fleets[berth] += ways;
                    total += ways;
                }
            }
            // Each way was met from both ships.
            return total / 2;
        };
        // Exactly one of the two covers the anchor, which leaves few berths to try.
        for (own, other) in [(0, 1), (1, 0)] {
            for berth in members(free[own] & self.tallies[own].covering[anchor.index()]) {
                let rest = (uncovered - self.tallies[own].berths[berth]).iter();
                let apart = free[other] & self.partners[own][berth];
                for partner in members(rest.fold(apart, |set, cell| {
                    set & self.tallies[other].covering[cell.index()]
                })) {
                    self.tallies[own].fleets[berth] += 1;
                    self.tallies[other].fleets[partner] += 1;
                    total += 1;
                }
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Seed;

    /// Every fleet that keeps off the water, listed one by one.
    fn fleets(water: Cells) -> Vec<Cells> {
        FLEET.iter().fold(vec![Cells::NONE], |fleets, ship| {
            let berths: Vec<Cells> = ship.berths(water).map(|berth| berth.cells).collect();
            let extend = |&fleet: &Cells| {
                berths
                    .iter()
                    .filter(move |&&it| (it & fleet).is_empty())
                    .map(move |&it| it | fleet)
            };
            fleets.iter().flat_map(extend).collect()
        })
    }

    #[test]
    fn the_count_agrees_with_listing_every_fleet() {
        let mut rng = Seed::from_text("odds").rng();
        for known in 0..=15 {
            let hidden = FLEET.iter().fold(Cells::NONE, |all, ship| {
                all | ship.random_berth(all, &mut rng).unwrap().cells
            });
            let water: Cells = (!hidden).iter().filter(|_| rng.below(2) == 0).collect();
            let mut ships: Vec<Cell> = hidden.iter().collect();
            rng.shuffle(&mut ships);
            let ships: Cells = ships.into_iter().take(known).collect();
            let fitting: Vec<Cells> = fleets(water)
                .into_iter()
                .filter(|&fleet| (ships - fleet).is_empty())
                .collect();
            let odds = Odds::count(ships, water);
            assert_eq!(odds.fleets, fitting.len() as u64);
            for cell in Cells::ALL.iter() {
                assert_eq!(
                    odds.of(cell),
                    fitting.iter().filter(|fleet| fleet.contains(cell)).count() as u64
                );
            }
        }
    }
}
