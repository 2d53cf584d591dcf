//! Where a custom game's folder tells a student about the game.

use std::path::Path;

use super::adapter::ENGINE;
use super::manifest::{GameManifest, PhaseTable};
use crate::bot::Files;
use crate::error::Result;

/// Paths are relative to the game's folder.
#[derive(Default)]
pub struct GameOutline {
    /// The game's own README, and its engine's.
    pub readmes: Vec<String>,
    /// The rules program, unless a command starts it.
    pub rules: Option<String>,
    pub phases: Vec<PhaseTable>,
    /// The installed programs that the rules start.
    pub runtimes: Vec<String>,
    /// The names of the file that a driver imports.
    pub submission: Vec<String>,
}

impl GameOutline {
    pub fn of(files: &Files) -> Result<Self> {
        let (_, manifest) = GameManifest::read(files, Path::new(""))?;
        let readmes = files.paths().filter(|path| is_readme(path));
        Ok(Self {
            readmes: readmes.map(String::from).collect(),
            submission: manifest.submission_names().unwrap_or_default().to_vec(),
            rules: manifest.rules,
            phases: manifest.phases,
            runtimes: manifest.rules_runtimes,
        })
    }
}

fn is_readme(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.split('.').next().unwrap_or_default();
    ["", ENGINE].contains(&folder) && stem.eq_ignore_ascii_case("readme")
}
