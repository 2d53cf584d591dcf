//! Draws a match as text, with two columns per cell.

use std::collections::BTreeSet;
use std::ops::Range;

use super::engine::{EndReason, Sprite, SpriteWorld};
use super::geometry::Vector;
use super::play::VgdlMatch;
use super::rules::{Icon, SpriteKind, SpriteType, VgdlRules};
use crate::games::Seat;
use crate::text;

const LEGEND_ENTRIES_PER_LINE: usize = 6;

/// The types that `viewer` can see, from the bottom of the picture to its top.
pub fn visible(rules: &VgdlRules, viewer: Option<Seat>) -> Vec<SpriteKind> {
    let shown = |sprite_type: &SpriteType| match viewer {
        Some(Seat(seat)) => {
            sprite_type.hidden.get(seat) == Some(&false) && !sprite_type.appearance.invisible[seat]
        }
        None => sprite_type.appearance.invisible[..rules.seats].contains(&false),
    };
    let mut kinds: Vec<SpriteKind> = rules
        .layers()
        .filter(|&kind| rules[kind].is_concrete() && shown(&rules[kind]))
        .collect();
    // The type order often puts a floor above a wall, which works only with transparent images.
    kinds.sort_by_key(|&kind| rules[kind].appearance.shape != Icon::Floor);
    kinds
}

/// Whether `viewer` may know a seat's actions, health and resources.
pub fn may_see_private(viewer: Option<Seat>, seat: usize) -> bool {
    viewer.is_none_or(|viewer| viewer.0 == seat)
}

pub fn name(names: &[String], seat: usize) -> String {
    names
        .get(seat)
        .cloned()
        .unwrap_or_else(|| Seat(seat).to_string())
}

pub fn position(play: &VgdlMatch, viewer: Option<Seat>, names: &[String]) -> String {
    let world = &play.world;
    let width = world.bounds.w / world.cell_size;
    let height = world.bounds.h / world.cell_size;
    let symbols = symbols(&world.rules);

    let mut rows = vec![vec![[' '; 2]; width as usize]; height as usize];
    let mut legend = Vec::new();
    for kind in visible(&world.rules, viewer) {
        if world.living(kind).next().is_none() {
            continue;
        }
        let symbol = symbols[kind.index()];
        let sprite_type = &world.rules[kind];
        legend.push(format!("{symbol} {}", sprite_type.name));
        for (_, sprite) in world.living(kind) {
            let second_column = match sprite_type.appearance.shape {
                Icon::Block => symbol,
                _ => facing_symbol(sprite),
            };
            let rect = sprite.rect;
            let columns = covered_cells(rect.x, rect.w, world.cell_size, width);
            for y in covered_cells(rect.y, rect.h, world.cell_size, height) {
                for x in columns.clone() {
                    rows[y][x] = [symbol, second_column];
                }
            }
        }
    }

    let border = format!("+{}+", "--".repeat(width as usize));
    let mut lines = vec![
        format!("{}, level {}", play.title, play.level),
        border.clone(),
    ];
    for row in &rows {
        lines.push(format!("|{}|", String::from_iter(row.as_flattened())));
    }
    lines.push(border);
    for entries in legend.chunks(LEGEND_ENTRIES_PER_LINE) {
        lines.push(entries.join("  "));
    }
    for seat in 0..world.rules.seats {
        lines.push(status(world, seat, viewer, names));
    }
    lines.push(caption(play, viewer, names));
    lines.join("\n")
}

/// The cells that a sprite covers along one axis, clipped to the level's `cells`.
fn covered_cells(start: i32, length: i32, cell_size: i32, cells: i32) -> Range<usize> {
    let first = (start + cell_size / 2).div_euclid(cell_size);
    let end = first + (length / cell_size).max(1);
    first.max(0) as usize..end.clamp(0, cells) as usize
}

fn facing_symbol(sprite: &Sprite) -> char {
    if !sprite.oriented {
        return ' ';
    }
    match sprite.facing {
        Vector::UP => '^',
        Vector::LEFT => '<',
        Vector::DOWN => 'v',
        Vector::RIGHT => '>',
        _ => ' ',
    }
}

