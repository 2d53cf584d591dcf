//! The state's `simulator` key: what the engine needs to continue a match, beyond the list of
//! sprites. This includes ages, timers and counters.
//!
//! Types, resources and rules are numbered as in the game file. It holds nothing that is hidden
//! from the seat. [`super::restore`] reads it back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::sprite::SpriteId;
use super::walkers::HuntTarget;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{SpriteKind, Steering};

/// A sprite's top-left corner, in pixels.
pub(super) type Corner = (i32, i32);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Defines a struct whose fields are omitted from JSON when they have their default value.
macro_rules! sparse {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $(
                $(#[$about])*
                #[serde(skip_serializing_if = "is_default")]
                pub(super) $field: $kind,
            )*
        }
    };
}

sparse! {
    /// The state's key `simulator`.
    SimulatorData {
        /// The details of the listed sprites, in order and run-length encoded.
        runs: Vec<(usize, SpriteDetails)>,
        /// Dead avatars, and the seat's own avatar if its type is hidden from the seat.
        unlisted: Vec<UnlistedAvatar>,
        /// How many sprites of each hidden type the level began with.
        hidden: Vec<(u16, usize)>,
        timers: Vec<PendingTimer>,
        counters: Vec<i64>,
        gate_shut: bool,
        misfires: usize,
        /// The trail-leaving avatar types of which a sprite has been created.
        trailed: Vec<u16>,
        /// The obstacle map for pathfinding, from `PathFinder::outline`.
        paths: Option<(String, bool)>,
        clues: SeatClues,
        rival: RivalTally,
    }
}

sparse! {
    /// What a seat has found out about the hidden sprites. See [`super::clues`].
    #[derive(Clone)]
    SeatClues {
        /// The cells on which its own avatar has stood and met nothing, numbered row by row.
        visited: BTreeSet<usize>,
        /// The same for the rival. This is weaker evidence, since the rival may be hurt unnoticed.
        rival_visited: BTreeSet<usize>,
        /// Each type that it has noticed and that is still there, and the cells that the avatar was
        /// touching. The seat cannot tell which of them holds the sprite.
        found: BTreeSet<(u16, Vec<usize>)>,
        /// How many sprites of each type it has seen being removed.
        removed: BTreeMap<u16, usize>,
    }
}

sparse! {
    /// The rival's health and resources, counted from what a seat has seen. See [`super::tally`].
    #[derive(Clone)]
    RivalTally {
        /// `None` while the seat has not seen the rival.
        health: Option<i32>,
        holds: BTreeMap<usize, i32>,
    }
}

sparse! {
    /// How a sprite differs from a new one of its type.
    SpriteDetails {
        /// The number of ticks before it can move again.
        rest: i32,
        moved: bool,
        /// Its previous position, unless every tick resets that.
        from: Option<Corner>,
        /// Present only if the sprite list rounds or omits it.
        facing: Option<(f64, f64)>,
        speed: Option<f64>,
        health: Option<i32>,
        life: Option<i32>,
        count: i32,
        started: Option<u16>,
        child: u16,
        wander: (i8, i8),
        holds: Vec<(usize, i32)>,
        /// The changed spawn list of a `BomberRandomMissile`.
        arsenal: Option<Vec<u16>>,
        /// A hunter's target: its index in the sprite list, or else its last position.
        prey: Option<(Option<usize>, Corner)>,
        reached: Option<Corner>,
    }
}

/// An avatar that the sprite list omits. It is stored as an array, in the order of these fields.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct UnlistedAvatar(
    /// Its type.
    pub u16,
    pub Corner,
    /// Its seat.
    pub usize,
    /// Whether it is dead.
    pub bool,
    pub SpriteDetails,
);

/// A timer that has not yet run. It is stored as an array, in the order of these fields.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PendingTimer(
    /// The ticks until it is due.
    pub i32,
    /// Its rule.
    pub usize,
    /// The type that it runs on.
    pub Option<u16>,
    /// Its period, if it repeats.
    pub Option<i32>,
);

impl SimulatorData {
    pub fn hidden(&self) -> Vec<(SpriteKind, usize)> {
        self.hidden
            .iter()
            .map(|&(kind, count)| (SpriteKind(kind), count))
            .collect()
    }
}

