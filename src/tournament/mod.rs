//! Tournaments: the file, the run folder, who plays whom, standings and rulings.
//!
//! A run folder holds facts: settings, pairings, records and rulings. The `ledger` works out all else from them,
//! including what is due next, so playing, resuming and judging are one and the same calculation.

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
pub mod ruling;
pub mod run;
pub mod runner;
pub mod slurm;
pub mod stage;
pub mod standings;
mod summary;
pub mod tiebreak;
pub mod unsettled;

pub use id::{BotId, MatchId, RoundId};
pub use stage::Stage;

/// The most bots in one tournament.
pub const MOST_BOTS: usize = 2000;
/// The most matches in one tournament.
pub const MOST_MATCHES: usize = 1_000_000;
