//! Builds a match from one seat's state, with a random rival fleet that is consistent with
//! everything the seat has found.

use serde_json::Value;

use super::BattleshipRules;
use super::board::{BoardCell, BoardCells, FLEET, ShipPlacement};
use super::moves::{BattleshipMove, ShipAbility};
use super::rules::{
    ActiveShield, BattleshipMatch, BattleshipPhase, FleetSide, SHIELD_TURNS, ShieldClues, ShotMark,
    SonarScan,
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
    own.shield_clues = known.shield_clues;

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
    let listed = state
        .current_ship
        .is_none()
        .then_some(&state.opponent_abilities[..]);
    let chosen = rival_abilities(state, known, rng);
    let mut rival = side(&state.opponent_grid, chosen, listed);
    rival.shield_clues = known.rival_shield_clues;

    let mut clues = rival.shield_clues.unwrap_or_default();
    clues.blocked |= rival.blocked;
    let water = rival.misses | state.sonar_found(SonarResult::Water);
    // A side uses its shield only once, so all blocked cells belong to the same ship.
    let fits = |placement: &ShipPlacement| {
        (placement.cells & clues.blocked).is_empty() || clues.fits(placement)
    };
    let ships = FLEET.iter().take(state.player_ships.len() + known.seat);
    let evidence = FleetEvidence {
        options: Vec::from_iter(
            ships.map(|ship| Vec::from_iter(ship.placements(water).filter(fits))),
        ),
        found: rival.hits | clues.blocked | state.sonar_found(SonarResult::Ship),
        shield: rival.shield_clues,
    };
    let mut fleet = vec![None; evidence.options.len()];
    if !evidence.draw_fleet(&mut fleet, rng) {
        return None;
    }
    rival.placements = fleet.into_iter().flatten().collect();

    let candidates = Vec::from_iter(rival.placements.iter().filter(|ship| clues.fits(ship)));
    rival.shield = rng
        .pick(&candidates)
        .and_then(|placement| shield(placement, known.rival_shield_turns));
    if rival.spent.contains(&ShipAbility::Sonar) {
        let centre = BoardCells::ALL.random(rng)?;
        let ships = state.own_fleet() & BoardCells::from_iter(centre.area());
        rival.scan = Some(SonarScan { centre, ships });
    }
    Some(rival)
}

/// The rival's two abilities: those that the seat has seen, and then random ones.
fn rival_abilities(
    state: &BattleshipState,
    known: &BattleshipMemory,
    rng: &mut Rng,
) -> Vec<ShipAbility> {
    let mut chosen = Vec::from_iter(state.opponent_abilities.iter().map(|it| it.ability));
    let mut shuffled = ShipAbility::ALL;
    rng.shuffle(&mut shuffled);
    for ability in known.rival_spent.iter().chain(&shuffled) {
        if !chosen.contains(ability) {
            chosen.push(*ability);
        }
    }
    chosen.truncate(2);
    chosen
}

/// What the rival's fleet has to agree with.
struct FleetEvidence {
    /// The possible placements of each ship.
    options: Vec<Vec<ShipPlacement>>,
    /// The cells that hold a ship.
    found: BoardCells,
    shield: Option<ShieldClues>,
}

