//! How sprites move: on the grid, or with the inertia of `physicstype=CONT`.

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::{Rect, Vector};
use crate::games::vgdl::rules::SpriteKind;

/// The displacement for a step of `pixels`. If the step rounds to zero, the sprite's speed is used
/// as a number of pixels instead.
fn offset(direction: Vector, pixels: i32, own_speed: f64) -> Option<(i32, i32)> {
    let pixels = if pixels == 0 {
        own_speed as i32
    } else {
        pixels
    };
    (pixels != 0 && direction != Vector::ZERO).then(|| direction.times(pixels.into()).whole())
}

impl SpriteWorld {
    fn round(&self, id: SpriteId) -> i32 {
        self.rosters[self[id].kind.index()].round
    }

    /// Where a sprite was when it was last prepared.
    pub(super) fn previous(&self, id: SpriteId) -> Rect {
        if self[id].moved_in == self.round(id) {
            self[id].origin
        } else {
            self[id].rect
        }
    }

    pub(super) fn set_previous(&mut self, id: SpriteId, rect: Rect) {
        let kind = self[id].kind;
        self.rosters[kind.index()].displaced = true;
        self[id].moved_in = self.round(id);
        self[id].origin = rect;
    }

    pub(super) fn set_wait(&mut self, id: SpriteId, ticks: i32) {
        self[id].waiting_since = self.round(id) - ticks;
    }

    pub(super) fn heading(&self, id: SpriteId) -> Vector {
        let now = self[id].rect;
        let before = self.previous(id);
        Vector::new(f64::from(now.x - before.x), f64::from(now.y - before.y)).unit()
    }

    /// The sprite's previous rectangle, if it has moved completely out of it in this tick.
    pub(super) fn vacated(&self, id: SpriteId) -> Option<Rect> {
        Some(self.previous(id)).filter(|before| !before.overlaps(self[id].rect))
    }

    /// Moves a sprite. Every move goes through here, to keep the grid and the rosters up to date.
    pub(super) fn place(&mut self, id: SpriteId, rect: Rect) {
        self.place_inline(id, rect);
    }

    #[inline(always)]
    fn place_inline(&mut self, id: SpriteId, rect: Rect) {
        let sprite = &mut self.sprites[id.index()];
        if sprite.rect == rect {
            return;
        }

        let roster = &mut self.rosters[sprite.kind.index()];
        if sprite.moved_in != roster.round {
            sprite.origin = sprite.rect;
            sprite.moved_in = roster.round;
        }
        let at_edge = !self.bounds.contains(rect);
        roster.at_edge = roster.at_edge + usize::from(at_edge) - usize::from(sprite.at_edge);
        roster.displaced = true;

        sprite.rect = rect;
        sprite.at_edge = at_edge;
        if self.rules[sprite.kind].collides {
            self.grid.relocate(id, sprite.kind, rect);
        }
        self.changed_types[0] |= sprite.kind.bit();
        self.moves += 1;
    }

    pub(super) fn step_back(&mut self, id: SpriteId) {
        self.place(id, self.previous(id));
    }

    /// Puts `a` flush against the side of `b` that it came from. If it did not move along one axis,
    /// it goes back to its previous position.
    pub(super) fn step_back_to(&mut self, a: SpriteId, b: SpriteId) {
        let rect = self[a].rect;
        let other = self[b].rect;
        let flush = match self.heading(a) {
            Vector::UP => rect.at(rect.x, other.bottom()),
            Vector::DOWN => rect.at(rect.x, other.y - rect.h),
            Vector::LEFT => rect.at(other.right(), rect.y),
            Vector::RIGHT => rect.at(other.x - rect.w, rect.y),
            _ => self.previous(a),
        };
        self.place(a, flush);
    }

    pub(super) fn undo_all(&mut self, except: &[SpriteKind]) {
        self.work += self.rules.order.len();
        for index in 0..self.rules.order.len() {
            let kind = self.rules.order[index];
            if self.rosters[kind.index()].displaced {
                self.work += self.members(kind).len() + except.len();
                if !except.contains(&kind) {
                    for member in 0..self.members(kind).len() {
                        self.step_back(self.members(kind)[member]);
                    }
                }
            }
        }
    }

    /// The length in pixels of a step at `speed` cells per move.
    pub(super) fn stride(&self, speed: f64) -> i32 {
        (speed * f64::from(self.cell_size)) as i32
    }

    /// Moves a sprite if its cooldown has passed. Returns whether it moved.
    pub(super) fn shift(&mut self, id: SpriteId, direction: Vector, pixels: i32) -> bool {
        let Some(by) = offset(direction, pixels, self[id].speed) else {
            return false;
        };
        let cooldown = self.rules[self[id].kind].cooldown;
        self.advance(id, by, cooldown, self.round(id))
    }

    #[inline(always)]
    fn advance(&mut self, id: SpriteId, by: (i32, i32), cooldown: i32, round: i32) -> bool {
        let sprite = &mut self[id];
        let ready = round.saturating_sub(sprite.waiting_since) >= cooldown;
        if ready {
            sprite.waiting_since = round;
            let rect = sprite.rect.offset(by);
            self.place_inline(id, rect);
        }
        ready
    }

    /// The displacement of a passive move on the grid.
    fn passive_offset(&self, facing: Vector, speed: f64) -> Option<(i32, i32)> {
        let cells = if speed == -1.0 { 1.0 } else { speed };
        offset(facing, self.stride(cells), speed)
    }

