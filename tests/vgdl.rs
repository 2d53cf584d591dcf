//! `botbout vgdl trace` and the check of a game file, as a user runs them.

use std::process::Command;

use serde_json::{Value, json};

const GAME: &str = "BasicGame square_size=10
    SpriteSet
        coin > Resource
        trap > Immovable
    LevelMapping
        c > coin
    InteractionSet
        avatar wall EOS > stepBack
        coin avatar > collectResource scoreChange=2
        avatar trap > killSprite
    TerminationSet
        SpriteCounter stype=coin win=True
";

/// Runs `botbout` beside `game.txt` and its level. Returns the exit code, stdout and stderr.
fn vgdl(game: &str, arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("game.txt", game), ("game_lvl0.txt", "wA c\n")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_botbout"));
    let done = command
        .args(arguments.split(' '))
        .current_dir(&folder)
        .output()
        .unwrap();
    let [stdout, stderr] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), stdout, stderr)
}

#[test]
fn a_trace_has_a_line_for_the_start_and_for_each_tick_until_the_end() {
    let (code, stdout, _) = vgdl(
        GAME,
        "vgdl trace game.txt game_lvl0.txt --seed -5 --actions LRRNN",
    );
    let lines: Vec<Value> = stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(code, 0);
    assert_eq!(lines.len(), 4);
    assert_eq!(lines[2].get("winners"), None);
    let last = json!({
        "scores": [2], "avatars": [[30, 0]], "resources": [{"coin": 1}], "health": [0],
        "counts": {"avatar": 1, "wall": 1}, "checksum": [30, 0], "winners": [true],
    });
    assert_eq!(lines[3], last);
}

#[test]
fn a_trace_refuses_bad_actions() {
    for (actions, remedy) in [
        ("RX", "use N (nil)"),
        ("R --actions L", "once for each seat"),
    ] {
        let (code, stdout, stderr) = vgdl(
            GAME,
            &format!("vgdl trace game.txt game_lvl0.txt --actions {actions}"),
        );
        assert_eq!(code, 2, "{stderr}");
        assert!(stdout.is_empty(), "{stderr}");
        assert!(stderr.contains(remedy), "{stderr}");
    }
}

#[test]
fn a_check_shows_win_rates_and_the_rules_that_never_fired() {
    let (code, stdout, _) = vgdl(GAME, "check game.txt");
    assert_eq!(code, 0, "{stdout}");
    assert!(stdout.contains("100%"), "{stdout}");
    assert!(
        stdout.contains("line 10: avatar trap > killSprite"),
        "{stdout}"
    );
    let report: Value = serde_json::from_str(&vgdl(GAME, "check game.txt --json").1).unwrap();
    assert_eq!(report["random_play"]["levels"][0]["wins"], json!([200]));
    assert_eq!(
        report["random_play"]["never_fired"],
        json!([{"line": 10, "text": "avatar trap > killSprite"}])
    );
}

#[test]
fn a_check_lists_every_error_and_exits_with_1() {
    let game = GAME
        .replace("stepBack", "stepBak")
        .replace("avatar trap", "avatar trab");
    let (code, stdout, _) = vgdl(&game, "check game.txt");
    for part in [
        "game.txt:8:27",
        "did you mean `stepBack`?",
        "game.txt:10:16",
        "did you mean `trap`?",
        "2 errors",
    ] {
        assert_eq!(code, 1, "{stdout}");
        assert!(stdout.contains(part), "{stdout}");
    }
    let report: Value = serde_json::from_str(&vgdl(&game, "check game.txt --json").1).unwrap();
    assert_eq!(
        json!([
            report["ok"],
            report["errors"][1]["line"],
            report["errors"][1]["column"]
        ]),
        json!([false, 10, 16])
    );
}

#[test]
fn the_example_in_the_language_reference_is_a_valid_game() {
    let page = include_str!("../docs/vgdl-language.md").replace("\r\n", "\n");
    let example = page
        .split("```text\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap();
    let (code, stdout, _) = vgdl(example, "check game.txt");
    assert_eq!(code, 0, "{stdout}");
    assert!(stdout.contains("0 errors, 0 warnings"), "{stdout}");
}
