//! `starter:champion`: shoots where the most fleets fit, and hides where such bots look last.

use super::odds::Odds;
use super::{Strategy, best, shoot_anywhere};
use crate::chance::Rng;
use crate::games::battleship::board::{Berth, Cell, Cells, FLEET, Ship};
use crate::games::battleship::moves::{Ability, Move};
use crate::games::battleship::rules::Mark;
use crate::games::battleship::state::{Depth, State};

/// Rapid Fire and Shield gain one turn at most. These two gain more, the sonar most of all.
pub const CHAMPION: Strategy = Strategy {
    select: |_| Move::Select([Ability::Sonar, Ability::Hailstorm]),
    place: hide,
    fight,
};

/// Shots around one ship find any that touches it. Touching is still not ruled out, or a rival could rely on that.
const TOUCHING_WEIGHT: f64 = 0.05;

/// Draws a berth, leaning towards the cells that the fewest berths cover: the edges and corners.
fn hide(state: &State, rng: &mut Rng) -> Option<Move> {
    let ship = *FLEET.get(state.player_ships.len())?;
    let fleet = state.own_fleet();
    let shore = fleet.neighbours();
    let mut traffic = [0.0; Cell::COUNT];
    for berth in FLEET.iter().flat_map(|ship| ship.berths(Cells::NONE)) {
        berth
            .cells
            .iter()
            .for_each(|cell| traffic[cell.index()] += 1.0);
    }
    let weigh = |berth: Berth| {
        let exposure: f64 = berth.cells.iter().map(|cell| traffic[cell.index()]).sum();
        let company = if (berth.cells & shore).is_empty() {
            1.0
        } else {
            TOUCHING_WEIGHT
        };
        // A steeper lean gains nothing on plain bots, and loses to one that searches the edges first.
        (berth, company / (exposure * exposure))
    };
    let berths: Vec<(Berth, f64)> = ship.berths(fleet).map(weigh).collect();
    let mut left = rng.fraction() * berths.iter().map(|(_, weight)| weight).sum::<f64>();
    let drawn = berths.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    let &(
        Berth {
            corner, direction, ..
        },
        _,
    ) = drawn.or(berths.last())?;
    Some(Move::Place {
        ship: Some(ship),
        corner,
        direction,
    })
}

/// It also plays the two abilities that it does not choose, since a fallback may choose for it.
fn fight(state: &State, rng: &mut Rng) -> Option<Move> {
    // Random shots are worth most while any cell is as good as another.
    if state.can_use(Ability::Hailstorm) {
        return Some(Move::Hailstorm);
    }
    if let Some(cell) = last_ship_afloat(state).filter(|_| state.can_use(Ability::Shield)) {
        return Some(Move::Shield(cell));
    }
    let hits = state.marked(Mark::Hit);
    let blocked = state.marked(Mark::Blocked);
    let ships = hits | blocked | state.sounded(Depth::Ship);
    let odds = Odds::count(
        ships,
        state.marked(Mark::Miss) | state.sounded(Depth::Water),
    );
    let open = state.marked(Mark::Untried) | blocked;
    let Some(target) = aim(&odds, open, blocked, state.opponent_is_shielded(), rng) else {
        return shoot_anywhere(state, rng);
    };
    // A likely hit teaches as much as it can at no cost, so the sonar waits until a miss is likelier.
    if state.can_use(Ability::Sonar) && 2 * odds.of(target) < odds.fleets {
        let doubt = |centre: Cell| {
            Cells::from_iter(centre.area())
                .iter()
                .map(|cell| odds.doubt(cell))
                .sum::<u64>()
        };
        return best(Cells::ALL, doubt, rng).map(Move::Sonar);
    }
    // A certain hit teaches nothing, so the shot after it need not wait for the result.
    let last_chance = hits.len() + 2 >= FLEET.into_iter().map(Ship::size).sum();
    if state.can_use(Ability::RapidFire)
        && !state.opponent_is_shielded()
        && (odds.of(target) == odds.fleets || last_chance)
        && let Some(second) = aim(&odds, open - target.into(), blocked, false, rng)
    {
        return Some(Move::RapidFire([target, second]));
    }
    Some(Move::Shoot(target))
}

/// The best of the `open` cells, or `None` if no fleet fits any of them.
fn aim(odds: &Odds, open: Cells, blocked: Cells, shielded: bool, rng: &mut Rng) -> Option<Cell> {
    let possible = open.iter().filter(|&cell| odds.of(cell) > 0).collect();
    let worth = |cell: Cell| match shielded {
        // A shield may stop a hit, but not what the shot reveals, so this is the time for doubtful cells.
        true => (odds.doubt(cell) > 0, odds.of(cell), !blocked.contains(cell)),
        // A B is about to turn back to N, and would then be forgotten.
        false => (blocked.contains(cell), odds.of(cell), true),
    };
    best(possible, worth, rng)
}

