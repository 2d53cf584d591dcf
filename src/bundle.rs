//! A bundle: one match as a self-contained ZIP, with its record, its game and optionally its bots.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::bot::{Files, Quota, Runtimes};
use crate::error::{Error, Result};
use crate::json;
use crate::record::{Checksum, Player, Record};
use crate::referee::{LoadedGame, custom};
use crate::text;

const MARKER: &str = "botbout-bundle.json";
const RECORD: &str = "match.json";
const GAME: &str = "game";
const FORMAT: u32 = 1;

/// The content of [`MARKER`].
#[derive(Serialize, Deserialize)]
struct BundleMarker {
    format: u32,
    /// The runtimes of the run that the match was played in.
    #[serde(default, skip_serializing_if = "Runtimes::is_empty")]
    runtimes: Runtimes,
}

/// An unpacked bundle.
pub struct Bundle {
    files: Files,
    pub runtimes: Runtimes,
}

impl Bundle {
    pub fn open(path: &Path) -> Result<Self> {
        let files = Files::of_zip(path, quota(path), |_| true)
            .map_err(|error| error.remedy("get a complete copy from whoever made it"))?;
        let marker = files.get(MARKER).ok_or_else(|| {
            Error::input("this is a ZIP archive, but not one that `botbout bundle` wrote")
                .remedy("unpack it first")
        })?;
        json::require_format(marker, "a Botbout bundle", FORMAT)
            .map_err(json::Unread::into_error)?;
        let BundleMarker { runtimes, .. } = json::parse(marker, "a Botbout bundle")?;
        Ok(Self { files, runtimes })
    }

    /// The record, and its checksum if that is valid.
    pub fn record(&self) -> Result<(Record, Option<Checksum>)> {
        Record::parse(self.files.get(RECORD).unwrap_or_default())
    }

    /// The frozen files of a custom game. Empty for a built-in game.
    pub fn game(&self) -> Files {
        self.files.under(GAME)
    }

    /// The frozen files of the bot in `seat`, or `None` if the bundle was made without bots.
    pub fn bot(&self, seat: usize, player: &Player) -> Result<Option<Files>> {
        let bot = self.files.under(&bot_folder(seat));
        if bot.paths().next().is_none() {
            return Ok(None);
        }
        if bot.hash("") != player.hash {
            let name = &player.name;
            let cause = format!("the {name} in this bundle is not the one that played");
            return Err(Error::input(cause).remedy("get an unmodified copy"));
        }
        Ok(Some(bot))
    }

    /// Which of its programs is not the one that `record` names, if any.
    pub fn mismatch_with(&self, record: &Record) -> Option<String> {
        let head = &record.head;
        if let Some(game) = &head.own_game
            && self.game().hash("") != game.hash
        {
            return Some("the game in this bundle is not the one that was played".into());
        }
        let mut players = head.players.iter().enumerate();
        let error = players.find_map(|(seat, player)| self.bot(seat, player).err())?;
        Some(error.cause().into())
    }
}

fn bot_folder(seat: usize) -> String {
    format!("bots/seat-{seat}")
}

pub fn is_zip(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let mut magic = [0; 2];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && magic == *b"PK"
}

pub fn is_bundle(path: &Path) -> bool {
    Bundle::open(path).is_ok()
}

/// How much a bundle may hold, which depends on the limits of its match.
fn quota(path: &Path) -> Quota {
    let default = Quota::default().for_frozen(1);
    let files = Files::of_zip(path, default, |name| name == RECORD).unwrap_or_default();
    match Record::parse(files.get(RECORD).unwrap_or_default()) {
        Ok((Record { head, .. }, _)) if head.limits.validate().is_ok() => {
            Quota::of(&head.limits).for_frozen(head.players.len())
        }
        _ => default,
    }
}

/// Builds the ZIP for a record. `bots` is either empty or has one entry for each seat.
pub fn create(
    record: &Record,
    loaded: &LoadedGame,
    bots: Vec<Files>,
    runtimes: Runtimes,
) -> Result<Vec<u8>> {
    let marker = BundleMarker {
        format: FORMAT,
        runtimes,
    };
    let mut files = Files::from_iter([
        (MARKER.into(), json::pretty(&marker)),
        (RECORD.into(), record.to_json()),
    ]);

    if let Some(program) = &loaded.rules_program {
        let played = record.head.own_game.as_ref();
        if played.is_some_and(|played| played.hash != program.hash) {
            let cause =
                "a bundle holds the exact rules of its match, and these are another release's";
            return Err(
                Error::input(cause).remedy("send the record itself, or play the match again")
            );
        }
        let game = program.files()?;
        let mut secrets = custom::event_files(&game.under("src"));
        secrets.extend(loaded.misplaced.clone());
        if !secrets.is_empty() {
            let cause = format!(
                "a bundle would reveal {} with the game's folder",
                text::list(&secrets, 5)
            );
            return Err(Error::input(cause).remedy("send the whole run to someone who may see it"));
        }
        files.add_under(GAME, game);
    }

    for (seat, bot) in bots.into_iter().enumerate() {
        files.add_under(&bot_folder(seat), bot);
    }
    files.to_zip()
}
