//! The simulator, which rebuilds a match from one unit's state. There are too many plans to list,
//! so it samples plausible ones.

use serde_json::Value;

use super::TacticsGame;
use super::battle::TacticsMatch;
use super::plan::{IDLE, TacticsMove, UnitOrder, UnitPlan};
use super::starters::analysis::sensible_orders;
use super::state;
use super::world::EntityId;
use crate::chance::{Rng, Seed};
use crate::error::Result;
use crate::games::{Simulation, Simulator};

/// The probability of taking the order that gains the most HP, if any order gains HP.
const BEST_ORDER_PROBABILITY: f64 = 0.9;
/// Each plan picks one of these as its probability of moving towards the nearest enemy.
const ADVANCE_PROBABILITIES: [f64; 3] = [0.0, 0.6, 1.0];

impl Simulator for TacticsGame {
    fn load(&self, state: &[u8], seed: Seed) -> Result<Box<dyn Simulation>> {
        let mut battle = TacticsMatch::new(self.scenario.clone(), seed);
        let rng = &mut seed.derive("plans").rng();
        let you = state::load(&mut battle, state)?;
        // The plans of team-mates that planned earlier are hidden, so sample them.
        while let Some(mate) = battle.planner().filter(|&unit| unit != you) {
            battle.plans.push((mate, battle.sensible_plan(mate, rng)));
        }
        Ok(Box::new(battle))
    }

    fn begin(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Simulation>> {
        Ok(Box::new(TacticsMatch::new(self.scenario.clone(), seed)))
    }
}

impl TacticsMatch {
    /// A random plan whose orders could all be carried out if the unit acted alone.
    fn sensible_plan(&self, id: EntityId, rng: &mut Rng) -> UnitPlan {
        let rules = self.rules();
        let mut world = self.world.clone();
        let mut log = Vec::new();
        let advance_probability = ADVANCE_PROBABILITIES[rng.below(ADVANCE_PROBABILITIES.len())];
        let rival = world.playing().rival();

        let mut plan = IDLE;
        for order in &mut plan {
            let unit = world[id];
            let mut options = sensible_orders(rules, &world, &unit, 1);
            options.push((UnitOrder::Wait, 0));
            rng.shuffle(&mut options);

            let distance_to_enemy = |order: UnitOrder| match order {
                UnitOrder::Act(action, offset) if rules.action(action).moves => {
                    let cell = unit.cell.shifted(offset);
                    let enemies = world.units(rival);
                    enemies.map(|(_, enemy)| enemy.cell.distance(cell)).min()
                }
                _ => Some(u32::MAX),
            };
            let best = options.iter().max_by_key(|(_, gain)| *gain);
            let best_gains_hp = best.is_some_and(|&(_, gain)| gain > 0);
            let chosen = if best_gains_hp && rng.fraction() < BEST_ORDER_PROBABILITY {
                best
            } else if rng.fraction() < advance_probability {
                options
                    .iter()
                    .min_by_key(|&&(order, _)| distance_to_enemy(order))
            } else {
                options.first()
            };

            *order = chosen.map_or(UnitOrder::Wait, |&(order, _)| order);
            world.play_step(rules, [(id, *order)].into_iter(), &mut log);
        }
        plan
    }
}

impl Simulation for TacticsMatch {
    fn copy(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn moves(&self) -> Result<Option<Vec<Value>>> {
        Ok(None)
    }

    fn sample(&self, rng: &mut Rng) -> Result<Value> {
        let plan = self.sensible_plan(self.due_unit()?, rng);
        Ok(TacticsMove::silent(plan).to_json(self.rules()))
    }

    fn play_random(&mut self, rng: &mut Rng) -> Result<()> {
        let unit = self.due_unit()?;
        self.commit(unit, TacticsMove::silent(self.sensible_plan(unit, rng)));
        Ok(())
    }
}
