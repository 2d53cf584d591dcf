//! Tests on small games, and the helpers that build those games.

mod bundled;
mod classes;
mod guesses;
mod interactions;
mod language;
mod matches;
mod properties;
mod ticks;

use super::action::AvatarAction;
use super::engine::{SpriteId, SpriteWorld};
use super::files::VgdlFiles;
use super::geometry::Vector;
use super::language::VgdlSource;
use super::loaded::LoadedVgdl;
use super::rules::SpriteKind;

fn files(game: &str, level: &str) -> VgdlFiles {
    let source = |name: &str, text: &str| VgdlSource {
        name: name.into(),
        text: text.into(),
    };
    VgdlFiles {
        game: source("game.txt", game),
        levels: vec![source("level.txt", level)],
    }
}

/// A game in shorthand. `;` separates lines, and a type with a one-letter name is mapped to that
/// letter.
#[derive(Clone, Copy, Default)]
struct GameSketch<'a> {
    heading: &'a str,
    sprites: &'a str,
    mapping: &'a str,
    rules: &'a str,
    ends: &'a str,
}

impl GameSketch<'_> {
    /// `/` separates the rows of `level`.
    fn files(&self, level: &str) -> VgdlFiles {
        // Each leading `-` nests a line one deeper.
        let lines = |list: &str| -> String {
            let line = |line: &str| {
                let bare = line.trim_start_matches('-');
                format!("  {}{bare}\n", " ".repeat(line.len() - bare.len()))
            };
            list.split(';').map(str::trim).map(line).collect()
        };
        let names = self
            .sprites
            .split(';')
            .filter_map(|line| line.trim_matches([' ', '-']).split(' ').next());
        let letters: String = names
            .filter(|name| name.len() == 1)
            .map(|name| format!("{name} > {name};"))
            .collect();
        let game = format!(
            "BasicGame square_size=10 {}\n SpriteSet\n{} LevelMapping\n{} \
             InteractionSet\n{} TerminationSet\n{}",
            self.heading,
            lines(self.sprites),
            lines(&format!(". >; {letters} {}", self.mapping)),
            lines(self.rules),
            lines(self.ends),
        );
        files(&game, &level.replace('/', "\n"))
    }

    fn start(&self, level: &str) -> TestWorld {
        let loaded = LoadedVgdl::load(&self.files(level)).unwrap_or_else(|error| panic!("{error}"));
        TestWorld(loaded.start(0, 1))
    }
}

/// Starts a single-player game.
fn start_game(sprites: &str, rules: &str, level: &str) -> TestWorld {
    GameSketch {
        sprites,
        rules,
        ..GameSketch::default()
    }
    .start(level)
}

/// A two-player game whose avatars are `a` and `b`.
fn duel<'a>(rules: &'a str, ends: &'a str) -> GameSketch<'a> {
    let sprites = "x > Immovable; y > Immovable; a > MovingAvatar; b > MovingAvatar";
    GameSketch {
        heading: "no_players=2",
        sprites,
        rules,
        ends,
        ..GameSketch::default()
    }
}

/// A world with helpers to play it and to inspect its sprites by type name.
struct TestWorld(SpriteWorld);

impl TestWorld {
    /// Plays one tick for each letter.
    fn play(&mut self, letters: &str) -> &mut Self {
        self.play_both(letters, &"N".repeat(letters.len()))
    }

    fn play_both(&mut self, first: &str, second: &str) -> &mut Self {
        for (first, second) in first.chars().zip(second.chars()) {
            let actions = [first, second].map(|letter| AvatarAction::from_letter(letter).unwrap());
            self.0.step(actions);
        }
        self
    }

    fn kind(&self, name: &str) -> SpriteKind {
        self.0
            .rules
            .kinds()
            .find(|&kind| self.0.rules[kind].name == name)
            .unwrap()
    }

    /// The positions of a type's living sprites, in pixels. A cell is 10 pixels wide.
    fn at(&self, name: &str) -> Vec<(i32, i32)> {
        self.0
            .living(self.kind(name))
            .map(|(_, sprite)| (sprite.rect.x, sprite.rect.y))
            .collect()
    }

    fn count(&self, name: &str) -> usize {
        self.at(name).len()
    }

    fn first(&self, name: &str) -> SpriteId {
        self.0.members(self.kind(name))[0]
    }

    fn facing(&self, name: &str) -> Vector {
        self.0[self.first(name)].facing
    }

    fn held(&self, resource: &str) -> i32 {
        self.0
            .resources_of(self.0.avatars[0])
            .get(resource)
            .copied()
            .unwrap_or(0)
    }

    fn health(&self) -> i32 {
        self.0[self.0.avatars[0]].health
    }

    fn score(&self) -> i64 {
        self.0.scores[0]
    }

    fn winners(&self) -> Option<[bool; 2]> {
        self.0.end.map(|end| end.winners)
    }
}
