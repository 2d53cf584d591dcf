//! Parses a scenario's TOML file, and rejects anything that the rules cannot play.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::map::{self, BUILT_IN_SYMBOLS};
use super::source::{NamedTable, ScenarioSource, SpannedName, SpannedNumber};
use super::{
    ActionId, ActionSpec, Affects, EffectId, EntityKind, KindId, MAX_ACTIONS, MAX_EFFECTS,
    MAX_KINDS, MAX_RANGE, MAX_STEPS, MAX_UNITS, Scenario, ScenarioRules, StatusEffect,
};
use crate::error::{Error, Result};
use crate::games::tactics::grid::TerrainGrid;

const MAX_ROUNDS: u16 = 1000;
const MAX_HP: u16 = 9999;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    round_limit: SpannedNumber,
    zone_points: Option<SpannedNumber>,
    team: Spanned<Vec<SpannedName>>,
    map: Spanned<Vec<SpannedName>>,
    entities: NamedTable<KindEntry>,
    actions: NamedTable<ActionEntry>,
    #[serde(default)]
    effects: NamedTable<EffectEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [entities.fighter]")]
struct KindEntry {
    hp: SpannedNumber,
    blocking: Option<bool>,
    symbol: Option<SpannedName>,
    #[serde(default)]
    actions: Vec<SpannedName>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [actions.kick]")]
struct ActionEntry {
    #[serde(default)]
    moves: bool,
    min_range: Option<SpannedNumber>,
    max_range: SpannedNumber,
    area: Option<SpannedNumber>,
    #[serde(default)]
    affects: Affects,
    damage: Option<SpannedNumber>,
    heal: Option<SpannedNumber>,
    #[serde(default)]
    effects: Vec<SpannedName>,
    cooldown: Option<SpannedNumber>,
    casting_time: Option<SpannedNumber>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [effects.poison]")]
struct EffectEntry {
    duration: SpannedNumber,
    damage: Option<SpannedNumber>,
    heal: Option<SpannedNumber>,
    #[serde(default)]
    roots: bool,
}

/// Parses and validates a scenario. Errors name `file` and point into `text`.
pub fn read(file: &Path, text: &str) -> Result<Scenario> {
    let source = ScenarioSource { file, text };
    let given: ScenarioFile =
        toml::from_str(text).map_err(|error| not_a_scenario(&source, &error))?;

    let effects = source.entries("effects", &given.effects, MAX_EFFECTS, |name, entry| {
        effect(&source, name, entry)
    })?;
    let actions = source.entries("actions", &given.actions, MAX_ACTIONS, |name, entry| {
        action(&source, &given, name, entry)
    })?;
    let kinds = source.entries("entities", &given.entities, MAX_KINDS, |name, entry| {
        kind(&source, &given, &actions, name, entry)
    })?;

    let team = team(&source, &given, &kinds)?;
    let layout = map::read(&source, &given.map, &kinds, team.len())?;
    let rules = ScenarioRules {
        round_limit: source.number("round_limit", &given.round_limit, 1..=MAX_ROUNDS)?,
        zone_points: zone_points(&source, &given, &layout.grid)?,
        grid: layout.grid,
        kinds,
        actions,
        effects,
    };
    Ok(Scenario {
        rules,
        team,
        starts: layout.starts,
        objects: layout.objects,
    })
}

fn not_a_scenario(source: &ScenarioSource<'_>, error: &toml::de::Error) -> Error {
    let message = error
        .message()
        .replace("expected i64", "expected a whole number")
        .replace("expected a sequence", "expected a list in [ ]");
    let mut report = Error::from_serde(&message);
    if has_typographic_character(source.text, error) {
        report = report.remedy(
            "this line has a curly quote or a no-break space: retype it in a plain text editor",
        );
    } else if report.advice().is_none() {
        report = report.remedy("compare it with games/tactics/full.toml, which uses every key");
    }

    match error.span().filter(|span| *span != (0..0)) {
        Some(span) => source.place(report, span),
        None => report.in_file(source.file),
    }
}

/// Whether the line of `error` has a curly quote or a non-ASCII space outside its comment. Word
/// processors insert these, and they look just like the plain characters.
fn has_typographic_character(text: &str, error: &toml::de::Error) -> bool {
    let offset = error.span().map_or(0, |span| span.start);
    let line_index = text.get(..offset).unwrap_or_default().matches('\n').count();
    let line = text.lines().nth(line_index).unwrap_or_default();
    let code = line.split('#').next().unwrap_or_default();
    code.contains(['“', '”', '‘', '’'])
        || code.contains(|c: char| c.is_whitespace() && !c.is_ascii())
}

fn effect(
    source: &ScenarioSource<'_>,
    name: &SpannedName,
    entry: &EffectEntry,
) -> Result<StatusEffect> {
    let effect = StatusEffect {
        name: name.get_ref().clone(),
        duration: source.number("duration", &entry.duration, 1..=MAX_STEPS)?,
        damage: source.amount("damage", entry.damage.as_ref(), MAX_HP)?,
        heal: source.amount("heal", entry.heal.as_ref(), MAX_HP)?,
        roots: entry.roots,
    };
    if effect.hp_change() == 0 && !effect.roots {
        let cause = format!("the effect `{}` does nothing", effect.name);
        return Err(source.error_at(
            name.span(),
            cause,
            "give it `damage`, `heal` or `roots = true`",
        ));
    }
    Ok(effect)
}

fn action(
    source: &ScenarioSource<'_>,
    file: &ScenarioFile,
    name: &SpannedName,
    entry: &ActionEntry,
) -> Result<ActionSpec> {
    let shortest = u8::from(entry.moves);
    let max_range = source.number("max_range", &entry.max_range, shortest..=MAX_RANGE)?;
    let action = ActionSpec {
        name: name.get_ref().clone(),
        moves: entry.moves,
        min_range: match &entry.min_range {
            Some(given) => source.number("min_range", given, shortest..=max_range)?,
            None => max_range.min(1),
        },
        max_range,
        area: source.amount("area", entry.area.as_ref(), MAX_RANGE)?,
        affects: entry.affects,
        damage: source.amount("damage", entry.damage.as_ref(), MAX_HP)?,
        heal: source.amount("heal", entry.heal.as_ref(), MAX_HP)?,
        effects: source
            .find_each("effect", &entry.effects, &file.effects)?
            .into_iter()
            .map(EffectId)
            .collect(),
        cooldown: source.amount("cooldown", entry.cooldown.as_ref(), MAX_STEPS)?,
        casting_time: source.amount("casting_time", entry.casting_time.as_ref(), MAX_STEPS)?,
    };

    let has_impact = action.damage > 0 || action.heal > 0 || !action.effects.is_empty();
    let does_more_than_move = has_impact || action.area > 0 || action.casting_time > 0;
    if action.moves && does_more_than_move {
        let cause = format!(
            "the action `{}` moves, so it can do nothing else",
            action.name
        );
        let remedy = "remove its `area`, `damage`, `heal`, `effects` and `casting_time`";
        return Err(source.error_at(name.span(), cause, remedy));
    }
    if !action.moves && !has_impact {
        let cause = format!("the action `{}` does nothing", action.name);
        let remedy = "give it `damage`, `heal`, `effects` or `moves = true`";
        return Err(source.error_at(name.span(), cause, remedy));
    }
    Ok(action)
}

fn kind(
    source: &ScenarioSource<'_>,
    file: &ScenarioFile,
    actions: &[ActionSpec],
    name: &SpannedName,
    entry: &KindEntry,
) -> Result<EntityKind> {
    let own = source.find_each("action", &entry.actions, &file.actions)?;
    let symbol = match &entry.symbol {
        Some(given) => Some(symbol(source, file, given)?),
        None => None,
    };

    let ranged = own
        .iter()
        .zip(&entry.actions)
        .find(|&(&index, _)| actions[index].min_range > 0);
    if symbol.is_some()
        && let Some((_, action)) = ranged
    {
        let cause = format!(
            "an object acts on its own cell, which `{}` cannot reach",
            action.get_ref()
        );
        return Err(source.error_at(
            action.span(),
            cause,
            "give the object an action with `max_range = 0`",
        ));
    }
    Ok(EntityKind {
        name: name.get_ref().clone(),
        symbol,
        hp: source.number("hp", &entry.hp, 1..=MAX_HP)?,
        blocking: entry.blocking.unwrap_or(true),
        actions: own.into_iter().map(ActionId).collect(),
    })
}

fn symbol(source: &ScenarioSource<'_>, file: &ScenarioFile, given: &SpannedName) -> Result<char> {
    let mut others = file.entities.values().flat_map(|entry| &entry.symbol);
    let is_earlier_duplicate = |other: &SpannedName| {
        other.get_ref() == given.get_ref() && other.span().start < given.span().start
    };
    if others.any(is_earlier_duplicate) {
        return Err(source.error_at(
            given.span(),
            "another entity has this symbol",
            "choose another",
        ));
    }

    match given.get_ref().parse::<char>() {
        Ok(symbol) if symbol.is_ascii_graphic() && !BUILT_IN_SYMBOLS.contains(&symbol) => {
            Ok(symbol)
        }
        _ => {
            let cause = "this cannot be a symbol on the map";
            let remedy = "give one ASCII letter, digit or sign other than . # z r b";
            Err(source.error_at(given.span(), cause, remedy))
        }
    }
}

fn team(
    source: &ScenarioSource<'_>,
    file: &ScenarioFile,
    kinds: &[EntityKind],
) -> Result<Vec<KindId>> {
    let names = file.team.get_ref();
    if !(1..=MAX_UNITS).contains(&names.len()) {
        let cause = format!("a team cannot have {} units", names.len());
        return Err(source.error_at(file.team.span(), cause, format!("list 1 to {MAX_UNITS}")));
    }
    let unit = |name: &SpannedName| {
        let index = source.find("entity", name, &file.entities)?;
        if kinds[index].actions.is_empty() {
            let cause = format!("`{}` is passive, so it cannot be a unit", name.get_ref());
            return Err(source.error_at(name.span(), cause, "give it `actions`"));
        }
        Ok(KindId(index))
    };
    names.iter().map(unit).collect()
}

fn zone_points(
    source: &ScenarioSource<'_>,
    file: &ScenarioFile,
    grid: &TerrainGrid,
) -> Result<Option<u16>> {
    let first_zone_cell = grid.cells().find(|&cell| grid.is_zone(cell));
    match (&file.zone_points, first_zone_cell) {
        (Some(points), Some(_)) => source
            .number("zone_points", points, 1..=MAX_ROUNDS)
            .map(Some),
        (None, None) => Ok(None),
        (Some(points), None) => Err(source.error_at(
            points.span(),
            "the map has no zone to hold",
            "mark some cells with `z`, or remove `zone_points`",
        )),
        (None, Some(cell)) => Err(source.error_at(
            map::span(source, file.map.get_ref(), cell),
            "the map has a zone, but holding it wins nothing",
            "add a line such as `zone_points = 5` above the map",
        )),
    }
}
