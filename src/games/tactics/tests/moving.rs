//! Moves, and everything that can block them.

use super::SkipReason::{Collision, Edge, Occupied, Swap, Wall};
use super::TeamColour::{Blue, Red};
use super::*;

/// The example match that the game's author uses to explain it.
#[test]
fn the_walk_through_has_its_collision_its_wall_and_its_winner() {
    #[rustfmt::skip]
    let mut duel = arena("duel", &["brawler"], &[
        "...#....",
        ".1.#.A..",
        "........",
        ".2.#.B..",
        "...#....",
    ]);
    // Both reds head for the gap's row and collide. Their plans continue, which takes one into the
    // wall.
    duel.round(&[
        "move down, move right, move right",
        "move up, wait, move right",
    ]);
    assert_eq!(duel.skips(), [(1, Collision), (1, Collision), (3, Wall)]);
    assert_eq!(duel.cells(Red), [GridCell(1, 2), GridCell(3, 2)]);
    // The blues agree who goes first.
    duel.round(&[
        "move down, move left, move left; me first",
        "wait, move up, move left",
    ]);
    assert_eq!(duel.skips(), vec![]);
    assert_eq!(duel.cells(Blue), [GridCell(2, 3), GridCell(2, 4)]);
    // One red does all the work: it steps in front of a blue, kicks it and takes its place.
    duel.round(&["move down, kick right, move right"]);
    assert_eq!(duel.cells(Red)[0], GridCell(2, 3));
    assert_eq!(duel.cells(Blue), [GridCell(2, 4)]);
    // The other blue kicks it and retreats.
    duel.round(&["kick left, move right"]);
    assert_eq!(duel.cells(Red), [GridCell(3, 2)]);
    assert_eq!(duel.cells(Blue), [GridCell(2, 5)]);
    // The last red is too eager, and ends its round right in front of the blue.
    duel.round(&["move up, move right, move right"]);
    duel.round(&["kick left"]);
    assert_eq!(duel.places(), Some(vec![2, 1]));
}

#[test]
fn a_move_fails_into_the_edge_a_wall_or_a_unit_that_stays() {
    let mut battle = classic(&["1#", "A."]);
    battle.round(&["move up, move right, move down"]);
    assert_eq!(battle.skips(), [(1, Edge), (2, Wall), (3, Occupied)]);
    assert_eq!(battle.cells(Red), [GridCell(0, 0)]);
}

#[test]
fn units_that_swap_both_fail() {
    let mut battle = classic(&["12.A"]);
    battle.round(&["move right", "move left"]);
    assert_eq!(battle.skips(), [(1, Swap), (1, Swap)]);
    assert_eq!(battle.cells(Red), [GridCell(0, 0), GridCell(0, 1)]);
}

#[test]
fn a_line_of_units_follows_its_leader_and_stops_when_the_leader_does() {
    for row in ["123.#A", "321.#A", "213.#A"] {
        let mut battle = classic(&[row]);
        let before = battle.cells(Red);
        battle.round(&["move right, move right"; 3]);
        assert_eq!(battle.skips(), [(2, Wall), (2, Occupied), (2, Occupied)]);
        let one_step_right: Vec<GridCell> =
            before.iter().map(|cell| GridCell(0, cell.1 + 1)).collect();
        assert_eq!(battle.cells(Red), one_step_right);
    }
}

#[test]
fn a_collision_stops_the_unit_behind_it() {
    let mut battle = classic(&["12.3A"]);
    battle.round(&["move right", "move right", "move left"]);
    assert_eq!(
        battle.skips(),
        [(1, Collision), (1, Collision), (1, Occupied)]
    );
}

#[test]
fn four_units_can_turn_in_a_ring() {
    let mut battle = classic(&["12A", "43."]);
    battle.round(&["move right", "move down", "move left", "move up"]);
    assert_eq!(
        battle.cells(Red),
        [
            GridCell(0, 1),
            GridCell(1, 1),
            GridCell(1, 0),
            GridCell(0, 0)
        ]
    );
}

#[test]
fn a_cell_is_not_free_until_the_step_after_its_unit_is_removed() {
    let mut battle = arena("duel", &["brawler"], &["1A2B"]);
    battle.round(&["kick right", "move left, move left"]);
    assert_eq!(battle.skips(), [(1, Occupied)]);
    assert_eq!(battle.get("red-2").cell, GridCell(0, 1));
}

#[test]
fn a_cell_holds_one_blocking_entity_and_one_that_is_not() {
    let mut battle = arena("full", &["knight", "wisp"], &["1.2", "sc.", "A#."]);
    battle.round(&["move right, move down", "move left, move down, move left"]);
    // The knight and the wisp enter one cell. Then the crate stops the knight, and the spring stops
    // the wisp.
    assert_eq!(battle.skips(), [(2, Occupied), (3, Occupied)]);
    assert_eq!(battle.cells(Red), [GridCell(0, 1), GridCell(1, 1)]);
    battle.round(&[]);
    battle.round(&["move left, move down", "move down"]);
    assert_eq!(battle.skips(), [(1, Wall)]);
    assert_eq!(battle.get("red-1").cell, GridCell(1, 0));
}

#[test]
fn a_long_move_jumps_and_one_that_fails_costs_no_cooldown() {
    let mut battle = arena("full", &["knight"], &["A.1#..."]);
    battle.round(&["leap 0 -2, leap 0 2, leap 0 2"]);
    assert_eq!(battle.skips(), [(1, Occupied), (3, SkipReason::Cooldown)]);
    assert_eq!(battle.cells(Red), [GridCell(0, 4)]);
}
