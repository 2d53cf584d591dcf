//! `state.json`, the state that a unit receives. The rules write it, and the built-in starters and
//! the simulator read it.

mod load;
mod read;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::battle::TacticsMatch;
use super::grid::GridCell;
use super::scenario::{ActionSpec, Affects, ScenarioRules, StatusEffect};
use super::step::{SkipReason, StepEvent};
use super::world::{Entity, EntityId, TeamColour};

pub use load::load;
pub use read::{UnitView, read};

#[derive(Serialize, Deserialize)]
struct TacticsState {
    you: String,
    team: TeamColour,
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
    team: Option<TeamColour>,
    cell: GridCell,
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
    cell: GridCell,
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
    reason: SkipReason,
}

/// The state for `unit`, whose turn it is to plan.
pub fn write(battle: &TacticsMatch, unit: EntityId) -> Vec<u8> {
    crate::json::compact(&of(battle, unit))
}

fn of(battle: &TacticsMatch, unit: EntityId) -> TacticsState {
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
    TacticsState {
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
        entities: world
            .living()
            .map(|(_, entity)| entity_state(rules, entity))
            .collect(),
        actions: rules
            .actions
            .iter()
            .map(|action| (action.name.clone(), action_state(rules, action)))
            .collect(),
        effects: rules
            .effects
            .iter()
            .map(|effect| (effect.name.clone(), effect_state(effect)))
            .collect(),
        messages: messages.collect(),
        skipped: skipped(battle, team),
    }
}

fn entity_state(rules: &ScenarioRules, entity: &Entity) -> EntityState {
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
        casting: entity.casting.map(|cast| Casting {
            action: name(cast.action),
            cell: cast.at,
            steps_left: cast.steps_left,
        }),
    }
}

pub fn active_effects(rules: &ScenarioRules, entity: &Entity) -> Vec<ActiveEffect> {
    let named = |(id, steps_left)| ActiveEffect {
        name: rules.effect(id).name.clone(),
        steps_left,
    };
    entity.active_effects().map(named).collect()
}

fn action_state(rules: &ScenarioRules, action: &ActionSpec) -> ActionState {
    let effects = action.effects.iter().map(|&id| rules.effect(id));
    ActionState {
        moves: action.moves,
        min_range: action.min_range,
        max_range: action.max_range,
        area: action.area,
        affects: action.affects,
        damage: action.damage,
        heal: action.heal,
        effects: effects.map(|effect| effect.name.clone()).collect(),
        cooldown: action.cooldown,
        casting_time: action.casting_time,
    }
}

fn effect_state(effect: &StatusEffect) -> EffectState {
    EffectState {
        duration: effect.duration,
        damage: effect.damage,
        heal: effect.heal,
        roots: effect.roots,
    }
}

/// The actions skipped in a team's last round. A skip is not a fault, so this list is how a bot's
/// author finds out about it.
fn skipped(battle: &TacticsMatch, team: TeamColour) -> Vec<Skipped> {
    let Some(round) = &battle.played[team as usize] else {
        return Vec::new();
    };
    let rules = battle.rules();
    let mut skipped = Vec::new();
    for (played, step) in round.steps.iter().zip(1..) {
        for event in &played.events {
            if let StepEvent::Skipped(used, reason) = *event {
                skipped.push(Skipped {
                    unit: battle.world[used.actor].id(rules),
                    step,
                    action: rules.action(used.action).name.clone(),
                    reason,
                });
            }
        }
    }
    skipped
}
