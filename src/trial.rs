//! Trials: each bot plays its first turns, to find early faults and estimate a tournament's
//! duration.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Serialize;

use crate::bot::BotRunner;
use crate::chance::Seed;
use crate::error::{Error, Result};

use crate::limits::{LaunchPer, Limits};
use crate::practice::{NamedBot, Practice};
use crate::record::{Fault, MatchInPlay, Player};
use crate::referee::{
    Answer, Contestant, LastMove, LoadedGame, MatchToPlay, Question, SandboxPool, SeatedBot,
    TurnEvent, failed_after,
};
use crate::sandbox::interrupt;

/// A bot plays until it has been in every phase of the game, within these bounds.
const MIN_TURNS: usize = 4;
const MAX_TURNS: usize = 12;
/// After a fault, the trial only needs enough turns to time one.
const TURNS_AFTER_FAULT: usize = 2;
/// Even if a match gives the bot only one turn, this many matches are enough.
const MAX_MATCHES: usize = MIN_TURNS;

/// The measurements from which a dry run estimates the duration of a tournament.
pub struct Pace {
    /// The number of turns in a match between starter bots.
    pub turns_per_match: usize,
    pub trials: Vec<Trial>,
}

pub struct Trial {
    /// The bot's mean wall time per turn, with phases weighted as in a typical match.
    pub turn_time: Duration,
    pub fault: Option<FirstFault>,
}

#[derive(Serialize)]
pub struct FirstFault {
    /// Counts only the bot's own turns in that match, from 1.
    pub turn: usize,
    #[serde(flatten)]
    pub fault: Fault,
    #[serde(skip)]
    pub state: Vec<u8>,
}

impl Pace {
    /// Runs a trial of each bot, and calls `on_bot_done` after each.
    pub fn measure(
        practice: &Practice,
        bots: &[NamedBot],
        seats: usize,
        on_bot_done: &(dyn Fn() + Sync),
    ) -> Result<Self> {
        let typical_starter = practice.typical_starter()?;
        let Some(typical) = typical_starter.as_ref().or(bots.first()) else {
            return Ok(Self {
                turns_per_match: 0,
                trials: Vec::new(),
            });
        };
        let mut phases = Vec::new();
        practice.play(
            Seed::from_text("estimate"),
            &vec![typical; seats],
            |event| {
                phases.push(event.question.due.phase);
                Ok(())
            },
        )?;

        let SandboxPool { runner, limits, .. } = &practice.pool;
        let trials = bots.par_iter().with_max_len(1).map(|bot| {
            let trial = try_out(&practice.loaded, runner, limits, bot, seats, &phases)?;
            on_bot_done();
            Ok(trial)
        });
        Ok(Self {
            turns_per_match: phases.len(),
            trials: trials.collect::<Result<_>>()?,
        })
    }

    /// The estimated time to play `matches` matches on one core.
    pub fn core_time(&self, matches: usize) -> Duration {
        mean(self.trials.iter().map(|trial| trial.turn_time))
            .unwrap_or_default()
            .mul_f64(self.turns_per_match as f64 * matches as f64)
    }
}

/// Plays a bot's first turns against random moves. `phases` has the phase of each turn of a typical
/// match.
///
/// If the rules fail only when this bot plays, the error names it as the last mover.
pub fn try_out(
    loaded: &LoadedGame,
    runner: &Arc<BotRunner>,
    limits: &Limits,
    named: &NamedBot,
    seats: usize,
    phases: &[usize],
) -> Result<Trial> {
    // The trial has its own pool, since nothing will reuse its sandbox.
    let pool = SandboxPool::new(runner.clone(), limits.clone(), loaded)?;
    let setup = TrialSetup {
        loaded,
        pool: &pool,
        named,
        seats,
    };
    let mut log = TrialLog {
        phases,
        times: Vec::new(),
        fault: None,
    };
    let mut failures_without_bot = Vec::new();

    // If matches are short, the bot plays several, each from the next seat.
    for number in 0..MAX_MATCHES {
        let mut progress = TrialProgress::default();
        let error = match setup.play_with_bot(number, &mut log, &mut progress) {
            Ok(()) if log.is_complete() => break,
            Ok(()) => continue,
            Err(error) if error.is_of_rules() => error,
            Err(error) => return Err(error),
        };
        let names_the_bot = !error.last_movers().is_empty();
        if !names_the_bot && progress.last_move.is_none() {
            failures_without_bot.push(error);
            continue;
        }
        match setup.play_without_bot(number, progress.turns + 1) {
            Ok(()) if names_the_bot => return Err(error),
            Ok(()) => return Err(failed_after(error, progress.last_move.as_slice())),
            Err(error) if error.is_of_rules() => failures_without_bot.push(error),
            Err(error) => return Err(error),
        }
    }

    if failures_without_bot.len() == MAX_MATCHES {
        return Err(failures_without_bot.swap_remove(0));
    }
    Ok(Trial {
        turn_time: log.mean_turn_time(),
        fault: log.fault,
    })
}

/// What all the matches of one trial have in common.
struct TrialSetup<'a> {
    loaded: &'a LoadedGame,
    pool: &'a SandboxPool,
    named: &'a NamedBot,
    seats: usize,
}

/// How far one match of a trial has got.
#[derive(Default)]
struct TrialProgress<'a> {
    turns: usize,
    bot_turns: usize,
    /// The bot's latest move.
    last_move: Option<LastMove<'a>>,
}

