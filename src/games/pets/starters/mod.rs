//! The built-in pets bots.

mod champion;
mod sparring;

use serde_json::Value;

use super::battle::TEAM_SIZE;
use super::moves::Move;
use super::shop::{PRICE, REROLL_PRICE, Shop, lineup};
use super::state::State;
use crate::chance::{Rng, Seed};
use crate::error::{Error, Result};
use crate::games::Starter;

pub const ALL: &[Starter] = &[
    Starter {
        name: "random",
        choose: |state, rng| answer(state, rng, |_, shop, rng| shop.random_move(rng)),
    },
    Starter {
        name: "greedy",
        choose: |state, rng| answer(state, rng, |_, shop, _| greedy(shop)),
    },
    Starter {
        name: "champion",
        choose: |state, rng| answer(state, rng, |state, shop, _| champion::choose(state, shop)),
    },
];

fn answer(
    state: &[u8],
    rng: &mut Rng,
    decide: fn(&State, &Shop, &mut Rng) -> Move,
) -> Result<Value> {
    let state: State = serde_json::from_slice(state)
        .map_err(|error| Error::input(format!("this is not a pets state: {error}")))?;
    // A plan takes several launches, so every launch must imagine the same dice or it would change its mind.
    let shop = state.shop(Seed::from_text("imagined").rng());
    Ok(decide(&state, &shop, rng).to_json())
}

/// One purchase, with the sale or merge that makes room for it.
struct Plan {
    first: Move,
    after: Shop,
    /// The slot of the pet that it adds to the team, if it adds one.
    newcomer: Option<usize>,
}

fn plans(shop: &Shop) -> Vec<Plan> {
    let played = |shop: &Shop, chosen: Move| {
        let mut after = shop.clone();
        after.apply(chosen).ok().map(|()| after)
    };
    let gap = shop.team.iter().position(Option::is_none);
    let mut plans = Vec::new();
    for first in shop.legal_moves() {
        match first {
            Move::BuyPet { slot, .. } if Some(slot) == gap => {
                plans.extend(played(shop, first).map(|after| Plan {
                    first,
                    after,
                    newcomer: gap,
                }));
            }
            Move::BuyFood { .. } | Move::UpgradeFromShop { .. } => {
                plans.extend(played(shop, first).map(|after| Plan {
                    first,
                    after,
                    newcomer: None,
                }));
            }
            Move::Sell(slot) | Move::UpgradeFromTeam { absorbed: slot, .. } if gap.is_none() => {
                let Some(roomy) = played(shop, first) else {
                    continue;
                };
                // A merge may add a pet to the shop, but which one is not known yet.
                let purchases = (0..shop.pets.len())
                    .filter_map(|item| played(&roomy, Move::BuyPet { item, slot }));
                plans.extend(purchases.map(|after| Plan {
                    first,
                    after,
                    newcomer: Some(slot),
                }));
            }
            _ => {}
        }
    }
    plans
}

/// Buys whatever adds most attack and health, rerolls if nothing does, and puts its biggest pets in front.
pub fn greedy(shop: &Shop) -> Move {
    let bulk = |shop: &Shop| {
        lineup(&shop.team)
            .iter()
            .map(|pet| u32::from(pet.stats.total()))
            .sum::<u32>()
    };
    let best = plans(shop).into_iter().max_by_key(|plan| bulk(&plan.after));
    if let Some(plan) = best.filter(|plan| bulk(&plan.after) > bulk(shop)) {
        return plan.first;
    }
    if shop.coins >= PRICE + REROLL_PRICE {
        return Move::Reroll;
    }
    let size = |slot: usize| shop.team[slot].map(|pet| pet.fighter().stats.total());
    let misplaced = |slot: usize| {
        let biggest = (slot..TEAM_SIZE).max_by_key(|&other| size(other))?;
        (size(biggest) > size(slot)).then_some(Move::Swap(slot, biggest))
    };
    (0..TEAM_SIZE).find_map(misplaced).unwrap_or(Move::EndTurn)
}
