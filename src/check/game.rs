//! Checking an organiser's own game: the invariants that built-in games get, and how its seats fare.

use serde::Serialize;

use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::{Game, Seat, Starter, check_invariants};
use crate::limits::Limits;
use crate::practice::Practice;
use crate::record::{FaultKind, MatchInPlay};
use crate::text;

/// Of each match, this many positions are tried for leaks.
const DISGUISES: usize = 3;
/// A rules program is asked about thirty times for each turn that is checked, so long matches are checked fewer times.
const ENOUGH_TURNS: usize = 2000;

#[derive(Default, Serialize)]
pub struct GameFindings {
    pub matches: usize,
    /// The first thing found wrong.
    pub problem: Option<String>,
    /// In random play at a full table: how often each seat won alone, and how long matches were.
    pub wins_by_seat: Vec<usize>,
    pub mean_turns: f64,
    /// Fewer than the turns, if seats move at once.
    pub mean_ticks: f64,
    /// How many positions were tried for leaks. It takes rules that offer `disguise`.
    pub disguised: usize,
    /// How many starter bots played.
    pub starters: usize,
}

/// Plays up to `matches` matches for the invariants and as many at random, then lets each starter bot play one.
pub fn check_game(
    practice: &Practice,
    built_in: &[Starter],
    matches: usize,
    seed: Seed,
) -> Result<GameFindings> {
    let game = practice.loaded.game.as_ref();
    let limits = &Limits {
        max_faults: None,
        ..practice.pool.limits.clone()
    };
    let full = *game.seats().end();
    let mut findings = GameFindings {
        wins_by_seat: vec![0; full],
        ..GameFindings::default()
    };
    let mut turns = 0;
    let mut ticks = 0;
    let mut run = || -> Result<Option<String>> {
        for (index, seats) in game.seats().cycle().take(matches).enumerate() {
            let random = RandomMatch {
                game,
                seats: full,
                seed: seed.nth(index as u64),
                limits,
            };
            check_invariants(game, built_in, seats, random.seed)?;
            let end = random.after(usize::MAX, false)?;
            findings.matches = index + 1;
            turns = turns + end.number() - 1;
            ticks = ticks + end.tick() - 1;
            let places = end.outcome()?.places;
            if let [winner] = (0..full)
                .filter(|&seat| places[seat] == 1)
                .collect::<Vec<_>>()[..]
            {
                findings.wins_by_seat[winner] += 1;
            }
            if end.position().extended().is_some() {
                random.after(usize::MAX, true)?.outcome()?;
                findings.disguised += random.look_for_leaks(end.number() - 1)?;
                if turns >= ENOUGH_TURNS && findings.matches >= game.seats().count() {
                    break;
                }
            }
        }
        for starter in practice.starters()? {
            findings.starters += 1;
            let record = practice.play(seed, &vec![&starter; full], |_| Ok(()))?;
            if let Some(fault) = record.turns.iter().find_map(|turn| turn.fault.as_ref()) {
                return Ok(Some(format!(
                    "{} has a fault ({}): {}",
                    starter.name, fault.kind, fault.message
                )));
            }
            if let Err(discrepancy) = record.verify(game)? {
                return Ok(Some(format!(
                    "the rules are not repeatable: in a replay, {}",
                    discrepancy.0
                )));
            }
        }
        Ok(None)
    };
    let problem = run().or_else(|error| {
        if error.kind() == ErrorKind::Input {
            Ok(Some(error.cause().into()))
        } else {
            Err(error)
        }
    })?;
    let mean = |total: usize| total as f64 / findings.matches.max(1) as f64;
    Ok(GameFindings {
        problem,
        mean_turns: mean(turns),
        mean_ticks: mean(ticks),
        ..findings
    })
}

struct RandomMatch<'a> {
    game: &'a dyn Game,
    seats: usize,
    seed: Seed,
    limits: &'a Limits,
}

impl RandomMatch<'_> {
    /// The match after `turns` turns or at its end. Rules have to cope `with_faults`, and with the restarts that follow.
    fn after(&self, turns: usize, with_faults: bool) -> Result<MatchInPlay> {
        let mut in_play = MatchInPlay::start(self.game, self.seats, self.seed, self.limits)?;
        let mut rng = self.seed.derive("faults").rng();
        while let Some(due) = in_play.due()?.filter(|_| in_play.number() <= turns) {
            let fault = [FaultKind::Timeout, FaultKind::Illegal]
                .get(rng.below(12))
                .filter(|_| with_faults);
            in_play.fall_back(due.seat, fault.copied(), 0.0)?;
        }
        Ok(in_play)
    }

    /// Holds what seats are shown against a twin in which their secrets differ. Returns how often it did.
    fn look_for_leaks(&self, turns: usize) -> Result<usize> {
        let names: Vec<String> = (0..self.seats).map(|seat| Seat(seat).to_string()).collect();
        let mut rng = self.seed.derive("disguise").rng();
        for tried in 0..DISGUISES {
            let turn = rng.below(turns.max(1));
            let twin = self.after(turn, false)?;
            let (Some(due), Some(rules)) = (twin.due()?, twin.position().extended()) else {
                return Ok(tried);
            };
            if !rules.disguise(&mut rng)? {
                return Ok(tried);
            }
            let shown = |of: &MatchInPlay| -> Result<_> {
                let state = String::from_utf8_lossy(&of.position().state()?).into_owned();
                Ok([
                    ("state", state),
                    ("picture", of.position().draw(Some(due.seat), &names)?),
                ])
            };
            for ((what, real), (_, other)) in shown(&self.after(turn, false)?)?
                .into_iter()
                .zip(shown(&twin)?)
            {
                if real != other {
                    let same = real
                        .chars()
                        .zip(other.chars())
                        .take_while(|(a, b)| a == b)
                        .count();
                    let [real, other] = [real, other].map(|it| {
                        text::clip(
                            &it.chars().skip(same.saturating_sub(40)).collect::<String>(),
                            100,
                        )
                    });
                    return Err(Error::input(format!(
                        "in turn {}, the {what} of {} shows something that it may not know: `{real}` becomes `{other}` after `disguise`",
                        turn + 1,
                        due.seat
                    )));
                }
            }
        }
        Ok(DISGUISES)
    }
}
