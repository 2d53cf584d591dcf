//! Bots: from what a contestant handed in to a frozen folder that can be launched.
//!
//! `submission` reads one from its `folder`, `archive`, `export` or `git` commit, taking what `listing` chooses by `kinds`.
//! `shortlist` and `choice` find its entry point, `intake` builds it, `frozen` stores the result, and `runner` turns that
//! into a program for the sandbox. What they know of a language comes from its `toolchain`, and of this machine's
//! programs from `runtime`.

mod archive;
mod build;
mod choice;
mod directions;
mod export;
mod files;
mod folder;
mod frozen;
mod git;
mod intake;
mod kinds;
mod kit;
mod lfs;
mod listing;
mod memo;
mod names;
mod own_work;
mod owner;
mod quota;
mod recipe;
mod runner;
mod runtime;
mod shortlist;
mod source;
mod submission;
mod toolchain;
mod typed;
mod unbuildable;
mod vouch;
mod words;

pub use archive::within;
pub use choice::FirstTurn;
pub use directions::BOT_TOML;
pub use export::{Export, Upload};
pub use files::{Files, is_litter};
pub use frozen::{Bot, Manifest};
pub use git::Revision;
pub use intake::Intake;
pub use kinds::is_paperwork;
pub use kit::Kit;
pub use own_work::{OwnWork, source_extension};
pub use owner::{
    CanvasOwner, CourseSite, MoodleOwner, Owner, OwnerId, ParticipantId, Student, StudentId,
    UserId, private_file_name,
};
pub use quota::Quota;
pub use runner::BotRunner;
pub use runtime::{Installed, Replacements, Runtimes};
pub use source::{Entry, STARTER_PREFIX, Source, spelt_path};
pub use toolchain::{Language, STARTER_COMMAND, Sample, samples};
pub use typed::Typed;
pub use words::Words;
