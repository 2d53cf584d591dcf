//! Computes each team's mark from a finished run and a `[marks]` table, and fills the marks into a
//! course site's gradebook.

mod aliases;
mod gradebook;
mod names;
mod roster;
mod sheet;
mod working;

pub use aliases::AliasRoster;
pub use gradebook::{FilledGradebook, Gradebook};
pub use roster::Roster;
pub use working::{Marks, TeamMark};
