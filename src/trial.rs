//! A dry run's trial: each bot plays its first turns, which shows who faults and how long a tournament will take.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Serialize;

use crate::bot::BotRunner;
use crate::chance::Seed;
use crate::error::Result;
use crate::games::{Game, ask_rules};
use crate::limits::{LaunchPer, Limits};
use crate::practice::{NamedBot, Practice};
use crate::record::{Fault, MatchInPlay};
use crate::referee::{
    Contestant, LastMove, LoadedGame, Question, SandboxPool, failed_after, take_turn,
};
use crate::sandbox::interrupt;

/// A bot plays until it has been in each phase of the game, but at least and at most so many turns.
const FEWEST_TURNS: usize = 4;
const MOST_TURNS: usize = 12;

pub struct Pace {
    /// In a match between starter bots.
    pub turns_a_match: usize,
    pub trials: Vec<Trial>,
}

pub struct Trial {
    /// Its wall time for a turn, with each phase weighed as in a match.
    pub turn_time: Duration,
    pub fault: Option<FirstFault>,
}

#[derive(Serialize)]
pub struct FirstFault {
    /// Among the bot's own turns in that match, from 1.
    pub turn: usize,
    #[serde(flatten)]
    pub fault: Fault,
    #[serde(skip)]
    pub state: Vec<u8>,
}

impl Pace {
    /// `tried` is called as each bot is done.
    pub fn measure(
        practice: &Practice,
        bots: &[NamedBot],
        seats: usize,
        tried: &(dyn Fn() + Sync),
    ) -> Result<Self> {
        let starters = practice.starters()?;
        let Some(typical) = starters.iter().take(2).next_back().or(bots.first()) else {
            return Ok(Self {
                turns_a_match: 0,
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
        let trial = |bot| {
            try_out(&practice.loaded, runner, limits, bot, seats, &phases).inspect(|_| tried())
        };
        let trials = bots.par_iter().with_max_len(1).map(trial);
        Ok(Self {
            turns_a_match: phases.len(),
            trials: trials.collect::<Result<_>>()?,
        })
    }

    /// The time of `matches` matches on one core.
    pub fn core_time(&self, matches: usize) -> Duration {
        mean(self.trials.iter().map(|trial| trial.turn_time))
            .unwrap_or_default()
            .mul_f64(self.turns_a_match as f64 * matches as f64)
    }
}

/// Plays a bot's first turns against random moves. `phases` has the phase of each turn of a typical match.
///
/// If the rules fail only when this bot plays, the error has it as its last mover.
pub fn try_out(
    loaded: &LoadedGame,
    runner: &Arc<BotRunner>,
    limits: &Limits,
    named: &NamedBot,
    seats: usize,
    phases: &[usize],
) -> Result<Trial> {
    // A pool of its own, since nothing will use this sandbox again.
    let pool = SandboxPool::new(runner.clone(), limits.clone(), loaded)?;
    let mut trying = Trying {
        game: loaded.game.as_ref(),
        pool: &pool,
        named,
        seats,
        phases,
        times: Vec::new(),
        fault: None,
    };
    let mut failures_without_it = Vec::new();
    // Where matches are short it plays several, from one seat after another.
    for number in 0..FEWEST_TURNS {
        let mut reached = Reached::default();
        match trying.play_match(number, &mut reached) {
            Ok(()) if trying.has_seen_enough() => break,
            Ok(()) => {}
            Err(error) if error.is_of_rules() && reached.last_move.is_none() => {
                failures_without_it.push(error)
            }
            Err(error) if error.is_of_rules() => {
                match trying.play_at_random(number, reached.turn) {
                    Ok(()) => return Err(failed_after(error, reached.last_move.as_slice())),
                    Err(error) if error.is_of_rules() => failures_without_it.push(error),
                    Err(error) => return Err(error),
                }
            }
            Err(error) => return Err(error),
        }
    }
    if failures_without_it.len() == FEWEST_TURNS {
        return Err(failures_without_it.swap_remove(0));
    }
    let Trying { times, fault, .. } = trying;
    // The first launch also sets up the sandbox, which a run does seldom.
    let times = &times[usize::from(times.len() > 1)..];
    let overall = mean(times.iter().map(|(_, time)| *time)).unwrap_or_default();
    let of_phase = |phase: &usize| {
        mean(times.iter().filter(|it| it.0 == *phase).map(|it| it.1)).unwrap_or(overall)
    };
    Ok(Trial {
        turn_time: mean(phases.iter().map(of_phase)).unwrap_or_default(),
        fault,
    })
}

/// A trial that is under way.
struct Trying<'a> {
    game: &'a dyn Game,
    pool: &'a SandboxPool,
    named: &'a NamedBot,
    seats: usize,
    phases: &'a [usize],
    /// The phase and the wall time of each of the bot's turns.
    times: Vec<(usize, Duration)>,
    fault: Option<FirstFault>,
}

/// How far a match of a trial has come.
#[derive(Default)]
struct Reached<'a> {
    turn: usize,
    /// The bot's.
    last_move: Option<LastMove<'a>>,
}

impl<'a> Trying<'a> {
    fn start(&self, number: usize, launch: LaunchPer) -> Result<MatchInPlay> {
        let seed = Seed::from_text("trial").nth(number as u64);
        let limits = Limits {
            max_faults: None,
            ..self.pool.limits.clone()
        };
        ask_rules(|| MatchInPlay::start_among(self.game, &vec![launch; self.seats], seed, &limits))
    }

