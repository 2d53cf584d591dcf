//! Locks a folder for a run, and freezes the run's bots in it.
//!
//! The plan is written first under a temporary name, and renamed last. Until then the folder is not
//! a run. If Botbout is killed in between, the hashes in that plan show which folders Botbout
//! created.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::activity::Heartbeat;
use super::publish::RunDestination;
use super::{BOTS, GAME, LOCK, MATCHES, MAX_FILE_SIZE, PLAN, Run, SUPPORT, UNFINISHED};
use crate::bot::{Bot, Files, is_litter};
use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::referee::LoadedGame;
use crate::tournament::digest::Stored;
use crate::tournament::plan::Plan;
use crate::{input, json};

/// The temporary name of the plan.
const BEGUN: &str = "begun.json";
/// How long to wait before retrying the lock. It is far longer than [`Lock::is_held`] holds it.
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(100);

/// An exclusive lock on a run folder. The kernel releases it however the process ends.
#[expect(dead_code, reason = "its fields are held, not read")]
pub struct Lock {
    file: File,
    /// It only informs `serve`, so the lock works without one.
    heartbeat: Option<Heartbeat>,
}

impl Lock {
    /// Fails if [`Lock::take`] would fail on an existing folder, so that a run is refused before
    /// its slow import of entries.
    pub fn probe(folder: &Path) -> Result<()> {
        let is_empty = fs::read_dir(folder).is_ok_and(|mut inside| inside.next().is_none());
        if folder.exists() && !is_empty {
            Self::take(folder)?;
        }
        Ok(())
    }

    /// Takes the lock, and creates the folder if needed. A folder that holds anything but a run is
    /// refused.
    pub fn take(folder: &Path) -> Result<Self> {
        if !Run::exists(folder) && interrupted_plan(folder).is_none() {
            require_vacant(folder)?;
        }
        Self::hold(folder)
    }

    /// Whether a Botbout process holds the lock. This writes nothing, and blocks others only for a
    /// moment.
    pub fn is_held(folder: &Path) -> bool {
        let file = File::options()
            .read(true)
            .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
            .open(folder.join(LOCK));
        file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Takes the lock of a folder that is known to be Botbout's.
    pub fn hold(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        fs::create_dir_all(folder).doing("create", folder)?;
        if path.is_symlink() {
            return Err(Error::input(format!("{} is a link", path.display())).remedy("remove it"));
        }
        let file = File::options()
            .create(true)
            .append(true)
            .custom_flags(libc::O_NOFOLLOW)
            .open(&path);
        let file = file.doing("open", &path)?;

        let retry = |_| {
            std::thread::sleep(LOCK_RETRY_DELAY);
            file.try_lock()
        };
        match file.try_lock().or_else(retry) {
            Err(TryLockError::WouldBlock) => Err(Error::input(format!(
                "{} is in use by another Botbout",
                folder.display()
            ))
            .remedy("wait for it to end, or stop it with Ctrl-C")),
            // Some network file systems have no locks. Publishing never replaces a file, so nothing
            // is lost even there.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self {
                file,
                heartbeat: Heartbeat::start(&path).ok(),
            }),
        }
    }
}

/// The plan of a run whose creation in `folder` was interrupted.
fn interrupted_plan(folder: &Path) -> Option<Stored<Plan>> {
    Plan::parse(&input::read_bytes(&folder.join(BEGUN), MAX_FILE_SIZE).ok()?).ok()
}

fn require_vacant(folder: &Path) -> Result<()> {
    if folder.join(MATCHES).exists() {
        return Err(Error::input(format!(
            "{} holds records but has lost its {PLAN}",
            folder.display()
        ))
        .remedy("restore that file, or choose another folder with --out"));
    }
    let mut names = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let is_foreign =
        |name: &OsString| name != LOCK && name != UNFINISHED && !is_litter(&name.to_string_lossy());
    match names.find(is_foreign) {
        Some(name) => Err(Error::input(format!(
            "{} is not empty, and is not a run: it holds {}",
            folder.display(),
            name.display()
        ))
        .remedy("choose another folder with --out")),
        None => Ok(()),
    }
}

