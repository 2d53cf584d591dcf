//! Reads a stage's `rules` and `setups`, and sets up the game under each.

use std::ops::RangeInclusive;
use std::path::Path;

use super::StageToml;
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::{Options, Registry, Setup};
use crate::referee::LoadedGame;

/// The tournament's game, from which a stage's setups are derived.
pub struct StageGame<'a> {
    pub registry: &'a Registry,
    /// The file's `game`.
    pub word: &'a str,
    /// The file's `[rules]`.
    pub options: &'a Options,
    /// The game under those options. Each stage's setups are added to it.
    pub loaded: &'a mut LoadedGame,
}

impl StageGame<'_> {
    /// Sets up the game with `overrides` on top of the tournament's options. Paths are relative to
    /// `base`.
    pub fn setup_with(&self, overrides: Options, base: &Path) -> Result<Setup> {
        if self.loaded.rules_program.is_none() {
            let mut options = self.options.clone();
            options.extend(overrides);
            return self.registry.setup(self.word, &options, base);
        }
        let mut setup = self.loaded.setup.clone();
        if let Some(key) = overrides.keys().find(|key| !setup.rules.contains_key(*key)) {
            return Err(Error::unknown("option", key, setup.rules.keys()).at_key(key));
        }
        setup.rules.extend(overrides);
        Ok(setup)
    }
}

/// The setups of one stage.
pub(super) struct StageSetups {
    pub setups: Vec<Setup>,
    /// The table sizes that all of them allow.
    pub seats: RangeInclusive<usize>,
}

impl StageToml<'_> {
    pub(super) fn read_setups(&self, game: &mut StageGame<'_>) -> Result<StageSetups> {
        let rules: Options = self.get("rules")?.unwrap_or_default();
        let listed = match self.get::<Vec<Options>>("setups")? {
            Some(listed) if listed.is_empty() => {
                return Err(Error::input("`setups` is empty")
                    .at_key("setups")
                    .remedy("remove it, or write it like [{ map = \"a\" }, { map = \"b\" }]"));
            }
            Some(listed) => listed,
            None if rules.is_empty() => {
                return Ok(StageSetups {
                    setups: Vec::new(),
                    seats: game.loaded.game.seats(),
                });
            }
            None => vec![Options::new()],
        };

        let mut setups = Vec::new();
        let mut fewest = 1;
        let mut most = usize::MAX;
        for (index, own) in listed.into_iter().enumerate() {
            let mut overrides = rules.clone();
            overrides.extend(own.clone());
            let setup = self.add_setup(game, overrides).map_err(|error| {
                let key = error.key().unwrap_or_default().to_owned();
                let option = key.split(['.', '[']).next().unwrap_or_default();
                let is_from_rules = rules.contains_key(option) && !own.contains_key(option);
                if own.is_empty() || is_from_rules {
                    error.at_key(format!("rules.{key}"))
                } else {
                    error.at_key(format!("setups.{index}.{key}"))
                }
            })?;
            let seats = game.loaded.in_setup(&setup).game.seats();
            fewest = fewest.max(*seats.start());
            most = most.min(*seats.end());
            setups.push(setup);
        }
        if fewest > most {
            return Err(Error::input("these setups need different numbers of seats")
                .at_key("setups")
                .remedy("give them stages of their own"));
        }
        Ok(StageSetups {
            setups,
            seats: fewest..=most,
        })
    }

    /// Loads the game with `overrides` too, and checks that a match can start.
    fn add_setup(&self, game: &mut StageGame<'_>, overrides: Options) -> Result<Setup> {
        let setup = game.setup_with(overrides, self.document.folder())?;
        game.loaded.add_setup(game.registry, &setup)?;

        // A custom game first reads its options when a match starts, which could be in the final.
        let loaded = game.loaded.in_setup(&setup);
        let seed = Seed::from_text("setup");
        loaded.game.start(loaded.usual_seats(), seed)?;
        Ok(setup)
    }
}
