//! Checking an organiser's own game: the invariants that built-in games get, and how its seats fare.

use serde::Serialize;

use super::Practice;
use crate::chance::Seed;
use crate::error::{ErrorKind, Result};
use crate::games::{Starter, check_invariants};
use crate::limits::Limits;
use crate::record::MatchInPlay;

#[derive(Default, Serialize)]
pub struct GameFindings {
    pub matches: usize,
    /// The first thing found wrong.
    pub problem: Option<String>,
    /// In random play at a full table: how often each seat won alone, and how long matches were.
    pub wins_by_seat: Vec<usize>,
    pub mean_turns: f64,
}

/// Plays `matches` matches for the invariants and as many at random, then lets each starter bot play one.
pub fn check_game(practice: &Practice, built_in: &[Starter], matches: usize, seed: Seed) -> Result<GameFindings> {
    let game = practice.loaded.game.as_ref();
    let full = *game.seats().end();
    let mut findings = GameFindings { matches, wins_by_seat: vec![0; full], ..GameFindings::default() };
    let mut run = || -> Result<Option<String>> {
        for (index, seats) in game.seats().cycle().take(matches).enumerate() {
            check_invariants(game, built_in, seats, seed.nth(index as u64))?;
            let mut in_play = MatchInPlay::start(game, full, seed.nth(index as u64), &Limits::default())?;
            while let Some(due) = in_play.due()? {
                in_play.fall_back(due.seat)?;
            }
            findings.mean_turns += (in_play.number() - 1) as f64 / matches as f64;
            let places = in_play.outcome()?.places;
            if let [winner] = (0..full).filter(|&seat| places[seat] == 1).collect::<Vec<_>>()[..] {
                findings.wins_by_seat[winner] += 1;
            }
        }
        for starter in practice.starters()? {
            let record = practice.play(seed, &vec![&starter; full], |_| Ok(()))?;
            if let Some(fault) = record.turns.iter().find_map(|turn| turn.fault.as_ref()) {
                return Ok(Some(format!("{} has a fault ({}): {}", starter.name, fault.kind, fault.message)));
            }
            if let Err(discrepancy) = record.verify(game)? {
                return Ok(Some(format!("the rules are not repeatable: in a replay, {}", discrepancy.0)));
            }
        }
        Ok(None)
    };
    let problem = run()
        .or_else(|error| if error.kind() == ErrorKind::Input { Ok(Some(error.cause().into())) } else { Err(error) })?;
    Ok(GameFindings { problem, ..findings })
}
