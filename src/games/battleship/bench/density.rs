//! Simple probability-density bots, like the competition's best entries. They are the baseline for
//! the champion.

use crate::chance::Rng;
use crate::games::battleship::board::{BoardCell, BoardCells, FLEET};
use crate::games::battleship::moves::{BattleshipMove, ShipAbility};
use crate::games::battleship::rules::ShotMark;
use crate::games::battleship::starters::best;
use crate::games::battleship::state::BattleshipState;

/// How much more weight [`SearchPattern::Edges`] gives to a placement that touches the edge.
const EDGE_BIAS: u64 = 3;

/// Opens with Hailstorm and Rapid Fire, and shoots where the most placements of single ships
/// overlap.
#[derive(Clone, Copy)]
pub struct Density {
    /// The weight of a placement, given the number of hits that it covers.
    pub weight: fn(hits: u32) -> u64,
    pub search: SearchPattern,
}

/// Where a bot prefers to look.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchPattern {
    Anywhere,
    /// It shoots only on a chequerboard pattern, except next to hits.
    Parity,
    /// It expects ships at the edges, as the champion's are.
    Edges,
}

impl Density {
    pub fn fight(self, state: &BattleshipState, rng: &mut Rng) -> Option<BattleshipMove> {
        if state.can_use(ShipAbility::Hailstorm) {
            return Some(BattleshipMove::Hailstorm);
        }
        let hits = state.marked(ShotMark::Hit);
        let rim: BoardCells = BoardCells::ALL
            .iter()
            .filter(|&cell| BoardCells::from(cell).neighbours().len() < 4)
            .collect();
        let mut density = [0; BoardCell::COUNT];
        let misses = state.marked(ShotMark::Miss);
        for placement in FLEET.iter().flat_map(|ship| ship.placements(misses)) {
            let is_favoured =
                self.search == SearchPattern::Edges && !(placement.cells & rim).is_empty();
            let bias = if is_favoured { EDGE_BIAS } else { 1 };
            let weight = bias * (self.weight)((placement.cells & hits).len() as u32);
            for cell in placement.cells.iter() {
                density[cell.index()] += weight;
            }
        }

        let beside_hits = hits.neighbours();
        let worth = |cell: BoardCell| {
            let skipped =
                self.search == SearchPattern::Parity && (cell.row() + cell.col()) % 2 == 1;
            (
                density[cell.index()] > 0,
                !skipped || beside_hits.contains(cell),
                density[cell.index()],
            )
        };
        let open = state.marked(ShotMark::Untried) | state.marked(ShotMark::Blocked);
        let first = best(open, worth, rng)?;
        match best(open - first.into(), worth, rng) {
            Some(second) if state.can_use(ShipAbility::RapidFire) => {
                Some(BattleshipMove::RapidFire([first, second]))
            }
            _ => Some(BattleshipMove::Shoot(first)),
        }
    }
}
