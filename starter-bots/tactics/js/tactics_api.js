// Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
//
// Cells are numbered from the top left. Distances are Manhattan distances.
"use strict";

const { play, randomBelow, randomChoice, shuffled, param, timeLeft } = require("./botbout_core.js");

/**
 * @typedef {[row: number, col: number]} Cell
 * @typedef {{action: string, offset?: [down: number, right: number]}} Order
 * @typedef {{plan: Order[], message?: string}} Move Up to three orders, and a message for team-mates.
 */

/**
 * One of an entity's actions.
 * @typedef {object} Action
 * @property {string} name
 * @property {number} ready_in The first step of a plan, counted from 0, in which it can be used.
 * @property {boolean} moves
 * @property {number} min_range
 * @property {number} max_range
 * @property {number} area
 * @property {"everyone" | "enemies" | "allies"} affects
 * @property {number} damage
 * @property {number} heal
 * @property {string[]} effects
 * @property {number} cooldown
 * @property {number} casting_time
 */

/**
 * A unit, or an object if it has no team.
 * @typedef {object} Entity
 * @property {string} id
 * @property {string} kind
 * @property {"red" | "blue" | null} team
 * @property {Cell} cell
 * @property {number} hp
 * @property {number} max_hp
 * @property {boolean} blocking
 * @property {Action[]} actions
 * @property {{name: string, steps_left: number}[]} effects
 * @property {{action: string, cell: Cell, steps_left: number} | null} casting
 */

/**
 * The JSON of state.json, which schemas/tactics/plan-state.json describes, plus the last four properties.
 * @typedef {object} State
 * @property {string} you
 * @property {"red" | "blue"} team
 * @property {number} round
 * @property {number} round_limit
 * @property {string[]} map map[row][col] is "." floor, "#" wall or "z" zone.
 * @property {{points_to_win: number, red: number, blue: number} | null} zone
 * @property {Entity[]} entities
 * @property {Record<string, Omit<Action, "name" | "ready_in">>} actions
 * @property {Record<string, {duration: number, damage: number, heal: number, roots: boolean}>} effects
 * @property {{from: string, round: number, text: string}[]} messages
 * @property {{unit: string, step: number, action: string, reason: string}[]} skipped
 * @property {Entity} me
 * @property {Entity[]} mates
 * @property {Entity[]} enemies
 * @property {string[]} heard What your team-mates have said in this round.
 */

const STEPS = 3;
const MAX_MESSAGE_BYTES = 256;
/** @type {Order} */
const WAIT = { action: "wait" };

/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/** @type {(action: Action, start: Cell, target: Cell) => boolean} */
const reaches = (action, start, target) =>
  action.min_range <= distance(start, target) && distance(start, target) <= action.max_range;

/** @type {(action: Action, from: Cell, target: Cell) => Order} `from` is where the unit stands in that step. */
const order = (action, from, target) => ({ action: action.name, offset: [target[0] - from[0], target[1] - from[1]] });

/** @type {(state: State) => Cell[]} Every cell of the map, row by row. */
const cells = (state) =>
  state.map.flatMap((line, row) => Array.from(line, (_, col) => /** @type {Cell} */ ([row, col])));

/** @type {(state: State) => Cell[]} */
const zoneCells = (state) => cells(state).filter(([row, col]) => state.map[row][col] === "z");

/** @type {(state: State, cell: Cell) => boolean} Whether a cell is on the map and is not a wall. */
const isOpen = (state, [row, col]) => (state.map[row]?.[col] ?? "#") !== "#";

/** @type {(state: State, cell: Cell) => boolean} Whether your unit could enter a cell, if nobody else moved. */
function isFree(state, cell) {
  const others = state.entities.filter((other) => other !== state.me && other.blocking === state.me.blocking);
  return isOpen(state, cell) && others.every((other) => distance(other.cell, cell) > 0);
}

/**
 * Returns a function for a cell's distance to the nearest goal, avoiding current obstacles. Unreachable is Infinity.
 * @type {(state: State, goals: Cell[]) => (cell: Cell) => number}
 */
function walkingDistances(state, goals) {
  const steps = new Map(goals.map((goal) => [String(goal), 0]));
  const stepsFrom = (/** @type {Cell} */ cell) => steps.get(String(cell)) ?? Infinity;
  const queue = [...goals];
  for (const [row, col] of queue) {
    /** @type {Cell[]} */
    const around = [[row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
    for (const onward of around.filter((cell) => !steps.has(String(cell)) && isFree(state, cell))) {
      steps.set(String(onward), stepsFrom([row, col]) + 1);
      queue.push(onward);
    }
  }
  return stepsFrom;
}

/** @type {(strategy: (state: State) => Move) => void} Plays each turn. A step without an order waits. */
function runBot(strategy) {
  play((/** @type {State} */ state) => {
    for (const entity of state.entities) {
      entity.actions = entity.actions.map((own) => ({ ...state.actions[own.name], ...own }));
      if (entity.id === state.you) state.me = entity;
    }
    state.mates = state.entities.filter((entity) => entity.team === state.team && entity !== state.me);
    state.enemies = state.entities.filter((entity) => entity.team && entity.team !== state.team);
    state.heard = state.messages.filter((message) => message.round === state.round).map((message) => message.text);
    const chosen = strategy(state);
    if (!chosen?.plan) return chosen;
    const { plan, message } = chosen;
    return { plan: Array.from({ length: Math.max(STEPS, plan.length) }, (_, step) => plan[step] ?? WAIT), message };
  });
}

module.exports = {
  STEPS, MAX_MESSAGE_BYTES, WAIT,
  distance, reaches, order, cells, zoneCells, isOpen, isFree, walkingDistances,
  randomBelow, randomChoice, shuffled, param, timeLeft, runBot,
};
