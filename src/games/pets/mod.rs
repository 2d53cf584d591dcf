//! The game `pets`.

/// What `benches/pets.rs` measures.
pub mod bench {}

pub(super) fn register(_registry: &mut super::Registry) {}
