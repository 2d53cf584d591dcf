//! The built-in pets bots.

mod champion;
mod sparring;

use serde_json::Value;

use super::battle::TEAM_SIZE;
use super::moves::ShopMove;
use super::shop::{PRICE, REROLL_PRICE, Shop, lineup};
use super::state::PetsState;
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
    decide: fn(&PetsState, &Shop, &mut Rng) -> ShopMove,
) -> Result<Value> {
    let state: PetsState = serde_json::from_slice(state)
        .map_err(|error| Error::input(format!("this is not a pets state: {error}")))?;
    // A plan spans several launches. Each launch must assume the same randomness, or the bot would
    // keep changing its plan.
    let shop = state.shop(Seed::from_text("imagined").rng());
    Ok(decide(&state, &shop, rng).to_json())
}

/// One purchase, with the sale or merge that makes room for it.
struct PurchasePlan {
    first: ShopMove,
    after: Shop,
    /// The slot of the pet that it adds to the team, if it adds one.
    newcomer: Option<usize>,
}

fn plans(shop: &Shop) -> Vec<PurchasePlan> {
    let played = |shop: &Shop, chosen: ShopMove| {
        let mut after = shop.clone();
        after.apply(chosen).ok().map(|()| after)
    };
    let gap = shop.team.iter().position(Option::is_none);
    let mut plans = Vec::new();
    for first in shop.legal_moves() {
        match first {
            ShopMove::BuyPet { slot, .. } if Some(slot) == gap => {
                if let Some(after) = played(shop, first) {
                    plans.push(PurchasePlan {
                        first,
                        after,
                        newcomer: gap,
                    });
                }
            }
            ShopMove::BuyFood { .. } | ShopMove::UpgradeFromShop { .. } => {
                if let Some(after) = played(shop, first) {
                    plans.push(PurchasePlan {
                        first,
                        after,
                        newcomer: None,
                    });
                }
            }
            ShopMove::Sell(slot) | ShopMove::UpgradeFromTeam { absorbed: slot, .. }
                if gap.is_none() =>
            {
                let Some(with_gap) = played(shop, first) else {
                    continue;
                };
                // A merge may add a pet to the shop, but which one is not known yet.
                let purchases = (0..shop.pets.len())
                    .filter_map(|item| played(&with_gap, ShopMove::BuyPet { item, slot }));
                plans.extend(purchases.map(|after| PurchasePlan {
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

/// Buys whatever adds most attack and health, rerolls if nothing does, and puts its biggest pets in
/// front.
pub fn greedy(shop: &Shop) -> ShopMove {
    let total_stats = |shop: &Shop| {
        lineup(&shop.team)
            .iter()
            .map(|pet| u32::from(pet.stats.total()))
            .sum::<u32>()
    };
    let best = plans(shop)
        .into_iter()
        .max_by_key(|plan| total_stats(&plan.after));
    if let Some(plan) = best.filter(|plan| total_stats(&plan.after) > total_stats(shop)) {
        return plan.first;
    }
    if shop.coins >= PRICE + REROLL_PRICE {
        return ShopMove::Reroll;
    }

    let size = |slot: usize| shop.team[slot].map(|pet| pet.fighter().stats.total());
    let misplaced = |slot: usize| {
        let biggest = (slot..TEAM_SIZE).max_by_key(|&other| size(other))?;
        (size(biggest) > size(slot)).then_some(ShopMove::Swap(slot, biggest))
    };
    (0..TEAM_SIZE)
        .find_map(misplaced)
        .unwrap_or(ShopMove::EndTurn)
}
