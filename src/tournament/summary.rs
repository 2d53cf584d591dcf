//! The part of a record that standings need. It is small enough to keep a million in memory.

use super::BotId;
use crate::record::{Checksum, Usage};
use crate::sandbox::Level;

#[derive(Debug, Clone)]
pub struct MatchSummary {
    pub checksum: Checksum,
    pub sandbox: Level,
    pub seats: Vec<SeatSummary>,
}

/// One bot's result and resource usage in a match.
#[derive(Debug, Clone)]
pub struct SeatSummary {
    pub bot: BotId,
    pub place: usize,
    pub score: f64,
    pub usage: Usage,
    pub peak_memory: u64,
}
