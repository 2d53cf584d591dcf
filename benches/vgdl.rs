//! The VGDL engine's ticks a second: level 0, random actions, one core, restarts included.
//!
//! `cargo bench --bench vgdl` times the bundled games. Add `-- DIR`, where DIR is GVGAI's
//! `examples` folder, to time seven of its games too. With `-- --balance`, it instead reports how
//! the starters do in each bundled game, from each seat.

mod support;

use botbout::bench::vgdl::{RandomPlay, bundled};
use botbout::games::{Game, Options, Registry, Starter};
use botbout::{Result, Seed};
use support::report::{Documented, Report};
use support::{cpu_timed, first_argument, has_flag, load_game};

/// The documented ticks a second of the slowest bundled game, and of each GVGAI game.
const SLOWEST_BUNDLED: f64 = 670_000.0;
const GVGAI_GAMES: [(&str, f64); 7] = [
    ("gridphysics/aliens", 1_490_000.0),
    ("gridphysics/sokoban", 4_640_000.0),
    ("gridphysics/zelda", 990_000.0),
    ("gridphysics/boulderdash", 165_000.0),
    ("gridphysics/frogs", 465_000.0),
    ("2player/tron", 800_000.0),
    ("2player/captureflag", 1_600_000.0),
];
const TICKS_PER_BATCH: usize = 20_000;
const BATCHES: usize = 20;
const MATCHES: u64 = 1000;

fn main() -> Result<Report> {
    let mut report = Report::default();
    if has_flag("--balance") {
        print_balance()?;
        return Ok(report);
    }

    for game in bundled() {
        let speed = ticks_per_second(game)?;
        report.check(game, speed, "ticks/s", Documented::Rate(SLOWEST_BUNDLED));
    }
    if let Some(examples) = first_argument() {
        for (game, documented) in GVGAI_GAMES {
            let speed = ticks_per_second(&format!("{examples}/{game}.txt"))?;
            report.check(game, speed, "ticks/s", Documented::Rate(documented));
        }
    }
    Ok(report)
}

/// The best of several batches, because even CPU time grows when another process shares the core.
fn ticks_per_second(game: &str) -> Result<f64> {
    let mut play = RandomPlay::new(game)?;
    let mut best = 0.0f64;
    for _ in 0..BATCHES {
        let (_, seconds) = cpu_timed(|| play.run(TICKS_PER_BATCH));
        best = best.max(TICKS_PER_BATCH as f64 / seconds);
    }
    Ok(best)
}

fn print_balance() -> Result<()> {
    let registry = Registry::builtin();
    let &[random, greedy] = registry.rulebook("vgdl")?.starters() else {
        panic!("VGDL has two starters")
    };
    for name in bundled() {
        let game = load_game(name, &Options::new())?;
        let tables: &[&[Starter]] = match game.seats().end() {
            1 => &[&[random], &[greedy]],
            _ => &[&[random, random], &[greedy, greedy], &[greedy, random]],
        };
        for bots in tables {
            let totals = play(game.as_ref(), bots)?;
            let seats: Vec<String> = bots.iter().zip(totals).map(describe_seat).collect();
            println!("{name:<9}{}", seats.join("  |  "));
        }
    }
    Ok(())
}

#[derive(Clone, Default)]
struct SeatTotals {
    /// A shared first place does not count.
    wins: u32,
    score: f64,
}

fn describe_seat((bot, totals): (&Starter, SeatTotals)) -> String {
    let percent = 100.0 * f64::from(totals.wins) / MATCHES as f64;
    let mean_score = totals.score / MATCHES as f64;
    format!("{} wins {percent:5.1}%, score {mean_score:5.1}", bot.name)
}

fn play(game: &dyn Game, bots: &[Starter]) -> Result<Vec<SeatTotals>> {
    let mut seats = vec![SeatTotals::default(); bots.len()];
    for number in 0..MATCHES {
        let seed = Seed::from_text("balance").nth(number);
        let mut position = game.start(bots.len(), seed)?;
        let mut rng = seed.derive("bots").rng();
        while let Some(due) = position.due()? {
            let chosen = (bots[due.seat.0].choose)(&position.state()?, &mut rng)?;
            position.play(&chosen)?.expect("a starter's move is legal");
        }

        let outcome = position.outcome()?;
        let is_draw = outcome.places == [1, 1];
        for (seat, totals) in seats.iter_mut().enumerate() {
            if outcome.places[seat] == 1 && !is_draw {
                totals.wins += 1;
            }
            totals.score += outcome.scores[seat].0;
        }
    }
    Ok(seats)
}
