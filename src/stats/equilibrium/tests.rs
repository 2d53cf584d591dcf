//! Small games whose solutions are known, and random ones whose solutions can be checked.

use super::*;
use crate::chance::Seed;

fn game<const N: usize>(rows: [[u16; N]; N]) -> Payoffs<u16> {
    Payoffs::from_fn(N, 10, |own, other| rows[own][other])
}

#[test]
fn lopsided_rock_paper_scissors_has_its_textbook_weights() {
    // Each weight is in proportion to the margin between the other two.
    let game = game([[5, 4, 7], [6, 5, 2], [3, 8, 5]]);
    let mixture = game.equilibrium().unwrap();
    let exact: Vec<String> = game
        .exact_weights(&mixture)
        .unwrap()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(exact, ["1/2", "1/3", "1/6"]);
    assert_eq!(game.exploitability(&mixture), 0.0);
}

#[test]
fn a_mixture_that_can_be_beaten_is_exploitable_and_has_no_proof() {
    let game = game([[5, 0, 10], [10, 5, 0], [0, 10, 5]]);
    assert_eq!(game.exploitability(&[(0, 0.5), (1, 0.5)]), 0.25);
    assert_eq!(game.exact_weights(&[(0, 1.0)]), None);
}

#[test]
fn dominated_strategies_are_eliminated_iteratively() {
    // Strategy 1 is only good for beating 2, which 0 dominates.
    assert_eq!(game([[5, 6, 7], [4, 5, 10], [3, 0, 5]]).undominated(), [0]);
}

#[test]
fn the_first_of_identical_strategies_is_kept() {
    let game = game([[5, 0, 5, 10], [10, 5, 10, 0], [5, 0, 5, 10], [0, 10, 0, 5]]);
    assert_eq!(game.copies(), [vec![0, 2], vec![1], vec![3]]);
    assert_eq!(game.undominated(), [0, 1, 3]);
}

#[test]
fn two_unbeaten_strategies_share_the_central_equilibrium() {
    assert_eq!(
        game([[5, 5, 6], [5, 5, 9], [4, 1, 5]])
            .central_equilibrium()
            .unwrap(),
        [(0, 0.5), (1, 0.5)]
    );
}

#[test]
fn nothing_beats_the_equilibrium_of_a_random_game() {
    let mut rng = Seed::from_text("games").rng();
    for (size, win) in [(1, 2), (2, 2), (7, 2), (20, 2), (40, 4), (60, 1000)] {
        let dice: Vec<u16> = (0..size * size)
            .map(|_| rng.below(usize::from(win) / 2 + 1) as u16)
            .collect();
        let game = Payoffs::from_fn(size, win, |a, b| {
            win / 2 + dice[a * size + b] - dice[b * size + a]
        });
        let mixture = game.central_equilibrium().unwrap();
        assert!((mixture.iter().map(|(_, weight)| weight).sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(game.exploitability(&mixture) < 1e-6, "{size} strategies");
    }
}
