// Decides what the presenter shows. That depends only on the finals as they stand and on what the
// audience has seen, so rulings, reloads and outages need no handling of their own.
/* exported FinalsShow */
"use strict";

/**
 * @typedef {object} FinalsMatch
 * @property {string} id
 * @property {boolean} pending
 * @property {boolean} replay
 * @property {string} outcome
 * @property {string | null} winner
 * @property {string | null} ruling
 * @property {number | null} repeated_by
 * @property {string[]} points
 */

/**
 * @typedef {object} FinalsSeries
 * @property {string} id
 * @property {number} attempt
 * @property {string[]} names
 * @property {number[]} seeds
 * @property {boolean} third_place
 * @property {number | null} flagged_by
 * @property {number | null} redrawn_by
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
 * @property {string} run
 * @property {string} description
 * @property {boolean} tree
 * @property {FinalsRound[]} rounds
 * @property {{champion: string | null, disqualifications: number[]} | null} ending
 * @property {{words: string, matches: string[]}[]} rulings
 */

/**
 * A series' introduction, or one of its matches.
 * @typedef {object} FinalsStep
 * @property {string} key It names the attempt, so whatever is played or drawn again is a new step.
 * @property {number} round The index of its round.
 * @property {FinalsSeries} series
 * @property {number} number The number of its match, or 0 for the introduction.
 * @property {FinalsMatch} [match]
 */

/**
 * @typedef {object} SeriesSoFar What the audience may know of a series.
 * @property {string[]} names The bots that it knows to be in the series.
 * @property {FinalsMatch[]} matches Its matches up to the first that has not been seen.
 * @property {boolean} isDrawn Whether all its bots are known.
 * @property {boolean} isOver Whether all its matches are known too.
 */

/** @typedef {"introduction" | "unplayed" | "replay" | "result" | "undrawn" | "end"} ShowPhase */

/** One moment of the show. It never changes: each method returns another moment. */
class FinalsShow {
  /**
   * @param {Finals} finals
   * @param {Audience} audience
   */
  constructor(finals, audience) {
    this.finals = finals;
    this.audience = audience;
    this.steps = finals.rounds.flatMap(FinalsShow.stepsOfRound);
    /** The step on screen, unless the audience has seen them all. */
    this.step = this.watchedStep() ?? this.steps.find((step) => !this.isSeen(step));
    this.phase = this.findPhase();

    // The audience is now watching this step.
    const watched = this.step?.match && !this.step.match.pending ? this.step.key : null;
    this.audience = audience.with({ watching: watched });
    if (watched && this.phase === "result") this.audience = this.audience.seeing(watched);
    this.known = this.findKnown();
  }

  /**
   * A round's steps. The third-place series comes before the final, and a bye has none.
   * @param {FinalsRound} drawn
   * @param {number} round
   * @returns {FinalsStep[]}
   */
  static stepsOfRound(drawn, round) {
    const contested = drawn.series.filter((series) => series.names.length > 1);
    contested.sort((a, b) => Number(b.third_place) - Number(a.third_place));
    return contested.flatMap((series) => [
      { key: `${series.id}-a${series.attempt}`, round, series, number: 0 },
      ...series.matches.map((match, index) => ({
        // If the ruling on an unplayed match is revoked, the audience has still to see it played.
        key: match.replay || match.pending ? match.id : `${match.id}-ruled`,
        round,
        series,
        number: index + 1,
        match,
      })),
    ]);
  }

  /** @param {FinalsStep} step */
  isSeen(step) {
    return this.audience.seen.has(step.key) && !step.match?.pending;
  }

  /** The match that the audience is watching. Only a change to its own series interrupts it. */
  watchedStep() {
    const watched = this.steps.find((step) => step.key === this.audience.watching);
    if (!watched?.match || watched.match.pending) return undefined;
    const earlier = this.steps.filter(
      (step) => step.series === watched.series && step.number < watched.number,
    );
    return earlier.every((step) => this.isSeen(step)) ? watched : undefined;
  }

  /** @returns {ShowPhase} */
  findPhase() {
    const { step } = this;
    if (!step) return this.finals.ending ? "end" : "undrawn";
    if (!step.match) return "introduction";
    if (step.match.pending) return "unplayed";
    return step.match.replay && !this.isSeen(step) ? "replay" : "result";
  }

  findKnown() {
    /** @type {Map<FinalsSeries, SeriesSoFar>} */
    const known = new Map();
    /** The bots whose next series would give away a result. @type {Set<string>} */
    const hidden = new Set();
    const unseen = this.steps.filter((step) => step.match && !this.isSeen(step));
    for (const round of this.finals.rounds) {
      // With more than two seats, series are drawn from the results of the whole previous round.
      const isRoundHidden = !this.finals.tree && hidden.size > 0;
      for (const series of round.series) {
        const names = isRoundHidden ? [] : series.names.filter((name) => !hidden.has(name));
        const next = unseen.find((step) => step.series === series);
        const matches = next ? series.matches.slice(0, next.number - 1) : series.matches;
        const isDrawn = names.length === series.names.length;
        const isOver = isDrawn && !next;
        known.set(series, { names, matches, isDrawn, isOver });
        if (isOver) continue;
        for (const name of series.names) hidden.add(name);
      }
    }
    return known;
  }

  /** @param {FinalsSeries} series */
  soFar(series) {
    return /** @type {SeriesSoFar} */ (this.known.get(series));
  }

  /** The index of the round on screen, or else of the last that was shown. */
  round() {
    return (this.step ?? this.steps.at(-1))?.round ?? 0;
  }

  /** Whether a ruling has added a step before one that the audience has already reached. */
  hasToGoBack() {
    const firstUnseen = this.steps.findIndex((step) => !this.isSeen(step));
    const lastReached = this.steps.findLastIndex((step) => step === this.step || this.isSeen(step));
    return firstUnseen >= 0 && firstUnseen < lastReached;
  }

  /**
   * Whether another moment has the same step on screen, in the same phase.
   * @param {FinalsShow} other
   */
  isAt(other) {
    return this.step?.key === other.step?.key && this.phase === other.phase;
  }

  /** The next moment, or this one if the show has to wait. */
  next() {
    const { finals, audience, step, phase } = this;
    if (!step || phase === "unplayed") return this;
    if (phase === "result") return new FinalsShow(finals, audience.with({ watching: null }));
    return new FinalsShow(finals, audience.seeing(step.key));
  }

  /** The previous moment. Whatever the show goes back over is hidden again. */
  previous() {
    const { finals, step } = this;
    const audience = step ? this.audience.forgetting(step.key) : this.audience;
    if (this.phase === "result" && step?.match?.replay) return new FinalsShow(finals, audience);

    const earlier = this.steps[(step ? this.steps.indexOf(step) : this.steps.length) - 1];
    if (!earlier) return this;
    const before = earlier.match ? audience : audience.forgetting(earlier.key);
    return new FinalsShow(finals, before.with({ watching: earlier.key }));
  }
}
