//! The simulator's speed for a sandboxed Python bot, compared with the engine in this process.
//!
//! `cargo bench --bench simulator` times playouts and single moves. With `-- --tron`, it times only
//! Tron, against its imported rules. With `-- --strength`, it instead plays the search bot against
//! `starter:greedy`, at 100 ms a turn.

mod support;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use botbout::bench::vgdl::RandomPlay;
use botbout::games::Options;
use botbout::{Result, Seed};
use serde::de::DeserializeOwned;
use support::report::{Documented, Report};
use support::*;

const VGDL_DUELS: [&str; 3] = ["gemrush", "turf", "beacon"];
const SECONDS_PER_ROUND: f64 = 0.2;
const ROUNDS: usize = 5;
const PAIRS: usize = 20;

/// Each game, its playouts as a share of the engine's rate, and its single moves a second.
const DOCUMENTED_SPEEDS: [(&str, f64, f64); 6] = [
    ("gemrush", 0.90, 39_000.0),
    ("turf", 0.94, 35_000.0),
    ("beacon", 0.96, 40_000.0),
    ("battleship", 1.0, 35_000.0),
    ("pets", 0.98, 38_000.0),
    ("tactics", 0.93, 29_000.0),
];

/// The least share of the imported rules' rate that Tron's playouts must reach.
const LEAST_PLAYOUT_SHARE: f64 = 0.7;
/// The most that a copy after 40 ticks may cost, in copies at the root.
const MOST_DEEP_COPY_COST: f64 = 2.0;

/// The percentage of points that the search bot takes in each game.
const DOCUMENTED_STRENGTHS: [(&str, Option<f64>); 4] = [
    ("tactics --rule scenario=duel", Some(100.0)),
    ("gemrush", None),
    ("turf", Some(92.0)),
    ("beacon", Some(78.0)),
];

fn main() -> Result<Report> {
    let _scratch = enter_scratch();
    let mut report = Report::default();
    if has_flag("--strength") {
        strength(&mut report);
    } else if has_flag("--tron") {
        tron_speed(&mut report);
    } else {
        speed(&mut report)?;
        tron_speed(&mut report);
    }
    Ok(report)
}

fn speed(report: &mut Report) -> Result<()> {
    let bot = repository("benches/support/simulating.py");
    for (game, share, single_rate) in DOCUMENTED_SPEEDS {
        let [playouts, single_moves]: [f64; 2] = rates_in_sandbox(game, &bot);
        let engine = engine_rate(game)?;
        report.check(
            &format!("{game}: playouts, against the engine"),
            playouts / engine,
            &format!("x its rate: {playouts:.0} against {engine:.0}"),
            Documented::Speedup(share),
        );
        let what = format!("{game}: single moves");
        report.check(
            &what,
            single_moves,
            "a second",
            Documented::Rate(single_rate),
        );
    }
    Ok(())
}

fn tron_speed(report: &mut Report) {
    std::fs::create_dir("timer").expect("a new folder");
    std::fs::write("timer/bot.toml", "entry = 'simulating_tron.py'").expect("a new file");
    for path in [
        "benches/support/simulating_tron.py",
        "games/tron/rules.py",
        "games/botbout_rules.py",
    ] {
        let source = repository(path);
        let copy = Path::new("timer").join(source.file_name().expect("a file"));
        std::fs::copy(&source, copy).expect("a file of the repository");
    }
    let tron = repository("games/tron").display().to_string();
    let rates: BTreeMap<String, f64> = rates_in_sandbox(&tron, Path::new("timer"));

    let [playouts, imported] = [rates["playouts"], rates["imported"]];
    let share = playouts / imported;
    report.require(
        "Tron: playouts, against the imported rules",
        &format!("{share:.2} x their rate: {playouts:.0} against {imported:.0}"),
        &format!("at least {LEAST_PLAYOUT_SHARE}"),
        share >= LEAST_PLAYOUT_SHARE,
    );
    let [root, deep] = [rates["root_copies"], rates["deep_copies"]].map(|rate| 1e6 / rate);
    report.require(
        "Tron: a move in a copy after 40 ticks, against the root",
        &format!("{:.2} x: {deep:.0} against {root:.0} µs", deep / root),
        &format!("at most {MOST_DEEP_COPY_COST}"),
        deep / root <= MOST_DEEP_COPY_COST,
    );
}

/// The rates that `bot` measures and prints in its first turn.
fn rates_in_sandbox<T: DeserializeOwned>(game: &str, bot: &Path) -> T {
    let flags = "--launch match --move-time 30s --seed 1 --record match.json";
    botbout(&format!(
        "play {game} {} starter:random {flags}",
        bot.display()
    ));

    let first_turn = &read_json("match.json")["turns"][0];
    let stderr = first_turn["stderr"].as_str().unwrap_or_default();
    serde_json::from_str(stderr).unwrap_or_else(|_| panic!("no rates in {first_turn}"))
}

/// The moves a second of random play in this process.
fn engine_rate(game: &str) -> Result<f64> {
    if VGDL_DUELS.contains(&game) {
        const TICKS: usize = 1000;
        let mut play = RandomPlay::new(game)?;
        return best_rate(|| {
            black_box(play.run(TICKS));
            // Both seats move in each tick.
            Ok(2 * TICKS)
        });
    }

    let seed = Seed::from_text("bench");
    let rules = load_game(game, &Options::new())?;
    let start = rules.simulator()?.expect("a simulator").begin(2, seed)?;
    let mut rng = seed.rng();
    best_rate(|| start.copy().play_out(usize::MAX, 0.0, &mut rng))
}

/// The best rate in several rounds of `work`, which returns the number of moves that it played.
fn best_rate(mut work: impl FnMut() -> Result<usize>) -> Result<f64> {
    let mut best = 0.0f64;
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let mut moves = 0;
        while started.elapsed().as_secs_f64() < SECONDS_PER_ROUND {
            moves += work()?;
        }
        best = best.max(moves as f64 / started.elapsed().as_secs_f64());
    }
    Ok(best)
}

fn strength(report: &mut Report) {
    let bot = repository("starter-bots/search_bot.py");
    let compare = format!("compare {} starter:greedy --move-time 100ms", bot.display());
    // Such strict bounds keep the test from stopping before the last pair.
    let flags = format!("--max-pairs {PAIRS} --alpha 1e-300 --beta 1e-300 --seed 1 --json");

    for (game, documented) in DOCUMENTED_STRENGTHS {
        let result = botbout(&format!("{compare} --game {game} {flags}")).json();
        let percent = 100.0 * result["score"].as_f64().expect("a score");
        let unit = format!(
            "% in {} pairs, {} faults",
            result["pairs"], result["faults"][0]
        );
        report.check_if_documented(game, percent, &unit, documented.map(Documented::TimedWins));
    }
}
