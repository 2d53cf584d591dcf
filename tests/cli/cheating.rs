//! A bot cannot use a starter bot's moves, learn about a rival, or get a second try at a turn.

use crate::common::*;

#[test]
fn a_bot_gets_nothing_but_the_simulator_out_of_botbouts_executable() {
    needs!("python3");
    let place = Place::new();
    let commands = [
        "__starter battleship/champion \"$1\"",
        "play battleship starter:champion starter:random",
        "pets solve",
    ];
    for (level, command) in
        isolated_levels().flat_map(|level| commands.map(|command| (level, command)))
    {
        let script = format!(
            "ulimit -x unlimited 2>/dev/null; exec \"${{BOTBOUT_SIMULATOR%% *}}\" {command}"
        );
        place.write("bot.sh", script);
        let turn = Ran::of(&mut place.one_turn("bot.sh", "", &format!("--sandbox {level}"))).json();
        assert!(
            turn["fault"]["stderr"]
                .as_str()
                .unwrap()
                .contains("only as its simulator"),
            "{level}: {turn}"
        );
    }
}

#[test]
fn the_name_of_a_bots_folder_says_nothing_of_its_rivals() {
    needs!("python3");
    let place = Place::tally("");
    place.write("bot.sh", "home=${1%/*}; echo \"${home##*-}\" >&2; echo 1");
    let turns = place.turns("bot.sh bot.sh");
    let [first, second] =
        [0, 1].map(|seat| u64::from_str_radix(turns[seat]["stderr"].as_str().unwrap().trim(), 16));
    assert!(
        first.unwrap().abs_diff(second.unwrap()) > 1 << 20,
        "{turns}"
    );
}

#[test]
fn a_bot_that_removes_its_own_files_and_crashes_gets_no_second_try() {
    needs!("python3");
    let spoil = "rm -f book.txt ../canary \"$BOTBOUT_DEADLINE\"; rmdir \"$PWD\"; exit 1";
    let per_turn = format!("grep -q '\"tick\": *2' \"$1\" && {{ {spoil}; }}; echo 1");
    let long_lived = format!(
        "while read -r line; do case $line in *'\"tick\":2'*) {spoil};; esac; echo 1; done"
    );
    for (launch, script) in [("turn", per_turn), ("match", long_lived)] {
        let place = Place::tally(&format!("launch = '{launch}'"));
        place.write("bot/bot.sh", script);
        place.write("bot/book.txt", "book");
        for level in isolated_levels() {
            let turns = place.turns(&format!("bot --sandbox {level}"));
            assert_eq!(outcomes(&turns), "1 exit_code 1 1 1", "{launch} at {level}");
            assert!(
                !turns.to_string().contains("retries"),
                "{launch} at {level}: {turns}"
            );
        }
    }
}

#[test]
fn exiting_after_each_move_earns_start_time_only_once_more() {
    needs!("python3");
    let place = Place::tally(
        "launch = 'match'\nmove_time = '200ms'\nstart_time = '3s'\n[rules]\nticks = 7",
    );
    // It uses CPU time, which is charged in full however busy the machine is.
    let source = "import json, time\nallowed = json.loads(input())['time_ms']\n\
                  end = time.process_time() + 0.4\n\
                  while allowed > 3000 and time.process_time() < end: pass\nprint(allowed)";
    place.write("bot.py", source);
    let turns = place.turns("bot.py");
    let allowed = [0, 2, 4, 6].map(|turn| turns[turn]["move"].as_u64().unwrap());
    assert!(allowed[..2] == [3200, 3200], "{turns}");
    assert!(allowed[2..].iter().all(|&ms| ms <= 3000), "{turns}");
    assert_eq!(place.json("match.json")["restart_rule"], "shared");
}

#[test]
fn a_record_from_when_every_restart_got_its_own_start_time_still_verifies() {
    let place = Place::new();
    place.write("match.json", include_str!("restarts-0.2.0.json"));
    let turns = place.json("match.json")["turns"].take();
    let slow_turns = turns
        .as_array()
        .unwrap()
        .iter()
        .filter(|turn| turn["ms"].as_f64() > Some(800.0));
    assert_eq!(slow_turns.count(), 5);
    place.ok("verify match.json");
}
