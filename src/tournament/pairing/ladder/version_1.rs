//! The rounds of a ladder in pairing version 1, which stored runs still need. Unless the field
//! fills its tables exactly, a bot may get as little as one series.

use super::{LadderRound, SeatClaim};

/// The number of tables in each round, for an average of `series` series per bot. The first half
/// of the series are played in full rounds, and the rest in rounds of half the size.
pub fn tables_by_round(field: usize, seats: usize, series: usize) -> Vec<usize> {
    let full = (field / seats.max(1)).max(1);
    let mut rounds = vec![full; series.div_ceil(2)];
    let has_left_over_bots = field > full * seats;
    let mut remaining = (full * (series / 2)).max(usize::from(has_left_over_bots));
    while remaining > 0 {
        let tables = full.div_ceil(2).min(remaining);
        rounds.push(tables);
        remaining -= tables;
    }
    rounds
}

/// A round of `tables` tables. `played` is each bot's number of series so far.
pub fn round(tables: usize, played: &[usize]) -> LadderRound {
    let claim = |&series: &usize| match series {
        0 => SeatClaim::Urgent,
        _ => SeatClaim::Ordinary,
    };
    LadderRound {
        tables,
        claims: played.iter().map(claim).collect(),
    }
}
