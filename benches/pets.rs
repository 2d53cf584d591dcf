//! The speed of pets.

fn main() {}
