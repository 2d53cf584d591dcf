//! One tick, as a list of its steps.

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::action::AvatarAction;
use crate::games::vgdl::rules::{SEATS, SpriteKind, VgdlRules};

impl SpriteWorld {
    /// Plays one tick. An action that a seat's avatar does not offer counts as `NIL`.
    pub fn step(&mut self, actions: [AvatarAction; SEATS]) {
        let rules = &*self.rules.clone();
        self.work = 0;
        self.changed_types = [0, self.changed_types[0]];
        self.first_new_serial = self.next_serial;

        for (seat, action) in actions.into_iter().enumerate().take(rules.seats) {
            self.act(rules, self.avatars[seat], action);
        }
        self.update_sprites(rules);
        self.run_timers(rules);
        self.run_edge_rules(rules);
        self.run_collisions(rules);
        self.update_tallies();
        self.record_noticed();
        self.remove_doomed();
        self.shields.clear();
        self.pulled.clear();
        self.end = self.find_end(rules);
        self.tick += 1;
    }

    fn run_edge_rules(&mut self, rules: &VgdlRules) {
        for &kind in &rules.edges {
            for &rule in &rules[kind].edge_rules {
                let kinds = &rules[kind].match_set.kinds;
                self.work += kinds.len();
                if self.over_work_limit() {
                    return;
                }
                let any_at_edge = kinds
                    .iter()
                    .any(|kind| self.rosters[kind.index()].at_edge > 0);
                if !any_at_edge {
                    break;
                }
                self.for_each_active(rules, kind, |world, id| {
                    if world[id].at_edge {
                        world.fire(rules, rule, id, None);
                    }
                });
            }
        }
    }

    /// Visits the sprites of a match set, skipping any that are doomed or dead by then.
    pub(super) fn for_each_active(
        &mut self,
        rules: &VgdlRules,
        kind: SpriteKind,
        mut visit: impl FnMut(&mut Self, SpriteId),
    ) {
        for &kind in &rules[kind].match_set.kinds {
            self.work += 1 + self.members(kind).len();
            for index in 0..self.members(kind).len() {
                let id = self.members(kind)[index];
                if !(self[id].doomed || self[id].dead || self.over_work_limit()) {
                    visit(self, id);
                }
            }
        }
    }
}
