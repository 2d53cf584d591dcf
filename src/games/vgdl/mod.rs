//! Arcade games written in the Video Game Description Language, in the dialect of the GVGAI
//! framework.
//!
//! [`language`] parses files into [`rules`], and [`engine`] plays them tick by tick. The other
//! modules adapt the engine to Botbout's game traits.

mod action;
pub mod bench;
mod draw;
mod engine;
mod files;
mod geometry;
mod hints;
mod language;
mod limits;
mod lint;
mod loaded;
mod play;
mod rules;
mod scenes;
mod simulation;
mod starters;
mod state;
mod survey;
#[cfg(test)]
mod tests;
mod trace;

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use action::AvatarAction;
use files::{LevelChoice, VgdlFiles};
pub(crate) use language::{Finding, Severity};
use language::{FindingList, VgdlSource};
use loaded::LoadedVgdl;
use play::VgdlMatch;
pub(crate) use survey::{RandomPlayReport, Review, review};
pub(crate) use trace::Trace;

use super::rulebook::{bundled_kit, bundled_phase};
use super::{
    Game, KitFile, Match, Options, Phase, Puzzle, Rulebook, Setup, Simulator, Starter, read_options,
};
use crate::chance::Seed;
use crate::error::{Error, Result};

const NAME: &str = "vgdl";
const RULES_VERSION: u32 = 1;

pub(super) struct Vgdl;

/// The options that a user gives.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VgdlOptions {
    levels: Option<LevelChoice>,
    max_ticks: Option<u32>,
}

/// The options as stored in a [`Setup`], where they name entries of its `files`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredVgdlOptions {
    file: String,
    levels: Vec<String>,
    max_ticks: u32,
}

fn checked_ticks(ticks: u32) -> Result<u32> {
    if (1..=limits::TICKS).contains(&ticks) {
        return Ok(ticks);
    }
    let remedy = format!("choose from 1 to {}", limits::TICKS);
    Err(Error::input(format!("a match cannot last {ticks} ticks"))
        .remedy(remedy)
        .at_key("max_ticks"))
}

/// Builds a setup that holds the files under their base names.
fn store_setup(files: VgdlFiles, max_ticks: u32) -> Result<Setup> {
    let mut stored = std::collections::BTreeMap::new();
    let mut store = |VgdlSource { name, text }| {
        let short = Path::new(&name)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let mut name = short.to_string();
        // Levels from two folders may share a name.
        while stored.get(&name).is_some_and(|other| *other != text) {
            name.insert(0, '_');
        }
        stored.insert(name.clone(), text);
        name
    };

    let options = StoredVgdlOptions {
        file: store(files.game),
        levels: files.levels.into_iter().map(store).collect(),
        max_ticks,
    };
    Ok(Setup {
        files: stored,
        ..Setup::new(NAME, RULES_VERSION, &options)?
    })
}

/// The files and the tick limit that [`store_setup`] stored.
fn read_setup(setup: &Setup) -> Result<(VgdlFiles, u32)> {
    let StoredVgdlOptions {
        file,
        levels,
        max_ticks,
    } = read_options(&setup.rules)?;
    // Zero levels are allowed here, because a bot's simulator gets none.
    files::check_level_count(levels.len().max(1))?;
    let source = |name: String| match setup.files.get(&name) {
        Some(text) => Ok(VgdlSource {
            name,
            text: text.clone(),
        }),
        None => Err(Error::unknown("game file", &name, setup.files.keys())),
    };

    let files = VgdlFiles {
        game: source(file)?,
        levels: levels.into_iter().map(source).collect::<Result<_>>()?,
    };
    Ok((files, checked_ticks(max_ticks)?))
}

