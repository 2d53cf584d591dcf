//! The criteria by which a stage ranks its bots.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::games::Better;
use crate::text;
use crate::tournament::tiebreak::Tiebreak;

/// Points, or something that separates bots with equal points. It is serialised as its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Criterion {
    Points,
    /// The points of a stage that ranks by score.
    MeanScore(Better),
    /// The points of a solo stage that ranks by relative score.
    RelativeScore,
    Tiebreak(Tiebreak),
    /// A bot's seed in a bracket.
    Seed,
    /// The sum of a bot's scores in a solo stage.
    Score(Better),
    /// The number of turns that a bot needed in a solo stage.
    Turns,
}

impl Criterion {
    /// The name in tables, CSV and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Points | Self::MeanScore(_) | Self::RelativeScore => "points",
            Self::Tiebreak(tiebreak) => tiebreak.name(),
            Self::Seed => "seed",
            Self::Score(_) => "score",
            Self::Turns => "turns",
        }
    }

    /// A value of this criterion as text.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::MeanScore(_) => text::score(value),
            _ => text::number(value),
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
