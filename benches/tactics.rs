//! The speed of tactics.

fn main() {}
