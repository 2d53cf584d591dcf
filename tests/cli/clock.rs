//! The fair clock, with ten jobs on one core.

use crate::common::*;

const BURN: &str = "\
import time
def burn(seconds):
  start = time.thread_time()
  while time.thread_time() - start < seconds: pass
";

/// Runs ten matches of each bot at once on one core. Returns how often each bot timed out.
///
/// A busy bot uses a fifth of its limit in CPU time, and so twice its limit in wall time. Other
/// load on the machine only adds to the wall time.
#[cfg(target_os = "linux")]
fn timeouts_under_load(clock: &str, bots: &[(&str, String)]) -> Vec<String> {
    const JOBS: u64 = 10;
    let limits = format!("[limits]\nmove_time = '750ms'\nclock = '{clock}'");
    let stage = format!("[[stage]]\nformat = 'solo'\nmatches = {JOBS}");
    let place = Place::high_card(&[], &format!("{limits}\n{stage}"));
    for (name, source) in bots {
        place.write(&format!("bots/{name}.py"), source);
    }

    let core = nix::sched::sched_getcpu().unwrap();
    let run = format!("taskset --cpu-list {core} botbout run cup.toml --jobs {JOBS} --json");
    let printed = place.shell(&run).exits(0).json();

    let mut lines = Vec::new();
    for row in items(&printed["standings"]) {
        let how_often = match row["faults_by_kind"]["timeout"].as_u64() {
            None => "never",
            Some(JOBS) => "always",
            Some(_) => "sometimes",
        };
        lines.push(format!("{} {how_often}", row["name"].as_str().unwrap()));
    }
    lines.sort();
    lines
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_charged_but_sleeping_is() {
    needs!("python3", "taskset");
    let forked = "import os\nif os.fork(): os.wait(); print(8)\nelse: burn(0.15)";
    let bots = [
        ("busy", format!("{BURN}burn(0.15)\nprint(9)")),
        ("forked", format!("{BURN}{forked}")),
        ("sleepy", "import time\ntime.sleep(10)\nprint(7)".into()),
    ];
    assert_eq!(
        timeouts_under_load("fair", &bots),
        ["busy never", "forked never", "sleepy always"]
    );
    assert_ne!(
        timeouts_under_load("wall", &bots[..1]),
        ["busy never"],
        "the control: by the wall clock the same bot is late"
    );
}

#[test]
fn processes_in_parallel_gain_nothing() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "bot.py",
        format!(
            "{BURN}import os\n\
             child = os.fork()\n\
             burn(0.4)\n\
             if child: os.wait(); print('{{\"abilitySelect\": [\"SP\", \"RF\"]}}')"
        ),
    );
    assert_eq!(
        Ran::of(&mut place.one_turn("bot.py", "move_time = '600ms'", "")).json()["fault"]["kind"],
        "timeout"
    );
    Ran::of(&mut place.one_turn("bot.py", "move_time = '60s'", "")).exits(0);
}
