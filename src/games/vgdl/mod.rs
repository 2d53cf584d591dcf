//! The game `vgdl`.

/// What `benches/vgdl.rs` measures.
pub mod bench {}

pub(super) fn register(_registry: &mut super::Registry) {}
