//! A Battleship bot to start from. Change what you like, then try it: botbout check battleship_bot.rs
//!
//! Print nothing to stdout: run_bot prints your move there. For debugging, use eprintln!.
//! The types and helpers are in battleship_api.rs.

mod battleship_api;

use battleship_api::*;

struct MyBot;

impl Bot for MyBot {
    /// Choose two different abilities, such as [Ability::RapidFire, Ability::Hailstorm].
    fn ability_selection(&mut self) -> [Ability; 2] {
        let mut all = ABILITIES;
        shuffle(&mut all);
        [all[0], all[1]]
    }

    /// Put the ship anywhere that it fits.
    fn place_ship_strategy(&mut self, ship: ShipType, state: &GameState) -> Placement {
        random_choice(&state.valid_placements(ship))
    }

    /// Use each ability when it helps, and otherwise shoot at the most promising cell.
    fn combat_strategy(&mut self, state: &GameState) -> CombatMove {
        if state.can_use(Ability::Hailstorm) {
            return CombatMove::Hailstorm;
        }
        if state.can_use(Ability::SonarPulse) {
            return CombatMove::SonarPulse(Cell {
                row: 1 + random_below(6) as i32,
                col: 1 + random_below(6) as i32,
            });
        }
        for ship in &state.ships {
            if !ship.hits.is_empty() && !ship.sunk() && state.can_use(Ability::Shield) {
                return CombatMove::Shield(ship.cells[0]);
            }
        }

        let mut targets = state.open_cells();
        shuffle(&mut targets); // to break ties at random
        targets.sort_by_key(|&cell| -target_score(state, cell));
        if state.can_use(Ability::RapidFire) && targets.len() >= 2 {
            return CombatMove::RapidFire(targets[0], targets[1]);
        }
        CombatMove::Shoot(targets[0])
    }
}

/// Scores a cell as a target: higher is better. Improve this first.
fn target_score(state: &GameState, cell: Cell) -> i32 {
    match (state.opponent_grid[cell], state.sonar.get(&cell)) {
        // A blocked cell holds a ship, but shooting it is no use until the shield is down.
        (Mark::Blocked, _) if state.opponent_shielded => -1,
        (Mark::Blocked, _) | (_, Some(Sounding::Ship)) => 5,
        (_, Some(Sounding::Water)) => -2,
        _ => cell
            .neighbours()
            .filter(|&other| state.opponent_grid[other] == Mark::Hit)
            .count() as i32,
    }
}

fn main() {
    run_bot(MyBot);
}