impl SpriteWorld {
    /// What `seat` needs besides the `listed` sprites. `opening` holds the starting count of each
    /// hidden type.
    pub fn memory(
        &self,
        seat: usize,
        listed: &[SpriteId],
        opening: &[(SpriteKind, usize)],
    ) -> SimulatorData {
        let rules = &*self.rules;
        let mut runs = Vec::<(usize, SpriteDetails)>::new();
        for details in listed.iter().map(|&id| self.details(id, seat, listed)) {
            match runs.last_mut() {
                Some((count, last)) if *last == details => *count += 1,
                _ => runs.push((1, details)),
            }
        }

        let mut unlisted = Vec::new();
        for (owner, &id) in self.avatars.iter().enumerate() {
            let avatar = &self[id];
            let is_needed = if rules[avatar.kind].hidden[seat] {
                owner == seat
            } else {
                avatar.dead
            };
            if is_needed {
                let corner = (avatar.rect.x, avatar.rect.y);
                let details = self.details(id, seat, listed);
                unlisted.push(UnlistedAvatar(
                    avatar.kind.0,
                    corner,
                    owner,
                    avatar.dead,
                    details,
                ));
            }
        }

        let hidden = opening
            .iter()
            .filter(|&&(kind, _)| rules[kind].hidden[seat])
            .map(|&(kind, count)| (kind.0, count));
        let timers = self.timers.pending(self.tick).map(|timer| {
            let subject = timer.subject.map(|kind| kind.0);
            PendingTimer(timer.delay, timer.rule.0, subject, timer.period)
        });
        let trailed = rules.kinds().filter(|&kind| {
            let steering = rules[kind].avatar().map(|avatar| avatar.steering);
            let leaves_trail = matches!(steering, Some(Steering::Turning { .. }));
            leaves_trail && self.rosters[kind.index()].ever_created && !rules[kind].hidden[seat]
        });
        SimulatorData {
            runs,
            unlisted,
            hidden: hidden.collect(),
            timers: timers.collect(),
            counters: self.counters.clone(),
            gate_shut: !self.gate_open,
            misfires: self.misfires,
            trailed: trailed.map(|kind| kind.0).collect(),
            paths: self.paths.outline(),
            clues: self.clues[seat].clone(),
            rival: self.tallies[seat].clone(),
        }
    }

    /// Whether each tick prepares the sprite before it moves, which resets its previous position
    /// and adds one to its wait.
    pub(super) fn is_prepared_each_tick(&self, id: SpriteId) -> bool {
        let sprite_type = &self.rules[self[id].kind];
        if sprite_type.avatar().is_some() {
            !self[id].dead && self.seat_of(id).is_some()
        } else {
            sprite_type.ordered
        }
    }

    fn details(&self, id: SpriteId, seat: usize, listed: &[SpriteId]) -> SpriteDetails {
        let sprite = &self[id];
        let sprite_type = &self.rules[sprite.kind];
        // Only the seat's own avatar reveals its health and resources.
        let is_private = sprite_type.avatar().is_some() && id != self.avatars[seat];

        let is_prepared = self.is_prepared_each_tick(id);
        let round = self.rosters[sprite.kind.index()].round;
        let waited = round.saturating_sub(sprite.waiting_since);
        let rest = sprite_type
            .cooldown
            .saturating_sub(waited)
            .saturating_sub(is_prepared.into());
        let before = self.previous(id);

        let Vector { x, y } = sprite.facing;
        let facing_is_implied = if sprite.oriented {
            let is_listed = !sprite.dead && !sprite_type.hidden[seat];
            is_listed && x.fract() == 0.0 && y.fract() == 0.0
        } else {
            is_private || sprite.facing == sprite_type.facing
        };

        let hunt = self.hunts.get(&id);
        let prey = hunt.and_then(|hunt| match hunt.target {
            HuntTarget::Sprite(prey) => {
                let index = listed.iter().position(|&other| other == prey)?;
                Some((Some(index), (0, 0)))
            }
            HuntTarget::Removed(place) => Some((None, (place.x, place.y))),
        });
        let reached = match hunt {
            Some(hunt) if prey.is_some() => hunt.last_reachable,
            _ => None,
        };

        let holds = if is_private {
            Vec::new()
        } else {
            let holdings = self.holdings_of(id);
            holdings
                .map(|(resource, amount)| (resource.0, amount))
                .collect()
        };
        let spawn_list = self.spawn_lists.get(&id);
        SpriteDetails {
            rest: rest.max(0),
            moved: !sprite.fresh,
            from: (!is_prepared && before != sprite.rect).then_some((before.x, before.y)),
            facing: (!facing_is_implied && x.is_finite() && y.is_finite()).then_some((x, y)),
            speed: Some(sprite.speed)
                .filter(|&speed| speed != sprite_type.speed && speed.is_finite()),
            health: Some(sprite.health)
                .filter(|&health| health != sprite_type.health && !is_private),
            life: Some(sprite.time_to_live).filter(|&life| life != sprite_type.time_to_live),
            count: sprite.count,
            started: sprite.started,
            child: sprite.child.0,
            wander: sprite.wander,
            holds,
            arsenal: spawn_list.map(|kinds| kinds.iter().map(|kind| kind.0).collect()),
            prey,
            reached: reached.map(|place| (place.x, place.y)),
        }
    }
}
