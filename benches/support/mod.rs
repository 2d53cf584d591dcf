//! What the benchmarks share: running commands, timing work and reporting the results.

#![allow(dead_code, reason = "each benchmark uses only a part")]

pub mod report;
pub mod turns;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use botbout::bench::runs::Moves;
use botbout::games::{Game, Options, Registry};
use nix::sys::resource::Usage;
use nix::time::ClockId;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_botbout");

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn has_flag(flag: &str) -> bool {
    std::env::args().any(|argument| argument == flag)
}

/// The first command-line argument that is not a flag.
pub fn first_argument() -> Option<String> {
    let mut arguments = std::env::args().skip(1);
    arguments.find(|argument| !argument.starts_with('-'))
}

/// Changes to a new temporary folder, which is deleted when the result is dropped.
pub fn enter_scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::env::set_current_dir(&folder).expect("a usable folder");
    folder
}

/// A command that has succeeded.
pub struct Finished {
    pub stdout: String,
    pub seconds: f64,
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect("JSON")
    }

    /// The sum of one column of the standings that `run --json` printed.
    pub fn total(&self, column: &str) -> f64 {
        let output = self.json();
        let rows = output["standings"].as_array().expect("standings");
        rows.iter().filter_map(|row| row[column].as_f64()).sum()
    }
}

/// Runs a command, and panics if it fails.
pub fn run(command: &mut Command) -> Finished {
    let started = Instant::now();
    let output = command.stdin(Stdio::null()).output();
    let seconds = started.elapsed().as_secs_f64();

    let output = output.expect("the program is installed");
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {stderr}");
    Finished {
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        seconds,
    }
}

pub fn botbout(arguments: &str) -> Finished {
    run(Command::new(BINARY).args(arguments.split(' ')))
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    let bytes = fs::read(path).expect("a readable file");
    serde_json::from_slice(&bytes).expect("JSON")
}

/// Copies a file of `benches/support` into the current folder.
pub fn copy_support_file(name: &str) {
    let source = repository("benches/support").join(name);
    fs::copy(source, name).expect("a writable folder");
}

pub fn load_game(name: &str, options: &Options) -> botbout::Result<Box<dyn Game>> {
    let registry = Registry::builtin();
    let setup = registry.setup(name, options, Path::new(""))?;
    registry.load(&setup)
}

/// The result of `work`, and the CPU seconds that all threads spent on it. A busy machine inflates
/// CPU time less than elapsed time, and more cores do not hide it.
pub fn cpu_timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let clock = ClockId::CLOCK_PROCESS_CPUTIME_ID;
    let now = || Duration::from(clock.now().expect("a CPU clock"));

    let start = now();
    let result = black_box(work());
    let elapsed = now() - start;
    (result, elapsed.as_secs_f64())
}

pub fn peak_megabytes(usage: &Usage) -> f64 {
    let bytes_per_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    (usage.max_rss() * bytes_per_unit) as f64 / 1e6
}

/// Writes `cup.toml`, in which `count` copies of `bot` play. The file ends with `settings`.
pub fn write_tournament(game: &str, bot: &str, count: usize, settings: &str) {
    let bots: String = (0..count)
        .map(|number| format!("{{ name = 'bot {number}', path = {bot:?} }},"))
        .collect();
    let seed = "a seed for the benchmarks";
    let file = format!("game = {game:?}\nseed = {seed:?}\nbot = [{bots}]\n{settings}");
    fs::write("cup.toml", file).expect("a writable folder");
}

/// The line of a tournament file for one round-robin stage.
pub fn round_robin_stage(matches: usize) -> String {
    format!("stage = [{{ format = 'round-robin', matches = {matches} }}]")
}

/// Plays `cup.toml` into `runs/cup` without launching any bot. Returns the milliseconds per turn.
pub fn fill_run(jobs: usize, moves: Moves) -> f64 {
    let _ = fs::remove_dir_all("runs");
    botbout("run cup.toml --plan-only");

    let started = Instant::now();
    let turns = botbout::bench::runs::fill("runs/cup".as_ref(), jobs, moves);
    let seconds = started.elapsed().as_secs_f64();
    1e3 * seconds / turns.expect("a planned run") as f64
}
