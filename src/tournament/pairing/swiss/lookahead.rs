//! Keeps a long Swiss stage from pairing itself into a dead end.
//!
//! Six bots can reach round four with no draw left that avoids a rematch. So a draw is accepted
//! only after a schedule for the remaining rounds has been found. Results change who should meet,
//! but not who may meet, so that schedule proves that the stage can finish whatever the results
//! are.

use super::costs::{PairCosts, SwissPair};
use super::schedule::ScheduleSearch;
use crate::chance::{Rng, Seed};

/// The number of searches for a draw that could still be replaced by another.
const TRIES_TO_ACCEPT: usize = 2;
/// The number of searches before concluding that no schedule exists. No schedule is kept from round
/// to round, so this is far more than it took to find the one that the previous round relied on.
const TRIES_TO_GIVE_UP: usize = 200;

/// Returns `cheapest` if `rounds_after` more rounds can follow it without a rematch, or else a
/// similar draw that allows them. If no draw does, it keeps as many rounds open as it can.
pub fn keep_rounds_open(
    costs: &PairCosts,
    cheapest: Vec<SwissPair>,
    rounds_after: usize,
) -> Vec<SwissPair> {
    if cheapest.iter().any(|&(a, b)| !costs.is_fresh(a, b)) {
        return cheapest;
    }
    let fewest_open = costs.places() - 1 - costs.most_met();
    let mut rounds_after = rounds_after.min(fewest_open - 1);
    let mut rng = Seed::from_text("swiss").rng();
    let mut tries = TRIES_TO_GIVE_UP;
    // While every place has yet to meet half the field, a draw without a rematch exists (Dirac's
    // theorem).
    while rounds_after > 0 && fewest_open - rounds_after < costs.places() / 2 {
        if let Some(draw) = nearest_with_schedule(costs, &cheapest, rounds_after, tries, &mut rng) {
            return draw;
        }
        rounds_after -= 1;
        tries = TRIES_TO_ACCEPT;
    }
    cheapest
}

/// Unpins more and more pairs of `cheapest`, from the bottom up, until a schedule fits.
fn nearest_with_schedule(
    costs: &PairCosts,
    cheapest: &[SwissPair],
    rounds_after: usize,
    last_tries: usize,
    rng: &mut Rng,
) -> Option<Vec<SwissPair>> {
    let mut freed = 0;
    loop {
        let pinned = &cheapest[..cheapest.len().saturating_sub(freed)];
        let tries = if pinned.is_empty() {
            last_tries
        } else {
            TRIES_TO_ACCEPT
        };
        let search = ScheduleSearch::new(costs.places(), rounds_after + 1, pinned, |a, b| {
            costs.is_fresh(a, b)
        });
        if let Some(rounds) = (0..tries).find_map(|_| search.clone().run(rng)) {
            // The rounds of a schedule can be played in any order.
            return rounds.into_iter().min_by_key(|draw| costs.total(draw));
        }
        if pinned.is_empty() {
            return None;
        }
        freed = (2 * freed).max(2);
    }
}
