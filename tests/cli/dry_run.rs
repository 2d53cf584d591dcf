//! What `run --dry-run` finds out about each entry.

use crate::common::*;

#[test]
fn every_entry_that_faults_on_its_first_turns_is_named_with_the_reason() {
    needs!("python3");
    let place = Place::new();
    let kit_bot = |line: &str| {
        format!(
            "from battleship_api import *\nclass Bot(BattleshipBotAPI):\n    {line}\nrun_bot(Bot)"
        )
    };
    place.write("bots/sound.py", kit_bot("pass"));
    place.write(
        "bots/combat.py",
        kit_bot("def combat_strategy(self, *state): raise ValueError('no aim')"),
    );
    place.write("bots/helper.py", "SIZE = 8");
    place.write("bots/imports.py", "import no_such_module");
    place.write(
        "bots/one-move.sh",
        r#"echo '{"abilitySelect": ["SD", "HS"]}'"#,
    );
    place.write(
        "cup.toml",
        "game = 'battleship'\nbots = ['bots/*']\n[limits]\nmax_faults = 1",
    );
    let bots = &place.ok("run cup.toml --dry-run --json").json()["bots"];
    let kind = |bot: &serde_json::Value| bot["fault"]["kind"].as_str().unwrap_or("none").to_owned();
    let kinds: Vec<String> = bots.as_array().unwrap().iter().map(kind).collect();
    assert_eq!(
        kinds,
        ["exit_code", "no_output", "exit_code", "schema", "none"],
        "{bots:#}"
    );
    let said = [
        "no aim",
        "helper faults on its turn 1 (no_output)",
        "no_such_module",
        "one-move faults on its turn 2",
    ];
    let dry_run = place.ok("run cup.toml --dry-run").says(&said);
    assert!(!dry_run.stdout.contains("sound faults"));
    assert!(!place.path("runs").exists());
}

#[test]
fn an_illegal_move_is_a_fault_too_and_a_long_trial_shows_progress() {
    needs!("python3");
    let place = Place::high_card(
        &[("cheat", "-1"), ("slow", "1; sleep 0.6")],
        "[limits]\nmove_time = '60s'",
    );
    place.ok("run cup.toml --dry-run").says(&[
        "cheat faults on its turn 1 (illegal): no card is below 0",
        " of 2 bots tried",
    ]);
}
