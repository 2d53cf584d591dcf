// One view of a match as frames, each with its caption and scores.
/* exported Timeline */
"use strict";

/**
 * @typedef {object} FramePlace
 * @property {number} tick 0 before the first
 * @property {number} first the first turn of that tick
 * @property {number} turn its last
 * @property {number} part which of that tick's scenes it is, from 1; 0 is the position before a
 *   fault
 * @property {FilmRemark[]} remarks on its turns, as far as the viewer may know them
 * @property {FilmChange} change
 */

/** @typedef {FramePlace & SceneSummary} Frame */

/**
 * @typedef {{scene: FilmScene, text: string}} DecodedScene A scene, and its text if it can be
 *   edited.
 */

class Timeline {
  /** A whole scene is kept only once in this many frames, because scenes can be large. */
  static KEYFRAME_INTERVAL = 32;

  /**
   * @param {Film} film
   * @param {number | null} viewer
   */
  constructor(film, viewer) {
    this.film = film;
    this.viewer = viewer;
    /** @type {Frame[]} */
    this.frames = [];
    /** @type {DecodedScene[]} */
    this.keyframes = [];
    /** @type {DecodedScene} */
    this.last = { scene: {}, text: "" };
    /** The seats that have made a fault so far. @type {Set<number>} */
    this.faulty = new Set();
    /** The frame at which each seat is known to forfeit. @type {Map<number, number>} */
    this.forfeits = new Map();
    for (const [tick, lastTurn] of film.ticks.entries()) {
      const firstTurn = tick === 0 ? 0 : film.ticks[tick - 1] + 1;
      this.addTick(tick, firstTurn, lastTurn);
    }
    this.end = this.frames.length - 1;
    const ending = this.frames[this.end];
    ending.notable = true;
    if (film.about.closing) ending.caption = Timeline.join(ending.caption, film.about.closing);
    this.pace = new Pace(this.frames, film.unit);
  }

  /**
   * Two captions as one. Not every game ends its captions with a full stop.
   * @param {string} first
   * @param {string} second
   */
  static join(first, second) {
    return `${first}${/[^.!?]$/.test(first) ? "." : ""} ${second}`.trim();
  }

  /**
   * @param {DecodedScene} decoded
   * @param {FilmChange} change
   * @returns {DecodedScene}
   */
  static apply({ scene, text }, change) {
    if (!Array.isArray(change)) return { scene: { ...scene, ...change }, text };
    if (typeof change[0] === "object") return { scene: change[0], text: "" };
    let edited = "";
    let from = 0;
    for (let at = 0; at < change.length; at += 3) {
      const keep = Number(change[at]);
      const drop = Number(change[at + 1]);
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
    const remarks = turns
      .flatMap((number) => film.remarks.get(number) ?? [])
      .filter((remark) => this.mayKnow(remark));
    const faults = remarks.filter((remark) => remark.fault);
    for (const fault of faults) {
      const still = {
        ...this.frames[this.frames.length - 1],
        change: {},
        caption: `What ${names[film.seatOf(fault)]} was given.`,
        notable: false,
        logged: false,
        weight: 0,
      };
      this.add(
        { ...still, tick, first: fault.turn, turn: fault.turn, part: 0, remarks: [fault] },
        this.last,
      );
    }
    const step = film.steps[turn];
    const changes = step[viewer === null ? 0 : viewer + 1] || step[0] || [];
    for (const [index, change] of changes.entries()) {
      const before = tick || index ? this.last.scene : null;
      const decoded = Timeline.apply(this.last, change);
      const reading = Painters.read(game, decoded.scene, { names, viewer, before });
      const isUnchanged = Object.keys(change).length === 0;
      if (isUnchanged) Object.assign(reading, { weight: 0, notable: false, logged: false });
      const frame = { tick, first, turn, part: index + 1, remarks, change, ...reading };
      if (index === 0) {
        for (const fault of faults) this.announce(frame, fault);
      }
      this.add(frame, decoded);
    }
  }

  /**
   * Adds a fault to the caption. The log shows only each seat's first fault and its forfeit.
   * @param {Frame} frame
   * @param {FilmRemark} fault
   */
  announce(frame, fault) {
    const seat = this.film.seatOf(fault);
    const name = this.film.about.names[seat];
    let words = `${name} has a fault.`;
    if (fault.forfeits) words = `${name} forfeits, ${fault.forfeits}.`;
    else if (fault.fallback) words = `A fallback is played for ${name}.`;
    frame.caption = `${words} ${frame.caption}`;
    if (fault.forfeits || !this.faulty.has(seat)) {
      Object.assign(frame, { notable: true, weight: frame.weight + 2 });
    }
    this.faulty.add(seat);
    if (fault.forfeits) this.forfeits.set(seat, this.frames.length);
  }

  /**
   * The seats that this view knows to have forfeited by a frame. The result tells everyone.
   * @param {number} index
   */
  forfeitedBy(index) {
    const { forfeited } = this.film.about;
    return [...forfeited.keys()].filter(
      (seat) => forfeited[seat] && index >= (this.forfeits.get(seat) ?? this.end),
    );
  }

  /**
   * @param {Frame} frame
   * @param {DecodedScene} decoded
   */
  add(frame, decoded) {
    if (this.frames.length % Timeline.KEYFRAME_INTERVAL === 0) this.keyframes.push(decoded);
    this.frames.push(frame);
    this.last = decoded;
  }

  /**
   * The scene of a frame, and whose view it is. The position before a fault is seen as its bot saw
   * it.
   * @param {number} index
   * @returns {{scene: FilmScene, viewer: number | null}}
   */
  picture(index) {
    const frame = this.frames[index];
    const given = frame.part === 0 && frame.remarks[0].scene;
    if (given) return { scene: JSON.parse(given), viewer: this.film.seatOf(frame) };
    if (frame.part === 0 && this.viewer === null) {
      const own = this.film.timeline(this.film.seatOf(frame));
      return own.picture(own.indexOf(frame.turn, 0));
    }
    const since = this.frames.slice(index - (index % Timeline.KEYFRAME_INTERVAL) + 1, index + 1);
    const decoded = since.reduce(
      (previous, { change }) => Timeline.apply(previous, change),
      this.keyframes[Math.floor(index / Timeline.KEYFRAME_INTERVAL)],
    );
    return { scene: decoded.scene, viewer: this.viewer };
  }

  /**
   * The frame of a turn's scene, or the nearest that this view has.
   * @param {number} turn
   */
  indexOf(turn, part = 1) {
    const given =
      part === 0 ? this.frames.findIndex((frame) => frame.part === 0 && frame.turn === turn) : -1;
    const fits = (/** @type {Frame} */ frame) => {
      const isNotLater = frame.turn < turn || (frame.first <= turn && frame.part <= part);
      return frame.part > 0 && isNotLater;
    };
    return given < 0 ? Math.max(0, this.frames.findLastIndex(fits)) : given;
  }

  /** @type {Pace["play"]} */
  play(from, speed, show) {
    return this.pace.play(from, speed, show);
  }
}
