// A pets bot to start from. Change what you like, then try it: botbout check pets_bot.js
//
// It is called once for each move in the shop. Print nothing to stdout; for debugging, use console.error.
// The types and helpers are in pets_api.js.
"use strict";

const api = require("./pets_api.js");

/**
 * This bot ignores abilities. Taking them into account is a good first improvement.
 * @param {api.Pet | api.ShopPet | null} pet
 * @returns {number}
 */
function strength(pet) {
  return pet ? pet.attack + pet.health : 0;
}

/**
 * @param {api.State} state
 * @returns {api.Move}
 */
function chooseMove(state) {
  const me = state.player_info;
  const offers = me.shop_pets.filter((offer) => offer.cost <= me.coins);

  // Fill an empty slot with the strongest pet on offer, or sell a much weaker one to make room for it.
  if (offers.length > 0) {
    const best = offers.reduce((a, b) => (strength(b) > strength(a) ? b : a));
    if (me.pets.includes(null)) return api.buyPet(me.shop_pets.indexOf(best), me.pets.indexOf(null));
    const weakest = me.pets.reduce((a, b) => (strength(b) < strength(a) ? b : a));
    if (strength(best) > strength(weakest) + 2) return api.sellPet(me.pets.indexOf(weakest));
  }

  // Merge copies, which raises levels.
  for (const offer of offers) {
    const slot = me.pets.findIndex((pet) => pet && pet.type === offer.type && pet.level < api.MAX_LEVEL);
    if (slot >= 0) return api.upgradePetFromShop(me.shop_pets.indexOf(offer), slot);
  }

  // Feed the first pet that can use the food: a second held food would replace the first.
  for (const [item, food] of me.shop_foods.entries()) {
    const slot = me.pets.findIndex((pet) => pet && !(api.HELD_FOODS.includes(food.type) && pet.carried_food));
    if (slot >= 0 && food.cost <= me.coins) return api.buyFood(item, slot);
  }

  // Coins do not carry over, so reroll as long as enough would be left to buy something.
  return me.coins >= api.REROLL_COST + 3 ? api.reroll() : api.endTurn();
}

api.runBot(chooseMove);
