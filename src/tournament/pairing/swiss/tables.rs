//! Pairs a Swiss round with more than two seats. It cuts the standings into tables, and then swaps
//! bots to avoid rematches.

use super::{MeetingCounts, SwissEntrant, TableSize, bye_order, score_steps};

/// How many tables further down a bot looks for a swap.
const REACH: usize = 40;
/// The search stops after this many passes. Later swaps gain almost nothing.
const MAX_PASSES: usize = 20;
/// At larger tables, seats are balanced by swaps, because the cost of the exact search doubles with
/// each seat.
const MAX_SEATS_SEARCHED: usize = 10;

/// The tables of the round, from the top down.
pub fn pair(field: &[SwissEntrant], size: TableSize) -> Vec<Vec<usize>> {
    let sizes = table_sizes(field.len(), size);
    let mut playing = bye_order(field).split_off(field.len() - sizes.iter().sum::<usize>());
    playing.sort_unstable();
    let mut playing = playing.into_iter();
    let mut tables: Vec<Vec<usize>> = sizes
        .iter()
        .map(|&size| playing.by_ref().take(size).collect())
        .collect();

    let costs = TableCosts {
        meetings: MeetingCounts::of(field),
        steps: score_steps(field),
    };
    for _ in 0..MAX_PASSES {
        if !costs.swap_pass(&mut tables) {
            break;
        }
    }

    for table in &mut tables {
        table.sort_unstable();
    }
    tables.sort_unstable();
    tables
        .into_iter()
        .map(|table| assign_seats(field, table))
        .collect()
}

/// The sizes of the fewest tables that seat everyone, which differ by at most one. If those would
/// be too small for the game, it returns as many full tables as the bots can fill.
fn table_sizes(bots: usize, size: TableSize) -> Vec<usize> {
    let tables = bots.div_ceil(size.wanted);
    if tables * size.fewest > bots {
        return vec![size.wanted; bots / size.wanted];
    }
    (0..tables)
        .map(|table| bots / tables + usize::from(table < bots % tables))
        .collect()
}

/// The cost of seating bots together.
struct TableCosts {
    meetings: MeetingCounts,
    steps: Vec<i64>,
}

impl TableCosts {
    /// What replacing the bot in `seat` by `bot` adds to the cost of `table`: first the earlier
    /// meetings, and then the squared score gaps.
    fn change(&self, table: &[usize], seat: usize, bot: usize) -> (i64, i64) {
        let replaced = table[seat];
        let gap = |a: usize, b: usize| (self.steps[a] - self.steps[b]).pow(2);
        let mut rematches = 0;
        let mut gaps = 0;
        for &other in table.iter().filter(|&&other| other != replaced) {
            rematches += self.meetings.between(bot, other) - self.meetings.between(replaced, other);
            gaps += gap(bot, other) - gap(replaced, other);
        }
        (rematches, gaps)
    }

    /// Makes each bot's best swap with a lower table. Returns whether any swap was made.
    fn swap_pass(&self, tables: &mut [Vec<usize>]) -> bool {
        let mut swapped = false;
        for upper in 0..tables.len() {
            for seat in 0..tables[upper].len() {
                if let Some((lower, lower_seat)) = self.best_swap(tables, upper, seat) {
                    let bot = tables[upper][seat];
                    tables[upper][seat] = tables[lower][lower_seat];
                    tables[lower][lower_seat] = bot;
                    swapped = true;
                }
            }
        }
        swapped
    }

    /// The table and seat to swap with that lowers the cost most, if any lowers it.
    fn best_swap(
        &self,
        tables: &[Vec<usize>],
        upper: usize,
        seat: usize,
    ) -> Option<(usize, usize)> {
        let mut best = None;
        let mut best_change = (0, 0);
        for lower in upper + 1..tables.len().min(upper + 1 + REACH) {
            for (lower_seat, &other) in tables[lower].iter().enumerate() {
                let above = self.change(&tables[upper], seat, other);
                let below = self.change(&tables[lower], lower_seat, tables[upper][seat]);
                let change = (above.0 + below.0, above.1 + below.1);
                if change < best_change {
                    best_change = change;
                    best = Some((lower, lower_seat));
                }
            }
        }
        best
    }
}

/// Orders `table` so that its bots get the seats that they have had least often.
fn assign_seats(field: &[SwissEntrant], table: Vec<usize>) -> Vec<usize> {
    if table.len() > MAX_SEATS_SEARCHED {
        return seat_by_swaps(field, table);
    }
    // For each subset of the table, as a bit mask: the cost and order of its best seating in the
    // first seats.
    let mut best = vec![(0, Vec::new())];
    for subset in 1..1usize << table.len() {
        let seat = subset.count_ones() as usize - 1;
        let last = (0..table.len())
            .filter(|at| subset >> at & 1 == 1)
            .map(|at| {
                let (cost, order) = &best[subset ^ (1 << at)];
                (
                    cost + field[table[at]].matches_in_seat(seat),
                    [order.as_slice(), &[table[at]]].concat(),
                )
            });
        best.push(last.min().unwrap_or_default());
    }
    best.pop().map_or(table, |(_, order)| order)
}

/// Swaps two bots at a time, for as long as that gives them seats that they have had less often.
fn seat_by_swaps(field: &[SwissEntrant], mut table: Vec<usize>) -> Vec<usize> {
    let size = table.len();
    let seat_pairs = || (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
    let cost = |bot: usize, seat: usize| field[bot].matches_in_seat(seat);
    let swap_helps = |table: &[usize], a: usize, b: usize| {
        cost(table[a], b) + cost(table[b], a) < cost(table[a], a) + cost(table[b], b)
    };
    while let Some((a, b)) = seat_pairs().find(|&(a, b)| swap_helps(&table, a, b)) {
        table.swap(a, b);
    }
    table
}