/// A cell of the only ship left. Shielding it leaves the opponent nothing to hit for two turns.
fn last_ship_afloat(state: &State) -> Option<Cell> {
    let mut afloat = state
        .player_ships
        .iter()
        .filter(|ship| ship.hits.len() < ship.coordinates.len());
    afloat
        .next()
        .filter(|_| afloat.next().is_none())?
        .coordinates
        .first()
        .copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Seed;
    use crate::games::battleship::moves::Ability::{RapidFire, Shield, Sonar};
    use crate::games::battleship::{RuleOptions, puzzles, state};

    fn at(row: usize, col: usize) -> Cell {
        Cell::rows()[row][col]
    }

    fn state_after(abilities: [Ability; 2], moves: impl IntoIterator<Item = Move>) -> State {
        let mut battle = puzzles::in_combat(RuleOptions::default(), abilities).unwrap();
        moves
            .into_iter()
            .try_for_each(|chosen| battle.apply(chosen))
            .unwrap();
        serde_json::from_slice(&state::write(&battle)).unwrap()
    }

    /// Both seats shoot at each of `cells`.
    fn exchange(cells: impl IntoIterator<Item = Cell>) -> impl Iterator<Item = Move> {
        cells.into_iter().flat_map(|cell| [Move::Shoot(cell); 2])
    }

    fn reply(state: &State) -> Move {
        fight(state, &mut Seed::from_text("champion").rng()).unwrap()
    }

    #[test]
    fn the_sonar_waits_for_likely_hits_and_then_searches_unknown_water() {
        let on_a_trail = state_after([Sonar, Shield], exchange([at(0, 0), at(0, 1)]));
        assert!(matches!(reply(&on_a_trail), Move::Shoot(_)));
        let right_is_empty = state_after([Sonar, Shield], exchange((0..8).map(|row| at(row, 5))));
        assert!(matches!(reply(&right_is_empty), Move::Sonar(centre) if centre.col() < 4));
    }

    #[test]
    fn rapid_fire_goes_to_certain_hits() {
        let sounded = state_after(
            [Sonar, RapidFire],
            [Move::Sonar(at(1, 1)), Move::Shoot(at(7, 7))],
        );
        assert!(
            matches!(reply(&sounded), Move::RapidFire(cells) if cells.iter().all(|&it| sounded.own_fleet().contains(it)))
        );
    }

    #[test]
    fn the_shield_is_kept_for_the_last_ship() {
        let fleet = state_after([Shield, Sonar], []).own_fleet();
        assert!(!matches!(
            reply(&state_after(
                [Shield, Sonar],
                exchange(fleet.iter().take(12))
            )),
            Move::Shield(_)
        ));
        assert_eq!(
            reply(&state_after(
                [Shield, Sonar],
                exchange(fleet.iter().take(13))
            )),
            Move::Shield(at(4, 0))
        );
    }

    #[test]
    fn a_blocked_cell_is_left_while_the_shield_is_up_and_shot_as_soon_as_it_is_down() {
        let moves = [
            Move::Sonar(at(1, 1)),
            Move::Shield(at(0, 0)),
            Move::Shoot(at(0, 0)),
            Move::Shoot(at(7, 7)),
        ];
        let up = state_after([Sonar, Shield], moves);
        assert!(matches!(reply(&up), Move::Shoot(cell) if !up.sounded(Depth::Ship).contains(cell)));
        let down = state_after(
            [Sonar, Shield],
            moves
                .into_iter()
                .chain([Move::Shoot(at(0, 1)), Move::Shoot(at(7, 6))]),
        );
        assert_eq!(reply(&down), Move::Shoot(at(0, 1)));
    }

    #[test]
    fn a_state_that_no_fleet_fits_still_gets_a_shot() {
        let mut impossible = state_after([Sonar, RapidFire], []);
        impossible.opponent_grid = [[Mark::Miss; 8]; 8];
        impossible.opponent_grid[3][3] = Mark::Untried;
        assert_eq!(reply(&impossible), Move::Shoot(at(3, 3)));
    }

    #[test]
    fn no_cell_is_a_safe_bet_for_the_opponent() {
        const FLEETS: usize = 200;
        let mut rng = Seed::from_text("hide").rng();
        let mut covered = [0; Cell::COUNT];
        for _ in 0..FLEETS {
            let mut battle =
                crate::games::battleship::Battle::new(RuleOptions::default(), Seed::from_text("0"));
            (0..2)
                .try_for_each(|_| battle.apply((CHAMPION.select)(&mut rng)))
                .unwrap();
            for _ in 0..2 * FLEET.len() {
                battle
                    .apply(
                        hide(
                            &serde_json::from_slice(&state::write(&battle)).unwrap(),
                            &mut rng,
                        )
                        .unwrap(),
                    )
                    .unwrap();
            }
            battle
                .sides
                .iter()
                .flat_map(|side| side.fleet().iter())
                .for_each(|cell| covered[cell.index()] += 1);
        }
        // Random fleets cover a corner 9 times in 100, and the centre 32 times.
        assert!(
            covered
                .iter()
                .all(|times| (12..=36).contains(&(100 * times / (2 * FLEETS)))),
            "{covered:?}"
        );
    }
}
