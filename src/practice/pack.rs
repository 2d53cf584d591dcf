//! A pack: what students need of a tournament, and nothing of the organiser's own.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::bot::Files;
use crate::error::{Error, Result};
use crate::games::{Options, Registry};
use crate::input;
use crate::limits::Limits;
use crate::tournament::config::Config;
use crate::tournament::run;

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
    Some(if path.ends_with(FILE) { path.into() } else { path.join(FILE) }).filter(|file| file.is_file())
}

/// The game, its support files, and a tournament file that names them.
pub fn files(config: &Config, registry: &Registry) -> Result<Files> {
    let (loaded, mut files) = (&config.loaded, Files::default());
    let (game, mut rules) = match config.material.last().filter(|_| loaded.rules_program.is_some()) {
        Some(path) => {
            let folder = crate::referee::own::folder(path).unwrap_or_else(|| path.clone());
            let game = Files::of_submission(&folder, &|_| false)?;
            require_no_secrets(&game)?;
            require_no_entries(config, &folder)?;
            files.add_under(GAME, game);
            (GAME.into(), loaded.setup.rules.clone())
        }
        None => {
            files.add_under(
                GAME,
                loaded.setup.files.iter().map(|(name, text)| (name.clone(), text.clone().into())).collect(),
            );
            registry.rulebook(&loaded.setup.game)?.restate(&loaded.setup, GAME)
        }
    };
    rules.retain(|_, value| !value.is_null());
    files.add_under(SUPPORT, loaded.kit.overrides.clone());
    let support = Vec::from_iter(loaded.kit.overrides.paths().next().map(|_| SUPPORT.to_owned()));
    let seats = Some(config.stages[0].seats).filter(|&seats| seats > 2);
    let stage = seats.map(|seats| Stage { format: "round-robin", seats }).into_iter().collect();
    let written = toml::to_string(&Written { name: &config.name, game, support, rules, limits: &config.limits, stage });
    let written =
        written.map_err(|error| Error::input(format!("the game's options cannot be written as TOML: {error}")))?;
    files.insert(FILE.into(), format!("{HEADING}{written}").into());
    Ok(files)
}

fn apart(cause: String) -> Error {
    Error::input(cause).remedy("give the game a folder of its own, with nothing else in it")
}

/// Refuses to hand out a game's folder that has a tournament file or a run in it, and so perhaps a seed.
pub(super) fn require_no_secrets(game: &Files) -> Result<()> {
    let is_secret = |(path, bytes): &(&str, &[u8])| {
        let table = || input::decode(bytes).parse::<toml::Table>().ok();
        path.ends_with(run::LOCK)
            || (path.ends_with(".toml") && table().is_some_and(|it| it.contains_key("game") && it.contains_key("seed")))
    };
    game.iter().find(is_secret).map_or(Ok(()), |(path, _)| {
        Err(apart(format!("the game's folder holds {}, and with it a seed", path.trim_start_matches("src/"))))
    })
}

fn require_no_entries(config: &Config, folder: &Path) -> Result<()> {
    let (folder, entries) =
        (folder.canonicalize().unwrap_or_default(), config.entries().map(|it| it.all).unwrap_or_default());
    let is_private = |path: &&Path| {
        path.canonicalize().is_ok_and(|it| it.starts_with(&folder) && !it.starts_with(folder.join("starters")))
    };
    let private = entries.iter().filter_map(|entry| entry.source.path()).chain([config.path()]).find(is_private);
    private.map_or(Ok(()), |path| Err(apart(format!("the game's folder holds {}", path.display()))))
}
