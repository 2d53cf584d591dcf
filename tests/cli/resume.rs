//! A run loses nothing to kills, damaged files, a full disk, a second start, or edits between
//! starts.

use nix::sys::signal::Signal;

use crate::common::*;

const STAGES: &str = "[[stage]]\n\
                      format = 'swiss'\n\
                      rounds = 5\n\
                      matches = 20\n\
                      [[stage]]\n\
                      format = 'knockout'\n\
                      top = 4\n\
                      matches = 5";

#[test]
fn a_run_that_is_killed_repeatedly_ends_like_an_uninterrupted_one() {
    needs!("python3");
    let place = Place::lucky(12, STAGES);
    place.ok("run cup.toml --out whole");
    let total = place.files("whole/matches").len();
    assert!(total > 600);
    let kill_when = |ready: &dyn Fn() -> bool| {
        let run = Running::start(&mut place.command("run cup.toml --out broken --jobs 3"));
        eventually("the moment to kill comes", ready);
        run.signal(Signal::SIGKILL);
    };
    for sign in ["run.lock", "bots", "run.json", "pairings"] {
        kill_when(&|| place.path("broken").join(sign).exists());
    }
    for records in [1, 60, 119, 120, 250, 360, 480, 599, 602] {
        kill_when(&|| place.files("broken/matches").len() >= records);
    }
    place.ok("run cup.toml --out broken");
    assert_eq!(place.moves("broken"), place.moves("whole"));
    assert_eq!(place.table("broken"), place.table("whole"));
    assert_eq!(place.files("broken/matches").len(), total);
    place.ok("verify broken");
    assert_eq!(
        place.files(".tmp"),
        [""; 0],
        "a later start clears up after a killed one"
    );
}

#[test]
fn damaged_files_are_set_aside_and_recreated() {
    needs!("python3");
    let place = Place::lucky(6, &STAGES.replace("20", "2"));
    place.ok("run cup.toml");
    let moves = place.moves("runs/cup");
    let table = place.table("runs/cup");
    let records = place.files("runs/cup/matches");
    place.write(&records[0], "");
    place.write(&records[7], &place.read(&records[7])[..300]);
    place.edit(&records[9], "\"turns\":1", "\"turns\":2");
    place.write(&records[11], place.read(&records[12]));
    std::fs::remove_file(place.path(&records[20])).unwrap();
    place.write("runs/cup/pairings/s1-r3-a1.json", "{");
    place
        .ok("standings runs/cup")
        .says(&["warning", "Unfinished"]);
    place.run("verify runs/cup").exits(1);
    place.ok("run cup.toml").says(&["damaged/"]);
    assert_eq!(place.moves("runs/cup"), moves);
    assert_eq!(place.table("runs/cup"), table);
    assert_eq!(place.files("runs/cup/damaged").len(), 5);
    place.ok("verify runs/cup");

    place.edit(&records[0], "\"format\":1", "\"format\":2");
    place.run("run cup.toml").exits(2).says(&["upgrade"]);
    assert!(
        place.read(&records[0]).contains("\"format\":2"),
        "a newer record is not damaged"
    );
}

#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    let place = Place::new();
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['starter:random', 'starter:hunter']",
    );
    place.ok("run cup.toml --plan-only");
    // A limit on file size looks like a full disk to Botbout, and needs no mount. Records exceed
    // this limit.
    place
        .shell("ulimit -f 5; botbout run runs/cup --cold 2>&1 | cat; exit ${PIPESTATUS[0]}")
        .exits(3)
        .says(&["disk space", "to resume"]);
    assert_eq!(place.files("runs/cup/matches"), [""; 0]);
    place.ok("run cup.toml");
    place.ok("verify runs/cup").says(&["2 matches"]);
}

#[test]
fn a_second_run_on_a_folder_in_use_is_refused() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "$(sleep 100)"), ("b", "1")],
        "[limits]\nmove_time = '100s'",
    );
    let _first = Running::start(&mut place.command("run cup.toml"));
    eventually("the run has begun", || {
        place.path("runs/cup/pairings").exists()
    });
    place.run("run cup.toml").exits(2).says(&["in use"]);
    place
        .run("ruling runs/cup disqualify a --reason why")
        .exits(2)
        .says(&["in use"]);
}

#[test]
fn edits_are_named_and_never_mixed_into_a_run() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "2"), ("b", "1"), ("c", "0")],
        "[[stage]]\nformat = 'round-robin'\nmatches = 2",
    );
    place.ok("run cup.toml --plan-only");
    place.edit("cup.toml", "matches = 2", "matches = 4");
    place
        .run("run cup.toml")
        .exits(2)
        .says(&["stage 1.matches was 2, and is now 4", "--out"]);
    place.edit(
        "cup.toml",
        "matches = 4",
        "matches = 2 # a comment changes nothing",
    );
    place.card("b", "9");
    place.card("late", "9");
    std::fs::remove_file(place.path("bots/c.sh")).unwrap();
    place
        .ok("run cup.toml")
        .says(&["b has changed", "late is new", "c is gone", "frozen bots"]);
    assert_eq!(place.table("runs/cup"), ["a 4", "b 2", "c 0"]);
}
