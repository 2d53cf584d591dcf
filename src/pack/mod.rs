//! A pack: the parts of a tournament that students need, without the organiser's private files.

mod manual;
mod markdown;
mod readings;
mod readme;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::bot::{Files, Requirement};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::Options;
use crate::limits::Limits;
use crate::referee::{Venue, custom};
use crate::tournament::config::Config;
use crate::tournament::stage::{Scoring, Stage};

/// A tournament file without bots. Its presence marks a folder as a pack.
pub const FILE: &str = "pack.toml";
pub const HEADING: &str = "# `botbout pack` wrote this. It holds the contest's game and limits.\n";
pub const WHEELS: &str = "wheels";
const README: &str = "README.md";
const REQUIREMENTS: &str = "requirements.txt";
/// A framework's own description of an adapter's game.
const FRAMEWORK_RULES: &str = "RULES.txt";
const KITS: &str = "kits";
const GAME: &str = "game";
const SUPPORT: &str = "support";

/// The content of [`FILE`].
#[derive(Serialize)]
struct PackFile<'a> {
    name: &'a str,
    game: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    support: Vec<String>,
    rules: Options,
    limits: &'a Limits,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stage: Vec<PackStage>,
}

/// Practice uses only a stage's table size and points. Its `rules` and `setups` stay secret.
#[derive(Serialize)]
struct PackStage {
    format: &'static str,
    seats: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Scoring>,
}

impl PackStage {
    /// `None` if the default stage will do.
    fn of(first: &Stage) -> Option<Self> {
        let points = first.scoring.is_by_score().then_some(first.scoring);
        (first.seats > 2 || points.is_some()).then_some(Self {
            format: if first.is_solo() {
                "solo"
            } else {
                "round-robin"
            },
            seats: first.seats,
            points,
        })
    }
}

/// The pack's tournament file, if `path` is a pack or that file itself.
pub fn file(path: &Path) -> Option<PathBuf> {
    let file = if path.ends_with(FILE) {
        path.into()
    } else {
        path.join(FILE)
    };
    file.is_file().then_some(file)
}

/// What to do with the VGDL levels that a tournament file names by their path.
#[derive(Clone, Copy)]
pub enum NamedLevels {
    LeaveOut,
    HandOut,
}

#[derive(Default)]
pub struct PackContents {
    pub files: Files,
    /// The game's files that stay with the organiser.
    pub left_out: Vec<String>,
}

/// Collects the game, its support files, and a tournament file that refers to them.
pub fn contents(config: &Config, venue: &Venue, levels: NamedLevels) -> Result<PackContents> {
    let registry = &venue.registry;
    let loaded = &config.loaded;
    let mut files = Files::default();
    let mut left_out = Vec::new();
    let (game, mut rules) = match loaded.source_files()? {
        Some(mut game) => {
            left_out.extend(
                game.paths()
                    .filter(|path| custom::is_private(path))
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
            for (name, text) in &loaded.setup.files {
                if is_left_out(text) {
                    left_out.push(name.clone());
                }
            }
            let public = setup
                .files
                .iter()
                .map(|(name, text)| (name.clone(), text.clone().into()));
            files.add_under(GAME, public.collect());
            registry.rulebook(&setup.game)?.restate(&setup, GAME)
        }
    };
    rules.retain(|_, value| !value.is_null());

    files.add_under(SUPPORT, loaded.kit.overrides.clone());
    let mut support = Vec::new();
    if loaded.kit.overrides.paths().next().is_some() {
        support.push(SUPPORT.to_owned());
    }
    let stage = Vec::from_iter(PackStage::of(&config.stages[0]));

    let written = toml::to_string(&PackFile {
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
    add_dependencies(&mut files, config, venue)?;
    Ok(PackContents { files, left_out })
}

pub fn kit_folder(language: &str) -> String {
    format!("{KITS}/{language}")
}

/// Adds the manual and the README to a `pack` that has all its other files.
pub fn add_guides(pack: &mut Files, config: &Config) -> Result<()> {
    manual::add_to(pack, &config.loaded);
    let readme = readme::render(config, pack)?;
    pack.insert(README.into(), readme.into());
    Ok(())
}

/// Adds the game's Python packages, at the organiser's versions, and a framework's description of
/// its game.
fn add_dependencies(pack: &mut Files, config: &Config, venue: &Venue) -> Result<()> {
    let loaded = &config.loaded;
    let mut lines = Vec::new();
    for requirement in &loaded.requirements {
        lines.push(requirement.pinned_to(&loaded.packages[requirement.name()]));
    }
    if let Some(game) = &loaded.adapter
        && let Some(explanation) = game.explanation(&*venue.runner(&config.runtimes)?)?
    {
        pack.insert(FRAMEWORK_RULES.into(), (explanation.rules + "\n").into());
        for (name, version) in &explanation.packages {
            if !loaded.packages.contains_key(name) {
                lines.push(Requirement::parse(name)?.pinned_to(version));
            }
        }
    }
    if !lines.is_empty() {
        pack.insert(REQUIREMENTS.into(), (lines.join("\n") + "\n").into());
    }
    Ok(())
}

/// Checks that a match can start from the pack in `folder`, without the game's private files.
pub fn require_playable(folder: &Path, venue: &Venue) -> Result<()> {
    let loaded = Config::for_practice(&folder.join(FILE), venue, &|_| {})?.loaded;
    loaded
        .game
        .start(loaded.usual_seats(), Seed::from_text("pack"))?;
    Ok(())
}
