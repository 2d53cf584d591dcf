//! Who plans when, which moves are refused, and how a match ends.

use serde_json::json;

use super::*;
use crate::games::{Illegal, Score};

#[test]
fn each_living_unit_plans_and_nothing_moves_until_the_last_has() {
    let mut battle = classic(&["1.A", "2.B", "3.C"]);
    battle.get("red-2").hp = 0;
    let mut turns = Vec::new();
    for _ in 0..6 {
        let state = battle.state_json();
        let seat = battle.due().unwrap().unwrap().seat.0;
        let unit = state["you"].as_str().unwrap();
        turns.push(format!("{seat} {unit} {}", state["entities"][0]["cell"]));
        battle.say("move right");
    }
    let expected = [
        "0 red-1 [0,0]",
        "0 red-3 [0,0]",
        "1 blue-1 [0,1]",
        "1 blue-2 [0,1]",
        "1 blue-3 [0,1]",
        "0 red-1 [0,1]",
    ];
    assert_eq!(turns, expected);
}

#[test]
fn the_seed_chooses_mirrored_start_cells_for_both_teams() {
    for (name, _) in BUNDLED {
        let scenario = Arc::new(bundled(name));
        let GridCell(bottom, right) = scenario.rules.grid.bottom_right();
        let mut openings = std::collections::BTreeSet::new();
        for n in 0..10 {
            let battle = TacticsMatch::new(scenario.clone(), Seed::from_text("start").nth(n));
            let turned: Vec<GridCell> = battle
                .cells(TeamColour::Red)
                .iter()
                .map(|cell| GridCell(bottom - cell.0, right - cell.1))
                .collect();
            assert_eq!(battle.cells(TeamColour::Blue), turned);
            openings.insert(turned);
        }
        assert!(openings.len() >= 8, "{name}");
    }
}

#[test]
fn only_an_unknown_action_or_a_long_message_is_illegal() {
    let mut battle = classic(&["1.A"]);
    let mut refusal = |line: &str| {
        battle
            .play(&plan::from_shorthand(line).unwrap())
            .unwrap()
            .unwrap_err()
    };
    let typo = "step 2 names the action `kik`, which does not exist: did you mean `kick`?";
    assert_eq!(refusal("wait, kik up"), Illegal(typo.into()));
    let Illegal(too_long) = refusal(&format!("wait; {}x", "é".repeat(128)));
    assert!(too_long.contains("257 bytes"));
    battle.say(&format!("wait; {}", "é".repeat(128)));

    let far = json!({"action": "move", "offset": [1e300, i64::MIN]});
    let near = json!({"action": "move", "offset": [0.0, -1.0]});
    let chosen = json!({"plan": [far, near, {"action": "wait"}], "message": null});
    assert_eq!(battle.play(&chosen).unwrap(), Ok(()));
    assert_eq!(battle.skips(), [(1, SkipReason::OutOfRange)]);
    assert_eq!(battle.get("blue-1").cell, GridCell(0, 1));
}

#[test]
fn shorthand_takes_directions_and_offsets_and_fills_up_with_waits() {
    let plan = json!([
        {"action": "move", "offset": [0, 1]},
        {"action": "throw", "offset": [2, -1]},
        {"action": "wait"},
    ]);
    assert_eq!(
        plan::from_shorthand("Move RIGHT, throw [2, -1]; Go; now"),
        Some(json!({"plan": plan, "message": "Go; now"}))
    );
    for nonsense in [
        "",
        "move",
        "move 1",
        "move sideways now",
        "wait wait wait wait",
    ] {
        assert_eq!(plan::from_shorthand(nonsense), None, "{nonsense}");
    }
}

#[test]
fn the_match_ends_in_the_step_that_removes_a_team() {
    let mut battle = arena("duel", &["brawler"], &["12A"]);
    battle.round(&["wait, kick right", "kick right, kick left"]);
    assert_eq!(battle.places(), Some(vec![1, 2]));
    assert_eq!(battle.world.hp(TeamColour::Red), 2);
}

#[test]
fn removing_both_teams_at_once_is_a_draw() {
    let mut battle = arena("full", &["mage"], &["1.2A"]);
    for unit in &mut battle.world.entities {
        unit.hp = 1;
    }
    battle.round(&["fireball 0 2", "wait, throw 0 -2"]);
    assert_eq!(battle.places(), Some(vec![1, 1]));
}

#[test]
fn at_the_round_limit_the_greater_share_of_hp_wins() {
    for (last_plan, places, red_hp) in [("wait", [1, 1], 20.0), ("kick left", [2, 1], 16.0)] {
        let mut battle = classic(&["1A"]);
        for _ in 1..battle.rules().round_limit {
            battle.round(&[]);
        }
        assert_eq!(battle.places(), None);
        battle.round(&[last_plan]);
        assert_eq!(battle.places(), Some(places.into()));
        assert_eq!(
            battle.outcome().unwrap().scores,
            [Score(red_hp), Score(20.0)]
        );
    }
}

#[test]
fn the_zone_scores_for_the_team_that_has_more_units_in_it_after_its_rivals_round() {
    let mut battle = arena("full", &["knight"], &["1zzA", "2zz."]);
    battle.round(&["move right"]);
    assert_eq!(battle.world.points, [0, 0]);
    battle.round(&["move left"]);
    assert_eq!(battle.world.points, [0, 0]);
    battle.round(&["wait", "move right"]);
    battle.round(&[]);
    assert_eq!(battle.world.points, [1, 0]);
}

#[test]
fn holding_the_zone_wins_even_with_less_hp() {
    let mut battle = arena("full", &["knight"], &["1z.A"]);
    battle.get("red-1").hp = 1;
    battle.round(&["move right"]);
    while battle.places().is_none() {
        battle.round(&[]);
    }
    let goal = battle.rules().zone_points.unwrap();
    assert_eq!(battle.places(), Some(vec![1, 2]));
    assert_eq!(battle.world.points, [goal, 0]);
    assert_eq!(battle.world.round, 2 * goal + 1);
}
