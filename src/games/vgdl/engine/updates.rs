//! Updates every sprite that is not an avatar, once per tick.

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{
    Behaviour, SpawnChoice, SpawnerSpec, SpriteKind, SpriteType, VgdlRules,
};

/// A `Spreader` spreads in this update, counting from 1.
const SPREAD_UPDATE: i32 = 2;

impl SpriteWorld {
    pub(super) fn update_sprites(&mut self, rules: &VgdlRules) {
        for &kind in rules.order.iter().rev() {
            let sprite_type = &rules[kind];
            if sprite_type.avatar().is_some() {
                continue;
            }
            let roster = &mut self.rosters[kind.index()];
            roster.round += 1;
            roster.displaced = false;
            if sprite_type.idle {
                continue;
            }

            let only_glides = matches!(sprite_type.behaviour, Behaviour::Basic)
                && sprite_type.time_to_live < 0
                && sprite_type.inertia.is_none();
            if only_glides {
                self.glide(kind, sprite_type.cooldown);
                continue;
            }
            // A sprite created by another of the same type is not updated until the next tick.
            for index in 0..roster.members.len() {
                self.work += 1;
                if self.over_work_limit() {
                    return;
                }
                self.update(self.members(kind)[index], sprite_type);
            }
        }
    }

    fn update(&mut self, id: SpriteId, sprite_type: &SpriteType) {
        match &sprite_type.behaviour {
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
                probability,
                child,
            } => {
                self.flicker(id, *limit);
                if self[id].count == SPREAD_UPDATE {
                    self.spread(id, *child, *probability);
                }
            }
            Behaviour::Spawner(spawner) => self.run_spawner(id, spawner, sprite_type.cooldown),
            Behaviour::Walker {
                persistence,
                pursuit,
            } => self.walk(id, pursuit, *persistence),
        }
    }

    fn move_and_age(&mut self, id: SpriteId) {
        self.move_passively(id);
        match self[id].time_to_live {
            0 => self.kill(id),
            1.. => self[id].time_to_live -= 1,
            _ => {}
        }
    }

    fn flicker(&mut self, id: SpriteId, limit: i32) {
        self.move_and_age(id);
        if self[id].count > limit {
            self.kill(id);
        }
        self[id].count += 1;
    }

    fn spread(&mut self, id: SpriteId, child: SpriteKind, probability: f64) {
        for direction in Vector::DIRECTIONS {
            if self.random.double() < probability {
                self.create(child, self.previous(id).beside(direction));
            }
        }
    }

    fn run_spawner(&mut self, id: SpriteId, spawner: &SpawnerSpec, cooldown: i32) {
        if spawner.wanders {
            let direction = self.random.direction();
            self.move_actively(id, direction, self[id].speed);
        }
        if let SpawnChoice::OneOf(listed) = &spawner.spawns {
            let choices = self.spawn_lists.get(&id).unwrap_or(listed);
            self[id].child = self.random.pick(choices).unwrap_or(SpriteKind::WALL);
        }

        let now = self.tick;
        let started = u32::from(*self[id].started.get_or_insert(now as u16));
        // GVGAI adds the two ticks, although it probably meant to subtract them.
        let is_due = (started + now).is_multiple_of(cooldown as u32);
        // The random number is drawn on every update, whether or not a spawn is due.
        if self.random.float() < spawner.probability && is_due {
            match &spawner.spawns {
                SpawnChoice::All(children) => {
                    for &child in children {
                        self.spawn_child(id, child, spawner);
                    }
                }
                SpawnChoice::One(_) | SpawnChoice::OneOf(_) => {
                    self.spawn_child(id, self[id].child, spawner);
                }
            }
        }

        self.move_and_age(id);
        if spawner.total > 0 && self[id].count >= spawner.total {
            self.kill(id);
        }
    }

    fn spawn_child(&mut self, id: SpriteId, kind: SpriteKind, spawner: &SpawnerSpec) {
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

    /// Makes the spawners of a match set spawn `child`. In a spawner that picks from a list,
    /// `child` takes the place of the type of `replaced`.
    pub(super) fn update_spawn_type(
        &mut self,
        rules: &VgdlRules,
        spawners: SpriteKind,
        child: SpriteKind,
        replaced: Option<SpriteId>,
    ) {
        let replaced = replaced.map(|id| self[id].kind);
        self.work += self.match_set_size(spawners);
        for id in self.match_set(spawners).collect::<Vec<_>>() {
            let Behaviour::Spawner(spawner) = &rules[self[id].kind].behaviour else {
                continue;
            };
            let SpawnChoice::OneOf(listed) = &spawner.spawns else {
                self[id].child = child;
                continue;
            };
            self.work += listed.len();
            let choices = self.spawn_lists.entry(id).or_insert_with(|| listed.clone());
            if let Some(choice) = choices.iter_mut().find(|kind| Some(**kind) == replaced) {
                *choice = child;
            }
        }
    }
}
