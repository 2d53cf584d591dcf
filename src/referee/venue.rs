//! Where matches are played: the games that are known, and the sandbox that was asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Admission, LoadedGame, SandboxPool};
use crate::bot::{BotRunner, Entry, InstalledRuntimes, Quota, Replacements, Runtimes};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::{Options, Registry};
use crate::limits::Limits;
use crate::record::Record;
use crate::sandbox::{Launcher, Level};

/// A place to play matches, for a program that embeds the referee.
pub struct Venue {
    pub(crate) registry: Registry,
    executable: PathBuf,
    level: Option<Level>,
    warm: bool,
    pub(crate) replacements: Arc<Replacements>,
    /// Created on first use, since reading a record launches nothing.
    launcher: OnceLock<Result<Arc<Launcher>>>,
}

impl Venue {
    /// A venue for the games of `registry`, at `level` or else the best level that works.
    ///
    /// `executable` sets up sandboxes and plays the built-in starters. It is the `botbout` binary,
    /// or a program that passes the same registry to [`crate::main`].
    pub fn new(registry: Registry, executable: &Path, level: Option<Level>) -> Self {
        Self {
            registry,
            executable: executable.into(),
            level,
            warm: true,
            replacements: Arc::default(),
            launcher: OnceLock::new(),
        }
    }

    /// Starts a new Python interpreter for each turn.
    #[must_use]
    pub fn cold(self) -> Self {
        Self {
            warm: false,
            ..self
        }
    }

    /// Runs bots with these programs, whatever a run or a tournament file names.
    pub(crate) fn replacing(self, replacements: Replacements) -> Self {
        Self {
            replacements: Arc::new(replacements),
            ..self
        }
    }

    /// The same venue, with a new and empty workspace.
    pub(crate) fn renewed(self) -> Self {
        Self {
            launcher: OnceLock::new(),
            ..self
        }
    }

    /// Plays one match. `game` and `bots` are written as on the command line.
    ///
    /// Without isolation it runs only starter bots, unless the basic level was requested.
    pub fn play(
        &self,
        game: &str,
        options: &Options,
        bots: &[&str],
        seed: Seed,
        limits: &Limits,
    ) -> Result<Record> {
        limits.validate()?;
        let here = Path::new("");
        let runner = self.runner(&Runtimes::default())?;
        let loaded = LoadedGame::open(self, game, options, here, &|| {
            self.require_isolation().map(|()| runner.clone())
        })?;
        let entries = bots
            .iter()
            .map(|word| Entry::parse(word, here, &loaded.kit))
            .collect::<Result<Vec<_>>>()?;
        if entries.iter().any(Entry::is_foreign) {
            self.require_isolation()?;
        }
        let admission = Admission {
            loaded: &loaded,
            runner: &runner,
            limits,
        };
        let bots = entries
            .iter()
            .map(|entry| admission.intake().take(entry, Quota::of(limits)))
            .collect::<Result<Vec<_>>>()?;

        let pool = SandboxPool::new(
            runner.clone(),
            limits.clone().or_launch(loaded.launch),
            &loaded,
        )?;
        let mut seated = entries
            .iter()
            .zip(&bots)
            .map(|(entry, bot)| pool.seat(&entry.name, bot))
            .collect::<Result<Vec<_>>>()?;
        pool.match_to_play("play".into(), &loaded, seed)
            .play(&mut seated, |_| Ok(()))
    }

    pub(crate) fn launcher(&self) -> Result<Arc<Launcher>> {
        self.launcher
            .get_or_init(|| Launcher::new(&self.executable, self.level))
            .clone()
    }

    pub(crate) fn runner(&self, runtimes: &Runtimes) -> Result<Arc<BotRunner>> {
        let installed = InstalledRuntimes::new(runtimes.clone(), self.replacements.clone());
        BotRunner::new(self.launcher()?, installed, self.warm).map(Arc::new)
    }

    /// Whether programs would run without isolation although nobody asked for that.
    pub(crate) fn is_unisolated_by_default(&self) -> Result<bool> {
        Ok(self.level.is_none() && self.launcher()?.level() == Level::Basic)
    }

    /// To be called before running other people's code.
    pub(crate) fn require_isolation(&self) -> Result<()> {
        if !self.is_unisolated_by_default()? {
            return Ok(());
        }
        let cause = "this machine offers only the basic sandbox, where other people's programs \
                     can read and change your files, use the network, and cheat";
        let remedy = "`botbout doctor` says how to get isolation; if you trust these programs, \
                      add `--sandbox basic`";
        Err(Error::input(cause).remedy(remedy))
    }

    /// A runner for code from a run folder or a record, which may be a stranger's.
    pub(crate) fn guarded_runner(&self, runtimes: &Runtimes) -> Result<Arc<BotRunner>> {
        self.require_isolation()?;
        self.runner(runtimes)
    }
}
