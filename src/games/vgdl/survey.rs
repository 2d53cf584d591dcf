//! Checks a game for its author: reports the problems in its files, then plays it at random.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::action::AvatarAction;
use super::engine::{EndReason, SpriteWorld};
use super::files::VgdlFiles;
use super::language::{Finding, FindingList, Severity, VgdlSource};
use super::limits;
use super::loaded::LoadedVgdl;
use super::play::VgdlMatch;
use super::rules::SEATS;
use super::rules::{TerminationTest, VgdlRules};
use crate::chance::{Rng, Seed};
use crate::error::Result;

const MATCHES_PER_LEVEL: usize = 200;
/// No new match starts after this many units of work, and a running match is stopped at twice as
/// many. This lets even an expensive game be checked in seconds.
const BUDGET: usize = 100_000_000;
/// The fixed cost of a tick, on top of the work that the engine counts.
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
    pub levels: Vec<LevelTally>,
    /// The rules and terminations that never took effect.
    pub never_fired: Vec<QuotedLine>,
}

/// How the random matches on one level went.
#[derive(Serialize)]
pub struct LevelTally {
    pub level: String,
    pub matches: usize,
    /// By seat.
    pub wins: Vec<usize>,
    /// Draws, or losses in a single-player game.
    pub no_winner: usize,
    /// Matches that the game's own terminations did not end in time.
    pub unfinished: usize,
    pub ticks: usize,
}

/// A line of the game file.
#[derive(Serialize)]
pub struct QuotedLine {
    pub line: usize,
    pub text: String,
}

/// Checks the game at `path` and the levels next to it.
pub fn review(path: &Path) -> Result<Review> {
    let files = VgdlFiles::at(path)?;
    let mut findings = FindingList::default();
    let survey = LoadedVgdl::read(&files, &mut findings)
        .map(|loaded| survey(&loaded, &files, &mut findings));
    let errors = findings.of(Severity::Error);
    let warnings = findings.of(Severity::Warning);
    let findings = errors.chain(warnings).cloned().collect();
    Ok(Review { findings, survey })
}

/// Plays one tick in which every seat picks one of its actions at random.
pub fn step_at_random(world: &mut SpriteWorld, rng: &mut Rng) {
    let mut actions = [AvatarAction::Nil; SEATS];
    for (seat, action) in actions.iter_mut().enumerate().take(world.rules.seats) {
        *action = rng.pick(world.actions(seat)).copied().unwrap_or_default();
    }
    world.step(actions);
}

fn survey(loaded: &LoadedVgdl, files: &VgdlFiles, findings: &mut FindingList) -> RandomPlayReport {
    let rules = &loaded.rules;
    let mut rng = Seed::from_text("survey").rng();
    let mut fired = vec![false; rules.interactions.len()];
    let mut ended = vec![false; rules.terminations.len()];
    let mut levels = Vec::new();
    let share = BUDGET / files.levels.len();

    for (index, source) in files.levels.iter().enumerate() {
        let mut tally = LevelTally {
            level: source.name.clone(),
            matches: 0,
            wins: vec![0; rules.seats],
            no_winner: 0,
            unfinished: 0,
            ticks: 0,
        };
        let mut work = 0;
        while tally.matches < MATCHES_PER_LEVEL && work < share {
            let mut world = loaded.start(index, rng.next_u64());
            work += world.work;
            while world.end.is_none() && work < 2 * share {
                step_at_random(&mut world, &mut rng);
                work += world.work + TICK_COST;
            }

            tally.add(&world);
            for (ever, &this_match) in fired.iter_mut().zip(&world.fired) {
                *ever |= this_match;
            }
            match world.end.map(|end| end.reason) {
                Some(EndReason::Termination(index)) => ended[index] = true,
                Some(EndReason::TickLimit) | None => tally.unfinished += 1,
                Some(reason) => warn_of_stop(reason, source, findings),
            }
        }
        levels.push(tally);
    }

    RandomPlayReport {
        seats: rules.seats,
        levels,
        never_fired: never_fired(rules, &files.game.text, &fired, &ended),
    }
}

/// The lines of the rules that never fired, and of the terminations that never ended a match.
fn never_fired(rules: &VgdlRules, text: &str, fired: &[bool], ended: &[bool]) -> Vec<QuotedLine> {
    let mut lines = Vec::new();
    for (rule, &fired) in rules.interactions.iter().zip(fired) {
        if !fired {
            lines.push(quote(text, &rule.span));
        }
    }
    for (termination, &ended) in rules.terminations.iter().zip(ended) {
        if !ended && !matches!(termination.test, TerminationTest::Gate { .. }) {
            lines.push(quote(text, &termination.span));
        }
    }
    lines.sort_by_key(|quote| quote.line);
    lines
}

impl LevelTally {
    fn add(&mut self, world: &SpriteWorld) {
        self.matches += 1;
        self.ticks += world.tick as usize;
        match VgdlMatch::standing(world).places[..] {
            [1] | [1, 2] => self.wins[0] += 1,
            [2, 1] => self.wins[1] += 1,
            _ => self.no_winner += 1,
        }
    }
}

fn warn_of_stop(reason: EndReason, level: &VgdlSource, findings: &mut FindingList) {
    let (cause, remedy) = match reason {
        EndReason::Misfires => (
            format!("more than {} effects could not run", limits::MISFIRES),
            "give teleportToExit a Portal, \
             and use no effect that needs a second sprite with EOS or TIME",
        ),
        _ => (
            format!(
                "a tick took more than {} steps of work, or over {} timers were pending",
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

fn quote(text: &str, span: &Range<usize>) -> QuotedLine {
    let words: Vec<&str> = text[span.clone()].split_whitespace().collect();
    QuotedLine {
        line: 1 + text[..span.start].matches('\n').count(),
        text: words.join(" "),
    }
}
