// Loading and unpacking a match's data, which film.rs writes, and knowing where its ticks are.
/* exported Film */
"use strict";

/**
 * @typedef {object} FilmAbout
 * @property {string} id
 * @property {string} game
 * @property {string[]} names
 * @property {number[]} places
 * @property {string[]} scores
 * @property {boolean[]} forfeited
 * @property {string} verdict
 * @property {string | null} closing what to say of the last position, where the rules would name another winner
 * @property {string} limit
 * @property {number[]} allowed what each turn was allowed, if that is not always the limit
 * @property {string | null} title
 * @property {string | null} page
 * @property {string[]} bot_pages
 * @property {string | null} previous
 * @property {string | null} next
 * @property {string | null} note
 * @property {string | null} seed
 * @property {[seat: number, ms: number][]} turns
 * @property {FilmRemark[]} remarks
 */

/**
 * @typedef {object} FilmRemark
 * @property {number} turn
 * @property {string | null} fault its kind
 * @property {string} cause
 * @property {string} stdout
 * @property {string} stderr
 * @property {boolean} [withheld] whether what it printed is left out
 * @property {string} [state] what the bot was given
 * @property {string} [fallback]
 * @property {boolean} [forfeits]
 */

/** @typedef {Record<string, unknown>} FilmScene */
/**
 * The keys that changed; or in a list the whole scene; or edits of its text, each as so many letters to keep, so many
 * to drop, and what to put in.
 * @typedef {FilmScene | [FilmScene] | (number | string)[]} FilmChange
 */
/**
 * The spectator's changes, then each seat's; 0 if they are the same. Of seats that move at once, only the last has any.
 * @typedef {(FilmChange[] | 0)[]} FilmStep
 */

/** A data file did not arrive, which may be different a moment later. */
class Unreachable extends Error {}

class Film {
  static PATIENCE_MS = 20_000;
  /** Who is waiting for which data file. @type {Map<string, (data: unknown) => void>} */
  static waiting = new Map();

  /**
   * @param {FilmAbout} about
   * @param {FilmStep[]} steps
   */
  constructor(about, steps) {
    this.about = about;
    this.steps = steps;
    this.remarks = new Map(about.remarks.map((remark) => [remark.turn, remark]));
    /** The last turn of each tick. */
    this.ticks = steps.flatMap((step, turn) => (step.length ? [turn] : []));
    /** What a tick is called: a turn, unless seats move at once. */
    this.unit = this.ticks.length < steps.length || about.game === "vgdl" ? "Tick" : "Turn";
    this.faults = about.remarks.filter((remark) => remark.fault);
    /** @type {Map<number | null, Reel>} */
    this.reels = new Map();
  }

  /**
   * The value that a data file hands to `Film.deliver`. It is a script, since a page on disk cannot fetch.
   * @param {string} path
   * @returns {Promise<unknown>}
   */
  static fetchData(path) {
    const script = Page.make("script", "");
    const loading = new Promise((resolve, reject) => {
      Film.waiting.set(path, resolve);
      const fail = () => reject(new Unreachable(`${path} could not be loaded`));
      script.onerror = script.onload = fail;
      setTimeout(fail, Film.PATIENCE_MS);
    });
    script.src = path;
    document.head.append(script);
    return loading.finally(() => script.remove());
  }

  /**
   * @param {string} path
   * @param {unknown} data
   */
  static deliver(path, data) {
    Film.waiting.get(path)?.(data);
    Film.waiting.delete(path);
  }

  /** @param {string} id */
  static async load(id) {
    if (!/^s\d+-r\d+-p\d+-m\d+-a\d+$/.test(id)) throw new Error("this address names no match");
    return Film.unpack(String(await Film.fetchData(`replays/${id}.js`)));
  }

  /** @param {string} packed */
  static async unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
    if (data.problem) throw new Error(data.problem);
    return new Film(data.about, data.steps);
  }

  /**
   * All that a seat, or else the spectator, sees.
   * @param {number | null} viewer
   */
  reel(viewer) {
    const reel = this.reels.get(viewer) ?? new Reel(this, viewer);
    this.reels.set(viewer, reel);
    return reel;
  }

  /** @param {{turn: number}} remark */
  seatOf({ turn }) {
    return this.about.turns[turn - 1][0];
  }

  /**
   * When a turn was, as people count.
   * @param {number} turn
   */
  moment(turn) {
    return `${this.unit} ${this.ticks.findIndex((last) => last >= turn)}`;
  }

  /**
   * A seat's name behind its number, in its colour.
   * @param {number} seat
   */
  label(seat) {
    return Page.make("span", `seat seat-${seat}`, Page.make("b", "", String(seat)), this.about.names[seat]);
  }
}
