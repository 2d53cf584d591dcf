//! A fair, repeatable and sandboxed harness for bot programming contests.

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod bot;
mod bundle;
mod chance;
mod check;
mod cli;
mod clocks;
mod command;
mod compare;
mod debug;
mod disk;
mod doctor;
mod document;
mod error;
pub mod games;
mod input;
mod json;
mod limits;
mod marks;
mod message;
mod origin;
mod pack;
mod practice;
mod record;
mod referee;
mod report;
mod rerun;
mod sandbox;
mod season;
mod stats;
mod text;
mod tournament;
mod trial;
mod tune;
mod units;

pub use chance::{Rng, Seed};
pub use cli::main;
pub use error::{Error, ErrorKind, Result};
pub use limits::{Clock, LaunchPer, Limits};
pub use record::Record;
pub use referee::Venue;
pub use sandbox::Level;
pub use units::{Size, Time};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `benches/` needs from inside. It is no part of the public API, and changes without notice.
#[doc(hidden)]
pub mod bench {
    pub use crate::games::battleship::bench as battleship;
    pub use crate::games::pets::bench as pets;
    pub use crate::games::tactics::bench as tactics;
    pub use crate::games::vgdl::bench as vgdl;
    pub use crate::season::simulation as season;
    pub use crate::tournament::bench as runs;
    pub use crate::tournament::pairing::bench as pairing;
}
