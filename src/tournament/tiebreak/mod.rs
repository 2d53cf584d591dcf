//! Tie-breaks order bots with equal points. They follow FIDE's regulations of March 2026.

mod card;
mod head_to_head;
mod opposition;
mod ranking;
mod terms;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use card::{CardRound, Opponent, PairingSystem, ResultCard, StageCards};
pub use ranking::{Placing, explain, rank};
pub use terms::{DummyCap, TermBasis, TiebreakExplanation, TiebreakTerm};

/// One way to separate tied bots.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tiebreak {
    /// Points scored against the other tied bots.
    HeadToHead,
    /// The sum of the opponents' scores.
    Buchholz,
    /// Buchholz without its least significant round.
    #[serde(
        rename = "buchholz-cut-1",
        alias = "buchholz-cut",
        alias = "buchholz-cut1"
    )]
    BuchholzCut1,
    /// The sum of each opponent's score times the points scored against it.
    SonnebornBerger,
    /// The most matches won.
    #[serde(alias = "wins")]
    MatchWins,
    /// The fewest faults.
    FewestFaults,
    /// The random tie-break: the lowest number ranks first.
    Lot,
}

impl Tiebreak {
    /// Every tie-break.
    pub const ALL: [Self; 7] = [
        Self::HeadToHead,
        Self::Buchholz,
        Self::BuchholzCut1,
        Self::SonnebornBerger,
        Self::MatchWins,
        Self::FewestFaults,
        Self::Lot,
    ];

    /// Its name in a tournament file.
    pub fn name(self) -> &'static str {
        match self {
            Self::HeadToHead => "head-to-head",
            Self::Buchholz => "buchholz",
            Self::BuchholzCut1 => "buchholz-cut-1",
            Self::SonnebornBerger => "sonneborn-berger",
            Self::MatchWins => "match-wins",
            Self::FewestFaults => "fewest-faults",
            Self::Lot => "lot",
        }
    }
}

impl fmt::Display for Tiebreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Whether `a` exceeds `b` by more than a rounding error. Sums of thirds differ in their last bits.
fn exceeds(a: f64, b: f64) -> bool {
    const ABSOLUTE_TOLERANCE: f64 = 1e-9;
    const RELATIVE_TOLERANCE: f64 = 1e-12;
    a - b > ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * a.abs()
}

/// The bots of `valued` in groups of equal value, highest first.
fn tied_groups(mut valued: Vec<(usize, f64)>) -> Vec<Vec<usize>> {
    valued.sort_by(|a, b| b.1.total_cmp(&a.1));
    valued
        .chunk_by(|a, b| !exceeds(a.1, b.1))
        .map(|group| group.iter().map(|&(bot, _)| bot).collect())
        .collect()
}

/// A sum that is 0 when empty. The standard library's is -0, which prints with its sign.
fn total(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |sum, value| sum + value)
}
