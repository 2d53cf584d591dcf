//! `starter:greedy`: in each step it takes the order that gains the most HP, or else moves towards
//! its goal. It ignores its team-mates' plans.

use super::analysis::{sensible_orders, walking_distances, zone_cells};
use crate::chance::Rng;
use crate::games::tactics::grid::GridCell;
use crate::games::tactics::plan::{IDLE, TacticsMove, UnitOrder};
use crate::games::tactics::state::UnitView;

pub fn choose(view: &UnitView, rng: &mut Rng) -> TacticsMove {
    let rules = &view.rules;
    let mut world = view.world.clone();
    let enemies: Vec<GridCell> = world
        .units(world.playing().rival())
        .map(|(_, enemy)| enemy.cell)
        .collect();
    // It heads for the zone first, and then for the enemy. Without a zone, the first table has the
    // same value in every cell.
    let tables = [zone_cells(rules), enemies].map(|goals| walking_distances(rules, &world, &goals));
    let distances = |cell| tables.each_ref().map(|table| table[rules.grid.index(cell)]);

    let mut plan = IDLE;
    for order in &mut plan {
        let unit = world[view.you];
        let is_taken = |cell: GridCell| {
            world
                .living()
                .any(|(_, other)| other.cell == cell && other.conflicts_with(rules, &unit))
        };
        let ends_at = |order| match order {
            UnitOrder::Act(action, offset) if rules.action(action).moves => {
                Some(unit.cell.shifted(offset)).filter(|&cell| !is_taken(cell))
            }
            _ => Some(unit.cell),
        };

        let mut orders = sensible_orders(rules, &world, &unit, 1);
        rng.shuffle(&mut orders);
        // Prefer the highest gain, and then the shortest distances. Waiting wins a tie.
        let options = [(UnitOrder::Wait, 0)].into_iter().chain(orders);
        let ranked = options.filter_map(|(order, gain)| {
            let rank = (-gain, distances(ends_at(order)?));
            Some((order, rank))
        });
        let best = ranked.min_by_key(|&(_, rank)| rank);
        *order = best.map_or(UnitOrder::Wait, |(order, _)| order);
        world.play_step(rules, [(view.you, *order)].into_iter(), &mut Vec::new());
    }
    TacticsMove::silent(plan)
}
