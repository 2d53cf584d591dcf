// What the presenter's audience has seen. It is kept in the URL, so that it survives a reload.
/* exported Audience */
"use strict";

/** It never changes: each method returns another audience. */
class Audience {
  /** Separates keys in the URL. It is one of the few characters that need no escaping there. */
  static SEPARATOR = ".";

  /**
   * @param {object} fields
   * @param {string} fields.run The id of the run that it is watching.
   * @param {ReadonlySet<string>} fields.seen The keys of the steps that it has seen.
   * @param {string | null} fields.watching The key of the match on screen.
   * @param {number} fields.told How many of the run's rulings are not news to it.
   */
  constructor({ run, seen, watching, told }) {
    this.run = run;
    this.seen = seen;
    this.watching = watching;
    this.told = told;
  }

  /**
   * The audience that a URL describes. If the URL is not of this run, it has seen nothing.
   * @param {URLSearchParams} keys
   * @param {Finals} finals
   */
  static fromUrl(keys, { run, rulings }) {
    if (keys.get("run") !== run) {
      return new Audience({ run, seen: new Set(), watching: null, told: rulings.length });
    }
    return new Audience({
      run,
      seen: new Set(keys.get("seen")?.split(Audience.SEPARATOR)),
      watching: keys.get("watching"),
      told: Number(keys.get("told")) || 0,
    });
  }

  urlKeys() {
    const { run, watching, told } = this;
    return { run, told, seen: [...this.seen].join(Audience.SEPARATOR) || null, watching };
  }

  /** @param {{seen?: ReadonlySet<string>, watching?: string | null, told?: number}} changes */
  with(changes) {
    return new Audience({ ...this, ...changes });
  }

  /** @param {string} key */
  seeing(key) {
    return this.with({ seen: new Set([...this.seen, key]) });
  }

  /** @param {string} key */
  forgetting(key) {
    return this.with({ seen: new Set([...this.seen].filter((other) => other !== key)) });
  }
}