impl<'a> TrialSetup<'a> {
    /// Plays match `number` until it ends or `log` is complete.
    fn play_with_bot(
        &self,
        number: usize,
        log: &mut TrialLog<'_>,
        progress: &mut TrialProgress<'a>,
    ) -> Result<()> {
        let NamedBot { name, bot, .. } = self.named;
        let seated = self.pool.seat(name, bot)?;
        let wall_time = Cell::default();
        let mut contestants = self.random_players(seated.player().launch);
        contestants[number % self.seats] = Box::new(TimedBot {
            seated,
            wall_time: &wall_time,
        });

        self.play_until(number, &mut contestants, |event| {
            let turn_number = event.in_play.number() - 1;
            // After a host failure, the match restarts from turn 1.
            if turn_number == 1 {
                *progress = TrialProgress::default();
            }
            progress.turns = turn_number;
            if let Some(launch) = event.launch {
                progress.bot_turns += 1;
                let limits = &self.pool.limits;
                progress.last_move = Some(LastMove::launched(
                    name,
                    turn_number,
                    event.question,
                    launch,
                    limits,
                ));
                log.add(event, progress.bot_turns, wall_time.get());
            }
            log.is_complete()
        })
    }

    /// Plays the first `turns` turns of match `number` with random moves in every seat.
    fn play_without_bot(&self, number: usize, turns: usize) -> Result<()> {
        let launch = self.pool.limits.launch.unwrap_or_default();
        let mut contestants = self.random_players(launch);
        self.play_until(number, &mut contestants, |event| {
            event.in_play.number() > turns
        })
    }

    fn random_players<'b>(&self, launch: LaunchPer) -> Vec<Box<dyn Contestant + 'b>> {
        (0..self.seats)
            .map(|_| Box::new(RandomPlayer(launch)) as _)
            .collect()
    }

    /// Plays match `number` until it ends, or until `should_stop` returns true after a turn.
    fn play_until(
        &self,
        number: usize,
        contestants: &mut [impl Contestant],
        mut should_stop: impl FnMut(&TurnEvent<'_>) -> bool,
    ) -> Result<()> {
        let seed = Seed::from_text("trial").nth(number as u64);
        let limits = Limits {
            max_faults: None,
            ..self.pool.limits.clone()
        };
        let to_play = MatchToPlay {
            limits: &limits,
            ..self.pool.match_to_play("trial".into(), self.loaded, seed)
        };

        // A listener stops a match by returning an error.
        let mut is_stopped = false;
        let result = to_play.play(contestants, |event| {
            interrupt::check()?;
            is_stopped = should_stop(&event);
            if is_stopped {
                return Err(Error::input("the trial is over"));
            }
            Ok(())
        });
        match result {
            Err(error) if !is_stopped => Err(error),
            _ => Ok(()),
        }
    }
}

/// What a trial has seen of its bot so far.
struct TrialLog<'a> {
    /// The phase of each turn of a typical match.
    phases: &'a [usize],
    /// The phase and the wall time of each of the bot's turns.
    times: Vec<(usize, Duration)>,
    fault: Option<FirstFault>,
}

impl TrialLog<'_> {
    fn add(&mut self, event: &TurnEvent<'_>, bot_turn: usize, wall_time: Duration) {
        self.times.push((event.question.due.phase, wall_time));
        if self.fault.is_none()
            && let Some(fault) = event.turn.fault.as_deref()
        {
            self.fault = Some(FirstFault {
                turn: bot_turn,
                fault: fault.clone(),
                state: event.question.state.clone(),
            });
        }
    }

    fn is_complete(&self) -> bool {
        let has_seen = |phase: &usize| self.times.iter().any(|(seen, _)| seen == phase);
        let turns_needed = if self.fault.is_some() {
            TURNS_AFTER_FAULT
        } else if self.phases.iter().all(has_seen) {
            MIN_TURNS
        } else {
            MAX_TURNS
        };
        self.times.len() >= turns_needed
    }

    /// The mean wall time per turn, with phases weighted as in a typical match.
    fn mean_turn_time(&self) -> Duration {
        // The first launch also sets up the sandbox, which a run rarely has to do.
        let times = if self.times.len() > 1 {
            &self.times[1..]
        } else {
            &self.times[..]
        };
        let overall = mean(times.iter().map(|(_, time)| *time)).unwrap_or_default();
        let mean_in_phase = |wanted: &usize| {
            let in_phase = times.iter().filter(|(phase, _)| phase == wanted);
            mean(in_phase.map(|(_, time)| *time)).unwrap_or(overall)
        };
        mean(self.phases.iter().map(mean_in_phase)).unwrap_or_default()
    }
}

/// The bot on trial, which reports the wall time of its latest turn.
struct TimedBot<'a> {
    seated: SeatedBot<'a>,
    wall_time: &'a Cell<Duration>,
}

impl Contestant for TimedBot<'_> {
    fn player(&self) -> Player {
        self.seated.player()
    }

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer> {
        let started = Instant::now();
        let answer = self.seated.answer(question, in_play);
        self.wall_time.set(started.elapsed());
        answer
    }

    fn restart(&mut self, failures: usize) {
        self.seated.restart(failures);
    }
}

/// An opponent that leaves every move to the game's random fallback. It has no name, so that a
/// failure of the rules is never attributed to it.
struct RandomPlayer(LaunchPer);

impl Contestant for RandomPlayer {
    fn player(&self) -> Player {
        Player {
            launch: self.0,
            ..Player::default()
        }
    }

    fn answer(&mut self, _question: &Question<'_>, _in_play: &MatchInPlay) -> Result<Answer> {
        Ok(Answer::Fallback)
    }
}

fn mean(times: impl Iterator<Item = Duration>) -> Option<Duration> {
    let mut count = 0;
    let mut sum = Duration::ZERO;
    for time in times {
        count += 1;
        sum += time;
    }
    sum.checked_div(count)
}
