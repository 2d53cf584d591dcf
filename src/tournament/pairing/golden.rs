//! Golden tests of draws for large fields with many ties, which depend most on the solver's search
//! order.
//!
//! `verify` compares stored runs with exactly these draws, so never regenerate a golden file. A
//! changed draw needs a new [`VERSION`](super::VERSION) and new golden files.

use std::ops::RangeInclusive;

use super::ladder::tests::SimulatedLadder;
use super::swiss::tests::{SimulatedResults, SimulatedStage};
use super::{RoundDraw, double_elimination, knockout, ladder, round_robin};

/// A line of a golden file: the description of a schedule, and the hash of its tables.
fn line(what: String, rounds: impl IntoIterator<Item = Vec<Vec<usize>>>) -> String {
    let rounds = Vec::from_iter(rounds);
    format!(
        "{what}: {}",
        &blake3::hash(&crate::json::compact(&rounds)).to_hex()[..16]
    )
}

fn with_byes(draw: RoundDraw) -> Vec<Vec<usize>> {
    draw.tables.into_iter().chain([draw.byes]).collect()
}

fn swiss(
    bots: usize,
    seats: RangeInclusive<usize>,
    rounds: usize,
    results: SimulatedResults,
) -> String {
    let mut stage = SimulatedStage::new(bots, results, 0);
    let draws = (0..rounds)
        .rev()
        .map(|rounds_after| with_byes(stage.play_round(seats.clone(), rounds_after)));
    line(
        format!("Swiss, {bots} bots, {seats:?} seats, {rounds} rounds, {results:?}"),
        draws,
    )
}

fn round_robin(bots: usize, seats: RangeInclusive<usize>) -> String {
    let what = format!("round-robin, {bots} bots, {seats:?} seats");
    line(
        what,
        round_robin::rounds(bots, seats).into_iter().map(with_byes),
    )
}

/// Every table is won by its last bot.
fn knockout(bots: usize, seats: RangeInclusive<usize>, advance: usize) -> String {
    let rounds = std::iter::successors(Some(knockout::first_round(bots, &seats)), |round| {
        let finishes: Vec<Vec<usize>> = round
            .iter()
            .map(|table| table.iter().rev().copied().collect())
            .collect();
        Some(knockout::next_round(&finishes, &seats, advance)).filter(|next| !next.is_empty())
    });
    line(
        format!("knockout, {bots} bots, {seats:?} seats, {advance} go on"),
        rounds,
    )
}

fn double_elimination(bots: usize) -> String {
    line(
        format!("double elimination, {bots} bots"),
        double_elimination::tests::play_out(bots, <[usize]>::reverse),
    )
}

fn ladder_beliefs(bots: i32) -> Vec<ladder::Belief> {
    let belief = |bot: i32| ladder::Belief {
        rating: bot * 37 % 11 * 40,
        deviation: [50, 120, 500][bot as usize % 3],
    };
    (0..bots).map(belief).collect()
}

#[test]
fn version_2_ladders_match_the_golden_file() {
    let golden = include_str!("ladder/golden-2.txt");
    let ladder = |(bots, seats): (i32, usize)| {
        let beliefs = ladder_beliefs(bots);
        let rounds = SimulatedLadder::played_out(&beliefs, seats, 12).rounds;
        line(format!("ladder, {bots} bots, {seats} seats"), rounds)
    };
    let drawn = [(9, 2), (101, 2), (30, 4), (9, 5), (3, 5)].map(ladder);
    assert!(
        golden.lines().eq(&drawn),
        "today's draws are\n{}",
        drawn.join("\n")
    );
}

#[test]
fn version_1_ladders_and_late_entries_match_the_golden_file() {
    let golden = include_str!(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/golden/pairing-1-ladder.txt"
    ));
    let ladder = |(bots, seats): (i32, usize)| {
        let beliefs = ladder_beliefs(bots);
        let rounds = SimulatedLadder::played_out_in_version_1(&beliefs, seats, 5).rounds;
        line(format!("ladder, {bots} bots, {seats} seats"), rounds)
    };
    let late = |(late, seats): (usize, RangeInclusive<usize>)| {
        line(
            format!("late entry, {late} bots, {seats:?} seats"),
            [round_robin::catch_up(late, 5, &seats)],
        )
    };
    let ladders = [(7, 2), (101, 2), (30, 4)].map(ladder);
    let drawn = [ladders, [(6, 2..=2), (16, 2..=4), (11, 4..=4)].map(late)].concat();
    assert!(
        golden.lines().eq(&drawn),
        "today's draws are\n{}",
        drawn.join("\n")
    );
}

#[test]
fn version_1_double_eliminations_match_the_golden_file() {
    let golden = include_str!(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/golden/pairing-1-double-elimination.txt"
    ));
    let drawn = [2, 3, 5, 7, 16, 100].map(double_elimination);
    assert!(
        golden.lines().eq(&drawn),
        "today's draws are\n{}",
        drawn.join("\n")
    );
}

#[test]
fn version_1_swiss_round_robin_and_knockout_draws_match_the_golden_file() {
    let drawn = [
        swiss(12, 2..=2, 11, SimulatedResults::Random),
        swiss(31, 2..=2, 31, SimulatedResults::AllDrawn),
        swiss(64, 2..=2, 20, SimulatedResults::AllDrawn),
        swiss(64, 2..=2, 12, SimulatedResults::LowerIndexWins),
        swiss(199, 2..=2, 8, SimulatedResults::Random),
        swiss(200, 2..=2, 6, SimulatedResults::AllDrawn),
        swiss(501, 2..=2, 6, SimulatedResults::Random),
        swiss(1000, 2..=2, 3, SimulatedResults::AllDrawn),
        swiss(100, 3..=3, 6, SimulatedResults::AllDrawn),
        swiss(203, 2..=5, 6, SimulatedResults::Random),
        round_robin(101, 2..=2),
        round_robin(25, 2..=5),
        round_robin(13, 4..=4),
        round_robin(60, 2..=3),
        round_robin(100, 2..=5),
        knockout(100, 2..=2, 1),
        knockout(100, 2..=5, 2),
        knockout(50, 4..=4, 3),
    ];
    let golden = include_str!(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/golden/pairing-1.txt"
    ));
    assert!(
        golden.lines().eq(&drawn),
        "today's draws are\n{}",
        drawn.join("\n")
    );
}
