//! Turning a sprite into one of another type.

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{SpriteKind, TransformFlags};

impl SpriteWorld {
    pub(super) fn transform(
        &mut self,
        old: SpriteId,
        into: SpriteKind,
        flags: TransformFlags,
        second: Option<SpriteId>,
    ) {
        if !self[old].dead
            && let Some(new) = self.create(into, self[old].rect)
        {
            self.finish_transform(old, new, flags, second);
        }
    }

    /// Transforms a sprite, even if it is a dead avatar or the new type is a singleton.
    pub(super) fn force_transform(
        &mut self,
        old: SpriteId,
        into: SpriteKind,
        flags: TransformFlags,
        second: Option<SpriteId>,
    ) {
        if let Some(new) = self.force_create(into, self[old].rect) {
            self.finish_transform(old, new, flags, second);
        }
    }

    pub(super) fn transform_all(
        &mut self,
        from: SpriteKind,
        into: SpriteKind,
        flags: TransformFlags,
        second: Option<SpriteId>,
    ) {
        for old in self.snapshot(from) {
            self.force_transform(old, into, flags, second);
        }
    }

    /// Makes `a` the only sprite of type `into`, optionally facing away from another sprite.
    pub(super) fn transform_to_singleton(
        &mut self,
        a: SpriteId,
        into: SpriteKind,
        others_into: SpriteKind,
        face_away_from: Option<SpriteId>,
    ) {
        let replace = |world: &mut Self, old: SpriteId, kind| {
            let new = world.create(kind, world[old].rect)?;
            if world[old].oriented && world[new].oriented {
                world[new].facing = world[old].facing;
            }
            world.hand_over(old, new);
            Some(new)
        };
        for other in self.snapshot(into) {
            replace(self, other, others_into);
        }
        let new = replace(self, a, into);
        if let Some(new) = new
            && let Some(other) = face_away_from
        {
            self[new].oriented = true;
            self[new].facing = -self[other].facing;
        }
    }

    fn finish_transform(
        &mut self,
        old: SpriteId,
        new: SpriteId,
        flags: TransformFlags,
        second: Option<SpriteId>,
    ) {
        let needs_facing =
            self[old].oriented && self[new].oriented && self[new].facing == Vector::ZERO;
        if flags.force_orientation || needs_facing {
            self[new].facing = self[old].facing;
        }
        self[new].health = self[old].health;
        self.hand_over(old, new);
        if flags.kill_second
            && let Some(second) = second
        {
            self.discard(second);
        }
    }

    /// Transfers the previous rectangle, the resources and the seat to `new`, and removes `old`.
    fn hand_over(&mut self, old: SpriteId, new: SpriteId) {
        self.set_previous(new, self.previous(old));
        for (resource, amount) in self.holdings_of(old).collect::<Vec<_>>() {
            self.work += 1;
            self.set_held(new, resource, amount);
        }

        let is_avatar = |id: SpriteId| self.rules[self[id].kind].avatar().is_some();
        if is_avatar(old) && is_avatar(new) {
            let seat = self[old].seat;
            self[new].seat = seat;
            self.avatars[usize::from(seat)] = new;
            self.discard(old);
        } else {
            self.kill(old);
        }
    }
}
