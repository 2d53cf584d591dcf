// Helpers for every page: elements, keyboard shortcuts, the URL, and the light or dark theme.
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
  showText(id, text) {
    Object.assign(Page.find(id), { textContent: text, hidden: !text });
  },

  /**
   * Binds keyboard shortcuts, except where the browser or the focused control uses the key.
   * @param {Record<string, (event: KeyboardEvent) => void>} actions by `key`, letters in lower case
   */
  bindKeys(actions) {
    // A clicked button would otherwise keep the focus, and react to the next Space.
    document.addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
    });
    document.addEventListener("keydown", (event) => {
      const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const isUsedByControl =
        event.key === " " &&
        event.target instanceof Element &&
        event.target.matches("button, summary");
      const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
      if (!action || isUsedByControl || hasModifier) return;
      // A <select> keeps ↑, ↓ and Enter. It reacts to other keys even if their default is
      // prevented.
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
   * @param {string | null} speed An unknown value selects normal speed.
   */
  chooseSpeed(select, speed) {
    select.value = speed ?? "";
    if (select.selectedIndex < 0) select.value = "1";
  },

  URL_INTERVAL_MS: 320,

  /**
   * The pending URL, and the timer that must expire before it is written.
   * @type {{wanted?: string, timer?: number}}
   */
  address: {},

  /**
   * Makes the URL link to what is on screen. Browsers limit the rate of such changes, so it may be
   * delayed.
   * @param {Record<string, string | number | null>} keys Those that are null are left out.
   */
  updateUrl(keys) {
    const { address } = Page;
    const given = Object.entries(keys).flatMap(([key, value]) =>
      value === null ? [] : [[key, String(value)]],
    );
    const write = () => {
      address.timer = address.wanted ? setTimeout(write, Page.URL_INTERVAL_MS) : undefined;
      if (address.wanted) history.replaceState(null, "", address.wanted);
      address.wanted = undefined;
    };
    const wanted = `#${new URLSearchParams(given)}`;
    address.wanted = wanted;
    if (address.timer === undefined) write();
    return wanted;
  },

  /**
   * Makes the page's full-screen button toggle `element`, and returns the toggle function.
   * @param {HTMLElement} element
   */
  fullScreen(element) {
    const toggle = () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else if (document.fullscreenEnabled) element.requestFullscreen();
      // Some phones do not support full screen. The element then covers the window.
      else element.classList.toggle("covering");
    };
    Page.find("full-screen").onclick = toggle;
    return toggle;
  },

  /** Applies the theme that was chosen before, and lets the page's button change it. */
  keepTheme() {
    const root = document.documentElement;
    /** @param {(storage: Storage) => void} use */
    const withStorage = (use) => {
      try {
        use(localStorage);
      } catch {
        // A mail client or a private window may deny storage; the choice then lasts for this page.
      }
    };
    withStorage((storage) => (root.dataset.theme = storage.getItem("botbout-theme") ?? ""));
    document.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element && target.closest("#theme"))) return;
      const now =
        root.dataset.theme ||
        (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
      const theme = now === "dark" ? "light" : "dark";
      root.dataset.theme = theme;
      withStorage((storage) => storage.setItem("botbout-theme", theme));
    });
  },
};
