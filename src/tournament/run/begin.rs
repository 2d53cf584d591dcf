//! Taking a folder for a run, and freezing its bots there.
//!
//! The plan is written first, under another name, and gets its own last: until then the folder is not a run. After a
//! kill in between, that plan's hashes tell what was Botbout's.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{BOTS, GAME, LARGEST, LOCK, MATCHES, PLAN, Run, SUPPORT, UNFINISHED};
use crate::bot::{Bot, Files, is_litter};
use crate::disk::Folder;
use crate::error::{Error, IoContext, Result};
use crate::referee::LoadedGame;
use crate::tournament::digest::Stored;
use crate::tournament::plan::Plan;
use crate::{input, json};

const BEGUN: &str = "begun.json";
/// Far longer than [`Lock::is_held`] has the lock.
const A_LOOK: Duration = Duration::from_millis(100);

/// Sole use of a run folder. The kernel lets go of it when the process ends, however it ends.
pub struct Lock(#[expect(dead_code, reason = "it is held, not read")] File);

impl Lock {
    /// Fails as [`Lock::take`] would on a folder that exists, so that a run is refused before its slow intake.
    pub fn probe(folder: &Path) -> Result<()> {
        let is_empty = fs::read_dir(folder).is_ok_and(|mut inside| inside.next().is_none());
        if folder.exists() && !is_empty {
            Self::take(folder).map(drop)
        } else {
            Ok(())
        }
    }

    /// Takes the lock, making the folder if need be. A folder that holds other things is left alone.
    pub fn take(folder: &Path) -> Result<Self> {
        if !Run::exists(folder) && begun_in(folder).is_none() {
            require_vacant(folder)?;
        }
        Self::hold(folder)
    }

    /// Whether a Botbout is at work in the folder. It writes nothing, and holds nobody up for more than a moment.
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
        let again = |_| {
            std::thread::sleep(A_LOOK);
            file.try_lock()
        };
        match file.try_lock().or_else(again) {
            Err(TryLockError::WouldBlock) => Err(Error::input(format!(
                "{} is in use by another Botbout",
                folder.display()
            ))
            .remedy("wait for it to end, or stop it with Ctrl-C")),
            // Some network file systems have no locks. Publishing never replaces a file, so even there nothing is lost.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self(file)),
        }
    }
}

/// The plan of a run that was being begun here.
fn begun_in(folder: &Path) -> Option<Stored<Plan>> {
    Plan::parse(&input::read_bytes(&folder.join(BEGUN), LARGEST).ok()?).ok()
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
    match names
        .find(|name| name != LOCK && name != UNFINISHED && !is_litter(&name.to_string_lossy()))
    {
        Some(name) => Err(Error::input(format!(
            "{} is not empty, and is not a run: it holds {}",
            folder.display(),
            name.display()
        ))
        .remedy("choose another folder with --out")),
        None => Ok(()),
    }
}

/// Where a plan's frozen folders go, from the top of its run, each with its hash.
fn frozen_folders(plan: &Plan) -> impl Iterator<Item = (PathBuf, &String)> {
    let bots = plan
        .bots
        .iter()
        .map(|bot| (Path::new(BOTS).join(&bot.folder), &bot.hash));
    let game = plan
        .settings
        .own_game
        .iter()
        .map(|game| (GAME.into(), &game.hash));
    bots.chain(game).chain(
        plan.settings
            .support
            .iter()
            .map(|hash| (SUPPORT.into(), hash)),
    )
}

impl Run {
    /// Freezes the bots and the game. What one of the `earlier` runs has frozen too takes no more room.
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
            .remedy("give the same command again to resume it"));
        }
        let run = Self {
            folder: folder.into(),
            plan: Stored::new(plan),
        };
        let top = Folder::open(folder).doing("open", folder)?;
        if let Some(earlier) = begun_in(folder) {
            undo(&top, &earlier).doing("clear up after an interrupted start in", folder)?;
        }
        require_vacant(folder)?;
        let draft = top
            .draft(&json::pretty(&*run.plan))
            .and_then(|draft| draft.synced());
        draft
            .and_then(|draft| draft.publish(&top, BEGUN.as_ref()))
            .doing("write", folder.join(PLAN))?;
        let twins: HashMap<&String, PathBuf> = earlier
            .iter()
            .flat_map(|run| {
                frozen_folders(&run.plan).map(|(path, hash)| (hash, run.folder.join(path)))
            })
            .collect();
        let twin = |hash: &String| twins.get(hash).map(PathBuf::as_path);
        for (frozen, bot) in run.plan.bots.iter().zip(bots) {
            run.freeze(
                &bot.files()?,
                &run.bot_folder(&frozen.folder),
                twin(&frozen.hash),
            )?;
        }
        if let Some(game) = &loaded.rules_program {
            run.freeze(&game.files()?, &run.game_folder(), twin(&game.hash))?;
        }
        if let Some(hash) = &run.plan.settings.support {
            run.freeze(&loaded.kit.overrides, &run.support_folder(), twin(hash))?;
        }
        top.move_to(BEGUN.as_ref(), &top, PLAN.as_ref(), &|_| true)
            .doing("write", folder.join(PLAN))?;
        Ok(run)
    }

    /// Makes a folder of the run whole, where there is none yet. It shares the files that a `twin` has too.
    pub fn freeze(&self, files: &Files, place: &Path, twin: Option<&Path>) -> Result<()> {
        let (top, parent, name) = self.make_way(place).doing("create", place)?;
        let drafts = top.make(UNFINISHED).unwrap_or(top);
        let draft = drafts.draft_folder().doing("create", place)?;
        files.write_sharing(&draft.path(), twin)?;
        draft.publish(&parent, name).doing("create", place)
    }
}

/// Removes the folders that were frozen for `plan` and are still just as they were, and then the plan.
fn undo(top: &Folder, plan: &Plan) -> io::Result<()> {
    for (path, hash) in frozen_folders(plan) {
        let parent = path.parent().and_then(|parent| top.enter(parent).ok());
        if let Some((parent, name)) = parent
            .zip(path.file_name())
            .filter(|(parent, name)| parent.holds(name))
        {
            let is_as_frozen =
                |path: &Path| !path.is_symlink() && Files::of_frozen_with(path, hash).is_ok();
            // What has been changed stays, and is named when the folder turns out not to be vacant.
            let _ = parent.withdraw(name, top, &is_as_frozen);
        }
    }
    top.remove_if_empty(BOTS);
    top.remove(BEGUN, &|_| true)
}
