//! Rebuilding the rules and the world from a state alone, so that a starter can try plans out.

use super::{ActionState, EffectState, EntityState, State};
use crate::error::{Error, Result};
use crate::games::tactics::grid::Grid;
use crate::games::tactics::scenario::{
    Action, Effect, EffectId, Kind, KindId, MAX_ACTIONS, MAX_EFFECTS, MAX_RANGE, MAX_STEPS,
    MAX_UNITS, Rules,
};
use crate::games::tactics::step::MAX_ENTITIES;
use crate::games::tactics::world::{Cast, Entity, EntityId, Team, World};

/// What a unit knows when it plans.
pub struct View {
    pub rules: Rules,
    pub world: World,
    pub you: EntityId,
    /// What team-mates have said in this round, oldest first.
    pub heard: Vec<String>,
}

pub fn read(state: &[u8]) -> Result<View> {
    let refuse = |why: &dyn std::fmt::Display| {
        Error::input(format!("this is not a state of tactics: {why}"))
            .remedy("take one from `botbout show --state`")
    };
    let state: State = serde_json::from_slice(state).map_err(|error| refuse(&error))?;
    view(&state).ok_or_else(|| refuse(&"it has an unknown name, or a cell or number out of bounds"))
}

pub(super) fn view(state: &State) -> Option<View> {
    if state.actions.len() > MAX_ACTIONS
        || state.effects.len() > MAX_EFFECTS
        || state.entities.len() > MAX_ENTITIES
    {
        return None;
    }
    let mut rules = Rules {
        grid: Grid::from_rows(&state.map)?,
        round_limit: state.round_limit,
        zone_points: state.zone.as_ref().map(|zone| zone.points_to_win),
        kinds: Vec::new(),
        actions: state
            .actions
            .iter()
            .map(|(name, it)| action(state, name, it))
            .collect::<Option<_>>()?,
        effects: state
            .effects
            .iter()
            .map(|(name, it)| effect(name, it))
            .collect(),
    };
    let world = World {
        entities: state
            .entities
            .iter()
            .map(|it| entity(state, &mut rules, it))
            .collect::<Option<_>>()?,
        round: state.round,
        step: 0,
        points: state
            .zone
            .as_ref()
            .map_or([0; 2], |zone| [zone.red, zone.blue]),
    };
    let (you, _) = world
        .units(world.playing())
        .find(|(id, _)| state.entities[id.0].id == state.you)?;
    let playable = world.ending(&rules).is_none()
        && world.round < u16::MAX
        && Team::BOTH
            .into_iter()
            .all(|team| world.units(team).count() <= MAX_UNITS);
    let heard = state
        .messages
        .iter()
        .filter(|it| it.round == state.round)
        .map(|it| it.text.clone())
        .collect();
    playable.then_some(View {
        rules,
        world,
        you,
        heard,
    })
}

fn effect_id(state: &State, name: &str) -> Option<EffectId> {
    state
        .effects
        .keys()
        .position(|known| known == name)
        .map(EffectId)
}

fn effect(
    name: &str,
    &EffectState {
        duration,
        damage,
        heal,
        roots,
    }: &EffectState,
) -> Effect {
    Effect {
        name: name.into(),
        duration,
        damage,
        heal,
        roots,
    }
}

fn action(state: &State, name: &str, given: &ActionState) -> Option<Action> {
    let ActionState {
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
    } = *given;
    let effects = given
        .effects
        .iter()
        .map(|name| effect_id(state, name))
        .collect::<Option<_>>()?;
    let name = name.into();
    let action = Action {
        name,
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
    };
    (max_range.max(area) <= MAX_RANGE && cooldown.max(casting_time) <= MAX_STEPS).then_some(action)
}

/// A state describes each entity in full, so each gets a kind of its own in `rules`.
fn entity(state: &State, rules: &mut Rules, given: &EntityState) -> Option<Entity> {
    let actions: Vec<_> = given
        .actions
        .iter()
        .map(|own| rules.action_named(&own.name))
        .collect::<Option<_>>()?;
    let kind = KindId(rules.kinds.len());
    rules.kinds.push(Kind {
        name: given.kind.clone(),
        symbol: None,
        hp: given.max_hp,
        blocking: given.blocking,
        actions,
    });
    let mut entity = Entity::new(
        rules,
        kind,
        given.team,
        given.id.rsplit_once('-')?.1.parse().ok()?,
        given.cell,
    );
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
