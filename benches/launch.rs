//! The cost of a turn: a tournament's time divided by its turns, compared with the simplest way to
//! launch the same bot.
//!
//! It needs a C compiler, `/usr/bin/python3` with NumPy, and `/usr/bin/bwrap`. Each round measures
//! both sides of a comparison, one just after the other. The round with the median ratio counts.

mod support;

use std::process::Command;

use botbout::bench::runs::Moves;
use serde_json::Value;
use support::report::{Documented, Report};
use support::turns::*;
use support::*;

const BUBBLEWRAP: &str = "/usr/bin/bwrap --unshare-all --die-with-parent --new-session \
    --ro-bind /usr /usr --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 \
    --proc /proc --dev /dev --tmpfs /tmp --ro-bind . /bot --chdir /bot";

fn main() -> Report {
    let _scratch = enter_scratch();
    let states = write_starter_and_states();
    compile("spawn_loop", "spawn_loop", &[]);

    let mut report = Report::default();
    python_kit_bot(&mut report, &states);
    numpy_bot(&mut report, &states[..40]);
    c_kit_bot(&mut report);
    trivial_c_bot(&mut report);
    referee_alone(&mut report);
    report
}

/// The milliseconds per launch when a C loop starts `command` with `posix_spawn`.
fn spawn_loop(launches: usize, command: &str) -> f64 {
    let finished = run(Command::new("./spawn_loop")
        .arg(launches.to_string())
        .args(command.split_whitespace())
        .arg("state-40.json"));
    1e3 * finished.seconds / launches as f64
}

fn python_kit_bot(report: &mut Report, states: &[String]) {
    let [two_jobs, one_job, baseline] = rounds([
        &|| tournament(PYTHON_STARTER, 8, "", "--jobs 2"),
        &|| tournament(PYTHON_STARTER, 8, "", "--jobs 1"),
        &|| subprocess_loop(PYTHON_STARTER, states),
    ]);
    report.check_speedup(
        "Python kit bot, against subprocess.run",
        one_job,
        baseline,
        9.2,
    );
    report.check_speedup("Python kit bot, 2 jobs against 1", two_jobs, one_job, 2.04);
}

fn numpy_bot(report: &mut Report, states: &[String]) {
    copy_support_file("numpy_bot.py");
    let in_loop = || subprocess_loop("numpy_bot.py", states);
    let in_botbout = || tournament("numpy_bot.py", 4, "", "--jobs 1");
    let [baseline, ours] = rounds([&in_loop, &in_botbout]);
    report.check_speedup("NumPy bot, against subprocess.run", ours, baseline, 20.0);

    let warm = numpy_moves("");
    let cold = numpy_moves(" --cold");
    let equal = warm.iter().zip(&cold).filter(|(a, b)| a == b).count();
    let measured = format!("{equal} of {} moves are equal", warm.len());
    report.require(
        "NumPy bot, warm against cold",
        &measured,
        "all",
        warm == cold,
    );
}

/// The moves of a seeded match between two NumPy bots.
fn numpy_moves(flags: &str) -> Vec<Value> {
    let play = "play battleship numpy_bot.py numpy_bot.py --seed 1 --record numpy.json";
    botbout(&format!("{play} --python {PYTHON}{flags}"));

    let record = read_json("numpy.json");
    let turns = record["turns"].as_array().expect("turns");
    turns.iter().map(|turn| turn["move"].clone()).collect()
}

fn c_kit_bot(report: &mut Report) {
    botbout("new battleship c-bot --lang c");
    let arguments = "-O2 c-bot/battleship_bot.c -o kit_bot -lm -pthread";
    run(Command::new("cc").args(arguments.split(' ')));

    let in_loop = || spawn_loop(10_000, "./kit_bot");
    let in_jail = || tournament("c-bot", 20, "", "--jobs 1 --sandbox jail");
    let [baseline, jail] = rounds([&in_loop, &in_jail]);
    report.check_overhead(
        "C kit bot in the jail, against posix_spawn",
        jail,
        baseline,
        1.2,
    );
}

fn trivial_c_bot(report: &mut Report) {
    compile("trivial_bot", "trivial_bot", &[]);
    let [landlock, spawn, jail, bwrap, two_jobs] = rounds([
        &|| tournament("trivial_bot", 20, "", "--jobs 1 --sandbox landlock"),
        &|| spawn_loop(10_000, "./trivial_bot"),
        &|| tournament("trivial_bot", 20, "", "--jobs 1 --sandbox jail"),
        &|| spawn_loop(300, &format!("{BUBBLEWRAP} ./trivial_bot")),
        &|| tournament("trivial_bot", 20, "", "--jobs 2 --sandbox jail"),
    ]);
    report.check_overhead("C bot in the jail, against posix_spawn", jail, spawn, 1.42);
    report.check_overhead(
        "C bot under Landlock, against posix_spawn",
        landlock,
        spawn,
        1.41,
    );
    report.check_speedup("C bot in the jail, against bubblewrap", jail, bwrap, 7.5);
    report.check_speedup("C bot, 2 jobs against 1", two_jobs, jail, 1.71);
}

fn referee_alone(report: &mut Report) {
    write_tournament("battleship", "starter:random", 4, &round_robin_stage(100));
    let [times] = rounds([&|| fill_run(1, Moves::Scripted)]);
    let documented = Documented::Time(0.013);
    report.check("The referee alone", median(times), "ms a turn", documented);
}
