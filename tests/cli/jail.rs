//! The host loses no file, wherever a jail's setup fails and whatever is mounted.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::*;

/// Every system call with which a helper changes its environment.
const STEPS: &str = "unshare,clone,mount,statfs,mkdir,symlink,chdir,pivot_root,umount2,sethostname,\
    socketpair,prctl,capset,seccomp";
/// The failures that strace injects into a call.
const FAILURES: [&str; 2] = ["signal=KILL", "error=EPERM"];
const MOVE: &str = "echo '{\"abilitySelect\": [\"SP\", \"RF\"]}'";

/// A mount namespace in which only the test's folder is writable.
struct Shelter<'a> {
    place: &'a Place,
    holder: Running,
}

impl<'a> Shelter<'a> {
    fn new(place: &'a Place, mounts: &str) -> Self {
        let mut unshare = place.program("unshare");
        unshare.args(if users().len() > 1 {
            &["--mount"][..]
        } else {
            &["--mount", "--map-root-user"]
        });
        unshare
            .arg("sh")
            .arg(repository("tests/cli/bots/read_only_root.sh"))
            .arg(mounts)
            .stdin(Stdio::piped());
        let mut holder = Running::start(&mut unshare);
        let mut line = String::new();
        BufReader::new(holder.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        assert!(line == "ready\n", "{}", holder.finish().stderr);
        Self { place, holder }
    }

    /// Runs a command line in the namespace.
    fn run(&self, user: Option<u32>, line: &str) -> Ran {
        let mut nsenter: Command = self.place.program("nsenter");
        nsenter.args([
            format!("--target={}", self.holder.0.id()),
            "--mount".into(),
            "--wd".into(),
        ]);
        match user {
            Some(user) => nsenter.args([format!("--setuid={user}"), format!("--setgid={user}")]),
            None if users().len() == 1 => nsenter.args(["--user", "--preserve-credentials"]),
            None => &mut nsenter,
        };
        Ran::of(
            nsenter
                .env("PATH", "/usr/bin:/bin")
                .args(shlex::split(line).unwrap()),
        )
    }
}

fn has_jail() -> bool {
    has(&["strace", "unshare", "nsenter"]) && available("jail level", levels().contains(&"jail"))
}

/// A folder that `user` owns, with its own copy of the binary and a bot that leaves files behind.
fn place_for(user: Option<u32>) -> Place {
    let place = Place::new();
    for canary in [
        "granted/canary",
        "granted/deep/canary",
        "granted/mounted/covered",
        "mounted/canary",
    ] {
        place.write(canary, "alive");
    }
    place.write(
        "bot.sh",
        format!("#!/bin/sh\nmkdir -p a/b; cat /proc/self/mounts >&2; {MOVE}"),
    );
    place.write("empty.json", "{}");
    Ran::of(place.program("cp").args([BINARY, "botbout"])).exits(0);
    as_user(&place, place.program("true"), user);
    place
}

/// Mounts the test's own writable folders over system folders that every bot may read.
const GRANTED: &str = "mount --bind granted /usr/share; mount --bind mounted /usr/share/mounted";
const ONE_TURN: &str =
    "./botbout check bot.sh --game battleship --state empty.json --sandbox jail --json";

/// The calls of each process in a trace.
fn calls_by_process(trace: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut calls: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (process, call) in trace.lines().filter_map(|line| line.split_once(' ')) {
        calls.entry(process).or_default().push(call.trim_start());
    }
    calls
}

#[test]
fn failing_or_dying_at_any_step_of_setup_harms_no_granted_file() {
    if !has_jail() {
        return;
    }
    for user in sampled(users(), 0) {
        let place = place_for(user);
        let shelter = Shelter::new(&place, GRANTED);
        let length = place.path("botbout").metadata().unwrap().len();
        let strace = "strace --follow-forks --seccomp-bpf --output=trace";
        shelter
            .run(user, &format!("{strace} --trace={STEPS} {ONE_TURN}"))
            .exits(0);
        let trace = place.read("trace");
        let helpers = calls_by_process(&trace)
            .into_values()
            .filter(|calls| calls.iter().any(|it| it.starts_with("unshare")));
        let helpers: Vec<Vec<&str>> = helpers.collect();
        let mut tried = 0;
        let mut stopped = 0;
        for step in STEPS.split(',') {
            let count = |calls: &Vec<&str>| {
                calls
                    .iter()
                    .filter(|call| call.starts_with(&format!("{step}(")))
                    .count()
            };
            let most = helpers.iter().map(count).max().unwrap();
            let is_absent_here =
                !cfg!(target_arch = "x86_64") && ["mkdir", "symlink"].contains(&step);
            assert!(most > 0 || is_absent_here, "{step}");
            let failures_of = |nth| {
                sampled(FAILURES, nth)
                    .into_iter()
                    .map(move |how| (nth, how))
            };
            for (nth, how) in (1..=most).flat_map(failures_of) {
                // strace is quicker with its seccomp filter, but then cannot inject a signal.
                let strace = if how == "signal=KILL" {
                    strace.replace("--seccomp-bpf", "")
                } else {
                    strace.into()
                };
                let ran = shelter.run(
                    user,
                    &format!("{strace} --trace={step} --inject={step}:{how}:when={nth} {ONE_TURN}"),
                );
                let case = format!("{user:?}, {how} at {step} {nth}: {ran:?}");
                let canaries = [place.files("granted"), place.files("mounted")].concat();
                assert_eq!(canaries.len(), 4, "{case}");
                assert!(
                    canaries.iter().all(|it| place.read(it) == "alive"),
                    "{case}"
                );
                assert_eq!(
                    place.path("botbout").metadata().unwrap().len(),
                    length,
                    "{case}"
                );
                assert!(ran.code != Some(1), "the bot was blamed: {case}");
                tried += 1;
                stopped += usize::from(ran.code != Some(0));
            }
        }
        assert!(
            tried > 40 * sampled(FAILURES, 0).len(),
            "{stopped} of {tried}"
        );
        assert!(stopped > tried * 3 / 4, "{stopped} of {tried}");
    }
}

#[test]
fn a_process_that_sees_the_binds_deletes_nothing_and_writes_only_to_scratch() {
    if !has_jail() {
        return;
    }
    for user in users() {
        let place = place_for(user);
        let strace = "strace --follow-forks --seccomp-bpf --output=trace --trace=%file";
        let turn = Shelter::new(&place, GRANTED)
            .run(user, &format!("{strace} {ONE_TURN}"))
            .exits(0)
            .json();
        let mounts: Vec<Vec<&str>> = turn["stderr"]
            .as_str()
            .unwrap()
            .lines()
            .map(|it| it.split(' ').collect())
            .collect();
        let writable: Vec<&str> = mounts
            .iter()
            .filter(|it| !it[3].starts_with("ro"))
            .map(|it| it[2])
            .collect();
        assert!(writable == ["tmpfs"], "{mounts:?}");
        assert!(
            mounts.iter().any(|it| it[1] == "/usr/share/mounted"),
            "{mounts:?}"
        );

        let trace = place.read("trace");
        let removes = |call: &&str| {
            ["unlink", "rmdir", "rename", "truncate"]
                .iter()
                .any(|it| call.starts_with(it))
        };
        let is_bind = |call: &&str| call.contains("MS_BIND") && !call.contains("MS_REMOUNT");
        let (binders, others): (Vec<_>, Vec<_>) = calls_by_process(&trace)
            .into_values()
            .partition(|it| it.iter().any(is_bind));
        assert!(!binders.is_empty());
        assert!(
            others
                .iter()
                .flatten()
                .any(|call| removes(call) && call.contains("\"b\""))
        );
        for calls in binders {
            let (before, after) = calls.split_at(calls.iter().position(is_bind).unwrap());
            assert!(
                before
                    .iter()
                    .any(|call| call.contains("\"/usr/share/mounted\"")
                        && call.contains("MS_RDONLY"))
            );
            let creates = |call: &&str| {
                call.starts_with("mkdir") || call.starts_with("symlink") || call.contains("O_CREAT")
            };
            // Once a process has changed its root, the mounts checked above decide where it can
            // write.
            let mut outside = after.iter().take_while(|call| !call.starts_with("umount2"));
            assert_eq!(after.iter().find(|call| removes(call)), None);
            assert_eq!(outside.find(|call| creates(call)), None);
        }
    }
}

#[test]
fn a_runtime_that_is_named_through_another_folder_is_neither_emptied_nor_missed() {
    if !has_jail() {
        return;
    }
    let place = place_for(None);
    place.write("a/other", "");
    place
        .shell("mkdir -p tools/bin; cp -L /bin/sh tools/bin/mysh")
        .exits(0);
    let shell = place.path("a/../tools/bin/mysh");
    let bytes = std::fs::read(place.path("tools/bin/mysh")).unwrap();
    place.write("own.sh", MOVE);
    place.write("stranger.sh", format!("#!{}\n{MOVE}", shell.display()));
    place.write(
        "cup.toml",
        format!(
            "game = 'battleship'\n\
             bots = ['stranger.sh', 'starter:random']\n\
             [[bot]]\n\
             name = 'own'\n\
             command = [{shell:?}, 'own.sh']"
        ),
    );
    let listed = Shelter::new(&place, "")
        .run(None, "./botbout run cup.toml --plan-only --sandbox jail")
        .exits(0);
    assert!(!listed.stderr.contains("own is not playing"), "{listed:?}");
    assert!(std::fs::read(place.path("tools/bin/mysh")).unwrap() == bytes);
}

#[test]
fn cleanup_stops_at_a_bind_mount_from_the_same_disk() {
    if !has_jail() {
        return;
    }
    let place = place_for(None);
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']",
    );
    place.ok("run cup.toml --plan-only");
    let old_draft = "runs/cup/tmp/._botbout-draft-0123456789abcdef";
    let mounts = format!(
        "mkdir -p {old_draft}/inner; mount --bind granted {old_draft}/inner; \
         touch {old_draft}/ours; touch -d yesterday {old_draft}"
    );
    Shelter::new(&place, &mounts)
        .run(None, "./botbout run cup.toml")
        .exits(0);
    assert_eq!(place.files("granted").len(), 3);
    place
        .shell(&format!(
            "touch -d yesterday {old_draft}; botbout run cup.toml"
        ))
        .exits(0);
    assert!(
        !place.path(old_draft).exists(),
        "the control: without the mount it is swept"
    );
}

#[test]
fn a_run_is_published_even_where_hard_links_are_refused() {
    needs!("strace");
    // Cluster file systems do not support `RENAME_NOREPLACE`. Each file's first hard link is
    // between two folders.
    for links in ["1+2", "1+"] {
        let place = Place::new();
        place.write(
            "cup.toml",
            "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']",
        );
        let faults =
            format!("--inject=renameat2:error=EINVAL --inject=linkat:error=EPERM:when={links}");
        place
            .shell(&format!(
                "strace -f --seccomp-bpf -o trace --trace=renameat2,linkat {faults} botbout \
                 run cup.toml"
            ))
            .exits(0);
        assert!(place.read("trace").contains("EPERM"));
        place.ok("verify runs/cup").says(&["2 matches"]);
        assert!(
            place
                .files("runs/cup")
                .iter()
                .all(|name| !name.contains("draft")),
            "{:?}",
            place.files("runs/cup")
        );
    }
}
