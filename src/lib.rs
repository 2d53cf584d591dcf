//! A fair, repeatable and sandboxed harness for bot programming contests.

mod bot;
mod chance;
mod cli;
mod command;
mod doctor;
mod document;
mod error;
pub mod games;
mod json;
mod practice;
mod record;
mod referee;
mod report;
mod sandbox;
mod stats;
mod text;
mod tournament;
mod units;

pub use chance::{Rng, Seed};
pub use cli::main;
pub use error::{Error, ErrorKind, Result};
pub use record::Record;
pub use referee::Venue;
pub use sandbox::{Clock, Level, Limits};
pub use units::{Size, Time};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn host_name() -> String {
    nix::unistd::gethostname().unwrap_or_default().to_string_lossy().into()
}

/// The cores that this process may use.
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The system and processor that this binary is for.
fn platform() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

/// What `benches/` needs from inside. It is no part of the public API, and changes without notice.
#[doc(hidden)]
pub mod bench {
    pub use crate::games::battleship::bench as battleship;
    pub use crate::games::pets::bench as pets;
    pub use crate::games::tactics::bench as tactics;
    pub use crate::games::vgdl::bench as vgdl;
    pub use crate::tournament::bench as runs;
    pub use crate::tournament::pairing::bench as pairing;
}
