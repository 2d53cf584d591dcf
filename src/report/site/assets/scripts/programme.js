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

/** @typedef {{name: string, rounds: number[]}} FinalsColumn */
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
    /** Each bot's series, with their rounds. @type {Map<string, {round: number, series: FinalsSeries}[]>} */
    this.paths = new Map();
    for (const [round, { series: all }] of finals.rounds.entries()) {
      for (const series of all) {
        for (const name of series.names) this.paths.set(name, [...(this.paths.get(name) ?? []), { round, series }]);
      }
    }
    // A grand final's reset is listed even if it never comes.
    const needed = finals.rounds.filter(({ series }) => !finals.complete || series.length > 0);
    /** Whether the steps reach the end of the final. */
    this.complete = needed.length > 0 && needed.every((_, round) => this.addRound(round));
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
    const own = (this.paths.get(name) ?? []).filter((it) => it.round < round).map((it) => it.series);
    // Larger tables are dealt from the results of the whole round before.
    const feeders = this.finals.tree ? own : (this.finals.rounds[round - 1]?.series ?? []);
    return feeders.every((series) => this.isDecided(series, step));
  }

  /**
   * What is on screen during a round: the rounds near it on its side of the bracket.
   * @param {number} now
   * @returns {FinalsColumn[]}
   */
  layout(now) {
    const { rounds } = this.finals;
    const on = (/** @type {string} */ side) => [...rounds.keys()].filter((round) => rounds[round].side === side);
    const alone = (/** @type {number} */ round) => ({ name: rounds[round].name, rounds: [round] });
    const own = on(rounds[now]?.side);
    if (rounds[now]?.side === "finals") {
      const feeders = ["winners", "losers"].flatMap((side) => on(side).slice(-1));
      const name = feeders.map((round) => rounds[round].name).join(" and ");
      // A column for the reset would tell who wins the grand final.
      return [{ name, rounds: feeders }, ...own.filter((round) => round <= now).map(alone)];
    }
    const first = Math.max(0, Math.min(own.indexOf(now), own.length - Programme.MOST_COLUMNS));
    return own.slice(first, first + Programme.MOST_COLUMNS).map(alone);
  }

  /**
   * The bracket's columns as they stand before a step.
   * @param {number} step
   */
  columns(step) {
    const layout = this.layout(this.steps[Math.min(step, this.steps.length - 1)]?.round ?? 0);
    const heights = layout.map(({ rounds }) => rounds.flatMap((round) => this.finals.rounds[round].slots).length);
    return layout.map(({ name, rounds }, at) => {
      const slots = rounds.flatMap((round) => this.slots(round, step));
      return Page.make("section", heights[at] === heights[at + 1] ? "straight" : "", Page.make("h3", "", name), ...slots);
    });
  }

  /**
   * @param {number} round
   * @param {number} step
   */
  slots(round, step) {
    const { slots, series: all } = this.finals.rounds[round];
    const waiting = all.filter((series) => !series.third_place);
    const filled = (/** @type {string} */ kind, /** @type {FinalsSeries | undefined} */ series) =>
      Page.make("div", kind, this.card(series, round, step));
    return [
      ...slots.map((used) => (used ? filled("slot", waiting.shift()) : Page.make("div", "slot gap"))),
      ...all.filter((series) => series.third_place).map((series) => filled("third", series)),
    ];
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
