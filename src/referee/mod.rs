//! One match: state, launch, parse, schema, legality, fallback, record.

mod crash;
mod failure;
mod first_turn;
#[cfg(test)]
mod fuzz;
mod judge;
mod loaded;
pub mod own;
mod play;
mod pool;
mod question;
pub mod simulator;
#[cfg(test)]
mod tests;
mod venue;

pub use failure::{LastMove, failed_after};
pub use first_turn::Admission;
pub use judge::{read_answer, read_move};
pub use loaded::LoadedGame;
pub use play::{Answer, Contestant, Event, MatchToPlay, now, take_turn};
pub use pool::{SandboxPool, SeatedBot};
pub use question::Question;
pub use venue::Venue;
