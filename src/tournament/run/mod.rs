//! The run folder: plain files, each published whole and never replaced.

mod facts;

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use facts::{Facts, Pairing, Series, read_pairing, read_rulings};

use super::digest::Stored;
use super::plan::{Frozen, Plan};
use super::{MatchId, RoundId};
use crate::bot::{Bot, Files};
use crate::error::{Error, IoContext, Result};
use crate::referee::{Arena, Venue};
use crate::units::Size;
use crate::{json, text};

pub const LOCK: &str = "run.lock";
const PLAN: &str = "run.json";
const RULINGS: &str = "rulings.jsonl";
const BOTS: &str = "bots";
const GAME: &str = "game";
const PAIRINGS: &str = "pairings";
const MATCHES: &str = "matches";
/// Files on their way to being published.
const UNFINISHED: &str = "tmp";
const DAMAGED: &str = "damaged";

/// The most that is read of a plan, a pairing or the rulings.
const LARGEST: Size = Size::mib(64);

pub struct Run {
    pub folder: PathBuf,
    pub plan: Stored<Plan>,
}

/// Sole use of a run folder. The kernel lets go of it when the process ends, however it ends.
pub struct Lock(#[expect(dead_code, reason = "it is held, not read")] File);

impl Lock {
    /// Fails as [`Lock::take`] would on a folder that exists, so that a run is refused before its slow intake.
    pub fn probe(folder: &Path) -> Result<()> {
        let is_empty = fs::read_dir(folder).is_ok_and(|mut inside| inside.next().is_none());
        if folder.exists() && !is_empty { Self::take(folder).map(drop) } else { Ok(()) }
    }

    /// Takes the lock, making the folder if need be. A folder that holds other things is left alone.
    pub fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        let holds_other_things = fs::read_dir(folder).is_ok_and(|mut inside| {
            inside.any(|it| it.is_ok_and(|it| !crate::bot::is_litter(&it.file_name().to_string_lossy())))
        });
        if holds_other_things && !path.exists() && !Run::exists(folder) {
            return Err(Error::input(format!("{} is not empty, and is not a run", folder.display()))
                .remedy("choose another folder with --out"));
        }
        fs::create_dir_all(folder).doing("create", folder)?;
        let file = File::options().create(true).append(true).open(&path).doing("open", &path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::input(format!("{} is in use by another Botbout", folder.display()))
                    .remedy("wait for it to end, or stop it with Ctrl-C"))
            }
            // Some network file systems have no locks. Publishing never replaces a file, so even there nothing is lost.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self(file)),
        }
    }
}

impl Run {
    pub fn exists(folder: &Path) -> bool {
        folder.join(PLAN).exists()
    }

    pub fn open(folder: &Path) -> Result<Self> {
        if !Self::exists(folder) {
            let remedy =
                format!("name the folder that `botbout run` wrote, which holds {PLAN}; by default it is under runs/");
            return Err(Error::input(format!("{} is not a run", folder.display())).remedy(remedy));
        }
        let path = folder.join(PLAN);
        let plan = Plan::parse(&text::read_bytes(&path, LARGEST)?).map_err(|error| error.in_file(&path))?;
        Ok(Self { folder: folder.into(), plan })
    }

    /// The run whose `matches/` holds this record, if any does.
    pub fn around(record: &Path) -> Result<Option<Self>> {
        let record = record.canonicalize().doing("read", record)?;
        let matches = record.ancestors().filter(|folder| folder.ends_with(MATCHES));
        matches.filter_map(Path::parent).find(|folder| Self::exists(folder)).map(Self::open).transpose()
    }

    /// Freezes the bots and the game, and writes the plan last: until then the folder is not a run.
    pub fn create(folder: &Path, _lock: &Lock, plan: Plan, bots: &[Bot], arena: &Arena) -> Result<Self> {
        if Self::exists(folder) {
            return Err(Error::input(format!("another Botbout has just begun a run in {}", folder.display()))
                .remedy("give the same command again to resume it"));
        }
        if folder.join(MATCHES).exists() {
            return Err(Error::input(format!("{} holds records but has lost its {PLAN}", folder.display()))
                .remedy("restore that file, or choose another folder with --out"));
        }
        let run = Self { folder: folder.into(), plan: Stored::new(plan) };
        let frozen = run
            .plan
            .bots
            .iter()
            .map(|it| run.bot_folder(&it.folder))
            .zip(bots)
            .chain(arena.rules_program.as_ref().map(|game| (run.game_folder(), game)));
        let _ = fs::remove_dir_all(folder.join(BOTS));
        frozen.into_iter().try_for_each(|(place, bot)| freeze(bot, &place))?;
        if run.plan.settings.support.is_some() {
            let _ = fs::remove_dir_all(run.support_folder());
            arena.kit.overrides.write(&run.support_folder())?;
        }
        run.write(&folder.join(PLAN), &json::pretty(&*run.plan), Publishing::Durable)?;
        Ok(run)
    }

