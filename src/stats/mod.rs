//! Statistics on plain numbers. This module knows nothing about bots.

pub mod elo;
pub mod equilibrium;
pub mod field;
pub mod ratings;
pub mod sprt;
pub mod spsa;
