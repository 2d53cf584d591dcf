//! A bot's working folder: a writable copy of its files, which is restored before each turn.

use std::collections::BTreeSet;

use crate::common::*;

const MOVE: &str = "print('{\"abilitySelect\": [\"SP\", \"RF\"]}')";

#[test]
#[cfg(target_os = "linux")]
fn a_bots_files_are_restored_before_each_turn_whatever_it_does_to_them() {
    needs!("python3");
    // A few small files are compared after each turn. Larger sets are watched by the kernel.
    for (padding, user) in [0, 40].into_iter().zip(users().into_iter().cycle()) {
        let place = Place::new();
        place.write("bot/bot.py", include_str!("bots/vandal.py"));
        place.write("bot/log.txt", "old");
        place.write("bot/data/book.txt", "book");
        for number in 0..padding {
            place.write(&format!("bot/data/more/{number}"), "more");
        }
        for level in sampled_levels(usize::from(user.is_some())) {
            let line =
                format!("play battleship bot bot --seed 3 --sandbox {level} --record {level}.json");
            Ran::of(&mut as_user(&place, place.command(&line), user)).exits(0);
            let mut listings = BTreeSet::new();
            let mut actions = BTreeSet::new();
            for turn in place.json(&format!("{level}.json"))["turns"]
                .as_array()
                .unwrap()
            {
                assert_eq!(
                    turn["fault"]["kind"], "bad_json",
                    "{level}, {user:?}: {turn}"
                );
                assert!(turn.get("retries").is_none(), "{level}, {user:?}: {turn}");
                let (listing, action) = turn["fault"]["stderr"]
                    .as_str()
                    .unwrap()
                    .split_once('\n')
                    .unwrap();
                listings.insert(listing.to_owned());
                actions.insert(action.to_owned());
            }
            assert_eq!(listings.len(), 1, "{level}, {user:?}, {padding}");
            assert_eq!(actions.len(), 15, "{level}, {user:?}, {padding}");
        }
        assert_eq!(place.read("bot/log.txt"), "old");
    }
}

#[test]
fn a_bots_own_files_do_not_count_against_its_disk_limit() {
    needs!("python3");
    let place = Place::new();
    place.write("bot/book.bin", vec![7; 3 << 20]);
    for (added, kind) in [
        (1000, serde_json::Value::Null),
        (2 << 20, "output_limit".into()),
    ] {
        place.write(
            "bot/bot.py",
            format!("with open('book.bin', 'ab') as book: book.write(b'x' * {added})\n{MOVE}"),
        );
        for level in levels() {
            let turn =
                Ran::of(&mut place.one_turn("bot", "disk = '1MiB'", &format!("--sandbox {level}")))
                    .json();
            assert_eq!(turn["fault"]["kind"], kind, "{level}: {turn}");
        }
    }
}

#[test]
fn files_are_found_beside_the_entry_point_and_from_the_top() {
    needs!("python3");
    let place = Place::new();
    for name in ["src/near", "far", "src/both", "both"] {
        place.write(&format!("bot/{name}"), name);
    }
    let reads =
        "[open(name, 'r+').read() for name in ['near', 'src/near', 'far', '../far', 'both']]";
    place.write(
        "bot/src/bot.py",
        format!("import sys\nprint(*{reads}, file=sys.stderr)\n{MOVE}"),
    );
    let turn = Ran::of(&mut place.one_turn("bot", "", "")).exits(0).json();
    assert_eq!(turn["stderr"], "src/near src/near far far src/both\n");
}

#[test]
fn a_bot_that_damages_its_own_program_cannot_stop_the_run() {
    needs!("cc");
    let place = Place::new();
    place.write(
        "main.c",
        "#include <stdio.h>\n\
         int main(int n, char **words) { remove(words[0]); fopen(words[0], \"w\"); \
         puts(\"1\"); }",
    );
    place
        .shell("mkdir bots; cc main.c -o bots/spoiler")
        .exits(0);
    for (launch, kind) in [("turn", "schema"), ("match", "no_output")] {
        let limits = format!("keep_scratch = true\nmax_faults = 3\nlaunch = '{launch}'");
        place.write(
            "cup.toml",
            format!("game = 'battleship'\nbots = ['bots/*', 'starter:random']\n[limits]\n{limits}"),
        );
        for level in levels() {
            let rows = place
                .ok(&format!(
                    "run cup.toml --out {launch}-{level} --sandbox {level} --json"
                ))
                .json();
            assert_eq!(
                rows["standings"][1]["faults_by_kind"],
                serde_json::json!({kind: 6}),
                "{launch} at {level}"
            );
        }
    }
}

#[test]
fn a_python_bot_that_removes_itself_cannot_stop_its_next_interpreter() {
    needs!("python3");
    let place = Place::tally("keep_scratch = true\nmove_time = '300ms'");
    // The timeout also kills the warm interpreter, and its replacement reads the bot's files.
    let source = "import json, os, sys, time\n\
                  if json.load(open(sys.argv[1]))['tick'] == 2:\n  \
                  os.remove(__file__)\n  \
                  time.sleep(9)\n\
                  print(1)";
    place.write("bot.py", source);
    for level in levels() {
        let turns = place.turns(&format!("bot.py --sandbox {level}"));
        assert_eq!(outcomes(&turns), "1 timeout 1 1 1", "{level}");
        assert!(!turns.to_string().contains("retries"), "{level}: {turns}");
    }
}
