// The order in which the finals are shown, and what the audience may know at each place in it.
/* exported Programme */
"use strict";

/**
 * @typedef {object} FinalsMatch
 * @property {string} id
 * @property {boolean} pending
 * @property {boolean} replay
 * @property {string} outcome
 * @property {string | null} winner
 * @property {string | null} ruling
 * @property {string[]} points
 */

/**
 * @typedef {object} FinalsSeries
 * @property {string[]} names
 * @property {number[]} seeds
 * @property {boolean} third_place
 * @property {boolean} flagged
 * @property {number[]} winners
 * @property {string | null} on_seed
 * @property {FinalsMatch[]} matches
 */

/**
 * @typedef {object} FinalsRound
 * @property {string} name
 * @property {"whole" | "winners" | "losers" | "finals"} side
 * @property {boolean[]} slots
 * @property {FinalsSeries[]} series
 */

/**
 * @typedef {object} Finals As pages/finals.rs writes it.
 * @property {string} description
 * @property {boolean} tree
 * @property {boolean} complete
 * @property {FinalsRound[]} rounds
 */

/**
 * A round, a series of it in the order of showing, and a match of that, all from 1. Match 0 is the series' billing.
 * Rulings add and remove steps, but a place goes on meaning the same.
 * @typedef {[round: number, series: number, match: number]} Place
 */

/** @typedef {{place: Place, series?: FinalsSeries, match?: FinalsMatch}} FinalsStep With no series, it is a wait or the end. */

class Programme {
  /** @param {Finals} finals */
  constructor(finals) {
    this.finals = finals;
    /** @type {FinalsStep[]} */
    this.steps = [];
    /** The place of each series' billing. @type {Map<FinalsSeries, Place>} */
    this.billings = new Map();
    /** Each bot's series, with the indexes of their rounds. @type {Map<string, {round: number, series: FinalsSeries}[]>} */
    this.paths = new Map();
    for (const [round, { series: all }] of finals.rounds.entries()) {
      for (const series of all) {
        for (const name of series.names) this.paths.set(name, [...(this.paths.get(name) ?? []), { round, series }]);
      }
      const contested = all.filter((series) => series.names.length > 1);
      contested.sort((a, b) => Number(b.third_place) - Number(a.third_place));
      for (const [at, series] of contested.entries()) {
        this.billings.set(series, [round + 1, at + 1, 0]);
        for (const [number, match] of [undefined, ...series.matches].entries()) {
          this.steps.push({ place: [round + 1, at + 1, number], series, match });
        }
      }
    }
    /** The series that names the champion, once all is played. */
    this.final = finals.complete ? this.steps.at(-1)?.series : undefined;
    // The last step is where the next round will begin, or else the end.
    const drawn = finals.rounds.filter(({ series }) => series.length > 0).length;
    this.steps.push({ place: [drawn + 1, 1, 0] });
  }

  /**
   * Negative if the first comes before the second.
   * @param {Place} a
   * @param {Place} b
   */
  static compare(a, b) {
    return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
  }

  /**
   * The step at a place. If there is none, it is the last before it, which gives nothing away.
   * @param {Place} place
   */
  at(place) {
    return this.steps.findLast((step) => Programme.compare(step.place, place) <= 0) ?? this.steps[0];
  }

  /**
   * The step that follows a place, unless that would pass over a match which is yet to be played.
   * @param {Place} place
   */
  after(place) {
    const now = this.at(place);
    const next = this.steps[this.steps.indexOf(now) + 1];
    return now.match?.pending || (next?.series !== now.series && !now.series?.winners.length) ? undefined : next;
  }

  /** @param {Place} place */
  before(place) {
    return this.steps.findLast((step) => Programme.compare(step.place, place) < 0);
  }

  /**
   * The matches of a series that were shown before a place.
   * @param {FinalsSeries} series
   * @param {Place} place
   */
  shown(series, place) {
    const [round, nth] = this.billings.get(series) ?? [0, 0];
    return series.matches.filter((_, at) => Programme.compare([round, nth, at + 1], place) < 0);
  }

  /**
   * @param {FinalsSeries} series
   * @param {Place} place
   */
  isOver(series, place) {
    return this.shown(series, place).length === series.matches.length;
  }

  /**
   * Whether the audience knows that a bot plays in a round.
   * @param {string} name
   * @param {number} round
   * @param {Place} place
   */
  isKnown(name, round, place) {
    const own = (this.paths.get(name) ?? []).filter((it) => it.round < round).map((it) => it.series);
    // Larger tables are dealt from the results of the whole round before.
    const feeders = this.finals.tree ? own : (this.finals.rounds[round - 1]?.series ?? []);
    return feeders.every((series) => this.isOver(series, place));
  }

  /**
   * The rulings on the matches that were shown before a place.
   * @param {Place} place
   */
  rulings(place) {
    return [...this.billings.keys()].flatMap((series) => this.shown(series, place).flatMap((it) => it.ruling ?? []));
  }
}
