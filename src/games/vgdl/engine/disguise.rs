//! Randomises what a seat cannot know. The simulator uses this to fill in a state, and tests use it
//! to show that no hidden information reaches the seat.

use std::collections::BTreeSet;

use super::random::JavaRandom;
use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Resource, SpriteKind};

/// A disguised rival's health and resource amount are below this.
const DISGUISED_AMOUNT_LIMIT: usize = 10;

impl SpriteWorld {
    /// Puts the `hidden` sprites on random cells, avoiding walls and the seat's avatar. It also
    /// creates the rival's avatar if none is `seated`, and randomises its health and resources.
    pub(super) fn randomise_hidden(
        &mut self,
        seat: usize,
        seated: &[Option<SpriteId>],
        hidden: &[(SpriteKind, usize)],
        rng: &mut Rng,
    ) -> Option<()> {
        let rules = self.rules.clone();
        let free = self.free_corners(seated[seat]);
        let scatter = |world: &mut Self, kind: SpriteKind, rng: &mut Rng| {
            let (x, y) = rng.pick(&free).copied().unwrap_or_default();
            world.force_create(kind, world.bounds.at(x, y))
        };
        for &(kind, count) in hidden {
            if kind.index() >= rules.types.len() {
                return None;
            }
            for _ in 0..count.min(limits::SPRITES) {
                scatter(self, kind, rng);
            }
        }

        let rival_seat = 1 - seat;
        let rival = match seated.get(rival_seat) {
            None => return Some(()),
            Some(&Some(rival)) => rival,
            Some(None) => {
                let is_hidden_avatar =
                    |&kind: &SpriteKind| rules[kind].hidden[seat] && rules[kind].avatar().is_some();
                let candidates: Vec<SpriteKind> = rules.kinds().filter(is_hidden_avatar).collect();
                let kind = *rng.pick(&candidates)?;
                scatter(self, kind, rng)?
            }
        };
        self.avatars[rival_seat] = rival;
        self[rival].seat = rival_seat as u8;

        // Before the first tick, the rival has exactly what the game file gives it.
        if self.tick > 0 {
            let full = self[rival].health;
            self[rival].health = full - rng.below(full.max(0) as usize) as i32;
            for (index, resource) in rules.resources.iter().enumerate() {
                if resource.cap > 0 {
                    let amount = rng.below(resource.cap as usize + 1) as i32;
                    self.set_held(rival, Resource(index), amount);
                }
            }
        }
        Some(())
    }

    /// The top-left pixel of every cell that holds neither a wall nor `avatar`.
    fn free_corners(&self, avatar: Option<SpriteId>) -> Vec<(i32, i32)> {
        let cell_size = self.cell_size;
        let width = self.bounds.w / cell_size;
        let height = self.bounds.h / cell_size;
        let taken: BTreeSet<(i32, i32)> = self
            .match_set(SpriteKind::WALL)
            .chain(avatar)
            .map(|id| (self[id].rect.x, self[id].rect.y))
            .collect();
        (0..width * height)
            .map(|cell| (cell % width * cell_size, cell / width * cell_size))
            .filter(|corner| !taken.contains(corner))
            .collect()
    }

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
