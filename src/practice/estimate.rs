//! A dry run's trial: each bot plays its first turns, which shows who faults and how long a tournament will take.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Serialize;

use super::{Named, Practice};
use crate::bot::BotRunner;
use crate::chance::Seed;
use crate::error::Result;
use crate::limits::Limits;
use crate::record::{Fault, MatchInPlay};
use crate::referee::{Contestant, LoadedGame, Question, SandboxPool, take_turn};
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
    pub fn measure(practice: &Practice, bots: &[Named], seats: usize, tried: &(dyn Fn() + Sync)) -> Result<Self> {
        let starters = practice.starters()?;
        let Some(typical) = starters.iter().take(2).next_back().or(bots.first()) else {
            return Ok(Self { turns_a_match: 0, trials: Vec::new() });
        };
        let mut phases = Vec::new();
        practice.play(Seed::from_text("estimate"), &vec![typical; seats], |event| {
            phases.push(event.question.due.phase);
            Ok(())
        })?;
        let SandboxPool { runner, limits, .. } = &practice.pool;
        let trial = |bot| try_out(&practice.loaded, runner, limits, bot, seats, &phases).inspect(|_| tried());
        let trials = bots.par_iter().with_max_len(1).map(trial);
        Ok(Self { turns_a_match: phases.len(), trials: trials.collect::<Result<_>>()? })
    }

    /// The time of `matches` matches on one core.
    pub fn core_time(&self, matches: usize) -> Duration {
        mean(self.trials.iter().map(|trial| trial.turn_time))
            .unwrap_or_default()
            .mul_f64(self.turns_a_match as f64 * matches as f64)
    }
}

/// Plays a bot's first turns against random moves. `phases` has the phase of each turn of a typical match.
pub fn try_out(
    loaded: &LoadedGame,
    runner: &Arc<BotRunner>,
    limits: &Limits,
    named: &Named,
    seats: usize,
    phases: &[usize],
) -> Result<Trial> {
    // A pool of its own, since nothing will use this sandbox again.
    let (game, pool) = (loaded.game.as_ref(), SandboxPool::new(runner.clone(), limits.clone(), loaded)?);
    let (mut times, mut fault) = (Vec::<(usize, Duration)>::new(), None);
    // Where matches are short it plays several, from one seat after another.
    'trial: for number in 0..FEWEST_TURNS {
        let mut seated = pool.seat(&named.name, &named.bot)?;
        let seed = Seed::from_text("trial").nth(number as u64);
        let launches = vec![seated.player().launch; seats];
        let (mut in_play, mut turn) =
            (MatchInPlay::start_among(game, &launches, seed, &Limits { max_faults: None, ..limits.clone() })?, 0);
        while let Some(due) = in_play.due()? {
            interrupt::check()?;
            if due.seat.0 != number % seats {
                in_play.fall_back(due.seat, None, 0.0)?;
                continue;
            }
            let (question, started) = (Question::of(&in_play, game, due)?, Instant::now());
            let launch = seated.launch(&question)?;
            times.push((due.phase, started.elapsed()));
            turn += 1;
            let played = take_turn(&mut in_play, &question, &launch, limits)?;
            fault = fault.or(played.fault.map(|fault| FirstFault { turn, fault: *fault, state: question.state }));
            let seen_all = phases.iter().all(|phase| times.iter().any(|(seen, _)| seen == phase));
            let enough = if fault.is_some() {
                2
            } else if seen_all {
                FEWEST_TURNS
            } else {
                MOST_TURNS
            };
            if times.len() >= enough {
                break 'trial;
            }
        }
    }
    // The first launch also sets up the sandbox, which a run does seldom.
    let times = &times[usize::from(times.len() > 1)..];
    let overall = mean(times.iter().map(|(_, time)| *time)).unwrap_or_default();
    let of_phase = |phase: &usize| mean(times.iter().filter(|it| it.0 == *phase).map(|it| it.1)).unwrap_or(overall);
    Ok(Trial { turn_time: mean(phases.iter().map(of_phase)).unwrap_or_default(), fault })
}

fn mean(times: impl Iterator<Item = Duration>) -> Option<Duration> {
    let (count, sum) = times.fold((0, Duration::ZERO), |(count, sum), time| (count + 1, sum + time));
    sum.checked_div(count)
}
