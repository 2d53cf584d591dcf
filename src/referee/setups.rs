//! A game under the other setups that a tournament's stages ask for.

use super::LoadedGame;
use crate::error::Result;
use crate::games::{Game, Registry, Setup};

impl LoadedGame {
    /// Loads the game under `setup` too, so that [`Self::in_setup`] finds it.
    pub fn add_setup(&mut self, registry: &Registry, setup: &Setup) -> Result<()> {
        if self.in_setup(setup).setup == *setup {
            return Ok(());
        }
        let game = self.game_under(registry, setup)?;
        self.other_setups.push(Self {
            rules_program: self.rules_program.clone(),
            driver: self.driver.clone(),
            ..Self::new(setup.clone(), game, self.kit.clone())
        });
        Ok(())
    }

    /// Replaces the game's own setup.
    pub fn change_setup(&mut self, registry: &Registry, setup: Setup) -> Result<()> {
        self.game = self.game_under(registry, &setup)?;
        self.setup = setup;
        Ok(())
    }

    fn game_under(&self, registry: &Registry, setup: &Setup) -> Result<Box<dyn Game>> {
        match self.game.with_options(&setup.rules) {
            Some(game) => Ok(game),
            None => registry.load(setup),
        }
    }

    /// The game under `setup`, if that has been added, and otherwise under its own.
    pub fn in_setup(&self, setup: &Setup) -> &Self {
        let mut others = self.other_setups.iter();
        others.find(|other| other.setup == *setup).unwrap_or(self)
    }
}
