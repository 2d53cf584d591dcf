//! When a game's rules fail in a match: saying after which moves, so that the match can be set aside.

use super::{Question, read_move};
use crate::error::Error;
use crate::limits::Limits;
use crate::record::Turn;
use crate::sandbox::Launch;
use crate::text;

const LONGEST_QUOTE: usize = 200;

/// A move that the rules were given just before they failed.
pub struct LastMove<'a> {
    bot: &'a str,
    turn: usize,
    /// What the bot did: "played 7".
    deed: String,
}

impl<'a> LastMove<'a> {
    pub fn recorded(bot: &'a str, number: usize, turn: &Turn) -> Self {
        let played = text::clip(turn.played.text(), LONGEST_QUOTE);
        let is_fallback = turn.fault.is_some() || turn.absent;
        let deed = if is_fallback {
            format!("was given the fallback {played}")
        } else {
            format!("played {played}")
        };
        Self {
            bot,
            turn: number,
            deed,
        }
    }

    /// The answer in a turn that the failure cut short.
    pub fn launched(
        bot: &'a str,
        number: usize,
        question: &Question<'_>,
        launch: &Launch,
        limits: &Limits,
    ) -> Self {
        let deed = if question.is_text() {
            format!(
                "replied `{}`",
                text::printable(text::tail(&launch.stdout, LONGEST_QUOTE).trim())
            )
        } else {
            match read_move(question, launch, limits) {
                Ok((chosen, _)) => {
                    format!("played {}", text::clip(&chosen.to_string(), LONGEST_QUOTE))
                }
                Err(fault) => format!("made a fault ({})", fault.kind),
            }
        };
        Self {
            bot,
            turn: number,
            deed,
        }
    }
}

/// Adds the last moves to an error from [`ask_rules`](crate::games::ask_rules).
pub fn failed_after(error: Error, moves: &[LastMove<'_>]) -> Error {
    if moves.is_empty() {
        return error;
    }
    let deeds = Vec::from_iter(
        moves
            .iter()
            .map(|it| format!("{} {} in turn {}", it.bot, it.deed, it.turn)),
    );
    let bots = moves.iter().map(|it| it.bot.into()).collect();
    error
        .about(&format!("after {}", deeds.join(", and ")))
        .of_rules(bots)
}
