//! Custom games. Each is a folder with a manifest, schemas, and a rules program in any language.

mod adapter;
mod child;
mod driving;
mod for_simulator;
mod game;
mod layout;
mod manifest;
mod named_paths;
mod outline;
mod picture;
mod play;
mod position;
mod process;
mod public;
mod rules_sandbox;
mod shapes;
mod simulation;
pub mod supplied;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use game::CustomGame;
use manifest::GameManifest;
use process::RulesSource;

use super::LoadedGame;
use crate::bot::{Bot, BotRunner, BotSource, Entry, Files, Intake, Kit};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::{Options, Setup};

pub use adapter::{Adapter, AdapterGame, ArgumentKind};
pub use for_simulator::SimulatorRules;
pub use layout::GameFolder;
pub use manifest::MANIFEST;
pub use named_paths::EventPart;
pub use outline::GameOutline;
pub use public::{event_files, is_private};

const KIT: &str = "kit";
const STARTERS: &str = "starters";
/// The folder that only the rules of a real match may read.
pub const PRIVATE: &str = "private";

/// The game's folder, if `path` is such a folder or its manifest.
pub fn folder(path: &Path) -> Option<PathBuf> {
    let folder = if path.ends_with(MANIFEST) {
        path.parent()?
    } else {
        path
    };
    if !folder.join(MANIFEST).is_file() {
        return None;
    }
    Some(Path::new(".").join(folder).components().collect())
}

/// The name of the game in `folder`.
pub fn name(folder: &Path) -> Option<String> {
    let document = Document::read(&folder.join(MANIFEST)).ok()?;
    let manifest: GameManifest = document.parse().ok()?;
    Some(manifest.name)
}

/// Loads the game in `folder`, unless the folder also holds a tournament.
pub fn load(folder: GameFolder, options: &Options, runner: Arc<BotRunner>) -> Result<LoadedGame> {
    folder.require_no_event()?;
    let frozen = freeze(folder.path(), &runner)?;
    let loaded = open(frozen, options, runner)?;
    Ok(LoadedGame {
        folder: Some(folder),
        ..loaded
    })
}

/// Loads one of an adapter's games, unless its engine's folder also holds a tournament.
pub fn load_adapted(
    game: AdapterGame,
    options: &Options,
    runner: Arc<BotRunner>,
) -> Result<LoadedGame> {
    let folder = game.engine_folder();
    if let Some(folder) = &folder {
        folder.require_no_event()?;
    }
    let loaded = open(game.freeze(&runner)?, options, runner)?;
    Ok(LoadedGame {
        folder,
        adapter: Some(game),
        ..loaded
    })
}

/// Imports a game's folder like a submission, and compiles its rules program if necessary.
pub fn freeze(folder: &Path, runner: &BotRunner) -> Result<Bot> {
    let files = Files::of_submission(folder, &|_| false).map_err(|error| error.in_file(folder))?;
    freeze_files(files, folder, runner)
}

/// Freezes a game's `files`. Errors place them in `folder`.
fn freeze_files(files: Files, folder: &Path, runner: &BotRunner) -> Result<Bot> {
    let (document, manifest) = GameManifest::read(&files, folder)?;
    manifest.compile_phases(&files, &document)?;
    let source =
        rules_submission(&manifest, folder).map_err(|error| document.place(error, "rules"))?;

    // The bots' files stay out of the build. So do the private files, since bots get its output.
    let (unbuilt, for_rules): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|(path, _)| is_for_bots(path) || is_private(path));
    let no_kit = Kit::default();
    let built =
        Intake::without_game(runner, &no_kit).take_files(&source, &for_rules.into_iter().collect());
    let key = if manifest.rules.is_some() {
        "rules"
    } else {
        "command"
    };
    let built = built.map_err(|error| document.place(error.about("the rules program"), key))?;

    let mut frozen = built.files()?;
    frozen.add_under("src", unbuilt.into_iter().collect());
    Bot::of_files(&frozen, &runner.launcher)
}

/// The rules program, described like a bot.
fn rules_submission(manifest: &GameManifest, folder: &Path) -> Result<BotSource> {
    match (&manifest.rules, &manifest.command) {
        (Some(entry), None) if is_private(entry) => Err(Error::input(format!(
            "the rules program cannot be in {PRIVATE}/, since students need it"
        ))
        .remedy(format!(
            "move it out, and have it read its secrets from {PRIVATE}/"
        ))),
        (Some(entry), None) => Ok(BotSource::Submission {
            path: folder.into(),
            entry: Some(entry.clone()),
            args: Vec::new(),
        }),
        (None, Some(words)) => Ok(BotSource::Command {
            words: words.clone(),
            path: None,
            base: folder.into(),
        }),
        _ => Err(Error::input("a game needs either `rules` or `command`")
            .remedy("name its program, as in rules = \"rules.py\"")),
    }
}

fn is_for_bots(path: &str) -> bool {
    matches!(path.split('/').next(), Some(KIT | STARTERS))
}

/// Builds the game from its `frozen` folder.
pub fn open(frozen: Bot, options: &Options, runner: Arc<BotRunner>) -> Result<LoadedGame> {
    let frozen_files = frozen.files()?;
    let mut files = frozen_files.under("src");
    // Supplied files stay out of the game's hash, so that records outlive a new version of them.
    let needs_rules_kit = supplied::for_rules(&files).paths().next().is_some();
    let runnable = if needs_rules_kit {
        Bot::of_files(&supplied::with_rules_kit(frozen_files), &runner.launcher)?
    } else {
        frozen.clone()
    };
    files.add_under(KIT, supplied::for_bots(&files));

    let (document, manifest) = GameManifest::read(&files, Path::new(""))?;
    let requirements = manifest.requirements()?;
    let packages = runner.require_packages(&requirements)?;
    let starters = starters(&files, &frozen);
    let mut kit = Kit::of_custom_game(&manifest.name, &files.under(KIT), starters);
    let mut driver = None;
    if let Some(patterns) = manifest.submission_patterns()? {
        let engine = driving::engine_files(&files, &manifest);
        let staged = driving::stage_driver(&engine, &manifest, &requirements, &runner);
        driver = Some(Arc::new(
            staged.map_err(|error| document.place(error, "driver"))?,
        ));
        kit = kit.with_driver(patterns, engine);
    }

    for name in &manifest.rules_runtimes {
        runner.require_runtime(name)?;
    }
    let source = RulesSource::Frozen(manifest.frozen_rules(runnable, runner));
    let game = CustomGame::new(&files, options, source)?;
    Ok(LoadedGame {
        rules_program: Some(frozen),
        launch: manifest.launch(),
        ranks_by_score: manifest.rank_by_score,
        default_limits: manifest.default_limits(&document)?,
        driver,
        requirements,
        packages,
        ..LoadedGame::new(
            Setup::new(&manifest.name, 1, &game.rules.options)?,
            Box::new(game),
            kit,
        )
    })
}

/// One entry for each file or folder in the game's `starters/`.
fn starters(files: &Files, frozen: &Bot) -> Vec<Entry> {
    let starter_files = files.under(STARTERS);
    let top_level = starter_files
        .paths()
        .filter_map(|path| path.split('/').next());
    let mut names: Vec<&str> = top_level.collect();
    names.dedup();
    let entry = |name: &str| Entry::of_path(&frozen.source_file(&format!("{STARTERS}/{name}")));
    names.into_iter().map(entry).collect()
}
