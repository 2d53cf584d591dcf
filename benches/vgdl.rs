//! Ticks a second of the VGDL engine: level 0, random actions, one core, restarts included.
//!
//! `cargo bench --bench vgdl` times the bundled games. Add `-- DIR`, where DIR is the `examples` folder of GVGAI,
//! to time seven of its games against their targets. With `-- --balance` it reports instead how the starters do
//! in each bundled game, and from which seat.

mod support;

use std::path::Path;
use std::time::Duration;

use botbout::Seed;
use botbout::bench::vgdl::{RandomPlay, bundled};
use botbout::games::{Game, Options, Registry, Starter};
use nix::time::{ClockId, clock_gettime};
use support::Targets;

/// Ten times the ticks a second of the GVGAI engine.
const TARGETS: [(&str, u32); 7] = [
    ("gridphysics/aliens", 580_000),
    ("gridphysics/sokoban", 1_360_000),
    ("gridphysics/zelda", 380_000),
    ("gridphysics/boulderdash", 90_000),
    ("gridphysics/frogs", 330_000),
    ("2player/tron", 135_000),
    ("2player/captureflag", 590_000),
];
const BATCH: usize = 20_000;
const BATCHES: usize = 20;
const MATCHES: u64 = 1000;

fn cpu_time() -> Duration {
    clock_gettime(ClockId::CLOCK_PROCESS_CPUTIME_ID)
        .expect("the system has a CPU clock")
        .into()
}

/// The fastest of several batches: even CPU time swells while a neighbour shares the core.
fn ticks_a_second(game: &str) -> botbout::Result<f64> {
    let mut play = RandomPlay::new(game)?;
    let batch = |_| {
        let start = cpu_time();
        std::hint::black_box(play.run(BATCH));
        BATCH as f64 / (cpu_time() - start).as_secs_f64()
    };
    Ok((0..BATCHES).map(batch).fold(0.0, f64::max))
}

/// The share of matches that each seat wins outright, and its mean score.
fn contest(game: &dyn Game, bots: &[Starter]) -> botbout::Result<String> {
    let mut totals = vec![(0.0, 0.0); bots.len()];
    for seed in (0..MATCHES).map(|n| Seed::from_text("balance").nth(n)) {
        let mut position = game.start(bots.len(), seed)?;
        let mut rng = seed.derive("bots").rng();
        while let Some(due) = position.due()? {
            let chosen = (bots[due.seat.0].choose)(&position.state()?, &mut rng)?;
            position.play(&chosen)?.expect("a starter's move is legal");
        }
        let outcome = position.outcome()?;
        for (seat, (wins, score)) in totals.iter_mut().enumerate() {
            *wins +=
                f64::from(outcome.places[seat] == 1 && outcome.places != [1, 1]) / MATCHES as f64;
            *score += outcome.scores[seat].0 / MATCHES as f64;
        }
    }
    let seat = |(bot, (wins, score)): (&Starter, (f64, f64))| {
        format!("{} wins {:5.1}%, score {score:5.1}", bot.name, wins * 100.0)
    };
    Ok(bots
        .iter()
        .zip(totals)
        .map(seat)
        .collect::<Vec<_>>()
        .join("  |  "))
}

fn balance() -> botbout::Result<()> {
    let registry = Registry::builtin();
    let &[random, greedy] = registry.rulebook("vgdl")?.starters() else {
        unreachable!("VGDL has two starters")
    };
    for name in bundled() {
        let game = registry.load(&registry.setup(name, &Options::new(), Path::new(""))?)?;
        let tables: &[&[Starter]] = match game.seats().end() {
            1 => &[&[random], &[greedy]],
            _ => &[&[random, random], &[greedy, greedy], &[greedy, random]],
        };
        for bots in tables {
            println!("{name:<9}{}", contest(game.as_ref(), bots)?);
        }
    }
    Ok(())
}

fn main() -> botbout::Result<Targets> {
    let mut targets = Targets::default();
    if std::env::args().any(|argument| argument == "--balance") {
        return balance().map(|()| targets);
    }
    for game in bundled() {
        println!("{game:<58} {:.0} ticks/s", ticks_a_second(game)?);
    }
    if let Some(examples) = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
    {
        for (game, target) in TARGETS {
            let speed = ticks_a_second(&format!("{examples}/{game}.txt"))?;
            targets.hold(
                game,
                format!("{speed:.0} ticks/s"),
                &target.to_string(),
                speed >= target.into(),
            );
        }
    }
    Ok(targets)
}
