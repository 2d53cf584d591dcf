//! `starter:greedy`: in each step it does what gains most HP, or else walks on. It ignores its team-mates' plans.

use super::survey::{sensible_orders, walking_distances, zone_cells};
use crate::chance::Rng;
use crate::games::tactics::grid::Cell;
use crate::games::tactics::plan::{IDLE, Move, Order};
use crate::games::tactics::state::View;

pub fn choose(
    View {
        rules, world, you, ..
    }: &View,
    rng: &mut Rng,
) -> Move {
    let mut world = world.clone();
    let enemies: Vec<Cell> = world
        .units(world.playing().rival())
        .map(|(_, enemy)| enemy.cell)
        .collect();
    // It makes for the zone, and within it for the enemy. Without a zone, the first table is the same everywhere.
    let tables = [zone_cells(rules), enemies].map(|goals| walking_distances(rules, &world, &goals));
    let distances = |cell| tables.each_ref().map(|table| table[rules.grid.index(cell)]);
    let mut plan = IDLE;
    for order in &mut plan {
        let unit = world[*you];
        let is_taken = |cell: Cell| {
            world
                .living()
                .any(|(_, other)| other.cell == cell && other.excludes(rules, &unit))
        };
        let ends_at = |order| match order {
            Order::Act(action, offset) if rules.action(action).moves => {
                Some(unit.cell.shifted(offset)).filter(|&cell| !is_taken(cell))
            }
            _ => Some(unit.cell),
        };
        let mut orders = sensible_orders(rules, &world, &unit, 1);
        rng.shuffle(&mut orders);
        let ranked = [(Order::Wait, 0)]
            .into_iter()
            .chain(orders)
            .filter_map(|(order, gain)| Some((order, (-gain, distances(ends_at(order)?)))));
        *order = ranked
            .min_by_key(|&(_, rank)| rank)
            .map_or(Order::Wait, |(order, _)| order);
        world.play_step(rules, [(*you, *order)].into_iter(), &mut Vec::new());
    }
    Move::silent(plan)
}
