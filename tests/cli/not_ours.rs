//! Botbout replaces and removes only what it made.

use std::os::unix::fs::symlink;

use crate::common::*;

const PLAY: &str = "play battleship starter:random starter:hunter --seed 1";
const RECORD: &str = "runs/cup/matches/stage-1/round-1/s1-r1-p1-m1-a1.json";

fn cup() -> Place {
    let place = Place::new();
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']",
    );
    place
}

/// Every file below these folders, with its content.
fn contents(place: &Place, folder: &str) -> Vec<(String, Vec<u8>)> {
    place
        .files(folder)
        .into_iter()
        .map(|name| (name.clone(), std::fs::read(place.path(&name)).unwrap()))
        .collect()
}

#[test]
fn a_page_or_a_record_replaces_only_an_earlier_one() {
    let place = cup();
    place.ok("run cup.toml");
    place.ok(&format!("{PLAY} --record m.json"));
    place.ok("show m.json --html m.html");
    place.write("bot.py", "print(1)");
    place.write("notes.html", "<!doctype html>\n<p>mine");
    place.write("mailed.json", place.read(RECORD));
    symlink("m.html", place.path("link.html")).unwrap();
    symlink("nowhere", place.path("dangling")).unwrap();
    let before = contents(&place, "");
    let kept = [
        "bot.py",
        "notes.html",
        "mailed.json",
        "link.html",
        "dangling",
        "runs",
        "runs/cup/run.json",
        RECORD,
    ];
    for target in kept.into_iter().chain([
        "runs/cup/matches/new",
        "runs/cup/bots/new/x",
        "runs/cup/run.lock",
    ]) {
        place
            .run(&format!("show m.json --html {target}"))
            .exits(2)
            .says(&[target, "nothing was written"]);
        place
            .run(&format!("{PLAY} --record {target}"))
            .exits(2)
            .says(&[target, "nothing was written"]);
    }
    place.run("show m.json --html m.json").exits(2);
    place.run(&format!("{PLAY} --record m.html")).exits(2);
    assert!(contents(&place, "") == before);

    let record = place.read("m.json");
    let page = place.read("m.html");
    place.ok(&format!(
        "{} --record m.json",
        PLAY.replace("seed 1", "seed 2")
    ));
    place.ok("show m.json --html m.html");
    assert!(place.read("m.json") != record);
    assert!(place.read("m.html") != page);
    assert_eq!(
        place.ok("show m.json --html /dev/stdout").stdout,
        place.read("m.html")
    );
}

#[test]
fn a_saved_turn_does_not_replace_another_file() {
    needs!();
    let place = Place::new();
    place.write("mute.sh", "true");
    let check = "check mute.sh --game battleship --matches 1 --save saved --tournament cup.toml";
    place.write("cup.toml", "game = 'battleship'\nlimits.max_faults = 1");
    place.run(check).exits(1);
    place.run(check).exits(1);
    let state = place
        .files("saved")
        .into_iter()
        .find(|name| name.ends_with(".json"))
        .unwrap();
    std::fs::remove_file(place.path(&state).with_extension("turn")).unwrap();
    place.write(&state, "mine");
    place
        .run(check)
        .exits(2)
        .says(&["is not a turn that `check` saved"]);
    assert_eq!(place.read(&state), "mine");
}

#[test]
fn a_stray_lock_does_not_make_a_folder_ours() {
    for own in [
        "bots/owl.py",
        "game/rules.py",
        "support/helper.py",
        "bots/starter-random/src/edited.py",
    ] {
        let place = cup();
        place.write("out/run.lock", "");
        place.write(&format!("out/{own}"), "mine");
        let before = contents(&place, "out");
        place
            .run("run cup.toml --out out")
            .exits(2)
            .says(&["is not a run", "--out"]);
        assert!(contents(&place, "out") == before);
    }
}

#[test]
fn an_interrupted_start_is_undone_except_for_files_added_since() {
    let place = cup();
    let interrupt = |out: &str| {
        place.ok(&format!("run cup.toml --plan-only --out {out}"));
        place
            .shell(&format!(
                "cd {out}; mv run.json begun.json; rm -r pairings tournament.path"
            ))
            .exits(0);
    };
    interrupt("plain");
    place.ok("run cup.toml --out plain");
    place.ok("verify plain");
    interrupt("edited");
    let added = format!("{}.mine", place.files("edited/bots")[0]);
    place.write(&added, "mine");
    place
        .run("run cup.toml --out edited")
        .exits(2)
        .says(&["it holds bots"]);
    assert_eq!(place.read(&added), "mine");
}

#[test]
fn nothing_is_touched_through_the_links_of_a_mailed_run() {
    for (link, code) in [
        ("tmp", 0),
        ("matches", 2),
        ("pairings", 2),
        ("damaged", 2),
        ("run.lock", 2),
    ] {
        let place = cup();
        place.ok("run cup.toml --plan-only");
        for name in [
            "thesis.tex",
            "._botbout-draft-0123456789abcdef",
            "s1-r1-a1.json",
            "stage-1/round-1/s1-r1-p1-m1-a1.json",
        ] {
            place.write(&format!("home/{name}"), "mine");
        }
        if link == "damaged" {
            place.write(RECORD, "{");
        }
        place
            .shell(&format!(
                "touch -d yesterday home/* home/._*; rm -rf runs/cup/{link}"
            ))
            .exits(0);
        symlink(
            place.path(if link == "run.lock" {
                "home/new"
            } else {
                "home"
            }),
            place.path("runs/cup").join(link),
        )
        .unwrap();
        let before = contents(&place, "home");
        let ran = place.run("run runs/cup").exits(code);
        assert!(contents(&place, "home") == before, "{link}: {ran:?}");
        if code != 0 {
            ran.says(&["is a link"]);
        }
    }
}

