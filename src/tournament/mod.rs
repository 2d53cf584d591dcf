//! Tournaments: the tournament file, the run folder, pairing, standings and rulings.
//!
//! A run folder stores only facts: settings, pairings, records and rulings. The `ledger` derives
//! everything else from them, including what is due next. Playing, resuming and judging therefore
//! all use the same calculation.

pub mod audit;
pub mod bench;
pub mod config;
mod digest;
pub mod enrol;
mod formats;
mod id;
pub mod judgement;
pub mod ledger;
pub mod mask;
mod observed;
pub mod pairing;
pub mod plan;
pub mod redact;
mod resume;
pub mod ruling;
pub mod run;
pub mod runner;
mod setting_changes;
pub mod slurm;
pub mod stage;
pub mod standings;
pub mod summary;
pub mod tiebreak;
pub mod unsettled;

pub use id::{BotId, MatchId, RoundId};
pub use stage::Stage;

/// The most bots in one tournament.
pub const MAX_BOTS: usize = 2000;
/// The most matches in one tournament.
pub const MAX_MATCHES: usize = 1_000_000;
