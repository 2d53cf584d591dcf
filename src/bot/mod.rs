//! Bots: from what a contestant handed in to a frozen folder that can be launched.
//!
//! `submission` reads one from its `folder`, `archive` or `export`, taking what `listing` chooses by `kinds`.
//! `recipe` finds its entry point, `intake` compiles and tries it,
//! `frozen` stores the result, and `launch` turns that into a program for the sandbox.

mod archive;
mod build;
mod export;
mod files;
mod folder;
mod frozen;
mod intake;
mod kinds;
mod kit;
mod launch;
mod listing;
mod recipe;
mod runtime;
mod source;
mod submission;
mod words;

pub use export::{Export, Student, Upload};
pub use files::{Files, is_litter};
pub use frozen::{Bot, Manifest};
pub use intake::Intake;
pub use kinds::is_paperwork;
pub use kit::Kit;
pub use launch::{Host, STARTER_COMMAND};
pub use recipe::Language;
pub use runtime::Runtimes;
pub use source::{Entry, STARTER_PREFIX, Source, spelt_path};
pub use words::Words;
