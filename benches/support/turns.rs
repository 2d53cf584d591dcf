//! Timing the turns of Battleship, in Botbout and by the plainest means.

use std::fs;
use std::process::Command;

use super::*;

pub const PYTHON: &str = "/usr/bin/python3";
const ROUNDS: usize = 5;

/// The milliseconds a turn of a round-robin between four copies of `bot`. `limits` is a line of the tournament file.
pub fn tournament(bot: &str, matches: usize, limits: &str, flags: &str) -> f64 {
    let stage = format!("stage = [{{ format = 'round-robin', matches = {matches} }}]");
    write_tournament("battleship", bot, 4, &format!("runtimes.python = '{PYTHON}'\n{stage}\n{limits}"));
    let _ = fs::remove_dir_all("runs");
    let (printed, seconds) = botbout(&format!("run cup.toml --json {flags}"));
    assert_eq!(total(&printed, "faults"), 0.0);
    1e3 * seconds / total(&printed, "turns")
}

pub fn subprocess_loop(bot: &str, states: &[String]) -> f64 {
    let mut command = Command::new(PYTHON);
    command
        .arg(repository("benches/support/subprocess_loop.py"))
        .arg(bot)
        .args(states)
        .env_clear()
        // As in the sandbox, so that the baseline does not pay for idle threads.
        .env("OPENBLAS_NUM_THREADS", "1");
    1e3 * timed(&mut command).1 / states.len() as f64
}

/// Compiles a C file of this folder to the program `name`.
pub fn compile(source: &str, name: &str, flags: &[&str]) {
    timed(
        Command::new("cc")
            .arg(repository(&format!("benches/support/{source}.c")))
            .args(["-O2", "-o", name])
            .args(flags),
    );
}

/// Writes the Python kit's bot to `my-bot`, and the first 60 states of a match of its. Returns their names, three times over.
pub fn starter_and_states() -> Vec<String> {
    botbout("new battleship");
    botbout("play battleship my-bot my-bot --seed 0 --record match.json");
    let save = |turn: usize| {
        let name = format!("state-{turn}.json");
        fs::write(&name, botbout(&format!("show match.json --turn {turn} --state")).0).expect("a writable folder");
        name
    };
    let states: Vec<String> = (1..=60).map(save).collect();
    [&states[..]; 3].concat()
}

/// Each round measures every side once. Returns the median of each.
pub fn medians<const N: usize>(sides: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let round = |number| {
        let times = sides.map(|side| side());
        eprintln!("round {number} of {ROUNDS}, in ms: {times:.3?}");
        times
    };
    let rounds: Vec<[f64; N]> = (1..=ROUNDS).map(round).collect();
    std::array::from_fn(|side| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[side]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

pub fn faster(ours: f64, theirs: f64) -> String {
    format!("{ours:.3} ms against {theirs:.3}: {:.2}x faster", theirs / ours)
}

pub fn costs(ours: f64, bare: f64) -> String {
    format!("{ours:.3} ms against {bare:.3}: {:.2}x its time", ours / bare)
}
