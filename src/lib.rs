//! A fair, repeatable and sandboxed harness for bot programming contests.

mod chance;
mod error;
pub mod games;
mod text;
mod units;

pub use chance::{Rng, Seed};
pub use error::{Error, ErrorKind, Result};
pub use units::{Size, Time};
