//! What a turn costs: a whole tournament's time over its turns, beside the plainest way to launch the same bot.
//!
//! It needs a C compiler, `/usr/bin/python3` with NumPy, and `/usr/bin/bwrap`. Each round measures every side once, and the
//! medians of the rounds are compared.

mod support;

use std::fs;
use std::process::Command;

use support::turns::*;
use support::*;

const BUBBLEWRAP: &str = "/usr/bin/bwrap --unshare-all --die-with-parent --new-session --ro-bind /usr /usr --ro-bind-try /lib /lib \
                          --ro-bind-try /lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --ro-bind . /bot --chdir /bot";

fn spawn_loop(times: usize, command: &str) -> f64 {
    1e3 * timed(
        Command::new("./spawn_loop").arg(times.to_string()).args(command.split_whitespace()).arg("state-40.json"),
    )
    .1 / times as f64
}

/// The moves of a seeded match between two NumPy bots.
fn numpy_moves(flags: &str) -> Vec<serde_json::Value> {
    botbout(&format!(
        "play battleship numpy_bot.py numpy_bot.py --seed 1 --record numpy.json --python {PYTHON}{flags}"
    ));
    let record: serde_json::Value = serde_json::from_slice(&fs::read("numpy.json").expect("a record")).expect("JSON");
    record["turns"].as_array().expect("turns").iter().map(|turn| turn["move"].clone()).collect()
}

fn referee_alone() -> f64 {
    write_tournament("battleship", "starter:random", 4, "stage = [{ format = 'round-robin', matches = 100 }]");
    let (turns, seconds) = fill(1, Moves::Scripted);
    1e3 * seconds / turns as f64
}

fn main() -> Targets {
    let _scratch = enter_scratch();
    compile("trivial_bot", "trivial_bot", &[]);
    compile("spawn_loop", "spawn_loop", &[]);
    let states = starter_and_states();
    botbout("new battleship c-bot --lang c");
    timed(Command::new("cc").args(["-O2", "c-bot/battleship_bot.c", "-o", "kit_bot", "-lm", "-pthread"]));
    fs::copy(repository("benches/support/numpy_bot.py"), "numpy_bot.py").expect("a writable folder");

    let sides: [&dyn Fn() -> f64; 13] = [
        &|| tournament("my-bot/battleship_bot.py", 8, "", "--jobs 1"),
        &|| subprocess_loop("my-bot/battleship_bot.py", &states),
        &|| spawn_loop(6000, "./trivial_bot"),
        &|| tournament("trivial_bot", 20, "", "--jobs 1 --sandbox jail"),
        &|| tournament("trivial_bot", 20, "", "--jobs 2 --sandbox jail"),
        &|| tournament("trivial_bot", 20, "", "--jobs 1 --sandbox landlock"),
        &|| spawn_loop(300, &format!("{BUBBLEWRAP} ./trivial_bot")),
        &referee_alone,
        &|| tournament("my-bot/battleship_bot.py", 8, "", "--jobs 2"),
        &|| spawn_loop(6000, "./kit_bot"),
        &|| tournament("c-bot", 20, "", "--jobs 1 --sandbox jail"),
        &|| subprocess_loop("numpy_bot.py", &states[..40]),
        &|| tournament("numpy_bot.py", 4, "", "--jobs 1"),
    ];
    let [
        warm,
        subprocess,
        bare,
        jail,
        jail_twice,
        landlock,
        bubblewrap,
        referee,
        warm_twice,
        bare_kit,
        kit,
        numpy_loop,
        numpy,
    ] = medians(sides);
    let mut targets = Targets::default();
    targets.hold("Python kit bots, against subprocess.run", faster(warm, subprocess), "10x", subprocess / warm >= 10.0);
    targets.hold("NumPy bots, against subprocess.run", faster(numpy, numpy_loop), "8x", numpy_loop / numpy >= 8.0);
    let (moves, cold_moves) = (numpy_moves(""), numpy_moves(" --cold"));
    let alike = moves.iter().zip(&cold_moves).filter(|(a, b)| a == b).count();
    targets.hold(
        "NumPy bots, warm against cold",
        format!("{alike} of {} moves alike", moves.len()),
        "all",
        moves == cold_moves,
    );
    targets.hold("C kit bot in the jail, against posix_spawn", costs(kit, bare_kit), "1.3x", kit / bare_kit < 1.3);
    targets.hold("C bot in the jail, against posix_spawn", costs(jail, bare), "1.3x", jail / bare <= 1.3);
    targets.hold("C bot under Landlock, against posix_spawn", costs(landlock, bare), "1.6x", landlock / bare <= 1.6);
    targets.hold("C bot in the jail, against bubblewrap", faster(jail, bubblewrap), "7x", bubblewrap / jail >= 7.0);
    targets.hold("The referee alone", format!("{referee:.4} ms a turn"), "0.05 ms", referee < 0.05);
    targets.hold("2 jobs against 1, C bot", faster(jail_twice, jail), "1.85x", jail / jail_twice >= 1.85);
    targets.hold("2 jobs against 1, Python kit bots", faster(warm_twice, warm), "1.85x", warm / warm_twice >= 1.85);
    targets
}
