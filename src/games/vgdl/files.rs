//! Finds the text of a game and of its levels: built into the binary, or on disk.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::language::{self, VgdlSource};
use super::limits;
use crate::error::{Error, IoContext, Result};
use crate::input;

struct BundledGame {
    name: &'static str,
    game: &'static str,
    levels: &'static [&'static str],
}

macro_rules! bundled {
    ($name:literal: $($level:literal)*) => {
        BundledGame {
            name: $name,
            game: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/vgdl/", $name, ".txt")),
            levels: &[$(include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"), "/games/vgdl/", $name, "_lvl", $level, ".txt"
            ))),*],
        }
    };
}

const BUNDLED: [BundledGame; 5] = [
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
    if !path.is_file() {
        return false;
    }
    let is_txt = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
    is_txt
        || input::read_file(path, limits::FILE)
            .is_ok_and(|text| language::starts_like_a_game(&text))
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

/// The text of a game and of its levels.
pub struct VgdlFiles {
    pub game: VgdlSource,
    pub levels: Vec<VgdlSource>,
}

/// Where a game's numbered levels are.
enum NumberedLevels {
    Bundled(&'static BundledGame),
    /// The files next to the game file, each with its level number.
    Beside(Vec<(usize, PathBuf)>),
}

impl NumberedLevels {
    fn numbers(&self) -> Vec<usize> {
        match self {
            Self::Bundled(game) => (0..game.levels.len()).collect(),
            Self::Beside(found) => found.iter().map(|(number, _)| *number).collect(),
        }
    }

    fn level(&self, number: usize) -> Result<VgdlSource> {
        let found = match self {
            Self::Bundled(game) => game
                .levels
                .get(number)
                .map(|text| built_in(&format!("{}_lvl{number}", game.name), text)),
            Self::Beside(files) => match files.iter().find(|(known, _)| *known == number) {
                Some((_, path)) => Some(read(path)?),
                None => None,
            },
        };
        let known = self.numbers().into_iter().map(|known| known.to_string());
        found.ok_or_else(|| Error::unknown("level", &number.to_string(), known))
    }

    /// Reads the levels that the `levels` option names. Paths are relative to `base`.
    fn chosen(&self, choice: LevelChoice, base: &Path) -> Result<Vec<VgdlSource>> {
        let names = match choice {
            LevelChoice::One(name) => vec![name],
            LevelChoice::Many(names) => names,
        };
        check_level_count(names.len())?;
        let level = |name| match name {
            LevelName::Number(number) => self.level(number),
            LevelName::Path(path) => read(&base.join(path)),
        };
        names.into_iter().map(level).collect()
    }
}

impl VgdlFiles {
    /// Finds a bundled game by name, or a game file by its path relative to `base`. Without a
    /// `choice`, all of its levels are loaded.
    pub fn find(game: &str, choice: Option<LevelChoice>, base: &Path) -> Result<Self> {
        let (game, numbered) = match BUNDLED.iter().find(|bundled| bundled.name == game) {
            Some(bundled) => (
                built_in(bundled.name, bundled.game),
                NumberedLevels::Bundled(bundled),
            ),
            None => (
                read(&base.join(game))?,
                NumberedLevels::Beside(levels_beside(&base.join(game))?),
            ),
        };
        let Some(choice) = choice else {
            return Self::with_all_levels(game, &numbered);
        };
        let levels = numbered
            .chosen(choice, base)
            .map_err(|error| error.at_key("levels"))?;
        Ok(Self { game, levels })
    }

    /// Reads the game at `path` and the levels next to it, if there are any.
    pub fn at(path: &Path) -> Result<Self> {
        Self::with_all_levels(read(path)?, &NumberedLevels::Beside(levels_beside(path)?))
    }

    fn with_all_levels(game: VgdlSource, numbered: &NumberedLevels) -> Result<Self> {
        let numbers = numbered.numbers();
        check_level_count(numbers.len().max(1))?;
        let levels = numbers
            .into_iter()
            .map(|number| numbered.level(number))
            .collect::<Result<_>>()?;
        Ok(Self { game, levels })
    }

    /// The game's file name without its directory and extension.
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
    let remedy = format!(
        "list from 1 to {} of them as `levels` under [rules]",
        limits::LEVELS
    );
    Err(Error::input(format!("a game cannot have {count} levels")).remedy(remedy))
}

fn built_in(name: &str, text: &str) -> VgdlSource {
    // Decoding normalises line endings, which a Git checkout may have changed.
    VgdlSource {
        name: format!("{name}.txt"),
        text: input::decode(text.as_bytes()),
    }
}

pub fn read(path: &Path) -> Result<VgdlSource> {
    Ok(VgdlSource {
        name: path.display().to_string(),
        text: input::read_file(path, limits::FILE)?,
    })
}

/// The files `GAME_lvlN.txt` in the game's directory, sorted by number.
fn levels_beside(game: &Path) -> Result<Vec<(usize, PathBuf)>> {
    let folder = game
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let prefix = format!(
        "{}_lvl",
        game.file_stem().unwrap_or_default().to_string_lossy()
    );
    let level_number = |name: &str| {
        let rest = name.strip_prefix(&prefix)?.to_lowercase();
        rest.strip_suffix(".txt")?.parse::<usize>().ok()
    };

    let mut found = Vec::new();
    for entry in folder.read_dir().doing("list", folder)? {
        let name = entry.doing("list", folder)?.file_name();
        if let Some(number) = name.to_str().and_then(level_number) {
            found.push((number, game.with_file_name(&name)));
        }
    }
    found.sort();
    Ok(found)
}
