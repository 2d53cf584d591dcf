//! A level file: rows of characters that the LevelMapping turns into sprites.

use std::collections::BTreeSet;
use std::ops::Range;

use super::findings::{Notes, Severity};
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Level, Rules};

/// The level, as far as it could be read.
pub fn read(rules: &Rules, notes: &mut Notes) -> Option<Level> {
    if !notes.fits() {
        return None;
    }
    let text = &notes.source.text;
    let width = text.lines().next().map_or(0, |row| row.chars().count());
    let height = text.lines().count();
    if width == 0 {
        notes.error(
            &(0..0),
            "the level's first row is empty",
            "start on the first line, which sets the width",
        );
        return None;
    }
    if width.max(height) > limits::SIDE {
        let remedy = format!("keep each side within {} cells", limits::SIDE);
        notes.error(
            &(0..0),
            format!("the level is {width} by {height} cells"),
            remedy,
        );
        return None;
    }
    if text.lines().last().is_some_and(|row| row.trim().is_empty()) {
        let end = text.len() - usize::from(text.ends_with('\n'));
        notes.warn(
            &(end..end),
            "the level ends with an empty line, which counts as a row",
            "remove it if it is not one",
        );
    }
    let mut level = Level {
        width: width as i32,
        height: height as i32,
        sprites: Vec::new(),
    };
    let mut start = 0;
    let mut seen = BTreeSet::new();
    for (y, row) in text.split_inclusive('\n').enumerate() {
        for (x, (offset, character)) in row
            .char_indices()
            .enumerate()
            .filter(|(_, (_, it))| !it.is_whitespace())
        {
            let span = start + offset..start + offset + character.len_utf8();
            if x >= width {
                notes.warn(
                    &span,
                    "this row is longer than the first, and is cut here",
                    "make the rows equally long",
                );
                break;
            }
            let kinds = rules.mapping.get(&character);
            if seen.insert(character) {
                check_character(character, &span, rules, notes);
            }
            level.sprites.extend(
                kinds
                    .into_iter()
                    .flatten()
                    .map(|&kind| (kind, x as i32, y as i32)),
            );
            if level.sprites.len() > limits::SPRITES {
                notes.error(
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

fn check_character(character: char, span: &Range<usize>, rules: &Rules, notes: &mut Notes) {
    let Some(kinds) = rules.mapping.get(&character) else {
        // A dot is what everyone types for an empty cell, so it is hardly a slip of the finger.
        if character == '.' {
            return notes.warn(
                span,
                "unknown map character `.`, taken as empty",
                "add `. >` to the LevelMapping",
            );
        }
        let known = rules.mapping.keys().map(char::to_string);
        return notes.unknown(
            Severity::Error,
            span,
            ("map character", &character.to_string()),
            known,
        );
    };
    if let Some(name) = rules.dangling.get(&character) {
        notes.unknown(
            Severity::Error,
            span,
            ("sprite", name),
            rules.types.iter().map(|it| &it.name),
        );
    } else if let Some(&kind) = kinds.iter().find(|&&kind| !rules[kind].is_concrete()) {
        let cause = format!(
            "`{character}` stands for `{}`, which has no class",
            rules[kind].name
        );
        notes.error(
            span,
            cause,
            "give it one in the SpriteSet, or map the character to another type",
        );
    }
}
