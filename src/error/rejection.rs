//! The public summary of why an entry cannot play.
//!
//! The full reason can quote the entry's source, its output or the rules' output, so it is private.
//! A summary holds no text of its own, and so cannot leak any.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    UnreadableFiles,
    NoProgram,
    AmbiguousEntryPoint,
    UnsupportedLanguage,
    BuildFailed,
    CannotStart,
    TrialFailed,
    RulesFailedInTrial,
    /// The team has an alias, so even the summary is left out.
    Withheld,
}

impl Rejection {
    pub fn summary(self) -> &'static str {
        match self {
            Self::UnreadableFiles => "its files cannot be read",
            Self::NoProgram => "no program was found",
            Self::AmbiguousEntryPoint => "its entry point is ambiguous",
            Self::UnsupportedLanguage => "it is written in a language that Botbout cannot build",
            Self::BuildFailed => "its build or syntax check failed",
            Self::CannotStart => "it cannot be started",
            Self::TrialFailed => "it fails its trial",
            Self::RulesFailedInTrial => "the game's rules failed in its trial",
            Self::Withheld => "the reason is in the team's own feedback",
        }
    }
}
