//! Statistics on plain numbers. This module knows nothing about bots.

pub mod adjusted;
pub mod elo;
pub mod equilibrium;
pub mod field;
pub mod lead;
pub mod mean;
pub mod ratings;
pub mod sprt;
pub mod spsa;
