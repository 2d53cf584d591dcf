//! Checks a bot: it plays whole matches from every seat, and then the puzzles, which are awkward
//! positions.

mod cause;
pub mod game;
pub mod saved_turn;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use crate::chance::Seed;
use crate::compare::solo_duel;
use crate::debug::profile::BotProfile;
use crate::error::{Error, Result};
use crate::games::{Better, Seat, duel};
use crate::practice::{NamedBot, Practice};
use crate::record::{Fault, FaultKind, Record, Turn, Warning};
use crate::referee::{Question, take_turn};
use crate::sandbox::Launch;
use cause::FaultCause;
use saved_turn::SavedTurn;

/// A bot that hangs would use its whole time limit on each of hundreds of turns, so the check stops
/// after this many timeouts.
const MAX_TIMEOUTS: usize = 3;

#[derive(Default, Serialize)]
pub struct BotFindings {
    /// One item for each phase, then one for each puzzle.
    pub checklist: Vec<ChecklistItem>,
    pub scores: Vec<OpponentScore>,
    pub turns: usize,
    pub slowest_ms: f64,
    pub slowest_at: String,
    /// The time limit of the slowest turn.
    pub slowest_limit_ms: f64,
    /// The turn that used the largest share of its own time limit.
    pub closest: TimedTurn,
    pub peak_memory: u64,
    pub warnings: Vec<Warning>,
    pub faults: Vec<FaultGroup>,
    /// Whether timeouts ended the check early.
    pub stopped_early: bool,
    /// The match that had the bot's slowest turn, and the bot's seat in it.
    #[serde(skip)]
    slowest_match: Option<(SavedTurn, Seat)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<BotProfile>,
    /// The number of matches that its faults forfeited.
    pub forfeits: usize,
}

#[derive(Default, Serialize)]
pub struct TimedTurn {
    pub ms: f64,
    pub limit_ms: f64,
    pub at: String,
}

impl TimedTurn {
    fn share_of_limit(&self) -> f64 {
        if self.limit_ms > 0.0 {
            self.ms / self.limit_ms
        } else {
            0.0
        }
    }
}

#[derive(Serialize)]
pub struct ChecklistItem {
    pub what: String,
    pub turns: usize,
    pub faults: usize,
}

/// The bot's results against one starter bot. In a single-player game, the two are compared on the
/// same levels.
#[derive(Default, Serialize)]
pub struct OpponentScore {
    pub opponent: String,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

/// Faults with the same kind and cause. The details are those of the first.
#[derive(Serialize)]
pub struct FaultGroup {
    pub count: usize,
    pub first_at: String,
    #[serde(flatten)]
    pub fault: Fault,
    #[serde(skip)]
    cause: FaultCause,
    #[serde(skip)]
    pub state: Vec<u8>,
    #[serde(skip)]
    pub saved_turn: SavedTurn,
}

/// The findings of one match or puzzle, before they are merged with the rest.
#[derive(Default)]
struct MatchFindings {
    /// The numbers of turns and faults, by index in the checklist.
    counts: BTreeMap<usize, (usize, usize)>,
    findings: BotFindings,
    /// The bot's points against its opponent: 1, 0.5 or 0.
    points: Option<f64>,
}

/// One turn of the bot under test.
struct ObservedTurn<'a> {
    item: usize,
    place: String,
    turn: &'a Turn,
    question: &'a Question<'a>,
    launch: Option<&'a Launch>,
}

impl MatchFindings {
    fn add(&mut self, seen: ObservedTurn<'_>, save: impl FnOnce() -> SavedTurn) {
        let (turns, faults) = self.counts.entry(seen.item).or_default();
        *turns += 1;
        let mut groups = Vec::new();
        if let Some(fault) = seen.turn.fault.as_deref() {
            *faults += 1;
            groups.push(FaultGroup {
                count: 1,
                first_at: seen.place.clone(),
                fault: fault.clone(),
                cause: FaultCause::of(fault),
                state: seen.question.state.clone(),
                saved_turn: save(),
            });
        }
        let limit_ms = seen.question.step.time.as_secs_f64() * 1e3;
        self.findings.merge(BotFindings {
            turns: 1,
            slowest_ms: seen.turn.ms,
            slowest_at: seen.place.clone(),
            slowest_limit_ms: limit_ms,
            closest: TimedTurn {
                ms: seen.turn.ms,
                limit_ms,
                at: seen.place,
            },
            peak_memory: seen.launch.map_or(0, |launch| launch.peak_memory.0),
            warnings: seen.turn.warning.into_iter().collect(),
            faults: groups,
            ..BotFindings::default()
        });
    }
}

