//! How far a bot has come in a stage, where its points do not show that.

use std::fmt;

use serde::{Serialize, Serializer};

use super::RoundName;

/// The status beside a bot's name in the standings. It is serialised as its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BotStatus {
    Champion,
    RunnerUp,
    Third,
    Fourth,
    /// Below second place in a final of more than two seats.
    Finalist,
    LostFinal,
    WonThirdPlaceSeries,
    LostThirdPlaceSeries,
    PlayingIn(RoundName),
    PlayingForThirdPlace,
    /// The bot advanced from this round, and its next series is not drawn yet.
    Through(RoundName),
    InLosersBracket,
    OutIn(RoundName),
    /// The bot did not qualify for the stage after this one.
    OutInStage(u32),
    Disqualified {
        ruling: usize,
    },
}

impl BotStatus {
    /// The status to show beside `rank`.
    ///
    /// A disqualification moves bots up, which could put "third" beside second place. A title that
    /// does not match the rank is replaced by the result that earned it.
    pub fn at_rank(self, rank: usize) -> Self {
        match self {
            Self::RunnerUp if rank != 2 => Self::LostFinal,
            Self::Third if rank != 3 => Self::WonThirdPlaceSeries,
            Self::Fourth if rank != 4 => Self::LostThirdPlaceSeries,
            _ => self,
        }
    }

    /// The text of a status, which is empty if there is none.
    pub fn text(status: Option<Self>) -> String {
        status.map(|status| status.to_string()).unwrap_or_default()
    }
}

impl fmt::Display for BotStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Champion => f.write_str("champion"),
            Self::RunnerUp => f.write_str("runner-up"),
            Self::Third => f.write_str("third"),
            Self::Fourth => f.write_str("fourth"),
            Self::Finalist => f.write_str("finalist"),
            Self::LostFinal => f.write_str("lost the final"),
            Self::WonThirdPlaceSeries => f.write_str("won the third-place series"),
            Self::LostThirdPlaceSeries => f.write_str("lost the third-place series"),
            Self::PlayingIn(round) => write!(f, "playing in {}", round.in_a_sentence()),
            Self::PlayingForThirdPlace => f.write_str("playing for third place"),
            Self::Through(round) => write!(f, "through {}", round.in_a_sentence()),
            Self::InLosersBracket => f.write_str("in the losers' bracket"),
            Self::OutIn(round) => write!(f, "out in {}", round.in_a_sentence()),
            Self::OutInStage(stage) => write!(f, "out in stage {stage}"),
            Self::Disqualified { ruling } => write!(f, "disqualified by ruling {ruling}"),
        }
    }
}

impl Serialize for BotStatus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
