//! Choosing an isolation level, and what all sandboxes of a process share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::wire::{FILES_LOST, HelperFailure, Kernel, Request};
use super::workspace::Workspace;
use super::{Ask, Ending, Program, Step};
use crate::error::{Error, IoContext, Result};
use crate::limits::Limits;

/// The hidden command by which this binary becomes a helper.
pub const HELPER_COMMAND: &str = "__helper";
/// The hidden command that does nothing, for trial launches.
pub const TRIAL_COMMAND: &str = "__trial";

/// A user usually has 128 of the kernel's watchers, and their editor and desktop need some.
const MOST_WATCHING: usize = 16;

/// How far a bot is kept from the machine, from weakest to strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Limits only: no isolation.
    Basic,
    /// Landlock and seccomp.
    Landlock,
    /// Namespaces and seccomp.
    Jail,
}

impl Level {
    pub(crate) const BEST_FIRST: [Self; 3] = [Self::Jail, Self::Landlock, Self::Basic];
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Starts sandboxes at one level.
pub struct Launcher {
    pub(super) executable: PathBuf,
    pub(super) level: Level,
    pub(super) kernel: Kernel,
    /// Every launch holds this for reading; one that is tried again holds it for writing, and so runs alone.
    pub(super) turns: RwLock<()>,
    /// Helpers that were told to go, with their folders. Tearing down a jail takes milliseconds, so nobody waits for it.
    leaving: Mutex<Vec<(Child, PathBuf)>>,
    /// Each helper that may have a small scratch folder watched holds a clone.
    watching: Arc<()>,
    pub(super) workspace: Workspace,
}

impl Launcher {
    /// A launcher at `level`, or at the best level that a trial launch shows to work.
    ///
    /// `executable` is the `botbout` binary, or any program whose `main` is [`crate::main`].
    pub fn new(executable: &Path, level: Option<Level>) -> Result<Arc<Self>> {
        let executable = executable.canonicalize().map_err(|error| Error::io("find", executable, &error))?;
        let mut refusal = String::new();
        for candidate in Level::BEST_FIRST.into_iter().filter(|&it| level.is_none_or(|level| level == it)) {
            let launcher = Arc::new(Self {
                executable: executable.clone(),
                level: candidate,
                kernel: kernel(),
                turns: RwLock::default(),
                leaving: Mutex::default(),
                watching: Arc::default(),
                workspace: Workspace::new()?,
            });
            match launcher.trial() {
                Ok(()) => return Ok(launcher),
                Err(why) => refusal = format!("the {candidate} sandbox does not work on this machine: {why}"),
            }
            super::interrupt::check()?;
        }
        let error = if level.is_some() { Error::input(refusal) } else { Error::host(refusal) };
        Err(error.remedy("`botbout doctor` shows which levels work, and how to get more"))
    }

    /// The level of its sandboxes.
    pub fn level(&self) -> Level {
        self.level
    }

    pub(crate) fn executable(&self) -> &Path {
        &self.executable
    }

    /// A new empty folder that lasts as long as the launcher.
    pub(crate) fn folder(&self, purpose: &str) -> Result<PathBuf> {
        self.workspace.folder(purpose)
    }

    /// Has the files that are now in one of those folders put back if they go missing, as they do when a cleaner of
    /// temporary files comes by in the middle of a run.
    pub(crate) fn protect(&self, folder: &Path) -> Result<()> {
        self.workspace.spares.cover(folder).doing("keep a spare of", folder)
    }

    /// Puts back what has gone missing of the protected folders at these paths. Says how often any has needed it.
    pub(crate) fn repair<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> std::io::Result<usize> {
        paths.into_iter().map(|path| self.workspace.spares.repair(path, &self.workspace)).sum()
    }

    /// Launches a program that does nothing, all the way through.
    pub(super) fn trial(self: &Arc<Self>) -> Result<(), String> {
        let argv = vec![self.executable.to_string_lossy().into(), TRIAL_COMMAND.into()];
        let program = Program { argv, read: vec![self.executable.clone()], ..Program::default() };
        let limits = Limits::default();
        let step = &Step { ask: Ask::Input, seed: 0, time: limits.move_time.0, fresh: true };
        let launch = Connection::open(self, &program, &limits)
            .and_then(|mut connection| connection.launch(&Request { step, new_match: true }, b""));
        match launch {
            Ok(launch) if launch.ending == Ending::Exited(0) => Ok(()),
            Ok(launch) => Err(format!(
                "a trial program ended with {:?} {}",
                launch.ending,
                crate::text::tail(&launch.stderr, 200)
            )),
            Err(failure) => Err(failure.to_string()),
        }
    }

    /// Leave to have a small scratch folder watched, for as long as the result is held.
    pub(super) fn leave_to_watch(&self) -> Option<Arc<()>> {
        Some(self.watching.clone()).filter(|leave| Arc::strong_count(leave) - 1 <= MOST_WATCHING)
    }

    pub(super) fn reap_later(&self, helper: Child, home: PathBuf) {
        let mut leaving = self.leaving.lock().unwrap_or_else(PoisonError::into_inner);
        let gone: Vec<_> = leaving.extract_if(.., |(helper, _)| !matches!(helper.try_wait(), Ok(None))).collect();
        leaving.push((helper, home));
        drop(leaving);
        gone.iter().for_each(|(_, home)| self.workspace.remove(home));
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        for (helper, _) in self.leaving.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            super::connection::see_out(helper);
        }
    }
}

impl fmt::Display for HelperFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Starved(_) => f.write_str("the host gave the bot too little CPU time"),
            Self::Lost => f.write_str("the launcher died"),
            Self::Robbed(_) => f.write_str(FILES_LOST),
            Self::Failed(why) => f.write_str(why),
        }
    }
}

/// All of the kernel, less what `BOTBOUT_KERNEL` takes away to show how an older machine behaves.
fn kernel() -> Kernel {
    let lacks = std::env::var("BOTBOUT_KERNEL").unwrap_or_default();
    let lacks = |feature: &str| lacks.split(',').any(|it| it == feature);
    let landlock_abi =
        if lacks("no-landlock") { 0 } else { (1..=5).find(|abi| lacks(&format!("landlock-{abi}"))).unwrap_or(6) };
    Kernel { namespaces: !lacks("no-namespaces"), landlock_abi, notify: !lacks("no-notify") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_so_many_helpers_have_leave_to_watch_at_once() {
        let (executable, turns, leaving, watching) = Default::default();
        let (level, workspace) = (Level::Basic, Workspace::new().unwrap());
        let launcher = Launcher { executable, level, kernel: kernel(), turns, leaving, watching, workspace };
        let mut given: Vec<_> = (0..100).filter_map(|_| launcher.leave_to_watch()).collect();
        assert_eq!(given.len(), MOST_WATCHING);
        given.pop();
        assert!(launcher.leave_to_watch().is_some());
    }
}
