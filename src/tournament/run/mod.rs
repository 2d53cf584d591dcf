//! The run folder. It holds plain files, each published atomically and never replaced.

mod activity;
mod begin;
mod facts;
mod index;
mod listing;
mod misplaced;
mod origin;
mod publish;
mod rulings_file;
mod set_aside;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use activity::RunActivity;
pub use begin::Lock;
pub use facts::{Facts, PairedSeries, Pairing, read_pairing};
pub use index::RecordIndex;
pub use origin::{note_tournament_file, tournament_file};
pub use rulings_file::read_rulings;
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
/// The file that marks a season's folder, which holds several runs but is not a run itself.
pub const SEASON: &str = "season.json";
pub const ROUNDS: &str = "rounds";
const PLAN: &str = "run.json";
const RULINGS: &str = "rulings.jsonl";
const BOTS: &str = "bots";
const GAME: &str = "game";
const SUPPORT: &str = "support";
const PAIRINGS: &str = "pairings";
const MATCHES: &str = "matches";
/// The folder for drafts of files that are about to be published.
const UNFINISHED: &str = "tmp";
const INDEX: &str = "standings.index";
const DAMAGED: &str = "damaged";
const SET_ASIDE: &str = "set-aside";
const SHARD_HEARTBEAT: &str = "work.heartbeat";

/// The size limit for reading a plan, a pairing or the rulings.
const MAX_FILE_SIZE: Size = Size::mib(64);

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
                "name the folder that `botbout run` wrote, which holds {PLAN}; by default it is \
                 under runs/"
            );
            return Err(Error::input(format!("{} is not a run", folder.display())).remedy(remedy));
        }

        let path = folder.join(PLAN);
        let mut plan = Plan::parse(&input::read_bytes(&path, MAX_FILE_SIZE)?)
            .map_err(|error| error.in_file(&path))?;
        for bot in rulings_file::late_entries(folder) {
            if bot.is_sound() && plan.has_room_for(&bot.name) {
                plan.amend().admit(bot);
            }
        }
        Ok(Self {
            folder: folder.into(),
            plan,
        })
    }

    /// When the run was created. This tells apart two runs of one tournament file and seed.
    pub fn created(&self) -> Result<SystemTime> {
        let path = self.folder.join(PLAN);
        let modified = path.metadata().and_then(|it| it.modified());
        modified.doing("read", &path)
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

    /// Whether `path` is at or below a name that a run or season uses for its own files. Anything
    /// written there would look like damage.
    pub fn is_reserved_path(path: &Path) -> bool {
        const RUN_FILES: [&str; 14] = [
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
            SHARD_HEARTBEAT,
        ];
        const SEASON_FILES: [&str; 3] = [SEASON, LOCK, origin::NOTE];

        // Resolve links in the longest part of the path that exists.
        let absolute = std::path::absolute(path).unwrap_or_default();
        let resolved = absolute.ancestors().find_map(|existing| {
            let rest = absolute.strip_prefix(existing).ok()?;
            Some(existing.canonicalize().ok()?.join(rest))
        });

        let is_reserved = |part: &Path| {
            let Some(parent) = part.parent() else {
                return false;
            };
            let is_one_of = |names: &[&str]| names.iter().any(|name| part.ends_with(name));
            let belongs_to_run = is_one_of(&RUN_FILES) && Self::open(parent).is_ok();
            let belongs_to_season = is_one_of(&SEASON_FILES) && parent.join(SEASON).is_file();
            let is_among_rounds =
                parent.ends_with(ROUNDS) && parent.with_file_name(SEASON).is_file();
            belongs_to_run || belongs_to_season || (is_among_rounds && !Self::exists(part))
        };
        resolved.unwrap_or_default().ancestors().any(is_reserved)
    }

    /// Loads the run's game in all its setups. `venue` must be isolated to run a custom game's rules.
    pub fn load_game(&self, venue: &Venue) -> Result<LoadedGame> {
        let settings = &self.plan.settings;
        let frozen = settings
            .own_game
            .as_ref()
            .map(|it| Files::of_frozen_with(&self.game_folder(), &it.hash));
        let mut loaded = LoadedGame::reopen(
            venue,
            &settings.setup,
            settings.own_game.as_ref(),
            frozen.transpose()?,
            &|| venue.guarded_runner(&self.plan.runtimes()),
        )?;
        loaded.compare_packages(&self.plan.packages, venue);
        for setup in settings.stages.iter().flat_map(|stage| &stage.setups) {
            loaded.add_setup(&venue.registry, setup)?;
        }
        Ok(loaded)
    }

    /// Loads the game for bots to play, and notes which of its files are misplaced submissions.
    pub fn load_game_to_share(&self, venue: &Venue) -> Result<LoadedGame> {
        let loaded = self.load_game(venue)?;
        Ok(LoadedGame {
            misplaced: self.misplaced_in_game(&loaded.kit)?,
            ..loaded
        })
    }

    /// Loads the game with the organiser's support files too, for importing another entry.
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

    /// The organiser's support files. Each bot has its own copy, so these are only for a corrected
    /// or late entry.
    pub fn support_folder(&self) -> PathBuf {
        self.folder.join(SUPPORT)
    }

    pub fn bot_folder(&self, name: &str) -> PathBuf {
        self.folder.join(BOTS).join(name)
    }

    /// Reads a frozen bot's files. Fails if they have changed.
    pub fn bot_files(&self, frozen: &FrozenEntry) -> Result<Files> {
        Files::of_frozen_with(&self.bot_folder(&frozen.folder), &frozen.hash)
    }

    /// The path of a record, relative to the run folder.
    pub fn record_name(id: MatchId) -> PathBuf {
        format!("{MATCHES}/stage-{}/round-{}/{id}.json", id.stage, id.round).into()
    }

    pub fn record_path(&self, id: MatchId) -> PathBuf {
        self.folder.join(Self::record_name(id))
    }

    /// The match whose record belongs at `path`.
    fn record_at(&self, path: &Path) -> Option<MatchId> {
        let id = path.file_stem()?.to_str()?.parse().ok()?;
        (self.record_path(id) == path).then_some(id)
    }

    pub fn rulings_path(&self) -> PathBuf {
        self.folder.join(RULINGS)
    }

    pub fn pairing_path(&self, id: RoundId) -> PathBuf {
        self.folder.join(PAIRINGS).join(format!("{id}.json"))
    }
}
