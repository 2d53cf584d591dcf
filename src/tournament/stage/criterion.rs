//! The criteria by which a stage ranks its bots.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::tournament::tiebreak::Tiebreak;

/// Points, or something that separates bots with equal points. It is serialised as its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Criterion {
    Points,
    Tiebreak(Tiebreak),
    /// A bot's seed in a bracket.
    Seed,
    /// The sum of a bot's scores in a solo stage.
    Score,
    /// The number of turns that a bot needed in a solo stage.
    Turns,
}

impl Criterion {
    /// The name in tables, CSV and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Tiebreak(tiebreak) => tiebreak.name(),
            Self::Seed => "seed",
            Self::Score => "score",
            Self::Turns => "turns",
        }
    }

    /// Whether the criterion is purely random in stage number `stage`. The first stage is seeded
    /// at random.
    pub fn is_random_in(self, stage: u32) -> bool {
        match self {
            Self::Tiebreak(Tiebreak::Lot) => true,
            Self::Seed => stage == 1,
            _ => false,
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Criterion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
