//! The built-in Battleship bots.

mod champion;
mod odds;

use serde_json::Value;

use super::board::{Cell, Cells, FLEET};
use super::moves::{Ability, Move};
use super::rules::{Mark, random_placement, random_selection};
use super::state::{Depth, State};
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
    pub select: fn(&mut Rng) -> Move,
    pub place: fn(&State, &mut Rng) -> Option<Move>,
    pub fight: fn(&State, &mut Rng) -> Option<Move>,
}

pub const RANDOM: Strategy = Strategy {
    select: random_selection,
    place: place_anywhere,
    fight: shoot_anywhere,
};

pub const HUNTER: Strategy = Strategy {
    select: |_| Move::Select([Ability::Sonar, Ability::Hailstorm]),
    place: place_anywhere,
    fight: hunt,
};

pub fn answer(state: &[u8], rng: &mut Rng, strategy: &Strategy) -> Result<Value> {
    if state.trim_ascii() == b"{}" {
        return Ok((strategy.select)(rng).to_json());
    }
    let state: State = serde_json::from_slice(state)
        .map_err(|error| Error::input(format!("this is not a Battleship state: {error}")))?;
    let decide = if state.player_ships.len() < FLEET.len() {
        strategy.place
    } else {
        strategy.fight
    };
    decide(&state, rng)
        .map(Move::to_json)
        .ok_or_else(|| Error::input("this state has no legal move"))
}

/// The cell of the greatest `worth`. Chance settles ties.
pub fn best<W: Ord>(cells: Cells, worth: impl Fn(Cell) -> W, rng: &mut Rng) -> Option<Cell> {
    let most = cells.iter().map(&worth).max()?;
    cells
        .iter()
        .filter(|&cell| worth(cell) == most)
        .collect::<Cells>()
        .random(rng)
}

fn place_anywhere(state: &State, rng: &mut Rng) -> Option<Move> {
    random_placement(
        *FLEET.get(state.player_ships.len())?,
        state.own_fleet(),
        rng,
    )
}

fn shoot_anywhere(state: &State, rng: &mut Rng) -> Option<Move> {
    (state.marked(Mark::Untried) | state.marked(Mark::Blocked))
        .random(rng)
        .map(Move::Shoot)
}

/// Shoots known ships, then beside hits, then on a chequerboard, which every ship touches.
fn hunt(state: &State, rng: &mut Rng) -> Option<Move> {
    let untried = state.marked(Mark::Untried) - state.sounded(Depth::Water);
    if state.can_use(Ability::Hailstorm) {
        return Some(Move::Hailstorm);
    }
    if state.can_use(Ability::Sonar) {
        let unknown = |centre: Cell| (Cells::from_iter(centre.area()) & untried).len();
        return best(Cells::ALL, unknown, rng).map(Move::Sonar);
    }
    let hits = state.marked(Mark::Hit);
    let after_hits = |run: i64| -> Cells {
        let follows = |cell: Cell, (down, right): (i64, i64)| {
            (1..=run).all(|n| {
                cell.offset(n * down, n * right)
                    .is_some_and(|it| hits.contains(it))
            })
        };
        untried
            .iter()
            .filter(|&cell| {
                [(0, 1), (1, 0), (0, -1), (-1, 0)]
                    .into_iter()
                    .any(|step| follows(cell, step))
            })
            .collect()
    };
    let unshielded = if state.opponent_is_shielded() {
        Cells::NONE
    } else {
        state.marked(Mark::Blocked)
    };
    let known = unshielded | (state.sounded(Depth::Ship) & untried);
    let chequered = untried
        .iter()
        .filter(|cell| (cell.row() + cell.col()) % 2 == 0)
        .collect();
    let targets = [known, after_hits(2), after_hits(1), chequered, untried]
        .into_iter()
        .find(|cells| !cells.is_empty());
    targets
        .and_then(|cells| cells.random(rng))
        .map(Move::Shoot)
        .or_else(|| shoot_anywhere(state, rng))
}
