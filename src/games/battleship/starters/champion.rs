//! The bot `starter:champion` shoots where the most fleets fit, and places its ships where such
//! bots look last.

use super::odds::FleetOdds;
use super::{Strategy, best, shoot_anywhere};
use crate::chance::Rng;
use crate::games::battleship::board::{BoardCell, BoardCells, FLEET, Ship, ShipPlacement};
use crate::games::battleship::moves::{BattleshipMove, ShipAbility};
use crate::games::battleship::rules::ShotMark;
use crate::games::battleship::state::{BattleshipState, SonarResult};

/// Rapid Fire and Shield gain at most one turn. Sonar Pulse gains the most, followed by Hailstorm.
pub const CHAMPION: Strategy = Strategy {
    select: |_| BattleshipMove::Select([ShipAbility::Sonar, ShipAbility::Hailstorm]),
    place: hide,
    fight,
};

/// The weight of a placement that touches another ship, which shots around that ship would find. It
/// is not 0, or a rival could rely on ships never touching.
const TOUCHING_WEIGHT: f64 = 0.05;

/// Picks a random placement, biased towards the cells that the fewest placements cover: the edges
/// and corners.
fn hide(state: &BattleshipState, rng: &mut Rng) -> Option<BattleshipMove> {
    let ship = *FLEET.get(state.player_ships.len())?;
    let fleet = state.own_fleet();
    let adjacent = fleet.neighbours();
    let mut coverage = [0.0; BoardCell::COUNT];
    for placement in FLEET
        .iter()
        .flat_map(|ship| ship.placements(BoardCells::NONE))
    {
        for cell in placement.cells.iter() {
            coverage[cell.index()] += 1.0;
        }
    }

    let weigh = |placement: ShipPlacement| {
        let exposure: f64 = placement
            .cells
            .iter()
            .map(|cell| coverage[cell.index()])
            .sum();
        let touching_factor = if (placement.cells & adjacent).is_empty() {
            1.0
        } else {
            TOUCHING_WEIGHT
        };
        // A stronger bias gains nothing against simple bots, and loses to one that searches the
        // edges first.
        (placement, touching_factor / (exposure * exposure))
    };
    let placements: Vec<(ShipPlacement, f64)> = ship.placements(fleet).map(weigh).collect();
    let placement = weighted_choice(&placements, rng)?;
    Some(BattleshipMove::place(ship, placement))
}

fn weighted_choice(placements: &[(ShipPlacement, f64)], rng: &mut Rng) -> Option<ShipPlacement> {
    let total: f64 = placements.iter().map(|(_, weight)| weight).sum();
    let mut left = rng.fraction() * total;
    for &(placement, weight) in placements {
        left -= weight;
        if left < 0.0 {
            return Some(placement);
        }
    }
    // Rounding can leave a remainder.
    placements.last().map(|&(placement, _)| placement)
}

/// Chooses a combat move. It handles all four abilities, because a fallback may have chosen others
/// for it.
fn fight(state: &BattleshipState, rng: &mut Rng) -> Option<BattleshipMove> {
    // Random shots are worth most while any cell is as good as another.
    if state.can_use(ShipAbility::Hailstorm) {
        return Some(BattleshipMove::Hailstorm);
    }
    if state.can_use(ShipAbility::Shield)
        && let Some(cell) = last_ship_afloat(state)
    {
        return Some(BattleshipMove::Shield(cell));
    }

    let hits = state.marked(ShotMark::Hit);
    let blocked = state.marked(ShotMark::Blocked);
    let ships = hits | blocked | state.sonar_found(SonarResult::Ship);
    let odds = FleetOdds::count(
        ships,
        state.marked(ShotMark::Miss) | state.sonar_found(SonarResult::Water),
    );
    let open = state.marked(ShotMark::Untried) | blocked;
    let Some(target) = aim(&odds, open, blocked, state.opponent_is_shielded(), rng) else {
        return shoot_anywhere(state, rng);
    };
    // A likely hit gives information without wasting a turn, so the sonar waits until a miss is
    // more likely.
    if state.can_use(ShipAbility::Sonar) && 2 * odds.of(target) < odds.fleets {
        let uncertainty = |centre: BoardCell| {
            BoardCells::from_iter(centre.area())
                .iter()
                .map(|cell| odds.uncertainty(cell))
                .sum::<u64>()
        };
        return best(BoardCells::ALL, uncertainty, rng).map(BattleshipMove::Sonar);
    }

    // A certain hit gives no information, so the next shot need not wait for its result.
    let is_certain = odds.of(target) == odds.fleets;
    let could_finish = hits.len() + 2 >= FLEET.into_iter().map(Ship::size).sum();
    if state.can_use(ShipAbility::RapidFire)
        && !state.opponent_is_shielded()
        && (is_certain || could_finish)
        && let Some(second) = aim(&odds, open - target.into(), blocked, false, rng)
    {
        return Some(BattleshipMove::RapidFire([target, second]));
    }
    Some(BattleshipMove::Shoot(target))
}

/// The best of the `open` cells, or `None` if no fleet fits any of them.
fn aim(
    odds: &FleetOdds,
    open: BoardCells,
    blocked: BoardCells,
    shielded: bool,
    rng: &mut Rng,
) -> Option<BoardCell> {
    let possible = open.iter().filter(|&cell| odds.of(cell) > 0).collect();
    let worth = |cell: BoardCell| {
        if shielded {
            // A shield can block a hit, but the shot still reveals the ship. So prefer uncertain
            // cells.
            (
                odds.uncertainty(cell) > 0,
                odds.of(cell),
                !blocked.contains(cell),
            )
        } else {
            // A `B` is about to turn back into `N` and be forgotten, so shoot it first.
            (blocked.contains(cell), odds.of(cell), true)
        }
    };
    best(possible, worth, rng)
}

