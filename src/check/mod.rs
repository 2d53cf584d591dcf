//! A student's dry run: whole matches from every seat, then the awkward positions.

pub mod game;
pub mod saved_turn;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use crate::chance::Seed;
use crate::error::{Error, Result};
use crate::games::Seat;
use crate::games::duel;
use crate::practice::{NamedBot, Practice};
use crate::record::{Fault, FaultKind, Turn, Warning};
use crate::referee::{Question, take_turn};
use crate::sandbox::Launch;
use saved_turn::Case;

/// A bot that hangs would cost its whole limit on each of hundreds of turns, so matches stop after this many.
const MOST_TIMEOUTS: usize = 3;

#[derive(Default, Serialize)]
pub struct Findings {
    /// Turns and faults in each phase, then in each awkward position.
    pub checklist: Vec<Item>,
    pub scores: Vec<Standing>,
    pub turns: usize,
    pub slowest_ms: f64,
    pub slowest_at: String,
    /// What that turn was allowed.
    pub slowest_limit_ms: f64,
    pub peak_memory: u64,
    pub warnings: Vec<Warning>,
    pub faults: Vec<Group>,
    /// Whether matches were cut short by time-outs.
    pub stopped_early: bool,
}

#[derive(Serialize)]
pub struct Item {
    pub what: String,
    pub turns: usize,
    pub faults: usize,
}

/// The bot's results against one starter; in a game for one, against what that starter makes of the same levels.
#[derive(Default, Serialize)]
pub struct Standing {
    pub opponent: String,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

/// Faults of one kind and cause, with the first of them.
#[derive(Serialize)]
pub struct Group {
    pub count: usize,
    pub first_at: String,
    #[serde(flatten)]
    pub fault: Fault,
    #[serde(skip)]
    pub state: Vec<u8>,
    #[serde(skip)]
    pub case: Case,
}

/// What one match or puzzle showed, before it is merged with the rest.
#[derive(Default)]
struct Sheet {
    /// Turns and faults by their line of the checklist.
    counts: BTreeMap<usize, (usize, usize)>,
    findings: Findings,
    /// What the bot took off its opponent.
    taken: Option<f64>,
}

/// One turn of the bot under test.
struct Sighting<'a> {
    item: usize,
    place: String,
    turn: &'a Turn,
    question: &'a Question<'a>,
    launch: Option<&'a Launch>,
}

impl Sheet {
    fn note(&mut self, seen: Sighting<'_>, case: impl FnOnce() -> Case) {
        let (turns, faults) = self.counts.entry(seen.item).or_default();
        *turns = *turns + 1;
        *faults = *faults + usize::from(seen.turn.fault.is_some());
        let group = |fault: &Fault| Group {
            count: 1,
            first_at: seen.place.clone(),
            fault: fault.clone(),
            state: seen.question.state.clone(),
            case: case(),
        };
        let faults = seen.turn.fault.as_deref().map(group).into_iter().collect();
        let warnings = seen.turn.warning.into_iter().collect();
        let peak_memory = seen.launch.map_or(0, |it| it.peak_memory.0);
        self.findings.merge(Findings {
            turns: 1,
            slowest_ms: seen.turn.ms,
            slowest_at: seen.place,
            slowest_limit_ms: seen.question.step.time.as_secs_f64() * 1e3,
            peak_memory,
            warnings,
            faults,
            ..Findings::default()
        });
    }
}

impl Findings {
    fn merge(&mut self, other: Self) {
        self.turns += other.turns;
        if other.slowest_ms > self.slowest_ms {
            self.slowest_ms = other.slowest_ms;
            self.slowest_at = other.slowest_at;
            self.slowest_limit_ms = other.slowest_limit_ms;
        }
        self.peak_memory = self.peak_memory.max(other.peak_memory);
        self.stopped_early |= other.stopped_early;
        self.warnings.extend(other.warnings);
        self.warnings.dedup();
        for group in other.faults {
            match self
                .faults
                .iter_mut()
                .find(|known| cause(&known.fault) == cause(&group.fault))
            {
                Some(known) => known.count += group.count,
                None => self.faults.push(group),
            }
        }
    }
}

/// What makes two faults the same: their kind, and their message without its numbers and quoted output.
fn cause(fault: &Fault) -> (FaultKind, String) {
    let by_kind_alone = matches!(fault.kind, FaultKind::Timeout | FaultKind::BadJson);
    let words = fault
        .message
        .split(" (")
        .next()
        .filter(|_| !by_kind_alone)
        .unwrap_or_default();
    (
        fault.kind,
        words.chars().filter(|c| c.is_alphabetic()).collect(),
    )
}

pub struct Check<'a> {
    pub practice: &'a Practice,
    pub bot: &'a NamedBot,
    pub seats: usize,
    /// In each seat, against each starter.
    pub matches: usize,
    pub seed: Seed,
}

