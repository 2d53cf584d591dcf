// Loading and unpacking a match's data, which film.rs writes, into the frames of each view.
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

/** @typedef {{turn: number, fault: string | null, cause: string, stdout: string, stderr: string}} FilmRemark */
/** @typedef {Record<string, unknown>} FilmScene */
/** @typedef {FilmScene | [FilmScene]} FilmChange The keys that changed, or in a list the whole scene. */
/**
 * The spectator's changes, then each seat's; 0 if they are the same. Of seats that move at once, only the last has any.
 * @typedef {(FilmChange[] | 0)[]} FilmStep
 */

/**
 * @typedef {object} FilmFrame
 * @property {number} tick 0 before the first
 * @property {number} first the first turn of that tick
 * @property {number} turn its last
 * @property {FilmRemark[]} remarks on its turns
 * @property {number} part which of that tick's scenes it is, from 1
 * @property {FilmScene} scene
 * @property {boolean} idle whether nothing happened, as when a move is kept secret until all have moved
 */

class Film {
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
    this.unit = this.ticks.length < steps.length ? "Tick" : "Turn";
    this.faults = about.remarks.filter((remark) => remark.fault);
    /** Milliseconds for a frame at normal speed. A VGDL tick is a far smaller event than a move. */
    this.pace = about.game === "vgdl" ? 160 : 640;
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
      script.onerror = script.onload = () => reject(new Error(`${path} could not be loaded`));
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
   * Every scene that a seat, or else the spectator, sees.
   * @param {number | null} viewer
   */
  frames(viewer) {
    /** @type {FilmScene} */
    let scene = {};
    return this.ticks.flatMap((turn, tick) => {
      const [step, first] = [this.steps[turn], tick && this.ticks[tick - 1] + 1];
      const remarks = Array.from({ length: turn - first + 1 }, (_, at) => this.remarks.get(first + at) ?? []).flat();
      return (step[viewer === null ? 0 : viewer + 1] || step[0] || []).map((change, index) => {
        scene = Array.isArray(change) ? change[0] : { ...scene, ...change };
        const idle = Object.keys(change).length === 0 && !remarks.some((remark) => remark.fault);
        return /** @type {FilmFrame} */ ({ tick, first, turn, remarks, part: index + 1, scene, idle });
      });
    });
  }

  /**
   * When a turn was, as people count.
   * @param {number} turn
   */
  moment(turn) {
    return `${this.unit} ${this.unit === "Turn" ? turn : this.ticks.findIndex((last) => last >= turn)}`;
  }

  /**
   * Draws a frame into the page's #picture and #caption.
   * @param {FilmFrame} frame
   * @param {number | null} viewer
   */
  project({ scene }, viewer) {
    Page.find("picture").replaceChildren(Painters.paint(this.about.game, scene, { names: this.about.names, viewer }));
    Page.find("caption").textContent = typeof scene.caption === "string" ? scene.caption : "";
  }

  /**
   * A seat's name behind its number, in its colour.
   * @param {number} seat
   */
  label(seat) {
    return Page.make("span", `seat seat-${seat}`, Page.make("b", "", String(seat)), this.about.names[seat]);
  }
}
