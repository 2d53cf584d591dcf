//! The game `tactics`.

/// What `benches/tactics.rs` measures.
pub mod bench {}

pub(super) fn register(_registry: &mut super::Registry) {}