/// A plan's frozen folders, relative to the run folder, each with its hash.
fn frozen_folders(plan: &Plan) -> Vec<(PathBuf, &String)> {
    let mut folders = Vec::new();
    for bot in &plan.bots {
        folders.push((Path::new(BOTS).join(&bot.folder), &bot.hash));
    }
    if let Some(game) = &plan.settings.own_game {
        folders.push((GAME.into(), &game.hash));
    }
    if let Some(hash) = &plan.settings.support {
        folders.push((SUPPORT.into(), hash));
    }
    folders
}

impl Run {
    /// Creates the run, and freezes its bots and game. Files that one of the `earlier` runs has
    /// frozen too are shared, and take no more disk space.
    pub fn create(
        folder: &Path,
        _lock: &Lock,
        plan: Plan,
        bots: &[Bot],
        loaded: &LoadedGame,
        earlier: &[&Run],
    ) -> Result<Self> {
        if Self::exists(folder) {
            return Err(Error::input(format!(
                "another Botbout has just begun a run in {}",
                folder.display()
            ))
            .remedy("run the same command again to resume it"));
        }

        let run = Self {
            folder: folder.into(),
            plan: Stored::new(plan),
        };
        let top = Folder::open(folder).doing("open", folder)?;
        if let Some(earlier) = interrupted_plan(folder) {
            clean_up(&top, &earlier).doing("clean up after an interrupted start in", folder)?;
        }
        require_vacant(folder)?;
        let draft = top
            .draft(&json::pretty(&*run.plan))
            .and_then(|draft| draft.synced());
        draft
            .and_then(|draft| draft.publish(&top, BEGUN.as_ref()))
            .doing("write", folder.join(PLAN))?;

        let mut earlier_folders: HashMap<&String, PathBuf> = HashMap::new();
        for earlier in earlier {
            for (path, hash) in frozen_folders(&earlier.plan) {
                earlier_folders.insert(hash, earlier.folder.join(path));
            }
        }
        let identical = |hash: &String| earlier_folders.get(hash).map(PathBuf::as_path);
        for (frozen, bot) in run.plan.bots.iter().zip(bots) {
            run.freeze(
                &bot.files()?,
                &run.bot_folder(&frozen.folder),
                identical(&frozen.hash),
            )?;
        }
        if let Some(game) = &loaded.rules_program {
            run.freeze(&game.files()?, &run.game_folder(), identical(&game.hash))?;
        }
        if let Some(hash) = &run.plan.settings.support {
            run.freeze(
                &loaded.kit.overrides,
                &run.support_folder(),
                identical(hash),
            )?;
        }

        top.move_to(BEGUN.as_ref(), &top, PLAN.as_ref(), &|_| true)
            .doing("write", folder.join(PLAN))?;
        Ok(run)
    }

    /// Writes `files` atomically as the new folder `place`. Files that `identical` has too are
    /// shared with it.
    pub fn freeze(&self, files: &Files, place: &Path, identical: Option<&Path>) -> Result<()> {
        let RunDestination { top, parent, name } =
            self.open_parent(place).doing("create", place)?;
        let drafts = top.make(UNFINISHED).unwrap_or(top);
        let draft = drafts.draft_folder().doing("create", place)?;
        files.write_sharing(&draft.path(), identical)?;
        draft.publish(&parent, name).doing("create", place)
    }
}

/// Cleans up after an interrupted start. It removes the folders that were frozen for `plan` and are
/// unchanged, and then the plan itself.
fn clean_up(top: &Folder, plan: &Plan) -> io::Result<()> {
    for (path, hash) in frozen_folders(plan) {
        let parent = path.parent().and_then(|parent| top.enter(parent).ok());
        if let Some(parent) = parent
            && let Some(name) = path.file_name()
            && parent.holds(name)
        {
            let is_as_frozen =
                |path: &Path| !path.is_symlink() && Files::of_frozen_with(path, hash).is_ok();
            // A changed folder stays, and is reported when the run folder turns out not to be
            // empty.
            let _ = parent.withdraw(name, top, &is_as_frozen);
        }
    }
    top.remove_if_empty(BOTS);
    top.remove(BEGUN, &|_| true)
}
