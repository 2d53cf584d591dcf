//! Decides whether a table's ranks mean anything, and so whether pages show them.

use crate::tournament::standings::Standings;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    /// The table is a practice round's. Only the season's ladder ranks its teams.
    OnLadder,
    NotBegun,
    Provisional,
    Settled,
}

impl Ranking {
    pub fn of(standings: &Standings, is_practice: bool) -> Self {
        if is_practice {
            Self::OnLadder
        } else if !standings.has_begun {
            Self::NotBegun
        } else if standings.complete {
            Self::Settled
        } else {
            Self::Provisional
        }
    }

    pub fn is_shown(self) -> bool {
        matches!(self, Self::Provisional | Self::Settled)
    }

    /// What follows a rank in `standings`, such as "of 8 so far". `None` if no rank is shown.
    pub fn out_of(self, standings: &Standings) -> Option<String> {
        let bots = standings.standings.len();
        match self {
            Self::OnLadder | Self::NotBegun => None,
            Self::Provisional => Some(format!("of {bots} so far")),
            Self::Settled => Some(format!("of {bots}")),
        }
    }
}
