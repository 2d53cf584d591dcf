//! A game and its levels, parsed and validated.

use std::sync::Arc;

use super::engine::SpriteWorld;
use super::files::VgdlFiles;
use super::language::{self, FileReporter, FindingList};
use super::lint;
use super::rules::{SpriteKind, VgdlLevel, VgdlRules};
use crate::error::Result;
use crate::text;

pub struct LoadedVgdl {
    pub title: String,
    pub rules: Arc<VgdlRules>,
    pub levels: Vec<VgdlLevel>,
}

impl LoadedVgdl {
    /// Fails with the first error in the files.
    pub fn load(files: &VgdlFiles) -> Result<Self> {
        let mut findings = FindingList::default();
        let loaded = Self::read(files, &mut findings);
        findings.or_first_error(loaded)
    }

    /// Loads only the rules, which is enough to continue a match from a state.
    pub fn without_levels(files: &VgdlFiles) -> Result<Self> {
        let mut findings = FindingList::default();
        let rules = language::read_game(&mut findings.about(&files.game));
        Ok(Self {
            title: files.title(),
            rules: Arc::new(findings.or_first_error(rules)?),
            levels: Vec::new(),
        })
    }

    /// Adds every problem in the files to `findings`, and returns the game if none is an error.
    pub fn read(files: &VgdlFiles, findings: &mut FindingList) -> Option<Self> {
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
            let reporter = &mut findings.about(source);
            let Some(level) = language::read_level(&rules, reporter) else {
                continue;
            };
            // After an error, a missing avatar would only be a symptom of that error.
            if !reporter.has_errors() {
                check_avatars(&rules, &level, reporter);
                levels.push(level);
            }
        }

        let reporter = &mut findings.about(&files.game);
        if reporter.has_errors() {
            return None;
        }
        lint::check_endings(&rules, &levels, reporter);
        Some(Self {
            title,
            rules,
            levels,
        })
    }

    pub fn start(&self, level: usize, seed: u64) -> SpriteWorld {
        SpriteWorld::new(&self.rules, &self.levels[level], seed)
    }
}

/// Reports an error if the level does not have one avatar for each seat.
fn check_avatars(rules: &Arc<VgdlRules>, level: &VgdlLevel, reporter: &mut FileReporter) {
    let seated = SpriteWorld::new(rules, level, 0).avatars.len();
    if seated == rules.seats {
        return;
    }

    let is_avatar = |kind: SpriteKind| rules[kind].avatar().is_some();
    let cannot_take_seat = |kind: SpriteKind| !rules[kind].ordered || rules.order[0] == kind;
    let mut placed = level.sprites.iter().map(|&(kind, ..)| kind);
    let remedy = match placed.find(|&kind| is_avatar(kind) && cannot_take_seat(kind)) {
        Some(kind) if rules[kind].ordered => {
            format!("define another sprite before `{}`", rules[kind].name)
        }
        Some(kind) => format!(
            "place a child of `{}`: a type with children cannot take a seat",
            rules[kind].name
        ),
        None => {
            let letters = rules
                .mapping
                .iter()
                .filter(|(_, kinds)| kinds.iter().any(|&kind| is_avatar(kind)))
                .map(|(letter, _)| format!("`{letter}`"));
            format!("place one for each seat, with {}", text::list(letters, 9))
        }
    };

    let cause = format!(
        "the level has {} for {}",
        text::count(seated, "avatar"),
        text::count(rules.seats, "seat")
    );
    reporter.error(&(0..0), cause, remedy);
}
