//! Builds a match from one seat's state, with a random rival fleet that is consistent with
//! everything the seat has found.

use serde_json::Value;

use super::BattleshipRules;
use super::board::{BoardCell, BoardCells, FLEET, ShipPlacement};
use super::moves::{BattleshipMove, ShipAbility};
use super::rules::{
    ActiveShield, BattleshipMatch, BattleshipPhase, FleetSide, SHIELD_TURNS, ShotMark, SonarScan,
};
use super::state::{
    AbilityInfo, BattleshipMemory, BattleshipState, ListedAbility, MarkGrid, SonarResult, marked,
};
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::simulation::{NO_SIMULATOR_KEY, invalid_state, read_state};
use crate::games::{Simulation, Simulator};

const GAME: &str = "Battleship";

impl Simulator for BattleshipRules {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let mut battle = BattleshipMatch::new(self.options, seed);
        // The first state is empty, so it loads as seat 0's.
        if !read_state::<serde_json::Map<_, _>>(state, GAME)?.is_empty() {
            let state: BattleshipState = read_state(state, GAME)?;
            let known = state
                .simulator
                .as_ref()
                .ok_or_else(|| invalid_state(GAME, NO_SIMULATOR_KEY))?;
            let own = own_side(&state, known)
                .ok_or_else(|| invalid_state(GAME, "its own ships or abilities are impossible"))?;
            let rival = rival_side(&state, known, &mut seed.derive("fleet").rng())
                .ok_or_else(|| invalid_state(GAME, "no fleet fits `opponent_grid`"))?;
            battle.sides = if known.seat == 0 {
                [own, rival]
            } else {
                [rival, own]
            };
            battle.turns = known.seat;
        }
        Ok(Box::new(battle))
    }

    fn begin(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(BattleshipMatch::new(self.options, seed)))
    }
}

/// A side with the shots that `grid` shows. If the state lists abilities, each of `chosen` counts
/// as spent unless it is `listed` as unused.
fn side(grid: &MarkGrid, chosen: Vec<ShipAbility>, listed: Option<&[ListedAbility]>) -> FleetSide {
    let is_spent = |&ability: &ShipAbility| {
        let is_unused =
            |it: &ListedAbility| it.ability == ability && it.info == AbilityInfo::Unused {};
        listed.is_some_and(|all| !all.iter().any(is_unused))
    };
    let [hits, misses, blocked] =
        [ShotMark::Hit, ShotMark::Miss, ShotMark::Blocked].map(|mark| marked(grid, mark));
    FleetSide {
        spent: chosen.iter().copied().filter(is_spent).collect(),
        chosen,
        hits,
        misses,
        blocked,
        ..FleetSide::default()
    }
}

fn own_side(state: &BattleshipState, known: &BattleshipMemory) -> Option<FleetSide> {
    let listed = state
        .current_ship
        .is_none()
        .then_some(&state.player_abilities[..]);
    let mut own = side(&state.player_grid, known.chosen.clone(), listed);
    for (given, ship) in state.player_ships.iter().zip(FLEET) {
        let cells = given.coordinates.iter().copied().collect();
        let placement = ship
            .placements(own.fleet())
            .find(|placement| placement.cells == cells)?;
        own.placements.push(placement);
    }
    if let Some((cell, turns)) = known.shield {
        let placement = own
            .placements
            .iter()
            .find(|placement| placement.cells.contains(cell))?;
        own.shield = shield(placement, turns);
    }

    let ships = state.sonar_found(SonarResult::Ship);
    let water = state.sonar_found(SonarResult::Water);
    let centre = BoardCells::ALL
        .iter()
        .find(|cell| BoardCells::from_iter(cell.area()) == ships | water);
    own.scan = centre.map(|centre| SonarScan { centre, ships });
    (known.seat < 2 && own.chosen.len() == 2).then_some(own)
}

fn shield(placement: &ShipPlacement, turns: u8) -> Option<ActiveShield> {
    (turns > 0).then(|| ActiveShield {
        ship: placement.cells,
        turns_left: turns.min(SHIELD_TURNS),
    })
}

