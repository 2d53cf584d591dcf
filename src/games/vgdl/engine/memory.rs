//! What a state's list of sprites leaves out and the engine needs to go on from it: ages, timers and the like.
//!
//! Types, resources and rules are numbered as in the game file. Nothing that is hidden from the seat is in it.

use serde::{Deserialize, Serialize};

use super::paths::Paths;
use super::sprite::Id;
use super::timers::Timers;
use super::walkers::{Hunt, Target};
use super::world::World;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Avatar, Behaviour, Kind, Resource, RuleId, Steering, Timer};

type Corner = (i32, i32);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! sparse {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $($(#[$about])* #[serde(skip_serializing_if = "is_default")] $field: $kind,)* }
    };
}

sparse! {
    /// The state's key `simulator`.
    Memory {
        /// For the listed sprites in their order: how many in a row are alike, and how.
        runs: Vec<(usize, Inner)>,
        /// Dead avatars, and the seat's own if its type is hidden from it: type, corner, seat, and whether dead.
        unlisted: Vec<(u16, Corner, usize, bool, Inner)>,
        /// How many sprites of each hidden type the level began with.
        hidden: Vec<(u16, usize)>,
        /// Delay, rule, subject and period.
        timers: Vec<(i32, usize, Option<u16>, Option<i32>)>,
        counters: Vec<i64>,
        gate_shut: bool,
        misfires: usize,
        /// The types of avatar with a trail that have been created.
        trailed: Vec<u16>,
        paths: Option<(String, bool)>,
    }
}

sparse! {
    /// How a sprite differs from a new one of its type.
    Inner {
        /// The ticks for which it cannot move.
        rest: i32,
        moved: bool,
        /// Where it steps back to, unless each tick resets that.
        from: Option<Corner>,
        /// Only if the list rounds it or leaves it out.
        facing: Option<(f64, f64)>,
        speed: Option<f64>,
        health: Option<i32>,
        life: Option<i32>,
        count: i32,
        started: Option<u16>,
        child: u16,
        wander: (i8, i8),
        holds: Vec<(usize, i32)>,
        arsenal: Option<Vec<u16>>,
        /// A hunter's prey: its place in the list, or else where it was last seen.
        prey: Option<(Option<usize>, Corner)>,
        reached: Option<Corner>,
    }
}

/// A sprite as the list has it.
pub struct Placed {
    pub kind: Kind,
    pub corner: Corner,
    pub facing: Option<Vector>,
    pub seat: Option<usize>,
}

impl Memory {
    pub fn hidden(&self) -> Vec<(Kind, usize)> {
        self.hidden
            .iter()
            .map(|&(kind, count)| (Kind(kind), count))
            .collect()
    }
}

impl World {
    /// What `seat` needs beside the `listed` sprites. `opening` counts the hidden types at the level's start.
    pub fn memory(&self, seat: usize, listed: &[Id], opening: &[(Kind, usize)]) -> Memory {
        let rules = &*self.rules;
        let mut runs = Vec::<(usize, Inner)>::new();
        for inner in listed.iter().map(|&id| self.inner(id, seat, listed)) {
            match runs.last_mut() {
                Some((count, last)) if *last == inner => *count += 1,
                _ => runs.push((1, inner)),
            }
        }
        let unlisted = self.avatars.iter().enumerate().filter_map(|(holder, &id)| {
            let it = &self[id];
            let is_needed = if rules[it.kind].hidden[seat] {
                holder == seat
            } else {
                it.dead
            };
            is_needed.then(|| {
                (
                    it.kind.0,
                    (it.rect.x, it.rect.y),
                    holder,
                    it.dead,
                    self.inner(id, seat, listed),
                )
            })
        });
        let has_trailed = |&kind: &Kind| {
            matches!(
                rules[kind].behaviour,
                Behaviour::Avatar(Avatar {
                    steering: Steering::Turning { .. },
                    ..
                })
            ) && self.rosters[kind.index()].ever_created
                && !rules[kind].hidden[seat]
        };
        let timer = |it: Timer| {
            (
                it.delay,
                it.rule.0,
                it.subject.map(|kind| kind.0),
                it.period,
            )
        };
        Memory {
            runs,
            unlisted: unlisted.collect(),
            hidden: opening
                .iter()
                .filter(|it| rules[it.0].hidden[seat])
                .map(|it| (it.0.0, it.1))
                .collect(),
            timers: self.timers.pending(self.tick).map(timer).collect(),
            counters: self.counters.clone(),
            gate_shut: !self.gate_open,
            misfires: self.misfires,
            trailed: rules
                .kinds()
                .filter(has_trailed)
                .map(|kind| kind.0)
                .collect(),
            paths: self.paths.outline(),
        }
    }

    /// 1 if each tick resets the sprite's previous place and adds to its wait before it moves, and otherwise 0.
    fn preparations(&self, id: Id) -> i32 {
        let it = &self.rules[self[id].kind];
        i32::from(if it.avatar().is_some() {
            !self[id].dead && self.seat_of(id).is_some()
        } else {
            it.ordered
        })
    }

    fn inner(&self, id: Id, seat: usize, listed: &[Id]) -> Inner {
        let sprite = &self[id];
        let it = &self.rules[self[id].kind];
        let ahead = self.preparations(id);
        let waited = self.rosters[sprite.kind.index()]
            .round
            .saturating_sub(sprite.waiting_since);
        let is_private = it.avatar().is_some() && id != self.avatars[seat];
        let hunt = self.hunts.get(&id);
        let Vector { x, y } = sprite.facing;
        let before = self.previous(id);
        let is_listed = sprite.oriented
            && !sprite.dead
            && !it.hidden[seat]
            && x.fract() == 0.0
            && y.fract() == 0.0;
        let is_plain = is_listed || !sprite.oriented && (is_private || sprite.facing == it.facing);
        let prey = hunt.and_then(|hunt| match hunt.target {
            Target::Sprite(prey) => Some((Some(listed.iter().position(|&it| it == prey)?), (0, 0))),
            Target::Removed(place) => Some((None, (place.x, place.y))),
        });
        Inner {
            rest: it
                .cooldown
                .saturating_sub(waited)
                .saturating_sub(ahead)
                .max(0),
            moved: !sprite.fresh,
            from: (ahead == 0 && before != sprite.rect).then_some((before.x, before.y)),
            facing: (!is_plain && x.is_finite() && y.is_finite()).then_some((x, y)),
            speed: Some(sprite.speed).filter(|&speed| speed != it.speed && speed.is_finite()),
            health: Some(sprite.health).filter(|&health| health != it.health && !is_private),
            life: Some(sprite.time_to_live).filter(|&life| life != it.time_to_live),
            count: sprite.count,
            started: sprite.started,
            child: sprite.child.0,
            wander: sprite.wander,
            holds: self
                .holdings_of(id)
                .filter(|_| !is_private)
                .map(|(it, amount)| (it.0, amount))
                .collect(),
            arsenal: self
                .arsenals
                .get(&id)
                .map(|kinds| kinds.iter().map(|kind| kind.0).collect()),
            reached: hunt
                .filter(|_| prey.is_some())
                .and_then(|it| it.last_reachable)
                .map(|it| (it.x, it.y)),
            prey,
        }
    }

    /// Fills an empty level, whose tick is set, as `seat` knows it. `None` if the two do not fit the rules.
    pub fn recall(
        &mut self,
        seat: usize,
        listed: &[Placed],
        memory: &Memory,
        rng: &mut Rng,
    ) -> Option<()> {
        let rules = self.rules.clone();
        let kind = |number: u16| Some(Kind(number)).filter(|kind| kind.index() < rules.types.len());
        let mut seated = vec![None; rules.seats];
        let mut created = Vec::new();
        let mut inners = memory
            .runs
            .iter()
            .flat_map(|(count, inner)| std::iter::repeat_n(inner, *count));
        let mut add = |world: &mut Self, placed: &Placed, inner| {
            let id = world.force(
                placed.kind,
                world.bounds.at(placed.corner.0, placed.corner.1),
            )?;
            world[id].oriented = placed.facing.is_some();
            world[id].facing = placed.facing.unwrap_or(world[id].facing);
            if let Some(holder) = placed.seat {
                (*seated.get_mut(holder)?, world[id].seat) =
                    (rules[placed.kind].avatar().map(|_| id), holder as u8);
            }
            created.push((id, inner));
            Some(id)
        };
        for placed in listed {
            add(self, placed, inners.next()?)?;
        }
        for &(number, corner, holder, is_dead, ref inner) in &memory.unlisted {
            let kind = kind(number).filter(|&it| rules[it].avatar().is_some())?;
            let facing = rules[kind].oriented.then_some(rules[kind].facing);
            let id = add(
                self,
                &Placed {
                    kind,
                    corner,
                    facing,
                    seat: Some(holder),
                },
                inner,
            )?;
            if is_dead {
                self.kill(id);
            }
        }
        self.avatars = vec![seated[seat]?; rules.seats];
        self.draw_hidden(seat, &seated, &memory.hidden(), rng)?;
        for &(id, inner) in &created {
            self.set_inner(id, inner, &created, &kind)?;
        }

        self.timers = Timers::default();
        for &(delay, rule, subject, period) in memory.timers.iter().rev() {
            let subject = subject.map_or(Some(None), |number| kind(number).map(Some))?;
            let rule = (rule < rules.interactions.len() && period.is_none_or(|it| it > 0))
                .then_some(RuleId(rule))?;
            self.timers.queue(
                self.tick,
                Timer {
                    rule,
                    subject,
                    delay,
                    period,
                },
            );
        }
        self.counters
            .iter_mut()
            .zip(&memory.counters)
            .for_each(|(own, &given)| *own = given.clamp(-1 << 53, 1 << 53));
        self.gate_open = !memory.gate_shut;
        self.misfires = memory.misfires.min(1 << 20);
        for &number in &memory.trailed {
            self.rosters[kind(number)?.index()].ever_created = true;
        }
        if let Some(outline) = &memory.paths {
            self.paths = Paths::from_outline(
                self.bounds.w / self.block,
                self.bounds.h / self.block,
                outline,
            )?;
        }
        Some(())
    }

    fn set_inner(
        &mut self,
        id: Id,
        inner: &Inner,
        all: &[(Id, &Inner)],
        kind: &impl Fn(u16) -> Option<Kind>,
    ) -> Option<()> {
        let rules = self.rules.clone();
        let rect = self[id].rect;
        let waited = rules[self[id].kind]
            .cooldown
            .saturating_sub(self.preparations(id))
            .saturating_sub(inner.rest);
        self.set_wait(id, waited.max(0));
        inner
            .from
            .into_iter()
            .for_each(|(x, y)| self.set_previous(id, rect.at(x, y)));
        let sprite = &mut self[id];
        sprite.facing = inner
            .facing
            .map_or(sprite.facing, |(x, y)| Vector::new(x, y));
        (sprite.speed, sprite.health) = (
            inner.speed.unwrap_or(sprite.speed),
            inner.health.unwrap_or(sprite.health),
        );
        sprite.time_to_live = inner.life.unwrap_or(sprite.time_to_live);
        sprite.fresh = !inner.moved;
        sprite.count = inner.count.min(1 << 30);
        sprite.started = inner.started;
        sprite.child = kind(inner.child)?;
        sprite.wander = inner.wander;
        for &(resource, amount) in &inner.holds {
            self.hold(
                id,
                (resource < rules.resources.len()).then_some(Resource(resource))?,
                amount,
            );
        }
        if let Some(numbers) = &inner.arsenal {
            self.arsenals.insert(
                id,
                numbers
                    .iter()
                    .map(|&number| kind(number))
                    .collect::<Option<_>>()?,
            );
        }
        if let Some((place, (x, y))) = inner.prey {
            let target = match place {
                Some(place) => Target::Sprite(all.get(place)?.0),
                None => Target::Removed(rect.at(x, y)),
            };
            if let Target::Sprite(prey) = target {
                self[prey].hunted = true;
            }
            self.hunts.insert(
                id,
                Hunt {
                    target,
                    last_reachable: inner.reached.map(|(x, y)| rect.at(x, y)),
                },
            );
        }
        Some(())
    }
}