/// A character for each type: its level character if that is printable ASCII, or else a letter of
/// its name.
fn symbols(rules: &VgdlRules) -> Vec<char> {
    let mut symbols = vec![None; rules.types.len()];
    symbols[SpriteKind::WALL.index()] = Some('#');

    let mut entries: Vec<_> = rules
        .mapping
        .iter()
        .filter(|(character, _)| character.is_ascii_graphic())
        .collect();
    // Short mappings go first. Once a floor has its own character, a character that maps to that
    // floor and one other type goes to the other type.
    entries.sort_by_key(|(_, kinds)| kinds.len());
    for (&character, kinds) in entries {
        let unassigned = kinds.iter().filter(|kind| symbols[kind.index()].is_none());
        if let Some(kind) = unassigned.max_by_key(|&&kind| rules[kind].avatar().is_some()) {
            symbols[kind.index()] = Some(character);
        }
    }

    let mut taken: BTreeSet<char> = symbols.iter().flatten().copied().collect();
    for (symbol, sprite_type) in symbols.iter_mut().zip(&rules.types) {
        if symbol.is_none() && sprite_type.ordered {
            *symbol = take_free_symbol(&sprite_type.name, &mut taken);
        }
    }
    symbols.iter().map(|symbol| symbol.unwrap_or('?')).collect()
}

/// Reserves an unused character, preferring the letters of `name`.
fn take_free_symbol(name: &str, taken: &mut BTreeSet<char>) -> Option<char> {
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    let symbol = letters
        .flat_map(|letter| [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()])
        .chain('!'..='~')
        .find(|candidate| !taken.contains(candidate))?;
    taken.insert(symbol);
    Some(symbol)
}

fn status(world: &SpriteWorld, seat: usize, viewer: Option<Seat>, names: &[String]) -> String {
    let id = world.avatars[seat];
    let sprite_type = &world.rules[world[id].kind];
    let mut notes = vec![format!("score {}", world.scores[seat])];
    if may_see_private(viewer, seat) {
        notes.insert(0, sprite_type.name.clone());
        if world[id].health != 0 {
            notes.push(format!("health {}", world[id].health));
        }
        for (resource, amount) in world.resources_of(id) {
            notes.push(format!("{resource} {amount}"));
        }
        if world[id].dead {
            notes.push("dead".into());
        }
    }
    format!("{}: {}", name(names, seat), notes.join(", "))
}

/// One sentence about the last tick, and one about the result if the match is over.
fn caption(play: &VgdlMatch, viewer: Option<Seat>, names: &[String]) -> String {
    let world = &play.world;
    let Some(tick) = world.tick.checked_sub(1) else {
        return "The match is about to start.".into();
    };

    let known = (0..world.rules.seats).filter(|&seat| may_see_private(viewer, seat));
    let played = known.filter_map(|seat| {
        let action = play.last[seat]?;
        Some(format!("{} plays {}", name(names, seat), action.name()))
    });
    let played = text::list(played, 2);
    let tick = if played.is_empty() {
        format!("Tick {tick}.")
    } else {
        format!("Tick {tick}: {played}.")
    };
    format!("{tick} {}", ending(play, names)).trim_end().into()
}

/// Why the match ended and who won. Empty while it is still running.
pub fn ending(play: &VgdlMatch, names: &[String]) -> String {
    let world = &play.world;
    let Some(end) = world.end else {
        return String::new();
    };
    let reason = match end.reason {
        EndReason::Termination(_) => "",
        EndReason::TickLimit => "The tick limit is reached. ",
        EndReason::Overload => "The game's rules took more work than one tick may. ",
        EndReason::Misfires => "Too many of the game's effects could not run. ",
    };
    let verdict = match VgdlMatch::standing(world).places[..] {
        [1] | [1, 2] => format!("{} wins", name(names, 0)),
        [2, 1] => format!("{} wins", name(names, 1)),
        [_] => format!("{} loses", name(names, 0)),
        _ => "It is a draw".into(),
    };
    format!("{reason}{verdict}.")
}
