//! The simulator as a Python bot has it in its sandbox, beside the engine's own rate in this process.
//!
//! `cargo bench --bench simulator` times playouts and single steps. With `-- --strength` it plays the search bot
//! against `starter:greedy` instead, at 100 ms a turn.

mod support;

use std::path::Path;
use std::time::Instant;

use botbout::Seed;
use botbout::bench::vgdl::RandomPlay;
use botbout::games::{Options, Registry};
use serde_json::Value;
use support::{Targets, botbout, enter_scratch, repository};

const DUELS: [&str; 3] = ["gemrush", "turf", "beacon"];
const SECONDS: f64 = 0.2;
const ROUNDS: usize = 5;
const PAIRS: usize = 20;

/// The best of some rounds of `work`, which returns the turns that it played.
fn turns_a_second(mut work: impl FnMut() -> botbout::Result<usize>) -> botbout::Result<f64> {
    let mut best = 0.0f64;
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let mut turns = 0;
        while started.elapsed().as_secs_f64() < SECONDS {
            turns += work()?;
        }
        best = best.max(turns as f64 / started.elapsed().as_secs_f64());
    }
    Ok(best)
}

fn engine(game: &str) -> botbout::Result<f64> {
    if DUELS.contains(&game) {
        // A tick is a turn for each of the two seats.
        let mut play = RandomPlay::new(game)?;
        return turns_a_second(|| Ok(std::hint::black_box((play.run(1000), 2000)).1));
    }
    let registry = Registry::builtin();
    let seed = Seed::from_text("bench");
    let rules = registry.load(&registry.setup(game, &Options::new(), Path::new(""))?)?;
    let start = rules.simulator()?.expect("it has one").begin(2, seed)?;
    let mut rng = seed.rng();
    turns_a_second(|| start.copy().play_out(usize::MAX, 0.0, &mut rng))
}

fn speed(targets: &mut Targets) -> botbout::Result<()> {
    let bot = repository("benches/support/simulating.py");
    for game in DUELS.into_iter().chain(["battleship", "pets", "tactics"]) {
        botbout(&format!(
            "play {game} {} starter:random --launch match --move-time 30s --seed 1 --record m.json",
            bot.display()
        ));
        let record: Value =
            serde_json::from_slice(&std::fs::read("m.json").expect("a record")).expect("JSON");
        let told = record["turns"][0]["stderr"].as_str().unwrap_or_default();
        let [playouts, steps]: [f64; 2] =
            serde_json::from_str(told).unwrap_or_else(|_| panic!("{}", record["turns"][0]));
        let own = engine(game)?;
        let figure = format!(
            "{playouts:.0} turns/s, {:.0}% of {own:.0}",
            100.0 * playouts / own
        );
        targets.hold(
            &format!("{game}: playouts, beside the engine"),
            figure,
            "70%",
            playouts >= 0.7 * own,
        );
        targets.hold(
            &format!("{game}: single steps"),
            format!("{steps:.0} a second"),
            "10,000",
            steps >= 1e4,
        );
    }
    Ok(())
}

fn strength(targets: &mut Targets) {
    let bot = repository("starter-bots/search_bot.py");
    let share = |game: &str| {
        // Bounds this strict keep the test from stopping before the last pair.
        let test = format!("--max-pairs {PAIRS} --alpha 1e-300 --beta 1e-300 --seed 1 --json");
        let (printed, _) = botbout(&format!(
            "compare {} starter:greedy --game {game} --move-time 100ms {test}",
            bot.display()
        ));
        let result: Value = serde_json::from_str(&printed).expect("JSON");
        let share = 100.0 * result["score"].as_f64().unwrap_or_default();
        (
            share,
            format!(
                "{share:.1}% in {} pairs, {} faults",
                result["pairs"], result["faults"][0]
            ),
        )
    };
    let (duel, figure) = share("tactics --rule scenario=duel");
    targets.hold("tactics' duel", figure, "65%", duel >= 65.0);
    let duels = DUELS.map(share);
    DUELS
        .iter()
        .zip(&duels)
        .for_each(|(game, (_, figure))| println!("{game:<58} {figure}"));
    let won = duels.iter().filter(|(share, _)| *share >= 65.0).count();
    targets.hold(
        "VGDL duels with 65% or more",
        won.to_string(),
        "2",
        won >= 2,
    );
}

fn main() -> botbout::Result<Targets> {
    let _scratch = enter_scratch();
    let mut targets = Targets::default();
    if std::env::args().any(|argument| argument == "--strength") {
        strength(&mut targets);
    } else {
        speed(&mut targets)?;
    }
    Ok(targets)
}
