//! The speed of site.

fn main() {}
