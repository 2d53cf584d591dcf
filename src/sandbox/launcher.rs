//! Chooses an isolation level, and holds what all the sandboxes of a process share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::connection::HelperConnection;
use super::machine::pretends;
use super::wire::{HelperRequest, KernelFeatures};
use super::workspace::Workspace;
use super::{Ending, Exchange, Program, StagedFolder, TurnRequest, WhichProcess};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// The hidden command that runs this binary as a helper.
pub const HELPER_COMMAND: &str = "__helper";
/// The hidden command that does nothing, for trial launches.
pub const TRIAL_COMMAND: &str = "__trial";

/// The Landlock version that Botbout asks for, unless `BOTBOUT_KERNEL` names an older one.
const NEWEST_LANDLOCK_ABI: u8 = 6;

/// How strongly a bot is isolated from the machine, from weakest to strongest.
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
    pub(super) kernel: KernelFeatures,
    /// Every launch holds this lock for reading. A retry holds it for writing, and so runs alone.
    pub(super) turns: RwLock<()>,
    /// Helpers that were told to exit, with their folders. Tearing down a jail takes milliseconds,
    /// so they are reaped later.
    exiting: Mutex<Vec<(Child, PathBuf)>>,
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
        let candidates = Level::BEST_FIRST
            .into_iter()
            .filter(|&candidate| level.is_none_or(|level| level == candidate));

        let mut refusal = String::new();
        for candidate in candidates {
            let launcher = Arc::new(Self {
                executable: executable.clone(),
                level: candidate,
                kernel: kernel_features(),
                turns: RwLock::default(),
                exiting: Mutex::default(),
                workspace: Workspace::new()?,
            });
            match launcher.trial() {
                Ok(()) => return Ok(launcher),
                Err(why) => {
                    refusal =
                        format!("the {candidate} sandbox does not work on this machine: {why}");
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

    /// Checks that sandboxes work, by running a program that does nothing.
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
        let turn = TurnRequest {
            exchange: Exchange::Move,
            process: WhichProcess::New,
            seed: 0,
            time: limits.move_time.0,
            overtime: Duration::ZERO,
        };

        let launch = HelperConnection::open(self, &program, &limits).and_then(|mut connection| {
            connection.launch(&HelperRequest::Turn(&turn), b"", turn.time)
        });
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
        let mut exiting = self.exiting.lock().unwrap_or_else(PoisonError::into_inner);
        let exited: Vec<_> = exiting
            .extract_if(.., |(helper, _)| !matches!(helper.try_wait(), Ok(None)))
            .collect();
        exiting.push((helper, home));
        drop(exiting);

        for (_, home) in exited {
            self.workspace.remove(&home);
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let exiting = self
            .exiting
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        for (helper, _) in exiting.drain(..) {
            super::connection::wait_or_kill(helper);
        }
    }
}

/// The kernel features to use: all of them, except those that `BOTBOUT_KERNEL` turns off.
fn kernel_features() -> KernelFeatures {
    let older_abi = (1..NEWEST_LANDLOCK_ABI).find(|abi| pretends(&format!("landlock-{abi}")));
    KernelFeatures {
        namespaces: !pretends("no-namespaces"),
        landlock_abi: if pretends("no-landlock") {
            0
        } else {
            older_abi.unwrap_or(NEWEST_LANDLOCK_ABI)
        },
        notify: !pretends("no-notify"),
    }
}
