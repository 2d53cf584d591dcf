//! The speed of the tactics rules, the strength of the champion, and the first mover's advantage.
//!
//! `cargo bench --bench tactics -- 200 mine.toml` plays 200 matches a figure in place of 1,000, in a scenario of
//! one's own in place of the bundled ones. Times are CPU times.

mod support;

use std::path::Path;
use std::process::{ExitCode, Termination};
use std::time::Duration;

use botbout::bench::tactics::RandomMatches;
use botbout::games::{Game, Options, Registry, Starter};
use botbout::{Error, Result, Seed};
use nix::time::{ClockId, clock_gettime};
use support::Targets;

const STEPS_A_SECOND: f64 = 500_000.0;
const CHAMPION_WINS: f64 = 70.0;
/// How far from half of the points the first mover's share may be, in percentage points.
const FIRST_MOVER_EDGE: f64 = 10.0;

fn main() -> ExitCode {
    measure()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::from(2), Termination::report)
}

fn measure() -> Result<Targets> {
    let mut targets = Targets::default();
    let matches = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(1000)
        .max(2);
    let mut scenarios: Vec<String> = std::env::args()
        .filter(|argument| argument.to_lowercase().ends_with(".toml"))
        .collect();
    if scenarios.is_empty() {
        scenarios = ["duel", "classic", "full"].map(String::from).into();
    }
    let registry = Registry::builtin();
    let &[random, greedy, champion] = registry.rulebook("tactics")?.starters() else {
        return Err(Error::input("tactics should have three starters"));
    };
    for scenario in scenarios.iter().map(String::as_str) {
        let options = Options::from_iter([("scenario".into(), scenario.into())]);
        let game = registry.load(&registry.setup("tactics", &options, Path::new(""))?)?;
        println!("{scenario}, {matches} matches a figure");

        let speed = steps_a_second(scenario)?;
        targets.hold(
            "rules alone",
            format!("{speed:.0} steps/s"),
            "500000 or more",
            speed >= STEPS_A_SECOND,
        );

        let as_red = play(game.as_ref(), [champion, greedy], matches / 2)?;
        let as_blue = play(game.as_ref(), [greedy, champion], matches / 2)?;
        let percent = |count: u64| 100.0 * count as f64 / (matches / 2 * 2) as f64;
        let wins = percent(as_red.wins[0] + as_blue.wins[1]);
        let measured = format!(
            "wins {wins:.1}%, loses {:.1}%",
            percent(as_red.wins[1] + as_blue.wins[0])
        );
        targets.hold(
            "champion against greedy",
            measured,
            "wins 70% or more",
            wins >= CHAMPION_WINS,
        );

        for starter in [random, greedy, champion] {
            let start = cpu_time()?;
            let Tally {
                wins: [red, blue],
                turns,
            } = play(game.as_ref(), [starter; 2], matches)?;
            let each = (cpu_time()? - start).as_secs_f64() * 1000.0 / turns as f64;
            let draws = 100.0 * (matches - red - blue) as f64 / matches as f64;
            let share = 100.0 * red as f64 / matches as f64 + draws / 2.0;
            let measured = format!("{share:.1}% of points, {draws:.0}% draws, {each:.2} ms/turn");
            let fair = (share - 50.0).abs() <= FIRST_MOVER_EDGE;
            targets.hold(
                &format!("first mover, two of {}", starter.name),
                measured,
                "40% to 60%",
                fair,
            );
        }
    }
    Ok(targets)
}

fn cpu_time() -> Result<Duration> {
    let now = clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID);
    now.map(Duration::from)
        .map_err(|error| Error::host(format!("cannot read the CPU clock: {error}")))
}

fn steps_a_second(scenario: &str) -> Result<f64> {
    let matches = RandomMatches::new(scenario, 1000, Seed::from_text("bench"))?;
    let start = cpu_time()?;
    let steps: u64 = (0..20).map(|_| matches.play()).sum();
    Ok(steps as f64 / (cpu_time()? - start).as_secs_f64())
}

#[derive(Default)]
struct Tally {
    wins: [u64; 2],
    turns: u64,
}

fn play(game: &dyn Game, seats: [Starter; 2], matches: u64) -> Result<Tally> {
    let mut tally = Tally::default();
    for n in 0..matches {
        let seed = Seed::from_text("bench").nth(n);
        let mut position = game.start(2, seed)?;
        let mut rng = seed.derive("bots").rng();
        while let Some(due) = position.due()? {
            let chosen = (seats[due.seat.0].choose)(&position.state()?, &mut rng)?;
            position
                .play(&chosen)?
                .map_err(|illegal| Error::input(illegal.0))?;
            tally.turns += 1;
        }
        if let Some(loser) = position
            .outcome()?
            .places
            .iter()
            .position(|&place| place == 2)
        {
            tally.wins[1 - loser] += 1;
        }
    }
    Ok(tally)
}
