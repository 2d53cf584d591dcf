//! The built-in Battleship bots.

mod champion;
mod odds;

use serde_json::Value;

use super::board::{BoardCell, BoardCells, FLEET};
use super::moves::{BattleshipMove, ShipAbility};
use super::rules::{ShotMark, random_placement, random_selection};
use super::state::{BattleshipState, SonarResult};
use crate::chance::Rng;
use crate::error::{Error, Result};
use crate::games::Starter;
pub use champion::CHAMPION;

pub const ALL: &[Starter] = &[
    Starter {
        name: "random",
        choose: |state, rng| answer(state, rng, &RANDOM),
    },
    Starter {
        name: "hunter",
        choose: |state, rng| answer(state, rng, &HUNTER),
    },
    Starter {
        name: "champion",
        choose: |state, rng| answer(state, rng, &CHAMPION),
    },
];

/// A bot's three decisions.
pub struct Strategy {
    pub select: fn(&mut Rng) -> BattleshipMove,
    pub place: fn(&BattleshipState, &mut Rng) -> Option<BattleshipMove>,
    pub fight: fn(&BattleshipState, &mut Rng) -> Option<BattleshipMove>,
}

pub const RANDOM: Strategy = Strategy {
    select: random_selection,
    place: place_anywhere,
    fight: shoot_anywhere,
};

pub const HUNTER: Strategy = Strategy {
    select: |_| BattleshipMove::Select([ShipAbility::Sonar, ShipAbility::Hailstorm]),
    place: place_anywhere,
    fight: hunt,
};

pub fn answer(state: &[u8], rng: &mut Rng, strategy: &Strategy) -> Result<Value> {
    if state.trim_ascii() == b"{}" {
        return Ok((strategy.select)(rng).to_json());
    }
    let state: BattleshipState = serde_json::from_slice(state)
        .map_err(|error| Error::input(format!("this is not a Battleship state: {error}")))?;
    let decide = if state.player_ships.len() < FLEET.len() {
        strategy.place
    } else {
        strategy.fight
    };
    decide(&state, rng)
        .map(BattleshipMove::to_json)
        .ok_or_else(|| Error::input("this state has no legal move"))
}

/// The cell with the highest `worth`. Ties are broken at random.
pub fn best<W: Ord>(
    cells: BoardCells,
    worth: impl Fn(BoardCell) -> W,
    rng: &mut Rng,
) -> Option<BoardCell> {
    let most = cells.iter().map(&worth).max()?;
    cells
        .iter()
        .filter(|&cell| worth(cell) == most)
        .collect::<BoardCells>()
        .random(rng)
}

fn place_anywhere(state: &BattleshipState, rng: &mut Rng) -> Option<BattleshipMove> {
    random_placement(
        *FLEET.get(state.player_ships.len())?,
        state.own_fleet(),
        rng,
    )
}

fn shoot_anywhere(state: &BattleshipState, rng: &mut Rng) -> Option<BattleshipMove> {
    (state.marked(ShotMark::Untried) | state.marked(ShotMark::Blocked))
        .random(rng)
        .map(BattleshipMove::Shoot)
}

/// Whether `cell` continues a straight line of `run` hits.
fn extends_run(cell: BoardCell, hits: BoardCells, run: i64) -> bool {
    let is_hit = |rows, cols| cell.offset(rows, cols).is_some_and(|it| hits.contains(it));
    let directions = [(0, 1), (1, 0), (0, -1), (-1, 0)];
    directions
        .into_iter()
        .any(|(down, right)| (1..=run).all(|n| is_hit(n * down, n * right)))
}

/// Shoots known ships, then beside hits, then on a chequerboard, which every ship touches.
fn hunt(state: &BattleshipState, rng: &mut Rng) -> Option<BattleshipMove> {
    let untried = state.marked(ShotMark::Untried) - state.sonar_found(SonarResult::Water);
    if state.can_use(ShipAbility::Hailstorm) {
        return Some(BattleshipMove::Hailstorm);
    }
    if state.can_use(ShipAbility::Sonar) {
        let unknown = |centre: BoardCell| (BoardCells::from_iter(centre.area()) & untried).len();
        return best(BoardCells::ALL, unknown, rng).map(BattleshipMove::Sonar);
    }

    let hits = state.marked(ShotMark::Hit);
    let after_hits = |run: i64| -> BoardCells {
        let cells = untried.iter();
        cells.filter(|&cell| extends_run(cell, hits, run)).collect()
    };
    let unshielded = if state.opponent_is_shielded() {
        BoardCells::NONE
    } else {
        state.marked(ShotMark::Blocked)
    };
    let known = unshielded | (state.sonar_found(SonarResult::Ship) & untried);
    let chequered = untried
        .iter()
        .filter(|cell| (cell.row() + cell.col()) % 2 == 0)
        .collect();
    let targets = [known, after_hits(2), after_hits(1), chequered, untried]
        .into_iter()
        .find(|cells| !cells.is_empty());
    targets
        .and_then(|cells| cells.random(rng))
        .map(BattleshipMove::Shoot)
        .or_else(|| shoot_anywhere(state, rng))
}
