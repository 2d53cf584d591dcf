//! Finding the game and the bots of a record, in its run or in its bundle.

use std::path::Path;

use crate::bot::{Files, Runtimes};
use crate::bundle::{self, Bundle};
use crate::error::{Error, Result};
use crate::record::{Checksum, Player, Record};
use crate::referee::custom::{self, AdapterGame};
use crate::referee::{LoadedGame, Venue};
use crate::tournament::ruling::Rulings;
use crate::tournament::run::{self, Run};
use crate::{VERSION, text};

/// Where a record's game and bots are stored.
pub enum RecordOrigin {
    Run(Box<Run>),
    Bundle(Bundle),
    /// A record on its own. If `play` wrote it, it has the paths of its game and bots.
    Standalone,
}

impl RecordOrigin {
    /// Reads a record from a file or a bundle. Also returns its checksum, if that is valid, and its
    /// origin. `run_folder` overrides the origin.
    pub fn open(
        path: &Path,
        run_folder: Option<&Path>,
    ) -> Result<(Record, Option<Checksum>, Self)> {
        let in_file = |error: Error| error.in_file(path);
        let bundle = if bundle::is_zip(path) {
            Some(Bundle::open(path).map_err(in_file)?)
        } else {
            None
        };
        let (record, checksum) = match &bundle {
            Some(bundle) => bundle.record().map_err(in_file)?,
            None => Record::read(path)?,
        };
        let origin = match (run_folder, bundle) {
            (Some(folder), _) => Self::Run(Run::open(folder)?.into()),
            (None, Some(bundle)) => Self::Bundle(bundle),
            (None, None) => {
                Run::around(path)?.map_or(Self::Standalone, |run| Self::Run(run.into()))
            }
        };
        Ok((record, checksum, origin))
    }

    pub fn run(&self) -> Option<&Run> {
        if let Self::Run(run) = self {
            Some(run)
        } else {
            None
        }
    }

    pub fn runtimes(&self) -> Runtimes {
        match self {
            Self::Run(run) => run.plan.runtimes(),
            Self::Bundle(bundle) => bundle.runtimes.clone(),
            Self::Standalone => Runtimes::default(),
        }
    }

    /// Loads the record's game, for replaying.
    pub fn game(&self, record: &Record, venue: &Venue) -> Result<LoadedGame> {
        let own_game = record.head.own_game.as_ref();
        let frozen = match self {
            Self::Run(run) => own_game
                .map(|it| Files::of_frozen_with(&run.game_folder(), &it.hash))
                .transpose()?,
            Self::Bundle(bundle) => Some(bundle.game()),
            Self::Standalone => None,
        };
        let runner = || venue.guarded_runner(&self.runtimes());
        let loaded = match adapter_of_other_release(record) {
            Some(game) if frozen.is_none() => {
                let release = &record.head.botbout;
                venue.replacements.note_difference(text::printable(&format!(
                    "the match was played with the adapter of Botbout {release}, and is replayed \
                     with that of {VERSION}"
                )));
                custom::load_adapted(game, &record.head.setup.rules, runner()?)?
            }
            _ => LoadedGame::reopen(venue, &record.head.setup, own_game, frozen, &runner)?,
        };
        loaded.compare_packages(&record.head.packages, venue);
        Ok(loaded)
    }

    /// Loads the game for bots to play or for a bundle, and notes which files must stay private.
    pub fn game_to_share(&self, record: &Record, venue: &Venue) -> Result<LoadedGame> {
        let loaded = self.game(record, venue)?;
        let Some(run) = self.run() else {
            return Ok(loaded);
        };
        Ok(LoadedGame {
            misplaced: run.misplaced_in_game(&loaded.kit)?,
            ..loaded
        })
    }

    /// The frozen files of the bot in a seat, or `None` if the bots are not stored here.
    pub fn bot(&self, seat: usize, player: &Player) -> Result<Option<Files>> {
        match self {
            Self::Run(run) => {
                let rulings = run::read_rulings(run)?;
                let frozen = Rulings::new(&run.plan, &rulings)
                    .all_entries()
                    .find(|it| it.hash == player.hash);
                let frozen = frozen.ok_or_else(|| {
                    Error::input(format!(
                        "{} does not hold the {} that played this match",
                        run.folder.display(),
                        player.name
                    ))
                    .remedy("name the right run with --run")
                })?;
                run.bot_files(frozen).map(Some)
            }
            Self::Bundle(bundle) => bundle.bot(seat, player),
            Self::Standalone => Ok(None),
        }
    }
}

/// The record's game, if another release assembled it. Its hash covers that release's adapter, so
/// this release cannot reproduce it.
fn adapter_of_other_release(record: &Record) -> Option<AdapterGame> {
    let source = record.head.own_game.as_ref()?.source.as_ref()?;
    AdapterGame::parse(source, Path::new("")).filter(|_| record.head.botbout != VERSION)
}
