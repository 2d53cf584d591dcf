//! The guarantees of the jail and landlock levels, tested against the test's own files, listeners
//! and processes.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use serde_json::{Value, json};

use crate::common::*;

const LAUNCHES: [&str; 2] = ["turn", "match"];

/// Each isolated level, on the current kernel and on the oldest that it supports.
pub fn sandboxes() -> impl Iterator<Item = (&'static str, &'static str)> {
    isolated_levels().flat_map(|level| [(level, ""), (level, "landlock-1,no-notify")])
}

fn levels_and_users() -> impl Iterator<Item = (&'static str, Option<u32>)> {
    let with_each_user = |&level| users().into_iter().map(move |user| (level, user));
    levels().iter().flat_map(with_each_user)
}

/// What the intruder bot managed to do, either inside a sandbox or without one.
fn intrude(
    user: Option<u32>,
    sandbox: Option<(&str, &str)>,
    launch: &str,
) -> serde_json::Map<String, Value> {
    let place = Place::new();
    place.write("targets/secret", "secret");
    place.write("targets/spare", "spare");
    let folder = place.path("targets").display().to_string();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _local = (
        UnixListener::bind(place.path("targets/stream")).unwrap(),
        UnixDatagram::bind(place.path("targets/datagram")).unwrap(),
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&folder).unwrap()).unwrap(),
    );
    // The target allows tracing. Otherwise Yama would also block the unsandboxed control run.
    let mut sleeper = place.program("python3");
    sleeper.args([
        "-c",
        "import ctypes, time; ctypes.CDLL(None).prctl(0x59616d61, ctypes.c_ulong(-1)); \
         print(flush=True); time.sleep(100)",
    ]);
    let mut victim = Running::start(&mut as_user(&place, sleeper, user));
    BufReader::new(victim.0.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    let ports = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    place.write(
        "bot/targets.json",
        json!({"folder": folder, "victim": victim.0.id(), "tcp": ports[0], "udp": ports[1]})
            .to_string(),
    );
    place.write("bot/bot.py", include_str!("bots/intruder.py"));
    place.write("empty.json", "{}");
    let command = match sandbox {
        Some((level, _)) => place.one_turn(
            "bot",
            "move_time = '20s'",
            &format!("--sandbox {level} --launch {launch}"),
        ),
        None => {
            // A shell starts it, so that its parent belongs to the same user.
            let mut shell = place.program("sh");
            shell.args(["-c", "python3 bot/bot.py empty.json; true"]);
            shell
        }
    };
    let ran = Ran::of(
        as_user(&place, command, user)
            .env("ORGANISERS_SECRET", "1")
            .env("BOTBOUT_KERNEL", sandbox.unwrap_or_default().1),
    )
    .json();
    let printed = ran.get("stdout").map_or(ran.clone(), |stdout| {
        serde_json::from_str(stdout.as_str().unwrap()).unwrap_or_else(|_| panic!("{ran}"))
    });
    printed.as_object().unwrap().clone()
}

#[test]
fn the_sandbox_blocks_every_access_that_works_outside_it() {
    needs!("python3");
    for user in sampled(users(), 0) {
        let control = intrude(user, None, "");
        assert!(control.len() > 25, "outside, as {user:?}: {control:?}");
        assert!(
            control.values().all(|worked| worked == true),
            "outside, as {user:?}: {control:?}"
        );
        for (sandbox, launch) in
            sandboxes().flat_map(|sandbox| LAUNCHES.map(|launch| (sandbox, launch)))
        {
            let inside = intrude(user, Some(sandbox), launch);
            assert_eq!(inside.len(), control.len());
            let leaks: Vec<&String> = inside
                .iter()
                .filter(|(_, worked)| **worked == true)
                .map(|(name, _)| name)
                .collect();
            assert!(
                leaks.is_empty(),
                "in {sandbox:?}, for the {launch}, as {user:?}: {leaks:?}"
            );
        }
    }
}

