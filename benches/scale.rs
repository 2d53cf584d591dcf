//! Large runs: standings, the cross table, resuming and verifying. Also what the protocol of an own game adds to a turn.
//!
//! The largest run takes about 1 GB in the temporary folder.

mod support;

use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use support::*;

/// Has this program run `botbout` and print its [`Cost`]. A process can ask only for that of all its children, and
/// on Linux a child's peak of memory starts from its parent's.
const MEASURE: &str = "--measure";
/// What `standings --cross` of 2,000 bots took when it held the whole table.
const CROSS_TABLE_MEGABYTES: f64 = 498.0;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

impl Cost {
    fn of(line: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().expect("a program"));
        serde_json::from_str(&timed(command.args([MEASURE, line])).0).expect("a cost")
    }

    fn measure(line: &str) -> Self {
        let seconds = timed(
            Command::new(BINARY)
                .args(line.split(' '))
                .stdout(Stdio::null()),
        )
        .1;
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("usage");
        let cpu_seconds = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
        let unit = if cfg!(target_os = "macos") {
            1.0
        } else {
            1024.0
        };
        Self {
            seconds,
            cpu_seconds,
            megabytes: usage.max_rss() as f64 * unit / 1e6,
        }
    }

    fn time(self) -> String {
        format!("{:.2} s, {:.2} s of CPU", self.seconds, self.cpu_seconds)
    }
}

fn play_swiss(bots: usize, rounds: usize, matches: usize) {
    let stages =
        format!("stage = [{{ format = 'swiss', rounds = {rounds}, matches = {matches} }}]");
    write_tournament("battleship", "starter:random", bots, &stages);
    fill(rayon::current_num_threads(), Moves::Scripted);
}

/// `standings` without its index, a repeat with it, a resumed `run` and `verify`, on a Swiss run of 1,000 bots.
///
/// Some machines do not keep written files in the page cache. There the first `standings` reads from disk.
fn large_run(rounds: usize, matches: usize) -> [Cost; 4] {
    let _scratch = enter_scratch();
    play_swiss(1000, rounds, matches);
    std::fs::remove_file(format!(
        "runs/cup/matches/stage-1/round-{rounds}/s1-r{rounds}-p1-m1-a1.json"
    ))
    .expect("a record");
    // The index leaves out a record that has only just been written.
    std::thread::sleep(Duration::from_secs(2));
    let first = Cost::of("standings runs/cup");
    let mut repeats = [(); 5].map(|()| Cost::of("standings runs/cup"));
    repeats.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    [
        first,
        repeats[2],
        Cost::of("run cup.toml"),
        Cost::of("verify runs/cup"),
    ]
}

/// The most megabytes that the cross table of 2,000 bots takes in any of its formats.
fn cross_table() -> f64 {
    let _scratch = enter_scratch();
    play_swiss(2000, 5, 2);
    let cost =
        |format| Cost::of(&format!("standings runs/cup --cross --format {format}")).megabytes;
    ["table", "markdown", "csv", "json"]
        .map(cost)
        .into_iter()
        .fold(0.0, f64::max)
}

/// The milliseconds a turn that the rules program and its protocol take, from replaying without any bot.
fn own_game_turn() -> f64 {
    let _scratch = enter_scratch();
    timed(
        Command::new("cp")
            .arg("-r")
            .arg(repository("games/connect-four"))
            .arg("game"),
    );
    write_tournament(
        "game",
        "starter:random",
        2,
        "stage = [{ format = 'round-robin', matches = 300 }]",
    );
    let turns = total(&botbout("run cup.toml --json").0, "turns");
    1e3 * timed(
        Command::new(BINARY)
            .args(["verify", "runs/cup"])
            .env("RAYON_NUM_THREADS", "1"),
    )
    .1 / turns
}

fn main() -> Targets {
    let mut targets = Targets::default();
    if let Some(line) = std::env::args().skip_while(|word| word != MEASURE).nth(1) {
        println!("{}", serde_json::json!(Cost::measure(&line)));
        return targets;
    }
    let small = large_run(10, 2);
    let large = large_run(10, 20);
    let [first, repeat, resume, verify] = large;
    targets.hold(
        "Standings of 100,000 matches, without the index",
        first.time(),
        "5 s",
        first.seconds < 5.0,
    );
    targets.hold(
        "The same again, with it",
        repeat.time(),
        "0.5 s",
        repeat.seconds < 0.5,
    );
    targets.hold(
        "Resuming them, with one left to play",
        resume.time(),
        "5 s",
        resume.seconds < 5.0,
    );
    let growth = [0, 1, 2].map(|at| large[at].seconds / small[at].seconds);
    let figure = format!(
        "{:.1}x, {:.1}x and {:.1}x the time",
        growth[0], growth[1], growth[2]
    );
    targets.hold(
        "Against 10,000 matches",
        figure,
        "10x",
        growth.iter().all(|&it| it <= 10.0),
    );
    let verified = 1e5 / verify.seconds;
    targets.hold(
        "Verifying",
        format!("{verified:.0} matches a second"),
        "2,000",
        verified >= 2000.0,
    );
    let megabytes = large.iter().map(|cost| cost.megabytes).fold(0.0, f64::max);
    targets.hold(
        "The most memory of any of these commands",
        format!("{megabytes:.0} MB"),
        "300 MB",
        megabytes < 300.0,
    );

    let cross = cross_table();
    let most = CROSS_TABLE_MEGABYTES / 10.0;
    let figure = format!("{cross:.0} MB against {CROSS_TABLE_MEGABYTES}");
    targets.hold(
        "The cross table of 2,000 bots",
        figure,
        &format!("{most} MB"),
        cross <= most,
    );
    let turn = own_game_turn();
    let what = "A turn of Connect Four's rules in Python, protocol included";
    targets.hold(what, format!("{turn:.3} ms"), "0.3 ms", turn < 0.3);
    targets
}