#[test]
fn files_that_were_put_into_a_run_stay_where_they_are() {
    let place = cup();
    place.ok("run cup.toml --plan-only");
    place.write("runs/cup/tmp/notes", "mine");
    place.write("runs/cup/matches/notes", "mine");
    place
        .shell("touch -d yesterday runs/cup/tmp/notes; botbout run runs/cup")
        .exits(0);
    assert_eq!(
        [
            place.read("runs/cup/tmp/notes"),
            place.read("runs/cup/matches/notes")
        ],
        ["mine"; 2]
    );
    place
        .run("verify runs/cup")
        .exits(1)
        .says(&["matches/notes", "belongs elsewhere"]);
}

#[test]
fn a_site_loses_only_the_pages_that_it_listed() {
    let place = cup();
    place.write(
        "other.toml",
        place.read("cup.toml").replace("hunter", "champion"),
    );
    place.ok("run cup.toml");
    place.ok("run other.toml");
    place.ok("report runs/cup --to www");
    let added = [
        "www/bot-guide.html",
        "www/stage-9.html",
        "www/replays/s9-r1-p1-m1-a1.js",
    ];
    for name in added {
        place.write(name, place.read("www/index.html"));
    }
    place.write("www/bot-starter-champion.html", "mine");
    place
        .run("report runs/other --to www")
        .exits(2)
        .says(&["bot-starter-champion.html", "did not write"]);
    std::fs::remove_file(place.path("www/bot-starter-champion.html")).unwrap();
    assert!(place.path("www/bot-starter-hunter.html").exists());
    place.ok("report runs/other --to www");
    assert!(added.iter().all(|name| place.path(name).exists()));
    assert!(!place.path("www/bot-starter-hunter.html").exists());

    // Botbout 0.1 wrote sites without the list of files.
    place.write(
        "www/botbout-site.txt",
        format!(
            "{}\n",
            place.read("www/botbout-site.txt").lines().next().unwrap()
        ),
    );
    place.ok("report runs/other --to www");
    assert!(added.iter().all(|name| place.path(name).exists()));
}

#[test]
fn a_workspace_is_swept_only_by_the_machine_that_made_it() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "$(sleep 100)"), ("b", "1")],
        "[limits]\nmove_time = '100s'",
    );
    let run = Running::start(&mut place.command("run cup.toml"));
    eventually("the run has begun", || {
        place.path("runs/cup/pairings").exists()
    });
    let owner = place
        .files(".tmp")
        .into_iter()
        .find(|name| name.ends_with("/owner"))
        .unwrap();
    place.ok(PLAY);
    assert!(place.path(&owner).exists(), "it is in use");
    drop(run);
    // Another node's lock appears free to this node.
    let ours = place.read(&owner);
    place.write(&owner, format!("another-{ours}"));
    place.ok(PLAY);
    assert!(place.path(&owner).exists());
    place.write(&owner, ours);
    eventually("it is swept", || {
        place.ok(PLAY).code == Some(0) && !place.path(&owner).exists()
    });
}

#[test]
fn a_truncated_last_ruling_blocks_nothing_and_is_kept() {
    let place = cup();
    place.ok("run cup.toml");
    place.ok("ruling runs/cup void s1-r1-p1-m1 --reason 'Zoë asked'");
    let first = place.read("runs/cup/rulings.jsonl");
    let table = place.table("runs/cup");
    let in_the_accent = first.find('ë').unwrap() + 1;
    for (number, tear) in [
        &first.as_bytes()[..1],
        &first.as_bytes()[..in_the_accent],
        b"{\"number\":2\0\0\0",
    ]
    .iter()
    .enumerate()
    {
        place.write("runs/cup/rulings.jsonl", [first.as_bytes(), tear].concat());
        place
            .ok("standings runs/cup")
            .says(&["cut short", "Zoë asked"]);
        assert_eq!(place.table("runs/cup"), table);
        place.run("verify runs/cup").exits(1).says(&["cut short"]);
        place.ok(if number == 0 {
            "run runs/cup"
        } else {
            "ruling runs/cup revoke 1 --reason why"
        });
        assert_eq!(
            std::fs::read(place.path(&format!("runs/cup/damaged/rulings.jsonl.{}", number + 1)))
                .unwrap(),
            *tear
        );
        assert!(place.read("runs/cup/rulings.jsonl").starts_with(&first));
        place.ok("verify runs/cup");
    }
    place.write("runs/cup/rulings.jsonl", format!("{{\"number\"\n{first}"));
    place.run("standings runs/cup").exits(2).says(&["ruling 1"]);
}

#[test]
fn a_full_disk_does_not_block_a_second_try() {
    for (command, made) in [
        ("new battleship deep/my-bot", "deep"),
        ("init --own-game", "connect-four"),
    ] {
        let place = Place::new();
        place.write("mine", "mine");
        place
            .shell(&format!(
                "trap '' XFSZ; ulimit -f 1; botbout {command} 2>&1 | cat; exit ${{PIPESTATUS[0]}}"
            ))
            .exits(3);
        assert!(place.files("") == ["mine"], "{:?}", place.files(""));
        assert!(!place.path(made).exists(), "{:?}", place.files(""));
        place.ok(command);
    }
}
