//! The simulator: a process in which a bot can try moves under the real rules.

mod offer;
mod session;

pub use offer::{SIMULATOR_COMMAND, SimulatorOffer, open_offered};
pub use session::SimulatorSession;

#[cfg(test)]
mod tests;
