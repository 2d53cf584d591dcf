//! Plain probability-density bots, like the competition's best entries, for the champion to be measured against.

use crate::chance::Rng;
use crate::games::battleship::board::{Cell, Cells, FLEET};
use crate::games::battleship::moves::{Ability, Move};
use crate::games::battleship::rules::Mark;
use crate::games::battleship::starters::best;
use crate::games::battleship::state::State;

/// Opens with Hailstorm and Rapid Fire, and shoots where the most berths of single ships overlap.
#[derive(Clone, Copy)]
pub struct Density {
    /// What a berth counts for, by the number of hits that it covers.
    pub weight: fn(hits: u32) -> u64,
    pub search: Search,
}

/// Where a bot prefers to look.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Anywhere,
    /// Away from hits, only on a chequerboard.
    Parity,
    /// It expects ships at the edges, as the champion's are.
    Edges,
}

impl Density {
    pub fn fight(self, state: &State, rng: &mut Rng) -> Option<Move> {
        if state.can_use(Ability::Hailstorm) {
            return Some(Move::Hailstorm);
        }
        let hits = state.marked(Mark::Hit);
        let rim: Cells = Cells::ALL
            .iter()
            .filter(|&cell| Cells::from(cell).neighbours().len() < 4)
            .collect();
        let mut density = [0; Cell::COUNT];
        for berth in FLEET
            .iter()
            .flat_map(|ship| ship.berths(state.marked(Mark::Miss)))
        {
            let lean = if self.search == Search::Edges && !(berth.cells & rim).is_empty() {
                3
            } else {
                1
            };
            let weight = lean * (self.weight)((berth.cells & hits).len() as u32);
            berth
                .cells
                .iter()
                .for_each(|cell| density[cell.index()] += weight);
        }
        let beside_hits = hits.neighbours();
        let worth = |cell: Cell| {
            let skipped = self.search == Search::Parity && (cell.row() + cell.col()) % 2 == 1;
            (
                density[cell.index()] > 0,
                !skipped || beside_hits.contains(cell),
                density[cell.index()],
            )
        };
        let open = state.marked(Mark::Untried) | state.marked(Mark::Blocked);
        let first = best(open, worth, rng)?;
        match best(open - first.into(), worth, rng) {
            Some(second) if state.can_use(Ability::RapidFire) => {
                Some(Move::RapidFire([first, second]))
            }
            _ => Some(Move::Shoot(first)),
        }
    }
}
