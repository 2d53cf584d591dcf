//! The update of every sprite that is not an avatar.

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Behaviour, Brood, Kind, Rules, Spawner, SpriteType};

impl World {
    pub(super) fn update_sprites(&mut self, rules: &Rules) {
        for &kind in rules.order.iter().rev() {
            let it = &rules[kind];
            if it.avatar().is_some() {
                continue;
            }
            let roster = &mut self.rosters[kind.index()];
            roster.round += 1;
            roster.displaced = false;
            if it.idle {
                continue;
            }
            if matches!(it.behaviour, Behaviour::Basic)
                && it.time_to_live < 0
                && it.inertia.is_none()
            {
                self.glide(kind, it.cooldown);
                continue;
            }
            // A sprite that one of its own type creates waits for the next tick.
            for index in 0..roster.members.len() {
                self.work += 1;
                if self.exhausted() {
                    return;
                }
                self.update(self.members(kind)[index], it);
            }
        }
    }

    fn update(&mut self, id: Id, it: &SpriteType) {
        match &it.behaviour {
            Behaviour::Abstract | Behaviour::Avatar(_) => {}
            Behaviour::Basic => self.move_and_age(id),
            Behaviour::RandomMissile => {
                if self[id].facing == Vector::UNDECIDED {
                    self[id].facing = self.random.direction();
                }
                self.move_passively(id);
            }
            Behaviour::Flicker { limit } => self.flicker(id, *limit),
            Behaviour::Spreader {
                limit,
                chance,
                child,
            } => {
                self.flicker(id, *limit);
                if self[id].count == 2 {
                    self.spread(id, *child, *chance);
                }
            }
            Behaviour::Spawner(spawner) => self.run_spawner(id, spawner, it.cooldown),
            Behaviour::Walker { patience, pursuit } => self.walk(id, pursuit, *patience),
        }
    }

    fn move_and_age(&mut self, id: Id) {
        self.move_passively(id);
        match self[id].time_to_live {
            0 => self.kill(id),
            1.. => self[id].time_to_live -= 1,
            _ => {}
        }
    }

    fn flicker(&mut self, id: Id, limit: i32) {
        self.move_and_age(id);
        if self[id].count > limit {
            self.kill(id);
        }
        self[id].count += 1;
    }

    fn spread(&mut self, id: Id, child: Kind, chance: f64) {
        for direction in Vector::DIRECTIONS {
            if self.random.double() < chance {
                self.create(child, self.previous(id).beside(direction));
            }
        }
    }

    fn run_spawner(&mut self, id: Id, spawner: &Spawner, cooldown: i32) {
        if spawner.wanders {
            let direction = self.random.direction();
            self.move_actively(id, direction, self[id].speed);
        }
        if let Brood::OneOf(listed) = &spawner.brood {
            self[id].child = self
                .random
                .pick(self.arsenals.get(&id).unwrap_or(listed))
                .unwrap_or(Kind::WALL);
        }
        let now = self.tick;
        let started = u32::from(*self[id].started.get_or_insert(now as u16));
        // GVGAI adds the two ticks, where a difference was surely meant.
        if self.random.float() < spawner.chance && (started + now).is_multiple_of(cooldown as u32) {
            match &spawner.brood {
                Brood::All(children) => children
                    .iter()
                    .for_each(|&child| self.hatch(id, child, spawner)),
                Brood::One(_) | Brood::OneOf(_) => self.hatch(id, self[id].child, spawner),
            }
        }
        self.move_and_age(id);
        if spawner.total > 0 && self[id].count >= spawner.total {
            self.kill(id);
        }
    }

    fn hatch(&mut self, id: Id, kind: Kind, spawner: &Spawner) {
        let Some(child) = self.create(kind, self[id].rect) else {
            return;
        };
        self[id].count += 1;
        if spawner.child_facing != Vector::ZERO {
            self[child].facing = spawner.child_facing;
        } else if self[child].facing == Vector::ZERO {
            self[child].facing = self[id].facing;
        }
    }

    /// Makes the spawners of a match set create `child`, or do so in place of the type of `replaced`.
    pub(super) fn update_spawn_type(
        &mut self,
        rules: &Rules,
        spawners: Kind,
        child: Kind,
        replaced: Option<Id>,
    ) {
        let replaced = replaced.map(|id| self[id].kind);
        self.work += self.headcount(spawners);
        for id in self.family(spawners).collect::<Vec<_>>() {
            match &rules[self[id].kind].behaviour {
                Behaviour::Spawner(Spawner {
                    brood: Brood::OneOf(listed),
                    ..
                }) => {
                    self.work += listed.len();
                    let arsenal = self.arsenals.entry(id).or_insert_with(|| listed.clone());
                    if let Some(entry) = arsenal.iter_mut().find(|entry| Some(**entry) == replaced)
                    {
                        *entry = child;
                    }
                }
                Behaviour::Spawner(_) => self[id].child = child,
                _ => {}
            }
        }
    }
}
