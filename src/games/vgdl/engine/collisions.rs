//! Finds overlapping sprites, in the same order as GVGAI's exhaustive loops would.

use std::mem;

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::rules::{CollisionPair, RuleEffect, RuleId, SpriteKind, VgdlRules};

/// Up to this many sprites, a linear scan is faster than a grid lookup.
const MAX_LINEAR_SCAN: usize = 4;

/// A sprite in a collision. Contacts sort in match-set order: by type, then oldest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contact {
    rank: u16,
    serial: u32,
    pub id: SpriteId,
}

/// The sprites of a match set as they were when a pass began.
#[derive(Clone, Copy)]
struct PassSide {
    kind: SpriteKind,
    count: usize,
    /// Sprites with this serial number or higher were created during the pass, and are ignored.
    cutoff: u32,
}

/// One application of one rule to one pair of types.
struct CollisionPass<'a> {
    rules: &'a VgdlRules,
    rule: RuleId,
    first: PassSide,
    second: PassSide,
}

impl SpriteWorld {
    pub(super) fn run_collisions(&mut self, rules: &VgdlRules) {
        for (index, pair) in rules.pairs.iter().enumerate() {
            let pair_changed = (self.changed_types[0] | self.changed_types[1]) & pair.mask != 0;
            if !self.pair_is_apart[index] || pair_changed {
                self.pair_is_apart[index] = !self.run_pair(rules, pair);
            }
        }
    }

    /// Runs the rules of a pair. Returns false if it is known to have no overlap now.
    fn run_pair(&mut self, rules: &VgdlRules, pair: &CollisionPair) -> bool {
        for &rule in &pair.rules {
            for _ in 0..rules[rule].repeat {
                self.work += 1;
                let shield = (pair.a, pair.b, rules[rule].name);
                if self.over_work_limit() || self.shields.contains(&shield) {
                    break;
                }
                let Some(first) = self.side(pair.a) else {
                    return false;
                };
                let Some(second) = self.side(pair.b) else {
                    return false;
                };
                let pass = CollisionPass {
                    rules,
                    rule,
                    first,
                    second,
                };
                if !self.run_pass(&pass) {
                    return false;
                }
            }
        }
        true
    }

    /// The current sprites of a type's match set, or `None` if there are none.
    fn side(&mut self, kind: SpriteKind) -> Option<PassSide> {
        let count = self.match_set_size(kind);
        (count > 0).then_some(PassSide {
            kind,
            count,
            cutoff: self.next_serial,
        })
    }

    /// Returns whether anything overlapped.
    fn run_pass(&mut self, pass: &CollisionPass) -> bool {
        if pass.first.count <= 2 * pass.second.count {
            return self.collide_all(pass, None);
        }

        // The first side is much larger, so visit only its sprites that touch the second side.
        let mut touched = mem::take(&mut self.contacts[0]);
        touched.clear();
        for &kind in &pass.rules[pass.second.kind].match_set.kinds {
            for index in 0..self.members(kind).len() {
                if !self.over_work_limit() {
                    self.find_overlaps(self.members(kind)[index], pass.first, &mut touched);
                }
            }
        }
        touched.sort_unstable();
        touched.dedup();

        let moves = self.moves;
        for &contact in &touched {
            self.collide_sprite(pass, contact.id);
            if self.moves != moves {
                // The move may have created new overlaps, so fall back to visiting every sprite.
                self.collide_all(pass, Some(contact));
                break;
            }
        }
        let any = !touched.is_empty();
        self.contacts[0] = touched;
        any
    }

    /// Runs the rule for every sprite of the first side that sorts `after` the given one.
    fn collide_all(&mut self, pass: &CollisionPass, after: Option<Contact>) -> bool {
        let mut any = false;
        self.work += pass.first.count;
        let kinds = &pass.rules[pass.first.kind].match_set.kinds;
        for (rank, &kind) in kinds.iter().enumerate() {
            for index in 0..self.members(kind).len() {
                let id = self.members(kind)[index];
                let contact = Contact {
                    rank: rank as u16,
                    serial: self[id].serial,
                    id,
                };
                if contact.serial < pass.first.cutoff && Some(contact) > after {
                    any |= self.collide_sprite(pass, id);
                }
            }
        }
        any
    }

    /// Runs the rule for `a` and each sprite that it overlaps. Returns whether it overlaps any.
    fn collide_sprite(&mut self, pass: &CollisionPass, a: SpriteId) -> bool {
        if self.over_work_limit() {
            return true;
        }
        let mut others = mem::take(&mut self.contacts[1]);
        others.clear();
        self.find_overlaps(a, pass.second, &mut others);
        let any = !others.is_empty();
        if any {
            others.sort_unstable();
            self.collide(pass, a, &others);
        }
        self.contacts[1] = others;
        any
    }

    fn collide(&mut self, pass: &CollisionPass, a: SpriteId, others: &[Contact]) {
        if matches!(pass.rules[pass.rule].effect, RuleEffect::WallBounce) {
            self.bounce_off_walls(pass.rules, pass.rule, a, others);
            return;
        }
        for &Contact { id: b, .. } in others {
            if !self[a].doomed && self[a].rect.overlaps(self[b].rect) && !self.over_work_limit() {
                self.fire(pass.rules, pass.rule, a, Some(b));
            }
        }
    }

    /// Adds the other sprites of `side` that overlap `own`, in any order.
    #[inline(always)]
    fn find_overlaps(&mut self, own: SpriteId, side: PassSide, found: &mut Vec<Contact>) {
        let rect = self[own].rect;
        let match_set = &self.rules[side.kind].match_set;
        let mut consider = |id: SpriteId| {
            let other = &self[id];
            if rect.overlaps(other.rect)
                && id != own
                && other.serial < side.cutoff
                && let Some(rank) = match_set.rank(other.kind)
            {
                found.push(Contact {
                    rank,
                    serial: other.serial,
                    id,
                });
            }
        };
        let scan_linearly = side.count <= MAX_LINEAR_SCAN && side.cutoff == self.next_serial;
        let work = if scan_linearly {
            for &kind in &match_set.kinds {
                for &id in self.members(kind) {
                    consider(id);
                }
            }
            side.count + match_set.kinds.len()
        } else {
            self.grid.visit_near(rect, match_set.mask, consider)
        };
        self.work += work;
    }
}