impl Rulebook for Vgdl {
    fn name(&self) -> &'static str {
        NAME
    }

    fn games(&self) -> Vec<&'static str> {
        files::bundled_names()
    }

    fn claims(&self, path: &Path) -> bool {
        files::is_game(path)
    }

    fn setup(&self, game: &str, options: &Options, base: &Path) -> Result<Setup> {
        let VgdlOptions { levels, max_ticks } = read_options(options)?;
        let max_ticks = checked_ticks(max_ticks.unwrap_or(limits::TICKS))?;
        let files = VgdlFiles::find(game, levels, base)?;
        // Validate now, while errors can still show the path that the user gave.
        LoadedVgdl::load(&files)?;
        store_setup(files, max_ticks)
    }

    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        setup.require_version(RULES_VERSION)?;
        let (files, max_ticks) = read_setup(setup)?;
        let prompt = "up, left, down, right, use or nil; or u, l, d, r, s or n";

        let phases = [bundled_phase!("vgdl", "tick")?.with_prompt(prompt)];
        let loaded = if files.levels.is_empty() {
            LoadedVgdl::without_levels(&files)
        } else {
            LoadedVgdl::load(&files)
        }?;
        Ok(Box::new(VgdlGame {
            loaded,
            files,
            max_ticks,
            phases,
        }))
    }

    fn restate(&self, setup: &Setup, folder: &str) -> (String, Options) {
        let mut options = setup.rules.clone();
        let path = |name: &Value| format!("{folder}/{}", name.as_str().unwrap_or_default());
        if let Some(Value::Array(levels)) = options.get_mut("levels") {
            for level in levels {
                *level = path(level).into();
            }
        }
        let file = options.remove("file").unwrap_or_default();
        (path(&file), options)
    }

    /// Levels given by number are public. Levels given by path stay secret for the contest.
    fn public_options(&self, game: &str, options: &Options) -> Result<Options> {
        let mut public = options.clone();
        let mut levels = match public.remove("levels") {
            None => return Ok(public),
            Some(Value::Array(levels)) => levels,
            Some(level) => vec![level],
        };
        levels.retain(Value::is_number);

        let is_bundled = self
            .games()
            .iter()
            .any(|name| name.eq_ignore_ascii_case(game.trim()));
        if !levels.is_empty() {
            public.insert("levels".into(), levels.into());
        } else if !is_bundled {
            let cause = "every level is named by its path, so none may be handed out";
            let remedy = "pack a copy of this file that lists practice levels by number, \
                          or add --with-levels to hand these out";
            return Err(Error::input(cause).at_key("levels").remedy(remedy));
        }
        Ok(public)
    }

    fn starters(&self) -> &'static [Starter] {
        starters::ALL
    }

    fn kit(&self) -> &'static [KitFile] {
        bundled_kit!("vgdl", "Vgdl")
    }
}

struct VgdlGame {
    loaded: LoadedVgdl,
    files: VgdlFiles,
    max_ticks: u32,
    phases: [Phase; 1],
}

impl VgdlGame {
    fn new_match(&self, seed: Seed) -> Result<VgdlMatch> {
        if self.loaded.levels.is_empty() {
            return Err(Error::input("this copy of the game has no levels")
                .remedy("load a state instead of starting a new match"));
        }
        let (level, _) = self.level(seed);
        Ok(VgdlMatch::new(&self.loaded, level, self.max_ticks, seed))
    }
}

impl Game for VgdlGame {
    fn seats(&self) -> RangeInclusive<usize> {
        self.loaded.rules.seats..=self.loaded.rules.seats
    }

    fn phases(&self) -> &[Phase] {
        &self.phases
    }

    fn start(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(self.new_match(seed)?))
    }

    fn level(&self, seed: Seed) -> (usize, usize) {
        let levels = self.loaded.levels.len();
        (play::draw_level(seed, levels), levels)
    }

    fn warnings(&self) -> Vec<Error> {
        let mut findings = FindingList::default();
        LoadedVgdl::read(&self.files, &mut findings);
        findings
            .of(Severity::Warning)
            .map(|finding| finding.message.clone())
            .collect()
    }

    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        let seed = Seed::from_text("puzzle");
        let start = |level| Puzzle {
            title: format!("level {level} starts"),
            position: Box::new(VgdlMatch::new(&self.loaded, level, self.max_ticks, seed)),
        };
        Ok((0..self.loaded.levels.len()).map(start).collect())
    }

    fn simulator(&self) -> Result<Option<&dyn Simulator>> {
        Ok(Some(self))
    }

    fn shorthand(&self, _phase: usize, line: &str) -> Option<Value> {
        let word = line.trim();
        let named = AvatarAction::ALL
            .into_iter()
            .find(|action| action.name().eq_ignore_ascii_case(word));
        named
            .or_else(|| AvatarAction::from_letter(word.parse().ok()?))
            .map(Value::from)
    }
}
