//! Bots: from a contestant's submission to a frozen folder that can be launched.
//!
//! Each module uses only those listed before it, which `tests/layers.rs` checks:
//!
//! 1. `files` holds a submission in memory. `container` reads one from a folder, archive or commit.
//! 2. `cache` and `memo` store results. `runtime` finds this machine's interpreters and compilers.
//! 3. `runner` runs tools in the sandbox, and `build` runs compilers. `frozen` is a finished bot.
//! 4. `toolchain` describes each language, and `launch` uses that to start a frozen bot.
//!    `source_facts` reads a frozen bot's source for evidence about its faults, and `debugging`
//!    has what a debugger needs.
//! 5. `submission` is a bot as a user names it. `export` splits up a course site's download.
//! 6. `intake` finds a submission's entry point, builds it and freezes the result.
//! 7. `packages` checks a game's Python packages, and `driver` starts a bot through a game's driver.

mod build;
mod cache;
mod container;
mod debugging;
mod driver;
mod export;
mod files;
mod frozen;
mod intake;
mod launch;
mod memo;
mod packages;
mod runner;
mod runtime;
mod source_facts;
mod submission;
mod toolchain;

pub use driver::Driver;
pub use export::Export;
pub use export::owner::{
    CanvasOwner, CourseSite, MoodleOwner, Owner, OwnerId, ParticipantId, Student, StudentId,
    UserId, private_file_name,
};
pub use export::upload::Upload;
pub use files::Files;
pub use files::kinds::{BOT_TOML, is_litter, is_paperwork};
pub use files::paths::within;
pub use files::quota::Quota;
pub use frozen::{Bot, Language};
pub use intake::Intake;
pub use intake::choice::FirstTurn;
pub use packages::Requirement;
pub use runner::BotRunner;
pub use runtime::installed::{InstalledRuntimes, PackageVersions};
pub use runtime::replacements::Replacements;
pub use runtime::settings::Runtimes;
pub use runtime::tools::require_runtime_name;
pub use source_facts::{SourceFacts, is_kit_file, mentions_core};
pub use submission::argument::BotArgument;
pub use submission::kit::Kit;
pub use submission::own_work::{OwnWork, source_extension};
pub use submission::patterns::SubmissionPatterns;
pub use submission::revision::Revision;
pub use submission::source::{BotSource, Entry, STARTER_PREFIX, spelt_path};
pub use submission::words::Words;
pub use toolchain::interface::SampleBot;
pub use toolchain::python::STANDARD_MODULES;
pub use toolchain::{native::STARTER_COMMAND, samples};
