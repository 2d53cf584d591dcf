//! Bots: from what a contestant handed in to a frozen folder that can be launched.
//!
//! `files` and `archive` read a submission, `recipe` finds its entry point, `intake` compiles and tries it,
//! `frozen` stores the result, and `launch` turns that into a program for the sandbox.

mod archive;
mod build;
mod files;
mod frozen;
mod intake;
mod kit;
mod launch;
mod recipe;
mod runtime;
mod source;
mod words;

pub use files::{Files, is_litter};
pub use frozen::{Bot, Manifest};
pub use intake::Intake;
pub use kit::Kit;
pub use launch::{Host, STARTER_COMMAND};
pub use recipe::Language;
pub use runtime::Runtimes;
pub use source::{Entry, STARTER_PREFIX, Source};
pub use words::Words;
