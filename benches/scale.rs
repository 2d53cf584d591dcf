//! Large runs: standings, resuming and verifying. Also what the protocol of an own game adds to a turn.
//!
//! The larger run takes about 1 GB in the temporary folder.

mod support;

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use support::*;

/// The seconds that `standings` twice, a resumed `run` and `verify` take on a Swiss run of 1,000 bots.
///
/// Some machines do not keep written files in the page cache. There the first `standings` reads from disk.
fn large_run(rounds: usize, matches: usize) -> [f64; 4] {
    let _scratch = enter_scratch();
    write_tournament(
        "battleship",
        "starter:random",
        1000,
        &format!("stage = [{{ format = 'swiss', rounds = {rounds}, matches = {matches} }}]"),
    );
    fill(rayon::current_num_threads(), Moves::Scripted);
    std::fs::remove_file(format!("runs/cup/matches/stage-1/round-{rounds}/s1-r{rounds}-p1-m1-a1.json"))
        .expect("a record");
    ["standings runs/cup", "standings runs/cup", "run cup.toml", "verify runs/cup"].map(|line| botbout(line).1)
}

/// The milliseconds a turn that the rules program and its protocol take, from replaying without any bot.
fn own_game_turn() -> f64 {
    let _scratch = enter_scratch();
    timed(Command::new("cp").arg("-r").arg(repository("games/connect-four")).arg("game"));
    write_tournament("game", "starter:random", 2, "stage = [{ format = 'round-robin', matches = 300 }]");
    let turns = total(&botbout("run cup.toml --json").0, "turns");
    1e3 * timed(Command::new(BINARY).args(["verify", "runs/cup"]).env("RAYON_NUM_THREADS", "1")).1 / turns
}

fn main() {
    let turn = own_game_turn();
    let (small, [first, standings, resume, verify]) = (large_run(10, 2), large_run(10, 20));
    let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN).expect("usage").max_rss() as f64 / 1024.0;
    report("Standings of 100,000 matches, first read", format!("{first:.2} s"), "5 s", first < 5.0);
    report("The same, read again", format!("{standings:.2} s"), "5 s", standings < 5.0);
    report("Resuming them, with one left to play", format!("{resume:.2} s"), "5 s", resume < 5.0);
    report("The most memory of any of these commands", format!("{megabytes:.0} MB"), "300 MB", megabytes < 300.0);
    let growth = [first / small[0], standings / small[1], resume / small[2]];
    report(
        "Against 10,000 matches",
        format!("{:.1}x, {:.1}x and {:.1}x the time", growth[0], growth[1], growth[2]),
        "10x",
        growth.iter().all(|&it| it <= 10.0),
    );
    report("Verifying", format!("{:.0} matches a second", 1e5 / verify), "2,000", 1e5 / verify >= 2000.0);
    report(
        "A turn of Connect Four's rules in Python, protocol included",
        format!("{turn:.3} ms"),
        "0.3 ms",
        turn < 0.3,
    );
}
