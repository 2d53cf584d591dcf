//! Finds the programs that tests need, and chooses how many variants of a test to run.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const SYSTEM_FOLDER: &str = "/usr/bin";

pub fn is_ci() -> bool {
    std::env::var("CI").as_deref() == Ok("true")
}

/// One axis of a test matrix: all of `variants` under CI, and otherwise only one of them.
///
/// Consecutive values of `case` select the variants in rotation, so a test that has several cases
/// still covers several variants.
pub fn sampled<T>(variants: impl IntoIterator<Item = T>, case: usize) -> Vec<T> {
    let mut variants = Vec::from_iter(variants);
    if is_ci() || variants.is_empty() {
        return variants;
    }
    vec![variants.swap_remove(case % variants.len())]
}

/// Whether a test can run. If not, it reports that it was skipped, or fails under CI.
pub fn available(what: &str, present: bool) -> bool {
    if !present {
        assert!(!is_ci(), "CI needs {what}");
        // This writes directly, because the test harness would capture `eprintln!`.
        let line = format!(
            "skipped {}: this machine has no {what}\n",
            std::thread::current().name().unwrap_or("a test")
        );
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    }
    present
}

pub fn has(programs: &[&str]) -> bool {
    let found = |program: &str| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .any(|folder| folder.join(program).is_file())
    };
    programs
        .iter()
        .all(|program| available(program, found(program)))
}

/// The `PATH` for the programs that tests start. It prefers the system's Python to any other.
///
/// The tests start Python thousands of times, and a version manager's shim takes ten times longer
/// to start than the system's interpreter.
pub fn search_path() -> &'static OsStr {
    static PATH: LazyLock<OsString> = LazyLock::new(|| {
        let mut folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        if has_usable_system_python() {
            let has_other_python = |folder: &PathBuf| {
                folder != Path::new(SYSTEM_FOLDER) && folder.join("python3").exists()
            };
            folders.sort_by_key(has_other_python);
        }
        std::env::join_paths(folders).unwrap()
    });
    &PATH
}

fn has_usable_system_python() -> bool {
    let mut python = Command::new(Path::new(SYSTEM_FOLDER).join("python3"));
    python.args(["-c", "import sys; sys.exit(sys.version_info < (3, 9))"]);
    python.output().is_ok_and(|output| output.status.success())
}

/// [`search_path`] with `folder` in front.
pub fn search_path_with(folder: &Path) -> OsString {
    let mut path = OsString::from(folder);
    path.push(":");
    path.push(search_path());
    path
}

/// The interpreter behind `python3`, which may be a version manager's shim.
pub fn python() -> String {
    let found = Command::new("python3")
        .env("PATH", search_path())
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()
        .unwrap();
    assert!(
        found.status.success(),
        "{}",
        String::from_utf8_lossy(&found.stderr)
    );
    assert!(
        found.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&found.stderr)
    );
    String::from_utf8(found.stdout).unwrap()
}

/// The command that runs `script` with `random` seeded, as the referee does for every Python bot.
pub fn seeded_python(script: &str) -> Vec<String> {
    let code = format!(
        "import os, random; random.seed(int(os.environ['BOTBOUT_SEED'])); \
         exec(open('{script}').read())"
    );
    vec![python(), "-S".into(), "-c".into(), code]
}
