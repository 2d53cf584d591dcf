//! What `benches/tactics.rs` measures: the rules alone, without states or JSON.

use std::path::Path;

use super::Tactics;
use super::plan::{self, TeamPlan};
use super::scenario::{self, Scenario};
use super::world::Battlefield;
use crate::chance::Seed;
use crate::error::Result;

/// Matches between random plans. The plans are generated in advance, so only the rules are timed.
pub struct RandomMatches {
    scenario: Scenario,
    /// For each match, the starting position and the playing team's plans in every round.
    matches: Vec<(Battlefield, Vec<TeamPlan>)>,
}

impl RandomMatches {
    /// Prepares `count` matches. `scenario` is a value of the option with that name.
    pub fn new(scenario: &str, count: u64, seed: Seed) -> Result<Self> {
        let (name, text) = Tactics.find(scenario, Path::new(""))?;
        let scenario = scenario::read(Path::new(&name), &text)?;

        let mut matches = Vec::new();
        for n in 0..count {
            let mut rng = seed.nth(n).rng();
            let start = Battlefield::new(&scenario, &mut rng);
            let mut team = start.playing();
            let mut rounds = Vec::new();
            for _ in 0..scenario.rules.round_limit {
                let plans = start
                    .units(team)
                    .map(|(id, unit)| (id, plan::random(&scenario.rules, unit, &mut rng)));
                rounds.push(plans.collect());
                team = team.rival();
            }
            matches.push((start, rounds));
        }
        Ok(Self { scenario, matches })
    }

    /// Plays every match to its end, and returns the total number of steps.
    pub fn play(&self) -> u64 {
        let rules = &self.scenario.rules;
        let mut steps = 0;
        let mut log = Vec::new();
        for (start, rounds) in &self.matches {
            let mut world = start.clone();
            while world.ending(rules).is_none() {
                let plans = &rounds[usize::from(world.round) - 1];
                let step = world.step;
                let orders = plans.iter().map(|&(unit, plan)| (unit, plan[step]));
                log.clear();
                world.play_step(rules, orders, &mut log);
                steps += 1;
            }
            std::hint::black_box(&world);
        }
        steps
    }
}
