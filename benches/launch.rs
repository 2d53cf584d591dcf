//! What a turn costs: a whole tournament's time over its turns, beside the plainest way to launch the same bot.
//!
//! It needs a C compiler, `/usr/bin/python3` with NumPy, and `/usr/bin/bwrap`. Each round measures both sides of a
//! comparison, and the round with the median ratio counts.

mod support;

use std::fs;
use std::process::Command;

use support::turns::*;
use support::*;

const BUBBLEWRAP: &str = "/usr/bin/bwrap --unshare-all --die-with-parent --new-session --ro-bind /usr /usr --ro-bind-try /lib /lib \
                          --ro-bind-try /lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --ro-bind . /bot --chdir /bot";

fn spawn_loop(times: usize, command: &str) -> f64 {
    1e3 * timed(
        Command::new("./spawn_loop")
            .arg(times.to_string())
            .args(command.split_whitespace())
            .arg("state-40.json"),
    )
    .1 / times as f64
}

/// The moves of a seeded match between two NumPy bots.
fn numpy_moves(flags: &str) -> Vec<serde_json::Value> {
    botbout(&format!(
        "play battleship numpy_bot.py numpy_bot.py --seed 1 --record numpy.json --python {PYTHON}{flags}"
    ));
    let record: serde_json::Value =
        serde_json::from_slice(&fs::read("numpy.json").expect("a record")).expect("JSON");
    record["turns"]
        .as_array()
        .expect("turns")
        .iter()
        .map(|turn| turn["move"].clone())
        .collect()
}

fn referee_alone() -> f64 {
    write_tournament(
        "battleship",
        "starter:random",
        4,
        "stage = [{ format = 'round-robin', matches = 100 }]",
    );
    let (turns, seconds) = fill(1, Moves::Scripted);
    1e3 * seconds / turns as f64
}

fn main() -> Targets {
    let _scratch = enter_scratch();
    compile("trivial_bot", "trivial_bot", &[]);
    compile("spawn_loop", "spawn_loop", &[]);
    let states = starter_and_states();
    botbout("new battleship c-bot --lang c");
    timed(Command::new("cc").args([
        "-O2",
        "c-bot/battleship_bot.c",
        "-o",
        "kit_bot",
        "-lm",
        "-pthread",
    ]));
    fs::copy(repository("benches/support/numpy_bot.py"), "numpy_bot.py")
        .expect("a writable folder");

    // Sides that are compared follow each other closely.
    let [warm_twice, warm, subprocess] = rounds([
        &|| tournament("my-bot/battleship_bot.py", 8, "", "--jobs 2"),
        &|| tournament("my-bot/battleship_bot.py", 8, "", "--jobs 1"),
        &|| subprocess_loop("my-bot/battleship_bot.py", &states),
    ]);
    let [numpy_loop, numpy] = rounds([&|| subprocess_loop("numpy_bot.py", &states[..40]), &|| {
        tournament("numpy_bot.py", 4, "", "--jobs 1")
    }]);
    let [bare_kit, kit] = rounds([&|| spawn_loop(10_000, "./kit_bot"), &|| {
        tournament("c-bot", 20, "", "--jobs 1 --sandbox jail")
    }]);
    let [landlock, bare, jail, bubblewrap, jail_twice] = rounds([
        &|| tournament("trivial_bot", 20, "", "--jobs 1 --sandbox landlock"),
        &|| spawn_loop(10_000, "./trivial_bot"),
        &|| tournament("trivial_bot", 20, "", "--jobs 1 --sandbox jail"),
        &|| spawn_loop(300, &format!("{BUBBLEWRAP} ./trivial_bot")),
        &|| tournament("trivial_bot", 20, "", "--jobs 2 --sandbox jail"),
    ]);
    let [referee] = rounds([&referee_alone]).map(median);

    let mut targets = Targets::default();
    targets.faster(
        "Python kit bots, against subprocess.run",
        warm,
        subprocess,
        10.0,
    );
    targets.faster("NumPy bots, against subprocess.run", numpy, numpy_loop, 8.0);
    let moves = numpy_moves("");
    let cold_moves = numpy_moves(" --cold");
    let alike = moves
        .iter()
        .zip(&cold_moves)
        .filter(|(a, b)| a == b)
        .count();
    targets.hold(
        "NumPy bots, warm against cold",
        format!("{alike} of {} moves alike", moves.len()),
        "all",
        moves == cold_moves,
    );
    targets.costs(
        "C kit bot in the jail, against posix_spawn",
        kit,
        bare_kit,
        1.3,
    );
    targets.costs("C bot in the jail, against posix_spawn", jail, bare, 1.3);
    targets.costs(
        "C bot under Landlock, against posix_spawn",
        landlock,
        bare,
        1.6,
    );
    targets.faster(
        "C bot in the jail, against bubblewrap",
        jail,
        bubblewrap,
        7.0,
    );
    targets.hold(
        "The referee alone",
        format!("{referee:.4} ms a turn"),
        "0.05 ms",
        referee < 0.05,
    );
    targets.faster("2 jobs against 1, C bot", jail_twice, jail, 1.85);
    targets.faster("2 jobs against 1, Python kit bots", warm_twice, warm, 1.85);
    targets
}
