//! Stages in which the loser of a series goes out, or down: their rounds, and what those are called.

use std::fmt;

use super::StageResults;

/// What a format with a bracket has to tell besides.
pub trait Elimination {
    /// How many single matches a level series gets before the higher seed goes on.
    fn extra_matches(&self) -> usize;

    /// How many go on from a table of `size`, in a round of so many `tables`.
    fn going_on(&self, size: usize, tables: usize) -> usize;

    /// Every round of a stage that has begun, drawn or not.
    fn outline(&self, so_far: &StageResults<'_>) -> Vec<BracketRound>;
}

#[derive(Debug, Clone)]
pub struct BracketRound {
    pub name: RoundName,
    /// From the top of the bracket down: whether each place has a series, as it may not where there were byes.
    pub slots: Vec<bool>,
}

/// Numbers count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoundName {
    Numbered(usize),
    QuarterFinals,
    SemiFinals,
    Final,
    /// One series beside the final.
    ThirdPlace,
}

impl RoundName {
    /// As it follows "in": "round 2", "the final".
    pub fn in_a_sentence(self) -> String {
        match self {
            Self::Numbered(_) => self.to_string(),
            _ => format!("the {self}"),
        }
    }
}

impl fmt::Display for RoundName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered(number) => write!(f, "round {number}"),
            Self::QuarterFinals => f.write_str("quarter-finals"),
            Self::SemiFinals => f.write_str("semi-finals"),
            Self::Final => f.write_str("final"),
            Self::ThirdPlace => f.write_str("third place"),
        }
    }
}
