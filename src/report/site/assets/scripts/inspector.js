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
  describe({ turn, fault, cause, stdout, stderr, stack, withheld, sent, fallback }, before) {
    const heading = Page.make("strong", "", fault ? `Fault (${fault}): ` : "Note: ");
    /** @type {HTMLElement[]} */
    const parts = cause
      ? [Page.make("p", fault ? "notice bad" : "notice", heading, `${cause}.`)]
      : [];
    /** @type {(title: string, text: string | undefined, otherwise?: string | false) => void} */
    const add = (title, text, otherwise) => {
      const body = text
        ? Page.make("pre", "printed", text)
        : otherwise && Page.make("p", "fine", otherwise);
      if (body) parts.push(Page.make("h3", "", title), body);
    };
    const nothing = withheld
      ? "Left out: the organiser can add it with --with-output."
      : "Nothing.";
    add("Where it was, innermost call first", stack);
    add("What it printed", stdout, Boolean(fault) && nothing);
    add("Its stderr", stderr);
    add("The fallback, played in its place", fallback);
    if (before && sent) parts.push(...Inspector.describeInput(turn, sent));
    return parts;
  },

  /**
   * @param {number} turn
   * @param {FilmInput} sent
   * @returns {HTMLElement[]}
   */
  describeInput(turn, { channel, text }) {
    const isFile = channel.kind === "file";
    const title = Page.make("h3", "", isFile ? "Its state.json" : "Sent to its stdin in this turn");
    if (text === null) {
      const command = `botbout show RECORD --turn ${turn} ${isFile ? "--state" : "--input"}`;
      return [title, Page.make("p", "fine", `Left out: ${command} prints it.`)];
    }
    if (text === "") return [title, Page.make("p", "fine", "Nothing.")];

    const shown = Page.make("pre", "printed sent", JsonLayout.format(text));
    // It scrolls, so the keyboard must reach it.
    shown.tabIndex = 0;
    const button = Page.make("button", "", "Copy");
    button.title = "Copy the exact text, without the indentation that is added here";
    button.onclick = () => {
      button.textContent = Inspector.copy(shown, text) ? "Copied" : "Could not copy";
    };
    const parts = [Page.make("div", "copyable", title, button), shown];
    if (isFile) {
      const variables = `BOTBOUT_SEED=${channel.seed} BOTBOUT_TIME_MS=${channel.time_ms}`;
      parts.push(Page.make("p", "fine", "Its environment had ", Page.make("code", "", variables)));
    }
    return parts;
  },

  /**
   * Copies `text` in place of an element's content, and returns whether that worked. A page that
   * is served over plain HTTP to another machine has no `navigator.clipboard`.
   * @param {HTMLElement} element
   * @param {string} text
   */
  copy(element, text) {
    const substitute = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    getSelection()?.selectAllChildren(element);
    document.addEventListener("copy", substitute);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", substitute);
    getSelection()?.removeAllRanges();
    return isCopied;
  },
};
