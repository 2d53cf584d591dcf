// The order in which the finals are shown, and what the audience may know at each step of it.
/* exported Programme */
"use strict";

/** @typedef {{id: string, replay: boolean, outcome: string, points: string[]}} FinalsMatch */

/**
 * @typedef {object} FinalsSeries
 * @property {string[]} names
 * @property {number[]} seeds
 * @property {boolean} third_place
 * @property {boolean} flagged
 * @property {number[]} winners
 * @property {FinalsMatch[]} matches
 */

/** @typedef {{name: string, tables: number, series: FinalsSeries[]}} FinalsRound */
/** @typedef {{description: string, tree: boolean, rounds: FinalsRound[]}} Finals As pages/finals.rs writes it. */
/** @typedef {{round: number, series: FinalsSeries, match: number | null}} FinalsStep With no match, it is a billing. */

class Programme {
  static MOST_COLUMNS = 4;

  /** @param {Finals} finals */
  constructor(finals) {
    this.finals = finals;
    /** @type {FinalsStep[]} */
    this.steps = [];
    /** The step of each series' billing. @type {Map<FinalsSeries, number>} */
    this.billings = new Map();
    /** Whether the steps reach the end of the final. */
    this.complete = finals.rounds.length > 0 && finals.rounds.every((_, round) => this.addRound(round));
  }

  /**
   * Adds a round's steps up to the first match that is yet to be played, and says whether that was all of them.
   * @param {number} round
   */
  addRound(round) {
    const drawn = this.finals.rounds[round].series;
    const contested = drawn.filter((series) => series.names.length > 1);
    contested.sort((a, b) => Number(b.third_place) - Number(a.third_place));
    const add = (/** @type {FinalsSeries} */ series) => {
      this.billings.set(series, this.steps.length);
      this.steps.push(...[null, ...series.matches.keys()].map((match) => ({ round, series, match })));
      return series.winners.length > 0;
    };
    return drawn.length > 0 && contested.every(add);
  }

  /**
   * How many of a series' matches were shown before a step.
   * @param {FinalsSeries} series
   * @param {number} step
   */
  shown(series, step) {
    return Math.max(0, Math.min(series.matches.length, step - 1 - (this.billings.get(series) ?? Infinity)));
  }

  /**
   * @param {FinalsSeries} series
   * @param {number} step
   */
  isDecided(series, step) {
    return series.winners.length > 0 && this.shown(series, step) === series.matches.length;
  }

  /**
   * Whether the audience knows that a bot plays in a round.
   * @param {string} name
   * @param {number} round
   * @param {number} step
   */
  isKnown(name, round, step) {
    const before = this.finals.rounds[round - 1]?.series ?? [];
    // Larger tables are dealt from the results of the whole round before.
    const feeders = this.finals.tree ? before.filter((series) => series.names.includes(name)) : before;
    return feeders.every((series) => this.isDecided(series, step));
  }

  /**
   * The bracket's columns as they stand before a step.
   * @param {number} step
   */
  columns(step) {
    const { rounds } = this.finals;
    const now = this.steps[Math.min(step, this.steps.length - 1)]?.round ?? 0;
    const first = Math.max(0, Math.min(now, rounds.length - Programme.MOST_COLUMNS));
    return rounds.slice(first, first + Programme.MOST_COLUMNS).map(({ name, tables, series }, offset) => {
      const column = Page.make("section", "", Page.make("h3", "", name));
      for (let table = 0; table < Math.max(tables, series.length); table += 1) {
        const card = this.card(series[table], first + offset, step);
        column.append(Page.make("div", series[table]?.third_place ? "third" : "slot", card));
      }
      return column;
    });
  }

  /**
   * @param {FinalsSeries | undefined} series
   * @param {number} round
   * @param {number} step
   */
  card(series, round, step) {
    // The known come first: a gap above one would tell that a higher seed is to join it.
    const known = [...(series?.names.keys() ?? [])].filter((at) => this.isKnown(series?.names[at] ?? "", round, step));
    if (!series || known.length === 0) {
      return Page.make("div", "series undrawn", series?.third_place ? "Third place" : "To be decided");
    }
    const points = series.matches[this.shown(series, step) - 1]?.points ?? [];
    const card = Page.make("div", this.steps[step]?.series === series ? "series current" : "series");
    for (const at of known) {
      const won = this.isDecided(series, step) && series.winners.includes(at);
      const name = Page.make("span", "name", series.names[at]);
      const parts = [Page.make("small", "", String(series.seeds[at] ?? "")), name, won ? Page.make("i", "", "✓") : ""];
      card.append(Page.make("div", won ? "entrant won" : "entrant", ...parts, Page.make("b", "", points[at] ?? "")));
    }
    if (known.length < series.names.length) card.append(Page.make("div", "entrant fine", "To be decided"));
    const notes = { bye: series.names.length === 1, "third place": series.third_place, "⚑ flagged": series.flagged };
    const tags = Object.entries(notes).flatMap(([note, applies]) => (applies ? [Page.make("span", "tag", note)] : []));
    if (tags.length) card.append(Page.make("div", "foot", ...tags));
    return card;
  }
}
