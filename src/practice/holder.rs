//! What holds the game and the bots of a record: its run, or a bundle, which is one match as a ZIP.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::bot::{Files, Quota, Runtimes};
use crate::error::{Error, Result};
use crate::json;
use crate::record::{Checksum, Player, Record};
use crate::referee::{LoadedGame, Venue, own};
use crate::text;
use crate::tournament::ruling::Rulings;
use crate::tournament::run::{self, Run};

const MARKER: &str = "botbout-bundle.json";
const RECORD: &str = "match.json";
const GAME: &str = "game";
const FORMAT: u32 = 1;

/// The content of [`MARKER`].
#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
    /// Those of the run that the match was played in.
    #[serde(default, skip_serializing_if = "Runtimes::is_empty")]
    runtimes: Runtimes,
}

pub enum Holder {
    Run(Box<Run>),
    Bundle(Files, Runtimes),
    /// The record says where `play` found them, or else they are not to be had.
    Nothing,
}

impl Holder {
    /// The record in a file or a bundle, its checksum if that fits, and its holder, which `run` may name.
    pub fn open(path: &Path, run: Option<&Path>) -> Result<(Record, Option<Checksum>, Self)> {
        let named = || {
            run.map(|folder| Run::open(folder).map(|run| Self::Run(run.into())))
                .transpose()
        };
        if !is_zip(path) {
            let (record, checksum) = Record::read(path)?;
            let around = || {
                Ok::<_, Error>(
                    Run::around(path)?.map_or(Self::Nothing, |run| Self::Run(run.into())),
                )
            };
            return Ok((record, checksum, named()?.map_or_else(around, Ok)?));
        }
        let (files, runtimes) = unpack(path).map_err(|error| error.in_file(path))?;
        let (record, checksum) =
            Record::parse(files.get(RECORD).unwrap_or_default()).map_err(|it| it.in_file(path))?;
        Ok((
            record,
            checksum,
            named()?.unwrap_or(Self::Bundle(files, runtimes)),
        ))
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
            Self::Bundle(_, runtimes) => runtimes.clone(),
            Self::Nothing => Runtimes::default(),
        }
    }

    pub fn game(&self, record: &Record, venue: &Venue) -> Result<LoadedGame> {
        let own_game = record.head.own_game.as_ref();
        let frozen = match self {
            Self::Run(run) => own_game
                .map(|it| Files::of_frozen_with(&run.game_folder(), &it.hash))
                .transpose()?,
            Self::Bundle(files, _) => Some(files.under(GAME)),
            Self::Nothing => None,
        };
        LoadedGame::reopen(venue, &record.head.setup, own_game, frozen, &|| {
            venue.guarded_runner(&self.runtimes())
        })
    }

    /// The same, for bots to play or for someone else to have.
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

    /// The frozen files of the bot in a seat, if it holds bots.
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
            Self::Bundle(files, _) => match files.under(&bot_folder(seat)) {
                bot if bot.paths().next().is_none() => Ok(None),
                bot if bot.hash("") == player.hash => Ok(Some(bot)),
                _ => Err(Error::input(format!(
                    "the {} in this bundle is not the one that played",
                    player.name
                ))
                .remedy("get a true copy")),
            },
            Self::Nothing => Ok(None),
        }
    }
}

fn bot_folder(seat: usize) -> String {
    format!("bots/seat-{seat}")
}

fn is_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && std::fs::File::open(path)
            .and_then(|mut it| it.read_exact(&mut start))
            .is_ok()
        && start == *b"PK"
}

/// How much a bundle may hold, which depends on the limits of its match.
fn bundle_quota(path: &Path) -> Quota {
    let usual = Quota::default().for_frozen(1);
    let files = Files::of_zip(path, usual, |name| name == RECORD).unwrap_or_default();
    match Record::parse(files.get(RECORD).unwrap_or_default()) {
        Ok((Record { head, .. }, _)) if head.limits.validate().is_ok() => {
            Quota::of(&head.limits).for_frozen(head.players.len())
        }
        _ => usual,
    }
}

fn unpack(path: &Path) -> Result<(Files, Runtimes)> {
    let files = Files::of_zip(path, bundle_quota(path), |_| true)
        .map_err(|error| error.remedy("get a whole copy from whoever made it"))?;
    let marker = files.get(MARKER).ok_or_else(|| {
        Error::input("this is a ZIP archive, but not one that `botbout bundle` wrote")
            .remedy("unpack it first")
    })?;
    json::require_format(marker, "a Botbout bundle", FORMAT).map_err(json::Unread::into_error)?;
    let Marker { runtimes, .. } = json::parse(marker, "a Botbout bundle")?;
    Ok((files, runtimes))
}

pub fn is_bundle(path: &Path) -> bool {
    unpack(path).is_ok()
}

/// The bundle of a record, with these `bots` by seat if there are any.
pub fn bundle(
    record: &Record,
    loaded: &LoadedGame,
    bots: Vec<Files>,
    runtimes: Runtimes,
) -> Result<Vec<u8>> {
    let mut files = Files::from_iter([
        (
            MARKER.into(),
            json::pretty(&Marker {
                format: FORMAT,
                runtimes,
            }),
        ),
        (RECORD.into(), record.to_json()),
    ]);
    if let Some(program) = &loaded.rules_program {
        let game = program.files()?;
        let secrets = [
            own::event_files(&game.under("src")),
            loaded.misplaced.clone(),
        ]
        .concat();
        if !secrets.is_empty() {
            let cause = format!(
                "a bundle would give away {} with the game's folder",
                text::list(&secrets, 5)
            );
            return Err(Error::input(cause).remedy("send the whole run to someone who may see it"));
        }
        files.add_under(GAME, game);
    }
    bots.into_iter()
        .enumerate()
        .for_each(|(seat, bot)| files.add_under(&bot_folder(seat), bot));
    files.to_zip()
}
