//! An organiser's own game: a folder with a manifest, schemas, and a rules program in any language.

mod dialogue;
mod layout;
mod lent;
mod picture;
mod position;
mod public;
mod rules;
mod shapes;
mod simulation;
pub mod supplied;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::LoadedGame;
use crate::bot::{Bot, BotRunner, Entry, Files, Intake, Kit, Source};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{MOST_SEATS, Options, Phase, Setup};
use crate::input;
use crate::limits::LaunchPer;

pub use layout::{EventPart, GameFolder};
pub use lent::{Lent, lend, open_lent};
pub use public::{event_files, is_private};

pub const MANIFEST: &str = "game.toml";
const KIT: &str = "kit";
const STARTERS: &str = "starters";
/// What only the rules of a real match may read.
pub const PRIVATE: &str = "private";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    name: String,
    /// The rules program's file, taken in like a bot's.
    rules: Option<String>,
    command: Option<Vec<String>>,
    #[serde(default = "two")]
    seats: usize,
    min_seats: Option<usize>,
    #[serde(default)]
    options: Options,
    /// Whether bots are sent text, and not JSON.
    #[serde(default)]
    text: bool,
    launch: Option<LaunchPer>,
    #[serde(default, rename = "phase")]
    phases: Vec<PhaseFiles>,
}

fn two() -> usize {
    2
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PhaseFiles {
    name: String,
    state_schema: String,
    move_schema: String,
}

/// The game folder that `path` is, or whose manifest it is.
pub fn folder(path: &Path) -> Option<PathBuf> {
    let folder = if path.ends_with(MANIFEST) {
        path.parent()?
    } else {
        path
    };
    folder
        .join(MANIFEST)
        .is_file()
        .then(|| Path::new(".").join(folder).components().collect())
}

/// The name of the game in `folder`.
pub fn name(folder: &Path) -> Option<String> {
    Some(
        Document::read(&folder.join(MANIFEST))
            .ok()?
            .parse::<Manifest>()
            .ok()?
            .name,
    )
}

/// Loads the game in `folder`, unless that also holds a tournament.
pub fn load(folder: GameFolder, options: &Options, runner: Arc<BotRunner>) -> Result<LoadedGame> {
    folder.require_no_event()?;
    let program = freeze(folder.path(), &runner)?;
    let loaded = open(program, options, runner)?;
    Ok(LoadedGame {
        folder: Some(folder),
        ..loaded
    })
}

/// Takes in a game's folder like a bot's, compiling its rules program if need be.
pub fn freeze(folder: &Path, runner: &BotRunner) -> Result<Bot> {
    let files = Files::of_submission(folder, &|_| false).map_err(|error| error.in_file(folder))?;
    let (document, manifest) = read_manifest(&files, folder)?;
    phases(&manifest, &files, &document)?;
    let (source, key) = match (manifest.rules, manifest.command) {
        (Some(entry), None) if is_private(&entry) => {
            let error = Error::input(format!(
                "the rules program cannot lie in {PRIVATE}/, since students need it"
            ))
            .remedy(format!(
                "move it out, and have it read its secrets from {PRIVATE}/"
            ));
            return Err(document.place(error, "rules"));
        }
        (Some(entry), None) => (
            Source::Submission {
                path: folder.into(),
                entry: Some(entry),
                args: Vec::new(),
            },
            "rules",
        ),
        (None, Some(words)) => (
            Source::Command {
                words,
                path: None,
                base: folder.into(),
            },
            "command",
        ),
        _ => {
            return Err(document.place(
                Error::input("a game needs either `rules` or `command`")
                    .remedy("name its program, as in rules = \"rules.py\""),
                "rules",
            ));
        }
    };
    // The bots' files stay out of the rules program's build. So do the private ones, since bots get what it makes.
    let is_for_bots = |path: &str| {
        [KIT, STARTERS]
            .iter()
            .any(|part| path.split('/').next() == Some(part))
    };
    let (unbuilt, for_rules): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|(path, _)| is_for_bots(path) || is_private(path));
    let program = Intake::without_game(runner, &Kit::default())
        .take_files(&source, &for_rules.into_iter().collect());
    let mut frozen = program
        .map_err(|error| document.place(error.about("the rules program"), key))?
        .files()?;
    frozen.add_under("src", unbuilt.into_iter().collect());
    Bot::of_files(&frozen, &runner.launcher)
}

