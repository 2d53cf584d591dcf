//! Bots' sandboxes, kept from match to match because setting one up costs as much as many turns.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::sys::resource::{Resource, getrlimit};

use super::{Answer, Contestant, LoadedGame, MatchToPlay, Question};
use crate::bot::{Bot, BotRunner};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::record::Player;
use crate::sandbox::{Ending, Launch, Sandbox};

/// An idle Python sandbox holds about 10 MiB and one descriptor.
const MOST_IDLE: u64 = 96;
/// Each also holds a copy of its bot's files, which in a jail is in memory.
const MOST_IDLE_BYTES: u64 = 1 << 30;

pub struct SandboxPool {
    pub runner: Arc<BotRunner>,
    pub limits: Limits,
    /// By their bot's hash, least recently used first.
    idle: Mutex<VecDeque<(String, Sandbox)>>,
    most_idle: usize,
}

/// A bot in its sandbox, for one match.
pub struct SeatedBot<'a> {
    pool: &'a SandboxPool,
    bot: &'a Bot,
    player: Player,
    sandbox: Option<Sandbox>,
}

impl SandboxPool {
    pub fn new(runner: Arc<BotRunner>, limits: Limits) -> Self {
        let descriptors = getrlimit(Resource::RLIMIT_NOFILE).map_or(0, |(soft, _)| soft);
        Self { runner, limits, idle: Mutex::default(), most_idle: MOST_IDLE.min(descriptors / 8) as usize }
    }

    pub fn seat<'a>(&'a self, name: &str, bot: &'a Bot) -> Result<SeatedBot<'a>> {
        let player = Player {
            name: name.into(),
            hash: bot.hash.clone(),
            runtime: self.runner.runtime_of(bot)?,
            ..Player::default()
        };
        let kept = {
            let mut idle = self.idle();
            idle.iter().rposition(|(hash, _)| *hash == bot.hash).and_then(|at| idle.remove(at))
        };
        let mut sandbox = match kept {
            Some((_, sandbox)) => sandbox,
            None => Sandbox::new(&self.runner.launcher, self.runner.program(bot, &self.limits)?, self.limits.clone()),
        };
        sandbox.begin_match();
        Ok(SeatedBot { pool: self, bot, player, sandbox: Some(sandbox) })
    }

    /// A match under this pool's conditions.
    pub fn match_to_play<'a>(&'a self, id: String, loaded: &'a LoadedGame, seed: Seed) -> MatchToPlay<'a> {
        MatchToPlay {
            id,
            loaded,
            seed,
            limits: &self.limits,
            sandbox: self.runner.launcher.level(),
            warm: self.runner.warm,
        }
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(String, Sandbox)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SeatedBot<'_> {
    pub fn launch(&mut self, state: &[u8], seed: u32) -> Result<Launch> {
        let sandbox = self.sandbox.as_mut().expect("only dropping takes the sandbox");
        let mut launch = sandbox.launch(state, seed)?;
        // It started at intake, so the machine has changed.
        if let Ending::NotStarted(why) = &launch.ending {
            return Err(Error::host(format!(
                "{} cannot be started on this machine, which is not its fault: {why}",
                self.player.name
            ))
            .remedy("install its runtime, and see that TMPDIR allows programs to run"));
        }
        if !launch.stderr.is_empty() {
            launch.stderr = self.bot.without_its_folder(&launch.stderr).into_bytes();
        }
        Ok(launch)
    }
}

impl Contestant for SeatedBot<'_> {
    fn player(&self) -> Player {
        self.player.clone()
    }

    fn answer(&mut self, question: &Question<'_>) -> Result<Answer> {
        self.launch(question.state, question.in_play.bot_seed()).map(Answer::Launched)
    }
}

impl Drop for SeatedBot<'_> {
    fn drop(&mut self) {
        let mut idle = self.pool.idle();
        idle.extend(self.sandbox.take().map(|sandbox| (self.bot.hash.clone(), sandbox)));
        while idle.len() > self.pool.most_idle || idle.iter().map(|(_, it)| it.weight()).sum::<u64>() > MOST_IDLE_BYTES
        {
            idle.pop_front();
        }
    }
}
