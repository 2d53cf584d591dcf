//! Whatever takes a seat's turns: a bot in its sandbox, a person, or a test double.

use serde_json::Value;

use super::Question;
use crate::error::Result;
use crate::games::Illegal;
use crate::record::{MatchInPlay, Player};
use crate::sandbox::{Launch, TurnRequest};

pub trait Contestant {
    /// Who it is, for the record.
    fn player(&self) -> Player;

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer>;

    /// Forgets the match, which starts again because the host has failed `failures` times.
    fn restart(&mut self, _failures: usize) {}

    /// Tells a person that their move is illegal. They are then asked again.
    fn reject_move(&mut self, _why: &Illegal) {}

    /// Sends a long-lived bot the closing messages of a text game, and returns its stderr.
    fn close(&mut self, _messages: &TurnRequest) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

/// What a contestant gave for a turn.
#[expect(
    clippy::large_enum_variant,
    reason = "nearly every answer is a launch, and none is stored"
)]
pub enum Answer {
    /// A program ran, and its output is yet to be judged.
    Launched(Launch),
    /// A person chose this move, which passes the phase's schema.
    Chosen(Value),
    /// The game's random fallback is played, and does not count as a fault.
    Fallback,
}

impl<C: Contestant + ?Sized> Contestant for Box<C> {
    fn player(&self) -> Player {
        (**self).player()
    }

    fn answer(&mut self, question: &Question<'_>, in_play: &MatchInPlay) -> Result<Answer> {
        (**self).answer(question, in_play)
    }

    fn restart(&mut self, failures: usize) {
        (**self).restart(failures);
    }

    fn reject_move(&mut self, why: &Illegal) {
        (**self).reject_move(why);
    }

    fn close(&mut self, messages: &TurnRequest) -> Result<Vec<u8>> {
        (**self).close(messages)
    }
}
