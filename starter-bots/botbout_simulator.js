// Simulates moves with the game's real rules. You don't need to change or submit this file.
//
//     const position = load(); // This turn, with a guess at whatever is hidden.
//     for (const move of position.moves()) points = position.after(move).playouts(20).points[position.seat];
//
// A move is what your bot would print, such as {action: "UP"}. A position is valid until the turn ends.
"use strict";

const { execFileSync, spawn } = require("child_process");
const fs = require("fs");
const { current, lines, randomBelow } = require("./botbout_core.js");

/** The rules rejected a move. The position is unchanged. */
class Illegal extends Error {}

/** @type {{requests: number, answers: Generator<string>} | undefined} */
let pipes;
let turn = 0;

/** Starts the simulator. It uses named pipes, because Node's own pipes cannot be read synchronously. */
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

/** A position in a simulated match. */
class Position {
  /**
   * @param {{id: number, seat: number | null, phase: string | null, scores: number[], places: number[] | null}} answer
   */
  constructor(answer) {
    this.id = answer.id;
    this.isOver = answer.seat === null;
    /** The seat to move. */
    this.seat = answer.seat ?? -1;
    this.phase = answer.phase;
    this.scores = answer.scores;
    /** Set once the match is over. A winner's place is 1. */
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
   * Plays a move in this position.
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
   * An exact copy of this position. With a seed, the copy gets different future random events.
   * @param {number} [seed]
   */
  copy(seed) {
    return new Position(ask({ op: "copy", id: this.id, seed }));
  }

  /** The state that the seat to move would get. */
  state() {
    return ask({ op: "state", id: this.id }).state;
  }

  /**
   * Runs `count` random playouts of at most `depth` moves, and returns each seat's mean points and score.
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

/** The position for a state, by default this turn's. Each seed gives a different guess at what is hidden. */
function load(state = current.state, seed = randomBelow(2 ** 31)) {
  if (pipes && turn !== current.turns) ask({ op: "drop" });
  turn = current.turns;
  return new Position(ask({ op: "load", state, seed }));
}

module.exports = { Illegal, Position, ask, load };
