//! Replaying a record against the rules, without launching a bot.

use serde_json::{Value, json};

use super::{FaultKind, MatchInPlay, Record, Turn, Usage};
use crate::error::{Error, Result};
use crate::games::{Game, Outcome, Phase, Seat};
use crate::text;
use crate::units::Time;

/// Times are stored to a hundredth of a millisecond.
const TIME_PRECISION_MS: f64 = 0.01;

/// The first thing in a record that contradicts the rules.
#[derive(Debug, Clone, PartialEq)]
pub struct Discrepancy(pub String);

impl Discrepancy {
    pub fn into_error(self) -> Error {
        self.into_bare_error().remedy(
            "either it was edited, or the game's rules are not repeatable, which `botbout check` \
             on the game's folder tests",
        )
    }

    /// The error for a record whose checksum shows that it is unchanged.
    pub fn blame_rules(self) -> Error {
        self.into_bare_error().remedy(
            "the record is unchanged, so the game's rules are not repeatable; `botbout check` on \
             the game's folder tests that",
        )
    }

    fn into_bare_error(self) -> Error {
        Error::input(format!("this record does not replay: {}", self.0))
    }

    /// The discrepancy between two results, if they differ.
    pub fn of_results(stored: &Outcome, replayed: &Outcome) -> Option<Self> {
        if stored == replayed {
            return None;
        }
        Some(Self(format!(
            "the result is given as {}, but the moves lead to {}",
            json!(stored),
            json!(replayed)
        )))
    }

    fn in_turn(number: usize, problem: &str) -> Self {
        Self(format!("turn {number} {problem}"))
    }
}

impl MatchInPlay {
    /// Plays a recorded turn. It must be due, and its move must be legal or the exact fallback that
    /// the seed gives.
    pub fn repeat(&mut self, game: &dyn Game, turn: &Turn) -> Result<Result<(), Discrepancy>> {
        let number = self.number();
        let verdict = self.repeat_turn(game, turn)?;
        Ok(verdict.map_err(|problem| Discrepancy::in_turn(number, &problem)))
    }

    /// Plays recorded turns, and fails at the first discrepancy.
    pub fn repeat_all(&mut self, game: &dyn Game, turns: &[Turn]) -> Result<()> {
        for turn in turns {
            self.repeat(game, turn)?.map_err(Discrepancy::into_error)?;
        }
        Ok(())
    }

    fn repeat_turn(&mut self, game: &dyn Game, turn: &Turn) -> Result<Result<(), String>> {
        let Some(due) = self.due()? else {
            return Ok(Err("comes after the end of the match".into()));
        };
        let seat = due.seat;
        if turn.seat != seat {
            return Ok(Err(format!(
                "is given to {}, but {seat} is to move",
                turn.seat
            )));
        }
        if turn.absent != self.has_forfeited(seat) {
            return Ok(Err(format!("is wrong about whether {seat} had forfeited")));
        }
        match turn.played.value() {
            Ok(played) if turn.is_fallback() => self.repeat_fallback(turn, &played),
            Ok(played) => self.repeat_move(turn, &played, &game.phases()[due.phase]),
            Err(error) => Ok(Err(format!("has a move that cannot be read: {error}"))),
        }
    }

    fn repeat_fallback(&mut self, turn: &Turn, played: &Value) -> Result<Result<(), String>> {
        let fault = if turn.absent { None } else { turn.fault_kind() };
        let fallback = self.fall_back(turn.seat, fault, turn.ms)?;
        if fallback == *played {
            return Ok(Ok(()));
        }
        Ok(Err(format!(
            "has the fallback {}, but the seed gives {}",
            quote(played),
            quote(&fallback)
        )))
    }

    fn repeat_move(
        &mut self,
        turn: &Turn,
        played: &Value,
        phase: &Phase,
    ) -> Result<Result<(), String>> {
        let not_legal =
            |why: String| format!("has the move {}, which is not legal: {why}", quote(played));
        if let Err(why) = phase.check_move(played) {
            return Ok(Err(not_legal(why)));
        }
        let verdict = self.play_stored(turn.seat, played, &turn.played, turn.ms)?;
        Ok(verdict.map_err(|illegal| not_legal(illegal.0)))
    }
}

