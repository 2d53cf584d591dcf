//! The simulator: a process that answers a bot's questions about what would happen, from the real rules.

mod offer;
mod session;

pub use offer::{Offer, SIMULATOR_COMMAND, open_offered};
pub use session::Session;

#[cfg(test)]
mod tests;
