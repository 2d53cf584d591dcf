// Loads and unpacks a film: the data of one match's replay, as `site::film` writes it.
/* exported Film */
"use strict";

/**
 * @typedef {object} FilmHeader
 * @property {string} id
 * @property {string} game
 * @property {string[]} names
 * @property {number[]} places
 * @property {string[]} scores
 * @property {boolean[]} forfeited
 * @property {string} verdict
 * @property {string | null} closing what to add to the last caption, if forfeits decided the match
 * @property {string} limit
 * @property {number[]} allowed each turn's time limit; empty if it is always `limit`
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
 * @property {string} [stack] where it was when it timed out
 * @property {boolean} [withheld] whether what it printed is left out
 * @property {FilmInput} [sent]
 * @property {string} [scene] the position that the bot was given, unless it is the previous scene
 * @property {string} [fallback]
 * @property {string} [forfeits] why the seat forfeits, if it does so in this turn
 */

/**
 * What a bot was sent in a turn.
 * @typedef {object} FilmInput
 * @property {{kind: "file", seed: number, time_ms: number} | {kind: "stdin"}} channel
 * @property {string | null} text null if the film has no room for it
 */

/** @typedef {Record<string, unknown>} FilmScene */
/**
 * One of: an object of the keys that changed; the whole scene in a list; or edits to the scene's
 * text, each as a length to keep, a length to delete and the text to insert.
 * @typedef {FilmScene | [FilmScene] | (number | string)[]} FilmChange
 */
/**
 * The spectator's changes, then each seat's, with 0 for a seat whose changes are the spectator's.
 * When seats move at once, only the last turn of the tick has changes.
 * @typedef {(FilmChange[] | 0)[]} FilmStep
 */

/** A data file could not be loaded. A later attempt may succeed. */
class LoadError extends Error {}

class Film {
  static LOAD_TIMEOUT_MS = 20_000;
  /** The callback for each file being loaded. @type {Map<string, (data: unknown) => void>} */
  static waiting = new Map();

  /**
   * @param {FilmHeader} about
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
    /** @type {Map<number | null, Timeline>} */
    this.timelines = new Map();
  }

  /**
   * Loads the value that a data file passes to `Film.deliver`. The file is a script, because a page
   * opened from disk cannot use `fetch`.
   * @param {string} path
   * @returns {Promise<unknown>}
   */
  static fetchData(path) {
    const script = Page.make("script", "");
    const loading = new Promise((resolve, reject) => {
      Film.waiting.set(path, resolve);
      const fail = () => reject(new LoadError(`${path} could not be loaded`));
      script.onerror = fail;
      // This has no effect if the script has delivered its data.
      script.onload = fail;
      setTimeout(fail, Film.LOAD_TIMEOUT_MS);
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
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const data = await new Response(inflated).json();
    if (data.problem) throw new Error(data.problem);
    return new Film(data.about, data.steps);
  }

  /**
   * The match as one seat sees it, or as the spectator does if `viewer` is null.
   * @param {number | null} viewer
   */
  timeline(viewer) {
    const timeline = this.timelines.get(viewer) ?? new Timeline(this, viewer);
    this.timelines.set(viewer, timeline);
    return timeline;
  }

  /** @param {{turn: number}} remark */
  seatOf({ turn }) {
    return this.about.turns[turn - 1][0];
  }

  /**
   * A turn's label for readers, such as "Tick 3".
   * @param {number} turn
   */
  moment(turn) {
    return `${this.unit} ${this.ticks.findIndex((last) => last >= turn)}`;
  }

  /**
   * A seat's number and name, in its colour.
   * @param {number} seat
   */
  label(seat) {
    return Page.make(
      "span",
      `seat seat-${seat}`,
      Page.make("b", "seat-number", String(seat)),
      Plates.wholeName(this.about.names[seat]),
    );
  }

  /** What the result's scores count: the same as the plates, if those end on the same numbers. */
  scoreMeasure() {
    const { frames, end } = this.timeline(null);
    const { scores, measure } = frames[end];
    const isSame = String(scores?.map(Plates.figure)) === String(this.about.scores);
    return isSame ? measure : "Score";
  }

  /** A line for each seat with its result, in the order of their places. */
  ranking() {
    const { places, scores, forfeited } = this.about;
    const measure = this.scoreMeasure();
    const line = (/** @type {number} */ seat) => {
      // There are at most 16 seats. A seat that plays alone has no place to speak of.
      const suffix = ["st", "nd", "rd"][places[seat] - 1] ?? "th";
      const place = places.length > 1 ? Page.make("b", "place", places[seat] + suffix) : "";
      const words = `${measure} ${scores[seat]}${forfeited[seat] ? ", forfeited" : ""}`;
      return Page.make("span", "ranked", place, this.label(seat), Page.make("span", "result", words));
    };
    return [...places.keys()].sort((a, b) => places[a] - places[b]).map(line);
  }
}
