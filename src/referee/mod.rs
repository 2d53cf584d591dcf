//! One match: state, launch, parse, schema, legality, fallback, record.

mod advice;
mod contestant;
mod cores;
mod crash;
pub mod custom;
mod ending;
mod failure;
mod first_turn;
mod frame;
#[cfg(test)]
mod fuzz;
mod judge;
mod loaded;
mod play;
mod pool;
mod question;
mod seat_inputs;
mod setups;
pub mod simulator;
mod stack;
#[cfg(test)]
mod tests;
mod venue;

pub use contestant::{Answer, Contestant};
pub use failure::{LastMove, failed_after};
pub use first_turn::Admission;
pub use judge::{read_answer, read_move, take_turn};
pub use loaded::LoadedGame;
pub use play::{MatchToPlay, TurnEvent, now};
pub use pool::{SandboxPool, SeatedBot};
pub use question::Question;
pub use seat_inputs::{SeatInputs, TurnInput, TurnText};
pub use venue::Venue;
