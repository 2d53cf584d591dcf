//! A fair, repeatable and sandboxed harness for bot programming contests.

mod chance;
mod cli;
mod error;
pub mod games;
mod stats;
mod text;
mod tournament;
mod units;

pub use chance::{Rng, Seed};
pub use cli::main;
pub use error::{Error, ErrorKind, Result};
pub use units::{Size, Time};

/// What `benches/` needs from inside. It is no part of the public API, and changes without notice.
#[doc(hidden)]
pub mod bench {
    pub use crate::games::pets::bench as pets;
    pub use crate::games::tactics::bench as tactics;
    pub use crate::games::vgdl::bench as vgdl;
    pub use crate::tournament::pairing::bench as pairing;
}
