//! Finds the text of a game and of its levels: built into the binary, or on disk.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::language::{self, Source};
use super::limits;
use crate::error::{Error, IoContext, Result};
use crate::input;

struct Bundled {
    name: &'static str,
    game: &'static str,
    levels: &'static [&'static str],
}

macro_rules! bundled {
    ($name:literal: $($level:literal)*) => {
        Bundled {
            name: $name,
            game: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/vgdl/", $name, ".txt")),
            levels: &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/vgdl/", $name, "_lvl", $level, ".txt"))),*],
        }
    };
}

const BUNDLED: [Bundled; 5] = [
    bundled!("gemrush": 0 1 2),
    bundled!("turf": 0 1 2),
    bundled!("beacon": 0 1 2),
    bundled!("vault": 0 1 2),
    bundled!("orchard": 0 1 2),
];

pub fn bundled_names() -> Vec<&'static str> {
    BUNDLED.iter().map(|game| game.name).collect()
}

/// Whether `path` is a file that ends in `.txt` or starts like a game.
pub fn is_game(path: &Path) -> bool {
    path.is_file()
        && (path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
            || input::read_file(path, limits::FILE)
                .is_ok_and(|text| language::starts_like_a_game(&text)))
}

/// The `levels` option.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`levels` is a list of level numbers or paths, such as [0, 2] or [\"maze.txt\"]"
)]
pub enum LevelChoice {
    One(LevelName),
    Many(Vec<LevelName>),
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum LevelName {
    /// The N of `GAME_lvlN.txt`.
    Number(usize),
    Path(PathBuf),
}

pub struct Files {
    pub game: Source,
    pub levels: Vec<Source>,
}

/// Where a game's numbered levels are.
enum Shelf {
    Bundled(&'static Bundled),
    Beside(Vec<(usize, PathBuf)>),
}

impl Shelf {
    fn numbers(&self) -> Vec<usize> {
        match self {
            Self::Bundled(game) => (0..game.levels.len()).collect(),
            Self::Beside(found) => found.iter().map(|(number, _)| *number).collect(),
        }
    }

    fn level(&self, number: usize) -> Result<Source> {
        let found = match self {
            Self::Bundled(game) => game
                .levels
                .get(number)
                .map(|text| built_in(&format!("{}_lvl{number}", game.name), text)),
            Self::Beside(found) => found
                .iter()
                .find(|it| it.0 == number)
                .map(|it| read(&it.1))
                .transpose()?,
        };
        let known = self.numbers().into_iter().map(|it| it.to_string());
        found.ok_or_else(|| Error::unknown("level", &number.to_string(), known))
    }
}

impl Files {
    /// A bundled game, or the one at a path from `base`, with the chosen levels or else all.
    pub fn find(game: &str, choice: Option<LevelChoice>, base: &Path) -> Result<Self> {
        let (game, shelf) = match BUNDLED.iter().find(|bundled| bundled.name == game) {
            Some(bundled) => (
                built_in(bundled.name, bundled.game),
                Shelf::Bundled(bundled),
            ),
            None => (
                read(&base.join(game))?,
                Shelf::Beside(levels_beside(&base.join(game))?),
            ),
        };
        let Some(choice) = choice else {
            return Self::with_all_levels(game, &shelf);
        };
        let names = match choice {
            LevelChoice::One(name) => vec![name],
            LevelChoice::Many(names) => names,
        };
        let level = |name| match name {
            LevelName::Number(number) => shelf.level(number),
            LevelName::Path(path) => read(&base.join(path)),
        };
        let levels =
            check_level_count(names.len()).and_then(|()| names.into_iter().map(level).collect());
        Ok(Self {
            game,
            levels: levels.map_err(|error| error.at_key("levels"))?,
        })
    }

    /// The game at `path` with the levels beside it, of which there may be none.
    pub fn at(path: &Path) -> Result<Self> {
        Self::with_all_levels(read(path)?, &Shelf::Beside(levels_beside(path)?))
    }

    fn with_all_levels(game: Source, shelf: &Shelf) -> Result<Self> {
        let numbers = shelf.numbers();
        check_level_count(numbers.len().max(1))?;
        Ok(Self {
            game,
            levels: numbers
                .into_iter()
                .map(|number| shelf.level(number))
                .collect::<Result<_>>()?,
        })
    }

    /// The game's file name without its folder and ending.
    pub fn title(&self) -> String {
        Path::new(&self.game.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }
}

pub fn check_level_count(count: usize) -> Result<()> {
    if (1..=limits::LEVELS).contains(&count) {
        return Ok(());
    }
    Err(
        Error::input(format!("a game cannot have {count} levels")).remedy(format!(
            "list from 1 to {} of them as `levels` under [rules]",
            limits::LEVELS
        )),
    )
}

fn built_in(name: &str, text: &str) -> Source {
    // A checkout may have changed the line ends.
    Source {
        name: format!("{name}.txt"),
        text: input::decode(text.as_bytes()),
    }
}

pub fn read(path: &Path) -> Result<Source> {
    Ok(Source {
        name: path.display().to_string(),
        text: input::read_file(path, limits::FILE)?,
    })
}

/// The files `GAME_lvlN.txt` in the game's folder, by number.
fn levels_beside(game: &Path) -> Result<Vec<(usize, PathBuf)>> {
    let folder = game
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let prefix = format!(
        "{}_lvl",
        game.file_stem().unwrap_or_default().to_string_lossy()
    );
    let mut found = Vec::new();
    for entry in folder.read_dir().doing("list", folder)? {
        let name = entry.doing("list", folder)?.file_name();
        let number = |name: &str| {
            name.strip_prefix(&prefix)?
                .to_lowercase()
                .strip_suffix(".txt")?
                .parse()
                .ok()
        };
        found.extend(
            name.to_str()
                .and_then(number)
                .map(|number| (number, game.with_file_name(&name))),
        );
    }
    found.sort();
    Ok(found)
}
