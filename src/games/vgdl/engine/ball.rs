//! The effects of bat-and-ball games.

use super::collisions::Contact;
use super::effects::Firing;
use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::{RuleId, Rules};

impl World {
    fn velocity(&self, id: Id) -> Vector {
        self[id].facing.times(self[id].speed)
    }

    pub(super) fn stop_at_wall(&mut self, a: Id, wall: Id) {
        self.step_back_to(a, wall);
        let gap = self[a].rect.centre().minus(self[wall].rect.centre());
        let facing = self[a].facing;
        let along = if gap.x.abs() > gap.y.abs() {
            Vector::new(0.0, facing.y)
        } else {
            Vector::new(facing.x, 0.0)
        };
        self[a].speed *= along.length();
        self[a].facing = along.unit();
    }

    /// One bounce off all the walls that `a` overlaps.
    pub(super) fn bounce_off_walls(
        &mut self,
        rules: &Rules,
        rule: RuleId,
        a: Id,
        walls: &[Contact],
    ) {
        let joined = match walls {
            [first, second] => join(self[first.id].rect, self[second.id].rect),
            _ => None,
        };
        let remoteness = |wall: &&Contact| {
            self.previous(wall.id)
                .centre()
                .minus(self.previous(a).centre())
                .length()
        };
        let nearest = walls
            .iter()
            .min_by(|one, other| remoteness(one).total_cmp(&remoteness(other)));
        let Some(obstacle) = joined.or(nearest.map(|wall| self[wall.id].rect)) else {
            return;
        };
        let Vector { x, y } = self[a].facing;
        self[a].facing = match self.struck_faces(a, obstacle) {
            (_, true) => Vector::new(x, -y),
            (true, _) => Vector::new(-x, y),
            _ => Vector::new(-x, -y),
        };
        self.step_back(a);
        walls.iter().for_each(|wall| self.step_back(wall.id));
        self.fired[rule.0] = true;
        (0..1 + usize::from(joined.is_some()))
            .for_each(|_| self.settle(&rules[rule], Firing::Held));
    }

    /// Whether `a` hit a side of the obstacle, and whether its top or bottom.
    fn struck_faces(&self, a: Id, obstacle: Rect) -> (bool, bool) {
        let now = self[a].rect;
        let before = self.previous(a);
        let velocity = self.velocity(a);
        let side = obstacle.y <= now.y && now.bottom() <= obstacle.bottom();
        let top = obstacle.x <= now.x && now.right() <= obstacle.right();
        if side || top {
            return (side, top);
        }
        let time =
            |velocity: f64, (start, end): (i32, i32), (other_start, other_end): (i32, i32)| {
                let gap = match velocity {
                    _ if velocity > 0.0 => other_start - end,
                    _ if velocity < 0.0 => other_end - start,
                    _ => other_start - start,
                };
                (f64::from(gap) / velocity).abs()
            };
        let across = time(
            velocity.x,
            (before.x, before.right()),
            (obstacle.x, obstacle.right()),
        );
        let down = time(
            velocity.y,
            (before.y, before.bottom()),
            (obstacle.y, obstacle.bottom()),
        );
        (across < down, down < across)
    }

    /// Sends `a` off at an angle that grows with its distance from the middle of the bat.
    pub(super) fn bounce_off_bat(&mut self, a: Id, bat: Id, max_degrees: f64) {
        let before = self.previous(a);
        let bat = self[bat].rect;
        let velocity = self.velocity(a);
        let time = |one: i32, other: i32, velocity: f64| {
            f64::from(one.abs().min(other.abs())) / velocity.abs()
        };
        let across = time(before.x - bat.right(), before.right() - bat.x, velocity.x);
        let down = time(before.y - bat.bottom(), before.bottom() - bat.y, velocity.y);
        let offset = self[a].rect.centre().minus(bat.centre());
        let leave = |along: f64, face: i32, normal: f64| {
            let angle =
                (along / (f64::from(face) / 2.0)).clamp(-1.0, 1.0) * max_degrees.to_radians();
            (
                if normal < 0.0 {
                    -angle.cos()
                } else {
                    angle.cos()
                },
                angle.sin(),
            )
        };
        self[a].facing = if across < down {
            let (out, sideways) = leave(offset.y, bat.h, offset.x);
            Vector::new(out, sideways)
        } else if down < across {
            let (out, sideways) = leave(offset.x, bat.w, offset.y);
            Vector::new(sideways, out)
        } else {
            Vector::new(-self[a].facing.x, self[a].facing.y)
        };
    }
}

/// Two walls in a line as one obstacle.
fn join(first: Rect, second: Rect) -> Option<Rect> {
    if first.centre().x == second.centre().x {
        Some(Rect {
            y: first.y.min(second.y),
            h: 2 * first.h,
            ..first
        })
    } else if first.centre().y == second.centre().y {
        Some(Rect {
            x: first.x.min(second.x),
            w: 2 * first.w,
            ..first
        })
    } else {
        None
    }
}
