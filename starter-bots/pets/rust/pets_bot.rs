//! A pets bot to start from. Change what you like, then try it: botbout check pets_bot.rs
//!
//! It is called once for each move in the shop. Print nothing to stdout; for debugging, use eprintln!.
//! The types and helpers are in pets_api.rs.

mod pets_api;

use pets_api::*;

/// The shop items that cost at most `coins`, each with its index.
fn affordable(items: &[ShopItem], coins: i32) -> Vec<(usize, &ShopItem)> {
    let numbered = items.iter().enumerate();
    numbered.filter(|(_, item)| item.cost <= coins).collect()
}

/// This bot ignores abilities. Taking them into account is a good first improvement.
fn choose_move(state: &State) -> Move {
    let me = &state.player_info;
    let offers = affordable(&me.shop_pets, me.coins);

    // Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it.
    let strongest = offers
        .iter()
        .min_by_key(|(_, offer)| -(offer.attack + offer.health));
    if let Some(&(item, best)) = strongest {
        if let Some(slot) = me.pets.iter().position(Option::is_none) {
            return Move::BuyPet { item, slot };
        }
        let weaker = me
            .team()
            .filter(|(_, pet)| pet.attack + pet.health + 2 < best.attack + best.health);
        if let Some((slot, _)) = weaker.min_by_key(|(_, pet)| pet.attack + pet.health) {
            return Move::SellPet { slot };
        }
    }

    // Merge copies, which raises levels.
    for (item, offer) in offers {
        let can_merge = |pet: &Pet| pet.kind == offer.kind && pet.level < MAX_LEVEL;
        if let Some((slot, _)) = me.team().find(|(_, pet)| can_merge(pet)) {
            return Move::UpgradePetFromShop { item, slot };
        }
    }

    // Feed the first pet that can use the food: a second held food would replace the first.
    for (item, food) in affordable(&me.shop_foods, me.coins) {
        let is_held = HELD_FOODS.contains(&food.kind.as_str());
        let can_use = |pet: &Pet| !is_held || pet.carried_food.is_none();
        if let Some((slot, _)) = me.team().find(|(_, pet)| can_use(pet)) {
            return Move::BuyFood { item, slot };
        }
    }

    // Coins do not carry over, so reroll as long as enough would be left to buy something.
    if me.coins >= REROLL_COST + 3 {
        return Move::Reroll;
    }
    Move::EndTurn
}

fn main() {
    run_bot(choose_move);
}
