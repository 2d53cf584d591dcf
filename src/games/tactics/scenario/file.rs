//! Reading a scenario's TOML, and refusing what the rules could not play.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::map::{self, BUILT_IN_SYMBOLS};
use super::source::{Name, Number, Source, Table};
use super::{
    Action, ActionId, Affects, Effect, EffectId, Kind, KindId, MAX_ACTIONS, MAX_EFFECTS, MAX_KINDS,
    MAX_RANGE, MAX_STEPS, MAX_UNITS, Rules, Scenario,
};
use crate::error::{Error, Result};
use crate::games::tactics::grid::Grid;

const MAX_ROUNDS: u16 = 1000;
const MAX_HP: u16 = 9999;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    round_limit: Number,
    zone_points: Option<Number>,
    team: Spanned<Vec<Name>>,
    map: Spanned<Vec<Name>>,
    entities: Table<KindEntry>,
    actions: Table<ActionEntry>,
    #[serde(default)]
    effects: Table<EffectEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [entities.fighter]")]
struct KindEntry {
    hp: Number,
    blocking: Option<bool>,
    symbol: Option<Name>,
    #[serde(default)]
    actions: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [actions.kick]")]
struct ActionEntry {
    #[serde(default)]
    moves: bool,
    min_range: Option<Number>,
    max_range: Number,
    area: Option<Number>,
    #[serde(default)]
    affects: Affects,
    damage: Option<Number>,
    heal: Option<Number>,
    #[serde(default)]
    effects: Vec<Name>,
    cooldown: Option<Number>,
    casting_time: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [effects.poison]")]
struct EffectEntry {
    duration: Number,
    damage: Option<Number>,
    heal: Option<Number>,
    #[serde(default)]
    roots: bool,
}

/// The scenario that `text` describes. Errors point into it, and call it `file`.
pub fn read(file: &Path, text: &str) -> Result<Scenario> {
    let source = Source { file, text };
    let given: File = toml::from_str(text).map_err(|error| not_a_scenario(&source, &error))?;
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
    let rules = Rules {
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

fn not_a_scenario(source: &Source<'_>, error: &toml::de::Error) -> Error {
    let message = error
        .message()
        .replace("expected i64", "expected a whole number");
    let mut mistake =
        Error::from_serde(&message.replace("expected a sequence", "expected a list in [ ]"));
    // A word processor puts these in, and the eye cannot tell them from the plain ones.
    let is_typeset =
        |c: char| (c.is_whitespace() && !c.is_ascii()) || matches!(c, '“' | '”' | '‘' | '’');
    let before = error
        .span()
        .and_then(|span| source.text.get(..span.start))
        .unwrap_or_default();
    let line = source
        .text
        .lines()
        .nth(before.matches('\n').count())
        .unwrap_or_default();
    if line
        .split('#')
        .next()
        .is_some_and(|code| code.contains(is_typeset))
    {
        mistake = mistake.remedy(
            "this line has a curly quote or a no-break space: retype it in a plain text editor",
        );
    } else if mistake.advice().is_none() {
        mistake = mistake.remedy("compare it with games/tactics/full.toml, which uses every key");
    }
    match error.span().filter(|span| *span != (0..0)) {
        Some(span) => source.place(mistake, span),
        None => mistake.in_file(source.file),
    }
}

fn effect(source: &Source<'_>, name: &Name, entry: &EffectEntry) -> Result<Effect> {
    let effect = Effect {
        name: name.get_ref().clone(),
        duration: source.number("duration", &entry.duration, 1..=MAX_STEPS)?,
        damage: source.amount("damage", entry.damage.as_ref(), MAX_HP)?,
        heal: source.amount("heal", entry.heal.as_ref(), MAX_HP)?,
        roots: entry.roots,
    };
    if effect.hp_change() == 0 && !effect.roots {
        let cause = format!("the effect `{}` does nothing", effect.name);
        return Err(source.mistake(
            name.span(),
            cause,
            "give it `damage`, `heal` or `roots = true`",
        ));
    }
    Ok(effect)
}

fn action(source: &Source<'_>, file: &File, name: &Name, entry: &ActionEntry) -> Result<Action> {
    let shortest = u8::from(entry.moves);
    let max_range = source.number("max_range", &entry.max_range, shortest..=MAX_RANGE)?;
    let action = Action {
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
    let touches = action.damage > 0 || action.heal > 0 || !action.effects.is_empty();
    let (fault, remedy) = match action.moves {
        true if touches || action.area > 0 || action.casting_time > 0 => (
            "moves, so it can do nothing else",
            "remove its `area`, `damage`, `heal`, `effects` and `casting_time`",
        ),
        false if !touches => (
            "does nothing",
            "give it `damage`, `heal`, `effects` or `moves = true`",
        ),
        _ => return Ok(action),
    };
    Err(source.mistake(
        name.span(),
        format!("the action `{}` {fault}", action.name),
        remedy,
    ))
}

fn kind(
    source: &Source<'_>,
    file: &File,
    actions: &[Action],
    name: &Name,
    entry: &KindEntry,
) -> Result<Kind> {
    let own = source.find_each("action", &entry.actions, &file.actions)?;
    let symbol = entry
        .symbol
        .as_ref()
        .map(|given| symbol(source, file, given))
        .transpose()?;
    let aimed = own
        .iter()
        .zip(&entry.actions)
        .find(|&(&place, _)| actions[place].min_range > 0);
    if let Some((_, action)) = aimed.filter(|_| symbol.is_some()) {
        let cause = format!(
            "an object acts on its own cell, which `{}` cannot reach",
            action.get_ref()
        );
        return Err(source.mistake(
            action.span(),
            cause,
            "give the object an action with `max_range = 0`",
        ));
    }
    Ok(Kind {
        name: name.get_ref().clone(),
        symbol,
        hp: source.number("hp", &entry.hp, 1..=MAX_HP)?,
        blocking: entry.blocking.unwrap_or(true),
        actions: own.into_iter().map(ActionId).collect(),
    })
}

fn symbol(source: &Source<'_>, file: &File, given: &Name) -> Result<char> {
    let mut others = file.entities.values().flat_map(|entry| &entry.symbol);
    if others
        .any(|other| other.get_ref() == given.get_ref() && other.span().start < given.span().start)
    {
        return Err(source.mistake(
            given.span(),
            "another entity has this symbol",
            "choose another",
        ));
    }
    let free = |symbol: &char| symbol.is_ascii_graphic() && !BUILT_IN_SYMBOLS.contains(symbol);
    given.get_ref().parse().ok().filter(free).ok_or_else(|| {
        let remedy = "give one ASCII letter, digit or sign other than . # z r b";
        source.mistake(given.span(), "this cannot be a symbol on the map", remedy)
    })
}

fn team(source: &Source<'_>, file: &File, kinds: &[Kind]) -> Result<Vec<KindId>> {
    let names = file.team.get_ref();
    if !(1..=MAX_UNITS).contains(&names.len()) {
        let cause = format!("a team cannot have {} units", names.len());
        return Err(source.mistake(file.team.span(), cause, format!("list 1 to {MAX_UNITS}")));
    }
    let unit = |name: &Name| {
        let place = source.find("entity", name, &file.entities)?;
        if kinds[place].actions.is_empty() {
            let cause = format!("`{}` is passive, so it cannot be a unit", name.get_ref());
            return Err(source.mistake(name.span(), cause, "give it `actions`"));
        }
        Ok(KindId(place))
    };
    names.iter().map(unit).collect()
}

fn zone_points(source: &Source<'_>, file: &File, grid: &Grid) -> Result<Option<u16>> {
    match (
        &file.zone_points,
        grid.cells().find(|&cell| grid.is_zone(cell)),
    ) {
        (Some(points), Some(_)) => source
            .number("zone_points", points, 1..=MAX_ROUNDS)
            .map(Some),
        (None, None) => Ok(None),
        (Some(points), None) => Err(source.mistake(
            points.span(),
            "the map has no zone to hold",
            "mark some cells with `z`, or remove `zone_points`",
        )),
        (None, Some(cell)) => Err(source.mistake(
            map::span(source, file.map.get_ref(), cell),
            "the map has a zone, but holding it wins nothing",
            "add a line such as `zone_points = 5` above the map",
        )),
    }
}
