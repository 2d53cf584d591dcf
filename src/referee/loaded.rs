//! A game that is ready to be played, whether it is built in or custom.

use std::path::Path;
use std::sync::Arc;

use super::Venue;
use super::custom::{self, AdapterGame, EventPart, GameFolder};
use crate::bot::{Bot, BotRunner, Driver, Files, Kit, PackageVersions, Requirement};
use crate::error::{Error, Result};
use crate::games::{Game, Options, Setup};
use crate::limits::{LaunchPer, Limits};
use crate::record::CustomGameRef;

/// The hashes that the examples in `games/` had in release 0.2.0. An upgrade replaces those
/// folders, but their rules have changed only in how they are drawn and written.
const EARLIER_EXAMPLES: [&str; 3] = [
    // chess
    "fbb9a3f46020d75e7b817d989682b14529f741541951b8d56444f591024cfd3c",
    // connect-four
    "2aaf6b4f485dcf580c1556fe1741cae0b7b344697518fafc256d8db757a65e74",
    // tron
    "64bb44451e8448f84e463ecc64b5383f80ce655c3aceb659f40186d3f26bacb2",
];

pub struct LoadedGame {
    pub setup: Setup,
    pub game: Box<dyn Game>,
    pub kit: Kit,
    /// The frozen folder of a custom game.
    pub rules_program: Option<Bot>,
    /// The folder that it was frozen from, unless it came from a run or a record.
    /// With an adapter, it is the organiser's engine.
    pub folder: Option<GameFolder>,
    /// The adapter that assembled it, unless it came from a run or a record.
    pub adapter: Option<AdapterGame>,
    /// Files in the game's folder that a run has identified as its submissions. No bot may get them.
    pub misplaced: Vec<String>,
    /// How often bots are launched, unless the limits say otherwise.
    pub launch: Option<LaunchPer>,
    /// Whether its scores say more than its places, so that they are counted by default.
    pub ranks_by_score: bool,
    /// The keys under `[limits]` for which the game has its own defaults.
    pub default_limits: toml::Table,
    pub driver: Option<Arc<Driver>>,
    /// The Python packages that the game requires.
    pub requirements: Vec<Requirement>,
    /// Their versions on this machine.
    pub packages: PackageVersions,
    /// The same game under the setups of a tournament's stages.
    pub other_setups: Vec<Self>,
}

/// Provides the runner for a rules program. It is called only for a custom game, so that built-in
/// games need no sandbox.
pub type RunnerSource<'a> = &'a dyn Fn() -> Result<Arc<BotRunner>>;

impl LoadedGame {
    /// A game with none of a custom game's features.
    pub fn new(setup: Setup, game: Box<dyn Game>, kit: Kit) -> Self {
        Self {
            setup,
            game,
            kit,
            rules_program: None,
            folder: None,
            adapter: None,
            misplaced: Vec::new(),
            launch: None,
            ranks_by_score: false,
            default_limits: toml::Table::new(),
            driver: None,
            requirements: Vec::new(),
            packages: PackageVersions::new(),
            other_setups: Vec::new(),
        }
    }

    /// The game that a user named, with paths relative to `base`.
    pub fn open(
        venue: &Venue,
        word: &str,
        options: &Options,
        base: &Path,
        runner: RunnerSource<'_>,
    ) -> Result<Self> {
        if let Some(game) = AdapterGame::parse(word, base) {
            return custom::load_adapted(game, options, runner()?);
        }
        if let Some(folder) = Self::custom_folder(venue, word, base) {
            return custom::load(folder, options, runner()?);
        }
        let setup = venue.registry.setup(word, options, base);
        let setup = setup.map_err(|error| AdapterGame::explain_unknown(word, base, error))?;
        Self::built_in(venue, setup)
    }

    /// The folder of the game that a user named, if it is a custom game or an adapter's engine.
    pub fn custom_folder(venue: &Venue, word: &str, base: &Path) -> Option<GameFolder> {
        if let Some(game) = AdapterGame::parse(word, base) {
            return game.engine_folder();
        }
        let mut built_in = venue
            .registry
            .rulebooks()
            .flat_map(|rulebook| rulebook.games());
        if built_in.any(|name| name.eq_ignore_ascii_case(word)) {
            return None;
        }
        custom::folder(&base.join(word)).map(|folder| GameFolder::new(&folder))
    }

    /// Refuses a `path` that is inside a custom game's folder.
    pub fn require_outside(&self, path: &Path, part: EventPart) -> Result<()> {
        match &self.folder {
            // A student practises with a repository that holds both the engine and the bot.
            Some(_) if self.adapter.is_some() && part == EventPart::Bot => Ok(()),
            Some(folder) => folder.require_outside(path, part),
            None => Ok(()),
        }
    }

