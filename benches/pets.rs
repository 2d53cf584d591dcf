//! The speed of pets and of the equilibrium solver, and the strength of the starters.
//!
//! Times are the CPU time of all threads.

mod support;

use botbout::bench::pets;
use botbout::games::{Game, Options, Registry, Starter};
use botbout::{Result, Rng, Seed};
use nix::sys::resource::{UsageWho, getrusage};
use support::report::{Documented, Report};
use support::{cpu_timed, load_game, peak_megabytes};

const BATTLES: usize = 3_000_000;
const MATCHES: u64 = 200;

/// Each bot's score against each other bot, if they have met.
type CrossTable = Vec<Vec<Option<f64>>>;

fn main() -> Result<Report> {
    let mut report = Report::default();
    // The solver runs first, so that the process's peak memory is the solver's.
    solver(&mut report)?;
    battles(&mut report);
    starters(&mut report)?;

    let rng = || Seed::from_text("field").rng();
    analysis("a round-robin", &round_robin_table(100, &mut rng()))?;
    analysis("a Swiss stage", &swiss_table(2000, 11, &mut rng()))?;
    Ok(report)
}

fn solver(report: &mut Report) -> Result<()> {
    let (undominated, seconds) = cpu_timed(pets::solve);
    let unit = format!("s, for {} undominated teams", undominated?);
    report.check("Solving round one", seconds, &unit, Documented::Time(0.8));

    let usage = getrusage(UsageWho::RUSAGE_SELF).expect("this process's usage");
    let peak = peak_megabytes(&usage);
    report.check("Its peak memory", peak, "MB", Documented::Size(65.0));
    Ok(())
}

fn battles(report: &mut Report) {
    let (defended, seconds) = cpu_timed(|| pets::battles(BATTLES));
    let percent_defended = 100.0 * defended as f64 / BATTLES as f64;
    report.check(
        "Five-a-side tier 1 battles on one core",
        BATTLES as f64 / seconds / 1e6,
        &format!("million a second; {percent_defended:.1}% defended"),
        Documented::Rate(1.3),
    );
}

fn starters(report: &mut Report) -> Result<()> {
    let game = load_game("pets", &Options::new())?;
    let registry = Registry::builtin();
    let [random, greedy, champion] = registry.rulebook("pets")?.starters() else {
        panic!("pets has three starters")
    };

    for (bot, rival, documented) in [(greedy, random, 100.0), (champion, greedy, 93.5)] {
        let result = duel(game.as_ref(), bot, rival)?;
        report.check(
            &format!("starter:{} against starter:{}", bot.name, rival.name),
            result.win_percent,
            &format!("% won, at {:.2} ms a turn", result.milliseconds_per_turn),
            Documented::SeededWins(documented),
        );
    }
    Ok(())
}

struct DuelResult {
    win_percent: f64,
    milliseconds_per_turn: f64,
}

/// How `bot` does in two-seat matches against `rival`, with alternating seats.
fn duel(game: &dyn Game, bot: &Starter, rival: &Starter) -> Result<DuelResult> {
    let mut wins = 0;
    let mut turns = 0;
    let mut thinking_seconds = 0.0;
    for number in 0..MATCHES {
        let seed = Seed::from_text("duel").nth(number);
        let seat = number as usize % 2;
        let mut position = game.start(2, seed)?;
        let mut rng = seed.derive("bots").rng();

        while let Some(due) = position.due()? {
            let state = position.state()?;
            let chosen = if due.seat.0 == seat {
                let (chosen, seconds) = cpu_timed(|| (bot.choose)(&state, &mut rng));
                turns += 1;
                thinking_seconds += seconds;
                chosen?
            } else {
                (rival.choose)(&state, &mut rng)?
            };
            position.play(&chosen)?.expect("a starter's move is legal");
        }

        let places = position.outcome()?.places;
        if places[seat] < places[1 - seat] {
            wins += 1;
        }
    }
    Ok(DuelResult {
        win_percent: 100.0 * f64::from(wins) / MATCHES as f64,
        milliseconds_per_turn: 1e3 * thinking_seconds / f64::from(turns),
    })
}

fn analysis(stage: &str, table: &CrossTable) -> Result<()> {
    let (analysis, seconds) = cpu_timed(|| pets::analyze(table));
    println!(
        "Analysing {stage} of {} bots: {seconds:.2} s, exploitability {:.6}",
        table.len(),
        analysis?.exploitability
    );
    Ok(())
}

/// Records a series of two coin flips. Equally strong bots give the widest equilibrium.
fn play_series(table: &mut CrossTable, bot: usize, rival: usize, rng: &mut Rng) {
    let score = (rng.below(2) + rng.below(2)) as f64 / 2.0;
    table[bot][rival] = Some(score);
    table[rival][bot] = Some(1.0 - score);
}

fn round_robin_table(bots: usize, rng: &mut Rng) -> CrossTable {
    let mut table = vec![vec![None; bots]; bots];
    for bot in 0..bots {
        for rival in 0..bot {
            play_series(&mut table, bot, rival, rng);
        }
    }
    table
}

/// Each round pairs bots that have similar points.
fn swiss_table(bots: usize, rounds: u64, rng: &mut Rng) -> CrossTable {
    let mut table: CrossTable = vec![vec![None; bots]; bots];
    let mut order = Vec::from_iter(0..bots);
    for round in 0..rounds {
        let mut pairing_rng = Seed::from_text("pairing").nth(round).rng();
        pairing_rng.shuffle(&mut order);
        let half_points = |&bot: &usize| (2.0 * table[bot].iter().flatten().sum::<f64>()) as u32;
        order.sort_by_cached_key(half_points);

        for pair in order.chunks_exact(2) {
            play_series(&mut table, pair[0], pair[1], rng);
        }
    }
    table
}
