//! What a turn costs when the bot lives for the match, and whether its clock is fair on a crowded machine.
//!
//! It needs Linux, a C compiler, a JDK, and `/usr/bin/python3` with NumPy.

mod support;

use std::fs;
use std::process::Command;

use serde_json::Value;
use support::turns::*;
use support::*;

const RESIDENT: &str = "limits.launch = 'match'";

/// Runs `work` with this thread, and so with all that it starts, held to the core that it is on.
#[cfg(target_os = "linux")]
fn on_one_core(work: impl FnOnce() -> f64) -> f64 {
    use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let this = nix::unistd::Pid::from_raw(0);
    let mut one = CpuSet::new();
    let all = sched_getaffinity(this).expect("the cores");
    one.set(sched_getcpu().expect("a core"))
        .and_then(|()| sched_setaffinity(this, &one))
        .expect("a core");
    let figure = work();
    sched_setaffinity(this, &all).expect("the cores");
    figure
}

#[cfg(not(target_os = "linux"))]
fn on_one_core(_: impl FnOnce() -> f64) -> f64 {
    panic!("only Linux can hold a program to one core")
}

/// The ticks and seconds of a whole `play` of Tron between a Java and a NumPy bot.
fn tron(seed: usize, flags: &str) -> (u64, f64) {
    // The bots ride round the edge until they meet, which on this board takes about 200 ticks.
    let bots = "FirstSafeBot.java last_safe_bot.py --rule width=150 --rule height=8";
    let (printed, seconds) = botbout(&format!(
        "play tron {bots} --seed {seed} --json --python {PYTHON} {flags}"
    ));
    let played: Value = serde_json::from_str(&printed).expect("JSON");
    assert!(
        played["players"]
            .as_array()
            .expect("players")
            .iter()
            .all(|player| player["usage"]["faults"].is_null()),
        "{printed}"
    );
    (played["ticks"].as_u64().expect("ticks"), seconds)
}

/// Prints each turn of a run that has a fault, with its evidence. A false fault is too rare to be looked for again.
fn print_faults(run: &str) {
    for path in glob::glob(&format!("{run}/matches/*/*/*.json"))
        .expect("a pattern")
        .flatten()
    {
        let record: Value =
            serde_json::from_slice(&fs::read(path).expect("a record")).expect("JSON");
        for turn in record["turns"]
            .as_array()
            .expect("turns")
            .iter()
            .filter(|turn| !turn["fault"].is_null())
        {
            println!("A fault in match {}: {turn}", record["id"]);
        }
    }
}

/// The turns and the faults of a tournament on 10 jobs, whose bots use 30 ms of their 50.
fn crowded() -> (f64, f64) {
    compile("trivial_bot", "busy_bot", &["-DBURN_MS=30"]);
    let stage = "stage = [{ format = 'round-robin', matches = 2 }]";
    write_tournament(
        "battleship",
        "busy_bot",
        5,
        &format!("{stage}\n{RESIDENT}\nlimits.move_time = '50ms'"),
    );
    let printed = botbout("run cup.toml --out crowded --jobs 10 --json").0;
    print_faults("crowded");
    (total(&printed, "turns"), total(&printed, "faults"))
}

fn main() -> Targets {
    let _scratch = enter_scratch();
    compile("trivial_bot", "trivial_bot", &[]);
    compile("pipe_loop", "pipe_loop", &[]);
    let states = starter_and_states();
    botbout("new battleship c-bot --lang c");
    let [kit, bare, trivial, subprocess, python] = rounds([
        &|| on_one_core(|| tournament("c-bot", 200, RESIDENT, "--jobs 1 --sandbox jail")),
        &|| on_one_core(|| timed(Command::new("./pipe_loop").arg("100000")).1 / 100.0),
        &|| on_one_core(|| tournament("trivial_bot", 100, RESIDENT, "--jobs 1 --sandbox jail")),
        &|| subprocess_loop("my-bot/battleship_bot.py", &states),
        &|| tournament("my-bot/battleship_bot.py", 30, RESIDENT, "--jobs 1"),
    ]);
    let mut targets = Targets::default();
    targets.costs(
        "C kit bot in the jail, against a pipe with stop and continue",
        kit,
        bare,
        6.0,
    );
    targets.costs(
        "C bot that never flushes, and so needs a terminal",
        trivial,
        bare,
        18.0,
    );
    targets.faster(
        "Python kit bots, against subprocess.run",
        python,
        subprocess,
        60.0,
    );

    botbout("init tron --own-game");
    for bot in ["FirstSafeBot.java", "last_safe_bot.py"] {
        fs::copy(repository(&format!("benches/support/{bot}")), bot).expect("a writable folder");
    }
    let seed = (0..500)
        .find(|&seed| (200..210).contains(&tron(seed, "--launch match").0))
        .expect("a match of that length");
    let [resident] = rounds([&|| 1e3 * tron(seed, "--launch match").1]);
    let (ticks, cold) = tron(seed, "--launch turn --cold");
    let what = format!("{ticks} ticks of Tron, Java and NumPy, against cold launches");
    targets.faster(&what, resident, resident.map(|_| 1e3 * cold), 30.0);

    let (turns, faults) = crowded();
    let figure = format!("{faults} faults in {turns} turns");
    targets.hold(
        "10 jobs, bots that use 60% of their time",
        figure,
        "none in 2,000",
        faults == 0.0 && turns >= 2000.0,
    );
    targets
}
