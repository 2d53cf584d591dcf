// Loads one replay for the presenter, and keeps trying while the server does not respond.
/* exported ReplayLoader */
"use strict";

class ReplayLoader {
  /** A replay that takes longer than this is late. */
  static PATIENCE_MS = 700;

  /**
   * @param {string} id
   * @param {() => void} onChange Called whenever its state changes.
   */
  constructor(id, onChange) {
    this.id = id;
    this.onChange = onChange;
    /** @type {"loading" | "late" | "done" | "cancelled"} */
    this.state = "loading";
    /** Once it is done, it has either a film or a problem. @type {Film | null} */
    this.film = null;
    /** @type {string | null} */
    this.problem = null;
    setTimeout(() => this.markLate(), ReplayLoader.PATIENCE_MS);
    this.load();
  }

  isBusy() {
    return this.state === "loading" || this.state === "late";
  }

  async load() {
    if (!this.isBusy()) return;
    const loaded = await Film.load(this.id).catch((/** @type {Error} */ error) => error);
    if (loaded instanceof LoadError) setTimeout(() => this.load(), Live.INTERVAL_MS);
    else if (loaded instanceof Error) this.finish(null, loaded.message);
    else this.finish(loaded, null);
  }

  markLate() {
    if (this.state !== "loading") return;
    this.state = "late";
    this.onChange();
  }

  /**
   * @param {Film | null} film
   * @param {string | null} problem
   */
  finish(film, problem) {
    if (!this.isBusy()) return;
    this.film = film;
    this.problem = problem;
    this.state = "done";
    this.onChange();
  }

  cancel() {
    this.state = "cancelled";
  }
}
