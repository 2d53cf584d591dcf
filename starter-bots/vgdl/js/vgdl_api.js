// Reads state.json, calls your function and prints its move. You don't need to change or submit this file.
"use strict";

const { play, randomBelow, randomChoice, shuffled, param, timeLeft } = require("./botbout_core.js");

/**
 * @typedef {"NIL" | "UP" | "LEFT" | "DOWN" | "RIGHT" | "USE"} Action
 * @typedef {"nothing" | "blocks" | "rewards" | "harms"} Touch What touching a sprite would do to your avatar now.
 * @typedef {[x: number, y: number]} Cell Y grows downwards.
 */

/**
 * One thing in the level. Positions are in cells, and are fractional while it is between two cells.
 * @typedef {object} Sprite
 * @property {string} type
 * @property {number} x
 * @property {number} y
 * @property {[dx: number, dy: number]} [facing]
 * @property {number} [speed]
 * @property {[width: number, height: number]} [size]
 * @property {number} [seat] Only avatars have a seat.
 */

/**
 * The JSON of state.json. Only a long-lived bot keeps its variables between turns.
 * @typedef {object} State
 * @property {string} game
 * @property {number} level
 * @property {number} tick
 * @property {number} max_ticks
 * @property {number} width
 * @property {number} height
 * @property {number} seat
 * @property {number[]} scores
 * @property {Action[]} actions The legal actions.
 * @property {Sprite & {health: number, resources: Record<string, number>}} avatar
 * @property {Record<string, {category: string, touch: Touch, target: boolean, cooldown: number}>} types
 * @property {Sprite[]} sprites Every sprite that you can see, your own avatar among them.
 */

/** @type {Record<Action, Cell>} What each action adds to x and y. */
const STEPS = { NIL: [0, 0], UP: [0, -1], LEFT: [-1, 0], DOWN: [0, 1], RIGHT: [1, 0], USE: [0, 0] };

/** @type {(cell: Cell, action: Action) => Cell} The cell that an action leads to. */
const step = ([x, y], action) => [x + STEPS[action][0], y + STEPS[action][1]];

/** @type {(sprite: Sprite) => Cell} The nearest cell, which may be outside the level. */
const cellOf = (sprite) => [Math.round(sprite.x), Math.round(sprite.y)];

/** @type {(state: State, cell: Cell) => boolean} */
const inside = (state, [x, y]) => x >= 0 && x < state.width && y >= 0 && y < state.height;

/** @type {(state: State, touch: Touch) => Cell[]} The cells of the other sprites that block, reward or harm. */
const cells = (state, touch) =>
  state.sprites.filter((it) => it.seat !== state.seat && state.types[it.type].touch === touch).map(cellOf);

/** @type {(choose: (state: State) => Action) => void} Plays each turn. */
function runBot(choose) {
  play((/** @type {State} */ state) => ({ action: choose(state) ?? null }));
}

module.exports = { STEPS, step, cellOf, inside, cells, randomBelow, randomChoice, shuffled, param, timeLeft, runBot };
