//! Finds the files that a stage's own setups name, but that students can read all the same.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::Config;
use crate::error::{Error, Result};
use crate::referee::custom::{self, PRIVATE};
use crate::text;

impl Config {
    /// A warning if an option that only a stage has seems to name a public file of a custom game.
    pub fn exposed_setups(&self) -> Result<Option<Error>> {
        let Some(program) = &self.loaded.rules_program else {
            return Ok(None);
        };
        let mut words = BTreeSet::new();
        for setup in self.stages.iter().flat_map(|stage| &stage.setups) {
            let is_public = |key: &String| self.loaded.setup.rules.get(key) == setup.rules.get(key);
            for (_, value) in setup.rules.iter().filter(|(key, _)| !is_public(key)) {
                collect_words(value, &mut words);
            }
        }
        if words.is_empty() {
            return Ok(None);
        }

        let files = program.files()?.under("src");
        let is_named = |path: &&str| {
            let path = Path::new(path);
            let bare = path.with_extension("");
            words
                .iter()
                .any(|word| path.ends_with(word) || bare.ends_with(word))
        };
        let public = files.paths().filter(|path| !custom::is_private(path));
        let exposed = Vec::from_iter(public.filter(is_named));
        if exposed.is_empty() {
            return Ok(None);
        }
        let cause = format!(
            "a stage's options name {}, which packs and simulators give to every student and bot",
            text::list(exposed, 5)
        );
        let remedy = format!("to keep a map unseen, move it to the game's {PRIVATE}/ folder");
        Ok(Some(Error::input(cause).remedy(remedy)))
    }
}

fn collect_words<'v>(value: &'v Value, words: &mut BTreeSet<&'v str>) {
    match value {
        Value::String(word) if !word.is_empty() => {
            words.insert(word.trim_start_matches("./"));
        }
        Value::Array(items) => {
            for item in items {
                collect_words(item, words);
            }
        }
        _ => {}
    }
}