/// Builds the game from its frozen folder.
pub fn open(program: Bot, options: &Options, runner: Arc<BotRunner>) -> Result<LoadedGame> {
    let frozen = program.files()?;
    let mut files = frozen.under("src");
    // What is supplied stays out of the game's hash, so that records outlive a new version of it.
    let is_whole = supplied::for_rules(&files).paths().next().is_none();
    let running = if is_whole {
        program.clone()
    } else {
        Bot::of_files(&equipped(frozen), &runner.launcher)?
    };
    files.add_under(KIT, supplied::for_bots(&files));
    let (game, manifest) = read_rules(&files, options, dialogue::Source::Frozen(runner, running))?;
    Ok(LoadedGame {
        setup: Setup::new(&manifest.name, 1, &game.rules.options)?,
        game: Box::new(game),
        kit: kit(&manifest.name, &files, &program),
        rules_program: Some(program),
        folder: None,
        misplaced: Vec::new(),
        is_text: manifest.text,
        launch: manifest
            .launch
            .or(manifest.text.then_some(LaunchPer::Match)),
    })
}

/// A frozen game with the rules kit that it lacks.
fn equipped(mut frozen: Files) -> Files {
    frozen.add_under("kit", supplied::for_rules(&frozen.under("src")));
    frozen
}

fn read_rules(
    files: &Files,
    options: &Options,
    source: dialogue::Source,
) -> Result<(rules::OwnGame, Manifest)> {
    let (document, manifest) = read_manifest(files, Path::new(""))?;
    if let Some(unknown) = options
        .keys()
        .find(|key| !manifest.options.contains_key(*key))
    {
        return Err(Error::unknown("option", unknown, manifest.options.keys()).at_key(unknown));
    }
    let rules = rules::Rules {
        source,
        seats: manifest.min_seats.unwrap_or(manifest.seats)..=manifest.seats,
        phases: phases(&manifest, files, &document)?,
        options: manifest
            .options
            .clone()
            .into_iter()
            .chain(options.clone())
            .collect(),
        is_text: manifest.text,
        idle: Default::default(),
    };
    Ok((
        rules::OwnGame {
            rules: Arc::new(rules),
            live: Default::default(),
        },
        manifest,
    ))
}

fn read_manifest(files: &Files, folder: &Path) -> Result<(Document, Manifest)> {
    let document = Document::new(
        &folder.join(MANIFEST),
        input::decode(files.get(MANIFEST).unwrap_or_default()),
    );
    let manifest: Manifest = document.parse()?;
    let plain_name = !manifest.name.is_empty()
        && manifest
            .name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let mistakes = [
        (
            !plain_name,
            "name",
            "a game's name is made of letters, digits, - and _",
            "write it like \"connect-four\"",
        ),
        (
            !(1..=MOST_SEATS).contains(&manifest.seats),
            "seats",
            &format!("a game has 1 to {MOST_SEATS} seats"),
            &format!("choose a number from 1 to {MOST_SEATS}"),
        ),
        (
            manifest
                .min_seats
                .is_some_and(|it| !(1..=manifest.seats).contains(&it)),
            "min_seats",
            "min_seats is not from 1 to seats",
            "lower it, or leave it out",
        ),
        (
            manifest.phases.is_empty() && !manifest.text,
            "phase",
            "a game needs a phase",
            "add a [[phase]] table with name, state_schema and move_schema; a game with text = true needs none",
        ),
    ];
    match mistakes.into_iter().find(|(made, ..)| *made) {
        Some((_, key, cause, remedy)) => {
            Err(document.place(Error::input(cause).remedy(remedy), key))
        }
        None => Ok((document, manifest)),
    }
}

fn phases(manifest: &Manifest, files: &Files, document: &Document) -> Result<Vec<Phase>> {
    let phase = |(index, named): (usize, &PhaseFiles)| {
        let read = |path: &str, key: &str| {
            let schema = files.get(path.trim_start_matches("./")).map(input::decode);
            schema.ok_or_else(|| Error::unknown("file", path, files.paths()).at_key(key))
        };
        let phase = read(&named.state_schema, "state_schema").and_then(|state| {
            Phase::new(
                &named.name,
                &state,
                &read(&named.move_schema, "move_schema")?,
            )
        });
        phase.map_err(|error| document.place(error, &format!("phase.{index}")))
    };
    if manifest.phases.is_empty() {
        return Ok(vec![
            Phase::new("move", "{}", "{}")?.with_prompt("a move as the rules write it"),
        ]);
    }
    manifest.phases.iter().enumerate().map(phase).collect()
}

fn kit(name: &str, files: &Files, program: &Bot) -> Kit {
    let mut starters: Vec<String> = files
        .under(STARTERS)
        .paths()
        .filter_map(|path| path.split('/').next().map(String::from))
        .collect();
    starters.dedup();
    let starters = starters
        .iter()
        .map(|file| Entry::of_path(&program.source_file(&format!("{STARTERS}/{file}"))));
    Kit::of_own_game(name, &files.under(KIT), starters.collect())
}