/// A cell of the only ship left. Shielding it leaves the opponent nothing to hit for two turns.
fn last_ship_afloat(state: &BattleshipState) -> Option<BoardCell> {
    let mut afloat = state
        .player_ships
        .iter()
        .filter(|ship| ship.hits.len() < ship.coordinates.len());
    let ship = afloat.next()?;
    if afloat.next().is_some() {
        return None;
    }
    ship.coordinates.first().copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Seed;
    use crate::games::battleship::moves::ShipAbility::{RapidFire, Shield, Sonar};
    use crate::games::battleship::{BattleshipMatch, BattleshipOptions, puzzles, state};

    fn at(row: usize, col: usize) -> BoardCell {
        BoardCell::rows()[row][col]
    }

    fn state_after(
        abilities: [ShipAbility; 2],
        moves: impl IntoIterator<Item = BattleshipMove>,
    ) -> BattleshipState {
        let mut battle = puzzles::in_combat(BattleshipOptions::default(), abilities).unwrap();
        for chosen in moves {
            battle.apply(chosen).unwrap();
        }
        serde_json::from_slice(&state::write(&battle)).unwrap()
    }

    /// Both seats shoot at each of `cells`.
    fn exchange(
        cells: impl IntoIterator<Item = BoardCell>,
    ) -> impl Iterator<Item = BattleshipMove> {
        cells
            .into_iter()
            .flat_map(|cell| [BattleshipMove::Shoot(cell); 2])
    }

    fn reply(state: &BattleshipState) -> BattleshipMove {
        fight(state, &mut Seed::from_text("champion").rng()).unwrap()
    }

    #[test]
    fn the_sonar_waits_for_likely_hits_and_then_searches_unknown_water() {
        let on_a_trail = state_after([Sonar, Shield], exchange([at(0, 0), at(0, 1)]));
        assert!(matches!(reply(&on_a_trail), BattleshipMove::Shoot(_)));
        let right_is_empty = state_after([Sonar, Shield], exchange((0..8).map(|row| at(row, 5))));
        assert!(
            matches!(reply(&right_is_empty), BattleshipMove::Sonar(centre) if centre.col() < 4)
        );
    }

    #[test]
    fn rapid_fire_goes_to_certain_hits() {
        let sonar_found = state_after(
            [Sonar, RapidFire],
            [
                BattleshipMove::Sonar(at(1, 1)),
                BattleshipMove::Shoot(at(7, 7)),
            ],
        );
        let BattleshipMove::RapidFire(cells) = reply(&sonar_found) else {
            panic!("the champion did not use Rapid Fire");
        };
        assert!(
            cells
                .iter()
                .all(|&cell| sonar_found.own_fleet().contains(cell))
        );
    }

    #[test]
    fn the_shield_is_kept_for_the_last_ship() {
        let fleet = state_after([Shield, Sonar], []).own_fleet();
        let after_hits = |hits| state_after([Shield, Sonar], exchange(fleet.iter().take(hits)));
        assert!(!matches!(reply(&after_hits(12)), BattleshipMove::Shield(_)));
        assert_eq!(reply(&after_hits(13)), BattleshipMove::Shield(at(4, 0)));
    }

    #[test]
    fn a_blocked_cell_is_left_while_the_shield_is_up_and_shot_as_soon_as_it_is_down() {
        let moves = [
            BattleshipMove::Sonar(at(1, 1)),
            BattleshipMove::Shield(at(0, 0)),
            BattleshipMove::Shoot(at(0, 0)),
            BattleshipMove::Shoot(at(7, 7)),
        ];
        let up = state_after([Sonar, Shield], moves);
        let known_ships = up.sonar_found(SonarResult::Ship);
        assert!(matches!(reply(&up), BattleshipMove::Shoot(cell) if !known_ships.contains(cell)));
        let down = state_after(
            [Sonar, Shield],
            moves.into_iter().chain([
                BattleshipMove::Shoot(at(0, 1)),
                BattleshipMove::Shoot(at(7, 6)),
            ]),
        );
        assert_eq!(reply(&down), BattleshipMove::Shoot(at(0, 1)));
    }

    #[test]
    fn a_state_that_no_fleet_fits_still_gets_a_shot() {
        let mut impossible = state_after([Sonar, RapidFire], []);
        impossible.opponent_grid = [[ShotMark::Miss; 8]; 8];
        impossible.opponent_grid[3][3] = ShotMark::Untried;
        assert_eq!(reply(&impossible), BattleshipMove::Shoot(at(3, 3)));
    }

    #[test]
    fn no_cell_is_a_safe_bet_for_the_opponent() {
        const FLEETS: usize = 200;
        let mut rng = Seed::from_text("hide").rng();
        let mut covered = [0; BoardCell::COUNT];
        for _ in 0..FLEETS {
            let mut battle =
                BattleshipMatch::new(BattleshipOptions::default(), Seed::from_text("0"));
            for _ in 0..2 {
                battle.apply((CHAMPION.select)(&mut rng)).unwrap();
            }
            for _ in 0..2 * FLEET.len() {
                let state = serde_json::from_slice(&state::write(&battle)).unwrap();
                battle.apply(hide(&state, &mut rng).unwrap()).unwrap();
            }
            for cell in battle.sides.iter().flat_map(|side| side.fleet().iter()) {
                covered[cell.index()] += 1;
            }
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
