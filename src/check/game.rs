//! Checks a custom game against the same invariants as built-in games, and measures how often each
//! seat wins.

use serde::Serialize;

use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::{Game, Starter, check_match};
use crate::limits::Limits;
use crate::practice::Practice;
use crate::record::{FaultKind, MatchInPlay};

/// Checking one turn takes about thirty requests to a rules program. So a game with long matches
/// gets fewer of them.
const ENOUGH_TURNS: usize = 2000;

#[derive(Default, Serialize)]
pub struct GameFindings {
    pub matches: usize,
    /// The first problem found.
    pub problem: Option<String>,
    /// How often each seat was the only winner, in random play at a full table.
    pub wins_by_seat: Vec<usize>,
    pub mean_turns: f64,
    /// Less than `mean_turns` if seats move simultaneously.
    pub mean_ticks: f64,
    /// How many positions were tested for leaks. This needs rules that implement `disguise`.
    pub disguised: usize,
    /// How many starter bots played.
    pub starters: usize,
}

/// Checks the invariants in up to `matches` matches, and plays as many at random. Then each starter
/// bot plays one match.
pub fn check_game(
    practice: &Practice,
    built_in: &[Starter],
    matches: usize,
    seed: Seed,
) -> Result<GameFindings> {
    let full_table = *practice.loaded.game.seats().end();
    let mut check = GameCheck {
        practice,
        seed,
        full_table,
        turns: 0,
        ticks: 0,
        findings: GameFindings {
            wins_by_seat: vec![0; full_table],
            ..GameFindings::default()
        },
    };
    let result = check
        .play_random_matches(built_in, matches)
        .and_then(|()| check.play_starters());
    let problem = match result {
        Ok(()) => None,
        Err(error) if error.kind() == ErrorKind::Input => Some(error.cause().into()),
        Err(error) => return Err(error),
    };

    let mean = |total: usize| total as f64 / check.findings.matches.max(1) as f64;
    Ok(GameFindings {
        problem,
        mean_turns: mean(check.turns),
        mean_ticks: mean(check.ticks),
        ..check.findings
    })
}

/// A check in progress. Its methods report a problem with the game as an input error.
struct GameCheck<'a> {
    practice: &'a Practice,
    seed: Seed,
    /// The most seats that the game allows.
    full_table: usize,
    /// Totals over all the random matches.
    turns: usize,
    ticks: usize,
    findings: GameFindings,
}

impl GameCheck<'_> {
    fn play_random_matches(&mut self, built_in: &[Starter], matches: usize) -> Result<()> {
        let game = self.practice.loaded.game.as_ref();
        let limits = &Limits {
            max_faults: None,
            ..self.practice.pool.limits.clone()
        };
        for (index, seats) in game.seats().cycle().take(matches).enumerate() {
            let random = RandomMatch {
                game,
                seats: self.full_table,
                seed: self.seed.nth(index as u64),
                limits,
            };
            self.findings.disguised += check_match(game, built_in, seats, random.seed)?;

            let end = random.play(&[])?;
            self.findings.matches = index + 1;
            self.turns += end.number() - 1;
            self.ticks += end.tick() - 1;
            let places = end.outcome()?.places;
            let winners = Vec::from_iter((0..self.full_table).filter(|&seat| places[seat] == 1));
            if let [winner] = winners[..] {
                self.findings.wins_by_seat[winner] += 1;
            }

            if self.practice.loaded.rules_program.is_some() {
                // A rules program must handle faults, and the restarts that follow them.
                random
                    .play(&[FaultKind::Timeout, FaultKind::Illegal])?
                    .outcome()?;
                let has_tried_every_size = self.findings.matches >= game.seats().count();
                if self.turns >= ENOUGH_TURNS && has_tried_every_size {
                    break;
                }
            }
        }
        Ok(())
    }

    fn play_starters(&mut self) -> Result<()> {
        for starter in self.practice.starters()? {
            self.findings.starters += 1;
            let seats = vec![&starter; self.full_table];
            let record = self.practice.play(self.seed, &seats, |_| Ok(()))?;
            if let Some(fault) = record.turns.iter().find_map(|turn| turn.fault.as_ref()) {
                return Err(Error::input(format!(
                    "{} has a fault ({}): {}",
                    starter.name, fault.kind, fault.message
                )));
            }
            if let Err(discrepancy) = record.verify(self.practice.loaded.game.as_ref())? {
                return Err(Error::input(format!(
                    "the rules are not repeatable: in a replay, {}",
                    discrepancy.0
                )));
            }
        }
        Ok(())
    }
}

struct RandomMatch<'a> {
    game: &'a dyn Game,
    seats: usize,
    seed: Seed,
    limits: &'a Limits,
}

impl RandomMatch<'_> {
    /// Plays the match to its end. One turn in twelve is a fault of each of the kinds in `faults`.
    fn play(&self, faults: &[FaultKind]) -> Result<MatchInPlay> {
        let mut in_play = MatchInPlay::start(self.game, self.seats, self.seed, self.limits)?;
        let mut rng = self.seed.derive("faults").rng();
        while let Some(due) = in_play.due()? {
            let fault = faults.get(rng.below(12)).copied();
            in_play.fall_back(due.seat, fault, 0.0)?;
        }
        Ok(in_play)
    }
}
