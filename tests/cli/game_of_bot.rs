//! `check` and `compare` find out which game a bot is for, or say that they cannot.

use crate::common::*;

const UNKNOWN: &str = "is not known";

/// One turn, in a state that only Connect Four has.
fn plays_connect_four(place: &Place, bot: &str) -> Ran {
    place.run(&format!("check {bot} --state connect-four.json"))
}

#[test]
fn the_note_about_a_custom_game_moves_with_the_bot() {
    needs!("python3");
    let place = Place::new();
    place
        .shell(
            "botbout init --own-game --dir far/away; botbout new far/away/connect-four far/my-bot",
        )
        .exits(0);
    place.ok("play far/away/connect-four far/my-bot starter:random --record match.json");
    place.write(
        "connect-four.json",
        place.ok("show match.json --turn 1 --state").stdout,
    );
    for (change, bot) in [
        ("", "far/my-bot"),
        (
            "cp far/my-bot/connect_four_bot.py far/my-bot/old.py",
            "far/my-bot/old.py",
        ),
        ("cp -r far/my-bot copied", "copied"),
        (
            "python3 -m zipfile -c handed-in.zip copied",
            "handed-in.zip",
        ),
        ("mv far moved", "moved/my-bot"),
    ] {
        place.shell(change).exits(0);
        assert_eq!(plays_connect_four(&place, bot).exits(0).stderr, "", "{bot}");
    }
    plays_connect_four(&place, "copied")
        .exits(2)
        .says(&["`connect-four`, which is no longer at", "--game"]);
    place.shell("mv moved/away/connect-four rules").exits(0);
    place.ok("compare starter:random copied --max-pairs 1");
    place.shell("rm copied/.botbout-game").exits(0);
    plays_connect_four(&place, "copied").exits(0);
}

#[test]
fn the_note_names_the_vgdl_game_and_stays_out_of_runs() {
    needs!("python3");
    let place = Place::new();
    place.ok("new orchard bots/mine");
    place
        .run("check bots/mine --seats 2")
        .exits(2)
        .says(&["seats 1 bot"]);
    // A second bot in the folder is for a different game.
    place.ok("new battleship bots/mine");
    place.write("empty.json", "{}");
    place.ok("check bots/mine/battleship_bot.py --state empty.json");
    place
        .run("check bots/mine/vgdl_bot.py --seats 2")
        .exits(2)
        .says(&["seats 1 bot"]);
    place.write(
        "cup.toml",
        "game = 'battleship'\n\
         bots = ['bots/*', 'starter:random']\n\
         [[stage]]\n\
         format = 'round-robin'\n\
         matches = 1",
    );
    place.ok("run cup.toml");
    assert_eq!(
        place
            .shell("find runs -name '.botbout-game' -o -name 'vgdl_bot.py'")
            .stdout
            .lines()
            .count(),
        1
    );
    place.write("bots/mine/.botbout-game", "nonsense");
    place
        .run("check bots/mine")
        .exits(2)
        .says(&[".botbout-game", "--game"]);
}

#[test]
fn a_bot_of_no_known_game_is_checked_as_battleship_with_a_warning() {
    needs!("bash");
    let place = Place::new();
    place.write("empty.json", "{}");
    place.write("plain.sh", "echo '{\"abilitySelect\": [\"SP\", \"HS\"]}'");
    place.write(
        "sly.sh",
        "printf '{\"ability%s\": [\"SP\", \"HS\"]}' Select",
    );
    assert_eq!(place.ok("check plain.sh --state empty.json").stderr, "");
    place
        .ok("check sly.sh --state empty.json")
        .says(&[UNKNOWN, "battleship", "--game"]);
    assert_eq!(
        place
            .ok("check sly.sh --state empty.json --game battleship")
            .stderr,
        ""
    );
}
