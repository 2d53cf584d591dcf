//! Setting a match of a known scenario to the start of the round that a state shows.

use super::{State, of, read};
use crate::error::Result;
use crate::games::simulation::{read_state, unfit};
use crate::games::tactics::battle::{Battle, Message, PlayedRound, PlayedStep};
use crate::games::tactics::step::{Deed, Event};
use crate::games::tactics::world::{Entity, EntityId, STEPS};

const GAME: &str = "this scenario of tactics";

/// Changes a `battle` that has just begun, and returns the unit whose state it is.
pub fn load(battle: &mut Battle, state: &[u8]) -> Result<EntityId> {
    let (state, own): (State, _) = (read_state(state, GAME)?, of(battle, EntityId(0)));
    if (&state.map, &state.actions, &state.effects) != (&own.map, &own.actions, &own.effects) {
        return Err(unfit(
            GAME,
            "it has another map, or other actions or effects",
        ));
    }
    restore(battle, &state).ok_or_else(|| {
        unfit(
            GAME,
            "it has an unknown name, or a cell or number out of bounds",
        )
    })
}

fn restore(battle: &mut Battle, state: &State) -> Option<EntityId> {
    let ids = Vec::from_iter(battle.world.entities.iter().map(|it| it.id(battle.rules())));
    let find = |id: &String| ids.iter().position(|known| known == id).map(EntityId);
    let seen = read::view(state)?.world;
    let world = &mut battle.world;
    world.entities.iter_mut().for_each(|entity| entity.hp = 0);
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
    let (world, team) = (world.clone(), world.playing());
    for message in &state.messages {
        battle.messages.push(Message {
            from: find(&message.from)?,
            team,
            round: message.round,
            text: message.text.clone(),
        });
    }
    // Only the skips of the team's last round are known, and only they are shown again.
    let mut steps = vec![
        PlayedStep {
            events: Vec::new(),
            after: world.clone()
        };
        STEPS
    ];
    for skip in &state.skipped {
        let emitter = find(&skip.unit)?;
        let action = battle.rules().action_named(&skip.action)?;
        let deed = Deed {
            emitter,
            action,
            from: world[emitter].cell,
            at: world[emitter].cell,
        };
        steps
            .get_mut(skip.step.checked_sub(1)?)?
            .events
            .push(Event::Skipped(deed, skip.reason));
    }
    battle.played[team as usize] = Some(PlayedRound {
        before: world,
        plans: Vec::new(),
        steps,
    });
    find(&state.you)
}
