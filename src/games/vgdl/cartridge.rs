//! A game with its levels, read and found fit to play.

use std::sync::Arc;

use super::engine::World;
use super::files::Files;
use super::language::{self, Findings, Notes};
use super::lint;
use super::rules::{Kind, Level, Rules};
use crate::error::Result;
use crate::text;

pub struct Cartridge {
    pub title: String,
    pub rules: Arc<Rules>,
    pub levels: Vec<Level>,
}

impl Cartridge {
    /// Fails with the first error in the files.
    pub fn load(files: &Files) -> Result<Self> {
        let mut findings = Findings::default();
        let cartridge = Self::read(files, &mut findings);
        findings.or_first_error(cartridge)
    }

    /// The rules alone, which are all that a state needs to be played on.
    pub fn without_levels(files: &Files) -> Result<Self> {
        let mut findings = Findings::default();
        let rules = language::read_game(&mut findings.about(&files.game));
        Ok(Self {
            title: files.title(),
            rules: Arc::new(findings.or_first_error(rules)?),
            levels: Vec::new(),
        })
    }

    /// Adds all that is wrong with the files to `findings`, and returns the game unless there was an error.
    pub fn read(files: &Files, findings: &mut Findings) -> Option<Self> {
        let rules = Arc::new(language::read_game(&mut findings.about(&files.game))?);
        let title = files.title();
        if files.levels.is_empty() {
            let remedy = format!(
                "put `{title}_lvl0.txt` beside it, or list level files as `levels` under [rules]"
            );
            findings
                .about(&files.game)
                .error(&rules.heading, "the game has no level", remedy);
        }
        let mut levels = Vec::new();
        for source in &files.levels {
            let notes = &mut findings.about(source);
            // What a broken game or level lacks would only repeat the error.
            if let Some(level) = language::read_level(&rules, notes).filter(|_| !notes.has_errors())
            {
                check_avatars(&rules, &level, notes);
                levels.push(level);
            }
        }
        let notes = &mut findings.about(&files.game);
        if notes.has_errors() {
            return None;
        }
        lint::check_endings(&rules, &levels, notes);
        Some(Self {
            title,
            rules,
            levels,
        })
    }

    pub fn start(&self, level: usize, seed: u64) -> World {
        World::new(&self.rules, &self.levels[level], seed)
    }
}

fn check_avatars(rules: &Arc<Rules>, level: &Level, notes: &mut Notes) {
    let seated = World::new(rules, level, 0).avatars.len();
    if seated == rules.seats {
        return;
    }
    let is_avatar = |kind: Kind| rules[kind].avatar().is_some();
    let mut placed = level
        .sprites
        .iter()
        .map(|&(kind, ..)| kind)
        .filter(|&kind| is_avatar(kind));
    let letters = rules
        .mapping
        .iter()
        .filter(|(_, kinds)| kinds.iter().any(|&kind| is_avatar(kind)));
    let remedy = match placed.find(|&kind| !rules[kind].ordered || rules.order[0] == kind) {
        Some(kind) if rules[kind].ordered => {
            format!("define another sprite before `{}`", rules[kind].name)
        }
        Some(kind) => format!(
            "place a child of `{}`: a type with children cannot take a seat",
            rules[kind].name
        ),
        None => format!(
            "place one for each seat, with {}",
            text::list(letters.map(|(it, _)| format!("`{it}`")), 9)
        ),
    };
    let cause = format!(
        "the level has {} for {}",
        text::count(seated, "avatar"),
        text::count(rules.seats, "seat")
    );
    notes.error(&(0..0), cause, remedy);
}
