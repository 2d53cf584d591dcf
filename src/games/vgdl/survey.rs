//! The author's check: what reading a game finds, and what playing it at random shows.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::cartridge::Cartridge;
use super::engine::{Reason, World};
use super::files::Files;
use super::language::{Finding, Findings, Severity, Source};
use super::limits;
use super::play::Play;
use super::rules::Test;
use crate::chance::{Rng, Seed};
use crate::error::Result;

const MATCHES_A_LEVEL: usize = 200;
/// Steps of work after which no further match starts; at twice as many, one that runs is broken off.
/// So a heavy game is checked in seconds too.
const BUDGET: usize = 100_000_000;
/// What a tick costs besides the work that it counts.
const TICK_COST: usize = 20;

pub struct Review {
    /// The errors, then the warnings.
    pub findings: Vec<Finding>,
    /// `None` if there are errors.
    pub survey: Option<RandomPlayReport>,
}

#[derive(Serialize)]
pub struct RandomPlayReport {
    pub seats: usize,
    pub levels: Vec<Tally>,
    /// The rules and terminations that never took effect.
    pub never_fired: Vec<Quote>,
}

/// How the random matches on one level went.
#[derive(Serialize)]
pub struct Tally {
    pub level: String,
    pub matches: usize,
    /// By seat.
    pub wins: Vec<usize>,
    /// Draws, or the losses of a seat that plays alone.
    pub no_winner: usize,
    /// Matches that the game's own terminations did not end in time.
    pub unfinished: usize,
    pub ticks: usize,
}

/// A line of the game file.
#[derive(Serialize)]
pub struct Quote {
    pub line: usize,
    pub text: String,
}

/// Checks the game at `path` with the levels beside it.
pub fn review(path: &Path) -> Result<Review> {
    let files = Files::at(path)?;
    let mut findings = Findings::default();
    let survey = Cartridge::read(&files, &mut findings)
        .map(|cartridge| survey(&cartridge, &files, &mut findings));
    let findings = [Severity::Error, Severity::Warning]
        .into_iter()
        .flat_map(|it| findings.of(it))
        .cloned()
        .collect();
    Ok(Review { findings, survey })
}

/// Plays one tick in which every seat picks one of its actions at random.
pub fn step_at_random(world: &mut World, rng: &mut Rng) {
    let mut pick = |seat| {
        if seat < world.rules.seats {
            rng.pick(world.actions(seat)).copied()
        } else {
            None
        }
    };
    world.step(std::array::from_fn(|seat| pick(seat).unwrap_or_default()));
}

fn survey(cartridge: &Cartridge, files: &Files, findings: &mut Findings) -> RandomPlayReport {
    let rules = &cartridge.rules;
    let mut rng = Seed::from_text("survey").rng();
    let mut fired = vec![false; rules.interactions.len()];
    let mut ended = vec![false; rules.terminations.len()];
    let mut levels = Vec::new();
    let share = BUDGET / files.levels.len();
    for (index, source) in files.levels.iter().enumerate() {
        let wins = vec![0; rules.seats];
        let mut tally = Tally {
            level: source.name.clone(),
            matches: 0,
            wins,
            no_winner: 0,
            unfinished: 0,
            ticks: 0,
        };
        let mut work = 0;
        while tally.matches < MATCHES_A_LEVEL && work < share {
            let mut world = cartridge.start(index, rng.next_u64());
            work += world.work;
            while world.end.is_none() && work < 2 * share {
                step_at_random(&mut world, &mut rng);
                work += world.work + TICK_COST;
            }
            tally.add(&world);
            fired
                .iter_mut()
                .zip(&world.fired)
                .for_each(|(ever, now)| *ever |= now);
            match world.end.map(|end| end.reason) {
                Some(Reason::Termination(index)) => ended[index] = true,
                Some(Reason::TickLimit) | None => tally.unfinished += 1,
                Some(reason) => warn_of_stop(reason, source, findings),
            }
        }
        levels.push(tally);
    }
    let idle_rules = rules
        .interactions
        .iter()
        .zip(fired)
        .filter(|(_, fired)| !fired)
        .map(|(it, _)| &it.span);
    let ends = rules.terminations.iter().zip(ended);
    let idle_ends = ends
        .filter(|(it, ended)| !ended && !matches!(it.test, Test::Gate { .. }))
        .map(|(it, _)| &it.span);
    let mut never_fired: Vec<Quote> = idle_rules
        .chain(idle_ends)
        .map(|span| quote(&files.game.text, span))
        .collect();
    never_fired.sort_by_key(|quote| quote.line);
    RandomPlayReport {
        seats: rules.seats,
        levels,
        never_fired,
    }
}

impl Tally {
    fn add(&mut self, world: &World) {
        self.matches += 1;
        self.ticks += world.tick as usize;
        match Play::standing(world).places[..] {
            [1] | [1, 2] => self.wins[0] += 1,
            [2, 1] => self.wins[1] += 1,
            _ => self.no_winner += 1,
        }
    }
}

fn warn_of_stop(reason: Reason, level: &Source, findings: &mut Findings) {
    let (cause, remedy) = match reason {
        Reason::Misfires => (
            format!("more than {} effects could not run", limits::MISFIRES),
            "give teleportToExit a Portal, and use no effect that needs a second sprite with EOS or TIME",
        ),
        _ => (
            format!(
                "a tick took more than {} steps of work, or {} timers waited",
                limits::WORK,
                limits::TIMERS
            ),
            "look for sprites or timers that multiply without bound",
        ),
    };
    findings.about(level).warn(
        &(0..0),
        format!("a match on this level was stopped: {cause}"),
        remedy,
    );
}

fn quote(text: &str, span: &Range<usize>) -> Quote {
    let words: Vec<&str> = text[span.clone()].split_whitespace().collect();
    Quote {
        line: 1 + text[..span.start].matches('\n').count(),
        text: words.join(" "),
    }
}
