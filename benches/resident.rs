//! The cost of a long-lived bot's turn, and whether its clock is fair on an overloaded machine.
//!
//! It needs Linux, a C compiler, a JDK, and `/usr/bin/python3` with NumPy.

mod support;

use std::process::Command;

use support::report::Report;
use support::turns::*;
use support::*;

const LONG_LIVED: &str = "limits.launch = 'match'";

fn main() -> Report {
    let _scratch = enter_scratch();
    let mut report = Report::default();
    battleship_turns(&mut report);
    tron_match(&mut report);
    overloaded_machine(&mut report);
    report
}

/// Runs `work` with this thread, and every process that it starts, pinned to the current core.
#[cfg(target_os = "linux")]
fn on_one_core(work: impl FnOnce() -> f64) -> f64 {
    use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    let this_thread = nix::unistd::Pid::from_raw(0);
    let all_cores = sched_getaffinity(this_thread).expect("the allowed cores");
    let current_core = sched_getcpu().expect("the current core");
    let mut one_core = CpuSet::new();
    one_core.set(current_core).expect("a valid core");

    sched_setaffinity(this_thread, &one_core).expect("an allowed core");
    let result = work();
    sched_setaffinity(this_thread, &all_cores).expect("the allowed cores");
    result
}

#[cfg(not(target_os = "linux"))]
fn on_one_core(_: impl FnOnce() -> f64) -> f64 {
    panic!("only Linux can pin a program to one core")
}

/// The milliseconds of one round trip over pipes, with SIGSTOP and SIGCONT.
fn pipe_round_trip() -> f64 {
    const TRIPS: u32 = 100_000;
    let finished = run(Command::new("./pipe_loop").arg(TRIPS.to_string()));
    1e3 * finished.seconds / f64::from(TRIPS)
}

fn battleship_turns(report: &mut Report) {
    compile("trivial_bot", "trivial_bot", &[]);
    compile("pipe_loop", "pipe_loop", &[]);
    let states = write_starter_and_states();
    botbout("new battleship c-bot --lang c");

    let in_jail = |bot, matches| tournament(bot, matches, LONG_LIVED, "--jobs 1 --sandbox jail");
    let [kit, pipe, unflushed, subprocess, python] = rounds([
        &|| on_one_core(|| in_jail("c-bot", 200)),
        &|| on_one_core(pipe_round_trip),
        &|| on_one_core(|| in_jail("trivial_bot", 100)),
        &|| subprocess_loop(PYTHON_STARTER, &states),
        &|| tournament(PYTHON_STARTER, 30, LONG_LIVED, "--jobs 1"),
    ]);
    report.check_overhead("C kit bot in the jail, against a pipe", kit, pipe, 8.9);
    report.check_overhead(
        "C bot that never flushes, against a pipe",
        unflushed,
        pipe,
        16.0,
    );
    report.check_speedup(
        "Python kit bot, against subprocess.run",
        python,
        subprocess,
        75.0,
    );
}

struct TronMatch {
    ticks: u64,
    milliseconds: f64,
}

/// Plays Tron between a Java bot and a NumPy bot. The time includes their builds.
fn play_tron(seed: usize, flags: &str) -> TronMatch {
    // The bots follow the edge until they meet, which takes about 200 ticks on this board.
    let play = "play tron FirstSafeBot.java last_safe_bot.py --rule width=150 --rule height=8";
    let finished = botbout(&format!(
        "{play} --seed {seed} --json --python {PYTHON} {flags}"
    ));

    let result = finished.json();
    for player in result["players"].as_array().expect("players") {
        assert!(player["usage"]["faults"].is_null(), "{result}");
    }
    TronMatch {
        ticks: result["ticks"].as_u64().expect("ticks"),
        milliseconds: 1e3 * finished.seconds,
    }
}

fn tron_match(report: &mut Report) {
    botbout("init tron --own-game");
    copy_support_file("FirstSafeBot.java");
    copy_support_file("last_safe_bot.py");

    let play_long_lived = |seed| play_tron(seed, "--launch match");
    let seed = (0..500)
        .find(|&seed| (200..210).contains(&play_long_lived(seed).ticks))
        .expect("a match of about 200 ticks");
    let [long_lived] = rounds([&|| play_long_lived(seed).milliseconds]);
    let cold = play_tron(seed, "--launch turn --cold");

    let what = format!("{} ticks of Tron, against cold launches", cold.ticks);
    let baseline = long_lived.map(|_| cold.milliseconds);
    report.check_speedup(&what, long_lived, baseline, 39.0);
}

/// Plays a tournament on 10 jobs, with bots that use 30 ms of their 50.
fn overloaded_machine(report: &mut Report) {
    compile("trivial_bot", "busy_bot", &["-DBURN_MS=30"]);
    let stage = round_robin_stage(2);
    let settings = format!("{stage}\n{LONG_LIVED}\nlimits.move_time = '50ms'");
    write_tournament("battleship", "busy_bot", 5, &settings);

    let finished = botbout("run cup.toml --out overloaded --jobs 10 --json");
    print_faults("overloaded");

    let turns = finished.total("turns");
    let faults = finished.total("faults");
    report.require(
        "10 jobs, with bots that use 60% of their time",
        &format!("{faults} faults in {turns} turns"),
        "none in at least 2,000",
        faults == 0.0 && turns >= 2000.0,
    );
}

/// Prints each turn that has a fault, with its evidence. A false fault is too rare to reproduce.
fn print_faults(run: &str) {
    let records = glob::glob(&format!("{run}/matches/*/*/*.json")).expect("a valid pattern");
    for path in records.flatten() {
        let record = read_json(path);
        for turn in record["turns"].as_array().expect("turns") {
            if !turn["fault"].is_null() {
                println!("A fault in match {}: {turn}", record["id"]);
            }
        }
    }
}
