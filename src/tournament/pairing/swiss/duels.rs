//! Pairs a Swiss round of two-seat tables as a minimum-cost perfect matching.

use std::cmp::Ordering;

use integer_blossom::min_weight_perfect_matching;

use super::costs::{MAX_PAIRS, PairCosts, SwissPair};
use super::{SwissEntrant, lookahead};

/// The solver takes cubic time, so a larger field is matched this many places at a time.
const WINDOW: usize = 200;

/// The tables of the round, from the top down.
pub fn pair(field: &[SwissEntrant], rounds_after: usize) -> Vec<Vec<usize>> {
    let costs = PairCosts::new(field);
    let mut pairs = lookahead::keep_rounds_open(&costs, cheapest(&costs, WINDOW), rounds_after);
    pairs.retain(|&(_, b)| b < field.len());
    pairs.sort_unstable();
    let seat = |(table, (a, b)): (usize, SwissPair)| {
        // When both bots are equally owed the first seat, alternate by table and by round. Neither
        // the higher rank nor a given table may always sit first.
        let alternating = || {
            if (table + field[a].met.len()).is_multiple_of(2) {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        };
        let order = costs
            .first_seat_surplus(a)
            .cmp(&costs.first_seat_surplus(b))
            .then_with(alternating);
        if order.is_lt() {
            vec![a, b]
        } else {
            vec![b, a]
        }
    };
    pairs.into_iter().enumerate().map(seat).collect()
}

/// The cheapest draw. It is exact if the field fits in `window`, which must be even.
///
/// Otherwise the window slides down the field, and only the upper pairs of each matching are kept.
/// The window is always so wide that each place has yet to meet half of it, so a matching without a
/// rematch exists (Dirac's theorem).
pub fn cheapest(costs: &PairCosts, window: usize) -> Vec<SwissPair> {
    let window = window.max(2 * costs.most_met() + 2).min(2 * MAX_PAIRS);
    let mut waiting = costs.ideal_order();
    let mut draw = Vec::new();
    while waiting.len() > window {
        let mut upper = matching(costs, &waiting[..window]);
        upper.truncate(window.div_ceil(4).min((waiting.len() - window) / 2));
        waiting.retain(|&place| upper.iter().all(|&(a, b)| place != a && place != b));
        draw.append(&mut upper);
    }
    draw.extend(matching(costs, &waiting));
    draw
}

/// The cheapest way to pair `places` among themselves, in their order.
fn matching(costs: &PairCosts, places: &[usize]) -> Vec<SwissPair> {
    let n = places.len();
    let mut weights = vec![0; n * n];
    for i in 0..n {
        for j in i + 1..n {
            weights[i * n + j] = costs.weight(places[i], places[j], n / 2);
        }
    }
    let mates = min_weight_perfect_matching(&weights, n)
        .into_iter()
        .enumerate();
    mates
        .filter(|(i, j)| i < j)
        .map(|(i, j)| (places[i].min(places[j]), places[i].max(places[j])))
        .collect()
}
