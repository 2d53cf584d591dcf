//! Moves, and all that can stop them.

use super::Obstacle::{Collision, Edge, Occupied, Swap, Wall};
use super::Team::{Blue, Red};
use super::*;

/// The match with which the game's author explains it.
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
    // Both reds make for the row of the gap at once. Their plans go on, and take the first into the wall.
    duel.round(&[
        "move down, move right, move right",
        "move up, wait, move right",
    ]);
    assert_eq!(duel.skips(), [(1, Collision), (1, Collision), (3, Wall)]);
    assert_eq!(duel.cells(Red), [Cell(1, 2), Cell(3, 2)]);
    // The blues agree who goes first.
    duel.round(&[
        "move down, move left, move left; me first",
        "wait, move up, move left",
    ]);
    assert_eq!(
        (duel.skips(), duel.cells(Blue)),
        (vec![], vec![Cell(2, 3), Cell(2, 4)])
    );
    // One red does all the work: it steps in front of a blue, kicks it and takes its place.
    duel.round(&["move down, kick right, move right"]);
    assert_eq!(
        (duel.cells(Red)[0], duel.cells(Blue)),
        (Cell(2, 3), vec![Cell(2, 4)])
    );
    // The other blue kicks it and retreats.
    duel.round(&["kick left, move right"]);
    assert_eq!(
        (duel.cells(Red), duel.cells(Blue)),
        (vec![Cell(3, 2)], vec![Cell(2, 5)])
    );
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
    assert_eq!(battle.cells(Red), [Cell(0, 0)]);
}

#[test]
fn units_that_swap_both_fail() {
    let mut battle = classic(&["12.A"]);
    battle.round(&["move right", "move left"]);
    assert_eq!(battle.skips(), [(1, Swap), (1, Swap)]);
    assert_eq!(battle.cells(Red), [Cell(0, 0), Cell(0, 1)]);
}

#[test]
fn a_file_of_units_follows_its_head_and_stops_when_the_head_does() {
    for row in ["123.#A", "321.#A", "213.#A"] {
        let mut battle = classic(&[row]);
        let before = battle.cells(Red);
        battle.round(&["move right, move right"; 3]);
        assert_eq!(battle.skips(), [(2, Wall), (2, Occupied), (2, Occupied)]);
        assert_eq!(
            battle.cells(Red),
            before
                .iter()
                .map(|cell| Cell(0, cell.1 + 1))
                .collect::<Vec<_>>()
        );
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
        [Cell(0, 1), Cell(1, 1), Cell(1, 0), Cell(0, 0)]
    );
}

#[test]
fn a_cell_is_not_free_until_the_step_after_its_unit_is_removed() {
    let mut battle = arena("duel", &["brawler"], &["1A2B"]);
    battle.round(&["kick right", "move left, move left"]);
    assert_eq!(
        (battle.skips(), battle.get("red-2").cell),
        (vec![(1, Occupied)], Cell(0, 1))
    );
}

#[test]
fn a_cell_holds_one_blocking_entity_and_one_that_is_not() {
    let mut battle = arena("full", &["knight", "wisp"], &["1.2", "sc.", "A#."]);
    battle.round(&["move right, move down", "move left, move down, move left"]);
    // The knight and the wisp enter one cell. Then the crate stops the knight, and the spring stops the wisp.
    assert_eq!(battle.skips(), [(2, Occupied), (3, Occupied)]);
    assert_eq!(battle.cells(Red), [Cell(0, 1), Cell(1, 1)]);
    battle.round(&[]);
    battle.round(&["move left, move down", "move down"]);
    assert_eq!(
        (battle.skips(), battle.get("red-1").cell),
        (vec![(1, Wall)], Cell(1, 0))
    );
}

#[test]
fn a_long_move_jumps_and_one_that_fails_costs_no_cooldown() {
    let mut battle = arena("full", &["knight"], &["A.1#..."]);
    battle.round(&["leap 0 -2, leap 0 2, leap 0 2"]);
    assert_eq!(battle.skips(), [(1, Occupied), (3, Obstacle::Cooldown)]);
    assert_eq!(battle.cells(Red), [Cell(0, 4)]);
}