impl Check<'_> {
    /// Runs the check, telling `progress` how many matches there are each time that one ends.
    pub fn run(&self, progress: &(dyn Fn(usize) + Sync)) -> Result<Findings> {
        let game = self.practice.loaded.game.as_ref();
        let mut opponents = self.practice.starters()?;
        if opponents.is_empty() {
            opponents.push(NamedBot::new("itself", self.bot.bot.clone()));
        }
        let each = self.seats * self.matches;
        let timeouts = AtomicUsize::new(0);
        let play = |index: usize| {
            self.play(&opponents[index / each], index % each, &timeouts)
                .inspect(|_| progress(opponents.len() * each))
        };
        let sheets = (0..opponents.len() * each)
            .into_par_iter()
            .with_max_len(1)
            .map(play)
            .collect::<Result<Vec<_>>>()?;

        let mut findings = Findings::default();
        for (opponent, sheets) in opponents.iter().zip(sheets.chunks(each)) {
            let count = |taken: f64| {
                sheets
                    .iter()
                    .filter(|sheet| sheet.taken == Some(taken))
                    .count()
            };
            findings.scores.push(Standing {
                opponent: opponent.name.clone(),
                wins: count(1.0),
                draws: count(0.5),
                losses: count(0.0),
            });
        }
        let titles: Vec<String> = game
            .puzzles()?
            .into_iter()
            .map(|puzzle| format!("when {}", puzzle.title))
            .collect();
        let tried = if timeouts.into_inner() < MOST_TIMEOUTS {
            titles.len()
        } else {
            0
        };
        let puzzles = (0..tried)
            .map(|index| self.solve(index, &titles[index]))
            .collect::<Result<Vec<_>>>()?;
        let phases = game
            .phases()
            .iter()
            .map(|phase| format!("the {} phase", phase.name()));
        findings.checklist = phases
            .chain(titles)
            .map(|what| Item {
                what,
                turns: 0,
                faults: 0,
            })
            .collect();
        for sheet in sheets.into_iter().chain(puzzles) {
            for (item, (turns, faults)) in sheet.counts {
                findings.checklist[item].turns += turns;
                findings.checklist[item].faults += faults;
            }
            findings.merge(sheet.findings);
        }
        Ok(findings)
    }

    fn play(&self, opponent: &NamedBot, index: usize, timeouts: &AtomicUsize) -> Result<Sheet> {
        let own = Seat(index % self.seats);
        let seed = self.seed.derive(&opponent.name).nth(index as u64);
        let seats: Vec<&NamedBot> = (0..self.seats)
            .map(|seat| if seat == own.0 { self.bot } else { opponent })
            .collect();
        let mut sheet = Sheet::default();
        let mut history = Vec::new();
        let too_many = || timeouts.load(Ordering::Relaxed) >= MOST_TIMEOUTS;
        let record = (!too_many()).then(|| {
            self.practice.play(seed, &seats, |event| {
                // The host may have had the match started again.
                if event.in_play.number() == 2 {
                    (sheet, history) = Default::default();
                }
                if event.turn.seat == own && !event.turn.absent {
                    let when = event
                        .tick
                        .map_or(format!("turn {}", history.len() + 1), |tick| {
                            format!("tick {tick}")
                        });
                    let seen = Sighting {
                        item: event.question.due.phase,
                        place: format!("in {when} of a match in {own} against {}", opponent.name),
                        turn: event.turn,
                        question: event.question,
                        launch: event.launch,
                    };
                    sheet.note(seen, || Case {
                        seed,
                        seats: self.seats,
                        puzzle: None,
                        turns: history.clone(),
                    });
                    timeouts.fetch_add(
                        usize::from(
                            event
                                .turn
                                .fault
                                .as_ref()
                                .is_some_and(|it| it.kind == FaultKind::Timeout),
                        ),
                        Ordering::Relaxed,
                    );
                }
                // A replay needs only to know that there was a fault.
                let fault = event.turn.fault.as_ref().map(|it| {
                    Box::new(Fault {
                        kind: it.kind,
                        message: String::new(),
                        stdout: String::new(),
                        stderr: String::new(),
                    })
                });
                history.push(Turn {
                    fault,
                    ..event.turn.clone()
                });
                if too_many() {
                    Err(Error::input("too many time-outs"))
                } else {
                    Ok(())
                }
            })
        });
        let record = match record {
            Some(Err(error)) if !too_many() => return Err(error),
            record => record.and_then(Result::ok),
        };
        sheet.findings.stopped_early = record.is_none();
        sheet.taken = match record {
            Some(record) if self.seats == 1 => Some(crate::compare::solo_duel(
                &record,
                &self.practice.play(seed, &[opponent], |_| Ok(()))?,
            )),
            record => record.map(|record| {
                let places = &record.outcome().places;
                duel(
                    Some(places[own.0]),
                    (0..self.seats)
                        .filter(|&seat| seat != own.0)
                        .map(|seat| places[seat])
                        .min(),
                )
            }),
        };
        Ok(sheet)
    }

    fn solve(&self, index: usize, title: &str) -> Result<Sheet> {
        let case = Case {
            seed: self.seed,
            seats: self.seats,
            puzzle: Some(index),
            turns: Vec::new(),
        };
        let (mut in_play, question) = case.reach(self.practice)?;
        let launch = self
            .practice
            .pool
            .seat(&self.bot.name, &self.bot.bot)?
            .launch(&question)?;
        let game = self.practice.loaded.game.as_ref();
        let turn = take_turn(&mut in_play, &question, &launch, &self.practice.pool.limits)?;
        let mut sheet = Sheet::default();
        sheet.note(
            Sighting {
                item: game.phases().len() + index,
                place: title.into(),
                turn: &turn,
                question: &question,
                launch: Some(&launch),
            },
            || case,
        );
        Ok(sheet)
    }
}
