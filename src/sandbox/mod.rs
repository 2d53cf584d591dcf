//! Runs one program under limits. It knows no game and no language, and holds all of the crate's `unsafe`.
//!
//! The referee's side is [`Launcher`] and [`Sandbox`]. Each sandbox is a small single-threaded copy of this
//! binary, the `helper`, which sets up isolation once, starts the program for each turn, and clears up.

#![allow(unsafe_code)]

mod connection;
mod helper;
pub mod interrupt;
mod launcher;
pub mod machine;
mod program;
mod retry;
mod rlimits;
mod spares;
mod wire;
mod workspace;

pub use helper::main as helper_main;
pub use launcher::{HELPER_COMMAND, Launcher, Level, TRIAL_COMMAND};
pub use program::{Ask, Ending, Launch, Mode, Program, SEED_VARIABLE, Spent, Step, system_paths};
pub use retry::{Sandbox, TRIES};
pub use rlimits::Rlimits;
pub use workspace::has_room;
