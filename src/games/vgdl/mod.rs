//! Arcade games written in the Video Game Description Language, in the dialect of the GVGAI framework.
//!
//! [`language`] reads files into [`rules`], [`engine`] plays them tick by tick, and the rest makes that a game.

mod action;
pub mod bench;
mod cartridge;
mod draw;
mod engine;
mod files;
mod geometry;
mod hints;
mod language;
mod limits;
mod lint;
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
use cartridge::Cartridge;
use files::{Files, LevelChoice};
pub(crate) use language::{Finding, Severity};
use language::{Findings, Source};
use play::Play;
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
struct RuleOptions {
    levels: Option<LevelChoice>,
    max_ticks: Option<u32>,
}

/// The options in a [`Setup`], which name its files.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Frozen {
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

/// Stores the files under their own names, without the folders that they came from.
fn freeze(files: Files, max_ticks: u32) -> Result<Setup> {
    let mut stored = std::collections::BTreeMap::new();
    let mut store = |Source { name, text }| {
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
    let frozen = Frozen {
        file: store(files.game),
        levels: files.levels.into_iter().map(store).collect(),
        max_ticks,
    };
    Ok(Setup {
        files: stored,
        ..Setup::new(NAME, RULES_VERSION, &frozen)?
    })
}

fn thaw(setup: &Setup) -> Result<(Files, u32)> {
    let Frozen {
        file,
        levels,
        max_ticks,
    } = read_options(&setup.rules)?;
    // A bot's simulator is given none.
    files::check_level_count(levels.len().max(1))?;
    let source = |name: String| match setup.files.get(&name) {
        Some(text) => Ok(Source {
            name,
            text: text.clone(),
        }),
        None => Err(Error::unknown("game file", &name, setup.files.keys())),
    };
    let files = Files {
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
        let RuleOptions { levels, max_ticks } = read_options(options)?;
        let max_ticks = checked_ticks(max_ticks.unwrap_or(limits::TICKS))?;
        let files = Files::find(game, levels, base)?;
        // Here a mistake can still be shown with the path that the user knows.
        Cartridge::load(&files)?;
        freeze(files, max_ticks)
    }

    fn load(&self, setup: &Setup) -> Result<Box<dyn Game>> {
        setup.require_version(RULES_VERSION)?;
        let (files, max_ticks) = thaw(setup)?;
        let prompt = "up, left, down, right, use or nil; or u, l, d, r, s or n";
        let phases = [bundled_phase!("vgdl", "tick")?.with_prompt(prompt)];
        let cartridge = if files.levels.is_empty() {
            Cartridge::without_levels(&files)
        } else {
            Cartridge::load(&files)
        }?;
        Ok(Box::new(Arcade {
            cartridge,
            files,
            max_ticks,
            phases,
        }))
    }

    fn restate(&self, setup: &Setup, folder: &str) -> (String, Options) {
        let mut options = setup.rules.clone();
        let path = |name: &Value| format!("{folder}/{}", name.as_str().unwrap_or_default());
        let levels = options.get_mut("levels").and_then(Value::as_array_mut);
        levels
            .into_iter()
            .flatten()
            .for_each(|level| *level = path(level).into());
        (path(&options.remove("file").unwrap_or_default()), options)
    }

    /// Numbered levels are public. One that is named by its path is kept for the contest.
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
            return Err(Error::input("every level is named by its path, so none may be handed out").at_key("levels").remedy(
                "pack a copy of this file that lists practice levels by number, or add --with-levels to hand these out",
            ));
        }
        Ok(public)
    }

    fn starters(&self) -> &'static [Starter] {
        starters::ALL
    }

    fn kit(&self) -> &'static [KitFile] {
        bundled_kit!("vgdl", "Vgdl", "botbout_json.h")
    }
}

struct Arcade {
    cartridge: Cartridge,
    files: Files,
    max_ticks: u32,
    phases: [Phase; 1],
}

impl Arcade {
    fn new_match(&self, seed: Seed) -> Result<Play> {
        if self.cartridge.levels.is_empty() {
            return Err(Error::input("this copy of the game has no levels")
                .remedy("load a state in place of starting"));
        }
        Ok(Play::new(
            &self.cartridge,
            self.level(seed).0,
            self.max_ticks,
            seed,
        ))
    }
}

impl Game for Arcade {
    fn seats(&self) -> RangeInclusive<usize> {
        self.cartridge.rules.seats..=self.cartridge.rules.seats
    }

    fn phases(&self) -> &[Phase] {
        &self.phases
    }

    fn start(&self, _seats: usize, seed: Seed) -> Result<Box<dyn Match>> {
        Ok(Box::new(self.new_match(seed)?))
    }

    fn level(&self, seed: Seed) -> (usize, usize) {
        let levels = self.cartridge.levels.len();
        (play::draw_level(seed, levels), levels)
    }

    fn warnings(&self) -> Vec<Error> {
        let mut findings = Findings::default();
        Cartridge::read(&self.files, &mut findings);
        findings
            .of(Severity::Warning)
            .map(|finding| finding.message.clone())
            .collect()
    }

    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        let start = |level| Puzzle {
            title: format!("level {level} starts"),
            position: Box::new(Play::new(
                &self.cartridge,
                level,
                self.max_ticks,
                Seed::from_text("puzzle"),
            )),
        };
        Ok((0..self.cartridge.levels.len()).map(start).collect())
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