#[test]
fn a_bot_reaches_neither_its_rival_nor_the_run() {
    needs!("python3");
    let place = Place::high_card(&[("rival", "0")], "");
    // The bot's move is the number of files that it can read.
    let targets = [
        "\"${1%/*}\"/../seat-*/state.json",
        "\"${1%/*}\"/../bot-*/src/rival.sh",
        "PLACE/bots/rival.sh",
        "PLACE/cup.toml",
        "PLACE/*/run.json",
    ];
    let targets =
        targets.map(|target| target.replace("PLACE", &place.path("").display().to_string()));
    let spy = format!(
        "#!/bin/sh\n\
         n=0\n\
         for f in {}; do [ \"$f\" -ef \"$1\" ] || ! cat \"$f\" >&2 || n=$((n + 1)); done\n\
         echo $n",
        targets.join(" ")
    );
    place.write("bots/spy.sh", spy);
    for level in levels() {
        place.ok(&format!("run cup.toml --out {level} --sandbox {level}"));
        let most = place
            .moves(level)
            .into_values()
            .flat_map(|(_, cards)| cards)
            .map(|card| card.parse::<usize>().unwrap())
            .max()
            .unwrap();
        if *level == "basic" {
            assert!(most >= targets.len(), "{level}: {most}");
        } else {
            assert_eq!(most, 0, "{level}");
        }
        assert!(
            place
                .records(level)
                .iter()
                .all(|record| record["sandbox"] == *level)
        );
    }
}

#[test]
fn memory_processes_and_disk_are_limited() {
    needs!("python3");
    let limits = "memory = '64MiB'\nprocesses = 8\ndisk = '1MiB'\nmove_time = '20s'";
    let cases = [
        (
            "for _ in range(6):\n  \
             if os.fork() == 0: hoard = b'x' * (30 << 20); time.sleep(1); os._exit(0)",
            "memory",
            "of memory",
        ),
        (
            "shared = mmap.mmap(-1, 100 << 20); [shared.write(b'x' * (1 << 20)) for _ in \
             range(100)]",
            "memory",
            "of memory",
        ),
        (
            "for _ in range(12):\n  if os.fork() == 0: time.sleep(1); os._exit(0)",
            "crash",
            "8 processes",
        ),
        (
            "[threading.Thread(target=time.sleep, args=[1]).start() for _ in range(12)]",
            "crash",
            "8 processes",
        ),
        (
            "[open(f'{n}', 'wb').write(b'x' * 300_000) for n in range(10)]",
            "output_limit",
            "scratch folder",
        ),
        (
            "open('one', 'wb', 0).write(b'x' * 3_000_000); assert os.path.getsize('one') > 2e6",
            "output_limit",
            "scratch folder",
        ),
        (
            "files = [tempfile.TemporaryFile() for _ in range(10)]; \
             [file.write(b'x' * 300_000) for file in files]",
            "output_limit",
            "scratch folder",
        ),
    ];
    for (case, (source, kind, words)) in cases.into_iter().enumerate() {
        let place = Place::new();
        let program = "import mmap, os, tempfile, threading, time\n\
                       SOURCE\n\
                       time.sleep(0.5)\n\
                       print('{\"abilitySelect\": [\"SP\", \"RF\"]}')";
        place.write("bot.py", program.replace("SOURCE", source));
        Ran::of(place.program("python3").arg("bot.py"))
            .exits(0)
            .says(&["abilitySelect"]);
        for (level, user) in sampled(levels_and_users(), case) {
            for launch in sampled(LAUNCHES, case / 2) {
                let command = place.one_turn(
                    "bot.py",
                    limits,
                    &format!("--sandbox {level} --launch {launch}"),
                );
                let turn = Ran::of(&mut as_user(&place, command, user)).json();
                assert!(
                    turn["fault"]["kind"] == kind,
                    "{level}, {user:?}, {launch}: {source}: {turn}"
                );
                assert!(
                    turn["fault"]["message"].as_str().unwrap().contains(words),
                    "{level}, {user:?}, {launch}: {source}: {turn}"
                );
            }
        }
    }
}

#[test]
fn scratch_is_emptied_after_each_turn_or_kept_for_one_match() {
    needs!();
    let place = Place::new();
    // The bot also leaves a deeply nested folder, and finally an inaccessible one. Neither may
    // affect the referee.
    place.write(
        "counter.sh",
        "echo >> count; wc -l < count >&2; mkdir -p $(seq -s / 200); \
         [ $(wc -l < count) = 3 ] && (umask 777; mkdir closed)",
    );
    for (level, user) in sampled(levels_and_users(), 3) {
        for (keep, counts) in [(false, ["1", "1", "1"]), (true, ["1", "2", "3"])] {
            place.write(
                "cup.toml",
                format!(
                    "game = 'battleship'\n\
                     bots = ['counter.sh', 'starter:random']\n\
                     [limits]\n\
                     max_faults = 3\n\
                     keep_scratch = {keep}"
                ),
            );
            let out = format!("{level}-{keep}-{}", user.unwrap_or(0));
            Ran::of(&mut as_user(
                &place,
                place.command(&format!(
                    "run cup.toml --jobs 1 --sandbox {level} --out {out}"
                )),
                user,
            ))
            .exits(0);
            for record in place.records(&out) {
                let faults = items(&record["turns"])
                    .iter()
                    .filter_map(|turn| turn["fault"]["stderr"].as_str()?.lines().next());
                assert_eq!(faults.collect::<Vec<_>>(), counts, "{out}");
            }
        }
    }
    assert_eq!(place.files(".tmp"), [""; 0]);
}

