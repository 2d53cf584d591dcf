//! A pets bot to start from. Change what you like, then try it: botbout check pets_bot.rs
//!
//! It is asked once for each move in the shop. Print nothing to stdout; for debugging, use eprintln!.
//! The types and helpers are in pets_api.rs.

mod pets_api;

use pets_api::*;

/// This bot knows nothing of abilities. Teaching it some is a good first step.
fn choose_move(state: &State) -> Move {
    let me = &state.player_info;
    let offers = || {
        me.shop_pets
            .iter()
            .enumerate()
            .filter(|(_, offer)| offer.cost <= me.coins)
    };

    // Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it.
    if let Some((item, best)) = offers().min_by_key(|(_, offer)| -(offer.attack + offer.health)) {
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
    for (item, offer) in offers() {
        if let Some((slot, _)) = me
            .team()
            .find(|(_, pet)| pet.kind == offer.kind && pet.level < MAX_LEVEL)
        {
            return Move::UpgradePetFromShop { item, slot };
        }
    }

    // Feed the first pet that can use the food: a second held food would replace the first.
    for (item, food) in me
        .shop_foods
        .iter()
        .enumerate()
        .filter(|(_, food)| food.cost <= me.coins)
    {
        let is_held = HELD_FOODS.contains(&food.kind.as_str());
        if let Some((slot, _)) = me
            .team()
            .find(|(_, pet)| !is_held || pet.carried_food.is_none())
        {
            return Move::BuyFood { item, slot };
        }
    }

    // Coins are not saved, so look again while there are enough to buy something afterwards.
    if me.coins >= REROLL_COST + 3 {
        return Move::Reroll;
    }
    Move::EndTurn
}

fn main() {
    run_bot(choose_move);
}
