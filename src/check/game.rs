//! Checks a custom game against the same invariants as built-in games, and measures how often each
//! seat wins.

use serde::Serialize;

use crate::chance::Seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::{Game, Seat, Starter, check_invariants};
use crate::limits::Limits;
use crate::practice::Practice;
use crate::record::{FaultKind, MatchInPlay};
use crate::text;

/// The number of positions in each match that are tested for information leaks.
const LEAK_TESTS_PER_MATCH: usize = 3;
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
            check_invariants(game, built_in, seats, random.seed)?;

            let end = random.after(usize::MAX, false)?;
            self.findings.matches = index + 1;
            self.turns += end.number() - 1;
            self.ticks += end.tick() - 1;
            let places = end.outcome()?.places;
            let winners = Vec::from_iter((0..self.full_table).filter(|&seat| places[seat] == 1));
            if let [winner] = winners[..] {
                self.findings.wins_by_seat[winner] += 1;
            }

            if end.position().extended().is_some() {
                random.after(usize::MAX, true)?.outcome()?;
                self.findings.disguised += random.look_for_leaks(end.number() - 1)?;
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
    /// The match after `turns` random turns, or at its end. With `with_faults`, some turns are
    /// faults, since the rules must handle those and the restarts that follow.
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

    /// Compares what a seat is shown with a twin match in which the hidden information differs.
    /// Returns the number of positions compared.
    fn look_for_leaks(&self, turns: usize) -> Result<usize> {
        let names: Vec<String> = (0..self.seats).map(|seat| Seat(seat).to_string()).collect();
        let mut rng = self.seed.derive("disguise").rng();
        for tried in 0..LEAK_TESTS_PER_MATCH {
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
            let original = shown(&self.after(turn, false)?)?;
            for ((what, real), (_, other)) in original.into_iter().zip(shown(&twin)?) {
                if real != other {
                    let [real, other] = around_first_difference(&real, &other);
                    return Err(Error::input(format!(
                        "in turn {}, the {what} of {} shows something that it may not know: \
                         `{real}` becomes `{other}` after `disguise`",
                        turn + 1,
                        due.seat
                    )));
                }
            }
        }
        Ok(LEAK_TESTS_PER_MATCH)
    }
}

/// Short excerpts of two texts, starting a little before the first character that differs.
fn around_first_difference(a: &str, b: &str) -> [String; 2] {
    const CONTEXT: usize = 40;
    const LENGTH: usize = 100;
    let common = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| {
        let rest: String = text.chars().skip(common.saturating_sub(CONTEXT)).collect();
        text::clip(&rest, LENGTH)
    })
}
