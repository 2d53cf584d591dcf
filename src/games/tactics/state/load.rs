//! Restores a match of a known scenario to the start of the round that a state describes.

use super::{TacticsState, of, read};
use crate::error::Result;
use crate::games::simulation::{invalid_state, read_state};
use crate::games::tactics::battle::{PlayedRound, PlayedStep, TacticsMatch, UnitMessage};
use crate::games::tactics::step::{ActionUse, StepEvent};
use crate::games::tactics::world::{Entity, EntityId, STEPS};

const GAME: &str = "this scenario of tactics";

/// Updates a newly started `battle` to match `state`, and returns the unit that the state is for.
pub fn load(battle: &mut TacticsMatch, state: &[u8]) -> Result<EntityId> {
    let state: TacticsState = read_state(state, GAME)?;
    let own = of(battle, EntityId(0));
    if state.map != own.map || state.actions != own.actions || state.effects != own.effects {
        return Err(invalid_state(
            GAME,
            "its map, actions or effects are different",
        ));
    }
    restore(battle, &state).ok_or_else(|| {
        invalid_state(
            GAME,
            "it has an unknown name, or a cell or number out of bounds",
        )
    })
}

fn restore(battle: &mut TacticsMatch, state: &TacticsState) -> Option<EntityId> {
    let entities = battle.world.entities.iter();
    let ids: Vec<String> = entities.map(|entity| entity.id(battle.rules())).collect();
    let find = |id: &String| ids.iter().position(|known| known == id).map(EntityId);
    let seen = read::view(state)?.world;

    // An entity that the state does not list has been removed.
    let world = &mut battle.world;
    for entity in &mut world.entities {
        entity.hp = 0;
    }
    for (given, entity) in state.entities.iter().zip(seen.entities) {
        let own = &mut world[find(&given.id)?];
        *own = Entity {
            kind: own.kind,
            team: own.team,
            number: own.number,
            ..entity
        };
    }
    world.round = seen.round;
    world.points = seen.points;

    let world = world.clone();
    let team = world.playing();
    for message in &state.messages {
        battle.messages.push(UnitMessage {
            from: find(&message.from)?,
            team,
            round: message.round,
            text: message.text.clone(),
        });
    }

    // The state has only the skips of the team's last round, and later states need nothing else.
    let empty_step = PlayedStep {
        events: Vec::new(),
        after: world.clone(),
    };
    let mut steps = vec![empty_step; STEPS];
    for skip in &state.skipped {
        let actor = find(&skip.unit)?;
        let action = battle.rules().action_named(&skip.action)?;
        let used = ActionUse {
            actor,
            action,
            from: world[actor].cell,
            at: world[actor].cell,
        };
        let step = steps.get_mut(skip.step.checked_sub(1)?)?;
        step.events.push(StepEvent::Skipped(used, skip.reason));
    }
    battle.played[team as usize] = Some(PlayedRound {
        before: world,
        plans: Vec::new(),
        steps,
    });
    find(&state.you)
}
