//! Why a seat forfeited a match.

use super::Usage;
use crate::limits::Limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ForfeitCause {
    /// The seat reached `max_faults`.
    TooManyFaults,
    /// The game's rules declared the forfeit.
    Rules,
}

impl ForfeitCause {
    /// The cause as it reads after "forfeited".
    pub fn words(self) -> &'static str {
        match self {
            Self::TooManyFaults => "with too many faults",
            Self::Rules => "under the game's rules",
        }
    }
}

impl Usage {
    /// Why the seat forfeited a match that was played under `limits`, if it did.
    pub fn forfeit_cause(&self, limits: &Limits) -> Option<ForfeitCause> {
        let is_at_limit = |most: usize| self.fault_count() >= most as u64;
        if !self.forfeited {
            None
        } else if limits.max_faults.is_some_and(is_at_limit) {
            Some(ForfeitCause::TooManyFaults)
        } else {
            Some(ForfeitCause::Rules)
        }
    }
}
