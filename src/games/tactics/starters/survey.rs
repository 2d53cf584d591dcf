//! What both of the thinking starters ask about a position: how far things are, and which orders make sense.

use std::collections::VecDeque;

use crate::games::tactics::grid::{Cell, Offset};
use crate::games::tactics::plan::Order;
use crate::games::tactics::scenario::{Action, Rules};
use crate::games::tactics::world::{Entity, World};

/// Added to the straight distance of a cell from which no way leads, so that it is farther than any other.
const CUT_OFF: u32 = 1024;

/// For each cell of the grid, the steps from it to the nearest of `goals`, around walls and blocking objects.
pub fn walking_distances(rules: &Rules, world: &World, goals: &[Cell]) -> Vec<u32> {
    let grid = &rules.grid;
    let straight = |cell: Cell| {
        goals
            .iter()
            .map(|&goal| cell.distance(goal))
            .min()
            .unwrap_or(0)
    };
    let mut distances: Vec<u32> = grid.cells().map(|cell| CUT_OFF + straight(cell)).collect();
    let mut passable: Vec<bool> = grid.cells().map(|cell| grid.is_open(cell)).collect();
    for (_, object) in world
        .living()
        .filter(|(_, it)| it.team.is_none() && rules.kind(it.kind).blocking)
    {
        passable[grid.index(object.cell)] = false;
    }
    let mut queue: VecDeque<(Cell, u32)> = goals.iter().map(|&goal| (goal, 0)).collect();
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

pub fn zone_cells(rules: &Rules) -> Vec<Cell> {
    rules
        .grid
        .cells()
        .filter(|&cell| rules.grid.is_zone(cell))
        .collect()
}

/// The HP that `unit` takes from its enemies and gives to its team by sending `action` to the cell `at`.
pub fn gain(rules: &Rules, world: &World, unit: &Entity, action: &Action, at: Cell) -> i32 {
    let worth = |other: &Entity| {
        let hp = i32::from(other.hp);
        let max_hp = i32::from(rules.kind(other.kind).hp);
        let change = (hp + rules.benefit(action)).clamp(0, max_hp) - hp;
        // A root takes no HP, but is worth having.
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

/// The moves that `unit` can try now, and for each of its other actions the `aims` that gain most, with that gain.
pub fn sensible_orders(
    rules: &Rules,
    world: &World,
    unit: &Entity,
    aims: usize,
) -> Vec<(Order, i32)> {
    let mut orders = Vec::new();
    for &id in rules
        .kind(unit.kind)
        .actions
        .iter()
        .filter(|id| unit.cooldowns[id.0] == 0)
    {
        let action = rules.action(id);
        let possible = |offset| unit.obstacle(rules, Order::Act(id, offset)).is_none();
        if action.moves {
            orders.extend(
                action
                    .offsets()
                    .filter(|&it| possible(it))
                    .map(|it| (Order::Act(id, it), 0)),
            );
            continue;
        }
        let first = orders.len();
        let reach = u32::from(action.max_range + action.area);
        for (_, other) in world
            .living()
            .filter(|(_, it)| it.team.is_some() && it.cell.distance(unit.cell) <= reach)
        {
            let direct = Cell(other.cell.0 - unit.cell.0, other.cell.1 - unit.cell.1);
            for Cell(down, right) in Offset::ring(0, action.area).map(|aside| direct.shifted(aside))
            {
                let offset = Offset(down, right);
                if possible(offset) {
                    let aimed = (
                        Order::Act(id, offset),
                        gain(rules, world, unit, action, unit.cell.shifted(offset)),
                    );
                    if aimed.1 > 0 && !orders[first..].contains(&aimed) {
                        orders.push(aimed);
                    }
                }
            }
        }
        orders[first..].sort_by_key(|&(_, gain)| -gain);
        orders.truncate(first + aims);
    }
    orders
}
