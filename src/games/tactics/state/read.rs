//! Rebuilds the rules and the world from a state alone, so that a starter can try out plans.

use super::{ActionState, EffectState, EntityState, TacticsState};
use crate::error::{Error, Result};
use crate::games::tactics::grid::TerrainGrid;
use crate::games::tactics::scenario::{
    ActionSpec, EffectId, EntityKind, KindId, MAX_ACTIONS, MAX_EFFECTS, MAX_RANGE, MAX_STEPS,
    MAX_UNITS, ScenarioRules, StatusEffect,
};
use crate::games::tactics::step::MAX_ENTITIES;
use crate::games::tactics::world::{Battlefield, Cast, Entity, EntityId, TeamColour};

/// What a unit knows when it plans.
pub struct UnitView {
    pub rules: ScenarioRules,
    pub world: Battlefield,
    pub you: EntityId,
    /// What team-mates have said in this round, oldest first.
    pub heard: Vec<String>,
}

pub fn read(state: &[u8]) -> Result<UnitView> {
    let refuse = |why: &dyn std::fmt::Display| {
        Error::input(format!("this is not a state of tactics: {why}"))
            .remedy("take one from `botbout show --state`")
    };
    let state: TacticsState = serde_json::from_slice(state).map_err(|error| refuse(&error))?;
    view(&state).ok_or_else(|| refuse(&"it has an unknown name, or a cell or number out of bounds"))
}

/// Returns `None` if the state is inconsistent, or exceeds a limit of the game.
pub(super) fn view(state: &TacticsState) -> Option<UnitView> {
    if state.actions.len() > MAX_ACTIONS
        || state.effects.len() > MAX_EFFECTS
        || state.entities.len() > MAX_ENTITIES
    {
        return None;
    }

    let actions = state
        .actions
        .iter()
        .map(|(name, given)| action(state, name, given));
    let effects = state
        .effects
        .iter()
        .map(|(name, given)| effect(name, given));
    let mut rules = ScenarioRules {
        grid: TerrainGrid::from_rows(&state.map)?,
        round_limit: state.round_limit,
        zone_points: state.zone.as_ref().map(|zone| zone.points_to_win),
        kinds: Vec::new(),
        actions: actions.collect::<Option<_>>()?,
        effects: effects.collect(),
    };

    let mut entities = Vec::new();
    for given in &state.entities {
        entities.push(entity(state, &mut rules, given)?);
    }
    let points = match &state.zone {
        Some(zone) => [zone.red, zone.blue],
        None => [0, 0],
    };
    let world = Battlefield {
        entities,
        round: state.round,
        step: 0,
        points,
    };

    let has_too_many_units = TeamColour::BOTH
        .into_iter()
        .any(|team| world.units(team).count() > MAX_UNITS);
    if has_too_many_units || world.round == u16::MAX || world.ending(&rules).is_some() {
        return None;
    }

    let (you, _) = world
        .units(world.playing())
        .find(|(id, _)| state.entities[id.0].id == state.you)?;
    let heard = state
        .messages
        .iter()
        .filter(|message| message.round == state.round)
        .map(|message| message.text.clone())
        .collect();
    Some(UnitView {
        rules,
        world,
        you,
        heard,
    })
}

fn effect_id(state: &TacticsState, name: &str) -> Option<EffectId> {
    state
        .effects
        .keys()
        .position(|known| known == name)
        .map(EffectId)
}

fn effect(name: &str, given: &EffectState) -> StatusEffect {
    StatusEffect {
        name: name.into(),
        duration: given.duration,
        damage: given.damage,
        heal: given.heal,
        roots: given.roots,
    }
}

fn action(state: &TacticsState, name: &str, given: &ActionState) -> Option<ActionSpec> {
    let reaches_too_far = given.max_range.max(given.area) > MAX_RANGE;
    let takes_too_long = given.cooldown.max(given.casting_time) > MAX_STEPS;
    if reaches_too_far || takes_too_long {
        return None;
    }

    let effects = given.effects.iter().map(|name| effect_id(state, name));
    Some(ActionSpec {
        name: name.into(),
        moves: given.moves,
        min_range: given.min_range,
        max_range: given.max_range,
        area: given.area,
        affects: given.affects,
        damage: given.damage,
        heal: given.heal,
        effects: effects.collect::<Option<_>>()?,
        cooldown: given.cooldown,
        casting_time: given.casting_time,
    })
}

/// A state describes each entity in full, so each gets a kind of its own in `rules`.
fn entity(state: &TacticsState, rules: &mut ScenarioRules, given: &EntityState) -> Option<Entity> {
    let actions: Vec<_> = given
        .actions
        .iter()
        .map(|own| rules.action_named(&own.name))
        .collect::<Option<_>>()?;
    let kind = KindId(rules.kinds.len());
    rules.kinds.push(EntityKind {
        name: given.kind.clone(),
        symbol: None,
        hp: given.max_hp,
        blocking: given.blocking,
        actions,
    });

    let (_, number) = given.id.rsplit_once('-')?;
    let mut entity = Entity::new(rules, kind, given.team, number.parse().ok()?, given.cell);
    entity.hp = given.hp;
    for (action, own) in rules.kind(kind).actions.iter().zip(&given.actions) {
        entity.cooldowns[action.0] = own.ready_in;
    }
    for effect in &given.effects {
        entity.effects[effect_id(state, &effect.name)?.0] = effect.steps_left;
    }
    if let Some(cast) = &given.casting {
        let action = rules.action_named(&cast.action)?;
        entity.casting = Some(Cast {
            action,
            at: cast.cell,
            steps_left: cast.steps_left.max(1),
        });
    }
    rules.grid.is_open(given.cell).then_some(entity)
}
