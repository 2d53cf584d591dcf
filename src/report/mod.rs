//! Presents results as tables, CSV and a site. It reads runs and records, and never decides a
//! result.

pub mod aliases;
pub mod analysis;
pub mod ladder;
pub mod marks;
mod prose;
pub mod site;
pub mod sources;
pub mod standings;
mod table;
pub mod turns;

pub use table::{Cell, Style, Table};
