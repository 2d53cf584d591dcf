//! Links debug builds for Linux at a fixed address.
//!
//! An unoptimised position-independent `botbout` has 200,000 relocations, which double the time
//! that it takes to start. The tests start it once for each sandbox and each turn of a starter bot.
//! Release builds stay position-independent.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_debug = std::env::var("PROFILE").is_ok_and(|profile| profile == "debug");
    let is_gnu_linux = std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    if is_debug && is_gnu_linux {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
