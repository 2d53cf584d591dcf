//! `starter:champion`: the first unit to plan searches for the whole team, and tells the others their plans.
//!
//! The search gives one unit at a time the best plan that it can have while the others keep theirs. Plans are
//! tried under the real rules, so collisions and blows to team-mates show up as poor results.

use super::judge::Judge;
use super::survey::sensible_orders;
use crate::chance::Rng;
use crate::games::tactics::grid::Offset;
use crate::games::tactics::plan::{IDLE, Move, Order, Plan, TeamPlan};
use crate::games::tactics::scenario::{ActionId, Rules};
use crate::games::tactics::state::View;
use crate::games::tactics::step::Event;
use crate::games::tactics::world::{EntityId, STEPS, World};

/// How often each unit's plan is reconsidered.
const PASSES: usize = 2;
/// The targets that are tried for an action in a step.
const AIMS: usize = 2;
/// The orders that are tried in a step, which bounds the search in any scenario.
const BREADTH: usize = 10;
/// What a skipped action costs, in HP, so that no plan counts on a team-mate's failing.
const SKIP: f32 = 0.5;

pub fn choose(view: &View, rng: &mut Rng) -> Move {
    let team: Vec<EntityId> = view
        .world
        .units(view.world.playing())
        .map(|(id, _)| id)
        .collect();
    let own = team.iter().take_while(|&&unit| unit != view.you).count();
    if let Some(plans) = view
        .heard
        .iter()
        .rev()
        .find_map(|message| decode(&view.rules, message, team.len()))
    {
        return Move::silent(plans[own]);
    }
    // If earlier units said nothing, their plans are unknown, and are taken to be waiting.
    let mut search = Search {
        rules: &view.rules,
        judge: Judge::new(&view.rules, &view.world, rng),
        plans: team.iter().map(|&unit| (unit, IDLE)).collect(),
        log: Vec::new(),
        rng,
    };
    let mut open: Vec<usize> = (own..team.len()).collect();
    search.rng.shuffle(&mut open);
    for &slot in open.iter().cycle().take(PASSES * open.len() - 1) {
        search.plans[slot].1 = search.best_plan(&view.world, slot, 0).1;
    }
    let message = if open.len() > 1 {
        encode(&search.plans)
    } else {
        String::new()
    };
    Move {
        plan: search.plans[own].1,
        message,
    }
}

struct Search<'a> {
    rules: &'a Rules,
    judge: Judge<'a>,
    plans: TeamPlan,
    log: Vec<Event>,
    rng: &'a mut Rng,
}

impl Search<'_> {
    /// The best that the unit in `slot` can do from `step` on, with its worth.
    fn best_plan(&mut self, world: &World, slot: usize, step: usize) -> (f32, Plan) {
        if step == STEPS {
            return (self.judge.worth(world), IDLE);
        }
        let mut best = (f32::NEG_INFINITY, IDLE);
        let mut next = world.clone();
        for order in self.candidates(world, slot, step) {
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
                .filter(|event| matches!(event, Event::Skipped(..)))
                .count();
            let (worth, mut plan) = self.best_plan(&next, slot, step + 1);
            let worth = worth - SKIP * skips as f32;
            if worth > best.0 {
                plan[step] = order;
                best = (worth, plan);
            }
        }
        best
    }

    /// Waiting comes first, so that it wins a tie with an order that achieves nothing.
    fn candidates(&mut self, world: &World, slot: usize, step: usize) -> Vec<Order> {
        let (unit, plan) = self.plans[slot];
        let mut orders = sensible_orders(self.rules, world, &world[unit], AIMS);
        self.rng.shuffle(&mut orders);
        // What must not be cut: the plan so far, then blows and heals, then moves that cost no cooldown.
        orders.sort_by_key(|&(order, gain)| {
            let costly =
                matches!(order, Order::Act(action, _) if self.rules.action(action).cooldown > 0);
            (order != plan[step], gain == 0 && costly)
        });
        [Order::Wait]
            .into_iter()
            .chain(orders.into_iter().map(|(order, _)| order))
            .take(BREADTH)
            .collect()
    }
}

/// The team's plans as `2:0:1 - 0:-1:0 | ...`. Actions go by number, since names could overrun the message.
fn encode(plans: &TeamPlan) -> String {
    let spell = |order| match order {
        Order::Wait => "-".into(),
        Order::Act(action, Offset(down, right)) => format!("{}:{down}:{right}", action.0),
    };
    plans
        .iter()
        .map(|(_, plan)| plan.map(spell).join(" "))
        .collect::<Vec<_>>()
        .join(" | ")
}

fn decode(rules: &Rules, message: &str, units: usize) -> Option<Vec<Plan>> {
    let order = |word: &str| match word.split(':').collect::<Vec<_>>()[..] {
        ["-"] => Some(Order::Wait),
        [action, down, right] => {
            let action = action
                .parse()
                .ok()
                .filter(|&action| action < rules.actions.len())?;
            Some(Order::Act(
                ActionId(action),
                Offset(down.parse().ok()?, right.parse().ok()?),
            ))
        }
        _ => None,
    };
    let plan = |words: &str| {
        words
            .split_whitespace()
            .map(order)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    message
        .split('|')
        .map(plan)
        .collect::<Option<Vec<Plan>>>()
        .filter(|plans| plans.len() == units)
}
