// What every page needs: finding and making elements, keys, and the choice of light or dark.
/* exported Page */
"use strict";

const Page = {
  /**
   * The element with this id, which the page's template is known to hold.
   * @template {HTMLElement} [T=HTMLElement]
   * @param {string} id
   * @param {new () => T} [type]
   * @returns {T}
   */
  find(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
    return /** @type {T} */ (found);
  },

  /**
   * A new element. Strings among its children stay text.
   * @template {keyof HTMLElementTagNameMap} K
   * @param {K} tag
   * @param {string} className
   * @param {...(Node | string)} children
   */
  make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  },

  /**
   * Shows `text` in an element, and hides the element if there is none.
   * @param {string} id
   * @param {string | null} text
   */
  tell(id, text) {
    Object.assign(Page.find(id), { textContent: text, hidden: !text });
  },

  /**
   * Binds keys, apart from those that the browser or the focused control has a use for.
   * @param {Record<string, (event: KeyboardEvent) => void>} actions by `key`, letters in lower case
   */
  bindKeys(actions) {
    // A button that the mouse pressed would otherwise take the next Space for itself.
    document.addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
    });
    document.addEventListener("keydown", (event) => {
      const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const taken = event.key === " " && event.target instanceof Element && event.target.matches("button, summary");
      if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
      // A list keeps ↑, ↓ and Enter. It would act on the other keys even if they are prevented.
      if (event.target instanceof HTMLSelectElement) event.target.blur();
      event.preventDefault();
      action(event);
    });
  },

  /**
   * The keys that choose a speed from a list.
   * @param {HTMLSelectElement} select
   */
  speedKeys(select) {
    const nudge = (/** @type {number} */ by) => () => {
      select.selectedIndex = Math.max(0, Math.min(select.length - 1, select.selectedIndex + by));
      select.dispatchEvent(new Event("change"));
    };
    return { "+": nudge(1), "=": nudge(1), "-": nudge(-1) };
  },

  /**
   * @param {HTMLSelectElement} select
   * @param {string | null} speed One that the list lacks is the usual one.
   */
  chooseSpeed(select, speed) {
    select.value = speed ?? "";
    if (select.selectedIndex < 0) select.value = "1";
  },

  /** What the address is yet to become, and the pause before it may. @type {{wanted?: string, timer?: number}} */
  address: {},

  /**
   * Makes the address a link to what is on screen. Browsers refuse a flood of such changes, so it may take a moment.
   * @param {Record<string, string | number | null>} keys Those that are null are left out.
   */
  remember(keys) {
    const { address } = Page;
    const given = Object.entries(keys).flatMap(([key, value]) => (value === null ? [] : [[key, String(value)]]));
    const write = () => {
      address.timer = address.wanted ? setTimeout(write, 320) : undefined;
      if (address.wanted) history.replaceState(null, "", address.wanted);
      address.wanted = undefined;
    };
    const wanted = (address.wanted = `#${new URLSearchParams(given)}`);
    if (address.timer === undefined) write();
    return wanted;
  },

  /**
   * Lets the page's button give an element the whole screen, and returns what the button does.
   * @param {HTMLElement} element
   */
  fullScreen(element) {
    const toggle = () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else if (document.fullscreenEnabled) element.requestFullscreen();
      // A phone may have no full screen for pages. The element then covers the window.
      else element.classList.toggle("covering");
    };
    return (Page.find("full-screen").onclick = toggle);
  },

  /** Applies the theme that was chosen before, and lets the page's button change it. */
  keepTheme() {
    const root = document.documentElement;
    /** @param {(storage: Storage) => void} use */
    const withStorage = (use) => {
      try {
        use(localStorage);
      } catch {
        // A mail program or a private window may deny storage; the choice then lasts for this page.
      }
    };
    withStorage((storage) => (root.dataset.theme = storage.getItem("botbout-theme") ?? ""));
    document.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element && target.closest("#theme"))) return;
      const now = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
      const theme = now === "dark" ? "light" : "dark";
      root.dataset.theme = theme;
      withStorage((storage) => storage.setItem("botbout-theme", theme));
    });
  },
};
