// Following a run through `botbout serve`, and the search box that has to outlast each update.
/* exported Live */
"use strict";

const Live = {
  INTERVAL_MS: 1000,

  /**
   * Calls `update` whenever the run has changed. It does nothing on a site that `report` wrote.
   * @param {() => Promise<void>} update
   */
  follow(update) {
    let shown = document.body.dataset.version;
    if (shown === undefined) return;
    const badge = Page.find("live");
    const poll = async () => {
      let state = "Live";
      try {
        const version = document.hidden ? shown : await Live.read("version.txt");
        if (version !== shown) await update();
        shown = version;
      } catch {
        state = "Offline";
      }
      if (badge.textContent !== state) badge.textContent = badge.dataset.state = state;
      setTimeout(poll, Live.INTERVAL_MS);
    };
    setTimeout(poll, Live.INTERVAL_MS);
  },

  /** @param {string} url */
  async read(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return response.text();
  },

  /** Brings this page up to date in place, so that focus, scrolling and what was typed all stay. */
  async refreshPage() {
    const fresh = new DOMParser().parseFromString(await Live.read(location.pathname), "text/html");
    for (const id of ["sections", "main"]) {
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
    const wanted = box.value.trim().toLowerCase();
    for (const row of Page.find("standings", HTMLTableElement).tBodies[0].rows) {
      row.hidden = !(row.querySelector("a")?.textContent ?? "").toLowerCase().includes(wanted);
    }
  },
};