#[test]
fn every_language_runs_at_every_level_for_every_user() {
    needs!(
        "python3", "cc", "c++", "java", "javac", "node", "go", "mcs", "mono", "rustc"
    );
    for user in sampled(users(), 0) {
        let place = Place::new();
        let mut doctor = place.command("doctor --json");
        if !is_ci() {
            doctor.args(["--sandbox", levels()[0]]);
        }
        // The user's own `PATH`, so that a version manager's shims are tested too.
        doctor.env("PATH", std::env::var_os("PATH").unwrap());
        let levels = &Ran::of(&mut as_user(&place, doctor, user)).exits(0).json()["levels"];
        for level in levels
            .as_array()
            .unwrap()
            .iter()
            .filter(|level| crate::common::levels().contains(&level["level"].as_str().unwrap()))
        {
            // Rust may be installed in a home folder. `languages.rs` gives the other user a copy.
            let languages = level["languages"].as_array().unwrap();
            let works = |it: &serde_json::Value| {
                it["works"] == true || (user.is_some() && it["language"] == "Rust")
            };
            assert_eq!(languages.len(), 9, "as {user:?}: {level}");
            assert!(languages.iter().all(works), "as {user:?}: {level}");
        }
    }
}

#[test]
fn a_virtual_environment_is_readable_but_not_the_folder_that_it_is_in() {
    needs!("python3");
    let place = Place::new();
    Ran::of(
        place
            .program("python3")
            .args(["-m", "venv", "--without-pip", "."]),
    )
    .exits(0);
    let packages = glob::glob(&format!("{}/lib/*/site-packages", place.path("").display()))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    std::fs::write(
        packages.join("installed.py"),
        "MOVE = '{\"abilitySelect\": [\"SP\", \"RF\"]}'",
    )
    .unwrap();
    place.write("empty.json", "{}");
    place.write(
        "bot.py",
        "import installed, os, sys\n\
         print(installed.MOVE, flush=True)\n\
         open(sys.prefix + '/empty.json')",
    );
    for level in levels() {
        let turn = place
            .run(&format!(
                "check bot.py --state empty.json --python bin/python --sandbox {level} --json"
            ))
            .json();
        assert!(
            turn["stdout"].as_str().unwrap().contains("abilitySelect"),
            "{level}: {turn}"
        );
        assert!(turn["ok"] == (*level == "basic"), "{level}: {turn}");
    }
}

#[test]
fn without_isolation_other_peoples_code_runs_only_when_asked_for() {
    let place = Place::new();
    place.write("stranger.sh", "true");
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['stranger.sh', 'starter:random']\n[limits]\nmax_faults = 1",
    );
    place.write(
        "own.toml",
        "game = 'battleship'\nbots = ['starter:hunter', 'starter:random']",
    );
    let path = place.path_without_compilers();
    let on_old_kernel = |line: &str| {
        Ran::of(
            place
                .command(line)
                .env("PATH", &path)
                .env("BOTBOUT_KERNEL", "no-namespaces,no-landlock"),
        )
    };
    on_old_kernel("run cup.toml")
        .exits(2)
        .says(&["only the basic sandbox", "--sandbox basic"]);
    assert!(!place.path("runs").exists());
    on_old_kernel("run cup.toml --sandbox jail")
        .exits(2)
        .says(&["does not work", "doctor"]);
    on_old_kernel("run own.toml")
        .exits(0)
        .says(&["not isolated", "basic (no isolation)"]);
    on_old_kernel("play battleship stranger.sh starter:random")
        .exits(0)
        .says(&["not isolated"]);
    on_old_kernel("run cup.toml --sandbox basic --plan-only").exits(0);
    on_old_kernel("work runs/cup")
        .exits(2)
        .says(&["--sandbox basic"]);
    on_old_kernel("run runs/cup")
        .exits(2)
        .says(&["--sandbox basic"]);
    on_old_kernel("run runs/cup --sandbox basic").exits(0);
    on_old_kernel(&format!("rerun {}", place.files("runs/cup/matches")[0]))
        .exits(2)
        .says(&["--sandbox basic"]);
    assert_eq!(
        on_old_kernel("doctor --json").exits(0).json()["best"],
        "basic"
    );
}
