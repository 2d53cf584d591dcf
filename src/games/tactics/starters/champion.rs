//! `starter:champion`: the first unit searches for the whole team's plans, and sends them to the
//! others.
//!
//! The search optimises one unit's plan at a time, keeping the other plans fixed. Plans are played
//! under the real rules, so collisions and friendly fire show up as poor results.

use super::analysis::sensible_orders;
use super::evaluator::Evaluator;
use crate::chance::Rng;
use crate::games::tactics::grid::Offset;
use crate::games::tactics::plan::{IDLE, TacticsMove, TeamPlan, UnitOrder, UnitPlan};
use crate::games::tactics::scenario::{ActionId, ScenarioRules};
use crate::games::tactics::state::UnitView;
use crate::games::tactics::step::StepEvent;
use crate::games::tactics::world::{Battlefield, EntityId, STEPS};

/// How many times each unit's plan is optimised.
const PASSES: usize = 2;
/// How many targets are tried for each action in a step.
const AIMS: usize = 2;
/// How many orders are tried in a step. This bounds the search in any scenario.
const BREADTH: usize = 10;
/// The penalty in HP for a skipped action, so that no plan relies on a team-mate's action failing.
const SKIP: f32 = 0.5;

pub fn choose(view: &UnitView, rng: &mut Rng) -> TacticsMove {
    let team: Vec<EntityId> = view
        .world
        .units(view.world.playing())
        .map(|(id, _)| id)
        .collect();
    let own = team.iter().take_while(|&&unit| unit != view.you).count();
    let mut newest_first = view.heard.iter().rev();
    let received = newest_first.find_map(|message| decode(&view.rules, message, team.len()));
    if let Some(plans) = received {
        return TacticsMove::silent(plans[own]);
    }

    // If the earlier units sent nothing, their plans are unknown, so assume that they wait.
    let mut search = PlanSearch {
        rules: &view.rules,
        evaluator: Evaluator::new(&view.rules, &view.world, rng),
        plans: team.iter().map(|&unit| (unit, IDLE)).collect(),
        log: Vec::new(),
        rng,
    };
    let mut open: Vec<usize> = (own..team.len()).collect();
    search.rng.shuffle(&mut open);
    for &slot in open.iter().cycle().take(PASSES * open.len() - 1) {
        let (_, plan) = search.best_plan(&view.world, slot, 0);
        search.plans[slot].1 = plan;
    }

    let message = if open.len() > 1 {
        encode(&search.plans)
    } else {
        String::new()
    };
    TacticsMove {
        plan: search.plans[own].1,
        message,
    }
}

struct PlanSearch<'a> {
    rules: &'a ScenarioRules,
    evaluator: Evaluator<'a>,
    plans: TeamPlan,
    log: Vec<StepEvent>,
    rng: &'a mut Rng,
}

impl PlanSearch<'_> {
    /// The best plan for the unit in `slot` from `step` onwards, with its value.
    fn best_plan(&mut self, world: &Battlefield, slot: usize, step: usize) -> (f32, UnitPlan) {
        if step == STEPS {
            return (self.evaluator.worth(world), IDLE);
        }

        let mut best_worth = f32::NEG_INFINITY;
        let mut best_plan = IDLE;
        let mut next = world.clone();
        for order in self.candidates(world, slot, step) {
            // Reset `next` in place, which avoids an allocation for each order.
            next.entities.copy_from_slice(&world.entities);
            next.round = world.round;
            next.step = world.step;
            next.points = world.points;

            let orders = self.plans.iter().enumerate();
            let orders =
                orders.map(|(n, &(unit, plan))| (unit, if n == slot { order } else { plan[step] }));
            self.log.clear();
            next.play_step(self.rules, orders, &mut self.log);

            let skips = self
                .log
                .iter()
                .filter(|event| matches!(event, StepEvent::Skipped(..)))
                .count();
            let (worth, mut plan) = self.best_plan(&next, slot, step + 1);
            let worth = worth - SKIP * skips as f32;
            if worth > best_worth {
                plan[step] = order;
                best_worth = worth;
                best_plan = plan;
            }
        }
        (best_worth, best_plan)
    }

    /// The orders to try. Waiting comes first, so that it wins a tie with a useless order.
    fn candidates(&mut self, world: &Battlefield, slot: usize, step: usize) -> Vec<UnitOrder> {
        let (unit, plan) = self.plans[slot];
        let mut orders = sensible_orders(self.rules, world, &world[unit], AIMS);
        self.rng.shuffle(&mut orders);
        // The list is truncated, so put the current plan's order first, followed by attacks, heals
        // and moves that have no cooldown.
        orders.sort_by_key(|&(order, gain)| {
            let costly = match order {
                UnitOrder::Act(action, _) => self.rules.action(action).cooldown > 0,
                UnitOrder::Wait => false,
            };
            (order != plan[step], gain == 0 && costly)
        });
        [UnitOrder::Wait]
            .into_iter()
            .chain(orders.into_iter().map(|(order, _)| order))
            .take(BREADTH)
            .collect()
    }
}

/// Encodes the team's plans as `2:0:1 - 0:-1:0 | ...`. Actions are numbered, because their names
/// could exceed the message limit.
fn encode(plans: &TeamPlan) -> String {
    let word = |order| match order {
        UnitOrder::Wait => "-".into(),
        UnitOrder::Act(action, Offset(down, right)) => format!("{}:{down}:{right}", action.0),
    };
    plans
        .iter()
        .map(|(_, plan)| plan.map(word).join(" "))
        .collect::<Vec<_>>()
        .join(" | ")
}

/// The inverse of [`encode`]. Returns `None` unless `message` holds a valid plan for each unit.
fn decode(rules: &ScenarioRules, message: &str, units: usize) -> Option<Vec<UnitPlan>> {
    let mut plans = Vec::new();
    for words in message.split('|') {
        let orders = words
            .split_whitespace()
            .map(|word| decode_order(rules, word));
        let orders: Vec<UnitOrder> = orders.collect::<Option<_>>()?;
        plans.push(orders.try_into().ok()?);
    }
    (plans.len() == units).then_some(plans)
}

fn decode_order(rules: &ScenarioRules, word: &str) -> Option<UnitOrder> {
    let parts: Vec<&str> = word.split(':').collect();
    match parts[..] {
        ["-"] => Some(UnitOrder::Wait),
        [action, down, right] => {
            let action: usize = action.parse().ok()?;
            let offset = Offset(down.parse().ok()?, right.parse().ok()?);
            (action < rules.actions.len()).then_some(UnitOrder::Act(ActionId(action), offset))
        }
        _ => None,
    }
}
