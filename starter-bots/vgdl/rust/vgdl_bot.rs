//! A bot for any VGDL game. Change what you like, then try it: botbout check vgdl_bot.rs --game gemrush
//!
//! Print nothing to stdout; for debugging, use eprintln!. The types and helpers are in vgdl_api.rs.

mod vgdl_api;

use std::collections::VecDeque;

use vgdl_api::*;

/// Walk the shortest path to a reward, avoiding anything that blocks or harms.
fn choose(state: &State) -> Action {
    let rewards = state.cells(Touch::Rewards);
    let mut closed = state.cells(Touch::Blocks);
    closed.extend(state.cells(Touch::Harms));
    closed.insert(state.avatar.cell);
    let mut actions = state.actions.clone();
    shuffle(&mut actions);

    // A breadth-first search, which records the first action on the path to each cell.
    let mut queue = VecDeque::from([(state.avatar.cell, None)]);
    while let Some((cell, first)) = queue.pop_front() {
        if rewards.contains(&cell) {
            return first.unwrap_or(Action::Nil);
        }
        for &action in &actions {
            let beside = cell.step(action);
            if state.inside(beside) && closed.insert(beside) {
                queue.push_back((beside, first.or(Some(action))));
            }
        }
    }

    // No reward is in reach. To do better: shoot at targets with USE, and dodge what moves.
    random_choice(&state.actions)
}

fn main() {
    run_bot(choose);
}
