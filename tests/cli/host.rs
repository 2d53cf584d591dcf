//! A bot is not blamed for what the host does: pauses, cleaners of temporary files, and the shell's
//! limits.

use std::path::Path;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::common::*;

/// Enough that some matches end before a cleaner runs, some are under way, and some start later.
const CLEANED_MATCHES: usize = 6;

/// A process and all its descendants.
fn family(id: u32) -> Vec<Pid> {
    let mut processes = vec![Pid::from_raw(id as i32)];
    let lists = glob::glob(&format!("/proc/{id}/task/*/children")).unwrap();
    for list in lists.flatten() {
        // A thread may have exited since it was listed.
        let children = std::fs::read_to_string(list).unwrap_or_default();
        for child in children.split_whitespace().flat_map(str::parse) {
            processes.extend(family(child));
        }
    }
    processes
}

/// Signals those of `processes` that still exist.
fn signal_all(processes: &[Pid], signal: Signal) {
    for &id in processes {
        let _ = kill(id, signal);
    }
}

fn turns(place: &Place, run: &str) -> Vec<Value> {
    place
        .records(run)
        .iter()
        .flat_map(|record| record["turns"].as_array().unwrap().clone())
        .collect()
}

fn solo(limits: &str, matches: usize) -> Place {
    Place::high_card(
        &[],
        &format!("[limits]\n{limits}\n[[stage]]\nformat = 'solo'\nmatches = {matches}"),
    )
}

/// A bot that moves to `/usr` to show that it has begun, and then uses 300 ms of CPU time. Creating
/// a file instead could block it on a busy disk.
const BUSY_BOT: &str = "import os, time\nos.chdir('/usr')\nwhile time.thread_time() < 0.3: pass";

/// Plays one turn of `BUSY_BOT` followed by `ending`, and pauses all the run's processes with
/// `signal` for longer than the turn's limit. Returns the turn.
fn paused_turn(level: &str, ending: &str, signal: Signal) -> Value {
    let place = solo("move_time = '1200ms'", 1);
    place.write("bots/busy.py", format!("{BUSY_BOT}\n{ending}"));
    let run = Running::start(&mut place.command(&format!("run cup.toml --sandbox {level}")));
    let has_begun = |id: &Pid| {
        std::fs::read_link(format!("/proc/{id}/cwd")).is_ok_and(|it| it == Path::new("/usr"))
    };
    eventually("the turn begins", || {
        family(run.0.id()).iter().any(has_begun)
    });

    let processes = family(run.0.id());
    signal_all(&processes, signal);
    std::thread::sleep(Duration::from_millis(1500));
    signal_all(&processes, Signal::SIGCONT);
    run.finish().exits(0);
    turns(&place, "runs/cup").remove(0)
}

#[test]
fn a_pause_of_the_whole_job_is_charged_to_nobody() {
    needs!("python3");
    for level in sampled_levels(0) {
        // The bot fails on purpose, so that the turn's record says where the time went.
        let turn = paused_turn(level, "exit(1)", Signal::SIGSTOP);
        assert_eq!(turn["fault"]["kind"], "exit_code", "{level}: {turn}");
        let paused_ms = turn["evidence"]["paused_ms"].as_f64();
        assert!(paused_ms > Some(500.0), "{level}: {turn}");
    }
}

#[test]
fn a_bot_is_charged_for_stopping_itself_but_not_for_being_stopped() {
    needs!("python3");
    for level in sampled_levels(0) {
        let place = solo("move_time = '300ms'", 1);
        place.card("stops", "1; kill -STOP $$");
        place.ok(&format!("run cup.toml --sandbox {level}"));
        let turn = &turns(&place, "runs/cup")[0];
        assert_eq!(turn["fault"]["kind"], "timeout", "{level}: {turn}");
        assert!(turn.get("retries").is_none(), "{level}: {turn}");

        // Slurm warns a job with this signal, which stops a bot but not its helper.
        let turn = paused_turn(level, "print(1)", Signal::SIGTSTP);
        assert_eq!(turn["fault"], Value::Null, "{level}");
    }
}

