//! Late entries, with `botbout ruling RUN admit`.

use crate::common::*;

fn cup(stages: &str) -> Place {
    let place = Place::high_card(&[("b", "2"), ("d", "4"), ("f", "6"), ("h", "8")], stages);
    place.write("late/a.sh", "#!/bin/sh\necho 7\n");
    place.write("late/z.sh", "#!/bin/sh\necho 3\n");
    place
}

#[test]
fn a_late_entry_ends_where_it_would_have_if_it_had_been_on_time() {
    needs!("python3");
    for stage in [
        "format = 'round-robin'",
        "format = 'solo'\nmatches = 2",
        "format = 'gauntlet'\nopponents = ['d', 'f']\nmatches = 2",
    ] {
        let place = cup(&format!("[[stage]]\n{stage}"));
        place.ok("run cup.toml");
        let before = place.moves("runs/cup");
        place
            .ok("ruling runs/cup admit late/z.sh --reason extension")
            .says(&["admit z to stage 1", "unfinished"]);
        place.ok("ruling runs/cup admit late/a.sh --reason extension");
        assert!(!place.ok("run cup.toml").stderr.contains("is gone"));
        let after = place.moves("runs/cup");
        for (id, moves) in &before {
            assert_eq!(after[id], *moves);
        }
        place.ok("verify runs/cup");
        place.ok("report runs/cup");
        place
            .shell("cp late/* bots; botbout run cup.toml --out whole")
            .exits(0);
        assert_eq!(place.table("runs/cup"), place.table("whole"), "{stage}");
    }
}

#[test]
fn a_late_entry_joins_the_next_swiss_round_and_can_reach_the_knockout() {
    needs!("python3");
    let place =
        cup("[[stage]]\nformat = 'swiss'\nrounds = 3\n[[stage]]\nformat = 'knockout'\ntop = 4");
    place.write("late/a.sh", "#!/bin/sh\necho 99\n");
    place.ok("run cup.toml --plan-only");
    place.ok("ruling runs/cup admit late/a.sh --name Owls --reason extension");
    place
        .run("ruling runs/cup admit late/z.sh --name OWLS --reason again")
        .exits(2)
        .says(&["--name"]);
    place
        .run("ruling runs/cup revoke 1 --reason no")
        .exits(2)
        .says(&["disqualify Owls"]);
    place.ok("run cup.toml --through-stage 1");
    place
        .run("ruling runs/cup admit late/z.sh --reason late")
        .exits(2)
        .says(&["every round"]);
    place.ok("run cup.toml");
    assert!(place.table("runs/cup")[0].starts_with("Owls"));
    place.ok("verify runs/cup");
    place
        .run("ruling runs/cup admit late/z.sh --reason late")
        .exits(2)
        .says(&["does not accept late entries"]);
}

#[test]
fn a_late_correction_is_no_longer_listed_as_not_playing_and_meets_everyone_at_larger_tables() {
    needs!("python3");
    let place = cup("[[stage]]\nformat = 'round-robin'\nseats = 3");
    place.write("bots/a.py", "def (");
    place.ok("run cup.toml").says(&["a is not playing"]);
    place.ok("ruling runs/cup admit late/a.sh --reason corrected");
    let standings = place.ok("run runs/cup --json").json();
    assert_eq!(standings["not_playing"].as_array().unwrap().len(), 0);
    let cross = place.ok("standings runs/cup --cross --json").json();
    for row in items(&cross["cross_table"]) {
        let unplayed = items(&row["against"]).iter().filter(|it| it.is_null());
        assert_eq!(unplayed.count(), 1, "a bot meets everyone but itself");
    }
    place.ok("verify runs/cup");
}
