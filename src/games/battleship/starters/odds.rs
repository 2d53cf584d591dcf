//! Computes the exact probability that each cell holds a ship, by counting every fleet that is
//! consistent with what is known.
//!
//! The usual shortcut is to count each ship separately. But sinkings are not announced in this
//! game, so that method never learns that a ship is accounted for, and keeps shooting around
//! wrecks. An empty board allows millions of fleets, so bit sets are used to count the placements
//! of the last two ships without listing them.

use crate::games::battleship::board::{BoardCell, BoardCells, FLEET, Ship};

/// How many of the fleets that fit cover each cell.
pub struct FleetOdds {
    pub fleets: u64,
    covering: [u64; BoardCell::COUNT],
}

impl FleetOdds {
    /// Counts the fleets that cover all of `ships` and none of `water`.
    pub fn count(ships: BoardCells, water: BoardCells) -> Self {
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
        let [mut first, mut second, third, fourth] =
            fleet.map(|ship| PlacementTally::new(ship, water));
        let mut pair = LastPair::new(third, fourth);
        let beside_second: Vec<[PlacementSet; 2]> = second
            .placements
            .iter()
            .map(|&cells| pair.clear_of(cells))
            .collect();

        for (a, &cells) in first.placements.iter().enumerate() {
            if (ships - cells).len() > room_for_three {
                continue;
            }
            let beside_first = pair.clear_of(cells);
            for b in members(second.clear_of(cells)) {
                let uncovered = ships - cells - second.placements[b];
                if uncovered.len() <= room_for_two {
                    let free = [0, 1].map(|ship| beside_first[ship] & beside_second[b][ship]);
                    let fleets = pair.count(free, uncovered);
                    first.fleets[a] += fleets;
                    second.fleets[b] += fleets;
                }
            }
        }

        let mut covering = [0; BoardCell::COUNT];
        for tally in [&first, &second].into_iter().chain(&pair.tallies) {
            for (cells, fleets) in tally.placements.iter().zip(&tally.fleets) {
                for cell in cells.iter() {
                    covering[cell.index()] += fleets;
                }
            }
        }
        Self {
            fleets: first.fleets.iter().sum(),
            covering,
        }
    }

    /// The number of fleets with a ship at `cell`.
    pub fn of(&self, cell: BoardCell) -> u64 {
        self.covering[cell.index()]
    }

    /// How uncertain `cell` is: 0 if it is known either way, and highest at even odds.
    pub fn uncertainty(&self, cell: BoardCell) -> u64 {
        self.of(cell) * (self.fleets - self.of(cell))
    }
}

/// A set of one ship's placements, with a bit for each. No ship has more than 112.
type PlacementSet = u128;

fn members(mut set: PlacementSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let member = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(member)
    })
}

/// The possible placements of one ship, and the number of fleets that use each.
struct PlacementTally {
    placements: Vec<BoardCells>,
    fleets: Vec<u64>,
    covering: [PlacementSet; BoardCell::COUNT],
}

impl PlacementTally {
    fn new(ship: Ship, water: BoardCells) -> Self {
        let placements: Vec<BoardCells> = ship
            .placements(water)
            .map(|placement| placement.cells)
            .collect();
        let mut covering = [0; BoardCell::COUNT];
        for (n, cells) in placements.iter().enumerate() {
            for cell in cells.iter() {
                covering[cell.index()] |= 1 << n;
            }
        }
        Self {
            fleets: vec![0; placements.len()],
            placements,
            covering,
        }
    }

    /// The placements that do not overlap `taken`.
    fn clear_of(&self, taken: BoardCells) -> PlacementSet {
        let mut set: PlacementSet = (1 << self.placements.len()) - 1;
        for cell in taken.iter() {
            set &= !self.covering[cell.index()];
        }
        set
    }
}

/// The two smallest ships.
struct LastPair {
    tallies: [PlacementTally; 2],
    /// For each placement of each ship, the other ship's placements that do not overlap it.
    partners: [Vec<PlacementSet>; 2],
}

impl LastPair {
    fn new(one: PlacementTally, other: PlacementTally) -> Self {
        let partners = [(&one, &other), (&other, &one)].map(|(own, other)| {
            own.placements
                .iter()
                .map(|&cells| other.clear_of(cells))
                .collect()
        });
        Self {
            tallies: [one, other],
            partners,
        }
    }

    fn clear_of(&self, taken: BoardCells) -> [PlacementSet; 2] {
        self.tallies.each_ref().map(|tally| tally.clear_of(taken))
    }

    /// Counts the ways to put both ships in `free` placements so that they cover `uncovered`, and
    /// adds them to the tallies.
    fn count(&mut self, free: [PlacementSet; 2], uncovered: BoardCells) -> u64 {
        let mut total = 0;
        let Some(anchor) = uncovered.iter().next() else {
            for (own, other) in [(0, 1), (1, 0)] {
                for placement in members(free[own]) {
                    let ways =
                        u64::from((free[other] & self.partners[own][placement]).count_ones());
                    self.tallies[own].fleets[placement] += ways;
                    total += ways;
                }
            }
            // Each way was counted once for each ship.
            return total / 2;
        };
        // Exactly one of the two ships covers the anchor, which leaves few placements to try.
        for (own, other) in [(0, 1), (1, 0)] {
            for placement in members(free[own] & self.tallies[own].covering[anchor.index()]) {
                let rest = uncovered - self.tallies[own].placements[placement];
                let mut partners = free[other] & self.partners[own][placement];
                for cell in rest.iter() {
                    partners &= self.tallies[other].covering[cell.index()];
                }
                for partner in members(partners) {
                    self.tallies[own].fleets[placement] += 1;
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
    fn fleets(water: BoardCells) -> Vec<BoardCells> {
        FLEET.iter().fold(vec![BoardCells::NONE], |fleets, ship| {
            let placements: Vec<BoardCells> = ship
                .placements(water)
                .map(|placement| placement.cells)
                .collect();
            let extend = |&fleet: &BoardCells| {
                placements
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
            let hidden = FLEET.iter().fold(BoardCells::NONE, |all, ship| {
                all | ship.random_placement(all, &mut rng).unwrap().cells
            });
            let water: BoardCells = (!hidden).iter().filter(|_| rng.below(2) == 0).collect();
            let mut ships: Vec<BoardCell> = hidden.iter().collect();
            rng.shuffle(&mut ships);
            let ships: BoardCells = ships.into_iter().take(known).collect();
            let fitting: Vec<BoardCells> = fleets(water)
                .into_iter()
                .filter(|&fleet| (ships - fleet).is_empty())
                .collect();
            let odds = FleetOdds::count(ships, water);
            assert_eq!(odds.fleets, fitting.len() as u64);
            for cell in BoardCells::ALL.iter() {
                assert_eq!(
                    odds.of(cell),
                    fitting.iter().filter(|fleet| fleet.contains(cell)).count() as u64
                );
            }
        }
    }
}
