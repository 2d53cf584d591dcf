//! Choosing an isolation level, and what all sandboxes of a process share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::machine::pretends;
use super::wire::{Kernel, Request};
use super::workspace::Workspace;
use super::{Ending, Exchange, Program, StagedFolder, TurnRequest, WhichProcess};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// The hidden command by which this binary becomes a helper.
pub const HELPER_COMMAND: &str = "__helper";
/// The hidden command that does nothing, for trial launches.
pub const TRIAL_COMMAND: &str = "__trial";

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
    pub(super) workspace: Workspace,
}

impl Launcher {
    /// A launcher at `level`, or at the best level that a trial launch shows to work.
    ///
    /// `executable` is the `botbout` binary, or any program whose `main` is [`crate::main`].
    pub fn new(executable: &Path, level: Option<Level>) -> Result<Arc<Self>> {
        let executable = executable
            .canonicalize()
            .map_err(|error| Error::io("find", executable, &error))?;
        let mut refusal = String::new();
        for candidate in Level::BEST_FIRST
            .into_iter()
            .filter(|&it| level.is_none_or(|level| level == it))
        {
            let launcher = Arc::new(Self {
                executable: executable.clone(),
                level: candidate,
                kernel: kernel(),
                turns: RwLock::default(),
                leaving: Mutex::default(),
                workspace: Workspace::new()?,
            });
            match launcher.trial() {
                Ok(()) => return Ok(launcher),
                Err(why) => {
                    refusal =
                        format!("the {candidate} sandbox does not work on this machine: {why}")
                }
            }
            super::interrupt::check()?;
        }
        let error = if level.is_some() {
            Error::input(refusal)
        } else {
            Error::host(refusal)
        };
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

    /// A new folder for programs to run from, which `write` fills.
    pub(crate) fn stage(
        &self,
        purpose: &str,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Arc<StagedFolder>> {
        self.workspace.stage(purpose, write)
    }

    /// Launches a program that does nothing, all the way through.
    pub(super) fn trial(self: &Arc<Self>) -> Result<(), String> {
        let argv = vec![
            self.executable.to_string_lossy().into(),
            TRIAL_COMMAND.into(),
        ];
        let program = Program {
            argv,
            read: vec![self.executable.clone()],
            is_botbout: true,
            ..Program::default()
        };
        let limits = Limits::default();
        let step = TurnRequest {
            exchange: Exchange::Move,
            process: WhichProcess::New,
            seed: 0,
            time: limits.move_time.0,
        };
        let launch = Connection::open(self, &program, &limits)
            .and_then(|mut connection| connection.launch(&Request::Turn(&step), b"", step.time));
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

    pub(super) fn reap_later(&self, helper: Child, home: PathBuf) {
        let mut leaving = self.leaving.lock().unwrap_or_else(PoisonError::into_inner);
        let gone: Vec<_> = leaving
            .extract_if(.., |(helper, _)| !matches!(helper.try_wait(), Ok(None)))
            .collect();
        leaving.push((helper, home));
        drop(leaving);
        for (_, home) in gone {
            self.workspace.remove(&home);
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        for (helper, _) in self
            .leaving
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
        {
            super::connection::see_out(helper);
        }
    }
}

/// All of the kernel, less what `BOTBOUT_KERNEL` takes away.
fn kernel() -> Kernel {
    let older_abi = (1..=5).find(|abi| pretends(&format!("landlock-{abi}")));
    Kernel {
        namespaces: !pretends("no-namespaces"),
        landlock_abi: if pretends("no-landlock") {
            0
        } else {
            older_abi.unwrap_or(6)
        },
        notify: !pretends("no-notify"),
    }
}
