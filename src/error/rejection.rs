//! The public summary of why an entry cannot play.
//!
//! The full reason can quote the entry's source, its output or the rules' output, so it is private.
//! A summary holds no text of its own, and so cannot leak any.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    UnreadableFiles,
    TooLarge,
    MissingRevision,
    LfsPointer,
    InvalidBotToml,
    NoProgram,
    UnknownEntryPoint,
    AmbiguousEntryPoint,
    UnsupportedLanguage,
    MissingRuntime,
    MissingPackages,
    BuildFailed,
    CannotStart,
    TrialFailed,
    RulesFailedInTrial,
    /// The team has an alias, so even the summary is left out.
    Withheld,
}

/// How the reasons begin in runs from before 0.3.0, which store no [`Rejection`]. This is the text
/// of those releases, and does not follow changes to the messages.
const STORED_OPENINGS: &[(&str, Rejection)] = &[
    ("cannot read ", Rejection::UnreadableFiles),
    ("the archive ", Rejection::UnreadableFiles),
    ("git cannot read", Rejection::UnreadableFiles),
    ("its repository lacks", Rejection::UnreadableFiles),
    ("it holds more than", Rejection::TooLarge),
    ("it lists more than", Rejection::TooLarge),
    ("its repository has no", Rejection::MissingRevision),
    ("bot.toml: ", Rejection::InvalidBotToml),
    ("it has several of bot.toml", Rejection::InvalidBotToml),
    ("no program was found", Rejection::NoProgram),
    ("unknown entry point", Rejection::UnknownEntryPoint),
    (
        "its entry point is ambiguous",
        Rejection::AmbiguousEntryPoint,
    ),
    ("it is written in", Rejection::UnsupportedLanguage),
    ("this machine has no", Rejection::MissingRuntime),
    ("it depends on", Rejection::MissingPackages),
    ("it does not compile", Rejection::BuildFailed),
    ("it has a syntax error", Rejection::BuildFailed),
    ("its build makes no", Rejection::BuildFailed),
    ("it cannot be started", Rejection::CannotStart),
    ("it fails its trial", Rejection::TrialFailed),
    ("the game's rules failed", Rejection::RulesFailedInTrial),
];

impl Rejection {
    /// Classifies a reason that was stored without its rejection.
    pub fn of_stored_reason(reason: &str) -> Option<Self> {
        STORED_OPENINGS
            .iter()
            .find(|(opening, _)| reason.starts_with(opening))
            .map(|&(_, rejection)| rejection)
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::UnreadableFiles => "its files cannot be read",
            Self::TooLarge => "it exceeds the limit on a submission's size or number of files",
            Self::MissingRevision => "its repository has no bot at the required revision",
            Self::LfsPointer => "it has a Git LFS pointer instead of a file that it needs",
            Self::InvalidBotToml => "its bot.toml is not valid",
            Self::NoProgram => "no program was found",
            Self::UnknownEntryPoint => "the entry point that it names cannot be used",
            Self::AmbiguousEntryPoint => "its entry point is ambiguous",
            Self::UnsupportedLanguage => "it is written in a language that Botbout cannot build",
            Self::MissingRuntime => "it needs a compiler or runtime that is not installed",
            Self::MissingPackages => "it depends on packages that are not installed",
            Self::BuildFailed => "its build or syntax check failed",
            Self::CannotStart => "it cannot be started",
            Self::TrialFailed => "it failed a trial match",
            Self::RulesFailedInTrial => "the game's rules failed in its trial match",
            Self::Withheld => "the reason is in the team's own feedback",
        }
    }
}
