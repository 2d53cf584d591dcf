//! What `benches/vgdl.rs` measures.

use std::path::Path;

use super::engine::SpriteWorld;
use super::files::{self, VgdlFiles};
use super::loaded::LoadedVgdl;
use super::survey::step_at_random;
use crate::chance::{Rng, Seed};
use crate::error::Result;

/// The names of the bundled games.
pub fn bundled() -> Vec<&'static str> {
    files::bundled_names()
}

/// Random play on the first level of a game, starting again whenever a match ends.
pub struct RandomPlay {
    start: SpriteWorld,
    world: SpriteWorld,
    rng: Rng,
}

impl RandomPlay {
    /// `game` is a bundled game's name or a path.
    /// `game` is a bundled game's name or a path.
    pub fn new(game: &str) -> Result<Self> {
        let files = VgdlFiles::find(game, None, Path::new(""))?;
        let start = LoadedVgdl::load(&files)?.start(0, 0);
        Ok(Self {
            world: start.clone(),
            start,
            rng: Seed::from_text("bench").rng(),
        })
    }

    /// Plays this many ticks, and returns how many matches ended.
    pub fn run(&mut self, ticks: usize) -> usize {
        let mut matches = 0;
        for _ in 0..ticks {
            step_at_random(&mut self.world, &mut self.rng);
            if self.world.end.is_some() {
                self.world = self.start.clone();
                self.world.reseed(self.rng.next_u64());
                matches += 1;
            }
        }
        matches
    }
}
