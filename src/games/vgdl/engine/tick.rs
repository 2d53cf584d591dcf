//! One tick, as a list of its steps.

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::action::AvatarAction;
use crate::games::vgdl::rules::{Kind, Rules, SEATS};

impl World {
    /// Plays one tick. An action that a seat's avatar does not offer counts as `NIL`.
    pub fn step(&mut self, actions: [AvatarAction; SEATS]) {
        let rules = &*self.rules.clone();
        self.work = 0;
        self.stirred = [0, self.stirred[0]];

        for (seat, action) in actions.into_iter().enumerate().take(rules.seats) {
            self.act(rules, self.avatars[seat], action);
        }
        self.update_sprites(rules);
        self.run_timers(rules);
        self.run_edge_rules(rules);
        self.run_collisions(rules);
        self.remove_doomed();
        self.shields.clear();
        self.pulled.clear();
        self.end = self.find_end(rules);
        self.tick += 1;
    }

    fn run_edge_rules(&mut self, rules: &Rules) {
        for &kind in &rules.edges {
            for &rule in &rules[kind].edge_rules {
                let kinds = &rules[kind].family.kinds;
                self.work += kinds.len();
                if self.exhausted() {
                    return;
                }
                if kinds
                    .iter()
                    .all(|kind| self.rosters[kind.index()].at_edge == 0)
                {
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

    /// Visits the sprites of a match set that are neither doomed nor dead when their turn comes.
    pub(super) fn for_each_active(
        &mut self,
        rules: &Rules,
        kind: Kind,
        mut visit: impl FnMut(&mut Self, Id),
    ) {
        for &kind in &rules[kind].family.kinds {
            self.work += 1 + self.members(kind).len();
            for index in 0..self.members(kind).len() {
                let id = self.members(kind)[index];
                if !(self[id].doomed || self[id].dead || self.exhausted()) {
                    visit(self, id);
                }
            }
        }
    }
}
