// A pets bot to start from. Change what you like, then try it: botbout check pets_bot.cpp --game pets
//
// It is called once for each move in the shop. Print nothing to stdout; for debugging, use std::cerr.
#include "pets_api.h"

using namespace pets;

// This bot ignores abilities. Taking them into account is a good first improvement.
static int strength(const std::optional<Pet> &pet) { return pet ? pet->attack + pet->health : 0; }
static int strength(const ShopItem &offer) { return offer.attack + offer.health; }

static Move choose_move(const State &state) {
    const Player &me = state.player_info;
    const int offers = static_cast<int>(me.shop_pets.size()), foods = static_cast<int>(me.shop_foods.size());
    int best = 0, weakest = 0;
    for (int item = 0; item < offers; item++)
        if (strength(me.shop_pets[item]) > strength(me.shop_pets[best])) best = item;
    for (int slot = 0; slot < TEAM_SIZE; slot++)
        if (strength(me.pets[slot]) < strength(me.pets[weakest])) weakest = slot;

    // Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it.
    if (offers > 0 && me.shop_pets[best].cost <= me.coins) {
        if (!me.pets[weakest]) return buy_pet(best, weakest);
        if (strength(me.shop_pets[best]) > strength(me.pets[weakest]) + 2) return sell_pet(weakest);
    }

    // Merge copies, which raises levels.
    for (int item = 0; item < offers; item++) {
        for (int slot = 0; slot < TEAM_SIZE; slot++) {
            const ShopItem &offer = me.shop_pets[item];
            const auto &pet = me.pets[slot];
            if (offer.cost <= me.coins && pet && pet->type == offer.type && pet->level < MAX_LEVEL)
                return upgrade_pet_from_shop(item, slot);
        }
    }

    // Feed the first pet that can use the food: a second held food would replace the first.
    for (int item = 0; item < foods; item++) {
        for (int slot = 0; slot < TEAM_SIZE; slot++) {
            const ShopItem &food = me.shop_foods[item];
            const auto &pet = me.pets[slot];
            if (food.cost <= me.coins && pet && (!food.is_held() || pet->carried_food.empty()))
                return buy_food(item, slot);
        }
    }

    // Coins do not carry over, so reroll as long as enough would be left to buy something.
    return me.coins >= REROLL_COST + 3 ? reroll() : end_turn();
}

int main(int argc, char **argv) { return run_bot(argc, argv, choose_move); }
