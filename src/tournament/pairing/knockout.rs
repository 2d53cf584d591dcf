//! Knockout rounds. A bot is its seed, from 0, and a table of one is a bye.

use std::ops::RangeInclusive;

/// The first round. With two seats it is a bracket in which the top seeds meet last and get any byes.
pub fn first_round(field: usize, seats: &RangeInclusive<usize>) -> Vec<Vec<usize>> {
    if *seats.end() > 2 {
        return snake((0..field).collect(), seats);
    }
    let mut lines = vec![0];
    while lines.len() < field {
        let size = 2 * lines.len();
        lines = lines
            .iter()
            .flat_map(|&seed| [seed, size - 1 - seed])
            .collect();
    }
    lines
        .chunks(2)
        .map(|pair| pair.iter().copied().filter(|&seed| seed < field).collect())
        .collect()
}

/// How many go on from a table of `size`. Somebody always goes out, unless it is a bye.
pub fn going_on(size: usize, advance: usize) -> usize {
    advance.min(size.saturating_sub(1)).max(1)
}

/// The round after one whose tables finished in these orders, best first; none after the final.
pub fn next_round(
    finishes: &[Vec<usize>],
    seats: &RangeInclusive<usize>,
    advance: usize,
) -> Vec<Vec<usize>> {
    if finishes.len() < 2 {
        return Vec::new();
    }
    if *seats.end() <= 2 {
        let winners = |pair: &[Vec<usize>]| {
            in_seed_order(
                pair.iter()
                    .filter_map(|table| table.first().copied())
                    .collect(),
            )
        };
        return finishes.chunks(2).map(winners).collect();
    }
    let placed = |table: &Vec<usize>| {
        table
            .iter()
            .enumerate()
            .map(|(place, &seed)| (place >= going_on(table.len(), advance), place, seed))
            .collect::<Vec<_>>()
    };
    let mut ranking: Vec<_> = finishes.iter().flat_map(placed).collect();
    ranking.sort_unstable();
    // If too few are left to play the game at all, the best of those who went out fill the final.
    let alive = ranking
        .iter()
        .filter(|(out, ..)| !out)
        .count()
        .max(*seats.start());
    snake(
        ranking
            .into_iter()
            .take(alive)
            .map(|(.., seed)| seed)
            .collect(),
        seats,
    )
}

/// How many tables `field` bots fill: as few as hold them all, unless those would be too small for the game.
pub fn table_count(field: usize, seats: &RangeInclusive<usize>) -> usize {
    let enough = field.div_ceil(*seats.end());
    if field >= enough * seats.start() {
        enough
    } else {
        field / seats.end()
    }
}

/// How many series a whole knockout has.
pub fn series_count(field: usize, seats: &RangeInclusive<usize>, advance: usize) -> usize {
    let rounds = std::iter::successors(Some(first_round(field, seats)), |round| {
        Some(next_round(round, seats, advance)).filter(|next| !next.is_empty())
    });
    rounds.flatten().filter(|table| table.len() > 1).count()
}

/// Deals `ranking` to tables there and back, so that they are equally strong. The best get any byes.
fn snake(ranking: Vec<usize>, seats: &RangeInclusive<usize>) -> Vec<Vec<usize>> {
    let count = table_count(ranking.len(), seats);
    if count == 0 {
        return Vec::new();
    }
    let (byes, playing) = ranking.split_at(ranking.len().saturating_sub(count * seats.end()));
    let mut tables = vec![Vec::new(); count];
    for (&seed, table) in playing
        .iter()
        .zip((0..count).chain((0..count).rev()).cycle())
    {
        tables[table].push(seed);
    }
    byes.iter()
        .map(|&seed| vec![seed])
        .chain(tables.into_iter().map(in_seed_order))
        .collect()
}

fn in_seed_order(mut table: Vec<usize>) -> Vec<usize> {
    table.sort_unstable();
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_seeds_meet_last_and_get_the_byes() {
        assert_eq!(first_round(8, &(2..=2)), [[0, 7], [3, 4], [1, 6], [2, 5]]);
        assert_eq!(first_round(6, &(2..=2)), [&[0][..], &[3, 4], &[1], &[2, 5]]);
        assert_eq!(
            next_round(&[vec![7, 0], vec![3, 4], vec![1], vec![2, 5]], &(2..=2), 1),
            [[3, 7], [1, 2]]
        );
    }

    #[test]
    fn any_field_comes_down_to_one_table_that_the_game_can_seat() {
        for (seats, advance) in [
            (2..=2, 1),
            (2..=5, 2),
            (2..=5, 4),
            (3..=3, 1),
            (4..=5, 2),
            (5..=5, 3),
            (2..=16, 8),
            (9..=12, 1),
        ] {
            for field in *seats.start()..70 {
                let mut round = first_round(field, &seats);
                assert_eq!(
                    in_seed_order(round.concat()),
                    (0..field).collect::<Vec<_>>()
                );
                while round.len() > 1 {
                    assert!(
                        round
                            .iter()
                            .all(|table| table.len() == 1 || seats.contains(&table.len())),
                        "{round:?}"
                    );
                    let next = next_round(&round, &seats, advance);
                    assert!(next.concat().len() < round.concat().len(), "{round:?}");
                    round = next;
                }
                assert!(
                    seats.contains(&round[0].len()) && round[0].contains(&0),
                    "{field} bots at {seats:?}"
                );
            }
        }
    }
}
