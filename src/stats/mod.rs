//! Statistics: numbers in, numbers out. Nothing here knows a bot.

pub mod elo;
pub mod equilibrium;
pub mod field;
pub mod ratings;
pub mod sprt;
pub mod spsa;
