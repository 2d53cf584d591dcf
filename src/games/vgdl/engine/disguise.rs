//! Randomises what a seat cannot know, so that tests can show that none of it reaches the seat.

use super::random::JavaRandom;
use super::world::SpriteWorld;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::Resource;

/// A disguised rival's health and resource amount are below this.
const DISGUISED_AMOUNT_LIMIT: usize = 10;

impl SpriteWorld {
    /// Reseeds the generator, moves the hidden sprites, and randomises the rival's health and
    /// resources.
    pub fn disguise(&mut self, seat: usize, rng: &mut Rng) {
        self.random = JavaRandom::new(rng.next_u64());
        let own = self.avatars[seat];
        for kind in self.rules.kinds() {
            if self.rules[kind].hidden[seat] {
                for id in self.snapshot(kind).into_iter().filter(|&id| id != own) {
                    let direction = Vector::DIRECTIONS[rng.below(Vector::DIRECTIONS.len())];
                    self.place(id, self[id].rect.beside(direction));
                }
            }
        }

        if let Some(&rival) = self.avatars.get(1 - seat) {
            self[rival].health = rng.below(DISGUISED_AMOUNT_LIMIT) as i32;
            let resource = Resource(rng.below(self.rules.resources.len()));
            let amount = rng.below(DISGUISED_AMOUNT_LIMIT) as i32;
            self.set_held(rival, resource, amount);
        }
    }
}