impl BotFindings {
    fn merge(&mut self, other: Self) {
        self.turns += other.turns;
        if other.slowest_ms > self.slowest_ms {
            self.slowest_ms = other.slowest_ms;
            self.slowest_at = other.slowest_at;
            self.slowest_limit_ms = other.slowest_limit_ms;
        }
        if other.closest.share_of_limit() > self.closest.share_of_limit() {
            self.closest = other.closest;
        }
        self.peak_memory = self.peak_memory.max(other.peak_memory);
        self.stopped_early |= other.stopped_early;
        self.forfeits += other.forfeits;
        self.warnings.extend(other.warnings);
        self.warnings.dedup();
        for group in other.faults {
            let mut groups = self.faults.iter_mut();
            match groups.find(|known| known.cause.is_like(&group.cause)) {
                Some(known) => known.count += group.count,
                None => self.faults.push(group),
            }
        }
    }

    pub fn fault_count(&self) -> usize {
        self.faults.iter().map(|group| group.count).sum()
    }
}

/// A copy of `turn` without the text of its fault, which a replay does not need.
fn without_fault_text(turn: &Turn) -> Turn {
    let mut turn = turn.clone();
    if let Some(fault) = &mut turn.fault {
        fault.message = String::new();
        fault.clear_output();
    }
    turn
}

pub struct BotCheck<'a> {
    pub practice: &'a Practice,
    pub bot: &'a NamedBot,
    pub seats: usize,
    /// The number of matches in each seat against each starter bot.
    pub matches: usize,
    pub seed: Seed,
}

