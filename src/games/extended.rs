//! What a rules program can do beyond [`Match`](super::Match): text, clocks, and seats that move at once.

use serde_json::Value;

use super::Illegal;
use crate::chance::Rng;
use crate::clocks::Clocks;
use crate::error::Result;
use crate::message::Message;

/// It is no part of the public API.
pub trait Extended {
    /// Gives it the clocks before the first turn.
    fn begin(&self, clocks: &Clocks);

    /// Tells it how the move that is played next came about, and the clocks as they then stand.
    fn report(&self, clocks: &Clocks, fault: Option<String>);

    /// What the seat that is due is sent in place of a JSON state, in a game of text.
    fn messages(&self) -> Result<Option<Vec<Message>>>;

    /// The move that the replies to those messages mean.
    fn read(&self, replies: Vec<String>) -> Result<Result<Value, Illegal>>;

    /// Whether some of the seats that move at once have moved, and others have not.
    fn is_mid_tick(&self) -> bool;

    /// Draws anew all that the seat which is due may not know, if the rules offer that. It spoils the match.
    fn disguise(&self, rng: &mut Rng) -> Result<bool>;
}
