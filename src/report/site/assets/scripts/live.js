// Keeps a page from `botbout serve` up to date, and runs the search box, which must survive
// updates.
/* exported Live */
"use strict";

/**
 * @typedef {object} RunChange
 * @property {boolean} isAnotherRun
 * @property {boolean} hasRulings Whether there may be new rulings.
 */

const Live = {
  INTERVAL_MS: 1000,
  /** A server that takes longer than this to send its status counts as offline. */
  STATUS_TIMEOUT_MS: 4000,

  /**
   * Calls `update` whenever the run has changed, and retries if that fails.
   * Does nothing on a static site.
   * @param {(change: RunChange) => Promise<void>} update
   */
  follow(update) {
    if (document.body.dataset.version === undefined) return;
    const badge = Page.find("live");
    let shownVersion = document.body.dataset.version;
    let isUpdating = false;
    let isBehind = false;

    const catchUp = async (/** @type {string} */ version) => {
      isUpdating = true;
      try {
        await update(Live.compare(shownVersion, version));
        shownVersion = version;
        isBehind = false;
      } catch {
        isBehind = true;
      } finally {
        isUpdating = false;
      }
    };

    const poll = async () => {
      let state = "Offline";
      try {
        const signal = AbortSignal.timeout(Live.STATUS_TIMEOUT_MS);
        const status = await (await fetch("status.json", { signal })).json();
        if (status.version !== shownVersion && !isUpdating) catchUp(status.version);
        state = isBehind ? "Out of date" : status.state;
      } catch {
        // The badge shows "Offline".
      }
      if (badge.textContent !== state) {
        badge.textContent = state;
        badge.dataset.state = state;
      }
      setTimeout(poll, Live.INTERVAL_MS);
    };
    poll();
  },

  /**
   * What changed between two versions of a run.
   * @param {string} before
   * @param {string} now
   * @returns {RunChange}
   */
  compare(before, now) {
    const parse = (/** @type {string} */ version) => {
      const [run, server, draws, , rulings] = version.split(".");
      return { run, server, draws, rulings };
    };
    const old = parse(before);
    const fresh = parse(now);
    return {
      isAnotherRun: fresh.run !== old.run,
      hasRulings:
        fresh.server !== old.server || fresh.draws !== old.draws || fresh.rulings !== old.rulings,
    };
  },

  /** Updates this page in place, which preserves focus, scroll positions and typed text. */
  async refreshPage() {
    const get = (/** @type {string} */ url) =>
      fetch(url, { signal: AbortSignal.timeout(Film.LOAD_TIMEOUT_MS) });
    const own = await get(location.pathname);
    const isGone = own.status === 404;
    const response = isGone ? await get("index.html") : own;
    if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const notice = Page.make(
      "p",
      "notice",
      "This page is no longer part of the run that is served here.",
    );
    if (isGone) fresh.getElementById("main")?.replaceChildren(notice);
    document.title = fresh.title;
    const focused = document.activeElement;
    for (const id of ["brand", "sections", "main"]) {
      const part = fresh.getElementById(id);
      if (part) Patch.apply(Page.find(id), part);
    }
    Live.search();
    // A row loses the focus when it moves to another rank.
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  },

  /** Hides the rows of the standings whose bot's name does not contain the search text. */
  search() {
    const box = document.getElementById("search");
    if (!(box instanceof HTMLInputElement)) return;
    const wanted = Live.normalise(box.value.trim());
    for (const row of Page.find("standings", HTMLTableElement).tBodies[0].rows) {
      row.hidden = !Live.normalise(row.querySelector("a")?.textContent ?? "").includes(wanted);
    }
  },

  /** ASCII spellings of the letters that Unicode does not decompose into a letter and an accent. */
  SPELLINGS: new Map(Object.entries({ ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" })),

  /** @param {string} words */
  normalise(words) {
    const letters = [...words.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "")];
    return letters.map((letter) => Live.SPELLINGS.get(letter) ?? letter).join("");
  },
};
