//! The map, the entities and the latest round as text.

use super::battle::Battle;
use super::grid::Cell;
use super::narrate;
use super::scenario::Rules;
use super::world::{Entity, Team};
use crate::games::Seat;
use crate::text;

pub fn position(battle: &Battle, viewer: Option<Seat>, names: &[String]) -> String {
    let rules = battle.rules();
    let world = &battle.world;
    let mut lines = map(battle);
    for team in Team::BOTH {
        let points = rules
            .zone_points
            .map(|goal| format!(", {} of {goal} zone points", world.points[team as usize]));
        lines.push(format!(
            "{}: {} HP{}",
            narrate::side(team, names),
            world.hp(team),
            points.unwrap_or_default()
        ));
        lines.extend(world.units(team).map(|(_, unit)| status(rules, unit)));
    }
    let objects = world.living().filter(|(_, entity)| entity.team.is_none());
    let objects: Vec<String> = objects
        .map(|(_, it)| format!("{} {} {} HP", it.id(rules), it.cell, it.hp))
        .collect();
    if !objects.is_empty() {
        lines.push(format!("Objects: {}", objects.join(", ")));
    }
    // A spectator has seen the round already, while a seat that is to plan may not have.
    if let Some(round) = battle
        .latest_round()
        .filter(|_| viewer.is_some() || battle.plans.is_empty())
    {
        lines.push(format!(
            "Round {}, {}:",
            round.before.round,
            round.before.playing()
        ));
        lines.extend(
            round
                .steps
                .iter()
                .zip(1..)
                .map(|(step, n)| format!("  {n}. {}", narrate::step(rules, step))),
        );
    }
    for &(unit, plan) in battle.plans.iter().filter(|_| viewer.is_none()) {
        lines.push(format!(
            "{} plans: {}",
            world[unit].id(rules),
            narrate::plan(rules, plan)
        ));
    }
    for message in battle
        .messages
        .iter()
        .filter(|message| message.team.confides_in(viewer))
    {
        let from = world[message.from].id(rules);
        lines.push(format!(
            "{from} said in round {}: {}",
            message.round,
            text::printable(&message.text)
        ));
    }
    lines.extend(narrate::result(battle, names));
    if let Some(unit) = battle.planner().map(|id| &world[id]) {
        lines.push(format!(
            "Round {} of {}: {} is to plan.",
            world.round,
            rules.round_limit,
            unit.id(rules)
        ));
        if viewer == Some(world.playing().seat()) {
            let actions = rules
                .kind(unit.kind)
                .actions
                .iter()
                .map(|&id| rules.action(id));
            lines
                .extend(actions.map(|action| {
                    format!("  {}: {}", action.name, narrate::action(rules, action))
                }));
        }
    }
    lines.join("\n")
}

fn map(battle: &Battle) -> Vec<String> {
    let rules = battle.rules();
    let symbol = |cell: Cell| {
        let mut here = battle
            .world
            .living()
            .filter(|(_, entity)| entity.cell == cell);
        match (here.next(), rules.grid.at(cell)) {
            (Some((_, entity)), _) => {
                format!(
                    "{:>2}{}",
                    label(rules, entity),
                    if here.next().is_some() { '+' } else { ' ' }
                )
            }
            (None, terrain) => format!(" {} ", terrain.map_or(' ', |terrain| terrain.symbol())),
        }
    };
    let Cell(bottom, right) = rules.grid.bottom_right();
    let line = |start: String, cells: String| format!("{start:>2} {cells}").trim_end().to_string();
    let mut lines = vec![line(
        String::new(),
        (0..=right).map(|col| format!("{col:>2} ")).collect(),
    )];
    lines.extend((0..=bottom).map(|row| {
        line(
            row.to_string(),
            (0..=right).map(|col| symbol(Cell(row, col))).collect(),
        )
    }));
    let mut legend = vec!["# wall".to_string()];
    legend.extend(rules.zone_points.map(|_| "z zone".into()));
    legend.extend(
        rules
            .kinds
            .iter()
            .filter_map(|kind| Some(format!("{} {}", kind.symbol?, kind.name))),
    );
    legend.extend(
        rules
            .kinds
            .iter()
            .any(|kind| !kind.blocking)
            .then(|| "+ shared cell".into()),
    );
    lines.push(legend.join("  "));
    lines
}

/// An entity in one or two characters: `R1`, `B3`, or an object's symbol.
pub fn label(rules: &Rules, entity: &Entity) -> String {
    match entity.team {
        Some(Team::Red) => format!("R{}", entity.number),
        Some(Team::Blue) => format!("B{}", entity.number),
        None => rules.kind(entity.kind).symbol.unwrap_or('?').into(),
    }
}

fn status(rules: &Rules, unit: &Entity) -> String {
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
    notes.extend(
        unit.active_effects()
            .map(|(id, left)| format!("{} for {}", rules.effect(id).name, steps(left))),
    );
    notes.extend(unit.casting.map(|cast| {
        format!(
            "{} lands at {} in {}",
            rules.action(cast.action).name,
            cast.at,
            steps(cast.steps_left)
        )
    }));
    let cooling = kind.actions.iter().filter(|id| unit.cooldowns[id.0] > 0);
    notes.extend(cooling.map(|&id| {
        format!(
            "{} ready in {}",
            rules.action(id).name,
            steps(unit.cooldowns[id.0])
        )
    }));
    notes.join(", ")
}
