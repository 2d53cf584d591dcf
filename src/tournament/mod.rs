//! Tournaments.

pub mod pairing;
pub mod tiebreak;
