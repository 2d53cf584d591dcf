// Following a run through `botbout serve`, and the search box that has to outlast each update.
/* exported Live */
"use strict";

/** @typedef {{isAnotherRun: boolean, hasRulings: boolean}} News The second is whether there may be new ones. */

const Live = {
  INTERVAL_MS: 1000,
  /** A server that takes longer to say how the run is counts as gone. */
  PATIENCE_MS: 4000,
  /** A run that gives no result for so long may be suspended. */
  QUIET_MS: 120_000,

  /**
   * Calls `update` whenever the run has changed, and again if that fails. It does nothing on a site that `report` wrote.
   * @param {(news: News) => Promise<void>} update
   */
  follow(update) {
    if (document.body.dataset.version === undefined) return;
    const badge = Page.find("live");
    let [shown, heard, since, busy] = [document.body.dataset.version, "", Date.now(), false];
    const catchUp = async (/** @type {string} */ version) => {
      // Its parts are the run, the server, the draws, the records and the rulings.
      const [now, before] = [version, shown].map((it) => it.split("."));
      busy = true;
      try {
        await update({ isAnotherRun: now[0] !== before[0], hasRulings: [1, 2, 4].some((at) => now[at] !== before[at]) });
        shown = version;
      } finally {
        busy = false;
      }
    };
    let behind = false;
    const poll = async () => {
      let state = "Offline";
      try {
        const status = await (await fetch("status.json", { signal: AbortSignal.timeout(Live.PATIENCE_MS) })).json();
        if (status.version !== heard) [heard, since] = [status.version, Date.now()];
        if (heard !== shown && !busy) catchUp(heard).then(() => (behind = false), () => (behind = true));
        const isQuiet = status.state === "Live" && Date.now() - since > Live.QUIET_MS;
        state = behind ? "Out of date" : isQuiet ? "No news" : status.state;
      } catch {
        // The badge says so.
      }
      if (badge.textContent !== state) badge.textContent = badge.dataset.state = state;
      setTimeout(poll, Live.INTERVAL_MS);
    };
    poll();
  },

  /** Brings this page up to date in place, so that focus, scrolling and what was typed all stay. */
  async refreshPage() {
    const get = (/** @type {string} */ url) => fetch(url, { signal: AbortSignal.timeout(Film.PATIENCE_MS) });
    const own = await get(location.pathname);
    const isGone = own.status === 404;
    const response = isGone ? await get("index.html") : own;
    if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const notice = Page.make("p", "notice", "This page is no longer part of the run that is served here.");
    if (isGone) fresh.getElementById("main")?.replaceChildren(notice);
    document.title = fresh.title;
    for (const id of ["brand", "sections", "main"]) {
      const part = fresh.getElementById(id);
      if (part) Live.patch(Page.find(id), part);
    }
    Live.search();
  },

  /**
   * Makes a node like another, keeping those of its descendants that have a counterpart there.
   * @param {ChildNode} old
   * @param {ChildNode} fresh
   */
  patch(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    if (!(old instanceof Element && fresh instanceof Element && old.tagName === fresh.tagName)) {
      return old.replaceWith(fresh);
    }
    // Whether a <details> is open is the reader's choice.
    const gone = old.getAttributeNames().filter((name) => name !== "open" && !fresh.hasAttribute(name));
    for (const name of gone) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
    freshes.forEach((child, index) => (olds[index] ? Live.patch(olds[index], child) : old.append(child)));
    for (const child of olds.slice(freshes.length)) child.remove();
  },

  /** Hides the lines of the standings whose bot's name does not hold what is in the search box. */
  search() {
    const box = document.getElementById("search");
    if (!(box instanceof HTMLInputElement)) return;
    const wanted = Live.plain(box.value.trim());
    for (const row of Page.find("standings", HTMLTableElement).tBodies[0].rows) {
      row.hidden = !Live.plain(row.querySelector("a")?.textContent ?? "").includes(wanted);
    }
  },

  /** Letters that are not a plain one with a mark, as people type them on a keyboard that lacks them. */
  SPELLINGS: new Map(Object.entries({ ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" })),

  /** @param {string} words */
  plain(words) {
    const letters = [...words.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "")];
    return letters.map((letter) => Live.SPELLINGS.get(letter) ?? letter).join("");
  },
};
