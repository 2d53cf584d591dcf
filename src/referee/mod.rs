//! One match: state, launch, parse, schema, legality, fallback, record.

mod arena;
mod judge;
pub mod own;
mod play;
mod stable;
#[cfg(test)]
mod tests;
mod venue;

pub use arena::Arena;
pub use judge::read_move;
pub use play::{Contestant, Event, Fixture, Question, now, take_turn};
pub use stable::{Stable, Stall};
pub use venue::Venue;
