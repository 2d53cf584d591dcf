//! What each seat finds out about hidden sprites by playing. The simulator's guesses agree with it.
//!
//! A seat notices a hidden sprite if touching it changes a score or the seat's own avatar, and no
//! other hidden type could have done the same.

use std::mem;

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::geometry::Rect;
use crate::games::vgdl::rules::{InteractionRule, Resource, SEATS, SpriteKind};

/// A seat's avatar that overlaps a hidden sprite, just before a rule runs on the two.
pub(super) struct HiddenTouch {
    avatar: SpriteId,
    owner: usize,
    sprite: SpriteId,
    scores: [i64; SEATS],
    readings: AvatarReadings,
}

/// The avatar through which a seat has noticed a hidden sprite, and where the avatar was.
#[derive(Debug, Clone, Copy)]
pub(super) struct NoticedTouch {
    avatar: SpriteId,
    rect: Rect,
}

/// What a state shows of the seat's own avatar.
#[derive(PartialEq)]
struct AvatarReadings {
    rect: Rect,
    health: i32,
    holdings: Vec<(Resource, i32)>,
}

impl SpriteWorld {
    pub(super) fn is_hidden(&self, id: SpriteId, seat: usize) -> bool {
        self.rules[self[id].kind].hidden[seat]
    }

    /// The numbers of the level's cells that `rect` overlaps.
    pub(super) fn cells_under(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let size = self.cell_size;
        let span = |start: i32, end: i32, limit: i32| {
            start.max(0) / size..(end.clamp(0, limit) + size - 1) / size
        };
        let columns = span(rect.x, rect.right(), self.bounds.w);
        let rows = span(rect.y, rect.bottom(), self.bounds.h);
        let width = self.bounds.w / size;
        rows.flat_map(move |row| columns.clone().map(move |x| (row * width + x) as usize))
    }

    /// Remembers where the living avatars are, for each seat from which some stationary
    /// sprites are `hidden`.
    pub fn note_visited(&mut self, hidden: &[(SpriteKind, usize)]) {
        for seat in 0..self.rules.seats {
            let rules = &self.rules;
            let can_be_found = |kind: SpriteKind| {
                rules[kind].hidden[seat] && rules[kind].idle && rules.can_collide(kind)
            };
            if !hidden.iter().any(|&(kind, _)| can_be_found(kind)) {
                continue;
            }
            for (owner, id) in self.avatars.clone().into_iter().enumerate() {
                let is_seen = owner == seat || !self.is_hidden(id, seat);
                if is_seen && !self[id].dead {
                    let cells = Vec::from_iter(self.cells_under(self[id].rect));
                    let clues = &mut self.clues[seat];
                    if clues.found.iter().any(|(_, touched)| *touched == cells) {
                        continue;
                    }
                    if owner == seat {
                        clues.visited.extend(cells);
                    } else {
                        clues.rival_visited.extend(cells);
                    }
                }
            }
        }
    }

    /// `None` unless `avatar` is a seat's avatar, and `sprite` is a hidden sprite but no avatar.
    pub(super) fn hidden_touch(&self, avatar: SpriteId, sprite: SpriteId) -> Option<HiddenTouch> {
        let sprite_type = &self.rules[self[sprite].kind];
        if sprite_type.hidden == [false; SEATS] || sprite_type.avatar().is_some() {
            return None;
        }
        Some(HiddenTouch {
            avatar,
            owner: self.seat_of(avatar)?,
            sprite,
            scores: self.scores,
            readings: self.readings(avatar),
        })
    }

    fn readings(&self, id: SpriteId) -> AvatarReadings {
        let holdings = self.holdings_of(id).filter(|&(_, amount)| amount != 0);
        AvatarReadings {
            rect: self[id].rect,
            health: self[id].health,
            holdings: holdings.collect(),
        }
    }

    /// Works out which seats have noticed `touch`, once its `rule` has run.
    pub(super) fn notice(&mut self, touch: &HiddenTouch, rule: &InteractionRule) {
        let seats = self.rules.seats;
        let has_scored = self.scores[..seats] != touch.scores[..seats];
        for seat in 0..seats {
            let has_felt_it = if seat == touch.owner {
                has_scored || self.readings(touch.avatar) != touch.readings
            } else {
                has_scored && !self.is_hidden(touch.avatar, seat)
            };
            if has_felt_it
                && self.is_hidden(touch.sprite, seat)
                && !self.has_other_explanation(touch, rule, seat)
            {
                let noticed = NoticedTouch {
                    avatar: touch.avatar,
                    rect: touch.readings.rect,
                };
                self.noticed.entry((seat, touch.sprite)).or_insert(noticed);
            }
        }
    }

    /// Whether a sprite of another hidden type could have had the same effect.
    fn has_other_explanation(
        &self,
        touch: &HiddenTouch,
        rule: &InteractionRule,
        seat: usize,
    ) -> bool {
        let rules = &self.rules;
        let is_alternative = |&kind: &SpriteKind| {
            kind != self[touch.sprite].kind && rules[kind].hidden[seat] && rules[kind].is_concrete()
        };
        let is_alike = |other: &InteractionRule| {
            other.name == rule.name || (rule.score != [0; SEATS] && other.score == rule.score)
        };
        rules
            .kinds()
            .filter(is_alternative)
            .flat_map(|kind| rules.rules_between(self[touch.avatar].kind, kind))
            .any(is_alike)
    }

    /// Adds the sprites that were noticed in this tick to the seats' clues.
    pub(super) fn record_noticed(&mut self) {
        for ((seat, id), touch) in mem::take(&mut self.noticed) {
            let sprite = self[id];
            let number = sprite.kind.0;
            let cells = Vec::from_iter(self.cells_under(touch.rect));
            // No state shows where a rival was before it was sent back.
            let knows_where =
                touch.avatar == self.avatars[seat] || self[touch.avatar].rect == touch.rect;
            let clues = &mut self.clues[seat];
            if sprite.doomed {
                let removed = clues.removed.entry(number).or_default();
                *removed = removed.saturating_add(1);
            }
            if sprite.doomed && knows_where {
                clues.found.retain(|(other, touched)| {
                    *other != number || !touched.iter().any(|cell| cells.contains(cell))
                });
            } else if knows_where && self.rules[sprite.kind].idle {
                clues.found.insert((number, cells));
            }
        }
    }
}
