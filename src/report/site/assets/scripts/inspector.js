// The panel beside a replay that shows one turn from the bot's point of view.
/* exported Inspector */
"use strict";

const Inspector = {
  /**
   * @param {Timeline} timeline
   * @param {Frame} frame
   * @param {boolean} playing
   */
  show(timeline, { first, turn, part, remarks }, playing) {
    const { film, viewer } = timeline;
    const { turns, allowed, limit } = film.about;
    // A spectator sees this panel only when paused at a fault.
    Page.find("inspector").hidden = viewer === null && (part > 0 || playing);
    /** @type {(ms: number) => string} */
    const time = (ms) =>
      ms < 1000 ? `${ms.toFixed(ms < 10 ? 2 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
    const movers = turns.slice(Math.max(0, first - 1), turn).flatMap(([seat, ms], at) => {
      const turnLimit = allowed.length ? time(allowed[first - 1 + at]) : limit;
      const took = Page.make("span", "result", `${time(ms)} of ${turnLimit}`);
      return timeline.mayKnow({ turn: first + at })
        ? Page.make("span", "mover", film.label(seat), took)
        : [];
    });
    Page.find("mover").replaceChildren(
      ...(movers.length ? movers : ["It was not this seat's turn."]),
    );
    const shown = Page.find("inspector").hidden ? [] : remarks;
    Page.find("remark").replaceChildren(
      ...shown.flatMap((remark) => Inspector.describe(remark, part === 0)),
    );
  },

  /**
   * @param {FilmRemark} remark
   * @param {boolean} before Whether the picture is of the position that the bot was given.
   */
  describe({ turn, fault, cause, stdout, stderr, withheld, state, fallback }, before) {
    const heading = Page.make("strong", "", fault ? `Fault (${fault}): ` : "Note: ");
    /** @type {HTMLElement[]} */
    const parts = cause
      ? [Page.make("p", fault ? "notice bad" : "notice", heading, `${cause}.`)]
      : [];
    /**
     * @type {(title: string, text: string | undefined | false, otherwise?: string | false) => void}
     */
    const add = (title, text, otherwise) => {
      const body = text
        ? Page.make("pre", "printed", text)
        : otherwise && Page.make("p", "fine", otherwise);
      if (body) parts.push(Page.make("h3", "", title), body);
    };
    const nothing = withheld
      ? "Left out: the organiser can add it with --with-output."
      : "Nothing.";
    add("What it printed", stdout, Boolean(fault) && nothing);
    add("Its stderr", stderr);
    add("The fallback, played in its place", fallback);
    add(
      "Its state.json",
      before && state,
      before && `Left out: botbout show RECORD --turn ${turn} --state prints it.`,
    );
    return parts;
  },
};
