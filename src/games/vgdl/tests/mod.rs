//! Tests on small games of our own, and the bench that they are built on.

mod bundled;
mod classes;
mod interactions;
mod language;
mod matches;
mod properties;
mod ticks;

use super::action::AvatarAction;
use super::cartridge::Cartridge;
use super::engine::{Id, World};
use super::files::Files;
use super::geometry::Vector;
use super::language::Source;
use super::rules::Kind;

fn files(game: &str, level: &str) -> Files {
    let source = |name: &str, text: &str| Source {
        name: name.into(),
        text: text.into(),
    };
    Files {
        game: source("game.txt", game),
        levels: vec![source("level.txt", level)],
    }
}

/// A game in short: `;` separates lines, and a type whose name is one letter is placed by that letter.
#[derive(Clone, Copy, Default)]
struct Sketch<'a> {
    heading: &'a str,
    sprites: &'a str,
    mapping: &'a str,
    rules: &'a str,
    ends: &'a str,
}

impl Sketch<'_> {
    /// `/` separates the rows of `level`.
    fn files(&self, level: &str) -> Files {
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
            "BasicGame square_size=10 {}\n SpriteSet\n{} LevelMapping\n{} InteractionSet\n{} TerminationSet\n{}",
            self.heading,
            lines(self.sprites),
            lines(&format!(". >; {letters} {}", self.mapping)),
            lines(self.rules),
            lines(self.ends),
        );
        files(&game, &level.replace('/', "\n"))
    }

    fn start(&self, level: &str) -> Lab {
        Lab(Cartridge::load(&self.files(level))
            .unwrap_or_else(|error| panic!("{error}"))
            .start(0, 1))
    }
}

fn lab(sprites: &str, rules: &str, level: &str) -> Lab {
    Sketch {
        sprites,
        rules,
        ..Sketch::default()
    }
    .start(level)
}

/// Two seats, placed by `a` and `b`.
fn duel<'a>(rules: &'a str, ends: &'a str) -> Sketch<'a> {
    let sprites = "x > Immovable; y > Immovable; a > MovingAvatar; b > MovingAvatar";
    Sketch {
        heading: "no_players=2",
        sprites,
        rules,
        ends,
        ..Sketch::default()
    }
}

struct Lab(World);

impl Lab {
    /// Plays one tick for each letter.
    fn play(&mut self, letters: &str) -> &mut Self {
        self.play_both(letters, &"N".repeat(letters.len()))
    }

    fn play_both(&mut self, first: &str, second: &str) -> &mut Self {
        for letters in first.chars().zip(second.chars()) {
            self.0.step(
                [letters.0, letters.1].map(|letter| AvatarAction::from_letter(letter).unwrap()),
            );
        }
        self
    }

    fn kind(&self, name: &str) -> Kind {
        self.0
            .rules
            .kinds()
            .find(|&kind| self.0.rules[kind].name == name)
            .unwrap()
    }

    /// The pixels of the living sprites of a type. A cell is 10 pixels wide.
    fn at(&self, name: &str) -> Vec<(i32, i32)> {
        self.0
            .living(self.kind(name))
            .map(|(_, sprite)| (sprite.rect.x, sprite.rect.y))
            .collect()
    }

    fn count(&self, name: &str) -> usize {
        self.at(name).len()
    }

    fn first(&self, name: &str) -> Id {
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
