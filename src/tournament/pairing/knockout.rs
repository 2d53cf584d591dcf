//! Knockout rounds. A bot is its seed, from 0, and a table of one is a bye.

use std::ops::RangeInclusive;

/// The first round. With two seats it is a bracket in which the top seeds meet last and get any
/// byes.
pub fn first_round(field: usize, seats: &RangeInclusive<usize>) -> Vec<Vec<usize>> {
    if *seats.end() > 2 {
        return snake((0..field).collect(), seats);
    }
    let mut bracket_order = vec![0];
    while bracket_order.len() < field {
        let size = 2 * bracket_order.len();
        bracket_order = bracket_order
            .iter()
            .flat_map(|&seed| [seed, size - 1 - seed])
            .collect();
    }
    bracket_order
        .chunks(2)
        .map(|pair| pair.iter().copied().filter(|&seed| seed < field).collect())
        .collect()
}

/// How many bots advance from a table of `size`. At least one is eliminated, unless it is a bye.
pub fn advancing_from(size: usize, advance: usize) -> usize {
    advance.min(size.saturating_sub(1)).max(1)
}

/// The next round, given each table's bots in finishing order. It is empty after the final.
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

    // Those that advance come first, each group by place and then by seed.
    let mut ranking = Vec::new();
    for table in finishes {
        for (place, &seed) in table.iter().enumerate() {
            let is_out = place >= advancing_from(table.len(), advance);
            ranking.push((is_out, place, seed));
        }
    }
    ranking.sort_unstable();

    // If too few advance to play the game at all, the best of the eliminated fill the final.
    let advancing = ranking.iter().filter(|(is_out, ..)| !is_out).count();
    ranking.truncate(advancing.max(*seats.start()));
    let seeds = ranking.into_iter().map(|(.., seed)| seed).collect();
    snake(seeds, seats)
}

/// How many tables `field` bots fill: as few as hold them all, unless those would be too small for
/// the game.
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

/// Deals `ranking` to tables in snake order, so that they are equally strong. The best bots get any
/// byes.
fn snake(ranking: Vec<usize>, seats: &RangeInclusive<usize>) -> Vec<Vec<usize>> {
    let count = table_count(ranking.len(), seats);
    if count == 0 {
        return Vec::new();
    }
    let (byes, playing) = ranking.split_at(ranking.len().saturating_sub(count * seats.end()));
    let mut tables = vec![Vec::new(); count];
    let snake_order = (0..count).chain((0..count).rev()).cycle();
    for (&seed, table) in playing.iter().zip(snake_order) {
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
