//! Timing the turns of Battleship, in Botbout and by the plainest means.

use std::fs;
use std::process::Command;

use super::*;

pub const PYTHON: &str = "/usr/bin/python3";
const ROUNDS: usize = 5;

/// The milliseconds a turn of a round-robin between four copies of `bot`. `limits` is a line of the tournament file.
pub fn tournament(bot: &str, matches: usize, limits: &str, flags: &str) -> f64 {
    let stage = format!("stage = [{{ format = 'round-robin', matches = {matches} }}]");
    write_tournament(
        "battleship",
        bot,
        4,
        &format!("runtimes.python = '{PYTHON}'\n{stage}\n{limits}"),
    );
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
        fs::write(
            &name,
            botbout(&format!("show match.json --turn {turn} --state")).0,
        )
        .expect("a writable folder");
        name
    };
    let states: Vec<String> = (1..=60).map(save).collect();
    [&states[..]; 3].concat()
}

/// The time of one side in each round.
pub type Times = [f64; ROUNDS];

/// Each round measures every side once, in order.
pub fn rounds<const N: usize>(sides: [&dyn Fn() -> f64; N]) -> [Times; N] {
    let rounds: [[f64; N]; ROUNDS] = std::array::from_fn(|round| {
        let times = sides.map(|side| side());
        eprintln!("round {} of {ROUNDS}, in ms: {times:.3?}", round + 1);
        times
    });
    std::array::from_fn(|side| rounds.map(|round| round[side]))
}

pub fn median(mut times: Times) -> f64 {
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

/// Two sides' times in the round with the median ratio. A machine's speed drifts, so rounds are not mixed.
fn median_pair(ours: Times, theirs: Times) -> (f64, f64) {
    let mut pairs: Vec<(f64, f64)> = ours.into_iter().zip(theirs).collect();
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    pairs[ROUNDS / 2]
}

impl Targets {
    /// Ours has to be at least `least` times as fast.
    pub fn faster(&mut self, what: &str, ours: Times, theirs: Times, least: f64) {
        let (ours, theirs) = median_pair(ours, theirs);
        let figure = format!(
            "{ours:.3} ms against {theirs:.3}: {:.2}x faster",
            theirs / ours
        );
        self.hold(what, figure, &format!("{least}x"), theirs / ours >= least);
    }

    /// Ours has to take less than `most` times as long.
    pub fn costs(&mut self, what: &str, ours: Times, bare: Times, most: f64) {
        let (ours, bare) = median_pair(ours, bare);
        let figure = format!(
            "{ours:.3} ms against {bare:.3}: {:.2}x its time",
            ours / bare
        );
        self.hold(what, figure, &format!("{most}x"), ours / bare < most);
    }
}
