//! Tests of the rules, on small maps with the units and actions of a bundled scenario.

mod actions;
mod moving;
mod order;
mod rounds;
mod telling;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::battle::Battle;
use super::grid::{Cell, Grid};
use super::plan;
use super::scenario::{self, BUNDLED, KindId, Scenario};
use super::step::{Event, Obstacle};
use super::world::{Entity, EntityId, Team};
use crate::chance::Seed;
use crate::games::Match;

fn bundled(name: &str) -> Scenario {
    let (_, text) = BUNDLED.into_iter().find(|&(it, _)| it == name).unwrap();
    scenario::read(Path::new(name), text).unwrap()
}

/// A match on the map `rows`, where `1` to `4` are red's units and `A` to `D` blue's, of the `kinds` in turn.
fn arena(name: &str, kinds: &[&str], rows: &[&str]) -> Battle {
    let mut scenario = bundled(name);
    let rules = &mut scenario.rules;
    rules.grid = Grid::from_rows(rows).unwrap();
    let cells_of = |symbol: char| {
        rules
            .grid
            .cells()
            .filter(move |cell| rows[cell.0 as usize].chars().nth(cell.1 as usize) == Some(symbol))
    };
    let mut entities = Vec::new();
    for (team, symbols) in Team::BOTH.into_iter().zip(["1234", "ABCD"]) {
        for ((symbol, name), number) in symbols.chars().zip(kinds.iter().cycle()).zip(1..) {
            let kind = KindId(
                rules
                    .kinds
                    .iter()
                    .position(|kind| kind.name == *name)
                    .unwrap(),
            );
            entities.extend(
                cells_of(symbol).map(|cell| Entity::new(rules, kind, Some(team), number, cell)),
            );
        }
    }
    for (id, kind) in rules.kinds.iter().enumerate() {
        let cells = kind.symbol.into_iter().flat_map(cells_of);
        entities.extend(
            cells
                .zip(1..)
                .map(|(cell, number)| Entity::new(rules, KindId(id), None, number, cell)),
        );
    }
    let mut battle = Battle::new(Arc::new(scenario), Seed::from_text("0"));
    battle.world.entities = entities;
    battle
}

fn classic(rows: &[&str]) -> Battle {
    arena("classic", &["fighter"], rows)
}

impl Battle {
    /// Plays the move that a person would type as `line`.
    fn say(&mut self, line: &str) {
        assert_eq!(
            self.play(&plan::from_shorthand(line).unwrap()).unwrap(),
            Ok(()),
            "{line}"
        );
    }

    /// Plays a whole round, in which the units after those of `lines` wait.
    fn round(&mut self, lines: &[&str]) {
        let units = self.world.units(self.world.playing()).count();
        assert!(lines.len() <= units);
        lines
            .iter()
            .chain(&["wait"; 4])
            .take(units)
            .for_each(|line| self.say(line));
    }

    fn get(&mut self, id: &str) -> &mut Entity {
        let found = self
            .world
            .entities
            .iter()
            .position(|entity| entity.id(self.rules()) == id);
        &mut self.world[EntityId(found.unwrap())]
    }

    fn cells(&self, team: Team) -> Vec<Cell> {
        self.world.units(team).map(|(_, unit)| unit.cell).collect()
    }

    /// The step and cause of each skip in the latest round.
    fn skips(&self) -> Vec<(usize, Obstacle)> {
        let steps = self.latest_round().unwrap().steps.iter().zip(1..);
        let events =
            steps.flat_map(|(played, step)| played.events.iter().map(move |event| (step, event)));
        events
            .filter_map(|(step, event)| {
                if let Event::Skipped(_, why) = event {
                    Some((step, *why))
                } else {
                    None
                }
            })
            .collect()
    }

    /// The HP of an entity after each step of the latest round.
    fn hp_by_step(&self, id: &str) -> Vec<u16> {
        let worlds = self
            .latest_round()
            .unwrap()
            .steps
            .iter()
            .map(|step| &step.after);
        worlds
            .flat_map(|world| &world.entities)
            .filter(|it| it.id(self.rules()) == id)
            .map(|it| it.hp)
            .collect()
    }

    fn state_json(&self) -> Value {
        serde_json::from_slice(&self.state().unwrap()).unwrap()
    }

    fn places(&self) -> Option<Vec<usize>> {
        self.due()
            .unwrap()
            .is_none()
            .then(|| self.outcome().unwrap().places)
    }
}
