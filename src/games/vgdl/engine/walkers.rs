//! The classes that choose a direction on every tick: wanderers, chasers and path-finders.

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::{Chase, Kind, Pursuit};

/// What a `PathAltChaser` remembers.
#[derive(Debug, Clone, Copy)]
pub struct Hunt {
    pub target: Target,
    pub last_reachable: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    Sprite(Id),
    Removed(Rect),
}

impl Hunt {
    /// Notes that a sprite was removed at `place`.
    pub fn lose(&mut self, id: Id, place: Rect) {
        if self.target == Target::Sprite(id) {
            self.target = Target::Removed(place);
        }
    }
}

impl World {
    pub(super) fn walk(&mut self, id: Id, pursuit: &Pursuit, patience: i32) {
        let errs = matches!(pursuit, Pursuit::Hunt { epsilon: Some(epsilon), .. } if self.random.double() < *epsilon);
        self.move_passively(id);
        let purposeful = match pursuit {
            _ if errs => Some(self.random.direction()),
            Pursuit::None => None,
            Pursuit::Straight(chase) => self.chase(id, chase),
            Pursuit::Path(prey) => self.nearest(id, *prey, |_| true).first().map(|&target| {
                self[id].count = patience;
                self.first_step(self[id].rect, target).unwrap_or_default()
            }),
            Pursuit::Hunt {
                prey,
                random_target,
                ..
            } => Some(
                self.hunt(id, prey, *random_target)
                    .unwrap_or_else(|| self.random.direction()),
            ),
        };
        let direction = purposeful.unwrap_or_else(|| self.wander(id, patience));
        self.move_actively(id, direction, self[id].speed);
    }

    fn wander(&mut self, id: Id, patience: i32) -> Vector {
        if self[id].count < patience {
            self[id].count += 1;
        } else {
            let direction = self.random.direction();
            self[id].wander = (direction.x as i8, direction.y as i8);
            self[id].count = 0;
        }
        Vector::new(self[id].wander.0.into(), self[id].wander.1.into())
    }

    /// Where the nearest of the `prey` that pass `seen` are: those of the exact type, or else of its match set.
    fn nearest(&mut self, id: Id, prey: Kind, seen: impl Fn(Rect) -> bool) -> Vec<Rect> {
        self.work += self.headcount(prey);
        let own = self[id].rect;
        let exact = self.members(prey);
        let related = exact
            .is_empty()
            .then(|| self.family(prey))
            .into_iter()
            .flatten();
        let mut nearest = Vec::new();
        let mut least = i32::MAX;
        for rect in exact
            .iter()
            .copied()
            .chain(related)
            .map(|other| self[other].rect)
            .filter(|&rect| seen(rect))
        {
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

    fn chase(&mut self, id: Id, chase: &Chase) -> Option<Vector> {
        let own = self[id].rect;
        let gaze = self[id].wander;
        let in_sight = |other: Rect| match (i32::from(gaze.0), i32::from(gaze.1)) {
            (0, 0) => false,
            (0, down) => other.x == own.x && (other.y - own.y) * down >= 0,
            (right, _) => other.y == own.y && (other.x - own.x) * right >= 0,
        };
        let mut options = Vec::new();
        for target in self.nearest(id, chase.prey, |other| {
            !chase.line_of_sight || in_sight(other)
        }) {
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

    /// The step towards the target that a `PathAltChaser` keeps, or `None` if it finds none.
    fn hunt(&mut self, id: Id, prey: &[Kind], random_target: bool) -> Option<Vector> {
        let own = self[id].rect;
        let old = self.hunts.get(&id).copied();
        let whereabouts = |world: &Self, target| match target {
            Target::Sprite(other) => world[other].rect,
            Target::Removed(place) => place,
        };
        let target = match old
            .map(|hunt| hunt.target)
            .filter(|&target| !whereabouts(self, target).contains(own))
        {
            Some(kept) => kept,
            None => Target::Sprite(self.choose_target(own, prey, random_target)?),
        };
        let place = whereabouts(self, target);
        let mut last_reachable = old.and_then(|hunt| hunt.last_reachable);
        let mut step = self.first_step(own, place);
        match last_reachable {
            Some(remembered) if step.is_none() => step = self.first_step(own, remembered),
            _ => last_reachable = Some(place),
        }
        self.hunts.insert(
            id,
            Hunt {
                target,
                last_reachable,
            },
        );
        Some(step.unwrap_or_default())
    }

    fn choose_target(&mut self, own: Rect, prey: &[Kind], at_random: bool) -> Option<Id> {
        let present: Vec<Kind> = prey
            .iter()
            .copied()
            .filter(|&kind| self.headcount(kind) > 0)
            .collect();
        // GVGAI makes this choice outside its seed. Drawing only when there is one keeps other games in step.
        let kind = if present.len() > 1 {
            self.random.pick(&present)?
        } else {
            *present.first()?
        };
        let candidates: Vec<Id> = self
            .members(kind)
            .iter()
            .copied()
            .chain(self.family(kind))
            .collect();
        self.work += candidates.len();
        let chosen = match at_random {
            true => self.random.pick(&candidates)?,
            false => candidates
                .into_iter()
                .min_by_key(|&other| own.distance(self[other].rect))?,
        };
        self[chosen].hunted = true;
        Some(chosen)
    }
}
