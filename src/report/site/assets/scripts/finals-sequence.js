// The order in which the finals are shown, and what the audience may know at each place in it.
/* exported FinalsSequence */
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
 * A round, a series in presentation order, and a match, all numbered from 1. Match 0 is the
 * series' introduction. Rulings add and remove steps, but never change what a place refers to.
 * @typedef {[round: number, series: number, match: number]} FinalsPlace
 */

/**
 * A step without a series is a wait for the next round, or the end.
 * @typedef {{place: FinalsPlace, series?: FinalsSeries, match?: FinalsMatch}} FinalsStep
 */

class FinalsSequence {
  /** @param {Finals} finals */
  constructor(finals) {
    this.finals = finals;
    /** @type {FinalsStep[]} */
    this.steps = [];
    /** The place of each series' introduction. @type {Map<FinalsSeries, FinalsPlace>} */
    this.introductions = new Map();
    /**
     * Each bot's series, with the indexes of their rounds.
     * @type {Map<string, {round: number, series: FinalsSeries}[]>}
     */
    this.paths = new Map();
    for (const [round, { series: all }] of finals.rounds.entries()) {
      for (const series of all) {
        for (const name of series.names) {
          const earlier = this.paths.get(name) ?? [];
          this.paths.set(name, [...earlier, { round, series }]);
        }
      }
      const contested = all.filter((series) => series.names.length > 1);
      contested.sort((a, b) => Number(b.third_place) - Number(a.third_place));
      for (const [at, series] of contested.entries()) {
        this.introductions.set(series, [round + 1, at + 1, 0]);
        for (const [number, match] of [undefined, ...series.matches].entries()) {
          this.steps.push({ place: [round + 1, at + 1, number], series, match });
        }
      }
    }
    /** The series that decides the champion, once every match is played. */
    this.final = finals.complete ? this.steps.at(-1)?.series : undefined;
    // The last step is where the next round will begin, or else the end.
    const drawn = finals.rounds.filter(({ series }) => series.length > 0).length;
    this.steps.push({ place: [drawn + 1, 1, 0] });
  }

  /**
   * Negative if the first comes before the second.
   * @param {FinalsPlace} a
   * @param {FinalsPlace} b
   */
  static compare(a, b) {
    return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
  }

  /**
   * The step at a place. If there is none, the previous step, which reveals nothing.
   * @param {FinalsPlace} place
   */
  at(place) {
    return (
      this.steps.findLast((step) => FinalsSequence.compare(step.place, place) <= 0) ?? this.steps[0]
    );
  }

  /**
   * The step that follows a place, unless that would skip a match that has not been played.
   * @param {FinalsPlace} place
   */
  after(place) {
    const now = this.at(place);
    const next = this.steps[this.steps.indexOf(now) + 1];
    const leavesUndecidedSeries = next?.series !== now.series && !now.series?.winners.length;
    return now.match?.pending || leavesUndecidedSeries ? undefined : next;
  }

  /** @param {FinalsPlace} place */
  before(place) {
    return this.steps.findLast((step) => FinalsSequence.compare(step.place, place) < 0);
  }

  /**
   * The matches of a series that were shown before a place.
   * @param {FinalsSeries} series
   * @param {FinalsPlace} place
   */
  shown(series, place) {
    const [round, nth] = this.introductions.get(series) ?? [0, 0];
    return series.matches.filter(
      (_, at) => FinalsSequence.compare([round, nth, at + 1], place) < 0,
    );
  }

  /**
   * @param {FinalsSeries} series
   * @param {FinalsPlace} place
   */
  isOver(series, place) {
    return this.shown(series, place).length === series.matches.length;
  }

  /**
   * Whether the audience knows that a bot plays in a round.
   * @param {string} name
   * @param {number} round
   * @param {FinalsPlace} place
   */
  isKnown(name, round, place) {
    const own = (this.paths.get(name) ?? [])
      .filter((past) => past.round < round)
      .map((past) => past.series);
    // With more than two seats, series are drawn from the results of the whole previous round.
    const feeders = this.finals.tree ? own : (this.finals.rounds[round - 1]?.series ?? []);
    return feeders.every((series) => this.isOver(series, place));
  }

  /**
   * The rulings on the matches that were shown before a place.
   * @param {FinalsPlace} place
   */
  rulings(place) {
    return [...this.introductions.keys()].flatMap((series) =>
      this.shown(series, place).flatMap((match) => match.ruling ?? []),
    );
  }
}
