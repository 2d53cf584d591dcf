//! The speed of pets and of the equilibrium solver, and the strength of the starters, each beside its target.
//!
//! Times are the CPU time of all threads, so a busy machine does not stretch them and more cores do not hide them.

mod support;

use std::path::Path;

use botbout::bench::pets;
use botbout::games::{Game, Options, Registry, Starter};
use botbout::{Result, Rng, Seed};
use nix::sys::resource::{UsageWho, getrusage};
use nix::time::{ClockId, clock_gettime};
use support::Targets;

const BATTLES: usize = 3_000_000;
const MATCHES: u64 = 200;

fn main() -> Result<Targets> {
    let mut targets = Targets::default();
    // The solve comes first, so that the peak of memory is its own.
    let (undominated, seconds) = timed(pets::solve);
    let figure = format!("{} undominated teams in {seconds:.2} s", undominated?);
    let peak = peak_megabytes();
    targets.hold("Solving round one", figure, "1.5 s", seconds < 1.5);
    targets.hold(
        "Its memory at the peak",
        format!("{peak:.0} MB"),
        "500 MB",
        peak < 500.0,
    );

    let (won, seconds) = timed(|| pets::battles(BATTLES));
    let millions = BATTLES as f64 / seconds / 1e6;
    let defended = 100.0 * won as f64 / BATTLES as f64;
    let figure = format!("{millions:.2} million a second; {defended:.1}% defended");
    targets.hold(
        "Five-a-side tier 1 battles on one core",
        figure,
        "1 million",
        millions >= 1.0,
    );

    let registry = Registry::builtin();
    let game = registry.load(&registry.setup("pets", &Options::new(), Path::new(""))?)?;
    let [random, greedy, champion] = registry.rulebook("pets")?.starters() else {
        panic!("pets has three starters")
    };
    println!(
        "starter:greedy against starter:random: {}",
        duel(game.as_ref(), [greedy, random])?.1
    );
    let (share, figure) = duel(game.as_ref(), [champion, greedy])?;
    targets.hold(
        "starter:champion against starter:greedy",
        figure,
        "70%",
        share >= 0.7,
    );

    for (bots, rounds, format) in [(100, None, "round robin"), (2000, Some(11), "Swiss field")] {
        let scores = field(bots, rounds, &mut Seed::from_text("field").rng());
        let (analysis, seconds) = timed(|| pets::analyze(&scores));
        println!(
            "analysis of a {format} of {bots}: {seconds:.2} s, exploitability {:.6}",
            analysis?.exploitability
        );
    }
    Ok(targets)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let now = || {
        std::time::Duration::from(
            clock_gettime(ClockId::CLOCK_PROCESS_CPUTIME_ID).expect("a CPU clock"),
        )
    };
    let start = now();
    (work(), (now() - start).as_secs_f64())
}

fn peak_megabytes() -> f64 {
    let unit = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    getrusage(UsageWho::RUSAGE_SELF)
        .expect("this process's usage")
        .max_rss() as f64
        * unit
        / 1e6
}

/// Plays two-seat matches with alternating seats. Returns the first starter's share of wins, and how it did in words.
fn duel(game: &dyn Game, starters: [&Starter; 2]) -> Result<(f64, String)> {
    let mut wins = 0;
    let mut turns = 0;
    let mut thinking = 0.0;
    for number in 0..MATCHES {
        let seed = Seed::from_text("duel").nth(number);
        let own_seat = number as usize % 2;
        let mut position = game.start(2, seed)?;
        let mut rng = seed.derive("bots").rng();
        while let Some(due) = position.due()? {
            let state = position.state()?;
            let own = due.seat.0 == own_seat;
            let (chosen, seconds) =
                timed(|| (starters[usize::from(!own)].choose)(&state, &mut rng));
            position.play(&chosen?)?.expect("a starter's move is legal");
            if own {
                turns = turns + 1;
                thinking = thinking + seconds;
            }
        }
        let places = position.outcome()?.places;
        wins += u32::from(places[own_seat] < places[1 - own_seat]);
    }
    let share = f64::from(wins) / MATCHES as f64;
    let each = 1e3 * thinking / f64::from(turns);
    Ok((
        share,
        format!(
            "wins {:.1}% of {MATCHES} matches, at {each:.2} ms a turn",
            100.0 * share
        ),
    ))
}

/// A cross table of equal bots, which has the widest equilibrium: of all pairs, or of `rounds` paired by points.
fn field(bots: usize, rounds: Option<usize>, rng: &mut Rng) -> Vec<Vec<Option<f64>>> {
    let mut scores = vec![vec![None; bots]; bots];
    let mut play = |scores: &mut [Vec<Option<f64>>], a: usize, b: usize| {
        let score = (rng.below(2) + rng.below(2)) as f64 / 2.0;
        scores[a][b] = Some(score);
        scores[b][a] = Some(1.0 - score);
    };
    let Some(rounds) = rounds else {
        (0..bots).for_each(|a| (0..a).for_each(|b| play(&mut scores, a, b)));
        return scores;
    };
    let mut order: Vec<usize> = (0..bots).collect();
    for round in 0..rounds {
        Seed::from_text("pairing")
            .nth(round as u64)
            .rng()
            .shuffle(&mut order);
        order.sort_by_cached_key(|&bot| (2.0 * scores[bot].iter().flatten().sum::<f64>()) as u32);
        order
            .chunks_exact(2)
            .for_each(|pair| play(&mut scores, pair[0], pair[1]));
    }
    scores
}
