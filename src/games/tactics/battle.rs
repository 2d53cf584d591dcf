//! A match: it gathers a plan from each unit of a team, and plays the round after the last.

use std::sync::Arc;

use super::plan::{self, Move, TeamPlan};
use super::scenario::{Rules, Scenario};
use super::step::Event;
use super::world::{Ending, EntityId, STEPS, Team, World};
use crate::chance::{Rng, Seed};

#[derive(Debug, Clone)]
pub struct Battle {
    scenario: Arc<Scenario>,
    pub world: World,
    /// The plans of the round so far, which nobody may see.
    pub plans: TeamPlan,
    /// What each unit said in its latest turn, oldest first.
    pub messages: Vec<Message>,
    /// The latest round of each team.
    pub played: [Option<PlayedRound>; 2],
}

#[derive(Debug, Clone)]
pub struct Message {
    pub from: EntityId,
    pub team: Team,
    pub round: u16,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct PlayedRound {
    pub before: World,
    pub plans: TeamPlan,
    /// Fewer than three, if a team was removed before the last.
    pub steps: Vec<PlayedStep>,
}

#[derive(Debug, Clone)]
pub struct PlayedStep {
    pub events: Vec<Event>,
    pub after: World,
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>, seed: Seed) -> Self {
        let world = World::new(&scenario, &mut seed.rng());
        Self {
            scenario,
            world,
            plans: Vec::new(),
            messages: Vec::new(),
            played: [None, None],
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.scenario.rules
    }

    pub fn ending(&self) -> Option<Ending> {
        self.world.ending(self.rules())
    }

    /// The unit that is to plan, or `None` once the match is over.
    pub fn planner(&self) -> Option<EntityId> {
        let next = self.world.units(self.world.playing()).nth(self.plans.len());
        next.filter(|_| self.ending().is_none()).map(|(id, _)| id)
    }

    /// Takes the move of [`Battle::planner`].
    pub fn commit(&mut self, unit: EntityId, chosen: Move) {
        self.messages.retain(|message| message.from != unit);
        if !chosen.message.is_empty() {
            let team = self.world.playing();
            let round = self.world.round;
            self.messages.push(Message {
                from: unit,
                team,
                round,
                text: chosen.message,
            });
        }
        self.plans.push((unit, chosen.plan));
        if self.planner().is_none() {
            self.play_round();
        }
    }

    fn play_round(&mut self) {
        let before = self.world.clone();
        let plans = std::mem::take(&mut self.plans);
        let mut steps = Vec::new();
        while steps.len() < STEPS && self.ending().is_none() {
            let mut events = Vec::new();
            let orders = plans.iter().map(|&(unit, plan)| (unit, plan[steps.len()]));
            self.world
                .play_step(&self.scenario.rules, orders, &mut events);
            steps.push(PlayedStep {
                events,
                after: self.world.clone(),
            });
        }
        let team = before.playing();
        self.played[team as usize] = Some(PlayedRound {
            before,
            plans,
            steps,
        });
    }

    /// The round that was played last.
    pub fn latest_round(&self) -> Option<&PlayedRound> {
        self.played
            .iter()
            .flatten()
            .max_by_key(|round| round.before.round)
    }

    /// A copy with other plans for the due unit's team-mates, and other messages for its enemies.
    pub fn with_other_secrets(&self, rng: &mut Rng) -> Self {
        let mut copy = self.clone();
        for (unit, plan) in &mut copy.plans {
            *plan = plan::random(self.rules(), &self.world[*unit], rng);
        }
        let enemy = self.world.playing().rival();
        copy.messages.retain(|message| message.team != enemy);
        for (from, _) in self
            .world
            .units(enemy)
            .filter(|_| rng.below(4) > 0)
            .collect::<Vec<_>>()
        {
            let round = self.world.round - 1;
            copy.messages.push(Message {
                from,
                team: enemy,
                round,
                text: rng.next_u64().to_string(),
            });
        }
        copy
    }
}
