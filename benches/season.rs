//! A season: how quickly its ladder finds the true order, and the overhead of a round.

mod support;

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use botbout::Seed;
use botbout::bench::season::SeasonSimulation;
use rayon::prelude::*;
use support::report::{Documented, Report};
use support::*;

const SIMULATIONS: u64 = 100;
const RANK_CORRELATION: f64 = 0.98;
const TEAMS: usize = 300;
const ROUNDS: usize = 30;

fn main() -> Report {
    let mut report = Report::default();
    convergence(&mut report);
    if !has_flag("--only-simulations") {
        long_season(&mut report);
    }
    report
}

fn convergence(report: &mut Report) {
    let ladder = mean_matches(SeasonSimulation::ladder_needs);
    let random = mean_matches(SeasonSimulation::random_needs);
    report.check(
        "Matches to reach the true order, against random pairing",
        ladder / random,
        &format!("x as many: {ladder:.0} against {random:.0}"),
        Documented::Overhead(0.63),
    );
}

/// The mean number of matches that a pairing method needs. Every method gets the same fields.
fn mean_matches(matches_needed: fn(SeasonSimulation, f64) -> usize) -> f64 {
    let simulate = |number| {
        let rng = Seed::from_text("season").nth(number).rng();
        matches_needed(SeasonSimulation::new(100, 400.0, rng), RANK_CORRELATION)
    };
    let total: usize = (0..SIMULATIONS).into_par_iter().map(simulate).sum();
    total as f64 / SIMULATIONS as f64
}

fn long_season(report: &mut Report) {
    let _scratch = enter_scratch();
    let game = repository("tests/cli/high-card");
    let file = format!("game = {game:?}\nseed = 'a seed for the benchmarks'\nbots = ['bots/*']\n");
    fs::write("cup.toml", file).expect("a writable folder");
    fs::create_dir("bots").expect("a writable folder");

    let mut versions = 0;
    for round in 0..ROUNDS {
        // In each round after the first, a tenth of the teams submit a new version.
        for team in (0..TEAMS).filter(|team| round == 0 || team % 10 == round % 10) {
            submit(team, round);
            versions += 1;
        }
        botbout("season cup.toml");
    }

    report.check(
        "Importing 300 unchanged teams, and the table of 31 rounds",
        seconds_outside_play(),
        "s",
        Documented::Time(3.7),
    );
    let stored = stored_sources();
    report.require(
        "Copies of their source on disk",
        &format!("{stored} for {versions} versions"),
        "one each",
        stored == versions,
    );
}

fn submit(team: usize, version: usize) {
    let bot = format!("#!/bin/sh\n# version {version}\necho $((BOTBOUT_SEED % 400 + {team}))\n");
    fs::write(format!("bots/team{team:03}.sh"), bot).expect("a writable folder");
}

/// Plays a round. Returns the seconds before play begins, plus the seconds after it ends.
fn seconds_outside_play() -> f64 {
    let started = Instant::now();
    let mut child = Command::new(BINARY)
        .args(["season", "cup.toml"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .expect("Botbout");
    let progress = BufReader::new(child.stderr.take().expect("a pipe"));

    let mut play_began = None;
    let mut play_ended = started;
    for line in progress.lines().map_while(Result::ok) {
        if play_began.is_none() && line.contains(" bots in ") {
            play_began = Some(Instant::now());
        }
        play_ended = Instant::now();
    }
    assert!(child.wait().expect("an exit status").success());

    let before = play_began.expect("a round") - started;
    let after = play_ended.elapsed();
    (before + after).as_secs_f64()
}

/// The number of source files in the season. Hard links to one file count once.
fn stored_sources() -> usize {
    let sources = glob::glob("seasons/cup/rounds/*/bots/*/src/*").expect("a valid pattern");
    let inodes: HashSet<u64> = sources
        .flatten()
        .map(|path| path.metadata().expect("a file").ino())
        .collect();
    inodes.len()
}
