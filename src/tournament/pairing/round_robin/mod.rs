//! Round-robin schedules: every pair of bots meets, and every bot plays as many series as any
//! other.

mod patterns;
mod plane;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use super::{RoundDraw, TableSize};

/// Every round of a round-robin of `field` bots. There are none if the bots cannot fill one table.
pub fn rounds(field: usize, seats: RangeInclusive<usize>) -> Vec<RoundDraw> {
    let size = TableSize::new(&seats);
    let rounds = match size.wanted {
        _ if field < size.fewest => Vec::new(),
        1 => vec![(0..field).map(|bot| vec![bot]).collect()],
        2 => berger(field),
        wanted if field <= wanted => vec![vec![(0..field).collect()]],
        wanted if plane::exists(field, wanted) => plane::rounds(wanted),
        wanted => patterns::covering(field, wanted)
            .iter()
            .flat_map(|pattern| rotations(field, pattern))
            .collect(),
    };
    rounds
        .into_iter()
        .map(|tables| RoundDraw::of(field, tables))
        .collect()
}

/// How many series [`rounds`] holds, without building them.
pub fn series_count(field: usize, seats: RangeInclusive<usize>) -> usize {
    let size = TableSize::new(&seats);
    match size.wanted {
        _ if field < size.fewest => 0,
        1 => field,
        2 => field.saturating_mul(field - 1) / 2,
        wanted if field <= wanted => 1,
        wanted if plane::exists(field, wanted) => field + wanted,
        wanted => patterns::covering(field, wanted).len() * field,
    }
}

type Tables = Vec<Vec<usize>>;

/// Berger tables: one bot is fixed while the others rotate in a circle. In an odd field the fixed
/// position is the bye.
fn berger(field: usize) -> Vec<Tables> {
    let half = field.div_ceil(2);
    let circle = 2 * half - 1;
    let round = |round: usize| {
        let top = round * half % circle;
        let fixed = if round.is_multiple_of(2) {
            vec![top, circle]
        } else {
            vec![circle, top]
        };
        let rotating =
            (1..half).map(|board| vec![(top + board) % circle, (top + circle - board) % circle]);
        let mut tables = Vec::with_capacity(half);
        if circle < field {
            tables.push(fixed);
        }
        tables.extend(rotating);
        tables
    };
    (0..circle).map(round).collect()
}

/// Rotates `pattern` around the circle of bots, which gives every bot every seat once. Each table
/// joins the first round in which all its bots are free.
fn rotations(field: usize, pattern: &[usize]) -> Vec<Tables> {
    let mut rounds: Vec<(Tables, Vec<bool>)> = Vec::new();
    for shift in 0..field {
        let table: Vec<usize> = pattern
            .iter()
            .map(|place| (place + shift) % field)
            .collect();
        let free_round = rounds
            .iter()
            .position(|(_, busy)| table.iter().all(|&bot| !busy[bot]))
            .unwrap_or(rounds.len());
        if free_round == rounds.len() {
            rounds.push((Vec::new(), vec![false; field]));
        }

        let (tables, busy) = &mut rounds[free_round];
        for &bot in &table {
            busy[bot] = true;
        }
        tables.push(table);
    }
    rounds.into_iter().map(|(tables, _)| tables).collect()
}

/// The tables at which the late entry `late` meets all earlier bots, which have each played
/// `series_each` series.
///
/// Each earlier bot gains one series. If the game allows smaller tables, the late entry gets the
/// same total.
pub fn catch_up(late: usize, series_each: usize, seats: &RangeInclusive<usize>) -> Vec<Vec<usize>> {
    let TableSize { fewest, wanted } = TableSize::new(seats);
    let fewest_others = fewest.max(2) - 1;
    let most_others = wanted.max(2) - 1;
    let count = late
        .div_ceil(most_others)
        .max((series_each + 1).min(late / fewest_others));
    let table = |index: usize| {
        let from = index * late / count;
        let to = (index + 1) * late / count;
        let others = (from..to.max(from + fewest_others.min(late))).map(|bot| bot % late);
        [late].into_iter().chain(others).collect()
    };
    (0..count).map(table).collect()
}
