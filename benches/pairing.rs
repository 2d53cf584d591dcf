//! The speed of pairing.

fn main() {}
