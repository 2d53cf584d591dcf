// What the JavaScript kits of all games share: the turn, and chance. You need not change or submit this file.
"use strict";

const fs = require("fs");

/**
 * Makes Math.random follow a seed, so that a match can be played again. It scrambles a counter with the last step
 * of MurmurHash3.
 * @param {number} seed
 */
function seedRandom(seed) {
  let counter = seed;
  Math.random = () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

if (process.env.BOTBOUT_SEED) seedRandom(Number(process.env.BOTBOUT_SEED));

/**
 * A whole number from 0 up to but excluding n.
 * @param {number} n
 * @returns {number}
 */
function randomBelow(n) {
  return Math.floor(Math.random() * n);
}

/**
 * @template T
 * @param {readonly T[]} items
 * @returns {T}
 */
function randomChoice(items) {
  return items[randomBelow(items.length)];
}

/**
 * A copy in a random order.
 * @template T
 * @param {readonly T[]} items
 * @returns {T[]}
 */
function shuffled(items) {
  const copy = [...items];
  for (let last = copy.length - 1; last > 0; last--) {
    const other = randomBelow(last + 1);
    [copy[last], copy[other]] = [copy[other], copy[last]];
  }
  return copy;
}

/**
 * Plays one turn: reads the state file named on the command line and prints the move that `answer` returns.
 * @template State
 * @param {(state: State) => unknown} answer
 */
function play(answer) {
  let state;
  try {
    state = JSON.parse(fs.readFileSync(process.argv.length === 3 ? process.argv[2] : "", "utf8"));
  } catch (error) {
    console.error(`ERROR: give a readable state file as the one argument: ${error}`);
    process.exit(1);
  }
  const move = answer(state);
  if (move === undefined) throw new Error("your strategy returned no move");
  console.log(JSON.stringify(move));
}

module.exports = { play, randomBelow, randomChoice, shuffled };
