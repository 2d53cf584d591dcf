//! A match made from one unit's state. Plans are too many to list, so it draws ones that make some sense.

use serde_json::Value;

use super::Rules;
use super::battle::Battle;
use super::plan::{IDLE, Move, Order, Plan};
use super::starters::survey::sensible_orders;
use super::state;
use super::world::EntityId;
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::{Simulation, Simulator};

/// How often an action that gains HP is taken when there is one.
const KEENNESS: f64 = 0.9;
/// Each plan draws one of these as its chance of stepping towards the nearest enemy.
const BOLDNESS: [f64; 3] = [0.0, 0.6, 1.0];

impl Simulator for Rules {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let mut battle = Battle::new(self.scenario.clone(), seed);
        let rng = &mut seed.derive("plans").rng();
        let you = state::load(&mut battle, state)?;
        // Team-mates that planned earlier keep their plans to themselves.
        while let Some(mate) = battle.planner().filter(|&unit| unit != you) {
            battle.plans.push((mate, battle.sensible_plan(mate, rng)));
        }
        Ok(Box::new(battle))
    }

    fn begin(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(Battle::new(self.scenario.clone(), seed)))
    }
}

impl Battle {
    /// A random plan whose orders could all be carried out if the unit acted alone.
    fn sensible_plan(&self, id: EntityId, rng: &mut Rng) -> Plan {
        let rules = self.rules();
        let mut world = self.world.clone();
        let mut log = Vec::new();
        let boldness = BOLDNESS[rng.below(BOLDNESS.len())];
        let rival = world.playing().rival();
        IDLE.map(|wait| {
            let unit = world[id];
            let mut orders = sensible_orders(rules, &world, &unit, 1);
            orders.push((wait, 0));
            rng.shuffle(&mut orders);
            let distance = |order: Order| match order {
                Order::Act(action, offset) if rules.action(action).moves => world
                    .units(rival)
                    .map(|(_, enemy)| enemy.cell.distance(unit.cell.shifted(offset)))
                    .min(),
                _ => Some(u32::MAX),
            };
            let best = orders
                .iter()
                .max_by_key(|(_, gain)| *gain)
                .filter(|it| it.1 > 0 && rng.fraction() < KEENNESS);
            let onward = || {
                (rng.fraction() < boldness)
                    .then(|| orders.iter().min_by_key(|it| distance(it.0)))?
            };
            let order = best.or_else(onward).unwrap_or(&orders[0]).0;
            world.play_step(rules, [(id, order)].into_iter(), &mut log);
            order
        })
    }
}

impl Simulation for Battle {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        Ok(None)
    }

    fn sample(&self, rng: &mut Rng) -> Result<Value> {
        Ok(Move::silent(self.sensible_plan(self.due_unit()?, rng)).to_json(self.rules()))
    }

    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let unit = self.due_unit()?;
        self.commit(unit, Move::silent(self.sensible_plan(unit, rng)));
        Ok(())
    }
}
