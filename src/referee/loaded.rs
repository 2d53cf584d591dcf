//! A game that is ready to be played, whether it is built in or an organiser's own.

use std::path::Path;
use std::sync::Arc;

use super::Venue;
use super::own::{self, EventPart, GameFolder};
use crate::bot::{Bot, BotRunner, Files, Kit};
use crate::error::{Error, Result};
use crate::games::{Game, Options, Setup};
use crate::limits::LaunchPer;
use crate::record::OwnGameRef;

pub struct LoadedGame {
    pub setup: Setup,
    pub game: Box<dyn Game>,
    pub kit: Kit,
    /// The frozen folder of an organiser's own game.
    pub rules_program: Option<Bot>,
    /// Where that was frozen from, unless it came from a run or a record.
    pub folder: Option<GameFolder>,
    /// Files of that game which a run has found to be its own submissions, and which no bot may get.
    pub misplaced: Vec<String>,
    /// Whether bots are sent text, and not JSON.
    pub is_text: bool,
    /// How often bots are started, unless the limits say.
    pub launch: Option<LaunchPer>,
}

/// Gives the runner for a rules program. Only an own game calls it, so built-in ones need no sandbox.
pub type RunnerSource<'a> = &'a dyn Fn() -> Result<Arc<BotRunner>>;

impl LoadedGame {
    /// The game that a user named, with paths from `base`.
    pub fn open(
        venue: &Venue,
        word: &str,
        options: &Options,
        base: &Path,
        runner: RunnerSource<'_>,
    ) -> Result<Self> {
        match Self::own_folder(venue, word, base) {
            Some(folder) => own::load(folder, options, runner()?),
            None => Self::built_in(venue, venue.registry.setup(word, options, base)?),
        }
    }

    /// The folder of the game that a user named, if it is their own.
    pub fn own_folder(venue: &Venue, word: &str, base: &Path) -> Option<GameFolder> {
        let mut built_in = venue
            .registry
            .rulebooks()
            .flat_map(|rulebook| rulebook.games());
        if built_in.any(|name| name.eq_ignore_ascii_case(word)) {
            return None;
        }
        own::folder(&base.join(word)).map(|folder| GameFolder::new(&folder))
    }

    /// Refuses a `path` that lies in the game's own folder.
    pub fn require_outside(&self, path: &Path, part: EventPart) -> Result<()> {
        self.folder
            .as_ref()
            .map_or(Ok(()), |folder| folder.require_outside(path, part))
    }

    pub fn built_in(venue: &Venue, setup: Setup) -> Result<Self> {
        let rulebook = venue.registry.rulebook(&setup.game)?;
        let game = rulebook.load(&setup)?;
        let kit = Kit::of(rulebook);
        Ok(Self {
            game,
            kit,
            setup,
            rules_program: None,
            folder: None,
            misplaced: Vec::new(),
            is_text: false,
            launch: None,
        })
    }

    /// The game of a run or a record. An own game is taken from `frozen`, or else from where it was.
    pub fn reopen(
        venue: &Venue,
        setup: &Setup,
        own_game: Option<&OwnGameRef>,
        frozen: Option<Files>,
        runner: RunnerSource<'_>,
    ) -> Result<Self> {
        let Some(wanted) = own_game else {
            return Self::built_in(venue, setup.clone());
        };
        let source = wanted
            .source
            .as_deref()
            .and_then(|path| own::folder(path.as_ref()));
        let missing = |why: &str| {
            Error::input(format!("this match is of an organiser's own game, `{}`, {why}", setup.game))
                .remedy("name its run with --run, or ask whoever has that for the file that `botbout bundle` writes")
        };
        // A match that was played on from one of a run names that run's frozen copy.
        let in_run = wanted.source.as_deref().filter(|_| source.is_none());
        let frozen = frozen.or_else(|| Files::of_frozen_with(in_run?.as_ref(), &wanted.hash).ok());
        let (program, runner) = match (frozen, source) {
            (Some(files), _) => runner()
                .and_then(|runner| Ok((Bot::of_files(&files, &runner.launcher)?, runner)))?,
            (None, Some(folder)) => {
                runner().and_then(|runner| Ok((own::freeze(&folder, &runner)?, runner)))?
            }
            (None, None) => return Err(missing("whose rules are not here")),
        };
        if program.hash != wanted.hash {
            return Err(missing("which has changed since"));
        }
        runner.executable_of(&program, "the game's rules")?;
        own::open(program, &setup.rules, runner)
    }

    /// The smallest table at which there is someone to beat, or one seat in a game for one.
    pub fn usual_seats(&self) -> usize {
        2.clamp(*self.game.seats().start(), *self.game.seats().end())
    }

    pub fn own_game(&self) -> Option<OwnGameRef> {
        self.rules_program.as_ref().map(|program| OwnGameRef {
            hash: program.hash.clone(),
            source: None,
        })
    }
}
