// The presenter's notices: new rulings, and those that explain the step on screen.
/* exported RulingNotices */
"use strict";

const RulingNotices = {
  /** More would leave no room for the match. */
  MOST: 4,

  /**
   * The notices of a moment of the show, in the order of their rulings.
   * @param {FinalsShow} show
   */
  of(show) {
    const explained = RulingNotices.explanations(show);
    const all = show.finals.rulings.map((_, index) => index + 1);
    const due = all.filter((number) => number > show.audience.told || explained.has(number));
    const notices = due.slice(-RulingNotices.MOST).map((number) => {
      const { words, matches } = show.finals.rulings[number - 1];
      const isSafe = matches.every((id) => RulingNotices.mayName(show, id));
      const ruling = isSafe ? words : `Ruling ${number} is on a match that is still to be shown.`;
      return [ruling, explained.get(number) ?? ""].join(" ").trim();
    });
    if (due.length > notices.length) {
      notices.unshift(`These are the latest of ${due.length} rulings.`);
    }
    return notices;
  },

  /**
   * The rulings that explain the step on screen, each with a sentence on what it means here.
   * @param {FinalsShow} show
   */
  explanations(show) {
    const { step, phase, finals, audience } = show;
    /** @type {Map<number, string>} */
    const explained = new Map();
    if (!step) {
      for (const number of finals.ending?.disqualifications ?? []) explained.set(number, "");
      return explained;
    }

    const { flagged_by: flaggedBy, redrawn_by: redrawnBy } = step.series;
    const isIntroduction = phase === "introduction";
    if (redrawnBy && isIntroduction) {
      explained.set(redrawnBy, "This series comes from the new draw.");
    }
    // Until the audience has seen an earlier series again, a flag would give away how it ended.
    const mayShowFlag = show.soFar(step.series).isDrawn;
    if (flaggedBy && mayShowFlag && (isIntroduction || flaggedBy > audience.told)) {
      explained.set(flaggedBy, "It changes who would play this series, but the series stands.");
    }
    // The result's banner states the ruling itself.
    if (step.match?.repeated_by && phase !== "result") {
      explained.set(step.match.repeated_by, "This match is played again.");
    }
    return explained;
  },

  /**
   * Whether naming a match, its bots and its winner would give nothing away.
   * @param {FinalsShow} show
   * @param {string} id
   */
  mayName(show, id) {
    const played = show.steps.find(({ match }) => match?.id === id && !match.pending);
    if (played) return show.isSeen(played);
    if (show.audience.seen.has(id)) return true;
    // This attempt has no result that counts, so only the names of its bots can be a spoiler.
    const introduction = show.steps.find(({ series }) => id.startsWith(`${series.id}-`));
    return introduction !== undefined && show.soFar(introduction.series).isDrawn;
  },
};