fn quote(played: &Value) -> String {
    text::clip(&played.to_string(), 200)
}

impl Record {
    /// The match after its first `turns` turns.
    pub(crate) fn in_play_after(&self, game: &dyn Game, turns: usize) -> Result<MatchInPlay> {
        let head = &self.head;
        let launches = self.launches();
        let mut in_play =
            MatchInPlay::start_after(game, &head.earlier, &launches, head.seed, &head.limits)?;
        in_play.set_restart_rule(head.restart_rule());
        in_play.repeat_all(game, &self.turns[..turns.min(self.turns.len())])?;
        Ok(in_play)
    }

    /// Checks every move and fallback, the clocks, the result, and the totals in the head.
    pub(crate) fn verify(&self, game: &dyn Game) -> Result<Result<(), Discrepancy>> {
        let seats = self.head.players.len();
        if !game.seats().contains(&seats) {
            let bots = text::count(seats, "bot");
            return Ok(Err(Discrepancy(format!("the game does not seat {bots}"))));
        }

        let mut in_play = self.in_play_after(game, 0)?;
        for (number, turn) in (1..).zip(&self.turns) {
            let limit = in_play
                .due()?
                .map(|due| Time(in_play.clocks().allowed(due.seat.0)));
            if let Err(discrepancy) = in_play.repeat(game, turn)? {
                return Ok(Err(discrepancy));
            }
            if let Err(problem) = check_times(turn, limit.expect("a turn was due"), &in_play) {
                return Ok(Err(Discrepancy::in_turn(number, &problem)));
            }
        }

        if in_play.due()?.is_some() {
            return Ok(Err(Discrepancy(format!(
                "the turns stop after turn {}, but the match is not over",
                self.turns.len()
            ))));
        }
        if let Some(discrepancy) = Discrepancy::of_results(&self.head.result, &in_play.outcome()?) {
            return Ok(Err(discrepancy));
        }
        Ok(self.check_usage(&in_play))
    }

    fn check_usage(&self, end: &MatchInPlay) -> Result<(), Discrepancy> {
        let own_turns = &self.turns[self.turns_taken_over()..];
        for (seat, player) in self.head.players.iter().enumerate() {
            if player.usage != Usage::of(Seat(seat), own_turns, end) {
                return Err(Discrepancy(format!(
                    "the faults or times given for {} are not those of its turns",
                    player.name
                )));
            }
        }
        Ok(())
    }
}

/// Checks a turn's time against its `limit`, and its bank against the clocks `after` the turn.
fn check_times(turn: &Turn, limit: Time, after: &MatchInPlay) -> Result<(), String> {
    let is_over_limit = turn.ms - limit.0.as_secs_f64() * 1e3 > TIME_PRECISION_MS;
    let was_killed = matches!(
        turn.fault_kind(),
        Some(FaultKind::Timeout | FaultKind::Memory | FaultKind::OutputLimit | FaultKind::Crash)
    );
    let is_missed_timeout = is_over_limit && !was_killed;
    if turn.ms < 0.0 || is_missed_timeout {
        return Err(format!(
            "took {} ms under a limit of {limit}, but is not a timeout",
            turn.ms
        ));
    }

    let bank_ms = if turn.absent {
        None
    } else {
        after.clocks().bank_ms(turn.seat.0)
    };
    if turn.bank_ms != bank_ms {
        return Err(format!(
            "leaves {} in the bank, but the times add up to {}",
            describe_bank(turn.bank_ms),
            describe_bank(bank_ms)
        ));
    }
    Ok(())
}

fn describe_bank(bank_ms: Option<f64>) -> String {
    match bank_ms {
        Some(ms) => format!("{ms} ms"),
        None => "no bank".into(),
    }
}