impl FleetEvidence {
    /// Fills the gaps in `fleet` by random backtracking. Returns false if that is impossible.
    fn draw_fleet(&self, fleet: &mut [Option<ShipPlacement>], rng: &mut Rng) -> bool {
        let taken: BoardCells = fleet
            .iter()
            .flatten()
            .map(|placement| placement.cells)
            .collect();
        let uncovered = self.found - taken;
        let gaps = Vec::from_iter((0..fleet.len()).filter(|&ship| fleet[ship].is_none()));
        if uncovered.len() > gaps.iter().map(|&ship| FLEET[ship].size()).sum() {
            return false;
        }
        if gaps.is_empty() {
            let fits_a_ship = |clues: ShieldClues| fleet.iter().flatten().any(|it| clues.fits(it));
            return self.shield.is_none_or(fits_a_ship);
        }

        // Any ship may cover the first uncovered cell. Once none is left, ships are placed in order.
        let target = uncovered.iter().next();
        let ships = gaps
            .iter()
            .take(if target.is_some() { gaps.len() } else { 1 });
        let is_fit = |placement: &ShipPlacement| {
            (placement.cells & taken).is_empty()
                && target.is_none_or(|it| placement.cells.contains(it))
        };
        let mut candidates = Vec::new();
        for &ship in ships {
            let fitting = self.options[ship].iter().copied().filter(is_fit);
            candidates.extend(fitting.map(|placement| (ship, placement)));
        }
        rng.shuffle(&mut candidates);
        for (ship, placement) in candidates {
            fleet[ship] = Some(placement);
            if self.draw_fleet(fleet, rng) {
                return true;
            }
            fleet[ship] = None;
        }
        false
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::battleship::BattleshipOptions;
    use crate::games::battleship::state::write;

    /// A legal move. It often uses an ability, and often shoots at a ship, so that shields matter.
    fn lively_move(battle: &BattleshipMatch, rng: &mut Rng) -> BattleshipMove {
        let (own, rival) = battle.facing();
        let mut target = || (rival.fleet() - rival.hits).random(rng);
        let (Some(first), Some(second)) = (target(), target()) else {
            return battle.random_move(rng).unwrap();
        };
        let unused = Vec::from_iter(own.unused());
        match (battle.phase(), rng.pick(&unused), rng.below(8)) {
            (BattleshipPhase::Combat, Some(ability), 0) => match ability {
                ShipAbility::Sonar => BattleshipMove::Sonar(first),
                ShipAbility::RapidFire => BattleshipMove::RapidFire([first, second]),
                ShipAbility::Hailstorm => BattleshipMove::Hailstorm,
                ShipAbility::Shield => {
                    BattleshipMove::Shield((own.fleet() - own.hits).random(rng).unwrap())
                }
            },
            (BattleshipPhase::Combat, _, 2..) => BattleshipMove::Shoot(first),
            _ => battle.random_move(rng).unwrap(),
        }
    }

    /// The state without the key `simulator`, so that the test does not rely on it.
    fn shown(battle: &BattleshipMatch) -> Value {
        let mut state: Value = serde_json::from_slice(&write(battle)).unwrap();
        state["simulator"].take();
        state
    }

    /// Whether the seat would have seen the same in the whole `history` if the rival had this
    /// fleet, and had shielded `ship`.
    fn explains(
        history: &[(BattleshipMatch, BattleshipMove)],
        seat: usize,
        rival: &FleetSide,
        ship: &ShipPlacement,
    ) -> bool {
        let mut replay = history[0].0.clone();
        replay.sides[1 - seat].placements = rival.placements.clone();
        history.iter().all(|(real, chosen)| {
            if real.mover() == seat {
                return shown(&replay) == shown(real) && replay.apply(*chosen).is_ok();
            }
            let chosen = match chosen {
                BattleshipMove::Shield(_) => BattleshipMove::Shield(ship.coordinates()[0]),
                other => *other,
            };
            replay.apply(chosen).is_ok()
        })
    }

    #[test]
    fn a_guessed_fleet_would_have_shown_the_seat_the_same_match() {
        let mut guesses_after_blocks = 0;
        for n in 0..60 {
            let seed = Seed::from_text("guesses").nth(n);
            let rng = &mut seed.derive("moves").rng();
            let mut battle = BattleshipMatch::new(BattleshipOptions::default(), seed);
            let mut history = Vec::new();
            while battle.winner().is_none() {
                let chosen = lively_move(&battle, rng);
                if battle.phase() == BattleshipPhase::Combat {
                    history.push((battle.clone(), chosen));
                }
                battle.apply(chosen).unwrap();
            }

            for turns in (1..history.len()).step_by(5) {
                let now = &history[turns - 1].0;
                let state: BattleshipState = serde_json::from_slice(&write(now)).unwrap();
                let guess = rival_side(&state, state.simulator.as_ref().unwrap(), rng).unwrap();
                let is_shielded = |ship: &&ShipPlacement| {
                    guess.shield.is_none_or(|shield| shield.ship == ship.cells)
                };
                let mut ships = guess.placements.iter().filter(is_shielded);
                assert!(
                    ships.any(|ship| explains(&history[..turns], now.mover(), &guess, ship)),
                    "match {n}, after {turns} turns of combat"
                );
                let (_, rival) = now.facing();
                assert!(rival.chosen.iter().all(|it| guess.chosen.contains(it)));
                let clues = rival.shield_clues.unwrap_or_default();
                guesses_after_blocks +=
                    usize::from(!(clues.blocked - rival.blocked - rival.hits).is_empty());
            }
        }
        assert!(guesses_after_blocks > 10, "{guesses_after_blocks}");
    }
}
