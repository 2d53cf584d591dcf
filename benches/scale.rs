//! Large runs: standings, the cross table, resuming and verifying. Also the cost of a turn of a
//! custom game's rules.
//!
//! The largest run takes about 1 GB in the temporary folder.

mod support;

use std::process::{Command, Stdio};
use std::time::Duration;

use botbout::bench::runs::Moves;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use support::report::{Documented, Report};
use support::*;

/// With this flag, the benchmark only runs one `botbout` command and prints its [`Cost`]. Each
/// command needs a fresh parent: a process can ask only for the total usage of its children, and on
/// Linux a child's peak memory starts from its parent's.
const MEASURE: &str = "--measure";
const SWISS_ROUNDS: usize = 10;

fn main() -> Report {
    let mut report = Report::default();
    let mut from_flag = std::env::args().skip_while(|argument| argument != MEASURE);
    if let Some(arguments) = from_flag.nth(1) {
        println!("{}", serde_json::json!(Cost::of_only_child(&arguments)));
        return report;
    }

    large_runs(&mut report);
    cross_table(&mut report);
    custom_game_turn(&mut report);
    report
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

impl Cost {
    /// The cost of running `botbout` with `arguments`.
    fn of(arguments: &str) -> Self {
        let this_program = std::env::current_exe().expect("this program's path");
        let finished = run(Command::new(this_program).args([MEASURE, arguments]));
        serde_json::from_str(&finished.stdout).expect("a cost")
    }

    fn of_only_child(arguments: &str) -> Self {
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).stdout(Stdio::null());
        let seconds = run(&mut command).seconds;

        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the child's usage");
        let cpu_time = usage.user_time() + usage.system_time();
        Self {
            seconds,
            cpu_seconds: cpu_time.num_microseconds() as f64 / 1e6,
            megabytes: peak_megabytes(&usage),
        }
    }
}

fn play_swiss(bots: usize, rounds: usize, matches: usize) {
    let stage = format!("stage = [{{ format = 'swiss', rounds = {rounds}, matches = {matches} }}]");
    write_tournament("battleship", "starter:random", bots, &stage);
    fill_run(rayon::current_num_threads(), Moves::Scripted);
}

/// The costs of the commands on one Swiss run of 1,000 bots.
struct RunCosts {
    /// On a machine that does not keep written files in the page cache, this reads from disk.
    standings_without_index: Cost,
    standings_with_index: Cost,
    resume: Cost,
    verify: Cost,
}

impl RunCosts {
    fn measure(matches_per_series: usize) -> Self {
        let _scratch = enter_scratch();
        play_swiss(1000, SWISS_ROUNDS, matches_per_series);

        // This leaves one match for the resumed run to play.
        let last_round = format!("runs/cup/matches/stage-1/round-{SWISS_ROUNDS}");
        let record = format!("{last_round}/s1-r{SWISS_ROUNDS}-p1-m1-a1.json");
        std::fs::remove_file(record).expect("a record");
        // The index leaves out a record that has only just been written.
        std::thread::sleep(Duration::from_secs(2));

        let standings_without_index = Cost::of("standings runs/cup");
        let mut repeats: Vec<Cost> = (0..5).map(|_| Cost::of("standings runs/cup")).collect();
        repeats.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Self {
            standings_without_index,
            standings_with_index: repeats[repeats.len() / 2],
            resume: Cost::of("run cup.toml"),
            verify: Cost::of("verify runs/cup"),
        }
    }

    fn peak_megabytes(&self) -> f64 {
        let costs = [
            self.standings_without_index,
            self.standings_with_index,
            self.resume,
            self.verify,
        ];
        costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max)
    }
}

fn large_runs(report: &mut Report) {
    let small = RunCosts::measure(2);
    let large = RunCosts::measure(20);

    let mut check = |what: &str, cost_of: fn(&RunCosts) -> Cost, seconds: f64, growth: f64| {
        let cost = cost_of(&large);
        let unit = format!("s, {:.2} s of CPU", cost.cpu_seconds);
        report.check(what, cost.seconds, &unit, Documented::Time(seconds));
        // The two runs are measured minutes apart, so their ratio is as noisy as a time.
        let ratio = cost.seconds / cost_of(&small).seconds;
        let documented = Documented::Time(growth);
        report.check("  against 10,000 matches", ratio, "x the time", documented);
    };
    println!("A run of 100,000 matches");
    check(
        "Standings, without the index",
        |it| it.standings_without_index,
        7.8,
        9.0,
    );
    check(
        "Standings, with the index",
        |it| it.standings_with_index,
        0.64,
        5.3,
    );
    check("Resuming, with one match left", |it| it.resume, 2.9, 2.3);

    let rate = 100_000.0 / large.verify.seconds;
    report.check(
        "Verifying",
        rate,
        "matches a second",
        Documented::Rate(3000.0),
    );
    let peak = large.peak_megabytes();
    report.check(
        "The highest peak memory",
        peak,
        "MB",
        Documented::Size(204.0),
    );
}

/// The peak memory of `standings --cross`, in the output format that needs the most.
fn cross_table(report: &mut Report) {
    let _scratch = enter_scratch();
    play_swiss(2000, 5, 2);

    let mut peak = 0.0f64;
    for format in ["table", "markdown", "csv", "json"] {
        let cost = Cost::of(&format!("standings runs/cup --cross --format {format}"));
        peak = peak.max(cost.megabytes);
    }
    report.check(
        "The cross table of 2,000 bots",
        peak,
        "MB",
        Documented::Size(40.0),
    );
}

/// Times a rules program and its protocol by replaying matches, which launches no bot.
fn custom_game_turn(report: &mut Report) {
    let _scratch = enter_scratch();
    let game = repository("games/connect-four");
    run(Command::new("cp").arg("-r").arg(game).arg("game"));
    write_tournament("game", "starter:random", 2, &round_robin_stage(300));
    let turns = botbout("run cup.toml --json").total("turns");

    let mut verify = Command::new(BINARY);
    verify.args(["verify", "runs/cup"]);
    verify.env("RAYON_NUM_THREADS", "1");
    report.check(
        "A turn of Connect Four's rules in Python, protocol included",
        1e3 * run(&mut verify).seconds / turns,
        "ms",
        Documented::Time(0.17),
    );
}
