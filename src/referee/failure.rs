//! Reports the moves after which a game's rules failed, so that the match can be set aside.

use super::{Question, read_move};
use crate::error::Error;
use crate::games::Protocol;
use crate::limits::Limits;
use crate::record::Turn;
use crate::sandbox::Launch;
use crate::text;

const QUOTE_LENGTH: usize = 200;

/// A move that the rules were given just before they failed.
pub struct LastMove<'a> {
    bot: &'a str,
    turn: usize,
    /// What the bot did: "played 7".
    action: String,
}

impl<'a> LastMove<'a> {
    pub fn recorded(bot: &'a str, number: usize, turn: &Turn) -> Self {
        let played = text::clip(turn.played.text(), QUOTE_LENGTH);
        let action = if turn.is_fallback() {
            format!("was given the fallback {played}")
        } else {
            format!("played {played}")
        };
        Self {
            bot,
            turn: number,
            action,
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
        let action = if question.protocol() == Protocol::Text {
            format!(
                "replied `{}`",
                text::printable(text::tail(&launch.stdout, QUOTE_LENGTH).trim())
            )
        } else {
            match read_move(question, launch, limits) {
                Ok((chosen, _)) => {
                    format!("played {}", text::clip(&chosen.to_string(), QUOTE_LENGTH))
                }
                Err(fault) => format!("had a fault ({})", fault.kind),
            }
        };
        Self {
            bot,
            turn: number,
            action,
        }
    }
}

/// Adds the last moves to an error from [`ask_rules`](crate::games::ask_rules).
pub fn failed_after(error: Error, moves: &[LastMove<'_>]) -> Error {
    if moves.is_empty() {
        return error;
    }
    let describe =
        |last: &LastMove<'_>| format!("{} {} in turn {}", last.bot, last.action, last.turn);
    let descriptions: Vec<String> = moves.iter().map(describe).collect();
    let bots = moves.iter().map(|last| last.bot.into()).collect();
    error
        .about(&format!("after {}", descriptions.join(", and ")))
        .of_rules(bots)
}
