//! Ranges, areas, cooldowns, casting, effects and objects.

use super::SkipReason::{Casting, Cooldown, NotOwned, Occupied, OutOfRange, Rooted};
use super::*;

#[test]
fn a_throw_flies_over_a_wall_but_only_within_its_range() {
    let mut battle = classic(&["1#A.B", "C...."]);
    battle.round(&["throw down, throw 0 4, throw 0 2"]);
    assert_eq!(battle.skips(), [(1, OutOfRange), (2, OutOfRange)]);
    assert_eq!(
        ["blue-1", "blue-2", "blue-3"].map(|id| battle.get(id).hp),
        [18, 20, 20]
    );
}

#[test]
fn an_action_of_another_kind_of_unit_is_skipped() {
    let mut battle = arena("full", &["archer"], &["1A"]);
    battle.round(&["kick right"]);
    assert_eq!(battle.skips(), [(1, NotOwned)]);
    assert_eq!(battle.get("blue-1").hp, 18);
}

#[test]
fn actions_land_after_moves_and_hit_team_mates_too() {
    let mut battle = classic(&["1..A", ".2.."]);
    battle.round(&["kick right, kick right", "move up, move down"]);
    assert_eq!(battle.hp_by_step("red-2"), [16, 16, 16]);
}

#[test]
fn a_heal_helps_only_allies_and_only_up_to_full_hp() {
    let mut battle = classic(&["1A"]);
    battle.get("red-1").hp = 19;
    battle.get("blue-1").hp = 5;
    battle.round(&["heal here, heal here, heal right"]);
    assert_eq!(battle.hp_by_step("red-1"), [20; 3]);
    assert_eq!(battle.get("blue-1").hp, 5);
}

#[test]
fn a_heal_saves_a_unit_from_damage_in_the_same_step() {
    let mut battle = classic(&["123A"]);
    battle.get("red-2").hp = 4;
    battle.round(&["kick right", "wait", "heal left"]);
    assert_eq!(battle.get("red-2").hp, 1);
}

#[test]
fn a_removed_unit_acts_in_its_last_step_and_in_none_after() {
    let mut battle = arena("duel", &["brawler"], &["12AB", "..C."]);
    battle.round(&["kick right", "kick right, move right, kick down"]);
    assert_eq!(battle.cells(TeamColour::Red), [GridCell(0, 0)]);
    assert_eq!(
        battle.cells(TeamColour::Blue),
        [GridCell(0, 3), GridCell(1, 2)]
    );
}

#[test]
fn a_cooldown_counts_only_the_steps_of_its_own_team() {
    let mut battle = arena("full", &["archer"], &["1.....A"]);
    battle.round(&["wait, dart 0 2, dart 0 2"]);
    assert_eq!(battle.skips(), [(3, Cooldown)]);
    for _ in 0..3 {
        battle.round(&[]);
    }
    assert_eq!(
        battle.state_json()["entities"][0]["actions"][2],
        serde_json::json!({"name": "dart", "ready_in": 1})
    );
    battle.round(&["dart 0 2, dart 0 2"]);
    assert_eq!(battle.skips(), [(1, Cooldown)]);
}

#[test]
fn a_cast_keeps_its_unit_busy_and_lands_on_everyone_in_its_area() {
    let mut battle = arena("full", &["mage"], &["1.2AB", "...CD"]);
    battle.round(&["fireball 0 3, move down, move down"]);
    assert_eq!(battle.skips(), [(2, Casting)]);
    assert_eq!(battle.get("red-1").cell, GridCell(1, 0));
    assert_eq!(battle.hp_by_step("blue-1"), [18, 13, 13]);
    assert_eq!(
        ["red-2", "blue-2", "blue-3", "blue-4"].map(|id| battle.get(id).hp),
        [13, 13, 13, 18]
    );
}

#[test]
fn a_cast_that_outlasts_the_round_can_be_dodged_or_interrupted() {
    let mut battle = arena("full", &["mage"], &["1.A..", "...B."]);
    battle.round(&["wait, wait, fireball 0 3"]);
    let mut broken = battle.clone();
    battle.round(&["move down"]);
    battle.round(&[]);
    assert_eq!(battle.hp_by_step("blue-1"), [18; 3]);
    assert_eq!(battle.hp_by_step("blue-2"), [13; 3]);

    let mate = Entity {
        number: 2,
        cell: GridCell(1, 0),
        casting: None,
        ..*broken.get("red-1")
    };
    broken.world.entities.push(mate);
    broken.get("red-1").hp = 1;
    broken.round(&["throw 0 -2"]);
    broken.round(&[]);
    assert_eq!(broken.get("blue-2").hp, 18);
}

#[test]
fn poison_acts_in_the_poisoned_units_steps_and_does_not_stack() {
    let mut battle = arena("full", &["archer"], &["1.A.2"]);
    battle.round(&["dart 0 2", "dart 0 -2"]);
    assert_eq!(battle.hp_by_step("blue-1"), [16; 3]);
    battle.round(&[]);
    assert_eq!(battle.hp_by_step("blue-1"), [15, 14, 13]);
    battle.round(&[]);
    battle.round(&[]);
    assert_eq!(battle.hp_by_step("blue-1"), [12; 3]);
}

#[test]
fn regeneration_begins_in_the_step_after_it_is_given() {
    let mut battle = arena("full", &["wisp"], &["1.A"]);
    battle.get("red-1").hp = 5;
    battle.round(&["bless here"]);
    assert_eq!(battle.hp_by_step("red-1"), [5, 6, 7]);
}

#[test]
fn a_root_stops_moves_for_a_round_but_no_other_action() {
    let mut battle = arena("full", &["wisp"], &["1.A."]);
    battle.round(&["snare 0 2"]);
    battle.round(&["move right, heal here, move right"]);
    assert_eq!(battle.skips(), [(1, Rooted), (3, Rooted)]);
    assert_eq!(battle.hp_by_step("blue-1"), [13, 14, 14]);
    battle.round(&[]);
    battle.round(&["move right"]);
    assert_eq!(battle.get("blue-1").cell, GridCell(0, 3));
}

#[test]
fn an_action_for_enemies_spares_a_team_mate() {
    let mut battle = arena("full", &["wisp"], &["12.A"]);
    battle.round(&["snare right", "wait, move right"]);
    assert_eq!(battle.skips(), vec![]);
    assert_eq!(battle.get("red-2").hp, 14);
}

#[test]
fn a_crate_blocks_until_it_is_broken() {
    let mut battle = arena("full", &["knight"], &["1c.A"]);
    battle.round(&["move right, kick right, move right"]);
    assert_eq!(battle.skips(), [(1, Occupied)]);
    assert_eq!(battle.get("red-1").cell, GridCell(0, 1));
}

#[test]
fn an_active_object_acts_on_a_unit_in_the_rounds_of_both_teams() {
    let mut battle = arena("full", &["knight"], &["1t.sA"]);
    battle.get("blue-1").hp = 10;
    battle.round(&["wait, move right"]);
    assert_eq!(battle.hp_by_step("red-1"), [28, 26, 26]);
    battle.round(&["move left"]);
    assert_eq!(battle.hp_by_step("red-1"), [26, 24, 24]);
    assert_eq!(battle.hp_by_step("blue-1"), [12; 3]);
    assert_eq!(battle.get("thorns-1").hp, 10);
}
