//! Verifying, rerunning and ruling.

use crate::common::*;

const FINALS: &str =
    "[[stage]]\nformat = 'round-robin'\nmatches = 1\n[[stage]]\nformat = 'knockout'\nmatches = 1";
const FIRST: &str = "cup/matches/stage-1/round-1/s1-r1-p1-m1-a1.json";

/// A finished run in `cup`, in which each of eight bots beats those after it in the alphabet.
fn cup() -> Place {
    let place = Place::high_card(&[], FINALS);
    for (name, card) in ('a'..='h').zip((1..=8).rev()) {
        place.card(&name.to_string(), &card.to_string());
    }
    place.ok("run cup.toml --out cup");
    place
}

fn rule(place: &Place, words: &str) -> Ran {
    place.ok(&format!("ruling cup {words} --reason 'because of this'"))
}

fn flagged(place: &Place) -> Vec<String> {
    column(&place.ok("standings cup --json").json()["flagged"], "id")
}

#[test]
fn verify_names_what_was_edited_removed_or_added() {
    needs!("python3");
    let place = cup();
    let digest = place.ok("standings cup --json").json()["digest"]
        .as_str()
        .unwrap()
        .to_owned();
    let verify = |tampering: &str| {
        place.shell(&format!(
            "rm -rf copy; cp -r cup copy; cd copy; {tampering}; botbout verify . --digest {digest}"
        ))
    };
    verify("touch .DS_Store matches/.DS_Store")
        .exits(0)
        .says(&["the published one"]);
    let first = FIRST.trim_start_matches("cup/");
    for (tampering, finding) in [
        (
            format!("sed -i.swp 's/\"move\":[0-9]/\"move\":-1/' {first}"),
            "turn 1 has the move -1, which is not legal",
        ),
        (
            format!("sed -i.swp 's/\"move\":[0-9]/\"move\":0/' {first}"),
            "the moves lead to",
        ),
        (
            format!("rm {first}"),
            "s1-r1-p1-m1-a1: this match is missing",
        ),
        (format!("cp {first} matches/more.json"), "extra file"),
        (
            "rm -r matches/stage-2/round-3 pairings/s2-r3-a1.json".into(),
            "pairings are missing",
        ),
        (
            "sed -i.swp 's/\"g\"/\"x\"/; s/\"h\"/\"g\"/; s/\"x\"/\"h\"/' pairings/s2-r1-a1.json"
                .into(),
            "not the pairings that the seed and the results give",
        ),
        ("echo 'echo 9' >> bots/h/src/h.sh".into(), "bot h"),
        ("echo '#' >> game/src/rules.py".into(), "the game"),
        (
            "botbout ruling . void s1-r1-p1 --reason secret".into(),
            "not the published run",
        ),
    ] {
        verify(&tampering).exits(1).says(&[finding]);
    }
    verify("echo '{' >> rulings.jsonl")
        .exits(1)
        .says(&["cut short"]);
    verify("printf '{\\n{\\n' >> rulings.jsonl")
        .exits(2)
        .says(&["ruling 1"]);
    verify("sed -i.swp 's/\"folder\": \"a\"/\"folder\": \"..\"/' run.json")
        .exits(2)
        .says(&["run.json"]);
}

#[test]
fn a_record_from_a_stranger_gets_a_clear_message() {
    let place = Place::new();
    let golden = std::fs::read_to_string(repository("tests/golden/battleship.json")).unwrap();
    std::fs::File::create(place.path("huge.json"))
        .unwrap()
        .set_len(1 << 33)
        .unwrap();
    place
        .run("verify huge.json")
        .exits(2)
        .says(&["larger than the limit"]);
    for (text, message) in [
        (golden[..900].into(), "cut short"),
        (golden.replace("\"format\":1", "\"format\":7"), "upgrade"),
        ("[1]".into(), "not a Botbout record"),
        ("PK\x03\x04".into(), "get a complete copy"),
        ("[".repeat(9000), "not a Botbout record"),
    ] {
        place.write("record.json", text);
        for command in ["verify", "show", "rerun"] {
            place
                .run(&format!("{command} record.json"))
                .exits(2)
                .says(&[message, "record.json"]);
        }
    }
}

#[test]
fn a_mailed_run_reruns_anywhere_and_is_never_changed() {
    needs!("python3", "cc");
    let place = Place::new();
    place
        .shell("botbout new battleship --lang c entries/c; botbout new battleship entries/python")
        .exits(0);
    place.write("cup.toml", "game = 'battleship'\nbots = ['entries/*']");
    place.ok("run cup.toml --out cup");
    place
        .shell(
            "mkdir 'far away'; mv cup 'far away'; rm -r entries cup.toml .cache; \
             find far* -type f -exec chmod 444 {} +",
        )
        .exits(0);
    let contents = || {
        place
            .files("far away")
            .into_iter()
            .map(|name| (std::fs::read(place.path(&name)).unwrap(), name))
            .collect::<Vec<_>>()
    };
    let before = contents();
    let record = format!("far away/{FIRST}");
    place
        .ok(&format!("rerun '{record}'"))
        .says(&["identical", "as recorded"]);
    place
        .ok(&format!(
            "rerun '{record}' --cold --sandbox basic --turn 12 --times 5"
        ))
        .says(&[
            "launched 5 times",
            "median",
            "identical",
            "here it is cold",
            "here it is basic",
        ]);
    place.write("alone.json", place.read(&record));
    place.run("rerun alone.json").exits(2).says(&["--run"]);
    place.ok("rerun alone.json --run 'far away/cup'");
    assert!(before == contents());
}

