//! A mistake in the tournament file is shown with its line and a suggestion, before anything is
//! written.

use crate::common::*;

const BOTS: &str = "bots = ['starter:random', 'starter:hunter', 'starter:champion']";

#[test]
fn each_mistake_names_its_line_and_what_to_do() {
    let cases = [
        ("gaem = 'battleship'", 1, "did you mean `game`?"),
        ("game = 'battelship'", 1, "did you mean `battleship`?"),
        ("game = “battleship”", 1, "straight quotes"),
        (
            "GAME\nbots = ['starter:random',\n  'bots/owl.pyy']",
            3,
            "did you mean `bots/owl.py`?",
        ),
        (
            "GAME\nbots = ['starter:huntr']",
            2,
            "did you mean `starter:hunter`?",
        ),
        ("GAME\nbots = ['late/*']", 2, "no submission matches"),
        ("GAME\nbots = [\"bots\\owl.py\"]", 2, "forward slashes"),
        ("GAME\nbots = ['starter:random']", 2, "at least 2 bots"),
        (
            "GAME\nbots = ['bots/owl.py']\n[[bot]]\nname = 'OWL'\npath = 'starter:random'",
            2,
            "two bots are called `owl`",
        ),
        (
            "GAME\nBOTS\n[[bot]]\nname = 'x'\ncommand = 'python3 gone.py'",
            5,
            "no file at",
        ),
        (
            "GAME\nBOTS\n[rules]\nblocked_cells = 'stays'",
            4,
            "did you mean `stay`?",
        ),
        (
            "GAME\nBOTS\n[rules]\nblocked = 'stay'",
            4,
            "did you mean `blocked_cells`?",
        ),
        (
            "GAME\nBOTS\n[limits]\nmove_time = 3",
            4,
            "a number and a unit",
        ),
        (
            "GAME\nBOTS\n[limits]\nmove_time = '0s'",
            4,
            "choose from 10ms",
        ),
        ("GAME\nBOTS\n[limits]\nmemory = '512 apples'", 4, "512MiB"),
        (
            "GAME\nBOTS\n[runtimes]\npython = 'python0.1'",
            4,
            "install it",
        ),
        (
            "GAME\nBOTS\n[stage]\nformat = 'swiss'",
            3,
            "double brackets",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'swis'",
            4,
            "did you mean `swiss`?",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'swiss'\nrounds = 4",
            5,
            "at most 3",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'knockout'\nrounds = 2",
            5,
            "only in a Swiss stage",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'round-robin'\nmatches = 0",
            5,
            "choose from 1",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'round-robin'\nmatches = -1",
            5,
            "whole number",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'round-robin'\nseats = 3",
            5,
            "3 seats",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'round-robin'\ntiebreaks = ['bucholz']",
            5,
            "did you mean `buchholz`?",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'swiss'\nronds = 2",
            5,
            "did you mean `rounds`?",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'swiss'\nrounds = '2'",
            5,
            "without quotes",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nmatches = 2",
            3,
            "missing key `format`",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'knockout'\nmatches = 3\nbest_of = 5",
            5,
            "given twice",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'solo'",
            4,
            "needs a single-player game",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'double-elimination'\nthird_place = true",
            5,
            "only in a knockout",
        ),
        (
            "game = 'pets'\nBOTS\n[[stage]]\nformat = 'Double Elimination'\nseats = 3",
            5,
            "seats cannot be 3",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'gauntlet'",
            3,
            "needs its opponents",
        ),
        (
            "GAME\nBOTS\n[[stage]]\nformat = 'swiss'\nopponents = []",
            5,
            "only in a gauntlet",
        ),
        (
            "GAME\nBOTS\nGAUNTLET['starter:random',\n'bots/owl.pyy']",
            6,
            "did you mean `bots/owl.py`?",
        ),
        (
            "GAME\nBOTS\nGAUNTLET['bots/owl.py',\n'bots/*']",
            6,
            "owl is listed twice as an opponent",
        ),
        (
            "GAME\nBOTS\nGAUNTLET['starter:random']\ntiebreaks = ['buchholz']",
            6,
            "choose from match-wins",
        ),
        (
            "GAME\nbots = ['starter:random']\nGAUNTLET['starter:random']",
            2,
            "at least 1 bot",
        ),
        (
            "GAME\nbot = [{name = 'Owl', path = 'starter:random'}]\nGAUNTLET['bots/owl.py']",
            5,
            "two bots are called",
        ),
    ];
    let place = Place::new();
    place.write("bots/owl.py", "");
    for (file, line, advice) in cases {
        let file = file.replace("GAUNTLET", "[[stage]]\nformat = 'gauntlet'\nopponents = ");
        place.write(
            "cup.toml",
            file.replace("GAME", "game = 'battleship'")
                .replace("BOTS", BOTS),
        );
        place
            .run("run cup.toml")
            .exits(2)
            .says(&[&format!("cup.toml:{line}:"), advice]);
        assert!(!place.path("runs").exists());
    }
}

#[test]
fn limits_on_size_are_refused_by_name() {
    let place = Place::new();
    for number in 0..2001 {
        place.write(&format!("bots/{number}.py"), "");
    }
    for (bots, advice) in [
        ("bots/*", "limit of 2000 bots"),
        ("bots/1*", "the limit is 1000000"),
    ] {
        place.write(
            "cup.toml",
            format!("game = 'battleship'\nbots = ['{bots}']"),
        );
        place.run("run cup.toml").exits(2).says(&[advice]);
    }
    place.write("cup.toml", "#".repeat(2 << 20));
    place.run("run cup.toml").exits(2).says(&["limit of 1MiB"]);
    place
        .run("run absent.toml")
        .exits(2)
        .says(&["cannot read absent.toml"]);
    place.run("standings bots").exits(2).says(&["not a run"]);
}

#[test]
fn a_file_from_windows_with_everyday_spellings_is_read() {
    let place = Place::new();
    let file = format!(
        "\u{feff}game = 'Battleship'\r\n\
         {BOTS}\r\n\
         [limits]\r\n\
         move_time = '2.5 seconds'\r\n\
         memory = '1 GB'\r\n\
         [[stage]]\r\n\
         format = 'Round Robin'\r\n"
    );
    place.write(
        "cup.toml",
        file.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    place.ok("run cup.toml --plan-only");
    let plan = place.json("runs/cup/run.json");
    assert_eq!(
        [
            &plan["limits"]["move_time"],
            &plan["limits"]["memory"],
            &plan["stages"][0]["format"]
        ],
        ["2.5s", "1GiB", "round-robin"]
    );
}

#[test]
fn a_folder_that_holds_other_things_is_left_alone() {
    let place = Place::new();
    place.write("cup.toml", format!("game = 'battleship'\n{BOTS}"));
    place.write("mine/bots/notes.txt", "mine");
    place
        .run("run cup.toml --out mine")
        .exits(2)
        .says(&["not empty"]);
    place
        .run("play battleship starter:random starter:random --record cup.toml")
        .exits(2)
        .says(&["not a record"]);
    assert_eq!(place.files("mine"), ["mine/bots/notes.txt"]);
}
