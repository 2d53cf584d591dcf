// Ask the game's real rules what would happen. You need not change or submit this file.
//
//     const position = load(); // This turn, with a guess at whatever is hidden.
//     for (const move of position.moves()) points = position.after(move).playouts(20).points[position.seat];
//
// A move is what your bot would print, such as {action: "UP"}. A position lasts until the turn ends.
"use strict";

const { execFileSync, spawn } = require("child_process");
const fs = require("fs");
const { current, lines, randomBelow } = require("./botbout_core.js");

/** The rules refuse a move. The position is as it was. */
class Illegal extends Error {}

/** @type {{requests: number, answers: Generator<string>} | undefined} */
let pipes;
let turn = 0;

/** Node's own pipes cannot be waited for without a promise, so these are named ones. */
function connect() {
  const command = process.env.BOTBOUT_SIMULATOR;
  if (!command) {
    throw new Error(
      "there is no simulator: the game has none, or the organiser turned it off. " +
        "Outside a match, set BOTBOUT_SIMULATOR to `botbout simulate GAME`",
    );
  }
  const folder = fs.mkdtempSync(`${require("os").tmpdir()}/simulator-`);
  const paths = [`${folder}/requests`, `${folder}/answers`];
  execFileSync("mkfifo", paths);
  spawn("/bin/sh", ["-c", `exec ${command} <"$0" >"$1"`, ...paths], { stdio: ["ignore", "ignore", 2] }).unref();
  const opened = { requests: fs.openSync(paths[0], "w"), answers: lines(fs.openSync(paths[1], "r")) };
  fs.rmSync(folder, { recursive: true });
  return opened;
}

/**
 * Sends one request of the simulator's protocol, and returns its answer.
 * @param {object} request
 */
function ask(request) {
  pipes ??= connect();
  fs.writeFileSync(pipes.requests, `${JSON.stringify(request)}\n`);
  const answer = JSON.parse(pipes.answers.next().value ?? '{"error": "it has ended; stderr may say why"}');
  if ("illegal" in answer) throw new Illegal(answer.illegal);
  if ("error" in answer) throw new Error(`the simulator: ${answer.error}`);
  return answer;
}

/** A moment of an imagined match. */
class Position {
  /** @param {{id: number, seat: number | null, phase: string | null, scores: number[], places: number[] | null}} answer */
  constructor(answer) {
    this.id = answer.id;
    this.isOver = answer.seat === null;
    /** The seat to move. */
    this.seat = answer.seat ?? -1;
    this.phase = answer.phase;
    this.scores = answer.scores;
    /** Once it is over: 1 for a winner. */
    this.places = answer.places;
  }

  /**
   * The legal moves. If there are more than `most`, or the game cannot list them, up to `most` random ones.
   * @returns {unknown[]}
   */
  moves(most = 1000) {
    const { moves } = ask({ op: "moves", id: this.id });
    return moves && moves.length <= most ? moves : this.randomMoves(most);
  }

  /**
   * Up to `count` different legal moves.
   * @returns {unknown[]}
   */
  randomMoves(count = 1) {
    return ask({ op: "random", id: this.id, count }).moves;
  }

  /**
   * Plays a move here.
   * @param {unknown} move
   */
  play(move) {
    Object.assign(this, new Position(ask({ op: "play", id: this.id, move })));
  }

  /**
   * A new position, in which the move has been played.
   * @param {unknown} move
   */
  after(move) {
    return new Position(ask({ op: "play", id: this.id, move, copy: true }));
  }

  /**
   * A position that goes on as this one would; with a seed, its coming chance is drawn anew.
   * @param {number} [seed]
   */
  copy(seed) {
    return new Position(ask({ op: "copy", id: this.id, seed }));
  }

  /** What the seat to move would be given. */
  state() {
    return ask({ op: "state", id: this.id }).state;
  }

  /**
   * Plays on at random `count` times, for at most `depth` moves, and gives each seat's mean points and score.
   * @param {number} count
   * @param {number} [depth]
   * @returns {{points: number[], scores: number[], turns: number, finished: number}}
   */
  playouts(count, depth) {
    return ask({ op: "playouts", id: this.id, count, depth });
  }

  /** Frees its memory before the turn ends. */
  drop() {
    ask({ op: "drop", id: this.id });
  }
}

/** The position that a state shows; without one, this turn's. Each seed is another guess at what is hidden. */
function load(state = current.state, seed = randomBelow(2 ** 31)) {
  if (pipes && turn !== current.turns) ask({ op: "drop" });
  turn = current.turns;
  return new Position(ask({ op: "load", state, seed }));
}

module.exports = { Illegal, Position, ask, load };
