//! What `benches/tactics.rs` needs from inside: the rules alone, without states or JSON.

use std::path::Path;

use super::Tactics;
use super::plan::{self, TeamPlan};
use super::scenario::{self, Scenario};
use super::world::World;
use crate::chance::Seed;
use crate::error::Result;

/// Matches between random plans that are drawn beforehand, so that playing them times only the rules.
pub struct RandomMatches {
    scenario: Scenario,
    /// Each match's start, and for each round a plan for each unit of its team.
    matches: Vec<(World, Vec<TeamPlan>)>,
}

impl RandomMatches {
    /// Prepares `count` matches of the scenario that the option `scenario` would name.
    pub fn new(scenario: &str, count: u64, seed: Seed) -> Result<Self> {
        let (name, text) = Tactics.find(scenario, Path::new(""))?;
        let scenario = scenario::read(Path::new(&name), &text)?;
        let prepare = |n| {
            let mut rng = seed.nth(n).rng();
            let start = World::new(&scenario, &mut rng);
            let teams = [start.playing(), start.playing().rival()]
                .into_iter()
                .cycle();
            let rounds = teams.take(scenario.rules.round_limit.into()).map(|team| {
                start
                    .units(team)
                    .map(|(id, unit)| (id, plan::random(&scenario.rules, unit, &mut rng)))
                    .collect()
            });
            let rounds = rounds.collect();
            (start, rounds)
        };
        let matches = (0..count).map(prepare).collect();
        Ok(Self { scenario, matches })
    }

    /// Plays each to its end, and returns the number of steps.
    pub fn play(&self) -> u64 {
        let rules = &self.scenario.rules;
        let mut steps = 0;
        let mut log = Vec::new();
        for (start, rounds) in &self.matches {
            let mut world = start.clone();
            while world.ending(rules).is_none() {
                let plans = &rounds[usize::from(world.round) - 1];
                let step = world.step;
                log.clear();
                world.play_step(
                    rules,
                    plans.iter().map(|&(unit, plan)| (unit, plan[step])),
                    &mut log,
                );
                steps += 1;
            }
            std::hint::black_box(&world);
        }
        steps
    }
}
