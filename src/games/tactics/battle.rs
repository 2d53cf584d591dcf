//! A match in progress: it collects a plan from each unit of a team, then plays the round.

use std::sync::Arc;

use super::plan::{self, TacticsMove, TeamPlan};
use super::scenario::{Scenario, ScenarioRules};
use super::step::StepEvent;
use super::world::{Battlefield, EntityId, MatchEnding, STEPS, TeamColour};
use crate::chance::{Rng, Seed};

/// In a disguised match, one enemy in this many has sent no message.
const SILENT_ONE_IN: usize = 4;

#[derive(Debug, Clone)]
pub struct TacticsMatch {
    scenario: Arc<Scenario>,
    pub world: Battlefield,
    /// The plans submitted so far in this round. They are hidden from every seat.
    pub plans: TeamPlan,
    /// What each unit said in its latest turn, oldest first.
    pub messages: Vec<UnitMessage>,
    /// The latest round of each team.
    pub played: [Option<PlayedRound>; 2],
}

#[derive(Debug, Clone)]
pub struct UnitMessage {
    pub from: EntityId,
    pub team: TeamColour,
    pub round: u16,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct PlayedRound {
    pub before: Battlefield,
    pub plans: TeamPlan,
    /// There are fewer than three if a team was eliminated before the last step.
    pub steps: Vec<PlayedStep>,
}

#[derive(Debug, Clone)]
pub struct PlayedStep {
    pub events: Vec<StepEvent>,
    pub after: Battlefield,
}

impl TacticsMatch {
    pub fn new(scenario: Arc<Scenario>, seed: Seed) -> Self {
        let world = Battlefield::new(&scenario, &mut seed.rng());
        Self {
            scenario,
            world,
            plans: Vec::new(),
            messages: Vec::new(),
            played: [None, None],
        }
    }

    pub fn rules(&self) -> &ScenarioRules {
        &self.scenario.rules
    }

    pub fn ending(&self) -> Option<MatchEnding> {
        self.world.ending(self.rules())
    }

    /// The unit whose turn it is to plan, or `None` once the match is over.
    pub fn planner(&self) -> Option<EntityId> {
        if self.ending().is_some() {
            return None;
        }
        let (id, _) = self
            .world
            .units(self.world.playing())
            .nth(self.plans.len())?;
        Some(id)
    }

    /// Records the move of [`TacticsMatch::planner`], and plays the round if it was the last one.
    pub fn commit(&mut self, unit: EntityId, chosen: TacticsMove) {
        self.messages.retain(|message| message.from != unit);
        if !chosen.message.is_empty() {
            let team = self.world.playing();
            let round = self.world.round;
            self.messages.push(UnitMessage {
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

    /// A copy in which the hidden information is randomised: the plans of the current unit's
    /// team-mates, and the enemy's messages.
    pub fn with_other_secrets(&self, rng: &mut Rng) -> Self {
        let mut copy = self.clone();
        for (unit, plan) in &mut copy.plans {
            *plan = plan::random(self.rules(), &self.world[*unit], rng);
        }

        let enemy = self.world.playing().rival();
        copy.messages.retain(|message| message.team != enemy);
        let senders: Vec<_> = self
            .world
            .units(enemy)
            .filter(|_| rng.below(SILENT_ONE_IN) > 0)
            .collect();
        for (from, _) in senders {
            copy.messages.push(UnitMessage {
                from,
                team: enemy,
                round: self.world.round - 1,
                text: rng.next_u64().to_string(),
            });
        }
        copy
    }
}