    /// The move that a sprite makes by itself, in the direction that it faces.
    pub(super) fn move_passively(&mut self, id: SpriteId) {
        let sprite = &mut self.sprites[id.index()];
        let sprite_type = &self.rules[sprite.kind];
        if sprite_type.fixed {
            return;
        }
        let is_first_move = std::mem::take(&mut sprite.fresh);
        if is_first_move || sprite.speed == 0.0 {
            return;
        }

        let facing = sprite.facing;
        let speed = sprite.speed;
        if let Some(inertia) = sprite_type.inertia {
            self.shift(id, facing, speed as i32);
            self[id].speed *= 1.0 - inertia.friction;
        } else if sprite.oriented
            && let Some(by) = self.passive_offset(facing, speed)
        {
            self.advance(id, by, sprite_type.cooldown, self.round(id));
        }
    }

    /// Makes the passive moves of all the sprites of a type. In most games, most moving sprites are
    /// missiles with the same direction and speed, so the step is recomputed only when those
    /// change.
    pub(super) fn glide(&mut self, kind: SpriteKind, cooldown: i32) {
        let members = std::mem::take(&mut self.rosters[kind.index()].members);
        let round = self.rosters[kind.index()].round;
        let mut course = (Vector::ZERO, 0.0);
        let mut step = None;
        for &id in &members {
            let sprite = &mut self[id];
            let is_first_move = std::mem::take(&mut sprite.fresh);
            if is_first_move || !sprite.oriented {
                continue;
            }
            if (sprite.facing, sprite.speed) != course {
                course = (sprite.facing, sprite.speed);
                step = self.passive_offset(course.0, course.1);
            }
            if let Some(by) = step {
                self.advance(id, by, cooldown, round);
            }
        }
        self.work += members.len();
        self.rosters[kind.index()].members = members;
    }

    /// A move that a sprite chooses or is pushed into. Returns whether it moved on the grid. A
    /// `speed` of zero means the sprite's own speed.
    pub(super) fn move_actively(&mut self, id: SpriteId, direction: Vector, speed: f64) -> bool {
        let sprite = &mut self.sprites[id.index()];
        let sprite_type = &self.rules[sprite.kind];
        if let Some(inertia) = sprite_type.inertia {
            let current_speed = if speed == 0.0 { sprite.speed } else { speed };
            let drift = sprite.facing.times(current_speed);
            let velocity = Vector::new(
                direction.x / inertia.mass + drift.x,
                direction.y / inertia.mass + drift.y,
            );
            sprite.speed = inertia
                .max_speed
                .map_or(velocity.length(), |most| velocity.length().min(most));
            sprite.facing = velocity.unit();
            return false;
        }

        if sprite_type.stationary || direction == Vector::ZERO {
            return false;
        }
        if sprite_type.rotate_in_place && sprite.oriented && sprite.facing != direction {
            sprite.facing = direction;
            return false;
        }

        let own = if sprite.speed > 0.0 {
            sprite.speed
        } else {
            1.0
        };
        let cells = if speed == 0.0 { own } else { speed };
        self.shift(id, direction, self.stride(cells))
    }

    pub(super) fn bounce_forward(&mut self, a: SpriteId, b: SpriteId) {
        let heading = self.heading(b);
        let facing = self[b].facing;
        let along = |heading: f64, facing: f64| {
            if heading * facing < 0.0 {
                -heading
            } else {
                heading
            }
        };
        let push = Vector::new(along(heading.x, facing.x), along(heading.y, facing.y));
        self.move_actively(a, push, self[b].speed);
        self[a].facing = push;
    }

    pub(super) fn turn_around(&mut self, a: SpriteId) {
        self.step_back(a);
        for _ in 0..2 {
            self.set_wait(a, self.rules[self[a].kind].cooldown);
            self.move_actively(a, Vector::DOWN, self[a].speed);
        }
        self[a].facing = -self[a].facing;
    }

    pub(super) fn attract_gaze(&mut self, a: SpriteId, b: SpriteId, probability: f64, align: bool) {
        if !self[a].oriented || !self[b].oriented {
            return;
        }
        let attracted = self.random.double() < probability;
        if !attracted {
            return;
        }

        let rect = self[a].rect;
        let other = self[b].rect;
        let facing = self[b].facing;
        self[a].facing = facing;
        if align {
            let is_horizontal = facing == Vector::LEFT || facing == Vector::RIGHT;
            let aligned = if is_horizontal {
                rect.at(rect.x, other.y)
            } else {
                rect.at(other.x, rect.y)
            };
            self.place(a, aligned);
        }
    }

    pub(super) fn wrap_around(&mut self, a: SpriteId, offset: f64) {
        let rect = self[a].rect;
        let facing = self[a].facing;
        let wrapped = |facing: f64, own_size: i32, level_size: i32| {
            if facing > 0.0 {
                (offset * f64::from(own_size)) as i32
            } else {
                (f64::from(level_size) - f64::from(own_size) * (1.0 + offset)) as i32
            }
        };
        if facing.x != 0.0 {
            self.place(a, rect.at(wrapped(facing.x, rect.w, self.bounds.w), rect.y));
        } else if facing.y != 0.0 {
            self.place(a, rect.at(rect.x, wrapped(facing.y, rect.h, self.bounds.h)));
        }
        self.set_wait(a, 0);
    }

    pub(super) fn teleport(&mut self, a: SpriteId, portal: SpriteId) {
        let Some(exits) = self.rules[self[portal].kind].exit else {
            self.misfires += 1;
            return;
        };
        let Some(exit) = self.random.pick(&self.rosters[exits.index()].members) else {
            self.kill(a);
            return;
        };
        self.place(a, self[exit].rect);
        self.set_wait(a, 0);
        if self[exit].oriented {
            self[a].facing = self[exit].facing;
        }
    }
}
