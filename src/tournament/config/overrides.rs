//! Practising with other options than a tournament file sets.

use std::path::Path;

use serde_json::Value;

use super::{Config, TournamentToml};
use crate::error::Result;
use crate::games::{Options, Registry};
use crate::tournament::formats::StageGame;

impl Config {
    /// Puts `overrides` from the command line on top of the file's `[rules]`.
    pub fn override_rules(&mut self, mut overrides: Options, registry: &Registry) -> Result<()> {
        // A custom game's rules cannot read files outside their own folder.
        if self.loaded.rules_program.is_none() {
            for value in overrides.values_mut() {
                make_paths_absolute(value);
            }
        }
        let TournamentToml { game, rules, .. } = self.document.parse()?;
        let game = StageGame {
            registry,
            word: &game.replace('\\', "/"),
            options: &rules,
            loaded: &mut self.loaded,
        };
        let setup = game.setup_with(overrides, self.document.folder())?;
        self.loaded.change_setup(registry, setup)
    }
}

/// A file on the command line is relative to the working directory, and not to the tournament file.
fn make_paths_absolute(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                make_paths_absolute(item);
            }
        }
        Value::String(word) if word.contains(['.', '/']) && Path::new(word).is_file() => {
            if let Ok(path) = std::path::absolute(&*word) {
                *word = path.display().to_string();
            }
        }
        _ => {}
    }
}