#[test]
fn a_rerun_shows_the_first_turn_that_differs_and_counts_the_later_ones() {
    needs!("python3");
    let place = Place::new();
    let bot = "from battleship_api import *\n\
               class Bot(BattleshipBotAPI):\n  \
               def combat_strategy(self, state):\n    \
               return {'combat': {'cell': self._get_available_cells(state['opponent_grid'])[0], \
               'ability': {'None': {}}}}\n\
               run_bot(Bot)";
    place.write("bot.py", bot);
    place.ok("play battleship bot.py starter:hunter --seed 1 --record match.json");
    place.edit("bot.py", "[0]", "[-1]");
    place.run("rerun match.json").exits(1).says(&[
        "Turn 11 is the first that differs",
        "\"player_ships\"",
        "\"cell\":[0,0]",
        "\"cell\":[7,7]",
        "bot in seat 0: 13, 15",
        "bot has changed",
    ]);
}

#[test]
fn show_gives_exactly_the_bytes_that_the_bot_got() {
    needs!();
    let place = Place::new();
    place.write("echo.sh", "cat \"$1\" >&2");
    place.ok("play battleship starter:hunter echo.sh --seed 1 --record match.json");
    assert_eq!(
        place.json("match.json")["turns"][11]["fault"]["stderr"],
        place.ok("show match.json --turn 12 --state").stdout
    );
    place
        .run("show match.json --turn 0")
        .exits(2)
        .says(&["choose from 1 to"]);
}

#[test]
fn results_follow_rulings_and_revoking_restores_them() {
    needs!("python3");
    let place = cup();
    let league = place.table("cup --stage 1");
    let original = place.read(FIRST);
    let players = column(&place.json(FIRST)["players"], "name");
    let winner = players.iter().min().unwrap();
    let loser = players.iter().max().unwrap();
    let points = |name: &str| {
        place
            .table("cup --stage 1")
            .iter()
            .find_map(|row| row.strip_prefix(&format!("{name} "))?.parse::<i32>().ok())
            .unwrap()
    };
    let winner_before = points(winner);
    let loser_before = points(loser);
    place
        .run("ruling cup void s1-r1-p1")
        .exits(2)
        .says(&["needs a reason"]);
    place
        .run("ruling cup void s9 --reason x")
        .exits(2)
        .says(&["no match"]);
    rule(&place, &format!("void {FIRST}"));
    assert_eq!(points(winner), winner_before - 1);
    assert_eq!(points(loser), loser_before);
    rule(&place, &format!("award s1-r1-p1-m1 {loser}"));
    assert_eq!(points(winner), winner_before - 1);
    assert_eq!(points(loser), loser_before + 1);
    rule(&place, "replay s1-r1-p1").says(&["1 match due"]);
    place.ok("run cup");
    assert_ne!(
        place.json(&FIRST.replace("-a1", "-a4"))["seed"],
        place.json(FIRST)["seed"]
    );
    rule(&place, "disqualify a");
    assert_eq!(
        [
            &place.table("cup --stage 1")[0],
            &place.table("cup --stage 1")[7]
        ],
        ["b 7", "a 0"]
    );
    place.ok("standings cup").says(&[
        "disqualified by ruling 4",
        "4. disqualify a: because of this",
    ]);
    rule(&place, "revoke 4");
    assert_eq!(place.table("cup --stage 1"), league);
    assert_eq!(place.read(FIRST), original);
    assert_eq!(flagged(&place), [""; 0]);
    place.ok("standings cup").says(&["disqualify a (revoked)"]);
    place.ok("verify cup");
}

#[test]
fn finals_that_depended_on_a_changed_result_are_replayed_only_when_the_judge_asks() {
    needs!("python3");
    let place = cup();
    let played = place.files("cup/matches").len();
    rule(&place, "void s2-r1-p1").says(&["s2-r2-p1 (semi-finals)", "s2-r3-p1 (final)"]);
    rule(&place, "award s2-r1-p1-m1 h");
    assert_eq!(flagged(&place), ["s2-r2-p1", "s2-r3-p1"]);
    place.ok("run cup").says(&["Flagged"]);
    assert_eq!(place.files("cup/matches").len(), played);
    rule(&place, "redraw");
    let standings = place.ok("run cup --json").json();
    assert_eq!(column(&standings["standings"], "name")[..2].concat(), "bd");
    assert_eq!(flagged(&place), [""; 0]);
    assert_eq!(
        place.files("cup/matches").len(),
        played + 2,
        "the other semi-final stands, and history is kept"
    );
    place.ok("verify cup");
}

#[test]
fn a_corrected_entry_replays_only_its_own_matches_and_swiss_rounds_stand() {
    needs!("python3");
    let place = Place::high_card(
        &[("a", "4"), ("b", "3"), ("c", "2"), ("d", "1")],
        "[[stage]]\nformat = 'swiss'\nrounds = 2\nmatches = 1",
    );
    place.ok("run cup.toml --out cup");
    let before = place.table("cup");
    let pairings = place.read("cup/pairings/s1-r2-a1.json");
    place.write("broken.py", "def (");
    place
        .run("ruling cup replace d broken.py --reason x")
        .exits(2)
        .says(&["cannot play"]);
    place.write("fixed.sh", "echo 9");
    rule(&place, "replace d fixed.sh").says(&["2 matches due"]);
    place.ok("run cup");
    assert_eq!(place.table("cup")[0], "d 2");
    assert_eq!(place.files("cup/matches").len(), 6);
    assert_eq!(place.read("cup/pairings/s1-r2-a1.json"), pairings);
    for record in place.files("cup/matches") {
        place.ok(&format!("rerun {record}"));
    }
    rule(&place, "revoke 1");
    assert_eq!(place.table("cup"), before);
    place.ok("verify cup");
}