    /// Its game. `venue` has to be isolated to run an own game's rules.
    pub fn arena(&self, venue: &Venue) -> Result<Arena> {
        let settings = &self.plan.settings;
        Arena::reopen(venue, &settings.setup, settings.own_game.as_ref(), Some(&self.game_folder()), &|| {
            venue.guarded_host(&settings.runtimes)
        })
    }

    pub fn game_folder(&self) -> PathBuf {
        self.folder.join(GAME)
    }

    /// The organiser's support files. Each bot has its own copy; these are for a corrected entry.
    pub fn support_folder(&self) -> PathBuf {
        self.folder.join("support")
    }

    pub fn bot_folder(&self, name: &str) -> PathBuf {
        self.folder.join(BOTS).join(name)
    }

    /// A frozen bot's files, unless they have changed.
    pub fn bot_files(&self, frozen: &Frozen) -> Result<Files> {
        Files::of_frozen_with(&self.bot_folder(&frozen.folder), &frozen.hash)
    }

    /// Where a record lies, from the top of a run.
    pub fn record_name(id: MatchId) -> PathBuf {
        format!("{MATCHES}/stage-{}/round-{}/{id}.json", id.stage, id.round).into()
    }

    pub fn record_path(&self, id: MatchId) -> PathBuf {
        self.folder.join(Self::record_name(id))
    }

    pub fn pairing_path(&self, id: RoundId) -> PathBuf {
        self.folder.join(PAIRINGS).join(format!("{id}.json"))
    }

    /// Publishes a record or a pairing, unless another process has. Says whether this one stands.
    ///
    /// It is not synced: one that a power cut damages fails its check, and is made again.
    pub fn publish(&self, path: &Path, bytes: &[u8]) -> Result<bool> {
        self.write(path, bytes, Publishing::FirstStands)
    }

    /// Adds a line to the rulings, all or nothing.
    pub fn append_ruling(&self, _lock: &Lock, line: &[u8]) -> Result<()> {
        let path = self.folder.join(RULINGS);
        let earlier = if path.exists() { text::decode(&text::read_bytes(&path, LARGEST)?) } else { String::new() };
        let gap: &[u8] = if earlier.is_empty() || earlier.ends_with('\n') { b"" } else { b"\n" };
        self.write(&path, &[earlier.as_bytes(), gap, line, b"\n"].concat(), Publishing::Durable).map(drop)
    }

    fn write(&self, path: &Path, bytes: &[u8], how: Publishing) -> Result<bool> {
        let unfinished = self.folder.join(UNFINISHED);
        let write = || {
            let mut file =
                tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(&unfinished)?;
            file.as_file_mut().write_all(bytes)?;
            match how {
                Publishing::Durable => file.as_file().sync_all().and_then(|()| Ok(file.persist(path)?)),
                Publishing::FirstStands => Ok(file.persist_noclobber(path)?),
            }
        };
        let result = write().or_else(|error| match error.kind() {
            ErrorKind::NotFound => [&unfinished, path.parent().unwrap_or(path)]
                .into_iter()
                .try_for_each(fs::create_dir_all)
                .and_then(|()| write()),
            _ => Err(error),
        });
        match result {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            result => result.map(|_| true).doing("write", path),
        }
    }

    /// Moves a damaged file out of the way, keeping it. Returns where it now is.
    pub fn set_aside(&self, path: &Path) -> Result<PathBuf> {
        let (folder, name) = (self.folder.join(DAMAGED), path.file_name().unwrap_or_default().to_string_lossy());
        fs::create_dir_all(&folder).doing("create", &folder)?;
        let free = (1..).map(|n| folder.join(format!("{name}.{n}"))).find(|place| !place.exists()).unwrap_or_default();
        fs::rename(path, &free).doing("move", path).map(|()| free)
    }

    /// Removes what killed processes left half written. Newer files may be a shard's, and stay.
    pub fn sweep(&self, _lock: &Lock) {
        for entry in fs::read_dir(self.folder.join(UNFINISHED)).into_iter().flatten().flatten() {
            if entry
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > Duration::from_secs(600)))
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Publishing {
    FirstStands,
    /// Synced, for what cannot be made again.
    Durable,
}

/// Copies a bot into a run, over whatever an interrupted copy left there.
pub fn freeze(bot: &Bot, place: &Path) -> Result<()> {
    let _ = fs::remove_dir_all(place);
    bot.files()?.write(place)
}
