//! The results site.

mod assets;
mod film;
mod scenes;
mod single;

pub use single::single_page;

use crate::error::{Error, Result};

/// What `benches/site.rs` measures.
pub mod bench {}

fn html(page: &impl askama::Template) -> Result<Vec<u8>> {
    page.render().map(String::into_bytes).map_err(|error| Error::host(format!("cannot write a page: {error}")))
}
