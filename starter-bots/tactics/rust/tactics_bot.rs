//! A tactics bot to start from. Change what you like, then try it: botbout check tactics_bot.rs
//!
//! It is called once for each unit of your team, and gets the messages that the other units sent.
//! Print nothing to stdout; for debugging, use eprintln!. The types and helpers are in tactics_api.rs.

mod tactics_api;

use tactics_api::*;

fn spelt(cell: Cell) -> String {
    format!("{} {}", cell.row, cell.col)
}

/// In each step, strike an enemy in range, or else walk to the zone, and from there to the enemies.
fn plan(state: &State) -> Move {
    let zone: Vec<Cell> = state
        .zone_cells()
        .filter(|&cell| state.is_free(cell))
        .collect();
    let enemies: Vec<Cell> = state.enemies().map(|enemy| enemy.cell).collect();
    let seeks_zone = !zone.is_empty() && !zone.contains(&state.me.cell);
    let distances = state.walking_distances(if seeks_zone { &zone } else { &enemies });
    let steps_from = |cell: Cell| distances.get(&cell).copied().unwrap_or(i32::MAX);

    // Scores aiming an action from here at a cell. A strike beats a move, and 0 means useless.
    let merit = |action: &Action, here: Cell, to: Cell| {
        // Team-mates who planned before us have said where they will stop.
        let claimed = state.heard.contains(&spelt(to));
        let is_nearer = steps_from(to) < steps_from(here);
        if !action.moves && enemies.contains(&to) {
            100 * action.damage
        } else if action.moves && state.is_free(to) && !claimed && is_nearer {
            1 + random_below(99) as i32
        } else {
            0
        }
    };

    let mut me = state.me.clone();
    let mut chosen = Move::default();
    for step in 0..STEPS {
        let mut options = Vec::new();
        for (index, action) in me.actions.iter().enumerate() {
            if step < me.busy_steps || step < action.ready_in {
                continue;
            }
            for to in action.targets(me.cell) {
                options.push((merit(action, me.cell, to), index, to));
            }
        }
        let best = options.into_iter().filter(|&(score, ..)| score > 0).max();
        let Some((_, index, target)) = best else {
            continue;
        };
        let action = &mut me.actions[index];
        chosen.plan[step] = Some(action.order(me.cell, target));
        // Keep track of what this order does to the later steps.
        if action.moves {
            me.cell = target;
        }
        me.busy_steps = step + 1 + action.casting_time;
        action.ready_in = me.busy_steps + action.cooldown;
    }
    chosen.message = spelt(me.cell);
    chosen
}

fn main() {
    run_bot(plan);
}
