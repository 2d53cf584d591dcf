//! A pack: what students need of a tournament, and nothing of the organiser's own.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::bot::Files;
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::{Options, Registry};
use crate::limits::Limits;
use crate::referee::{Venue, own};
use crate::tournament::config::Config;

/// A tournament file without bots, by which a folder is known to be a pack.
pub const FILE: &str = "pack.toml";
pub const HEADING: &str = "# `botbout pack` wrote this. It holds the contest's game and limits.\n";
const GAME: &str = "game";
const SUPPORT: &str = "support";

#[derive(Serialize)]
struct Written<'a> {
    name: &'a str,
    game: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    support: Vec<String>,
    rules: Options,
    limits: &'a Limits,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stage: Vec<Stage>,
}

/// Only its size of table is of use in practice.
#[derive(Serialize)]
struct Stage {
    format: &'static str,
    seats: usize,
}

/// The tournament file of the pack that `path` is, or is the file of.
pub fn file(path: &Path) -> Option<PathBuf> {
    Some(if path.ends_with(FILE) {
        path.into()
    } else {
        path.join(FILE)
    })
    .filter(|file| file.is_file())
}

/// What to do with the VGDL levels that a tournament file names by their path.
#[derive(Clone, Copy)]
pub enum NamedLevels {
    LeaveOut,
    HandOut,
}

#[derive(Default)]
pub struct Contents {
    pub files: Files,
    /// The game's files that stay with the organiser.
    pub left_out: Vec<String>,
}

/// The game, its support files, and a tournament file that names them.
pub fn contents(config: &Config, registry: &Registry, levels: NamedLevels) -> Result<Contents> {
    let loaded = &config.loaded;
    let mut files = Files::default();
    let mut left_out = Vec::new();
    let (game, mut rules) = match &loaded.folder {
        Some(folder) => {
            let mut game = Files::of_submission(folder.path(), &|_| false)?;
            left_out.extend(
                game.paths()
                    .filter(|path| own::is_private(path))
                    .map(String::from),
            );
            for path in &left_out {
                game.remove(path);
            }
            files.add_under(GAME, game);
            (GAME.into(), loaded.setup.rules.clone())
        }
        None => {
            let setup = match levels {
                NamedLevels::LeaveOut => config.public_setup(registry)?,
                NamedLevels::HandOut => loaded.setup.clone(),
            };
            let is_left_out = |text: &String| !setup.files.values().any(|public| public == text);
            left_out.extend(
                loaded
                    .setup
                    .files
                    .iter()
                    .filter(|(_, text)| is_left_out(text))
                    .map(|(name, _)| name.clone()),
            );
            files.add_under(
                GAME,
                setup
                    .files
                    .iter()
                    .map(|(name, text)| (name.clone(), text.clone().into()))
                    .collect(),
            );
            registry.rulebook(&setup.game)?.restate(&setup, GAME)
        }
    };
    rules.retain(|_, value| !value.is_null());
    files.add_under(SUPPORT, loaded.kit.overrides.clone());
    let support = Vec::from_iter(
        loaded
            .kit
            .overrides
            .paths()
            .next()
            .map(|_| SUPPORT.to_owned()),
    );
    let seats = Some(config.stages[0].seats).filter(|&seats| seats > 2);
    let stage = seats
        .map(|seats| Stage {
            format: "round-robin",
            seats,
        })
        .into_iter()
        .collect();
    let written = toml::to_string(&Written {
        name: &config.name,
        game,
        support,
        rules,
        limits: &config.limits,
        stage,
    });
    let written = written.map_err(|error| {
        Error::input(format!(
            "the game's options cannot be written as TOML: {error}"
        ))
    })?;
    files.insert(FILE.into(), format!("{HEADING}{written}").into());
    Ok(Contents { files, left_out })
}

/// Fails unless a match can start from the pack in `folder`, which lacks the private files of its game.
pub fn require_playable(folder: &Path, venue: &Venue) -> Result<()> {
    let loaded = Config::for_practice(&folder.join(FILE), venue, &|_| {})?.loaded;
    loaded
        .game
        .start(loaded.usual_seats(), Seed::from_text("pack"))
        .map(drop)
}
