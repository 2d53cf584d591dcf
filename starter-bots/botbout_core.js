// Shared by all JavaScript kits: turns, timing and randomness. You don't need to change or submit it.
"use strict";

const fs = require("fs");

/**
 * Seeds Math.random, so that a match can be replayed. It scrambles a counter with the last step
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
 * A random integer from 0 to n - 1.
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

// When a pipe is full, Node queues output for its event loop, which never runs between the turns of a match.
if (process.env.BOTBOUT_LAUNCH) {
  for (const stream of [process.stdout, process.stderr]) Reflect.get(stream, "_handle")?.setBlocking(true);
}

let turnStarted = Date.now();

/**
 * The milliseconds left in this turn. Time spent waiting for a core on a busy host is not counted.
 * @returns {number}
 */
function timeLeft() {
  const path = process.env.BOTBOUT_DEADLINE;
  const deadline = path ? Number(fs.readFileSync(path, "utf8")) : 0;
  const allowed = Number(process.env.BOTBOUT_TIME_MS ?? 3000);
  return (deadline || turnStarted + allowed) - Date.now();
}

/**
 * A parameter that `botbout tune` or an argument NAME=VALUE can set.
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
 * The number of turns that this process has started, and the latest state.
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
  for (;;) {
    const length = fs.readSync(file, chunk);
    if (length === 0) return;
    unread = Buffer.concat([unread, chunk.subarray(0, length)]);
    let end = unread.indexOf("\n");
    while (end >= 0) {
      yield unread.toString("utf8", 0, end);
      unread = unread.subarray(end + 1);
      end = unread.indexOf("\n");
    }
  }
}

/**
 * Prints the move that `answer` returns: for the state file named on the command line, or else for each line of stdin.
 * @template State
 * @param {(state: State) => unknown} answer
 */
function play(answer) {
  // This goes before each move, so that Botbout can tell the move from anything else that the bot prints.
  const marker = process.env.BOTBOUT_MARK_MOVES ? "\x1ebotbout " : "";
  // This line tells Botbout that the bot is ready for a turn.
  const ready = process.env.BOTBOUT_LAUNCH ? `${marker}\x17\n` : "";
  const reply = (/** @type {State} */ state) => {
    current.turns += 1;
    current.state = state;
    const move = answer(state);
    if (move instanceof Promise) throw new Error("your function returned a Promise, not a move: it cannot be async");
    process.stdout.write(`${marker}${JSON.stringify(move ?? null)}\n${ready}`);
  };
  if (process.argv.length > 2 && !ready) return reply(readState(process.argv[process.argv.length - 1]));
  if (ready) process.stdout.write(ready);
  else console.error("No state file is named, so turns are read from stdin.");
  let turn;
  for (const line of lines(0)) {
    turnStarted = Date.now();
    turn = JSON.parse(line);
    process.env.BOTBOUT_SEED = String(turn.seed);
    process.env.BOTBOUT_TIME_MS = String(turn.time_ms);
    seedRandom(turn.seed);
    reply(turn.state);
  }
  // With no turn at all, exit with the message about a missing state file.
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
