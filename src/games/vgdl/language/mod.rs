//! Reads game files and level files into [`Rules`] and [`Level`](super::rules::Level)s.
//!
//! Reading goes on after a mistake, so that an author hears of them all at once.

mod classes;
mod effects;
mod findings;
mod interactions;
mod level;
mod looks;
mod outline;
mod params;
mod sprites;
mod terminations;

pub use findings::{Finding, Findings, Notes, Severity, Source};
pub use level::read as read_level;
use outline::Line;
use params::{Names, Params};

use super::limits;
use super::rules::{Behaviour, Effect, Kind, Rules, SEATS};

const HEADINGS: [&str; 2] = ["BasicGame", "GameSpace"];
const SECTIONS: [&str; 4] = [
    "SpriteSet",
    "LevelMapping",
    "InteractionSet",
    "TerminationSet",
];

/// Whether the first word of `text` is that of a game.
pub fn starts_like_a_game(text: &str) -> bool {
    let first = text
        .lines()
        .find_map(|line| line.split('#').next()?.split_whitespace().next());
    first.is_some_and(|word| HEADINGS.contains(&word))
}

/// The rules of a game file, as far as they could be read. They may be played only if `notes` took no error.
pub fn read_game(notes: &mut Notes) -> Option<Rules> {
    if !notes.fits() {
        return None;
    }
    let source = notes.source;
    let roots = outline::read(&source.text, notes);
    let Some(game) = roots
        .first()
        .filter(|line| HEADINGS.contains(&line.words[0].text))
    else {
        let span = roots.first().map_or(0..0, |line| line.words[0].span());
        notes.error(
            &span,
            "a VGDL game starts with `BasicGame`",
            "check that this is the game file, and not a level",
        );
        return None;
    };
    for stray in &roots[1..] {
        notes.error(
            &stray.words[0].span(),
            "this line is outside the game",
            "indent it further than `BasicGame`",
        );
    }
    for word in game
        .children
        .iter()
        .map(|line| line.words[0])
        .filter(|word| !SECTIONS.contains(&word.text))
    {
        notes.unknown(
            Severity::Error,
            &word.span(),
            ("section", word.text),
            SECTIONS,
        );
    }
    let sections = |name: &'static str| {
        game.children
            .iter()
            .filter(move |line| line.words[0].text == name)
    };

    let mut rules = Rules {
        heading: game.words[0].span(),
        ..Rules::default()
    };
    let names = sprites::read(sections("SpriteSet"), &mut rules, notes);
    read_heading(game, &names, &mut rules, notes);
    rules
        .mapping
        .extend([('w', vec![Kind::WALL]), ('A', vec![Kind::AVATAR])]);
    for section in sections("LevelMapping") {
        section
            .entries(notes)
            .iter()
            .for_each(|line| read_mapping(line, &names, &mut rules, notes));
    }
    interactions::read(sections("InteractionSet"), &names, &mut rules, notes);
    for section in sections("TerminationSet") {
        let lines = section.entries(notes).iter();
        rules
            .terminations
            .extend(lines.filter_map(|line| terminations::read(line, &names, notes)));
    }
    if rules.types.iter().all(|it| it.avatar().is_none()) {
        let remedy = "give a sprite an avatar class, such as `avatar > MovingAvatar`";
        notes.error(&game.words[0].span(), "the game has no avatar", remedy);
    }
    mark_idle_types(&mut rules);
    looks::mark_floors(&mut rules);
    Some(rules)
}

fn read_heading(game: &Line, names: &Names, rules: &mut Rules, notes: &mut Notes) {
    for word in params::bare_words(&game.words[1..]) {
        notes.warn(
            &word.span(),
            "this word is ignored",
            "write a parameter as `key=value`, with no spaces",
        );
    }
    let mut params = Params::new(game.words[0], &game.words, names, notes);
    rules.seats = params.int_in("no_players", 1..=SEATS as i32).unwrap_or(1) as usize;
    rules.square_size = params.int_in("square_size", 1..=limits::SQUARE_SIZE);
    rules.counters = params
        .int_in("no_counters", 0..=limits::COUNTERS)
        .unwrap_or(0) as usize;
    rules.obstacles = params.optional_kinds("obs");
    params.ignore(&["key_handler"]);
    params.finish();
}

fn read_mapping(line: &Line, names: &Names, rules: &mut Rules, notes: &mut Notes) {
    let Some((left, right)) = line.sides("g > floor gem", notes) else {
        return;
    };
    let (1, Ok(character)) = (left.len(), left[0].text.parse::<char>()) else {
        return notes.error(
            &left[0].span(),
            "a mapping is for one character",
            "write it like `g > floor gem`",
        );
    };
    rules.mapping.insert(
        character,
        right
            .iter()
            .filter_map(|word| names.kinds.get(word.text).copied())
            .collect(),
    );
    rules.dangling.remove(&character);
    // Several of GVGAI's games have such a line, for a character that no level uses.
    for word in right
        .iter()
        .filter(|word| !names.kinds.contains_key(word.text))
    {
        notes.unknown(
            Severity::Warning,
            &word.span(),
            ("sprite", word.text),
            names.kinds.keys(),
        );
        rules.dangling.insert(character, word.text.into());
    }
}

/// Finds the types whose update can never do anything, which is what makes walls and floors free.
fn mark_idle_types(rules: &mut Rules) {
    let mut accelerated = vec![false; rules.types.len()];
    let mut turned = vec![false; rules.types.len()];
    for rule in &rules.interactions {
        match *rule.effect.eventual() {
            Effect::ChangeSpeed { of, .. } => rules[of]
                .family
                .kinds
                .iter()
                .for_each(|kind| accelerated[kind.index()] = true),
            Effect::TransformToSingleton {
                into,
                take_orientation: true,
                ..
            } => turned[into.index()] = true,
            _ => {}
        }
    }
    for (index, it) in rules.types.iter_mut().enumerate() {
        let can_move = it.inertia.is_some()
            || (it.oriented || turned[index]) && (it.speed != 0.0 || accelerated[index]);
        it.idle = match it.behaviour {
            Behaviour::Abstract => true,
            Behaviour::Basic => it.time_to_live < 0 && (it.fixed || !can_move),
            _ => false,
        };
    }
}
