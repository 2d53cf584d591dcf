//! The fair clock, on a host that has five times more jobs than cores.

use crate::common::*;

const BURN: &str = "import time\ndef burn(seconds):\n  start = time.thread_time()\n  while time.thread_time() - start < seconds: pass\n";

fn faults_under_load(clock: &str) -> Vec<String> {
    let jobs = 5 * std::thread::available_parallelism().unwrap().get().min(8);
    let place = Place::high_card(
        &[],
        &format!(
            "[limits]\nmove_time = '600ms'\nclock = '{clock}'\n[[stage]]\nformat = 'solo'\nmatches = {jobs}"
        ),
    );
    place.write("bots/busy.py", format!("{BURN}burn(0.35)\nprint(9)"));
    place.write(
        "bots/forked.py",
        format!("{BURN}import os\nif os.fork(): os.wait(); print(8)\nelse: burn(0.35)"),
    );
    place.write("bots/sleepy.py", "import time\ntime.sleep(0.8)\nprint(7)");
    let rows = &place
        .ok(&format!("run cup.toml --jobs {jobs} --json"))
        .json()["standings"];
    let timed_out = |row: &serde_json::Value| match row["faults_by_kind"]["timeout"].as_u64() {
        None => "never",
        Some(count) if count == jobs as u64 => "always",
        Some(_) => "sometimes",
    };
    let mut lines: Vec<String> = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["name"].as_str().unwrap(), timed_out(row)))
        .collect();
    lines.sort();
    lines
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_free_and_sleep_is_not() {
    needs!("python3");
    assert_eq!(
        faults_under_load("fair"),
        ["busy never", "forked never", "sleepy always"]
    );
    if std::thread::available_parallelism().unwrap().get() <= 8 {
        assert_ne!(
            faults_under_load("wall")[0],
            "busy never",
            "the control: by the wall clock the same bot is late"
        );
    }
}

#[test]
fn processes_in_parallel_gain_nothing() {
    needs!("python3");
    let place = Place::new();
    place.write("bot.py", format!("{BURN}import os\nchild = os.fork()\nburn(0.4)\nif child: os.wait(); print('{{\"abilitySelect\": [\"SP\", \"RF\"]}}')"));
    assert_eq!(
        Ran::of(&mut place.one_turn("bot.py", "move_time = '600ms'", "")).json()["fault"]["kind"],
        "timeout"
    );
    Ran::of(&mut place.one_turn("bot.py", "move_time = '5s'", "")).exits(0);
}
