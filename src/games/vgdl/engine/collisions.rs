//! Finds the sprites that overlap, in the order in which GVGAI's loops over all of them would.

use std::mem;

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::rules::{Effect, Kind, Pair, RuleId, Rules};

/// Up to this many sprites are quicker to try one by one than to look up in the grid.
const FEW: usize = 4;

/// A sprite, ordered as in a match set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contact {
    rank: u16,
    serial: u32,
    pub id: Id,
}

/// The sprites of a match set as they were when a pass began.
#[derive(Clone, Copy)]
struct Side {
    kind: Kind,
    count: usize,
    /// Sprites from this serial on came later, and take no part.
    cutoff: u32,
}

/// One rule's turn at one pair.
struct Pass<'a> {
    rules: &'a Rules,
    rule: RuleId,
    first: Side,
    second: Side,
}

impl World {
    pub(super) fn run_collisions(&mut self, rules: &Rules) {
        for (index, pair) in rules.pairs.iter().enumerate() {
            if !self.apart[index] || (self.stirred[0] | self.stirred[1]) & pair.mask != 0 {
                self.apart[index] = !self.run_pair(rules, pair);
            }
        }
    }

    /// Runs the rules of a pair. Returns false if it is known to have no overlap now.
    fn run_pair(&mut self, rules: &Rules, pair: &Pair) -> bool {
        for &rule in &pair.rules {
            for _ in 0..rules[rule].repeat {
                self.work += 1;
                if self.exhausted() || self.shields.contains(&(pair.a, pair.b, rules[rule].name)) {
                    break;
                }
                let Some(first) = self.side(pair.a) else {
                    return false;
                };
                let Some(second) = self.side(pair.b) else {
                    return false;
                };
                if !self.run_pass(&Pass {
                    rules,
                    rule,
                    first,
                    second,
                }) {
                    return false;
                }
            }
        }
        true
    }

    fn side(&mut self, kind: Kind) -> Option<Side> {
        Some(Side {
            kind,
            count: self.headcount(kind),
            cutoff: self.next_serial,
        })
        .filter(|side| side.count > 0)
    }

    /// Returns whether anything overlapped.
    fn run_pass(&mut self, pass: &Pass) -> bool {
        if pass.first.count <= 2 * pass.second.count {
            return self.meet_all(pass, None);
        }
        // Many against few: only those that touch one of the few need a turn.
        let mut touched = mem::take(&mut self.contacts[0]);
        touched.clear();
        for &kind in &pass.rules[pass.second.kind].family.kinds {
            for index in 0..self.members(kind).len() {
                if !self.exhausted() {
                    self.find_overlaps(self.members(kind)[index], pass.first, &mut touched);
                }
            }
        }
        touched.sort_unstable();
        touched.dedup();
        let moves = self.moves;
        for &contact in &touched {
            self.meet(pass, contact.id);
            if self.moves != moves {
                // The move may have brought others together.
                self.meet_all(pass, Some(contact));
                break;
            }
        }
        let any = !touched.is_empty();
        self.contacts[0] = touched;
        any
    }

    /// Gives a turn to every sprite of the first side that comes `after` the given one.
    fn meet_all(&mut self, pass: &Pass, after: Option<Contact>) -> bool {
        let mut any = false;
        self.work += pass.first.count;
        for (rank, &kind) in pass.rules[pass.first.kind].family.kinds.iter().enumerate() {
            for index in 0..self.members(kind).len() {
                let id = self.members(kind)[index];
                let contact = Contact {
                    rank: rank as u16,
                    serial: self[id].serial,
                    id,
                };
                if contact.serial < pass.first.cutoff && Some(contact) > after {
                    any |= self.meet(pass, id);
                }
            }
        }
        any
    }

    /// Runs the rule for `a` and each sprite that it overlaps. Returns whether there was any.
    fn meet(&mut self, pass: &Pass, a: Id) -> bool {
        if self.exhausted() {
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

    fn collide(&mut self, pass: &Pass, a: Id, others: &[Contact]) {
        if matches!(pass.rules[pass.rule].effect, Effect::WallBounce) {
            return self.bounce_off_walls(pass.rules, pass.rule, a, others);
        }
        for &Contact { id: b, .. } in others {
            if !self[a].doomed && self[a].rect.overlaps(self[b].rect) && !self.exhausted() {
                self.fire(pass.rules, pass.rule, a, Some(b));
            }
        }
    }

    /// Adds the other sprites of `side` that overlap `own`, in any order.
    #[inline(always)]
    fn find_overlaps(&mut self, own: Id, side: Side, found: &mut Vec<Contact>) {
        let rect = self[own].rect;
        let family = &self.rules[side.kind].family;
        let consider = |id: Id| {
            let other = &self[id];
            if rect.overlaps(other.rect)
                && id != own
                && other.serial < side.cutoff
                && let Some(rank) = family.rank(other.kind)
            {
                found.push(Contact {
                    rank,
                    serial: other.serial,
                    id,
                });
            }
        };
        self.work += if side.count <= FEW && side.cutoff == self.next_serial {
            self.family(side.kind).for_each(consider);
            side.count + family.kinds.len()
        } else {
            self.grid.visit_near(rect, family.mask, consider)
        };
    }
}
