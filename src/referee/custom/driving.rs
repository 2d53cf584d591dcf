//! What a custom game gives to the bots that its driver starts.

use super::manifest::GameManifest;
use super::{KIT, STARTERS, is_private, supplied};
use crate::bot::{BotRunner, Driver, Files, Requirement, within};
use crate::error::{Error, Result};

/// The game's files that are neither secrets, bots nor the rules program: usually an engine.
pub fn engine_files(files: &Files, manifest: &GameManifest) -> Files {
    let rules = manifest.rules.as_deref().and_then(|path| within("", path));
    let is_engine = |path: &str| {
        let is_for_bots = matches!(path.split('/').next(), Some(KIT | STARTERS));
        !is_for_bots && !is_private(path) && rules.as_deref() != Some(path)
    };
    let engine = files.iter().filter(|(path, _)| is_engine(path));
    engine
        .map(|(path, bytes)| (path.into(), bytes.into()))
        .collect()
}

/// Stages the driver together with the `engine`.
pub fn stage_driver(
    engine: &Files,
    manifest: &GameManifest,
    requirements: &[Requirement],
    runner: &BotRunner,
) -> Result<Driver> {
    let mut files = engine.clone();
    for (path, bytes) in supplied::for_driver(engine) {
        files.insert(path, bytes);
    }
    let written = manifest
        .driver
        .as_deref()
        .unwrap_or(supplied::DEFAULT_DRIVER);
    let entry = within("", written).unwrap_or_default();
    if !entry.ends_with(".py") || files.get(&entry).is_none() {
        let programs = engine.paths().filter(|path| path.ends_with(".py"));
        return Err(Error::unknown("Python file", written, programs).about("the driver"));
    }
    Driver::new(files, &entry, requirements, runner).map_err(|error| error.about("the driver"))
}
