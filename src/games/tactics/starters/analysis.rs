//! Position analysis for the starters and the simulator: walking distances, and the orders worth
//! trying.

use std::collections::VecDeque;

use crate::games::tactics::grid::{GridCell, Offset};
use crate::games::tactics::plan::UnitOrder;
use crate::games::tactics::scenario::{ActionSpec, ScenarioRules};
use crate::games::tactics::world::{Battlefield, Entity};

/// Added to the Manhattan distance of an unreachable cell, so that it is farther than any reachable
/// one.
const CUT_OFF: u32 = 1024;

/// For each cell, the number of steps to the nearest of `goals`, going around walls and blocking
/// objects.
pub fn walking_distances(
    rules: &ScenarioRules,
    world: &Battlefield,
    goals: &[GridCell],
) -> Vec<u32> {
    let grid = &rules.grid;
    let straight = |cell: GridCell| {
        goals
            .iter()
            .map(|&goal| cell.distance(goal))
            .min()
            .unwrap_or(0)
    };
    let mut distances: Vec<u32> = grid.cells().map(|cell| CUT_OFF + straight(cell)).collect();
    let mut passable: Vec<bool> = grid.cells().map(|cell| grid.is_open(cell)).collect();
    for object in world.objects() {
        if rules.kind(object.kind).blocking {
            passable[grid.index(object.cell)] = false;
        }
    }

    let mut queue: VecDeque<(GridCell, u32)> = goals.iter().map(|&goal| (goal, 0)).collect();
    while let Some((cell, distance)) = queue.pop_front() {
        if distances[grid.index(cell)] < CUT_OFF {
            continue;
        }
        distances[grid.index(cell)] = distance;
        let around = [Offset::UP, Offset::DOWN, Offset::LEFT, Offset::RIGHT]
            .map(|offset| cell.shifted(offset));
        let onward = around
            .into_iter()
            .filter(|&next| grid.is_open(next) && passable[grid.index(next)]);
        queue.extend(onward.map(|next| (next, distance + 1)));
    }
    distances
}

pub fn zone_cells(rules: &ScenarioRules) -> Vec<GridCell> {
    rules
        .grid
        .cells()
        .filter(|&cell| rules.grid.is_zone(cell))
        .collect()
}

/// The HP that the enemy loses plus the HP that the team gains, if `unit` aims `action` at `at`.
pub fn gain(
    rules: &ScenarioRules,
    world: &Battlefield,
    unit: &Entity,
    action: &ActionSpec,
    at: GridCell,
) -> i32 {
    let worth = |other: &Entity| {
        let hp = i32::from(other.hp);
        let max_hp = i32::from(rules.kind(other.kind).hp);
        let change = (hp + rules.benefit(action)).clamp(0, max_hp) - hp;
        // A root deals no damage, but is still worth something.
        let change = if change == 0 && rules.is_harmful(action) {
            -1
        } else {
            change
        };
        if other.team == unit.team {
            change
        } else {
            -change
        }
    };
    world
        .entities
        .iter()
        .filter(|other| other.team.is_some() && unit.touches(action, at, other))
        .map(worth)
        .sum()
}

/// The moves that `unit` can try now, and the best `aims` targets for each of its other actions.
/// Each order comes with its [`gain`].
pub fn sensible_orders(
    rules: &ScenarioRules,
    world: &Battlefield,
    unit: &Entity,
    aims: usize,
) -> Vec<(UnitOrder, i32)> {
    let mut orders = Vec::new();
    for &id in &rules.kind(unit.kind).actions {
        if unit.cooldowns[id.0] > 0 {
            continue;
        }
        let action = rules.action(id);
        let is_possible = |order: UnitOrder| unit.skip_reason(rules, order).is_none();
        if action.moves {
            let moves = action.offsets().map(|offset| UnitOrder::Act(id, offset));
            let possible = moves.filter(|&order| is_possible(order));
            orders.extend(possible.map(|order| (order, 0)));
            continue;
        }

        // Try every target cell whose area includes a unit.
        let first = orders.len();
        let reach = u32::from(action.max_range + action.area);
        for (_, other) in world.living() {
            if other.team.is_none() || other.cell.distance(unit.cell) > reach {
                continue;
            }
            for aside in Offset::ring(0, action.area) {
                let at = other.cell.shifted(aside);
                let order = UnitOrder::Act(id, Offset(at.0 - unit.cell.0, at.1 - unit.cell.1));
                if !is_possible(order) {
                    continue;
                }
                let gain = gain(rules, world, unit, action, at);
                if gain > 0 && !orders[first..].contains(&(order, gain)) {
                    orders.push((order, gain));
                }
            }
        }
        orders[first..].sort_by_key(|&(_, gain)| -gain);
        orders.truncate(first + aims);
    }
    orders
}
