//! Asking an adapter's scripts about its library's games.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::bot::{BotRunner, Files, PackageVersions};
use crate::error::{Error, Result};
use crate::referee::custom::supplied;
use crate::{json, text};

pub const SCRIPT: &str = "describe.py";
pub const EXPLAIN_SCRIPT: &str = "explain.py";

/// What the script prints about one game.
#[derive(Deserialize)]
pub struct GameDescription {
    /// The starter bots that can play it, unless all can.
    pub starters: Option<Vec<String>>,
    /// The files of the kit that suit it, unless all do.
    pub kit: Option<Vec<String>>,
    #[serde(flatten)]
    manifest_keys: Table,
}

/// What `explain.py` prints. It stays out of the game, whose hash would otherwise depend on what is
/// installed.
#[derive(Deserialize)]
pub struct GameExplanation {
    /// The framework's own description of the game, as plain text.
    pub rules: String,
    /// The packages that the game imports, beyond its framework.
    #[serde(default)]
    pub packages: PackageVersions,
}

#[derive(Serialize, Deserialize)]
pub struct ListedGame {
    pub name: String,
    #[serde(default)]
    pub note: String,
}

/// What the script prints if it cannot answer.
#[derive(Deserialize)]
struct ScriptRefusal {
    error: String,
    remedy: Option<String>,
}

impl GameDescription {
    /// Overrides the keys of `manifest`. Tables are merged key by key.
    pub fn apply_to(self, manifest: &mut Table) {
        for (key, value) in self.manifest_keys {
            match (manifest.get_mut(&key), value) {
                (Some(Value::Table(defaults)), Value::Table(table)) => defaults.extend(table),
                (_, value) => {
                    manifest.insert(key, value);
                }
            }
        }
    }
}

pub fn game(files: &Files, argument: &str, runner: &BotRunner) -> Result<GameDescription> {
    ask(files, SCRIPT, argument, runner)
}

pub fn list(files: &Files, runner: &BotRunner) -> Result<Vec<ListedGame>> {
    ask(files, SCRIPT, "--list", runner)
}

pub fn explain(files: &Files, argument: &str, runner: &BotRunner) -> Result<GameExplanation> {
    ask(files, EXPLAIN_SCRIPT, argument, runner)
}

fn ask<T: DeserializeOwned>(
    files: &Files,
    script: &str,
    argument: &str,
    runner: &BotRunner,
) -> Result<T> {
    let with_kits = supplied::for_rules(files).into_iter().chain(files.clone());
    let printed = runner
        .run_python(with_kits.collect(), script, argument)
        .map_err(|error| error.about("the adapter cannot load the game"))?;
    if let Ok(refusal) = serde_json::from_slice::<ScriptRefusal>(&printed) {
        let error = Error::input(text::printable_lines(&refusal.error));
        return Err(match refusal.remedy {
            Some(remedy) => error.remedy(text::printable_lines(&remedy)),
            None => error,
        });
    }
    json::parse(&printed, "an adapter's description")
}