impl BotCheck<'_> {
    /// Runs the check. After each match, it calls `on_match_done` with the total number of matches.
    pub fn run(&self, on_match_done: &(dyn Fn(usize) + Sync)) -> Result<BotFindings> {
        let mut opponents = self.practice.starters()?;
        if opponents.is_empty() {
            opponents.push(NamedBot::new("itself", self.bot.bot.clone()));
        }
        let per_opponent = self.seats * self.matches;
        let total = opponents.len() * per_opponent;
        let timeouts = AtomicUsize::new(0);
        let play = |index: usize| {
            let opponent = &opponents[index / per_opponent];
            let sheet = self.play(opponent, index % per_opponent, &timeouts)?;
            on_match_done(total);
            Ok(sheet)
        };
        let mut sheets = (0..total)
            .into_par_iter()
            .with_max_len(1)
            .map(play)
            .collect::<Result<Vec<_>>>()?;

        let mut findings = BotFindings::default();
        let played = sheets.iter().map(|sheet| &sheet.findings);
        let slowest = played.max_by(|a, b| a.slowest_ms.total_cmp(&b.slowest_ms));
        findings.slowest_match = slowest.and_then(|it| it.slowest_match.clone());
        for (opponent, sheets) in opponents.iter().zip(sheets.chunks(per_opponent)) {
            let count = |points| {
                sheets
                    .iter()
                    .filter(|sheet| sheet.points == Some(points))
                    .count()
            };
            findings.scores.push(OpponentScore {
                opponent: opponent.name.clone(),
                wins: count(1.0),
                draws: count(0.5),
                losses: count(0.0),
            });
        }

        let game = self.practice.loaded.game.as_ref();
        let puzzles = game.puzzles()?.into_iter();
        let titles: Vec<String> = puzzles
            .map(|puzzle| format!("when {}", puzzle.title))
            .collect();
        if timeouts.into_inner() < MAX_TIMEOUTS {
            for (index, title) in titles.iter().enumerate() {
                sheets.push(self.play_puzzle(index, title)?);
            }
        }

        let phases = game
            .phases()
            .iter()
            .map(|phase| format!("the {} phase", phase.name()));
        for what in phases.chain(titles) {
            findings.checklist.push(ChecklistItem {
                what,
                turns: 0,
                faults: 0,
            });
        }
        for sheet in sheets {
            for (item, (turns, faults)) in sheet.counts {
                findings.checklist[item].turns += turns;
                findings.checklist[item].faults += faults;
            }
            findings.merge(sheet.findings);
        }
        Ok(findings)
    }

    /// Replays a Python bot's turns in its slowest match under a profiler. Doing that afterwards
    /// keeps the profiler's cost out of the `findings`.
    pub fn profile(&self, findings: &BotFindings) -> Result<BotProfile> {
        let Some((played, seat)) = &findings.slowest_match else {
            return Ok(BotProfile::default());
        };
        let inputs = played.earlier_inputs(self.practice, *seat)?;
        BotProfile::measure(self.practice, &self.bot.bot, &inputs)
    }

    /// Plays match `index` against `opponent`. `timeouts` counts the bot's timeouts in all matches.
    fn play(
        &self,
        opponent: &NamedBot,
        index: usize,
        timeouts: &AtomicUsize,
    ) -> Result<MatchFindings> {
        let own = Seat(index % self.seats);
        let seed = self.seed.derive(&opponent.name).nth(index as u64);
        let mut seats = vec![opponent; self.seats];
        seats[own.0] = self.bot;

        let mut sheet = MatchFindings::default();
        let too_many_timeouts = || timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS;
        if too_many_timeouts() {
            sheet.findings.stopped_early = true;
            return Ok(sheet);
        }

        let mut history = Vec::new();
        let result = self.practice.play(seed, &seats, |event| {
            // After a host failure, the match restarts from turn 1.
            let is_first_turn = event.in_play.number() == 2;
            if is_first_turn {
                sheet = MatchFindings::default();
                history.clear();
            }
            if event.turn.seat == own && !event.turn.absent {
                let when = match event.tick {
                    Some(tick) => format!("tick {tick}"),
                    None => format!("turn {}", history.len() + 1),
                };
                let seen = ObservedTurn {
                    item: event.question.due.phase,
                    place: format!("in {when} of a match in {own} against {}", opponent.name),
                    turn: event.turn,
                    question: event.question,
                    launch: event.launch,
                };
                sheet.add(seen, || SavedTurn {
                    seed,
                    seats: self.seats,
                    puzzle: None,
                    turns: history.clone(),
                });
                sheet.findings.forfeits = event.in_play.has_forfeited(own).into();
                if event.turn.fault_kind() == Some(FaultKind::Timeout) {
                    timeouts.fetch_add(1, Ordering::Relaxed);
                }
            }
            history.push(without_fault_text(event.turn));
            if too_many_timeouts() {
                return Err(Error::input("too many timeouts"));
            }
            Ok(())
        });

        let played = SavedTurn {
            seed,
            seats: self.seats,
            puzzle: None,
            turns: history,
        };
        sheet.findings.slowest_match = Some((played, own));
        match result {
            Ok(record) => sheet.points = Some(self.points(&record, own, opponent)?),
            Err(_) if too_many_timeouts() => sheet.findings.stopped_early = true,
            Err(error) => return Err(error),
        }
        Ok(sheet)
    }

    /// The points that the bot in seat `own` scored against `opponent`.
    fn points(&self, record: &Record, own: Seat, opponent: &NamedBot) -> Result<f64> {
        if self.seats == 1 {
            let other = self
                .practice
                .play(record.head.seed, &[opponent], |_| Ok(()))?;
            let better = Better::in_game(self.practice.loaded.game.as_ref());
            return Ok(solo_duel(record, &other, better));
        }
        let places = &record.outcome().places;
        let other_seats = (0..self.seats).filter(|&seat| seat != own.0);
        let best_other_place = other_seats.map(|seat| places[seat]).min();
        Ok(duel(Some(places[own.0]), best_other_place))
    }

    fn play_puzzle(&self, index: usize, title: &str) -> Result<MatchFindings> {
        let saved_turn = SavedTurn {
            seed: self.seed,
            seats: self.seats,
            puzzle: Some(index),
            turns: Vec::new(),
        };
        let (mut in_play, question) = saved_turn.replay(self.practice)?;
        let launch = self
            .practice
            .pool
            .seat(&self.bot.name, &self.bot.bot)?
            .launch(&question)?;
        let game = self.practice.loaded.game.as_ref();
        let turn = take_turn(&mut in_play, &question, &launch, &self.practice.pool.limits)?;
        let mut sheet = MatchFindings::default();
        let seen = ObservedTurn {
            item: game.phases().len() + index,
            place: title.into(),
            turn: &turn,
            question: &question,
            launch: Some(&launch),
        };
        sheet.add(seen, || saved_turn);
        Ok(sheet)
    }
}