    /// Plays match `number` until it ends, or the bot has shown enough.
    fn play_match(&mut self, number: usize, reached: &mut Reached<'a>) -> Result<()> {
        let name = &self.named.name;
        let limits = &self.pool.limits;
        let mut seated = self.pool.seat(name, &self.named.bot)?;
        let mut in_play = self.start(number, seated.player().launch)?;
        let mut own_turns = 0;
        while let Some(due) = ask_rules(|| in_play.due())?.filter(|_| !self.has_seen_enough()) {
            interrupt::check()?;
            reached.turn = in_play.number();
            if due.seat.0 != number % self.seats {
                ask_rules(|| in_play.fall_back(due.seat, None, 0.0))?;
                continue;
            }
            let question = ask_rules(|| Question::of(&in_play, self.game, due))?;
            let started = Instant::now();
            let launch = seated.launch(&question)?;
            self.times.push((due.phase, started.elapsed()));
            own_turns += 1;
            reached.last_move = Some(LastMove::launched(
                name,
                reached.turn,
                &question,
                &launch,
                limits,
            ));
            let played = ask_rules(|| take_turn(&mut in_play, &question, &launch, limits))?;
            if let Some(fault) = played.fault.filter(|_| self.fault.is_none()) {
                self.fault = Some(FirstFault {
                    turn: own_turns,
                    fault: *fault,
                    state: question.state,
                });
            }
        }
        Ok(())
    }

    /// Plays the first `turns` turns of match `number` without the bot.
    fn play_at_random(&self, number: usize, turns: usize) -> Result<()> {
        let mut in_play = self.start(number, self.pool.limits.launch.unwrap_or_default())?;
        ask_rules(|| {
            while let Some(due) = in_play.due()?.filter(|_| in_play.number() <= turns) {
                in_play.fall_back(due.seat, None, 0.0)?;
            }
            Ok(())
        })
    }

    fn has_seen_enough(&self) -> bool {
        let has_seen = |phase: &usize| self.times.iter().any(|(seen, _)| seen == phase);
        let enough = if self.fault.is_some() {
            2
        } else if self.phases.iter().all(has_seen) {
            FEWEST_TURNS
        } else {
            MOST_TURNS
        };
        self.times.len() >= enough
    }
}

fn mean(times: impl Iterator<Item = Duration>) -> Option<Duration> {
    let (count, sum) = times.fold((0, Duration::ZERO), |(count, sum), time| {
        (count + 1, sum + time)
    });
    sum.checked_div(count)
}
