//! Bots' sandboxes, reused between matches because setting one up costs as much as many turns.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use nix::sys::resource::{Resource, getrlimit};

use super::advice::FailedLaunch;
use super::cores::Cores;
use super::simulator::SimulatorOffer;
use super::{Answer, Contestant, LoadedGame, MatchToPlay, Question, judge};
use crate::bot::{Bot, BotRunner, Driver, SourceFacts};
use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::{Game, Protocol, Seat};
use crate::limits::{LaunchPer, Limits};
use crate::message::Message;
use crate::record::{Discrepancy, FaultKind, MatchInPlay, Player, Turn};
use crate::sandbox::{
    Ending, Exchange, Launch, MARK_MOVES_VARIABLE, Program, Sandbox, Start, TurnRequest, machine,
};
use crate::units::Time;

/// An idle Python sandbox holds about 10 MiB and one descriptor.
const MAX_IDLE: u64 = 96;
/// Each also holds a copy of its bot's files, which in a jail is in memory.
const MAX_IDLE_BYTES: u64 = 1 << 30;

/// Shared by all pools. Bots under a driver were written for a framework with a wall clock.
static CORES_FOR_DRIVEN_BOTS: LazyLock<Cores> = LazyLock::new(|| Cores::new(machine::cores()));

pub struct SandboxPool {
    pub runner: Arc<BotRunner>,
    pub limits: Limits,
    protocol: Protocol,
    simulator: Option<SimulatorOffer>,
    driver: Option<Arc<Driver>>,
    /// The least recently used comes first.
    idle: Arc<Mutex<VecDeque<IdleSandbox>>>,
    max_idle: usize,
}

struct IdleSandbox {
    bot_hash: String,
    /// The command of the simulator that it may start.
    simulator: Option<String>,
    sandbox: Sandbox,
}

/// A bot in its sandbox, for one match.
pub struct SeatedBot<'a> {
    pool: &'a SandboxPool,
    bot: &'a Bot,
    player: Player,
    sandbox: Option<Sandbox>,
    /// Read at its first fault.
    source: OnceLock<SourceFacts>,
}

impl SandboxPool {
    pub fn new(runner: Arc<BotRunner>, limits: Limits, loaded: &LoadedGame) -> Result<Self> {
        let descriptors = getrlimit(Resource::RLIMIT_NOFILE).map_or(0, |(soft, _)| soft);
        let max_idle = MAX_IDLE.min(descriptors / 8) as usize;
        let simulator = if limits.simulator == Some(false) {
            None
        } else {
            SimulatorOffer::new(loaded, &runner)?
        };
        Ok(Self {
            runner,
            limits,
            protocol: loaded.game.protocol(),
            simulator,
            driver: loaded.driver.clone(),
            idle: Arc::default(),
            max_idle,
        })
    }

