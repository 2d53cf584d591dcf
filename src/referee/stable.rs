//! Bots' sandboxes, kept from match to match because setting one up costs as much as many turns.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::sys::resource::{Resource, getrlimit};

use super::{Arena, Contestant, Fixture, Question};
use crate::bot::{Bot, Host};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::record::Player;
use crate::sandbox::{Ending, Launch, Limits, Sandbox};

/// An idle Python sandbox holds about 10 MiB and one descriptor.
const MOST_IDLE: u64 = 96;
/// Each also holds a copy of its bot's files, which in a jail is in memory.
const MOST_IDLE_BYTES: u64 = 1 << 30;

pub struct Stable {
    pub host: Arc<Host>,
    pub limits: Limits,
    /// By their bot's hash, least recently used first.
    idle: Mutex<VecDeque<(String, Sandbox)>>,
    most_idle: usize,
}

/// A bot in its sandbox, for one match.
pub struct Stall<'a> {
    stable: &'a Stable,
    bot: &'a Bot,
    player: Player,
    sandbox: Option<Sandbox>,
}

impl Stable {
    pub fn new(host: Arc<Host>, limits: Limits) -> Self {
        let descriptors = getrlimit(Resource::RLIMIT_NOFILE).map_or(0, |(soft, _)| soft);
        Self { host, limits, idle: Mutex::default(), most_idle: MOST_IDLE.min(descriptors / 8) as usize }
    }

    pub fn stall<'a>(&'a self, name: &str, bot: &'a Bot) -> Result<Stall<'a>> {
        let player = Player {
            name: name.into(),
            hash: bot.hash.clone(),
            runtime: self.host.runtime_of(bot)?,
            ..Player::default()
        };
        let kept = {
            let mut idle = self.idle();
            idle.iter().rposition(|(hash, _)| *hash == bot.hash).and_then(|at| idle.remove(at))
        };
        let mut sandbox = match kept {
            Some((_, sandbox)) => sandbox,
            None => Sandbox::new(&self.host.launcher, self.host.program(bot, &self.limits)?, self.limits.clone()),
        };
        sandbox.begin_match();
        Ok(Stall { stable: self, bot, player, sandbox: Some(sandbox) })
    }

    /// A match under this stable's conditions.
    pub fn fixture<'a>(&'a self, id: String, arena: &'a Arena, seed: Seed) -> Fixture<'a> {
        Fixture { id, arena, seed, limits: &self.limits, sandbox: self.host.launcher.level(), warm: self.host.warm }
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(String, Sandbox)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stall<'_> {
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

impl Contestant for Stall<'_> {
    fn player(&self) -> Player {
        self.player.clone()
    }

    fn answer(&mut self, question: &Question<'_>) -> Result<Launch> {
        self.launch(question.state, question.course.bot_seed())
    }
}

impl Drop for Stall<'_> {
    fn drop(&mut self) {
        let mut idle = self.stable.idle();
        idle.extend(self.sandbox.take().map(|sandbox| (self.bot.hash.clone(), sandbox)));
        while idle.len() > self.stable.most_idle
            || idle.iter().map(|(_, it)| it.weight()).sum::<u64>() > MOST_IDLE_BYTES
        {
            idle.pop_front();
        }
    }
}
