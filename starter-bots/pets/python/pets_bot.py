"""A pets bot to start from. Change what you like, then try it: botbout check pets_bot.py --game pets

It is called once for each move in the shop. Print nothing to stdout; for debugging, use print(..., file=sys.stderr).
"""

from __future__ import annotations

import pets_api as api


def strength(pet: api.Pet | api.ShopItem) -> int:
    """This bot ignores abilities. Taking them into account is a good first improvement."""
    return pet.attack + pet.health


def choose_move(state: api.State) -> api.Move:
    me = state.player_info
    team = {slot: pet for slot, pet in enumerate(me.pets) if pet}
    offers = [(item, offer) for item, offer in enumerate(me.shop_pets) if offer.cost <= me.coins]

    # Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it.
    if offers:
        item, best = max(offers, key=lambda pair: strength(pair[1]))
        if None in me.pets:
            return api.buy_pet(item, me.pets.index(None))
        weakest = min(team, key=lambda slot: strength(team[slot]))
        if strength(best) > strength(team[weakest]) + 2:
            return api.sell_pet(weakest)

    # Merge copies, which raises levels.
    for item, offer in offers:
        for slot, pet in team.items():
            if pet.type == offer.type and pet.level < 3:
                return api.upgrade_pet_from_shop(item, slot)

    # Feed the first pet that can use the food: a second held food would replace the first.
    for item, food in enumerate(me.shop_foods):
        for slot, pet in team.items():
            if food.cost <= me.coins and not (food.type in api.HELD_FOODS and pet.carried_food):
                return api.buy_food(item, slot)

    # Coins do not carry over, so reroll as long as enough would be left to buy something.
    return api.reroll() if me.coins >= api.REROLL_COST + 3 else api.end_turn()


if __name__ == "__main__":
    api.run_bot(choose_move)
