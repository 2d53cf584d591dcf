//! Parses a level file: rows of characters that the LevelMapping turns into sprites.

use std::collections::BTreeSet;
use std::ops::Range;

use super::findings::{FileReporter, Severity};
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{VgdlLevel, VgdlRules};

/// The level, as far as it could be read.
pub fn read(rules: &VgdlRules, reporter: &mut FileReporter) -> Option<VgdlLevel> {
    if !reporter.fits() {
        return None;
    }

    let text = &reporter.source.text;
    let width = text.lines().next().map_or(0, |row| row.chars().count());
    let height = text.lines().count();
    if width == 0 {
        reporter.error(
            &(0..0),
            "the level's first row is empty",
            "start on the first line, which sets the width",
        );
        return None;
    }
    if width.max(height) > limits::SIDE {
        let remedy = format!("keep each side within {} cells", limits::SIDE);
        reporter.error(
            &(0..0),
            format!("the level is {width} by {height} cells"),
            remedy,
        );
        return None;
    }
    if text.lines().last().is_some_and(|row| row.trim().is_empty()) {
        let end = text.len() - usize::from(text.ends_with('\n'));
        reporter.warn(
            &(end..end),
            "the level ends with an empty line, which counts as a row",
            "remove it unless it is meant to be a row",
        );
    }

    let mut level = VgdlLevel {
        width: width as i32,
        height: height as i32,
        sprites: Vec::new(),
    };
    let mut start = 0;
    let mut seen = BTreeSet::new();
    for (y, row) in text.split_inclusive('\n').enumerate() {
        for (x, (offset, character)) in row.char_indices().enumerate() {
            if character.is_whitespace() {
                continue;
            }
            let span = start + offset..start + offset + character.len_utf8();
            if x >= width {
                reporter.warn(
                    &span,
                    "this row is longer than the first, and is truncated here",
                    "make the rows equally long",
                );
                break;
            }
            if seen.insert(character) {
                check_character(character, &span, rules, reporter);
            }
            if let Some(kinds) = rules.mapping.get(&character) {
                level
                    .sprites
                    .extend(kinds.iter().map(|&kind| (kind, x as i32, y as i32)));
            }
            if level.sprites.len() > limits::SPRITES {
                reporter.error(
                    &span,
                    format!("the level has more than {} sprites", limits::SPRITES),
                    "use fewer",
                );
                return None;
            }
        }
        start += row.len();
    }
    Some(level)
}

fn check_character(
    character: char,
    span: &Range<usize>,
    rules: &VgdlRules,
    reporter: &mut FileReporter,
) {
    let Some(kinds) = rules.mapping.get(&character) else {
        if character == '.' {
            // A dot is the usual way to write an empty cell, so it is unlikely to be a typo.
            reporter.warn(
                span,
                "unknown map character `.`, taken as empty",
                "add `. >` to the LevelMapping",
            );
        } else {
            let known = rules.mapping.keys().map(char::to_string);
            let name = character.to_string();
            reporter.unknown(Severity::Error, span, ("map character", &name), known);
        }
        return;
    };
    if let Some(name) = rules.dangling.get(&character) {
        let known = rules.types.iter().map(|sprite_type| &sprite_type.name);
        reporter.unknown(Severity::Error, span, ("sprite", name), known);
    } else if let Some(&kind) = kinds.iter().find(|&&kind| !rules[kind].is_concrete()) {
        let cause = format!(
            "`{character}` stands for `{}`, which has no class",
            rules[kind].name
        );
        reporter.error(
            span,
            cause,
            "give it one in the SpriteSet, or map the character to another type",
        );
    }
}
