//! A season: how soon its table finds the true order, and what a night costs when nothing has changed.

mod support;

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use botbout::Seed;
use botbout::bench::season::SeasonSimulation;
use rayon::prelude::*;
use support::*;

const SIMULATIONS: u64 = 100;
const TEAMS: usize = 300;
const ROUNDS: usize = 30;

/// The mean matches that the ladder and random pairing need, on the same fields.
fn matches_needed() -> [f64; 2] {
    let field = |n| SeasonSimulation::new(100, 400.0, Seed::from_text("season").nth(n).rng());
    let needs: [fn(SeasonSimulation, f64) -> usize; 2] = [
        SeasonSimulation::ladder_needs,
        SeasonSimulation::random_needs,
    ];
    needs.map(|it| {
        (0..SIMULATIONS)
            .into_par_iter()
            .map(|n| it(field(n), 0.98))
            .sum::<usize>() as f64
            / SIMULATIONS as f64
    })
}

fn hand_in(team: usize, version: usize) {
    let bot = format!("#!/bin/sh\n# version {version}\necho $((BOTBOUT_SEED % 400 + {team}))\n");
    std::fs::write(format!("bots/team{team:03}.sh"), bot).expect("a writable folder");
}

/// The seconds from the start of `season` until it begins to play, and from the end of play until it exits.
fn around_a_round() -> f64 {
    let started = Instant::now();
    let mut child = Command::new(BINARY)
        .args(["season", "cup.toml"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .expect("Botbout");
    let mut began = None;
    let mut ended = started;
    for line in std::io::BufRead::lines(std::io::BufReader::new(
        child.stderr.take().expect("a pipe"),
    ))
    .map_while(Result::ok)
    {
        began = began.or(line.contains(" bots in ").then(Instant::now));
        ended = Instant::now();
    }
    assert!(child.wait().expect("an exit").success());
    (began.expect("a round") - started + ended.elapsed()).as_secs_f64()
}

fn main() -> Targets {
    let mut targets = Targets::default();
    let [ladder, random] = matches_needed();
    let figure = format!(
        "{ladder:.0} against {random:.0}, {:.0}%",
        100.0 * ladder / random
    );
    targets.hold(
        "Matches to a rank correlation of 0.98, against random",
        figure,
        "65%",
        ladder <= 0.65 * random,
    );
    if std::env::args().any(|word| word == "--only-simulations") {
        return targets;
    }

    let _scratch = enter_scratch();
    let file = format!(
        "game = {:?}\nseed = 'a seed for the benchmarks'\nbots = ['bots/*']\n",
        repository("tests/cli/high-card")
    );
    std::fs::create_dir("bots")
        .and_then(|()| std::fs::write("cup.toml", file))
        .expect("a writable folder");
    let mut versions = 0;
    for round in 0..ROUNDS {
        // After the first round, a tenth of the teams hand in a new version for each.
        let changing = (0..TEAMS).filter(|team| round == 0 || team % 10 == round % 10);
        versions += changing.inspect(|&team| hand_in(team, round)).count();
        botbout("season cup.toml");
    }
    let seconds = around_a_round();
    targets.hold(
        "Taking in 300 unchanged teams, and the table of 31 rounds",
        format!("{seconds:.2} s"),
        "5 s",
        seconds < 5.0,
    );
    let sources = glob::glob("seasons/cup/rounds/*/bots/*/src/*")
        .expect("a pattern")
        .flatten();
    let stored =
        HashSet::<u64>::from_iter(sources.map(|path| path.metadata().expect("a file").ino())).len();
    targets.hold(
        "Copies of their source on the disk",
        format!("{stored} for {versions} versions"),
        "one each",
        stored == versions,
    );
    targets
}
