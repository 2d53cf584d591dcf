//! Lists the adapters' files for embedding, and chooses how to link.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const ADAPTERS: &str = "games/adapters";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    link_debug_builds_at_a_fixed_address();
    list_adapter_files()
}

/// Writes an expression with the path and the content of each file.
#[expect(
    clippy::disallowed_methods,
    reason = "Cargo gives this script its own output folder"
)]
fn list_adapter_files() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ADAPTERS}");
    let top = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(ADAPTERS);
    let mut files = files_in(&top)?;
    files.sort();

    let mut entries = String::new();
    for file in files {
        let name = file.strip_prefix(&top)?.to_string_lossy();
        // Avoid absolute paths: Cargo may reuse this output for another copy of the source that
        // builds into the same target folder.
        let relative = format!("/{ADAPTERS}/{name}");
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), {relative:?})"#);
        entries += &format!("({name:?}, include_bytes!({path})),\n");
    }
    let output = Path::new(&env::var("OUT_DIR")?).join("adapters.rs");
    Ok(fs::write(output, format!("&[\n{entries}]"))?)
}

/// Every file below `folder`, except hidden files and Python's caches.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || name == "__pycache__" {
            continue;
        }
        if path.is_dir() {
            files.extend(files_in(&path)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

/// An unoptimised position-independent `botbout` has 200,000 relocations, which double the time
/// that it takes to start. The tests start it once for each sandbox and each turn of a starter bot.
/// Release builds stay position-independent.
fn link_debug_builds_at_a_fixed_address() {
    let is_debug = env::var("PROFILE").is_ok_and(|profile| profile == "debug");
    let is_gnu_linux = env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    if is_debug && is_gnu_linux {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
