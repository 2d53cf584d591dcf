//! Bots' sandboxes, kept from match to match because setting one up costs as much as many turns.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::sys::resource::{Resource, getrlimit};

use super::simulator::Offer;
use super::{Answer, Contestant, LoadedGame, MatchToPlay, Question, judge};
use crate::bot::{Bot, BotRunner};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::{Game, Seat};
use crate::limits::{LaunchPer, Limits};
use crate::record::{Discrepancy, MatchInPlay, Player, Turn};
use crate::sandbox::{Ending, Launch, Sandbox};

/// An idle Python sandbox holds about 10 MiB and one descriptor.
const MOST_IDLE: u64 = 96;
/// Each also holds a copy of its bot's files, which in a jail is in memory.
const MOST_IDLE_BYTES: u64 = 1 << 30;

pub struct SandboxPool {
    pub runner: Arc<BotRunner>,
    pub limits: Limits,
    is_text: bool,
    simulator: Option<Offer>,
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
    pub fn new(runner: Arc<BotRunner>, limits: Limits, loaded: &LoadedGame) -> Result<Self> {
        let descriptors = getrlimit(Resource::RLIMIT_NOFILE).map_or(0, |(soft, _)| soft);
        let most_idle = MOST_IDLE.min(descriptors / 8) as usize;
        let simulator = if limits.simulator == Some(false) {
            None
        } else {
            Offer::new(loaded, &runner)?
        };
        Ok(Self {
            runner,
            limits,
            is_text: loaded.is_text,
            simulator,
            idle: Mutex::default(),
            most_idle,
        })
    }

    pub fn seat<'a>(&'a self, name: &str, bot: &'a Bot) -> Result<SeatedBot<'a>> {
        let launch = bot
            .manifest
            .launch
            .or(self.limits.launch)
            .unwrap_or_default();
        let player = Player {
            launch,
            name: name.into(),
            hash: bot.hash.clone(),
            runtime: self.runner.runtime_of(bot)?,
            ..Player::default()
        };
        let kept = {
            let mut idle = self.idle();
            idle.iter()
                .rposition(|(hash, _)| *hash == bot.hash)
                .and_then(|at| idle.remove(at))
        };
        let mut sandbox = match kept {
            Some((_, sandbox)) => sandbox,
            None => {
                let limits = Limits {
                    launch: Some(launch),
                    ..self.limits.clone()
                };
                let mut program = if self.is_text || launch == LaunchPer::Match {
                    self.runner.long_lived_program(bot, &limits)?
                } else {
                    self.runner.program(bot, &limits)?
                };
                if let Some(offer) = &self.simulator {
                    offer.grant(&mut program);
                }
                Sandbox::new(&self.runner.launcher, program, limits)
            }
        };
        sandbox.begin_match(0);
        Ok(SeatedBot {
            pool: self,
            bot,
            player,
            sandbox: Some(sandbox),
        })
    }

    /// A match under this pool's conditions.
    pub fn match_to_play<'a>(
        &'a self,
        id: String,
        loaded: &'a LoadedGame,
        seed: Seed,
    ) -> MatchToPlay<'a> {
        MatchToPlay {
            id,
            loaded,
            seed,
            limits: &self.limits,
            sandbox: self.runner.launcher.level(),
            warm: self.runner.warm,
            opening: None,
        }
    }

    /// Ends the sandboxes of a bot that will not play again.
    pub fn forget(&self, bot: &Bot) {
        self.idle().retain(|(hash, _)| *hash != bot.hash);
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(String, Sandbox)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SeatedBot<'_> {
    fn sandbox(&mut self) -> &mut Sandbox {
        self.sandbox
            .as_mut()
            .expect("only dropping takes the sandbox")
    }

    pub fn launch(&mut self, question: &Question<'_>) -> Result<Launch> {
        let end_of_move = |lines: &[u8]| judge::end_of_move(lines, question.phase);
        let mut launch =
            self.sandbox()
                .take_turn(&question.step, &question.input(), &end_of_move)?;
        if question.launch == LaunchPer::Turn {
            // In a text game even such a bot reads stdin, and need not exit.
            self.sandbox().end_process();
        }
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

    /// Replays `turns`, and gives the bot those of `seat` if it could remember them.
    pub fn catch_up(
        &mut self,
        seat: Seat,
        turns: &[Turn],
        in_play: &mut MatchInPlay,
        game: &dyn Game,
    ) -> Result<()> {
        let remembers = self.pool.limits.keep_scratch || self.player.launch == LaunchPer::Match;
        for turn in turns {
            if remembers
                && turn.seat == seat
                && let Some(question) = Question::next(in_play, game)?
            {
                self.launch(&question)?;
            }
            in_play
                .repeat(game, turn)?
                .map_err(Discrepancy::into_error)?;
        }
        Ok(())
    }
}

impl Contestant for SeatedBot<'_> {
    fn player(&self) -> Player {
        self.player.clone()
    }

    fn answer(&mut self, question: &Question<'_>, _in_play: &MatchInPlay) -> Result<Answer> {
        self.launch(question).map(Answer::Launched)
    }

    fn restart(&mut self, failures: usize) {
        self.sandbox().end_match();
        self.sandbox().begin_match(failures);
    }
}

impl Drop for SeatedBot<'_> {
    fn drop(&mut self) {
        self.sandbox().end_match();
        let mut idle = self.pool.idle();
        idle.extend(
            self.sandbox
                .take()
                .map(|sandbox| (self.bot.hash.clone(), sandbox)),
        );
        while idle.len() > self.pool.most_idle
            || idle.iter().map(|(_, it)| it.weight()).sum::<u64>() > MOST_IDLE_BYTES
        {
            idle.pop_front();
        }
    }
}
