//! A Swiss round for tables of more than two: cut the standings into tables, then swap bots to avoid repeats.

use super::{MeetingCounts, SwissEntrant, TableSize, bye_order, score_steps};

/// How many tables further down a bot looks for a swap.
const REACH: usize = 40;
/// The search ends here even if swaps still help; by then they gain next to nothing.
const MOST_PASSES: usize = 20;
/// Beyond this size, seats are evened out by swaps: the exact search doubles with each seat.
const MOST_SEATS_SEARCHED: usize = 10;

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

    let company = TableCosts {
        meetings: MeetingCounts::of(field),
        steps: score_steps(field),
    };
    for _ in 0..MOST_PASSES {
        if !company.swap_pass(&mut tables) {
            break;
        }
    }
    tables.iter_mut().for_each(|table| table.sort_unstable());
    tables.sort_unstable();
    tables
        .into_iter()
        .map(|table| seated(field, table))
        .collect()
}

/// The fewest tables that seat everyone, within one of each other in size. If the game allows none so small,
/// as many full tables as there are bots for.
fn table_sizes(bots: usize, size: TableSize) -> Vec<usize> {
    let tables = bots.div_ceil(size.wanted);
    if tables * size.fewest > bots {
        return vec![size.wanted; bots / size.wanted];
    }
    (0..tables)
        .map(|table| bots / tables + usize::from(table < bots % tables))
        .collect()
}

/// Judges who sits with whom.
struct TableCosts {
    meetings: MeetingCounts,
    steps: Vec<i64>,
}

impl TableCosts {
    /// The earlier meetings, and then the squared score gaps, that putting `bot` in `seat` adds to `table`.
    fn change(&self, table: &[usize], seat: usize, bot: usize) -> (i64, i64) {
        let gone = table[seat];
        let gap = |a: usize, b: usize| (self.steps[a] - self.steps[b]).pow(2);
        table
            .iter()
            .filter(|&&other| other != gone)
            .fold((0, 0), |(repeats, gaps), &other| {
                let more_repeats =
                    self.meetings.between(bot, other) - self.meetings.between(gone, other);
                (
                    repeats + more_repeats,
                    gaps + gap(bot, other) - gap(gone, other),
                )
            })
    }

    /// Gives each bot its best swap with a lower table, and says whether any was worth making.
    fn swap_pass(&self, tables: &mut [Vec<usize>]) -> bool {
        let mut swapped = false;
        for upper in 0..tables.len() {
            for seat in 0..tables[upper].len() {
                let lower_tables = upper + 1..tables.len().min(upper + 1 + REACH);
                let places = lower_tables
                    .flat_map(|lower| (0..tables[lower].len()).map(move |other| (lower, other)));
                let priced = places.map(|(lower, other)| {
                    let up = self.change(&tables[upper], seat, tables[lower][other]);
                    let down = self.change(&tables[lower], other, tables[upper][seat]);
                    ((up.0 + down.0, up.1 + down.1), lower, other)
                });
                if let Some((_, lower, other)) =
                    priced.min().filter(|&(change, ..)| change < (0, 0))
                {
                    (tables[upper][seat], tables[lower][other]) =
                        (tables[lower][other], tables[upper][seat]);
                    swapped = true;
                }
            }
        }
        swapped
    }
}

/// `table` in the order that gives its bots the seats they have had least.
fn seated(field: &[SwissEntrant], mut table: Vec<usize>) -> Vec<usize> {
    if table.len() > MOST_SEATS_SEARCHED {
        let (size, taken) = (table.len(), |bot: usize, seat| field[bot].taken(seat));
        let pairs = || (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
        while let Some((a, b)) = pairs().find(|&(a, b)| {
            taken(table[a], b) + taken(table[b], a) < taken(table[a], a) + taken(table[b], b)
        }) {
            table.swap(a, b);
        }
        return table;
    }
    // For each subset of the table, its cheapest order in the first seats.
    let mut best = vec![(0, Vec::new())];
    for subset in 1..1usize << table.len() {
        let seat = subset.count_ones() as usize - 1;
        let last = (0..table.len())
            .filter(|at| subset >> at & 1 == 1)
            .map(|at| {
                let (cost, order) = &best[subset ^ (1 << at)];
                (
                    cost + field[table[at]].taken(seat),
                    [order.as_slice(), &[table[at]]].concat(),
                )
            });
        best.push(last.min().unwrap_or_default());
    }
    best.pop().map_or(table, |(_, order)| order)
}
