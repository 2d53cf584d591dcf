//! Turning a sprite into one of another type.

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Becoming, Kind};

impl World {
    pub(super) fn transform(&mut self, old: Id, into: Kind, how: Becoming, second: Option<Id>) {
        if !self[old].dead
            && let Some(new) = self.create(into, self[old].rect)
        {
            self.succeed(old, new, how, second);
        }
    }

    /// Transforms whatever the singletons say, and even a dead avatar.
    pub(super) fn force_transform(
        &mut self,
        old: Id,
        into: Kind,
        how: Becoming,
        second: Option<Id>,
    ) {
        if let Some(new) = self.force(into, self[old].rect) {
            self.succeed(old, new, how, second);
        }
    }

    pub(super) fn transform_all(
        &mut self,
        from: Kind,
        into: Kind,
        how: Becoming,
        second: Option<Id>,
    ) {
        for old in self.snapshot(from) {
            self.force_transform(old, into, how, second);
        }
    }

    /// Makes `a` the only sprite of the type `into`, facing away from `gazer` if there is one.
    pub(super) fn transform_to_singleton(
        &mut self,
        a: Id,
        into: Kind,
        others_into: Kind,
        gazer: Option<Id>,
    ) {
        let replace = |world: &mut Self, old: Id, kind| {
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
        if let Some((new, gazer)) = replace(self, a, into).zip(gazer) {
            self[new].oriented = true;
            self[new].facing = -self[gazer].facing;
        }
    }

    fn succeed(&mut self, old: Id, new: Id, how: Becoming, second: Option<Id>) {
        if how.force_orientation
            || self[old].oriented && self[new].oriented && self[new].facing == Vector::ZERO
        {
            self[new].facing = self[old].facing;
        }
        self[new].health = self[old].health;
        self.hand_over(old, new);
        if let Some(second) = second.filter(|_| how.kill_second) {
            self.discard(second);
        }
    }

    /// Passes on the previous rectangle, the resources and the seat, and retires `old`.
    fn hand_over(&mut self, old: Id, new: Id) {
        self.set_previous(new, self.previous(old));
        for (resource, amount) in self.holdings_of(old).collect::<Vec<_>>() {
            self.work += 1;
            self.hold(new, resource, amount);
        }
        match [old, new].map(|id| self.rules[self[id].kind].avatar().is_some()) {
            [true, true] => {
                let seat = self[old].seat;
                self[new].seat = seat;
                self.avatars[usize::from(seat)] = new;
                self.discard(old);
            }
            _ => self.kill(old),
        }
    }
}
