//! The level as text, two columns to a cell.

use std::collections::BTreeSet;

use super::engine::{Reason, World};
use super::geometry::Vector;
use super::play::Play;
use super::rules::{Kind, Rules, Shape, SpriteType};
use crate::games::Seat;
use crate::text;

/// The types that `viewer` can see, from the bottom of the picture to its top.
pub fn visible(rules: &Rules, viewer: Option<Seat>) -> Vec<Kind> {
    let shown = |it: &SpriteType| match viewer {
        Some(Seat(seat)) => it.hidden.get(seat) == Some(&false) && !it.looks.invisible[seat],
        None => it.looks.invisible[..rules.seats].contains(&false),
    };
    let mut kinds: Vec<Kind> = rules
        .layers()
        .filter(|&kind| rules[kind].is_concrete() && shown(&rules[kind]))
        .collect();
    // The type order often puts a floor over a wall, which only an image with holes in it could show.
    kinds.sort_by_key(|&kind| rules[kind].looks.shape != Shape::Floor);
    kinds
}

/// Whether `viewer` may know a seat's actions, health and resources.
pub fn confides(viewer: Option<Seat>, seat: usize) -> bool {
    viewer.is_none_or(|viewer| viewer.0 == seat)
}

pub fn name(names: &[String], seat: usize) -> String {
    names
        .get(seat)
        .cloned()
        .unwrap_or_else(|| Seat(seat).to_string())
}

pub fn position(play: &Play, viewer: Option<Seat>, names: &[String]) -> String {
    let world = &play.world;
    let width = world.bounds.w / world.block;
    let height = world.bounds.h / world.block;
    let mut rows = vec![vec![[' '; 2]; width as usize]; height as usize];
    let symbols = symbols(&world.rules);
    let mut legend = Vec::new();
    for kind in visible(&world.rules, viewer)
        .into_iter()
        .filter(|&kind| world.living(kind).next().is_some())
    {
        let symbol = symbols[kind.index()];
        let it = &world.rules[kind];
        legend.push(format!("{symbol} {}", it.name));
        for (_, sprite) in world.living(kind) {
            let cells = |start: i32, length: i32, most: i32| {
                let first = (start + world.block / 2).div_euclid(world.block);
                first.max(0) as usize
                    ..(first + (length / world.block).max(1)).clamp(0, most) as usize
            };
            let beside = match sprite.facing {
                _ if it.looks.shape == Shape::Block => symbol,
                _ if !sprite.oriented => ' ',
                Vector::UP => '^',
                Vector::LEFT => '<',
                Vector::DOWN => 'v',
                Vector::RIGHT => '>',
                _ => ' ',
            };
            for y in cells(sprite.rect.y, sprite.rect.h, height) {
                cells(sprite.rect.x, sprite.rect.w, width)
                    .for_each(|x| rows[y][x] = [symbol, beside]);
            }
        }
    }
    let border = format!("+{}+", "--".repeat(width as usize));
    let mut lines = vec![
        format!("{}, level {}", play.title, play.level),
        border.clone(),
    ];
    lines.extend(
        rows.iter()
            .map(|row| format!("|{}|", String::from_iter(row.as_flattened()))),
    );
    lines.push(border);
    lines.extend(legend.chunks(6).map(|entries| entries.join("  ")));
    lines.extend((0..world.rules.seats).map(|seat| status(world, seat, viewer, names)));
    lines.push(caption(play, viewer, names));
    lines.join("\n")
}

/// A character for each type: the one that its levels use where that is plain, or else a letter of its name.
fn symbols(rules: &Rules) -> Vec<char> {
    let mut symbols = vec![None; rules.types.len()];
    symbols[Kind::WALL.index()] = Some('#');
    let mut entries: Vec<_> = rules
        .mapping
        .iter()
        .filter(|(character, _)| character.is_ascii_graphic())
        .collect();
    // A character that stands for a floor and one more thing is that thing's, once the floor has its own.
    entries.sort_by_key(|(_, kinds)| kinds.len());
    for (&character, kinds) in entries {
        let bare = kinds.iter().filter(|kind| symbols[kind.index()].is_none());
        if let Some(kind) = bare.max_by_key(|&&kind| rules[kind].avatar().is_some()) {
            symbols[kind.index()] = Some(character);
        }
    }
    let mut taken: BTreeSet<char> = symbols.iter().flatten().copied().collect();
    let spare = |(symbol, kind): (Option<char>, Kind)| {
        let letters = rules[kind].name.chars().filter(char::is_ascii_alphabetic);
        let mut choices = letters
            .flat_map(|it| [it.to_ascii_lowercase(), it.to_ascii_uppercase()])
            .chain('!'..='~');
        let placeable = rules[kind].ordered;
        symbol
            .or_else(|| choices.find(|&it| placeable && taken.insert(it)))
            .unwrap_or('?')
    };
    symbols.into_iter().zip(rules.kinds()).map(spare).collect()
}

fn status(world: &World, seat: usize, viewer: Option<Seat>, names: &[String]) -> String {
    let id = world.avatars[seat];
    let it = &world.rules[world[id].kind];
    let mut notes = vec![format!("score {}", world.scores[seat])];
    if confides(viewer, seat) {
        notes.insert(0, it.name.clone());
        notes.extend((world[id].health != 0).then(|| format!("health {}", world[id].health)));
        notes.extend(
            world
                .resources_of(id)
                .into_iter()
                .map(|(name, amount)| format!("{name} {amount}")),
        );
        notes.extend(world[id].dead.then(|| "dead".into()));
    }
    format!("{}: {}", name(names, seat), notes.join(", "))
}

/// A sentence on the last tick, and one on the end if it came.
fn caption(play: &Play, viewer: Option<Seat>, names: &[String]) -> String {
    let world = &play.world;
    let Some(tick) = world.tick.checked_sub(1) else {
        return "The match is about to start.".into();
    };
    let known = (0..world.rules.seats).filter(|&seat| confides(viewer, seat));
    let played = known.filter_map(|seat| {
        Some(format!(
            "{} plays {}",
            name(names, seat),
            play.last[seat]?.name()
        ))
    });
    let played = text::list(played, 2);
    let tick = if played.is_empty() {
        format!("Tick {tick}.")
    } else {
        format!("Tick {tick}: {played}.")
    };
    format!("{tick} {}", ending(play, names)).trim_end().into()
}

/// Why the match is over and who won, or nothing if it is not.
pub fn ending(play: &Play, names: &[String]) -> String {
    let world = &play.world;
    let Some(end) = world.end else {
        return String::new();
    };
    let reason = match end.reason {
        Reason::Termination(_) => "",
        Reason::TickLimit => "The tick limit is reached. ",
        Reason::Overload => "The game's rules took more work than one tick may. ",
        Reason::Misfires => "Too many of the game's effects could not run. ",
    };
    let verdict = match Play::standing(world).places[..] {
        [1] | [1, 2] => format!("{} wins", name(names, 0)),
        [2, 1] => format!("{} wins", name(names, 1)),
        [_] => format!("{} loses", name(names, 0)),
        _ => "It is a draw".into(),
    };
    format!("{reason}{verdict}.")
}
