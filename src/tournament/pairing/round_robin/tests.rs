//! Tests of round-robin schedules.

use super::*;

/// A schedule as text. `/` separates rounds, a space separates tables, and bots are base-17 digits
/// from 1.
fn as_text(rounds: &[RoundDraw]) -> String {
    let table = |bots: &Vec<usize>| {
        bots.iter()
            .filter_map(|&bot| char::from_digit(bot as u32 + 1, 17))
            .collect()
    };
    let round = |draw: &RoundDraw| {
        draw.tables
            .iter()
            .map(table)
            .collect::<Vec<String>>()
            .join(" ")
    };
    rounds.iter().map(round).collect::<Vec<_>>().join("/")
}

/// The fewest and most meetings of any pair, after checking what every schedule promises.
fn meetings(field: usize, seats: RangeInclusive<usize>) -> (usize, usize) {
    let size = field.min(*seats.end());
    let rounds = rounds(field, seats.clone());
    let mut met = vec![vec![0; field]; field];
    let mut taken = vec![vec![0usize; size]; field];
    for draw in &rounds {
        let mut everyone = [draw.tables.concat(), draw.byes.clone()].concat();
        everyone.sort_unstable();
        assert!(everyone.into_iter().eq(0..field), "{draw:?}");
        for table in &draw.tables {
            assert_eq!(table.len(), size);
            for (seat, &bot) in table.iter().enumerate() {
                taken[bot][seat] += 1;
                for &other in table {
                    met[bot][other] += 1;
                }
            }
        }
    }
    assert_eq!(
        rounds.iter().map(|draw| draw.tables.len()).sum::<usize>(),
        series_count(field, seats)
    );
    assert!(
        (0..field).all(|bot| met[bot][bot] == met[0][0]),
        "{field} bots play unequal numbers of series"
    );
    assert!(
        taken
            .iter()
            .all(|seats| seats.iter().max().unwrap() - seats.iter().min().unwrap() <= 1),
        "{taken:?}"
    );
    let pairs = || {
        met.iter()
            .enumerate()
            .flat_map(|(bot, row)| row[..bot].iter().copied())
    };
    (pairs().min().unwrap(), pairs().max().unwrap())
}

/// The tables are those of `berger.py` in FIDE's TieBreakServer (MIT).
#[test]
fn two_seats_follow_the_berger_tables() {
    for (field, tables) in [
        (4, "14 23/43 12/24 31"),
        (6, "16 25 34/64 53 12/26 31 45/65 14 23/36 42 51"),
        (
            8,
            "18 27 36 45/85 64 73 12/28 31 47 56/86 75 14 23/38 42 51 67/87 16 25 34/48 53 62 71",
        ),
        (
            10,
            "1a 29 38 47 56/a6 75 84 93 12/2a 31 49 58 67/a7 86 95 14 23/3a 42 51 69 78/a8 97 \
             16 25 34/4a 53 62 71 89/a9 18 27 36 45/5a 64 73 82 91",
        ),
        (
            12,
            "1c 2b 3a 49 58 67/c7 86 95 a4 b3 12/2c 31 4b 5a 69 78/c8 97 a6 b5 14 23/3c 42 51 \
             6b 7a 89/c9 a8 b7 16 25 34/4c 53 62 71 8b 9a/ca b9 18 27 36 45/5c 64 73 82 91 \
             ab/cb 1a 29 38 47 56/6c 75 84 93 a2 b1",
        ),
        (
            14,
            "1e 2d 3c 4b 5a 69 78/e8 97 a6 b5 c4 d3 12/2e 31 4d 5c 6b 7a 89/e9 a8 b7 c6 d5 14 \
             23/3e 42 51 6d 7c 8b 9a/ea b9 c8 d7 16 25 34/4e 53 62 71 8d 9c ab/eb ca d9 18 27 \
             36 45/5e 64 73 82 91 ad bc/ec db 1a 29 38 47 56/6e 75 84 93 a2 b1 cd/ed 1c 2b 3a \
             49 58 67/7e 86 95 a4 b3 c2 d1",
        ),
        (
            16,
            "1g 2f 3e 4d 5c 6b 7a 89/g9 a8 b7 c6 d5 e4 f3 12/2g 31 4f 5e 6d 7c 8b 9a/ga b9 c8 \
             d7 e6 f5 14 23/3g 42 51 6f 7e 8d 9c ab/gb ca d9 e8 f7 16 25 34/4g 53 62 71 8f 9e \
             ad bc/gc db ea f9 18 27 36 45/5g 64 73 82 91 af be cd/gd ec fb 1a 29 38 47 56/6g \
             75 84 93 a2 b1 cf de/ge fd 1c 2b 3a 49 58 67/7g 86 95 a4 b3 c2 d1 ef/gf 1e 2d 3c \
             4b 5a 69 78/8g 97 a6 b5 c4 d3 e2 f1",
        ),
    ] {
        assert_eq!(as_text(&rounds(field, 2..=2)), tables);
    }
}

#[test]
fn in_an_odd_field_the_last_berger_number_is_the_bye() {
    let rounds = rounds(5, 2..=2);
    assert_eq!(as_text(&rounds), "25 34/53 12/31 45/14 23/42 51");
    assert_eq!(
        rounds
            .iter()
            .flat_map(|draw| draw.byes.clone())
            .collect::<Vec<_>>(),
        [0, 3, 1, 4, 2]
    );
}

#[test]
fn with_two_seats_every_pair_meets_once() {
    for field in 2..40 {
        assert_eq!(meetings(field, 2..=2), (1, 1));
    }
}

#[test]
fn with_more_seats_every_pair_meets_about_equally_often() {
    for size in 3..=5 {
        for field in (2..=26).chain([41, 60]) {
            let (fewest, most) = meetings(field, 2..=size);
            assert!(
                fewest >= 1 && most <= fewest + 2,
                "{field} bots, {size} seats: {fewest} to {most} meetings"
            );
        }
    }
}

#[test]
fn small_perfect_designs_are_found() {
    for (field, size) in [
        (7, 3),
        (9, 3),
        (13, 3),
        (19, 3),
        (13, 4),
        (16, 4),
        (21, 5),
        (25, 5),
    ] {
        assert_eq!(
            meetings(field, size..=size),
            (1, 1),
            "{field} bots, {size} seats"
        );
    }
}

#[test]
fn a_field_too_small_for_the_game_has_no_rounds() {
    for (field, seats) in [(0, 2..=2), (1, 2..=5), (3, 4..=4), (0, 0..=0)] {
        assert_eq!(
            (rounds(field, seats.clone()), series_count(field, seats)),
            (Vec::new(), 0)
        );
    }
}
