//! The effects of bat-and-ball games.

use std::ops::Range;

use super::collisions::Contact;
use super::effects::EffectOutcome;
use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::{RuleId, VgdlRules};

/// Which face of an obstacle a ball hit.
enum StruckFace {
    TopOrBottom,
    Side,
    Corner,
}

impl SpriteWorld {
    fn velocity(&self, id: SpriteId) -> Vector {
        self[id].facing.times(self[id].speed)
    }

    pub(super) fn stop_at_wall(&mut self, a: SpriteId, wall: SpriteId) {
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

    /// Bounces `a` once off all the walls that it overlaps.
    pub(super) fn bounce_off_walls(
        &mut self,
        rules: &VgdlRules,
        rule: RuleId,
        a: SpriteId,
        walls: &[Contact],
    ) {
        let joined = match walls {
            [first, second] => join(self[first.id].rect, self[second.id].rect),
            _ => None,
        };
        let distance = |wall: &&Contact| {
            let wall_centre = self.previous(wall.id).centre();
            wall_centre.minus(self.previous(a).centre()).length()
        };
        let nearest = walls
            .iter()
            .min_by(|one, other| distance(one).total_cmp(&distance(other)));
        let Some(obstacle) = joined.or(nearest.map(|wall| self[wall.id].rect)) else {
            return;
        };

        let Vector { x, y } = self[a].facing;
        self[a].facing = match self.struck_face(a, obstacle) {
            StruckFace::TopOrBottom => Vector::new(x, -y),
            StruckFace::Side => Vector::new(-x, y),
            StruckFace::Corner => Vector::new(-x, -y),
        };
        self.step_back(a);
        for wall in walls {
            self.step_back(wall.id);
        }

        self.fired[rule.0] = true;
        let walls_hit = if joined.is_some() { 2 } else { 1 };
        for _ in 0..walls_hit {
            self.apply_score(&rules[rule], EffectOutcome::Held);
        }
    }

    fn struck_face(&self, a: SpriteId, obstacle: Rect) -> StruckFace {
        let now = self[a].rect;
        if obstacle.x <= now.x && now.right() <= obstacle.right() {
            return StruckFace::TopOrBottom;
        }
        if obstacle.y <= now.y && now.bottom() <= obstacle.bottom() {
            return StruckFace::Side;
        }

        let before = self.previous(a);
        let velocity = self.velocity(a);
        let across = time_to_contact(
            velocity.x,
            before.x..before.right(),
            obstacle.x..obstacle.right(),
        );
        let down = time_to_contact(
            velocity.y,
            before.y..before.bottom(),
            obstacle.y..obstacle.bottom(),
        );
        if down < across {
            StruckFace::TopOrBottom
        } else if across < down {
            StruckFace::Side
        } else {
            StruckFace::Corner
        }
    }

    /// Deflects `a` at an angle that grows with its distance from the middle of the bat.
    pub(super) fn bounce_off_bat(&mut self, a: SpriteId, bat: SpriteId, max_degrees: f64) {
        let before = self.previous(a);
        let bat = self[bat].rect;
        let velocity = self.velocity(a);
        let time = |gap: i32, other_gap: i32, velocity: f64| {
            f64::from(gap.abs().min(other_gap.abs())) / velocity.abs()
        };
        let across = time(before.x - bat.right(), before.right() - bat.x, velocity.x);
        let down = time(before.y - bat.bottom(), before.bottom() - bat.y, velocity.y);

        // The new direction's components: away from the struck face, and along it.
        let deflect = |along: f64, face_length: i32, normal: f64| {
            let off_centre = (along / (f64::from(face_length) / 2.0)).clamp(-1.0, 1.0);
            let angle = off_centre * max_degrees.to_radians();
            let out = if normal < 0.0 {
                -angle.cos()
            } else {
                angle.cos()
            };
            (out, angle.sin())
        };
        let offset = self[a].rect.centre().minus(bat.centre());
        self[a].facing = if across < down {
            let (out, sideways) = deflect(offset.y, bat.h, offset.x);
            Vector::new(out, sideways)
        } else if down < across {
            let (out, sideways) = deflect(offset.x, bat.w, offset.y);
            Vector::new(sideways, out)
        } else {
            Vector::new(-self[a].facing.x, self[a].facing.y)
        };
    }
}

/// How long `mover` takes to reach `obstacle` along one axis.
fn time_to_contact(velocity: f64, mover: Range<i32>, obstacle: Range<i32>) -> f64 {
    let gap = if velocity > 0.0 {
        obstacle.start - mover.end
    } else if velocity < 0.0 {
        obstacle.end - mover.start
    } else {
        obstacle.start - mover.start
    };
    (f64::from(gap) / velocity).abs()
}

/// Merges two walls into one obstacle, if they are in the same row or column.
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
