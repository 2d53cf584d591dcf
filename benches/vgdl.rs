//! The speed of vgdl.

fn main() {}
