// One view of a match as frames, each with its caption, its scores and its share of the time.
/* exported Reel */
"use strict";

/**
 * @typedef {object} Frame
 * @property {number} tick 0 before the first
 * @property {number} first the first turn of that tick
 * @property {number} turn its last
 * @property {number} part which of that tick's scenes it is, from 1; 0 is the position before a fault
 * @property {FilmRemark[]} remarks on its turns, as far as the viewer may know them
 * @property {FilmChange} change
 * @property {string} caption
 * @property {number[] | null} scores
 * @property {boolean} notable whether it belongs in the log
 * @property {number} weight how long it deserves on screen; 0 if nothing happened
 */

/** @typedef {{scene: FilmScene, text: string}} Take A scene, and its text if the next change may edit that. */

class Reel {
  /** How long a match lasts at the usual speed, unless it has too few frames. */
  static LENGTH_MS = 60_000;
  static LONGEST_BEAT_MS = 900;
  /** Only so many frames apart is a whole scene kept, since each may be large. */
  static STRIDE = 32;

  /**
   * @param {Film} film
   * @param {number | null} viewer
   */
  constructor(film, viewer) {
    this.film = film;
    this.viewer = viewer;
    /** @type {Frame[]} */
    this.frames = [];
    /** @type {Take[]} */
    this.kept = [];
    /** @type {Take} */
    this.last = { scene: {}, text: "" };
    /** The seats that have made a fault so far. @type {Set<number>} */
    this.faulty = new Set();
    film.ticks.forEach((turn, tick) => this.addTick(tick, tick && film.ticks[tick - 1] + 1, turn));
    this.end = this.frames.length - 1;
    if (film.about.closing) Object.assign(this.frames[this.end], { caption: film.about.closing, notable: true });
    const weight = this.frames.reduce((sum, frame) => sum + frame.weight, 0);
    const beat = Math.min(Reel.LONGEST_BEAT_MS, Reel.LENGTH_MS / weight);
    /** When each frame begins at the usual speed, and then when the last one ends. */
    this.times = [0];
    this.frames.forEach((frame, index) => this.times.push(this.times[index] + frame.weight * beat));
  }

  /**
   * @param {Take} take
   * @param {FilmChange} change
   * @returns {Take}
   */
  static apply({ scene, text }, change) {
    if (!Array.isArray(change)) return { scene: { ...scene, ...change }, text };
    if (typeof change[0] === "object") return { scene: change[0], text: "" };
    let [edited, from] = ["", 0];
    for (let at = 0; at < change.length; at += 3) {
      const [keep, drop] = [Number(change[at]), Number(change[at + 1])];
      edited += text.slice(from, from + keep) + change[at + 2];
      from += keep + drop;
    }
    edited += text.slice(from);
    return { scene: JSON.parse(edited), text: edited };
  }

  /** @param {{turn: number}} remark */
  mayKnow(remark) {
    return this.viewer === null || this.film.seatOf(remark) === this.viewer;
  }

  /**
   * @param {number} tick
   * @param {number} first
   * @param {number} turn
   */
  addTick(tick, first, turn) {
    const { film, viewer } = this;
    const { game, names } = film.about;
    const turns = Array.from({ length: turn - first + 1 }, (_, at) => first + at);
    const remarks = turns.flatMap((it) => film.remarks.get(it) ?? []).filter((it) => this.mayKnow(it));
    const faults = remarks.filter((it) => it.fault);
    for (const fault of faults) {
      const caption = `What ${names[film.seatOf(fault)]} was given.`;
      const still = { change: {}, caption, scores: this.frames.at(-1)?.scores ?? null, notable: false, weight: 0 };
      this.add({ tick, first: fault.turn, turn: fault.turn, part: 0, remarks: [fault], ...still }, this.last);
    }
    const step = film.steps[turn];
    (step[viewer === null ? 0 : viewer + 1] || step[0] || []).forEach((change, index) => {
      const [before, take] = [tick || index ? this.last.scene : null, Reel.apply(this.last, change)];
      const reading = Painters.read(game, take.scene, { names, viewer, before });
      if (Object.keys(change).length === 0) Object.assign(reading, { weight: 0, notable: false });
      const frame = { tick, first, turn, part: index + 1, remarks, change, ...reading };
      if (index === 0) for (const fault of faults) this.announce(frame, fault);
      this.add(frame, take);
    });
  }

  /**
   * Says that a move was not the bot's own. The log has only each seat's first fault, and its last.
   * @param {Frame} frame
   * @param {FilmRemark} fault
   */
  announce(frame, fault) {
    const seat = this.film.seatOf(fault);
    const name = this.film.about.names[seat];
    const words = fault.forfeits ? `${name} forfeits, with too many faults.` : `A fallback is played for ${name}.`;
    frame.caption = `${words} ${frame.caption}`;
    if (fault.forfeits || !this.faulty.has(seat)) Object.assign(frame, { notable: true, weight: frame.weight + 2 });
    this.faulty.add(seat);
  }

  /**
   * @param {Frame} frame
   * @param {Take} take
   */
  add(frame, take) {
    if (this.frames.length % Reel.STRIDE === 0) this.kept.push(take);
    this.frames.push(frame);
    this.last = take;
  }

  /**
   * The scene of a frame, and whose view it is. The position before a fault is seen as its bot saw it.
   * @param {number} index
   * @returns {{scene: FilmScene, viewer: number | null}}
   */
  picture(index) {
    const frame = this.frames[index];
    if (frame.part === 0 && this.viewer === null) {
      const own = this.film.reel(this.film.seatOf(frame));
      return own.picture(own.indexOf(frame.turn, 0));
    }
    const since = this.frames.slice(index - (index % Reel.STRIDE) + 1, index + 1);
    const take = since.reduce((it, { change }) => Reel.apply(it, change), this.kept[Math.floor(index / Reel.STRIDE)]);
    return { scene: take.scene, viewer: this.viewer };
  }

  /**
   * The frame of a turn's scene, or the nearest that this view has.
   * @param {number} turn
   */
  indexOf(turn, part = 1) {
    const given = part === 0 ? this.frames.findIndex((frame) => frame.part === 0 && frame.turn === turn) : -1;
    const fits = (/** @type {Frame} */ it) => it.part > 0 && (it.turn < turn || (it.first <= turn && it.part <= part));
    return given < 0 ? Math.max(0, this.frames.findLastIndex(fits)) : given;
  }

  /**
   * Goes through the frames after `from`, at whatever speed is chosen, until the last or until it is stopped.
   * @param {number} from
   * @param {() => number} speed
   * @param {(index: number, ms: number) => void} show is told how long the frame will stay
   * @returns {() => void} what stops it
   */
  play(from, speed, show) {
    let [at, time, then] = [from, Math.max(this.times[from], this.times[from + 1] - 200), performance.now()];
    const timer = setInterval(() => {
      const [was, now] = [at, performance.now()];
      // A tab that was asleep goes on from where it was.
      time += Math.min(now - then, 1100) * speed();
      then = now;
      while (at < this.end && this.times[at + 1] <= time) at += 1;
      if (at === this.end) clearInterval(timer);
      if (at !== was || at === this.end) show(at, (this.times[at + 1] - time) / speed());
    }, 20);
    return () => clearInterval(timer);
  }
}
