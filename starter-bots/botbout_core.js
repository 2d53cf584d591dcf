// What the JavaScript kits of all games share: the turn, the clock and chance. You need not change or submit it.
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

let turnStarted = Date.now();

/**
 * The milliseconds that this turn may still take. Waiting for a core on a busy host does not use them up.
 * @returns {number}
 */
function timeLeft() {
  const path = process.env.BOTBOUT_DEADLINE;
  const deadline = path ? Number(fs.readFileSync(path, "utf8")) : 0;
  return (deadline || turnStarted + Number(process.env.BOTBOUT_TIME_MS ?? 3000)) - Date.now();
}

/**
 * A number that `botbout tune` may vary, or that an argument NAME=VALUE sets.
 * @param {string} name
 * @param {number} usual
 * @returns {number}
 */
function param(name, usual) {
  const value = Number(process.env[`BOTBOUT_PARAM_${name}`] ?? usual);
  if (process.env.BOTBOUT_TELL_PARAMS) console.error(`botbout param ${name}=${value}`);
  return value;
}

/**
 * How many turns this process has begun, and the state of the last.
 * @type {{turns: number, state: unknown}}
 */
const current = { turns: 0, state: null };

/**
 * The lines of an open file.
 * @param {number} file
 * @returns {Generator<string>}
 */
function* lines(file) {
  const chunk = Buffer.alloc(1 << 16);
  let unread = Buffer.alloc(0);
  for (let length; (length = fs.readSync(file, chunk)) > 0; ) {
    unread = Buffer.concat([unread, chunk.subarray(0, length)]);
    for (let end; (end = unread.indexOf("\n")) >= 0; unread = unread.subarray(end + 1)) {
      yield unread.toString("utf8", 0, end);
    }
  }
}

/**
 * Prints the move that `answer` returns: for the state file named on the command line, or else for each line of stdin.
 * @template State
 * @param {(state: State) => unknown} answer
 */
function play(answer) {
  // By this line Botbout tells the move from whatever else is printed.
  const mark = process.env.BOTBOUT_LAUNCH ? "\x17\n" : "";
  const reply = (/** @type {State} */ state) => {
    Object.assign(current, { turns: current.turns + 1, state });
    const move = answer(state);
    if (move === undefined) throw new Error("your strategy returned no move");
    process.stdout.write(`${JSON.stringify(move)}\n${mark}`);
  };
  if (process.argv.length > 2 && !mark) return reply(readState(process.argv[process.argv.length - 1]));
  if (mark) process.stdout.write(mark);
  else console.error("No state file is named, so turns are read from stdin.");
  let turn;
  for (const line of lines(0)) {
    turnStarted = Date.now();
    turn = JSON.parse(line);
    Object.assign(process.env, { BOTBOUT_SEED: turn.seed, BOTBOUT_TIME_MS: turn.time_ms });
    seedRandom(turn.seed);
    reply(turn.state);
  }
  if (!turn) readState("");
}

/** @param {string} path */
function readState(path) {
  try {
    return JSON.parse(fs.readFileSync(path, "utf8"));
  } catch (error) {
    console.error(`ERROR: give a readable state file as the one argument: ${error}`);
    process.exit(1);
  }
}

module.exports = { current, lines, param, play, randomBelow, randomChoice, shuffled, timeLeft };
