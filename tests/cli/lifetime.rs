//! No process outlives its turn, and a host's failure is never a bot's fault.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::*;

/// A distinctive sleep duration, which identifies this test's own processes.
fn marker(seconds: u32) -> String {
    format!(
        "{seconds}.{}",
        botbout::Seed::random().unwrap().rng().next_u64() % 1_000_000_000
    )
}

fn sleepers(marker: &str) -> Vec<i32> {
    let ids = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(|id| {
        std::fs::read(format!("/proc/{id}/cmdline"))
            .is_ok_and(|line| line == format!("sleep\0{marker}\0").as_bytes())
    })
    .collect()
}

fn parent(id: i32) -> i32 {
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
    let (_, after_name) = stat.rsplit_once(") ").unwrap();
    after_name.split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_child_that_holds_stdout_neither_delays_the_move_nor_survives() {
    needs!("python3");
    let place = Place::new();
    let marker = marker(1000);
    // The pipe to `cat` closes once both children have reported that they are running.
    let child = format!("sh -c \"echo >&3; exec sleep {marker} 3>&-\"");
    let leave = format!("exec 4>&1; ( {child} & (setsid {child} &) ) 3>&1 >&4 | cat >/dev/null");
    place.write(
        "shell.sh",
        format!("{leave}; echo '{{\"abilitySelect\": [\"SP\", \"RF\"]}}'"),
    );
    place.write(
        "warm.py",
        format!(
            "import os\nos.system('{leave}')\nprint('{{\"abilitySelect\": [\"SP\", \"RF\"]}}')"
        ),
    );
    for level in levels() {
        for bot in ["shell.sh", "warm.py"] {
            Ran::of(&mut place.one_turn(bot, "move_time = '30s'", &format!("--sandbox {level}")))
                .exits(0);
            assert_eq!(sleepers(&marker), [0; 0], "{level}, {bot}");
        }
    }
}

#[test]
fn no_bot_survives_ctrl_c_or_a_kill() {
    needs!("python3");
    for (case, signal) in [Signal::SIGINT, Signal::SIGKILL].into_iter().enumerate() {
        for level in sampled_levels(case) {
            let place = Place::high_card(&[], "[limits]\nmove_time = '2000s'");
            let marker = marker(1000);
            place.write(
                "bots/warm.py",
                format!("import os\nos.system('sleep {marker}')"),
            );
            for name in ["a", "b"] {
                place.write(&format!("bots/{name}.sh"), format!("sleep {marker} & wait"));
            }
            let run = Running::start(
                &mut place.command(&format!("run cup.toml --jobs 4 --sandbox {level}")),
            );
            eventually("four bots sleep", || sleepers(&marker).len() == 4);
            run.signal(signal);
            let ran = run.finish();
            if signal == Signal::SIGINT {
                ran.exits(130)
                    .says(&["to resume:", "run cup.toml --jobs 4"]);
                assert!(sleepers(&marker).is_empty(), "{level}");
                assert!(place.files(".tmp").is_empty(), "{level}");
            }
            eventually("the bots are gone", || sleepers(&marker).is_empty());
            assert!(place.records("runs/cup").is_empty());
        }
    }
}

#[test]
fn a_turn_whose_launcher_dies_is_played_again_and_if_that_persists_the_run_stops() {
    needs!("python3");
    for level in sampled(isolated_levels(), 0) {
        for kills in [1, 4] {
            let place = Place::high_card(
                &[("low", "1")],
                "[limits]\nmove_time = '2000s'\n[[stage]]\nformat = 'round-robin'\nmatches = 1",
            );
            let marker = marker(1000);
            // The bot answers only when this test kills its `sleep`.
            place.write("bots/slow.sh", format!("sleep {marker}; echo 2"));
            let line = format!("run cup.toml --sandbox {level}");
            let run = Running::start(&mut place.command(&line));
            let mut seen = Vec::new();
            let mut next_sleeper = || {
                let fresh = || sleepers(&marker).into_iter().find(|id| !seen.contains(id));
                eventually("the bot sleeps", || fresh().is_some());
                seen.push(fresh().unwrap());
                *seen.last().unwrap()
            };
            let end = |id| kill(Pid::from_raw(id), Signal::SIGKILL).unwrap();
            for _ in 0..kills {
                let launcher = parent(parent(next_sleeper()));
                end(launcher);
            }
            if kills == 1 {
                end(next_sleeper());
                run.finish()
                    .exits(0)
                    .says(&["played again: the launcher died"]);
                assert!(
                    place.records("runs/cup")[0]
                        .to_string()
                        .contains("\"retries\":[\"the launcher died\"]")
                );
            } else {
                run.finish().exits(3).says(&["no bot's fault", "to resume"]);
                eventually("the bot is gone", || sleepers(&marker).is_empty());
                assert!(place.records("runs/cup").is_empty());
                let resumed = Running::start(&mut place.command(&line));
                end(next_sleeper());
                resumed.finish().exits(0);
            }
            assert_eq!(place.table("runs/cup"), ["slow 1", "low 0"]);
        }
    }
}

#[test]
fn a_host_without_descriptors_blames_no_bot() {
    needs!("python3");
    let place = Place::lucky(4, "");
    place.ok("run cup.toml --plan-only");
    place
        .shell("ulimit -n 9; botbout run runs/cup")
        .exits(3)
        .says(&["to resume"]);
    let standings = place.ok("run cup.toml --json").json();
    assert_eq!(column(&standings["standings"], "faults"), ["0"; 4]);
}
