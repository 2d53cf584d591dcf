//! What standings need of a record, small enough to keep for a million.

use super::BotId;
use crate::record::{Checksum, Usage};
use crate::sandbox::Level;

#[derive(Debug, Clone)]
pub struct MatchSummary {
    pub checksum: Checksum,
    pub sandbox: Level,
    pub seats: Vec<SeatSummary>,
}

/// One bot's part in a match.
#[derive(Debug, Clone)]
pub struct SeatSummary {
    pub bot: BotId,
    pub place: usize,
    pub score: f64,
    pub usage: Usage,
    pub peak_memory: u64,
}
