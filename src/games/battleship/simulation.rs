//! A match made from one seat's state, with a rival's fleet that fits all that the seat has found.

use serde_json::Value;

use super::Rules;
use super::board::{Berth, Cell, Cells, FLEET};
use super::moves::{Ability, Move};
use super::rules::{Battle, Echo, Mark, SHIELD_TURNS, Shield, Side, Stage};
use super::state::{Depth, Grid, Info, Listed, Remembered, State, marked};
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::simulation::{NO_KEY, read_state, unfit};
use crate::games::{Illegal, Simulation, Simulator};

const GAME: &str = "Battleship";

impl Simulator for Rules {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let mut battle = Battle::new(self.options, seed);
        // The first state is empty, so it loads as seat 0's.
        if !read_state::<serde_json::Map<_, _>>(state, GAME)?.is_empty() {
            let state: State = read_state(state, GAME)?;
            let known = state
                .simulator
                .as_ref()
                .ok_or_else(|| unfit(GAME, NO_KEY))?;
            let own = own_side(&state, known)
                .ok_or_else(|| unfit(GAME, "its own ships or abilities are impossible"))?;
            let rival = rival_side(&state, known, &mut seed.derive("fleet").rng())
                .ok_or_else(|| unfit(GAME, "no fleet fits `opponent_grid`"))?;
            (battle.sides, battle.turns) = if known.seat == 0 {
                ([own, rival], 0)
            } else {
                ([rival, own], 1)
            };
        }
        Ok(Box::new(battle))
    }

    fn begin(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(Battle::new(self.options, seed)))
    }
}

/// A side with the shots that `grid` shows, and those of `chosen` spent that are not `listed` as unused.
fn side(grid: &Grid, chosen: Vec<Ability>, listed: Option<&[Listed]>) -> Side {
    let is_spent = |&ability: &Ability| {
        listed.is_some_and(|all| {
            !all.iter()
                .any(|it| it.ability == ability && it.info == Info::Unused {})
        })
    };
    let [hits, misses, blocked] =
        [Mark::Hit, Mark::Miss, Mark::Blocked].map(|mark| marked(grid, mark));
    Side {
        spent: chosen.iter().copied().filter(is_spent).collect(),
        chosen,
        hits,
        misses,
        blocked,
        ..Side::default()
    }
}

fn own_side(state: &State, known: &Remembered) -> Option<Side> {
    let listed = state
        .current_ship
        .is_none()
        .then_some(&state.player_abilities[..]);
    let mut own = side(&state.player_grid, known.chosen.clone(), listed);
    for (given, ship) in state.player_ships.iter().zip(FLEET) {
        let cells = given.coordinates.iter().copied().collect();
        own.berths.push(
            ship.berths(own.fleet())
                .find(|berth| berth.cells == cells)?,
        );
    }
    if let Some((cell, turns)) = known.shield {
        own.shield = shield(
            own.berths.iter().find(|berth| berth.cells.contains(cell))?,
            turns,
        );
    }
    let ships = state.sounded(Depth::Ship);
    let water = state.sounded(Depth::Water);
    let centre = Cells::ALL
        .iter()
        .find(|cell| Cells::from_iter(cell.area()) == ships | water);
    own.echo = centre.map(|centre| Echo { centre, ships });
    (known.seat < 2 && own.chosen.len() == 2).then_some(own)
}

fn shield(berth: &Berth, turns: u8) -> Option<Shield> {
    (turns > 0).then(|| Shield {
        ship: berth.cells,
        turns_left: turns.min(SHIELD_TURNS),
    })
}