#[test]
fn a_fault_says_where_the_time_went() {
    needs!("python3");
    let place = solo("move_time = '400ms'", 1);
    place.write("bots/busy.py", "while True: pass");
    place.write("bots/sleepy.py", "import time\ntime.sleep(100)");
    place.ok("run cup.toml");
    for name in place.files("runs/cup/matches") {
        let record = place.json(&name);
        let most = if record["players"][0]["name"] == "busy" {
            "cpu_ms"
        } else {
            "asleep_ms"
        };
        let turn = &record["turns"][0];
        let ms = |key: &str| turn["evidence"][key].as_f64().unwrap();
        assert!(ms(most) > 200.0, "{turn}");
        let unexplained = turn["ms"].as_f64().unwrap() - ms("cpu_ms") - ms("asleep_ms");
        assert!(unexplained.abs() < 0.1, "{turn}");
        for command in ["show RECORD", "rerun RECORD", "rerun RECORD --turn 1"] {
            place.ok(&command.replace("RECORD", &name)).says(&[
                "of CPU time",
                "asleep",
                "waiting for a core",
            ]);
        }
    }
}

/// The `sleep` processes of a run's bots. The test kills them to let the bots continue.
fn sleepers(run: &Running) -> Vec<Pid> {
    let is_sleeper = |id: &Pid| {
        let command_line = std::fs::read(format!("/proc/{id}/cmdline"));
        command_line.is_ok_and(|line| line.starts_with(b"sleep\0"))
    };
    family(run.0.id()).into_iter().filter(is_sleeper).collect()
}

/// Plays `cup.toml`, whose bots sleep in each turn until they are woken. After `turns_before`
/// turns, which must be enough to finish a match, it deletes the temporary files that match the
/// `find` expression `cleaner`.
fn run_with_cleaner(place: &Place, level: &str, turns_before: usize, cleaner: &str) {
    let mut command = place.command(&format!("run cup.toml --jobs 2 --sandbox {level}"));
    let mut run = Running::start(&mut command);
    for _ in 0..turns_before {
        eventually("a bot sleeps", || !sleepers(&run).is_empty());
        let sleeper = sleepers(&run)[0];
        kill(sleeper, Signal::SIGKILL).unwrap();
        eventually("the bot wakes", || !sleepers(&run).contains(&sleeper));
    }
    eventually("a match is recorded and another is under way", || {
        place.path("runs/cup/matches").exists() && !sleepers(&run).is_empty()
    });

    run.signal(Signal::SIGSTOP);
    assert!(place.files("runs/cup/matches").len() < CLEANED_MATCHES);
    place.shell(&format!("find .tmp {cleaner} -delete"));
    run.signal(Signal::SIGCONT);

    eventually("the run ends", || {
        signal_all(&sleepers(&run), Signal::SIGKILL);
        run.0.try_wait().unwrap().is_some()
    });
    run.finish().exits(0);
}

#[test]
fn a_cleaner_of_temporary_files_costs_no_fault() {
    needs!("python3");
    // The files in a scratch folder are dated 2020, so a cleaner that selects by age deletes only
    // those.
    let cleaners = [
        "-name card.txt",
        "-type f -mtime +30",
        "-name state.json",
        "-type f",
        "-mindepth 1",
    ];
    for (case, cleaner) in cleaners.into_iter().enumerate() {
        for level in sampled_levels(case) {
            let place = solo("move_time = '600s'", CLEANED_MATCHES);
            let script = "sleep 600; cat \"$1\" >&2 && cat card.txt";
            place.write("bots/reader/bot.sh", script);
            place.write("bots/reader/card.txt", "7");
            run_with_cleaner(&place, level, 1, cleaner);
            let turns = Value::from(turns(&place, "runs/cup"));
            assert_eq!(
                outcomes(&turns),
                ["7"; CLEANED_MATCHES].join(" "),
                "{level}, {cleaner}: {turns}"
            );
        }
    }
}

