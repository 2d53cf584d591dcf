//! A golden record for each game. If the rules, the random draws or the record format change, one
//! of these fails to verify.
//!
//! To add one, run `botbout play GAME BOT... --seed golden --record tests/golden/GAME.json` with
//! starter bots. Never regenerate a golden record, because users' records must stay valid too.

use std::path::Path;
use std::process::Command;

use botbout::games::Registry;

#[test]
fn every_game_has_a_golden_record_that_verifies() {
    for game in Registry::builtin()
        .rulebooks()
        .flat_map(|rulebook| rulebook.games())
    {
        let record =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{game}.json"));
        let output = Command::new(env!("CARGO_BIN_EXE_botbout"))
            .arg("verify")
            .arg(record)
            .output()
            .unwrap();
        assert!(output.status.success(), "{game}: {output:?}");
    }
}
