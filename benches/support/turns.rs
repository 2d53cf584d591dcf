//! Times the turns of Battleship, both in Botbout and in simple baseline loops.

use std::fs;
use std::process::Command;

use super::report::{Documented, Report};
use super::{botbout, repository, round_robin_stage, run, write_tournament};

pub const PYTHON: &str = "/usr/bin/python3";
/// The bot that [`write_starter_and_states`] writes.
pub const PYTHON_STARTER: &str = "my-bot/battleship_bot.py";
const ROUNDS: usize = 5;

/// The milliseconds per turn in a round-robin between four copies of `bot`. `limits` is a line of
/// the tournament file.
pub fn tournament(bot: &str, matches: usize, limits: &str, flags: &str) -> f64 {
    let stage = round_robin_stage(matches);
    let settings = format!("runtimes.python = '{PYTHON}'\n{stage}\n{limits}");
    write_tournament("battleship", bot, 4, &settings);
    let _ = fs::remove_dir_all("runs");

    let finished = botbout(&format!("run cup.toml --json {flags}"));
    assert_eq!(finished.total("faults"), 0.0);
    1e3 * finished.seconds / finished.total("turns")
}

/// The milliseconds per turn when a Python loop launches `bot` once for each state.
pub fn subprocess_loop(bot: &str, states: &[String]) -> f64 {
    let mut command = Command::new(PYTHON);
    command
        .arg(repository("benches/support/subprocess_loop.py"))
        .arg(bot)
        .args(states)
        .env_clear()
        // As in the sandbox, so that the baseline does not pay for idle threads.
        .env("OPENBLAS_NUM_THREADS", "1");
    1e3 * run(&mut command).seconds / states.len() as f64
}

/// Compiles a C file of this folder into the program `name`.
pub fn compile(source: &str, name: &str, flags: &[&str]) {
    let source = repository(&format!("benches/support/{source}.c"));
    let mut compiler = Command::new("cc");
    compiler.arg(source).args(["-O2", "-o", name]).args(flags);
    run(&mut compiler);
}

/// Writes the Python kit's bot to `my-bot`, and the first 60 states of one of its matches. Returns
/// the states' file names, repeated three times.
pub fn write_starter_and_states() -> Vec<String> {
    botbout("new battleship");
    botbout("play battleship my-bot my-bot --seed 0 --record match.json");

    let mut names = Vec::new();
    for turn in 1..=60 {
        let state = botbout(&format!("show match.json --turn {turn} --state")).stdout;
        let name = format!("state-{turn}.json");
        fs::write(&name, state).expect("a writable folder");
        names.push(name);
    }
    [&names[..]; 3].concat()
}

/// One side's milliseconds in each round.
pub type Times = [f64; ROUNDS];

/// Each round measures every side once, in order.
pub fn rounds<const N: usize>(sides: [&dyn Fn() -> f64; N]) -> [Times; N] {
    let rounds: [[f64; N]; ROUNDS] = std::array::from_fn(|round| {
        let times = sides.map(|measure| measure());
        eprintln!("round {} of {ROUNDS}, in ms: {times:.3?}", round + 1);
        times
    });
    std::array::from_fn(|side| rounds.map(|round| round[side]))
}

pub fn median(mut times: Times) -> f64 {
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

/// The round with the median ratio. A machine's speed drifts, so rounds are never mixed.
fn median_round(ours: Times, baseline: Times) -> usize {
    let ratio = |round: usize| ours[round] / baseline[round];
    let mut order = Vec::from_iter(0..ROUNDS);
    order.sort_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
    order[ROUNDS / 2]
}

impl Report {
    /// Checks how many times faster than the baseline we are.
    pub fn check_speedup(&mut self, what: &str, ours: Times, baseline: Times, documented: f64) {
        let round = median_round(ours, baseline);
        let ours = ours[round];
        let baseline = baseline[round];
        let unit = format!("x faster: {ours:.3} ms against {baseline:.3}");
        let documented = Documented::Speedup(documented);
        self.check(what, baseline / ours, &unit, documented);
    }

    /// Checks how many times longer than the baseline we take.
    pub fn check_overhead(&mut self, what: &str, ours: Times, baseline: Times, documented: f64) {
        let round = median_round(ours, baseline);
        let ours = ours[round];
        let baseline = baseline[round];
        let unit = format!("x its time: {ours:.3} ms against {baseline:.3}");
        let documented = Documented::Overhead(documented);
        self.check(what, ours / baseline, &unit, documented);
    }
}
