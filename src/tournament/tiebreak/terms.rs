//! Breaks a tie-break's value down into terms, for someone who disputes it.

use super::{Tiebreak, total};

/// How one bot's value in one tie-break was calculated.
#[derive(Debug, Clone, PartialEq)]
pub struct TiebreakExplanation {
    /// Which tie-break.
    pub tiebreak: Tiebreak,
    /// The sum of the terms that are not cut. For wins, faults and the random tie-break, it is the
    /// number on the card.
    pub value: f64,
    /// The terms, by round.
    pub terms: Vec<TiebreakTerm>,
    /// The other bots that were still tied with this one when the tie-break was applied.
    pub level_with: Vec<usize>,
}

/// What one opponent in one round adds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TiebreakTerm {
    /// The index of the round on the card, from 0.
    pub round: usize,
    /// The opponent, or the scheduled one in a forfeit. A bye has none.
    pub opponent: Option<usize>,
    /// The opponent's score or the dummy's. In head-to-head, the points scored against the
    /// opponent.
    pub score: f64,
    /// Where `score` comes from.
    pub basis: TermBasis,
    /// In Sonneborn-Berger, the points scored against the opponent, by which `score` is multiplied.
    pub times: Option<f64>,
    /// How many terms this one is averaged with, itself included: the opponents at its table, or in
    /// head-to-head the series against this opponent.
    pub shared_by: usize,
    /// Whether it is left out of the sum.
    pub cut: bool,
}

impl TiebreakTerm {
    /// What it adds unless it is cut.
    pub fn value(&self) -> f64 {
        self.score * self.times.unwrap_or(1.0) / self.shared_by as f64
    }
}

/// The sum of the terms that count.
pub(super) fn sum(terms: &[TiebreakTerm]) -> f64 {
    total(
        terms
            .iter()
            .filter(|term| !term.cut)
            .map(TiebreakTerm::value),
    )
}

/// Where a term's score comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TermBasis {
    /// The opponent's points.
    Points,
    /// The opponent's points, with the rounds after it left counted as draws.
    Adjusted {
        /// Its points in the standings.
        points: f64,
    },
    /// The round was not played, so the opponent is a dummy with the bot's own points, up to a cap.
    Dummy {
        /// The bot's own points.
        own: f64,
        /// The most that the dummy may have.
        cap: DummyCap,
    },
    /// The points scored against a bot that is tied with this one.
    Taken,
}

/// The most that a dummy opponent may score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DummyCap {
    /// After a forfeit: the adjusted score of the scheduled opponent.
    ScheduledOpponent(f64),
    /// After a bye or an absence: a draw in every round so far.
    AllDraws(f64),
}
