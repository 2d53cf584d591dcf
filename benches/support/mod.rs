//! What the benchmarks share: holding figures to their targets, and running whole commands.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod turns;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio, Termination};
use std::time::Instant;

pub use botbout::bench::runs::Moves;

pub const BINARY: &str = env!("CARGO_BIN_EXE_botbout");

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Moves into a new temporary folder, which lasts as long as the result.
pub fn enter_scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::env::set_current_dir(&folder).expect("a usable folder");
    folder
}

/// Runs a command to its end, and returns what it printed and the seconds that it took.
pub fn timed(command: &mut Command) -> (String, f64) {
    let started = Instant::now();
    let output = command
        .stdin(Stdio::null())
        .output()
        .expect("the program is installed");
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    (
        String::from_utf8_lossy(&output.stdout).into(),
        started.elapsed().as_secs_f64(),
    )
}

pub fn botbout(line: &str) -> (String, f64) {
    timed(Command::new(BINARY).args(line.split(' ')))
}

/// Writes `cup.toml`, in which `count` copies of `bot` play, followed by `rest`.
pub fn write_tournament(game: &str, bot: &str, count: usize, rest: &str) {
    let bots: String = (0..count)
        .map(|n| format!("{{ name = 'bot {n}', path = {bot:?} }},"))
        .collect();
    fs::write(
        "cup.toml",
        format!("game = {game:?}\nseed = 'a seed for the benchmarks'\nbot = [{bots}]\n{rest}"),
    )
    .expect("a writable folder");
}

/// Plays `cup.toml` into `runs/cup` without launching anything. Returns the turns and the seconds that they took.
pub fn fill(jobs: usize, moves: Moves) -> (usize, f64) {
    let _ = fs::remove_dir_all("runs");
    botbout("run cup.toml --plan-only");
    let started = Instant::now();
    let turns =
        botbout::bench::runs::fill("runs/cup".as_ref(), jobs, moves).expect("a planned run");
    (turns, started.elapsed().as_secs_f64())
}

/// The sum of a key over the rows that `run --json` printed.
pub fn total(standings: &str, key: &str) -> f64 {
    let standings: serde_json::Value = serde_json::from_str(standings).expect("JSON");
    standings["standings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|row| row[key].as_f64())
        .sum()
}

/// What a benchmark's `main` returns. It exits with 1 if any figure has missed its target.
#[derive(Default)]
pub struct Targets {
    missed: bool,
}

impl Targets {
    /// Prints a figure beside its target.
    pub fn hold(&mut self, what: &str, figure: String, target: &str, met: bool) {
        println!(
            "{what:<58} {figure:<46} {} {target}",
            if met { "meets " } else { "MISSES" }
        );
        self.missed |= !met;
    }
}

impl Termination for Targets {
    fn report(self) -> ExitCode {
        ExitCode::from(u8::from(self.missed))
    }
}
