//! Who meets whom.

/// What `benches/pairing.rs` measures.
pub mod bench {}