#[test]
fn a_long_lived_bot_has_its_whole_match_replayed_after_a_cleaner() {
    needs!("python3");
    let long_lived = "n=0; while read -r _; do n=$((n + 1)); sleep 600; \
                      cat card.txt >&2 || exit 1; echo $n; done";
    let with_notes = "echo >> notes; sleep 600; cat card.txt >&2 && wc -l < notes";
    let cases = [
        ("launch = 'match'", long_lived),
        ("keep_scratch = true", with_notes),
    ];
    let stage = format!("[[stage]]\nformat = 'solo'\nmatches = {CLEANED_MATCHES}");
    for (case, (limit, script)) in cases.into_iter().enumerate() {
        for level in sampled_levels(case) {
            let place = Place::tally(&format!("{limit}\nmove_time = '600s'\n{stage}"));
            place.write("bots/reader/bot.sh", script);
            place.write("bots/reader/card.txt", "7");
            // However the two jobs share 12 turns, one match of five is over and another has begun.
            run_with_cleaner(&place, level, 12, "-type f");
            let matches: Vec<String> = place
                .records("runs/cup")
                .iter()
                .map(|it| outcomes(&it["turns"]))
                .collect();
            assert_eq!(
                matches, ["1 2 3 4 5"; CLEANED_MATCHES],
                "{limit} at {level}"
            );
        }
    }
}

#[test]
fn doctor_says_when_the_kernel_cannot_give_a_fair_clock() {
    needs!("python3");
    let place = Place::new();
    let path = place.path_without_compilers();
    let unfair_clock = |restriction: &str| {
        let mut doctor = place.command("doctor --sandbox basic --json");
        doctor.env("BOTBOUT_KERNEL", restriction).env("PATH", &path);
        Ran::of(&mut doctor).json()["unfair_clock"].take()
    };
    assert!(
        unfair_clock("no-schedstat")
            .as_str()
            .unwrap()
            .contains("cannot be fair")
    );
    assert_eq!(
        unfair_clock("").is_null(),
        std::path::Path::new("/proc/self/schedstat").exists()
    );
}

#[test]
fn a_bot_starts_with_no_signal_blocked() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "bot.py",
        "import signal, sys\nsys.exit(str(signal.pthread_sigmask(signal.SIG_BLOCK, [])))",
    );
    for (level, start) in levels()
        .iter()
        .flat_map(|level| [(level, ""), (level, "--cold")])
    {
        let turn =
            Ran::of(&mut place.one_turn("bot.py", "", &format!("--sandbox {level} {start}")))
                .json();
        assert_eq!(
            turn["fault"]["stderr"], "set()\n",
            "{level} {start}: {turn}"
        );
    }
}

#[test]
fn a_bot_has_a_name_and_the_same_limits_from_any_shell() {
    needs!("python3");
    let place = solo("", 1);
    let source = "import getpass, resource, sys\n\
        limits = [it for it in dir(resource) if it.startswith('RLIMIT_')]\n\
        limits = {it: resource.getrlimit(getattr(resource, it)) for it in limits if it[7:] \
        not in ('NPROC', 'RSS')}\n\
        sys.exit(f'{getpass.getuser()} {limits}')";
    place.write("bots/teller.py", source);
    let told = |out: &str, ulimit: &str| {
        place
            .shell(&format!("{ulimit}; botbout run cup.toml --out {out}"))
            .exits(0);
        let record = &place.records(out)[0];
        (
            record["turns"][0]["fault"]["stderr"]
                .as_str()
                .unwrap()
                .to_owned(),
            record["rlimits"].clone(),
        )
    };
    let plain = told("plain", "true");
    assert!(plain.0.starts_with("bot {"));
    assert!(plain.0.contains("STACK': (8388608, 8388608)"));
    assert!(plain.1["stack"] == 8 << 20);
    assert_eq!(
        told(
            "low",
            "ulimit -S -s 4096 -v 8000000 -d 8000000 -l 16 -i 500 -q 100 -t 1000"
        ),
        plain
    );
    assert_eq!(told("high", "ulimit -S -s $(ulimit -H -s)"), plain);
    place.edit("cup.toml", "[limits]", "[limits]\nstack = '64MiB'");
    assert!(
        told("deep", "true")
            .0
            .contains("STACK': (67108864, 67108864)")
    );

    // An ordinary user cannot raise a hard limit, so Botbout warns about it and records it.
    let place = Place::new();
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']",
    );
    let user = *users().last().unwrap();
    let binary = as_user(&place, place.command(""), user)
        .get_program()
        .to_owned();
    let mut shell = place.program("bash");
    shell
        .args(["-c", "ulimit -s 4096; \"$0\" run cup.toml"])
        .arg(binary);
    Ran::of(&mut as_user(&place, shell, user))
        .exits(0)
        .says(&["hard limit on stack gives bots 4194304"]);
    place
        .ok(&format!("rerun {}", place.files("runs/cup/matches")[0]))
        .says(&["stack was 4194304; here it is 8388608"]);
}
