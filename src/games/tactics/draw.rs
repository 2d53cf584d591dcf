//! Draws the map, the entities and the latest round as text.

use super::battle::TacticsMatch;
use super::grid::GridCell;
use super::narrate;
use super::scenario::ScenarioRules;
use super::world::{Entity, TeamColour};
use crate::games::Seat;
use crate::text;

pub fn position(battle: &TacticsMatch, viewer: Option<Seat>, names: &[String]) -> String {
    let mut lines = map(battle);
    lines.push(legend(battle.rules()));
    lines.extend(entities(battle, names));
    lines.extend(latest_round(battle, viewer));
    lines.extend(plans_and_messages(battle, viewer));
    if let Some(result) = narrate::result(battle, names) {
        lines.push(result);
    }
    lines.extend(next_turn(battle, viewer));
    lines.join("\n")
}

/// Each team with its units, and then the objects.
fn entities(battle: &TacticsMatch, names: &[String]) -> Vec<String> {
    let rules = battle.rules();
    let world = &battle.world;
    let mut lines = Vec::new();
    for team in TeamColour::BOTH {
        let side = narrate::side(team, names);
        let points = match rules.zone_points {
            Some(goal) => format!(", {} of {goal} zone points", world.points[team as usize]),
            None => String::new(),
        };
        lines.push(format!("{side}: {} HP{points}", world.hp(team)));
        lines.extend(world.units(team).map(|(_, unit)| status(rules, unit)));
    }

    let objects: Vec<String> = world
        .objects()
        .map(|object| format!("{} {} {} HP", object.id(rules), object.cell, object.hp))
        .collect();
    if !objects.is_empty() {
        lines.push(format!("Objects: {}", objects.join(", ")));
    }
    lines
}

fn latest_round(battle: &TacticsMatch, viewer: Option<Seat>) -> Vec<String> {
    let Some(round) = battle.latest_round() else {
        return Vec::new();
    };
    // Once planning has started, a spectator has already seen the round. A seat may not have.
    if viewer.is_none() && !battle.plans.is_empty() {
        return Vec::new();
    }

    let before = &round.before;
    let mut lines = vec![format!("Round {}, {}:", before.round, before.playing())];
    for (step, number) in round.steps.iter().zip(1..) {
        let events = narrate::step(battle.rules(), step);
        lines.push(format!("  {number}. {events}"));
    }
    lines
}

/// The pending plans and the messages that `viewer` may see.
fn plans_and_messages(battle: &TacticsMatch, viewer: Option<Seat>) -> Vec<String> {
    let rules = battle.rules();
    let mut lines = Vec::new();
    if viewer.is_none() {
        for &(unit, plan) in &battle.plans {
            let unit = battle.world[unit].id(rules);
            lines.push(format!("{unit} plans: {}", narrate::plan(rules, plan)));
        }
    }
    for message in &battle.messages {
        if message.team.is_visible_to(viewer) {
            let from = battle.world[message.from].id(rules);
            let text = text::printable(&message.text);
            lines.push(format!("{from} said in round {}: {text}", message.round));
        }
    }
    lines
}

/// Which unit plans next, and its actions if it belongs to `viewer`.
fn next_turn(battle: &TacticsMatch, viewer: Option<Seat>) -> Vec<String> {
    let Some(id) = battle.planner() else {
        return Vec::new();
    };
    let rules = battle.rules();
    let world = &battle.world;
    let unit = &world[id];

    let mut lines = vec![format!(
        "Round {} of {}: {} is to plan.",
        world.round,
        rules.round_limit,
        unit.id(rules)
    )];
    if viewer == Some(world.playing().seat()) {
        for &id in &rules.kind(unit.kind).actions {
            let action = rules.action(id);
            let summary = narrate::action(rules, action);
            lines.push(format!("  {}: {summary}", action.name));
        }
    }
    lines
}

fn map(battle: &TacticsMatch) -> Vec<String> {
    let GridCell(bottom, right) = battle.rules().grid.bottom_right();
    let line = |start: &str, cells: String| format!("{start:>2} {cells}").trim_end().to_string();

    let column_numbers = (0..=right).map(|col| format!("{col:>2} ")).collect();
    let mut lines = vec![line("", column_numbers)];
    for row in 0..=bottom {
        let cells = (0..=right).map(|col| cell_text(battle, GridCell(row, col)));
        lines.push(line(&row.to_string(), cells.collect()));
    }
    lines
}

/// One cell of the map, three characters wide.
fn cell_text(battle: &TacticsMatch, cell: GridCell) -> String {
    let rules = battle.rules();
    let mut here = battle
        .world
        .living()
        .filter(|(_, entity)| entity.cell == cell);
    let Some((_, entity)) = here.next() else {
        let terrain = rules.grid.at(cell).map_or(' ', |terrain| terrain.symbol());
        return format!(" {terrain} ");
    };
    let shared = if here.next().is_some() { '+' } else { ' ' };
    format!("{:>2}{shared}", label(rules, entity))
}

fn legend(rules: &ScenarioRules) -> String {
    let mut entries = vec!["# wall".to_string()];
    if rules.zone_points.is_some() {
        entries.push("z zone".into());
    }
    for kind in &rules.kinds {
        if let Some(symbol) = kind.symbol {
            entries.push(format!("{symbol} {}", kind.name));
        }
    }
    if rules.kinds.iter().any(|kind| !kind.blocking) {
        entries.push("+ shared cell".into());
    }
    entries.join("  ")
}

/// An entity in one or two characters: `R1`, `B3`, or an object's symbol.
pub fn label(rules: &ScenarioRules, entity: &Entity) -> String {
    match entity.team {
        Some(TeamColour::Red) => format!("R{}", entity.number),
        Some(TeamColour::Blue) => format!("B{}", entity.number),
        None => rules.kind(entity.kind).symbol.unwrap_or('?').into(),
    }
}

fn status(rules: &ScenarioRules, unit: &Entity) -> String {
    let kind = rules.kind(unit.kind);
    let steps = |left: u8| text::count(left.into(), "step");
    let mut notes = vec![format!(
        "  {} {} at {}, {}/{} HP",
        label(rules, unit),
        kind.name,
        unit.cell,
        unit.hp,
        kind.hp
    )];
    for (id, left) in unit.active_effects() {
        notes.push(format!("{} for {}", rules.effect(id).name, steps(left)));
    }
    if let Some(cast) = unit.casting {
        let name = &rules.action(cast.action).name;
        let delay = steps(cast.steps_left);
        notes.push(format!("{name} lands at {} in {delay}", cast.at));
    }
    for &id in &kind.actions {
        let left = unit.cooldowns[id.0];
        if left > 0 {
            let name = &rules.action(id).name;
            notes.push(format!("{name} ready in {}", steps(left)));
        }
    }
    notes.join(", ")
}