    /// A pool for the same game under another setup. The two share their limit on idle sandboxes.
    pub fn for_setup(&self, loaded: &LoadedGame) -> Result<Self> {
        Ok(Self {
            idle: self.idle.clone(),
            ..Self::new(self.runner.clone(), self.limits.clone(), loaded)?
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
        let mut sandbox = match self.take_idle(bot) {
            Some(sandbox) => sandbox,
            None => self.new_sandbox(bot, launch)?,
        };
        sandbox.begin_match(0);
        Ok(SeatedBot {
            pool: self,
            bot,
            player,
            sandbox: Some(sandbox),
            source: OnceLock::new(),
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
        self.idle().retain(|idle| idle.bot_hash != bot.hash);
    }

    fn driver_of(&self, bot: &Bot) -> Option<&Driver> {
        self.driver.as_deref().filter(|_| bot.manifest.has_driver)
    }

    fn take_idle(&self, bot: &Bot) -> Option<Sandbox> {
        let mut idle = self.idle();
        let simulator = self.simulator_command();
        let fits = |idle: &IdleSandbox| idle.bot_hash == bot.hash && idle.simulator == simulator;
        let index = idle.iter().rposition(fits)?;
        Some(idle.remove(index)?.sandbox)
    }

    fn simulator_command(&self) -> Option<String> {
        Some(self.simulator.as_ref()?.command.clone())
    }

    fn new_sandbox(&self, bot: &Bot, launch: LaunchPer) -> Result<Sandbox> {
        let limits = Limits {
            launch: Some(launch),
            ..self.limits.clone()
        };
        let uses_stdin = self.protocol == Protocol::Text || launch == LaunchPer::Match;
        let mut program = if uses_stdin {
            self.runner.long_lived_program(bot, &limits)?
        } else {
            self.runner.program(bot, &limits)?
        };
        self.add_game(&mut program, bot);
        if self.protocol == Protocol::Json {
            program.env.push((MARK_MOVES_VARIABLE.into(), "1".into()));
        }
        Ok(Sandbox::new(&self.runner.launcher, program, limits))
    }

    /// The program that launches `bot` in this game, for a caller that gives it its input itself.
    pub fn program_started_by(&self, start: Start, bot: &Bot) -> Result<Program> {
        let mut program = self.runner.program_started_by(start, bot, &self.limits)?;
        self.add_game(&mut program, bot);
        Ok(program)
    }

    /// Gives the `program` of `bot` the game's driver and simulator.
    fn add_game(&self, program: &mut Program, bot: &Bot) {
        if let Some(driver) = self.driver_of(bot) {
            driver.apply(program, bot);
        }
        if let Some(simulator) = &self.simulator {
            simulator.grant(program);
        }
    }

    /// Keeps a sandbox for the bot's next match, and ends the oldest ones if there are too many.
    fn keep_idle(&self, bot: &Bot, sandbox: Sandbox) {
        let mut idle = self.idle();
        idle.push_back(IdleSandbox {
            bot_hash: bot.hash.clone(),
            simulator: self.simulator_command(),
            sandbox,
        });
        let bytes = |idle: &VecDeque<IdleSandbox>| -> u64 {
            idle.iter().map(|idle| idle.sandbox.weight()).sum()
        };
        while idle.len() > self.max_idle || bytes(&idle) > MAX_IDLE_BYTES {
            idle.pop_front();
        }
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<IdleSandbox>> {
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
        let _core = self
            .pool
            .driver
            .is_some()
            .then(|| CORES_FOR_DRIVEN_BOTS.reserve());
        let end_of_move = |lines: &[u8]| judge::end_of_move(lines, question.phase);
        let mut launch =
            self.sandbox()
                .take_turn(&question.step, &question.input(), &end_of_move)?;
        if question.launch == LaunchPer::Turn {
            // In a text game, even a per-turn bot reads stdin and need not exit.
            self.sandbox().end_process();
        }
        // It could be started when it was imported, so the machine has changed.
        if let Ending::NotStarted(why) = &launch.ending {
            return Err(Error::host(format!(
                "{} cannot be started on this machine, which is not its fault: {why}",
                self.player.name
            ))
            .remedy("install its runtime, and check that TMPDIR allows programs to run"));
        }
        let has_marked_move = self.pool.protocol == Protocol::Json && launch.isolate_marked_move();
        if !launch.stderr.is_empty() {
            launch.stderr = self.with_short_paths(&launch.stderr).into();
        }
        if judge::has_failed(question, &launch) {
            launch.stack_dump = self.with_short_paths(launch.stack_dump.as_bytes());
            let failed = FailedLaunch {
                bot: self.bot,
                source: self.source.get_or_init(|| SourceFacts::of(self.bot)),
                runner: &self.pool.runner,
                question,
                launch: &launch,
                has_marked_move,
            };
            launch.advice = failed.advice();
        }
        Ok(launch)
    }

    fn with_short_paths(&self, printed: &[u8]) -> String {
        let printed = self.bot.without_its_folder(printed);
        match self.pool.driver_of(self.bot) {
            Some(driver) => driver.without_its_folder(&printed),
            None => printed,
        }
    }

    /// Replays `turns`, and gives the bot those of `seat` if it keeps state between turns. A
    /// turn that did not time out may now run for `move_time`, so that the bot keeps that state.
    pub fn catch_up(
        &mut self,
        seat: Seat,
        turns: &[Turn],
        in_play: &mut MatchInPlay,
        game: &dyn Game,
        move_time: Option<Time>,
    ) -> Result<()> {
        let remembers = self.pool.limits.keep_scratch || self.player.launch == LaunchPer::Match;
        for turn in turns {
            if remembers
                && turn.seat == seat
                && let Some(question) = Question::next(in_play, game)?
            {
                let has_timed_out = turn.fault_kind() == Some(FaultKind::Timeout);
                self.launch(&question.allowed_to_run_for(move_time.filter(|_| !has_timed_out)))?;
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

    fn close(&mut self, messages: &TurnRequest) -> Result<Vec<u8>> {
        let mut launch = self.sandbox().exchange(messages, &[])?;
        if launch.ending == Ending::Answered {
            // A turn starts by waiting until the bot reads, which lets it finish with the messages.
            let empty_turn = TurnRequest {
                exchange: Exchange::Messages(vec![Message::empty()]),
                ..messages.clone()
            };
            launch
                .stderr
                .extend(self.sandbox().exchange(&empty_turn, &[])?.stderr);
        }
        Ok(self.with_short_paths(&launch.stderr).into())
    }
}

impl Drop for SeatedBot<'_> {
    fn drop(&mut self) {
        self.sandbox().end_match();
        if let Some(sandbox) = self.sandbox.take() {
            self.pool.keep_idle(self.bot, sandbox);
        }
    }
}
