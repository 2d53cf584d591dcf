//! The results site.

use crate::error::{Error, Result};
use crate::games::Game;
use crate::record::Record;

/// What `benches/site.rs` measures.
pub mod bench {}

/// One match as a page that stands alone.
pub fn single_page(_record: &Record, _game: &dyn Game, _with_output: bool) -> Result<Vec<u8>> {
    Err(Error::input("this build has no site"))
}
