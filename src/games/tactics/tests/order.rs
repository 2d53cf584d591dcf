//! Properties of every step, in crowded random positions.

use super::*;
use crate::games::tactics::plan::UnitOrder;
use crate::games::tactics::world::Battlefield;

/// Calls `check` with the match and the orders before each step of many random matches.
fn in_crowded_steps(mut check: impl FnMut(&TacticsMatch, &[(EntityId, UnitOrder)])) {
    for n in 0..300 {
        let mut rng = Seed::from_text("crowd").nth(n).rng();
        let mut symbols: Vec<char> = "1234ABCDcst#....".chars().collect();
        rng.shuffle(&mut symbols);
        let rows: Vec<String> = symbols.chunks(4).map(String::from_iter).collect();
        let kinds: &[&str] = if n % 2 == 0 {
            &["knight", "archer", "mage", "wisp"]
        } else {
            &["knight", "knight", "wisp"]
        };
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        let mut battle = arena("full", kinds, &rows);
        for entity in &mut battle.world.entities {
            entity.hp = 1 + rng.below(entity.hp.into()) as u16;
        }

        let rules = battle.rules().clone();
        for _ in 0..18 {
            let units = battle.world.units(battle.world.playing());
            let orders: Vec<_> = units
                .map(|(id, unit)| (id, plan::random(&rules, unit, &mut rng)[0]))
                .collect();
            check(&battle, &orders);
            battle
                .world
                .play_step(&rules, orders.into_iter(), &mut Vec::new());
        }
    }
}

#[test]
fn the_order_of_units_never_matters() {
    let mut rng = Seed::from_text("order").rng();
    let mut skip_reasons = Vec::new();
    in_crowded_steps(|battle, orders| {
        let mut expected = battle.world.clone();
        let mut log = Vec::new();
        expected.play_step(battle.rules(), orders.iter().copied(), &mut log);
        for event in log {
            if let StepEvent::Skipped(_, reason) = event {
                skip_reasons.push(reason);
            }
        }

        let mut ids: Vec<EntityId> = (0..expected.entities.len()).map(EntityId).collect();
        rng.shuffle(&mut ids);
        let shuffled = |world: &Battlefield| Battlefield {
            entities: ids.iter().map(|&id| world[id]).collect(),
            ..world.clone()
        };
        let renamed = |old| EntityId(ids.iter().position(|&id| id == old).unwrap());
        let mut orders: Vec<_> = orders
            .iter()
            .map(|&(id, order)| (renamed(id), order))
            .collect();
        rng.shuffle(&mut orders);
        let mut world = shuffled(&battle.world);
        world.play_step(battle.rules(), orders.into_iter(), &mut Vec::new());
        assert_eq!(world, shuffled(&expected));
    });
    for clash in [
        SkipReason::Collision,
        SkipReason::Swap,
        SkipReason::Occupied,
    ] {
        assert!(skip_reasons.contains(&clash), "no position had a {clash:?}");
    }
}

#[test]
fn no_step_puts_conflicting_entities_in_one_cell_or_exceeds_full_hp() {
    in_crowded_steps(|battle, _| {
        let rules = battle.rules();
        for (id, entity) in battle.world.living() {
            assert!(rules.grid.is_open(entity.cell));
            assert!(entity.hp <= rules.kind(entity.kind).hp);
            for (other_id, other) in battle.world.living() {
                if other_id != id && other.cell == entity.cell {
                    assert!(!other.conflicts_with(rules, entity));
                }
            }
        }
    });
}
