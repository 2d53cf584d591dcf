//! The speed of the tactics rules, the strength of the champion, and the first mover's advantage.
//!
//! `cargo bench --bench tactics -- 200 mine.toml` plays 200 matches for each figure instead of
//! 1,000, in a custom scenario instead of the bundled ones. Times are CPU times.

mod support;

use std::process::{ExitCode, Termination};

use botbout::bench::tactics::RandomMatches;
use botbout::games::{Game, Options, Registry, Starter};
use botbout::{Error, Result, Seed};
use support::report::{Documented, Report};
use support::{cpu_timed, load_game};

const DEFAULT_MATCHES: u64 = 1000;

struct Scenario {
    name: String,
    /// Steps a second. A custom scenario has no documented figures.
    speed: Option<Documented>,
    champion_wins: Option<Documented>,
}

impl Scenario {
    fn bundled(name: &str, speed: f64, champion_wins: f64) -> Self {
        Self {
            name: name.into(),
            speed: Some(Documented::Rate(speed)),
            champion_wins: Some(Documented::SeededWins(champion_wins)),
        }
    }

    fn custom(path: String) -> Self {
        Self {
            name: path,
            speed: None,
            champion_wins: None,
        }
    }
}

fn main() -> ExitCode {
    match measure_all() {
        Ok(report) => report.report(),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn measure_all() -> Result<Report> {
    let matches = std::env::args().find_map(|argument| argument.parse().ok());
    let matches = matches.unwrap_or(DEFAULT_MATCHES).max(2);
    let mut scenarios: Vec<Scenario> = std::env::args()
        .filter(|argument| argument.to_lowercase().ends_with(".toml"))
        .map(Scenario::custom)
        .collect();
    if scenarios.is_empty() {
        scenarios = vec![
            Scenario::bundled("duel", 5_400_000.0, 98.6),
            Scenario::bundled("classic", 3_600_000.0, 98.2),
            Scenario::bundled("full", 1_400_000.0, 91.3),
        ];
    }

    let mut report = Report::default();
    for scenario in &scenarios {
        measure(&mut report, scenario, matches)?;
    }
    Ok(report)
}

fn measure(report: &mut Report, scenario: &Scenario, matches: u64) -> Result<()> {
    let registry = Registry::builtin();
    let &[random, greedy, champion] = registry.rulebook("tactics")?.starters() else {
        panic!("tactics has three starters")
    };
    let options = Options::from_iter([("scenario".into(), scenario.name.clone().into())]);
    let game = load_game("tactics", &options)?;
    println!("{}, {matches} matches for each figure", scenario.name);

    let speed = steps_per_second(&scenario.name)?;
    report.check_if_documented("rules alone", speed, "steps/s", scenario.speed);

    let per_side = matches / 2;
    let as_red = play(game.as_ref(), [champion, greedy], per_side)?;
    let as_blue = play(game.as_ref(), [greedy, champion], per_side)?;
    let wins = percent(as_red.red_wins + as_blue.blue_wins, 2 * per_side);
    let losses = percent(as_red.blue_wins + as_blue.red_wins, 2 * per_side);
    let unit = format!("% won, {losses:.1}% lost");
    report.check_if_documented(
        "champion against greedy",
        wins,
        &unit,
        scenario.champion_wins,
    );

    for starter in [random, greedy, champion] {
        first_mover_advantage(report, game.as_ref(), starter, matches)?;
    }
    Ok(())
}

fn first_mover_advantage(
    report: &mut Report,
    game: &dyn Game,
    starter: Starter,
    matches: u64,
) -> Result<()> {
    let (tally, seconds) = cpu_timed(|| play(game, [starter; 2], matches));
    let tally = tally?;

    let milliseconds = 1e3 * seconds / tally.turns as f64;
    let draws = percent(matches - tally.red_wins - tally.blue_wins, matches);
    let share = percent(tally.red_wins, matches) + draws / 2.0;
    report.require(
        &format!("first mover, {} against itself", starter.name),
        &format!("{share:.1}% of points, {draws:.0}% draws, {milliseconds:.2} ms/turn"),
        "40% to 60%",
        (40.0..=60.0).contains(&share),
    );
    Ok(())
}

fn percent(count: u64, total: u64) -> f64 {
    100.0 * count as f64 / total as f64
}

fn steps_per_second(scenario: &str) -> Result<f64> {
    let matches = RandomMatches::new(scenario, 1000, Seed::from_text("bench"))?;
    let (steps, seconds) = cpu_timed(|| (0..20).map(|_| matches.play()).sum::<u64>());
    Ok(steps as f64 / seconds)
}

#[derive(Default)]
struct Tally {
    red_wins: u64,
    blue_wins: u64,
    turns: u64,
}

/// Plays seeded matches. Red has the first seat.
fn play(game: &dyn Game, seats: [Starter; 2], matches: u64) -> Result<Tally> {
    let mut tally = Tally::default();
    for number in 0..matches {
        let seed = Seed::from_text("bench").nth(number);
        let mut position = game.start(2, seed)?;
        let mut rng = seed.derive("bots").rng();
        while let Some(due) = position.due()? {
            let chosen = (seats[due.seat.0].choose)(&position.state()?, &mut rng)?;
            if let Err(illegal) = position.play(&chosen)? {
                return Err(Error::input(illegal.0));
            }
            tally.turns += 1;
        }

        match position.outcome()?.places[..] {
            [1, 2] => tally.red_wins += 1,
            [2, 1] => tally.blue_wins += 1,
            _ => {}
        }
    }
    Ok(tally)
}