    /// A name for a custom game that works from any folder.
    pub fn source(&self) -> Option<String> {
        if let Some(game) = &self.adapter {
            return Some(game.absolute_word());
        }
        let path = std::path::absolute(self.folder.as_ref()?.path()).ok()?;
        Some(path.display().to_string())
    }

    /// The files of a custom game, as a folder from which it can be loaded again.
    pub fn source_files(&self) -> Result<Option<Files>> {
        match (&self.adapter, &self.rules_program, &self.folder) {
            (Some(_), Some(frozen), _) => Ok(Some(frozen.files()?.under("src"))),
            (_, _, Some(folder)) => Files::of_submission(folder.path(), &|_| false).map(Some),
            _ => Ok(None),
        }
    }

    pub fn built_in(venue: &Venue, setup: Setup) -> Result<Self> {
        let rulebook = venue.registry.rulebook(&setup.game)?;
        let game = rulebook.load(&setup)?;
        Ok(Self::new(setup, game, Kit::of(rulebook)))
    }

    /// The game of a run or a record. A custom game is taken from `frozen`, or else from the path
    /// that the record names.
    pub fn reopen(
        venue: &Venue,
        setup: &Setup,
        own_game: Option<&CustomGameRef>,
        frozen: Option<Files>,
        runner: RunnerSource<'_>,
    ) -> Result<Self> {
        let Some(wanted) = own_game else {
            return Self::built_in(venue, setup.clone());
        };
        let missing = |why: &str| {
            let cause = format!("this match is of a custom game, `{}`, {why}", setup.game);
            Error::input(cause).remedy(
                "name its run with --run, or ask whoever has the run for the file that \
                 `botbout bundle` writes",
            )
        };
        let source = wanted.source.as_deref().map(Path::new);
        let folder = source.and_then(custom::folder);
        let mut frozen = frozen;
        // A match that continues one from a run names that run's frozen copy.
        if let (None, None, Some(in_run)) = (&frozen, &folder, source) {
            frozen = Files::of_frozen_with(in_run, &wanted.hash).ok();
        }

        let adapted = wanted.source.as_deref();
        let adapted = adapted.and_then(|word| AdapterGame::parse(word, Path::new("")));

        let may_be_upgraded = frozen.is_none() && EARLIER_EXAMPLES.contains(&wanted.hash.as_str());
        let (program, runner) = match (frozen, folder, adapted) {
            (Some(files), ..) => {
                let runner = runner()?;
                (Bot::of_files(&files, &runner.launcher)?, runner)
            }
            (None, Some(folder), _) => {
                let runner = runner()?;
                (custom::freeze(&folder, &runner)?, runner)
            }
            (None, None, Some(game)) => {
                let runner = runner()?;
                (game.freeze(&runner)?, runner)
            }
            (None, None, None) => return Err(missing("whose rules are not here")),
        };
        if program.hash != wanted.hash {
            if !may_be_upgraded {
                return Err(missing("which has changed since"));
            }
            venue.replacements.note_difference(
                "the match was played with an example game of Botbout 0.2.0, and is replayed with \
                 the version that is now in its folder"
                    .into(),
            );
        }
        runner.executable_of(&program, "the game's rules")?;
        custom::open(program, &setup.rules, runner)
    }

    /// The game's limits, overridden by the keys that a tournament file has `written`.
    pub fn limits_with(&self, written: toml::Table) -> Result<Limits> {
        let mut keys = self.default_limits.clone();
        keys.extend(written);
        let limits: Limits = keys
            .try_into()
            .map_err(|error: toml::de::Error| Error::from_serde(error.message()))?;
        limits.validate()?;
        Ok(limits.or_launch(self.launch))
    }

    /// Tells the user of each package whose version differs from the `recorded` one.
    pub fn compare_packages(&self, recorded: &PackageVersions, venue: &Venue) {
        for (name, version) in &self.packages {
            if let Some(recorded) = recorded.get(name).filter(|&recorded| recorded != version) {
                venue
                    .replacements
                    .note_difference(crate::text::printable(&format!(
                        "this machine has {name} {version}, but the recorded version is {recorded}"
                    )));
            }
        }
    }

    /// The fewest seats that include an opponent, or one seat in a single-player game.
    pub fn usual_seats(&self) -> usize {
        2.clamp(*self.game.seats().start(), *self.game.seats().end())
    }

    pub fn custom_game_ref(&self) -> Option<CustomGameRef> {
        self.rules_program.as_ref().map(|program| CustomGameRef {
            hash: program.hash.clone(),
            source: None,
        })
    }
}
