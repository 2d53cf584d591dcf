// Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
//
// The state is the JSON of state.json. Slots and shop items count from 0, and slot 0 is the front.
"use strict";

const { play, randomBelow, randomChoice, shuffled, param, timeLeft } = require("./botbout_core.js");

/**
 * @typedef {object} Pet
 * @property {number} id
 * @property {string} type
 * @property {number} attack
 * @property {number} health
 * @property {number} level
 * @property {number} [sub_level] The number of merges at its current level. Shown only for your own pets.
 * @property {string | null} carried_food
 */

/**
 * @typedef {{id: number, type: string, is_frozen: boolean, cost: number}} ShopFood
 * @typedef {ShopFood & {attack: number, health: number}} ShopPet
 * @typedef {{health: number, pets: (Pet | null)[]}} Player Lives (called health) and five slots.
 * @typedef {{move_type: string, index_from?: number, index_to?: number}} Move
 */

/**
 * Everything that you can see. Only a long-lived bot keeps its variables between moves.
 * @typedef {object} State
 * @property {number} round
 * @property {number} remaining_moves
 * @property {number} next_opponent_index
 * @property {Player & {coins: number, shop_pets: ShopPet[], shop_foods: ShopFood[]}} player_info
 * @property {Player[]} other_players_info Each has the team of its last battle.
 */

const MAX_LEVEL = 3;
const REROLL_COST = 1;
/** Foods that a pet carries. A new one replaces the one that it has. */
const HELD_FOODS = ["Honey", "Meat Bone", "Garlic"];

/** @type {(type: string, from?: number, to?: number) => Move} */
const move = (type, from, to) => ({ move_type: type, index_from: from, index_to: to });

/** @type {(item: number, emptySlot: number) => Move} */
const buyPet = (item, emptySlot) => move("BUY_PET", item, emptySlot);
/** @type {(item: number, slot?: number) => Move} Salad Bowl and Canned Food need no slot. */
const buyFood = (item, slot) => move("BUY_FOOD", item, slot);
/** @type {(item: number, slot: number) => Move} Both merges need two pets of one type that are below MAX_LEVEL. */
const upgradePetFromShop = (item, slot) => move("UPGRADE_PET_FROM_SHOP", item, slot);
/** @type {(from: number, into: number) => Move} */
const upgradePetFromPets = (from, into) => move("UPGRADE_PET_FROM_PETS", from, into);
/** @type {(slot: number) => Move} */
const sellPet = (slot) => move("SELL_PET", slot);
/** @type {(first: number, second: number) => Move} */
const swapPets = (first, second) => move("SWAP_PET", first, second);
/** @type {(item: number) => Move} */
const freezePet = (item) => move("FREEZE_PET", item);
/** @type {(item: number) => Move} */
const unfreezePet = (item) => move("UNFREEZE_PET", item);
/** @type {(item: number) => Move} */
const freezeFood = (item) => move("FREEZE_FOOD", item);
/** @type {(item: number) => Move} */
const unfreezeFood = (item) => move("UNFREEZE_FOOD", item);
/** @type {() => Move} */
const reroll = () => move("REROLL");
/** @type {() => Move} */
const endTurn = () => move("END_TURN");

/** @type {(chooseMove: (state: State) => Move) => void} Plays each turn. */
const runBot = play;

module.exports = {
  MAX_LEVEL, REROLL_COST, HELD_FOODS,
  buyPet, buyFood, upgradePetFromShop, upgradePetFromPets, sellPet, swapPets,
  freezePet, unfreezePet, freezeFood, unfreezeFood, reroll, endTurn,
  randomBelow, randomChoice, shuffled, param, timeLeft, runBot,
};
