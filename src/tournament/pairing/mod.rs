//! Decides which bots meet. A bot is an index into the field, and the same input gives the same
//! draw on every machine.

pub mod double_elimination;
#[cfg(test)]
mod golden;
pub mod knockout;
pub mod ladder;
pub mod round_robin;
pub mod swiss;

use std::ops::RangeInclusive;

/// The version of the pairing algorithms. Increase it when the same results would give a different
/// draw, or a different order of the bots that qualify for a stage.
///
/// A run stores this version, and `verify` draws the run's rounds again, so every released version
/// must be kept. Version 2 differs from version 1 only in a ladder's draw.
pub const VERSION: u32 = 2;

/// The pairings of one round.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RoundDraw {
    /// The bots of each series, in the seat order of its first match.
    pub tables: Vec<Vec<usize>>,
    /// The bots that sit out, in ascending order.
    pub byes: Vec<usize>,
}

impl RoundDraw {
    /// The round in which `tables` play and the rest of the field sits out.
    fn of(field: usize, tables: Vec<Vec<usize>>) -> Self {
        let mut seated = vec![false; field];
        for &bot in tables.iter().flatten() {
            seated[bot] = true;
        }
        Self {
            tables,
            byes: (0..field).filter(|&bot| !seated[bot]).collect(),
        }
    }
}

/// The sizes that a table may have.
#[derive(Debug, Clone, Copy)]
struct TableSize {
    fewest: usize,
    wanted: usize,
}

impl TableSize {
    /// A table of one is allowed only in a single-player game. In any other game the bot would have
    /// no opponent.
    fn new(seats: &RangeInclusive<usize>) -> Self {
        let wanted = (*seats.end()).max(1);
        Self {
            fewest: (*seats.start()).max(2).min(wanted),
            wanted,
        }
    }
}

/// The items that `benches/pairing.rs` measures.
pub mod bench {
    pub use super::{RoundDraw, round_robin, swiss};
    pub use crate::stats::{elo, ratings, sprt};
    pub use crate::tournament::tiebreak;
}
