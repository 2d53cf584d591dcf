//! Replaying a record against the rules, without launching a bot.

use super::{FaultKind, MatchInPlay, Record, Turn, Usage};
use crate::error::{Error, Result};
use crate::games::{Game, Outcome, Seat};
use crate::text;
use crate::units::Time;

/// The first thing in a record that the rules do not bear out.
#[derive(Debug, Clone, PartialEq)]
pub struct Discrepancy(pub String);

impl Discrepancy {
    pub fn into_error(self) -> Error {
        self.into_bare_error().remedy(
            "either it was edited, or the game's rules are not repeatable, which `botbout check` on the game's folder tests",
        )
    }

    /// For a record whose checksum shows that it is as it was written.
    pub fn blame_rules(self) -> Error {
        self.into_bare_error().remedy(
            "the record is unchanged, so the game's rules are not repeatable; `botbout check` on the game's folder tests that",
        )
    }

    fn into_bare_error(self) -> Error {
        Error::input(format!("this record does not replay: {}", self.0))
    }

    /// Unless the moves lead to the `stored` result.
    pub fn of_results(stored: &Outcome, real: &Outcome) -> Option<Self> {
        let [stored_text, real_text] = [stored, real].map(|it| serde_json::json!(it).to_string());
        (stored != real).then(|| {
            Self(format!(
                "the result is given as {stored_text}, but the moves lead to {real_text}"
            ))
        })
    }
}

impl MatchInPlay {
    /// Plays a recorded turn, which must be the one that is due, and legal or the very fallback that the seed gives.
    pub fn repeat(&mut self, game: &dyn Game, turn: &Turn) -> Result<Result<(), Discrepancy>> {
        let number = self.number();
        let wrong = |what: String| Ok(Err(Discrepancy(format!("turn {number} {what}"))));
        let shown = |chosen: &serde_json::Value| text::clip(&chosen.to_string(), 200);
        let Some(due) = self.due()? else {
            return wrong("comes after the end of the match".into());
        };
        if turn.seat != due.seat {
            return wrong(format!(
                "is given to {}, but {} is to move",
                turn.seat, due.seat
            ));
        }
        if turn.absent != self.has_forfeited(due.seat) {
            return wrong(format!("is wrong about whether {} had forfeited", due.seat));
        }
        let played = match turn.played.value() {
            Ok(played) => played,
            Err(error) => return wrong(format!("has a move that cannot be read: {error}")),
        };
        if turn.absent || turn.fault.is_some() {
            let fallback = self.fall_back(
                due.seat,
                turn.fault
                    .as_ref()
                    .filter(|_| !turn.absent)
                    .map(|it| it.kind),
                turn.ms,
            )?;
            return if fallback == played {
                Ok(Ok(()))
            } else {
                wrong(format!(
                    "has the fallback {}, but the seed gives {}",
                    shown(&played),
                    shown(&fallback)
                ))
            };
        }
        let refusal = match game.phases()[due.phase].check_move(&played) {
            Ok(()) => self
                .play_stored(due.seat, &played, &turn.played, turn.ms)?
                .map_err(|illegal| illegal.0),
            Err(why) => Err(why),
        };
        refusal.map_or_else(
            |why| {
                wrong(format!(
                    "has the move {}, which is not legal: {why}",
                    shown(&played)
                ))
            },
            |()| Ok(Ok(())),
        )
    }
}

impl Record {
    /// The match after its first `turns` turns.
    pub(crate) fn in_play_after(&self, game: &dyn Game, turns: usize) -> Result<MatchInPlay> {
        let head = &self.head;
        let mut in_play = MatchInPlay::start_after(
            game,
            &head.earlier,
            &self.launches(),
            head.seed,
            &head.limits,
        )?;
        in_play.set_restart_rule(head.restart_rule());
        self.turns
            .iter()
            .take(turns)
            .try_for_each(|turn| in_play.repeat(game, turn)?.map_err(Discrepancy::into_error))?;
        Ok(in_play)
    }

    /// Checks every move and fallback, the clocks, the result, and the totals in the head.
    pub(crate) fn verify(&self, game: &dyn Game) -> Result<Result<(), Discrepancy>> {
        let wrong = |what: String| Ok(Err(Discrepancy(what)));
        if !game.seats().contains(&self.head.players.len()) {
            return wrong(format!(
                "the game does not seat {}",
                text::count(self.head.players.len(), "bot")
            ));
        }
        let mut in_play = self.in_play_after(game, 0)?;
        for (number, turn) in (1..).zip(&self.turns) {
            let limit = in_play
                .due()?
                .map(|due| Time(in_play.clocks().allowed(due.seat.0)));
            if let Err(discrepancy) = in_play.repeat(game, turn)? {
                return Ok(Err(discrepancy));
            }
            let limit = limit.expect("a turn was due");
            // Times are stored to a hundredth of a millisecond.
            let over = turn.ms - limit.0.as_secs_f64() * 1e3 > 0.01;
            if turn.ms < 0.0
                || (over
                    && turn
                        .fault
                        .as_ref()
                        .is_none_or(|fault| fault.kind > FaultKind::Crash))
            {
                return wrong(format!(
                    "turn {number} took {} ms under a limit of {limit}, but is no time-out",
                    turn.ms
                ));
            }
            let bank = in_play
                .clocks()
                .bank_ms(turn.seat.0)
                .filter(|_| !turn.absent);
            if turn.bank_ms != bank {
                let [stored, real] = [turn.bank_ms, bank]
                    .map(|it| it.map_or("no bank".into(), |ms| format!("{ms} ms")));
                return wrong(format!(
                    "turn {number} leaves {stored} in the bank, but the times add up to {real}"
                ));
            }
        }
        if in_play.due()?.is_some() {
            return wrong(format!(
                "the turns stop after turn {}, but the match is not over",
                self.turns.len()
            ));
        }
        if let Some(discrepancy) = Discrepancy::of_results(&self.head.result, &in_play.outcome()?) {
            return Ok(Err(discrepancy));
        }
        let miscounted = self.head.players.iter().enumerate().find(|(seat, it)| {
            it.usage
                != Usage::of(
                    Seat(*seat),
                    &self.turns[self.turns_taken_over()..],
                    &self.head.limits,
                )
        });
        miscounted.map_or(Ok(Ok(())), |(_, player)| {
            wrong(format!(
                "the faults or times given for {} are not those of its turns",
                player.name
            ))
        })
    }
}
