//! The classes that choose a direction on every tick: wanderers, chasers and path-finders.

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::{Chase, Pursuit, SpriteKind};

/// What a `PathAltChaser` remembers.
#[derive(Debug, Clone, Copy)]
pub struct Hunt {
    pub target: HuntTarget,
    pub last_reachable: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HuntTarget {
    Sprite(SpriteId),
    Removed(Rect),
}

impl Hunt {
    /// If the removed sprite `id` was the target, aims at its last position instead.
    pub fn note_removal(&mut self, id: SpriteId, place: Rect) {
        if self.target == HuntTarget::Sprite(id) {
            self.target = HuntTarget::Removed(place);
        }
    }
}

impl SpriteWorld {
    pub(super) fn walk(&mut self, id: SpriteId, pursuit: &Pursuit, persistence: i32) {
        let takes_random_step = match pursuit {
            Pursuit::Hunt {
                epsilon: Some(epsilon),
                ..
            } => self.random.double() < *epsilon,
            _ => false,
        };
        self.move_passively(id);

        let chosen = if takes_random_step {
            Some(self.random.direction())
        } else {
            self.pursue(id, pursuit, persistence)
        };
        let direction = chosen.unwrap_or_else(|| self.wander(id, persistence));
        self.move_actively(id, direction, self[id].speed);
    }

    /// The direction that the sprite's class chooses, or `None` if it should wander.
    fn pursue(&mut self, id: SpriteId, pursuit: &Pursuit, persistence: i32) -> Option<Vector> {
        match pursuit {
            Pursuit::None => None,
            Pursuit::Straight(chase) => self.chase(id, chase),
            Pursuit::Path(prey) => {
                let target = *self.nearest(id, *prey, |_| true).first()?;
                self[id].count = persistence;
                Some(self.first_step(self[id].rect, target).unwrap_or_default())
            }
            Pursuit::Hunt {
                prey,
                random_target,
                ..
            } => {
                let step = self.hunt(id, prey, *random_target);
                Some(step.unwrap_or_else(|| self.random.direction()))
            }
        }
    }

    fn wander(&mut self, id: SpriteId, persistence: i32) -> Vector {
        if self[id].count < persistence {
            self[id].count += 1;
        } else {
            let direction = self.random.direction();
            self[id].wander = (direction.x as i8, direction.y as i8);
            self[id].count = 0;
        }
        Vector::new(self[id].wander.0.into(), self[id].wander.1.into())
    }

    /// The positions of the nearest visible `prey`. Its match set is searched only if there is no
    /// sprite of the exact type.
    fn nearest(
        &mut self,
        id: SpriteId,
        prey: SpriteKind,
        is_visible: impl Fn(Rect) -> bool,
    ) -> Vec<Rect> {
        self.work += self.match_set_size(prey);
        let own = self[id].rect;
        let kinds = if self.members(prey).is_empty() {
            &self.rules[prey].match_set.kinds[..]
        } else {
            std::slice::from_ref(&prey)
        };

        let mut nearest = Vec::new();
        let mut least = i32::MAX;
        for &other in kinds.iter().flat_map(|&kind| self.members(kind)) {
            let rect = self[other].rect;
            if !is_visible(rect) {
                continue;
            }
            let distance = own.distance(rect);
            if distance < least {
                least = distance;
                nearest.clear();
            }
            if distance == least {
                nearest.push(rect);
            }
        }
        nearest
    }

    fn chase(&mut self, id: SpriteId, chase: &Chase) -> Option<Vector> {
        let own = self[id].rect;
        let gaze = self[id].wander;
        let in_sight = |other: Rect| match (i32::from(gaze.0), i32::from(gaze.1)) {
            (0, 0) => false,
            (0, down) => other.x == own.x && (other.y - own.y) * down >= 0,
            (right, _) => other.y == own.y && (other.x - own.x) * right >= 0,
        };
        let is_visible = |other: Rect| !chase.line_of_sight || in_sight(other);

        let mut options = Vec::new();
        for target in self.nearest(id, chase.prey, is_visible) {
            let distance = own.distance(target);
            let gains = |direction: &Vector| {
                let after = own.shifted(*direction).distance(target);
                if chase.fleeing {
                    after > distance
                } else {
                    after < distance
                }
            };
            if chase.range.is_none_or(|range| distance <= range) {
                options.extend(Vector::DIRECTIONS.into_iter().filter(gains));
            }
        }
        self.random.pick(&options)
    }

    /// A `PathAltChaser`'s step towards its target, or `None` if it cannot find a target.
    fn hunt(&mut self, id: SpriteId, prey: &[SpriteKind], random_target: bool) -> Option<Vector> {
        let own = self[id].rect;
        let old = self.hunts.get(&id).copied();
        let position_of = |world: &Self, target| match target {
            HuntTarget::Sprite(other) => world[other].rect,
            HuntTarget::Removed(place) => place,
        };
        let target = match old {
            Some(hunt) if !position_of(self, hunt.target).contains(own) => hunt.target,
            _ => HuntTarget::Sprite(self.choose_target(own, prey, random_target)?),
        };

        let place = position_of(self, target);
        let mut last_reachable = old.and_then(|hunt| hunt.last_reachable);
        let mut step = self.first_step(own, place);
        match last_reachable {
            Some(remembered) if step.is_none() => step = self.first_step(own, remembered),
            _ => last_reachable = Some(place),
        }
        let hunt = Hunt {
            target,
            last_reachable,
        };
        self.hunts.insert(id, hunt);
        Some(step.unwrap_or_default())
    }

    fn choose_target(
        &mut self,
        own: Rect,
        prey: &[SpriteKind],
        at_random: bool,
    ) -> Option<SpriteId> {
        let present: Vec<SpriteKind> = prey
            .iter()
            .copied()
            .filter(|&kind| self.match_set_size(kind) > 0)
            .collect();
        // GVGAI makes this choice with an unseeded generator. Drawing only when there is a real
        // choice keeps all other games in step with GVGAI.
        let kind = if present.len() > 1 {
            self.random.pick(&present)?
        } else {
            *present.first()?
        };
        let candidates: Vec<SpriteId> = self
            .members(kind)
            .iter()
            .copied()
            .chain(self.match_set(kind))
            .collect();
        self.work += candidates.len();
        let chosen = if at_random {
            self.random.pick(&candidates)?
        } else {
            let distance = |&other: &SpriteId| own.distance(self[other].rect);
            candidates.into_iter().min_by_key(distance)?
        };
        self[chosen].hunted = true;
        Some(chosen)
    }
}