fn rival_side(state: &State, known: &Remembered, rng: &mut Rng) -> Option<Side> {
    let mut chosen = Vec::from_iter(state.opponent_abilities.iter().map(|it| it.ability));
    let mut others = Vec::from_iter(Ability::ALL.into_iter().filter(|it| !chosen.contains(it)));
    rng.shuffle(&mut others);
    chosen.extend(others);
    chosen.truncate(2);
    let listed = state
        .current_ship
        .is_none()
        .then_some(&state.opponent_abilities[..]);
    let mut rival = side(&state.opponent_grid, chosen, listed);

    let water = rival.misses | state.sounded(Depth::Water);
    // A match has one shield, so all blocked cells are of one ship.
    let fits =
        |berth: &Berth| [Cells::NONE, rival.blocked].contains(&(berth.cells & rival.blocked));
    let ships = FLEET.iter().take(state.player_ships.len() + known.seat);
    let options = Vec::from_iter(ships.map(|ship| Vec::from_iter(ship.berths(water).filter(fits))));
    let mut fleet = vec![None; options.len()];
    if !draw_fleet(
        &options,
        &mut fleet,
        rival.hits | rival.blocked | state.sounded(Depth::Ship),
        rng,
    ) {
        return None;
    }
    rival.berths = fleet.into_iter().flatten().collect();
    let may_be_shielded =
        |it: &&Berth| (rival.blocked - it.cells).is_empty() && !(it.cells - rival.hits).is_empty();
    let candidates = Vec::from_iter(rival.berths.iter().filter(may_be_shielded));
    rival.shield = rng
        .pick(&candidates)
        .and_then(|berth| shield(berth, known.rival_shield_turns));
    Some(rival)
}

/// Fills the gaps in `fleet` from each ship's `options`, so that it covers `found`.
fn draw_fleet(
    options: &[Vec<Berth>],
    fleet: &mut [Option<Berth>],
    found: Cells,
    rng: &mut Rng,
) -> bool {
    let taken: Cells = fleet.iter().flatten().map(|berth| berth.cells).collect();
    let bare = found - taken;
    let gaps = Vec::from_iter((0..fleet.len()).filter(|&ship| fleet[ship].is_none()));
    if bare.len() > gaps.iter().map(|&ship| FLEET[ship].size()).sum() {
        return false;
    }
    let target = bare.iter().next();
    let ships = gaps
        .iter()
        .take(if target.is_some() { gaps.len() } else { 1 });
    let is_fit = |berth: &Berth| {
        (berth.cells & taken).is_empty() && target.is_none_or(|it| berth.cells.contains(it))
    };
    let placings = ships.flat_map(|&ship| {
        options[ship]
            .iter()
            .copied()
            .filter(is_fit)
            .map(move |it| (ship, it))
    });
    let mut placings = Vec::from_iter(placings);
    rng.shuffle(&mut placings);
    for (ship, berth) in placings {
        fleet[ship] = Some(berth);
        if draw_fleet(options, fleet, found, rng) {
            return true;
        }
        fleet[ship] = None;
    }
    gaps.is_empty()
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..items.len()).flat_map(move |at| {
        items[at + 1..]
            .iter()
            .map(move |&second| [items[at], second])
    })
}

impl Simulation for Battle {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        let (own, rival) = self.facing();
        let mut moves = Vec::new();
        match (self.stage(), own.next_ship()) {
            (Stage::Abilities, _) => moves.extend(pairs(&Ability::ALL).map(Move::Select)),
            (_, ship @ Some(next)) => moves.extend(next.berths(own.fleet()).map(
                |Berth {
                     corner, direction, ..
                 }| Move::Place {
                    ship,
                    corner,
                    direction,
                },
            )),
            (_, None) => {
                let open: Vec<Cell> = rival.open().iter().collect();
                moves.extend(open.iter().copied().map(Move::Shoot));
                let afloat = || {
                    own.berths
                        .iter()
                        .filter_map(|berth| (berth.cells - own.hits).iter().next())
                };
                for ability in own.unused() {
                    match ability {
                        Ability::Sonar => moves.extend(Cells::ALL.iter().map(Move::Sonar)),
                        Ability::RapidFire => moves.extend(pairs(&open).map(Move::RapidFire)),
                        Ability::Shield => moves.extend(afloat().map(Move::Shield)),
                        Ability::Hailstorm => moves.push(Move::Hailstorm),
                    }
                }
            }
        }
        Ok(Some(moves.into_iter().map(Move::to_json).collect()))
    }

    fn reseed(&mut self, rng: &mut Rng) {
        self.hail = rng.split();
    }

    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let chosen = self
            .random_move(rng)
            .ok_or_else(|| Illegal("no legal move is left".into()));
        chosen
            .and_then(|chosen| self.apply(chosen))
            .map_err(|illegal| unfit(GAME, &illegal.0))
    }
}