fn rival_side(
    state: &BattleshipState,
    known: &BattleshipMemory,
    rng: &mut Rng,
) -> Option<FleetSide> {
    let mut chosen = Vec::from_iter(state.opponent_abilities.iter().map(|it| it.ability));
    let mut others = Vec::from_iter(
        ShipAbility::ALL
            .into_iter()
            .filter(|it| !chosen.contains(it)),
    );
    rng.shuffle(&mut others);
    chosen.extend(others);
    chosen.truncate(2);
    let listed = state
        .current_ship
        .is_none()
        .then_some(&state.opponent_abilities[..]);
    let mut rival = side(&state.opponent_grid, chosen, listed);

    let water = rival.misses | state.sonar_found(SonarResult::Water);
    // A side uses its shield only once, so all blocked cells belong to the same ship.
    let fits = |placement: &ShipPlacement| {
        [BoardCells::NONE, rival.blocked].contains(&(placement.cells & rival.blocked))
    };
    let ships = FLEET.iter().take(state.player_ships.len() + known.seat);
    let options =
        Vec::from_iter(ships.map(|ship| Vec::from_iter(ship.placements(water).filter(fits))));
    let mut fleet = vec![None; options.len()];
    let found = rival.hits | rival.blocked | state.sonar_found(SonarResult::Ship);
    if !draw_fleet(&options, &mut fleet, found, rng) {
        return None;
    }
    rival.placements = fleet.into_iter().flatten().collect();

    let may_be_shielded =
        |it: &&ShipPlacement| (rival.blocked - it.cells).is_empty() && !it.is_sunk(rival.hits);
    let candidates = Vec::from_iter(rival.placements.iter().filter(may_be_shielded));
    rival.shield = rng
        .pick(&candidates)
        .and_then(|placement| shield(placement, known.rival_shield_turns));
    Some(rival)
}

/// Fills the gaps in `fleet` from each ship's `options` by random backtracking, so that the fleet
/// covers `found`. Returns false if that is impossible.
fn draw_fleet(
    options: &[Vec<ShipPlacement>],
    fleet: &mut [Option<ShipPlacement>],
    found: BoardCells,
    rng: &mut Rng,
) -> bool {
    let taken: BoardCells = fleet
        .iter()
        .flatten()
        .map(|placement| placement.cells)
        .collect();
    let uncovered = found - taken;
    let gaps = Vec::from_iter((0..fleet.len()).filter(|&ship| fleet[ship].is_none()));
    if uncovered.len() > gaps.iter().map(|&ship| FLEET[ship].size()).sum() {
        return false;
    }

    // Any ship may cover the first uncovered cell. Once none is left, ships are placed in order.
    let target = uncovered.iter().next();
    let ships = gaps
        .iter()
        .take(if target.is_some() { gaps.len() } else { 1 });
    let is_fit = |placement: &ShipPlacement| {
        (placement.cells & taken).is_empty() && target.is_none_or(|it| placement.cells.contains(it))
    };
    let mut candidates = Vec::new();
    for &ship in ships {
        let fitting = options[ship].iter().copied().filter(is_fit);
        candidates.extend(fitting.map(|placement| (ship, placement)));
    }
    rng.shuffle(&mut candidates);
    for (ship, placement) in candidates {
        fleet[ship] = Some(placement);
        if draw_fleet(options, fleet, found, rng) {
            return true;
        }
        fleet[ship] = None;
    }
    gaps.is_empty()
}

/// Every unordered pair of `items`.
fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..items.len()).flat_map(move |at| {
        items[at + 1..]
            .iter()
            .map(move |&second| [items[at], second])
    })
}

impl Simulation for BattleshipMatch {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        let (own, rival) = self.facing();
        let mut moves = Vec::new();
        match (self.phase(), own.next_ship()) {
            (BattleshipPhase::Abilities, _) => {
                moves.extend(pairs(&ShipAbility::ALL).map(BattleshipMove::Select));
            }
            (_, Some(ship)) => {
                let placements = ship.placements(own.fleet());
                moves.extend(placements.map(|placement| BattleshipMove::place(ship, placement)));
            }
            (_, None) => {
                let open: Vec<BoardCell> = rival.open().iter().collect();
                moves.extend(open.iter().copied().map(BattleshipMove::Shoot));
                let afloat = || {
                    own.placements
                        .iter()
                        .filter_map(|placement| (placement.cells - own.hits).iter().next())
                };
                for ability in own.unused() {
                    match ability {
                        ShipAbility::Sonar => {
                            moves.extend(BoardCells::ALL.iter().map(BattleshipMove::Sonar));
                        }
                        ShipAbility::RapidFire => {
                            moves.extend(pairs(&open).map(BattleshipMove::RapidFire));
                        }
                        ShipAbility::Shield => moves.extend(afloat().map(BattleshipMove::Shield)),
                        ShipAbility::Hailstorm => moves.push(BattleshipMove::Hailstorm),
                    }
                }
            }
        }
        Ok(Some(
            moves.into_iter().map(BattleshipMove::to_json).collect(),
        ))
    }

    fn reseed(&mut self, rng: &mut Rng) {
        self.hail = rng.split();
    }

    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let Some(chosen) = self.random_move(rng) else {
            return Err(invalid_state(GAME, "no legal move is left"));
        };
        self.apply(chosen)
            .map_err(|illegal| invalid_state(GAME, &illegal.0))
    }
}
