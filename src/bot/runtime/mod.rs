//! Finding interpreters and compilers: those that `[runtimes]` names, or else the default ones.
//!
//! The user's own settings are trusted. A submission or a run folder may come from a stranger, so
//! it can only choose among installed software.

pub mod grants;
pub mod installation;
pub mod installed;
pub mod replacements;
pub mod search;
pub mod settings;
pub mod tool;
pub mod tools;
pub mod trust;
