//! Changes what a seat cannot know, so that tests can show that none of it reaches the seat.

use super::random::JavaRandom;
use super::world::World;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::Resource;

impl World {
    /// Draws anew the chance to come, the places of hidden sprites, and the rival's health and resources.
    pub fn disguise(&mut self, seat: usize, rng: &mut Rng) {
        self.random = JavaRandom::new(rng.next_u64());
        let own = self.avatars[seat];
        for kind in self.rules.kinds() {
            if self.rules[kind].hidden[seat] {
                for id in self.snapshot(kind).into_iter().filter(|&id| id != own) {
                    self.place(id, self[id].rect.beside(Vector::DIRECTIONS[rng.below(4)]));
                }
            }
        }
        if let Some(&rival) = self.avatars.get(1 - seat) {
            self[rival].health = rng.below(10) as i32;
            self.hold(rival, Resource(rng.below(self.rules.resources.len())), rng.below(10) as i32);
        }
    }
}
