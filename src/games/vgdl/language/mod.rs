//! Parses game files and level files into [`VgdlRules`] and
//! [`VgdlLevel`](super::rules::VgdlLevel)s.
//!
//! Parsing continues after an error, so that the author sees all the errors at once.

mod appearance;
mod classes;
mod effects;
mod findings;
mod interactions;
mod level;
mod outline;
mod params;
mod sprites;
mod terminations;

pub use findings::{FileReporter, Finding, FindingList, Severity, VgdlSource};
pub use level::read as read_level;
use outline::OutlineLine;
use params::{NameTable, Params};

use super::limits;
use super::rules::{Behaviour, RuleEffect, SEATS, SpriteKind, VgdlRules};

const HEADINGS: [&str; 2] = ["BasicGame", "GameSpace"];
const SECTIONS: [&str; 4] = [
    "SpriteSet",
    "LevelMapping",
    "InteractionSet",
    "TerminationSet",
];

/// Whether the first word of `text` is a game heading, such as `BasicGame`.
pub fn starts_like_a_game(text: &str) -> bool {
    let first = text
        .lines()
        .find_map(|line| line.split('#').next()?.split_whitespace().next());
    first.is_some_and(|word| HEADINGS.contains(&word))
}

/// The rules of a game file, as far as they could be parsed. They are playable only if no error was
/// reported to `reporter`.
pub fn read_game(reporter: &mut FileReporter) -> Option<VgdlRules> {
    if !reporter.fits() {
        return None;
    }
    let source = reporter.source;
    let roots = outline::read(&source.text, reporter);
    let game = find_game(&roots, reporter)?;
    let sections = |name: &'static str| {
        game.children
            .iter()
            .filter(move |line| line.words[0].text == name)
    };

    let mut rules = VgdlRules {
        heading: game.words[0].span(),
        ..VgdlRules::default()
    };
    let names = sprites::read(sections("SpriteSet"), &mut rules, reporter);
    read_heading(game, &names, &mut rules, reporter);
    rules.mapping.extend([
        ('w', vec![SpriteKind::WALL]),
        ('A', vec![SpriteKind::AVATAR]),
    ]);
    for section in sections("LevelMapping") {
        for line in section.entries(reporter) {
            read_mapping(line, &names, &mut rules, reporter);
        }
    }
    interactions::read(sections("InteractionSet"), &names, &mut rules, reporter);
    for section in sections("TerminationSet") {
        for line in section.entries(reporter) {
            if let Some(termination) = terminations::read(line, &names, reporter) {
                rules.terminations.push(termination);
            }
        }
    }

    if rules
        .types
        .iter()
        .all(|sprite_type| sprite_type.avatar().is_none())
    {
        let remedy = "give a sprite an avatar class, such as `avatar > MovingAvatar`";
        reporter.error(&game.words[0].span(), "the game has no avatar", remedy);
    }
    mark_idle_types(&mut rules);
    appearance::mark_floors(&mut rules);
    Some(rules)
}

/// Finds the `BasicGame` line, and reports stray lines and unknown sections.
fn find_game<'r, 'a>(
    roots: &'r [OutlineLine<'a>],
    reporter: &mut FileReporter,
) -> Option<&'r OutlineLine<'a>> {
    let is_heading = |line: &&OutlineLine| HEADINGS.contains(&line.words[0].text);
    let Some(game) = roots.first().filter(is_heading) else {
        let span = roots.first().map_or(0..0, |line| line.words[0].span());
        reporter.error(
            &span,
            "a VGDL game starts with `BasicGame`",
            "check that this is the game file, and not a level",
        );
        return None;
    };
    for stray in &roots[1..] {
        reporter.error(
            &stray.words[0].span(),
            "this line is outside the game",
            "indent it further than `BasicGame`",
        );
    }
    for section in &game.children {
        let name = section.words[0];
        if !SECTIONS.contains(&name.text) {
            reporter.unknown(
                Severity::Error,
                &name.span(),
                ("section", name.text),
                SECTIONS,
            );
        }
    }
    Some(game)
}

fn read_heading(
    game: &OutlineLine,
    names: &NameTable,
    rules: &mut VgdlRules,
    reporter: &mut FileReporter,
) {
    for word in params::bare_words(&game.words[1..]) {
        reporter.warn(
            &word.span(),
            "this word is ignored",
            "write a parameter as `key=value`, with no spaces",
        );
    }
    let mut params = Params::new(game.words[0], &game.words, names, reporter);
    rules.seats = params.int_in("no_players", 1..=SEATS as i32).unwrap_or(1) as usize;
    rules.square_size = params.int_in("square_size", 1..=limits::SQUARE_SIZE);
    rules.counters = params
        .int_in("no_counters", 0..=limits::COUNTERS)
        .unwrap_or(0) as usize;
    rules.obstacles = params.optional_kinds("obs");
    params.ignore(&["key_handler"]);
    params.finish();
}

fn read_mapping(
    line: &OutlineLine,
    names: &NameTable,
    rules: &mut VgdlRules,
    reporter: &mut FileReporter,
) {
    let Some((left, right)) = line.sides("g > floor gem", reporter) else {
        return;
    };
    let character = match left[0].text.parse::<char>() {
        Ok(character) if left.len() == 1 => character,
        _ => {
            let cause = "a mapping is for one character";
            reporter.error(&left[0].span(), cause, "write it like `g > floor gem`");
            return;
        }
    };

    rules.dangling.remove(&character);
    let mut kinds = Vec::new();
    for &word in right {
        // An unknown sprite is only a warning, because several of GVGAI's games map one to a
        // character that no level uses.
        if let Some(kind) = names.kind(word, Severity::Warning, reporter) {
            kinds.push(kind);
        } else {
            rules.dangling.insert(character, word.text.into());
        }
    }
    rules.mapping.insert(character, kinds);
}

/// Marks the types whose update never does anything, so that walls and floors cost no time.
fn mark_idle_types(rules: &mut VgdlRules) {
    let mut accelerated = vec![false; rules.types.len()];
    let mut turned = vec![false; rules.types.len()];
    for rule in &rules.interactions {
        match *rule.effect.eventual() {
            RuleEffect::ChangeSpeed { of, .. } => {
                for kind in &rules[of].match_set.kinds {
                    accelerated[kind.index()] = true;
                }
            }
            RuleEffect::TransformToSingleton {
                into,
                take_orientation: true,
                ..
            } => turned[into.index()] = true,
            _ => {}
        }
    }

    for (index, sprite_type) in rules.types.iter_mut().enumerate() {
        let has_direction = sprite_type.oriented || turned[index];
        let has_speed = sprite_type.speed != 0.0 || accelerated[index];
        let can_move = sprite_type.inertia.is_some() || (has_direction && has_speed);
        sprite_type.idle = match sprite_type.behaviour {
            Behaviour::Abstract => true,
            Behaviour::Basic => sprite_type.time_to_live < 0 && (sprite_type.fixed || !can_move),
            _ => false,
        };
    }
}
