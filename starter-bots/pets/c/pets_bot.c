/* A pets bot to start from. Change what you like, then try it: botbout check pets_bot.c --game pets
 *
 * It is called once for each move in the shop. Print nothing to stdout; for debugging, use fprintf(stderr, ...).
 */
#include "pets_api.h"

/* This bot ignores abilities. Taking them into account is a good first improvement. An empty slot has strength 0. */
static int pet_strength(const Pet *pet) { return pet->attack + pet->health; }
static int offer_strength(const ShopItem *offer) { return offer->attack + offer->health; }

static Move choose_move(const State *state) {
    const Player *me = &state->player_info;
    int best = 0, weakest = 0;
    for (int item = 0; item < me->shop_pet_count; item++)
        if (offer_strength(&me->shop_pets[item]) > offer_strength(&me->shop_pets[best])) best = item;
    for (int slot = 0; slot < TEAM_SIZE; slot++)
        if (pet_strength(&me->pets[slot]) < pet_strength(&me->pets[weakest])) weakest = slot;

    /* Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it. */
    if (me->shop_pet_count > 0 && me->shop_pets[best].cost <= me->coins) {
        if (!me->pets[weakest].present) return buy_pet(best, weakest);
        if (offer_strength(&me->shop_pets[best]) > pet_strength(&me->pets[weakest]) + 2) return sell_pet(weakest);
    }

    /* Merge copies, which raises levels. */
    for (int item = 0; item < me->shop_pet_count; item++) {
        for (int slot = 0; slot < TEAM_SIZE; slot++) {
            const ShopItem *offer = &me->shop_pets[item];
            const Pet *pet = &me->pets[slot];
            if (offer->cost <= me->coins && !strcmp(pet->type, offer->type) && pet->level < MAX_LEVEL)
                return upgrade_pet_from_shop(item, slot);
        }
    }

    /* Feed the first pet that can use the food: a second held food would replace the first. */
    for (int item = 0; item < me->shop_food_count; item++) {
        for (int slot = 0; slot < TEAM_SIZE; slot++) {
            const ShopItem *food = &me->shop_foods[item];
            const Pet *pet = &me->pets[slot];
            if (food->cost <= me->coins && pet->present && !(is_held_food(food->type) && pet->carried_food[0]))
                return buy_food(item, slot);
        }
    }

    /* Coins do not carry over, so reroll as long as enough would be left to buy something. */
    return me->coins >= REROLL_COST + 3 ? reroll() : end_turn();
}

int main(int argc, char **argv) { return run_bot(argc, argv, choose_move); }
