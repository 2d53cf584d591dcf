//! Draws what a seat cannot know: for the simulator, and for tests that show that none of it reaches the seat.

use super::random::JavaRandom;
use super::sprite::Id;
use super::world::World;
use crate::chance::Rng;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Kind, Resource};

impl World {
    /// Puts the `hidden` sprites on random cells, clear of the seat's avatar and of walls. The rival gets an avatar
    /// if none is `seated`, and its health and resources.
    pub(super) fn draw_hidden(
        &mut self,
        seat: usize,
        seated: &[Option<Id>],
        hidden: &[(Kind, usize)],
        rng: &mut Rng,
    ) -> Option<()> {
        let rules = self.rules.clone();
        let block = self.block;
        let width = self.bounds.w / self.block;
        let taken = self
            .family(Kind::WALL)
            .chain(seated[seat])
            .map(|id| (self[id].rect.x, self[id].rect.y));
        let taken = std::collections::BTreeSet::from_iter(taken);
        let cells = (0..width * (self.bounds.h / block))
            .map(|cell| (cell % width * block, cell / width * block));
        let free = Vec::from_iter(cells.filter(|corner| !taken.contains(corner)));
        let scatter = |world: &mut Self, kind: Kind, rng: &mut Rng| {
            let (x, y) = rng.pick(&free).copied().unwrap_or_default();
            world.force(kind, world.bounds.at(x, y))
        };
        for &(kind, count) in hidden {
            rules.types.get(kind.index())?;
            (0..count.min(limits::SPRITES)).for_each(|_| _ = scatter(self, kind, rng));
        }
        let Some(&rival) = seated.get(1 - seat) else {
            return Some(());
        };
        let unseen = Vec::from_iter(
            rules
                .kinds()
                .filter(|&it| rules[it].hidden[seat] && rules[it].avatar().is_some()),
        );
        let rival = rival.or_else(|| scatter(self, *rng.pick(&unseen)?, rng))?;
        (self.avatars[1 - seat], self[rival].seat) = (rival, (1 - seat) as u8);
        // At first it is as the game file says.
        if self.tick > 0 {
            let full = self[rival].health;
            self[rival].health = full - rng.below(full.max(0) as usize) as i32;
            for (resource, it) in rules
                .resources
                .iter()
                .enumerate()
                .filter(|(_, it)| it.cap > 0)
            {
                self.hold(
                    rival,
                    Resource(resource),
                    rng.below(it.cap as usize + 1) as i32,
                );
            }
        }
        Some(())
    }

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
            self.hold(
                rival,
                Resource(rng.below(self.rules.resources.len())),
                rng.below(10) as i32,
            );
        }
    }
}
