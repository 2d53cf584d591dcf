//! `state.json`: what a unit is told. The rules write it, and the built-in starters read it back.

mod load;
mod read;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::battle::Battle;
use super::grid::Cell;
use super::scenario::{Action, Affects, Effect, Rules};
use super::step::{Event, Obstacle};
use super::world::{Entity, EntityId, Team};

pub use load::load;
pub use read::{View, read};

#[derive(Serialize, Deserialize)]
struct State {
    you: String,
    team: Team,
    round: u16,
    round_limit: u16,
    map: Vec<String>,
    zone: Option<Zone>,
    entities: Vec<EntityState>,
    actions: BTreeMap<String, ActionState>,
    effects: BTreeMap<String, EffectState>,
    messages: Vec<MessageState>,
    skipped: Vec<Skipped>,
}

#[derive(Serialize, Deserialize)]
struct Zone {
    points_to_win: u16,
    red: u16,
    blue: u16,
}

#[derive(Serialize, Deserialize)]
struct EntityState {
    id: String,
    kind: String,
    team: Option<Team>,
    cell: Cell,
    hp: u16,
    max_hp: u16,
    blocking: bool,
    actions: Vec<OwnAction>,
    effects: Vec<ActiveEffect>,
    casting: Option<Casting>,
}

#[derive(Serialize, Deserialize)]
struct OwnAction {
    name: String,
    ready_in: u8,
}

#[derive(Serialize, Deserialize)]
pub struct ActiveEffect {
    name: String,
    steps_left: u8,
}

#[derive(Serialize, Deserialize)]
struct Casting {
    action: String,
    cell: Cell,
    steps_left: u8,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct ActionState {
    moves: bool,
    min_range: u8,
    max_range: u8,
    area: u8,
    affects: Affects,
    damage: u16,
    heal: u16,
    effects: Vec<String>,
    cooldown: u8,
    casting_time: u8,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct EffectState {
    duration: u8,
    damage: u16,
    heal: u16,
    roots: bool,
}

#[derive(Serialize, Deserialize)]
struct MessageState {
    from: String,
    round: u16,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Skipped {
    unit: String,
    step: usize,
    action: String,
    reason: Obstacle,
}

/// The state of `unit`, which is to plan.
pub fn write(battle: &Battle, unit: EntityId) -> Vec<u8> {
    crate::json::compact(&of(battle, unit))
}

fn of(battle: &Battle, unit: EntityId) -> State {
    let rules = battle.rules();
    let world = &battle.world;
    let team = world.playing();
    let messages = battle
        .messages
        .iter()
        .filter(|message| message.team == team)
        .map(|message| MessageState {
            from: world[message.from].id(rules),
            round: message.round,
            text: message.text.clone(),
        });
    let [red, blue] = world.points;
    State {
        you: world[unit].id(rules),
        team,
        round: world.round,
        round_limit: rules.round_limit,
        map: rules.grid.rows(),
        zone: rules.zone_points.map(|points_to_win| Zone {
            points_to_win,
            red,
            blue,
        }),
        entities: world.living().map(|(_, it)| entity(rules, it)).collect(),
        actions: rules
            .actions
            .iter()
            .map(|it| (it.name.clone(), action(rules, it)))
            .collect(),
        effects: rules
            .effects
            .iter()
            .map(|it| (it.name.clone(), effect(it)))
            .collect(),
        messages: messages.collect(),
        skipped: skipped(battle, team),
    }
}

fn entity(rules: &Rules, entity: &Entity) -> EntityState {
    let kind = rules.kind(entity.kind);
    let name = |action| rules.action(action).name.clone();
    EntityState {
        id: entity.id(rules),
        kind: kind.name.clone(),
        team: entity.team,
        cell: entity.cell,
        hp: entity.hp,
        max_hp: kind.hp,
        blocking: kind.blocking,
        actions: kind
            .actions
            .iter()
            .map(|&id| OwnAction {
                name: name(id),
                ready_in: entity.cooldowns[id.0],
            })
            .collect(),
        effects: active_effects(rules, entity),
        casting: entity.casting.map(|it| Casting {
            action: name(it.action),
            cell: it.at,
            steps_left: it.steps_left,
        }),
    }
}

pub fn active_effects(rules: &Rules, entity: &Entity) -> Vec<ActiveEffect> {
    let named = |(id, steps_left)| ActiveEffect {
        name: rules.effect(id).name.clone(),
        steps_left,
    };
    entity.active_effects().map(named).collect()
}

fn action(rules: &Rules, action: &Action) -> ActionState {
    let Action {
        moves,
        min_range,
        max_range,
        area,
        affects,
        damage,
        heal,
        cooldown,
        casting_time,
        ..
    } = *action;
    let effects = action
        .effects
        .iter()
        .map(|&id| rules.effect(id).name.clone())
        .collect();
    ActionState {
        moves,
        min_range,
        max_range,
        area,
        affects,
        damage,
        heal,
        effects,
        cooldown,
        casting_time,
    }
}

fn effect(
    &Effect {
        duration,
        damage,
        heal,
        roots,
        ..
    }: &Effect,
) -> EffectState {
    EffectState {
        duration,
        damage,
        heal,
        roots,
    }
}

/// A skip is no fault, so this list is how a bot's author learns of one.
fn skipped(battle: &Battle, team: Team) -> Vec<Skipped> {
    let rules = battle.rules();
    let steps = battle.played[team as usize]
        .iter()
        .flat_map(|round| round.steps.iter().zip(1..));
    let events =
        steps.flat_map(|(played, step)| played.events.iter().map(move |event| (step, event)));
    let skip = |(step, event): (usize, &Event)| match *event {
        Event::Skipped(deed, reason) => Some(Skipped {
            unit: battle.world[deed.emitter].id(rules),
            step,
            action: rules.action(deed.action).name.clone(),
            reason,
        }),
        _ => None,
    };
    events.filter_map(skip).collect()
}
