//! Tests of the rules, on small maps with the units and actions of a bundled scenario.

mod actions;
mod moving;
mod order;
mod rounds;
mod views;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::battle::TacticsMatch;
use super::grid::{GridCell, TerrainGrid};
use super::plan;
use super::scenario::{self, BUNDLED, KindId, Scenario};
use super::step::{SkipReason, StepEvent};
use super::world::{Entity, EntityId, TeamColour};
use crate::chance::Seed;
use crate::games::Match;

fn bundled(name: &str) -> Scenario {
    let (_, text) = BUNDLED
        .into_iter()
        .find(|&(known, _)| known == name)
        .unwrap();
    scenario::read(Path::new(name), text).unwrap()
}

/// A match on the map `rows`, where `1` to `4` are red's units and `A` to `D` are blue's. The units
/// take their kinds from `kinds`, in rotation.
fn arena(name: &str, kinds: &[&str], rows: &[&str]) -> TacticsMatch {
    let mut scenario = bundled(name);
    let rules = &mut scenario.rules;
    rules.grid = TerrainGrid::from_rows(rows).unwrap();
    let cells_of = |symbol: char| {
        rules
            .grid
            .cells()
            .filter(move |cell| rows[cell.0 as usize].chars().nth(cell.1 as usize) == Some(symbol))
    };

    let mut entities = Vec::new();
    for (team, symbols) in TeamColour::BOTH.into_iter().zip(["1234", "ABCD"]) {
        for ((symbol, name), number) in symbols.chars().zip(kinds.iter().cycle()).zip(1..) {
            let index = rules.kinds.iter().position(|kind| kind.name == *name);
            let kind = KindId(index.unwrap());
            for cell in cells_of(symbol) {
                entities.push(Entity::new(rules, kind, Some(team), number, cell));
            }
        }
    }
    for (id, kind) in rules.kinds.iter().enumerate() {
        let Some(symbol) = kind.symbol else {
            continue;
        };
        for (cell, number) in cells_of(symbol).zip(1..) {
            entities.push(Entity::new(rules, KindId(id), None, number, cell));
        }
    }

    let mut battle = TacticsMatch::new(Arc::new(scenario), Seed::from_text("0"));
    battle.world.entities = entities;
    battle
}

fn classic(rows: &[&str]) -> TacticsMatch {
    arena("classic", &["fighter"], rows)
}

impl TacticsMatch {
    /// Plays the move that a person would type as `line`.
    fn say(&mut self, line: &str) {
        let chosen = plan::from_shorthand(line).unwrap();
        assert_eq!(self.play(&chosen).unwrap(), Ok(()), "{line}");
    }

    /// Plays a whole round, with one of `lines` for each unit. Any remaining units wait.
    fn round(&mut self, lines: &[&str]) {
        let units = self.world.units(self.world.playing()).count();
        assert!(lines.len() <= units);
        for unit in 0..units {
            self.say(lines.get(unit).unwrap_or(&"wait"));
        }
    }

    fn get(&mut self, id: &str) -> &mut Entity {
        let found = self
            .world
            .entities
            .iter()
            .position(|entity| entity.id(self.rules()) == id);
        &mut self.world[EntityId(found.unwrap())]
    }

    fn cells(&self, team: TeamColour) -> Vec<GridCell> {
        self.world.units(team).map(|(_, unit)| unit.cell).collect()
    }

    /// The step and cause of each skip in the latest round.
    fn skips(&self) -> Vec<(usize, SkipReason)> {
        let mut skips = Vec::new();
        for (played, step) in self.latest_round().unwrap().steps.iter().zip(1..) {
            for event in &played.events {
                if let StepEvent::Skipped(_, reason) = *event {
                    skips.push((step, reason));
                }
            }
        }
        skips
    }

    /// The HP of an entity after each step of the latest round.
    fn hp_by_step(&self, id: &str) -> Vec<u16> {
        let steps = &self.latest_round().unwrap().steps;
        steps
            .iter()
            .flat_map(|step| &step.after.entities)
            .filter(|entity| entity.id(self.rules()) == id)
            .map(|entity| entity.hp)
            .collect()
    }

    fn state_json(&self) -> Value {
        serde_json::from_slice(&self.state().unwrap()).unwrap()
    }

    /// The final places, or `None` while the match is still running.
    fn places(&self) -> Option<Vec<usize>> {
        self.due()
            .unwrap()
            .is_none()
            .then(|| self.outcome().unwrap().places)
    }
}
