//! Shares a ladder's series among the bots, so that each plays between half and one and a half
//! times the average number of matches.

use std::cmp::Reverse;

use super::{Belief, LadderRound, SeatClaim};

/// How many series a ladder plays. A series has one match for each seat.
#[derive(Clone, Copy)]
pub struct SeriesQuota {
    seats: usize,
    /// The fewest series of any bot.
    least: usize,
    /// The most series of any bot. If it equals `least`, a few bots may play one more, to fill the
    /// last table.
    most: usize,
    /// The most series of the whole stage.
    pub total: usize,
}

impl SeriesQuota {
    /// The quota for `field` bots that play `matches` matches each, on average.
    pub fn new(field: usize, seats: usize, matches: usize) -> Self {
        let least = matches.div_ceil(2 * seats);
        let most = (3 * matches / (2 * seats)).max(least);

        let table_size = seats.min(field).max(1);
        let wanted = (field * matches).div_ceil(seats * table_size);
        let allowed = field * most / table_size;
        let required = (field * least).div_ceil(table_size);
        Self {
            seats,
            least,
            most,
            total: wanted.min(allowed).max(required),
        }
    }

    /// The next round, unless the stage is over. `played` is each bot's number of series so far,
    /// and `drawn` is the stage's.
    pub fn next_round(
        self,
        beliefs: &[Belief],
        played: &[usize],
        drawn: usize,
    ) -> Option<LadderRound> {
        let table_size = self.seats.min(played.len()).max(1);
        let full_round = played.len() / table_size;
        let owed: usize = played.iter().map(|&it| self.least.saturating_sub(it)).sum();
        if owed > 0 {
            let tables = owed.div_ceil(table_size).min(full_round);
            return Some(shared_round(beliefs, played, tables, table_size));
        }

        // Rounds of half the size leave a choice of who plays.
        let has_room = |series: usize| series < self.most;
        let available = played.iter().filter(|&&series| has_room(series)).count();
        let tables = full_round
            .div_ceil(2)
            .min(available / table_size)
            .min(self.total.saturating_sub(drawn));
        let claim = |&series: &usize| {
            if has_room(series) {
                SeatClaim::Ordinary
            } else {
                SeatClaim::SitsOut
            }
        };
        (tables > 0).then(|| LadderRound {
            tables,
            claims: played.iter().map(claim).collect(),
        })
    }
}

/// A round that seats the bots with the fewest series, and of those the least known.
fn shared_round(
    beliefs: &[Belief],
    played: &[usize],
    tables: usize,
    table_size: usize,
) -> LadderRound {
    let mut order = Vec::from_iter(0..played.len());
    order.sort_by_key(|&bot| (played[bot], Reverse(beliefs[bot].deviation)));
    let mut claims = vec![SeatClaim::SitsOut; played.len()];
    for &bot in &order[..tables * table_size] {
        claims[bot] = SeatClaim::Ordinary;
    }
    LadderRound { tables, claims }
}
