//! The run folder: plain files, each published whole and never replaced.

mod begin;
mod facts;
mod index;
mod listing;
mod misplaced;
mod origin;
mod publish;
mod set_aside;

use std::path::{Path, PathBuf};

pub use begin::Lock;
pub use facts::{Facts, PairedSeries, Pairing, read_pairing, read_rulings};
pub use index::RecordIndex;
pub use origin::{note_tournament_file, tournament_file};
pub use set_aside::SetAside;

use super::digest::Stored;
use super::plan::{FrozenEntry, Plan};
use super::{MatchId, RoundId};
use crate::bot::Files;
use crate::error::{Error, IoContext, Result};
use crate::input;
use crate::referee::{LoadedGame, Venue};
use crate::units::Size;

pub const LOCK: &str = "run.lock";
/// What a folder of several runs has, which is no run itself.
pub const SEASON: &str = "season.json";
pub const ROUNDS: &str = "rounds";
const PLAN: &str = "run.json";
const RULINGS: &str = "rulings.jsonl";
const BOTS: &str = "bots";
const GAME: &str = "game";
const SUPPORT: &str = "support";
const PAIRINGS: &str = "pairings";
const MATCHES: &str = "matches";
/// Files on their way to being published.
const UNFINISHED: &str = "tmp";
const INDEX: &str = "standings.index";
const DAMAGED: &str = "damaged";
const SET_ASIDE: &str = "set-aside";

/// The most that is read of a plan, a pairing or the rulings.
const LARGEST: Size = Size::mib(64);

pub struct Run {
    pub folder: PathBuf,
    pub plan: Stored<Plan>,
}

impl Run {
    pub fn exists(folder: &Path) -> bool {
        folder.join(PLAN).exists()
    }

    pub fn open(folder: &Path) -> Result<Self> {
        if folder.join(SEASON).is_file() {
            return Err(Error::input(format!(
                "{} is a season, and this needs one run",
                folder.display()
            ))
            .remedy(format!(
                "name one of the folders in {}",
                folder.join(ROUNDS).display()
            )));
        }
        if !Self::exists(folder) {
            let remedy = format!(
                "name the folder that `botbout run` wrote, which holds {PLAN}; by default it is under runs/"
            );
            return Err(Error::input(format!("{} is not a run", folder.display())).remedy(remedy));
        }
        let path = folder.join(PLAN);
        let mut plan = Plan::parse(&input::read_bytes(&path, LARGEST)?)
            .map_err(|error| error.in_file(&path))?;
        for bot in facts::late_entries(folder) {
            if bot.is_sound() && plan.has_room_for(&bot.name) {
                plan.amend().admit(bot);
            }
        }
        Ok(Self {
            folder: folder.into(),
            plan,
        })
    }

    /// The run whose `matches/` holds this record, if any does.
    pub fn around(record: &Path) -> Result<Option<Self>> {
        let record = record.canonicalize().doing("read", record)?;
        let matches = record
            .ancestors()
            .filter(|folder| folder.ends_with(MATCHES));
        matches
            .filter_map(Path::parent)
            .find(|folder| Self::exists(folder))
            .map(Self::open)
            .transpose()
    }

    /// Whether `path` is, or would be, where a run has its own files. Anything put there would pass for damage.
    pub fn is_reserved_path(path: &Path) -> bool {
        const OWN: [&str; 13] = [
            PLAN,
            LOCK,
            origin::NOTE,
            INDEX,
            RULINGS,
            BOTS,
            GAME,
            SUPPORT,
            PAIRINGS,
            MATCHES,
            UNFINISHED,
            DAMAGED,
            SET_ASIDE,
        ];
        let whole = std::path::absolute(path).unwrap_or_default();
        let real = whole.ancestors().find_map(|part| {
            Some(
                part.canonicalize()
                    .ok()?
                    .join(whole.strip_prefix(part).ok()?),
            )
        });
        real.unwrap_or_default().ancestors().any(|part| {
            let is_any = |names: &[&str]| names.iter().any(|name| part.ends_with(name));
            let is_round =
                |top: &Path| top.ends_with(ROUNDS) && top.with_file_name(SEASON).is_file();
            part.parent().is_some_and(|top| {
                (is_any(&OWN) && Self::open(top).is_ok())
                    || (is_any(&[SEASON, LOCK, origin::NOTE]) && top.join(SEASON).is_file())
                    || (is_round(top) && !Self::exists(part))
            })
        })
    }

    /// Its game. `venue` has to be isolated to run an own game's rules.
    pub fn load_game(&self, venue: &Venue) -> Result<LoadedGame> {
        let settings = &self.plan.settings;
        let frozen = settings
            .own_game
            .as_ref()
            .map(|it| Files::of_frozen_with(&self.game_folder(), &it.hash));
        LoadedGame::reopen(
            venue,
            &settings.setup,
            settings.own_game.as_ref(),
            frozen.transpose()?,
            &|| venue.guarded_runner(&self.plan.runtimes()),
        )
    }

    /// Its game, for bots to play.
    pub fn load_game_to_share(&self, venue: &Venue) -> Result<LoadedGame> {
        let loaded = self.load_game(venue)?;
        Ok(LoadedGame {
            misplaced: self.misplaced_in_game(&loaded.kit)?,
            ..loaded
        })
    }

    /// The same with the organiser's support files, for taking in another entry.
    pub fn load_game_for_entries(&self, venue: &Venue) -> Result<LoadedGame> {
        let mut loaded = self.load_game_to_share(venue)?;
        if let Some(hash) = &self.plan.settings.support {
            loaded.kit.overrides = Files::of_frozen_with(&self.support_folder(), hash)?;
        }
        Ok(loaded)
    }

    pub fn game_folder(&self) -> PathBuf {
        self.folder.join(GAME)
    }

    /// The organiser's support files. Each bot has its own copy; these are for a corrected entry.
    pub fn support_folder(&self) -> PathBuf {
        self.folder.join(SUPPORT)
    }

    pub fn bot_folder(&self, name: &str) -> PathBuf {
        self.folder.join(BOTS).join(name)
    }

    /// A frozen bot's files, unless they have changed.
    pub fn bot_files(&self, frozen: &FrozenEntry) -> Result<Files> {
        Files::of_frozen_with(&self.bot_folder(&frozen.folder), &frozen.hash)
    }

    /// Where a record lies, from the top of a run.
    pub fn record_name(id: MatchId) -> PathBuf {
        format!("{MATCHES}/stage-{}/round-{}/{id}.json", id.stage, id.round).into()
    }

    pub fn record_path(&self, id: MatchId) -> PathBuf {
        self.folder.join(Self::record_name(id))
    }

    /// The match whose record belongs at `path`.
    fn record_at(&self, path: &Path) -> Option<MatchId> {
        path.file_stem()?
            .to_str()?
            .parse()
            .ok()
            .filter(|&id| self.record_path(id) == path)
    }

    pub fn pairing_path(&self, id: RoundId) -> PathBuf {
        self.folder.join(PAIRINGS).join(format!("{id}.json"))
    }
}
