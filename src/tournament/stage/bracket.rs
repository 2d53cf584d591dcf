//! Brackets, in which the loser of a series is eliminated or drops down: their rounds, and the
//! rounds' names.

use std::fmt;

use serde::Serialize;

use super::StageResults;

/// What a format with a bracket provides in addition.
pub trait Elimination {
    /// How many extra matches a tied series gets before the higher seed advances.
    fn extra_matches(&self) -> usize;

    /// How many bots advance from a table of `size`, in a round with this many `tables`.
    fn advancing(&self, size: usize, tables: usize) -> usize;

    /// Every round of a stage that has begun, drawn or not.
    fn outline(&self, so_far: &StageResults<'_>) -> Vec<BracketRound>;
}

#[derive(Debug, Clone)]
pub struct BracketRound {
    pub name: RoundName,
    /// Whether each slot has a series, from the top of the bracket down. Earlier byes can leave a
    /// slot empty.
    pub slots: Vec<bool>,
}

/// The part of a bracket that a round is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BracketSide {
    /// The only side of a single-elimination bracket.
    Whole,
    Winners,
    Losers,
    /// Where the two sides meet.
    Finals,
}

/// The name of a round. Numbers count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoundName {
    Numbered(usize),
    /// A round within a season's practice round.
    Step(usize),
    QuarterFinals,
    SemiFinals,
    Final,
    /// The series for third place, in the same round as the final.
    ThirdPlace,
    Winners(usize),
    WinnersFinal,
    Losers(usize),
    LosersFinal,
    GrandFinal,
    /// Played only if the grand final was its loser's first defeat.
    Reset,
}

impl RoundName {
    pub fn side(self) -> BracketSide {
        match self {
            Self::Numbered(_)
            | Self::Step(_)
            | Self::QuarterFinals
            | Self::SemiFinals
            | Self::Final
            | Self::ThirdPlace => BracketSide::Whole,
            Self::Winners(_) | Self::WinnersFinal => BracketSide::Winners,
            Self::Losers(_) | Self::LosersFinal => BracketSide::Losers,
            Self::GrandFinal | Self::Reset => BracketSide::Finals,
        }
    }

    /// The name as it reads after "in": "round 2" or "the final".
    pub fn in_a_sentence(self) -> String {
        match self {
            Self::Numbered(_) | Self::Step(_) | Self::Winners(_) | Self::Losers(_) => {
                self.to_string()
            }
            _ => format!("the {self}"),
        }
    }
}

impl fmt::Display for RoundName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered(number) => write!(f, "round {number}"),
            Self::Step(number) => write!(f, "step {number}"),
            Self::QuarterFinals => f.write_str("quarter-finals"),
            Self::SemiFinals => f.write_str("semi-finals"),
            Self::Final => f.write_str("final"),
            Self::ThirdPlace => f.write_str("third place"),
            Self::Winners(number) => write!(f, "winners' round {number}"),
            Self::WinnersFinal => f.write_str("winners' final"),
            Self::Losers(number) => write!(f, "losers' round {number}"),
            Self::LosersFinal => f.write_str("losers' final"),
            Self::GrandFinal => f.write_str("grand final"),
            Self::Reset => f.write_str("grand final reset"),
        }
    }
}
