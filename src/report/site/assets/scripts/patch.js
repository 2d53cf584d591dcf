// Updates a part of a page in place. Elements that stay keep their typed text, focus and scroll
// position.
/* exported Patch */
"use strict";

const Patch = {
  /**
   * Makes `old` the same as `fresh`, which has the same tag.
   * @param {Element} old
   * @param {Element} fresh
   */
  apply(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      // Whether a <details> is open is the reader's choice.
      if (name === "open") continue;
      const value = fresh.getAttribute(name);
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }

    const counterparts = Patch.pair([...old.children], [...fresh.children]);
    /** @type {Set<Node>} */
    const kept = new Set(counterparts.values());
    for (const child of [...old.childNodes]) {
      if (!kept.has(child)) child.remove();
    }
    // Moving an element resets its scroll position, so one that is in its place is left alone.
    let next = old.firstChild;
    for (const child of [...fresh.childNodes]) {
      const counterpart = counterparts.get(child);
      if (counterpart && child instanceof Element) Patch.apply(counterpart, child);
      if (counterpart === next) next = counterpart.nextSibling;
      else old.insertBefore(counterpart ?? child, next);
    }
  },

  /**
   * Finds the old counterpart of each fresh element: by what it is about, or else by its class.
   * @param {Element[]} olds
   * @param {Element[]} freshes
   */
  pair(olds, freshes) {
    /** @type {Map<Node, Element>} */
    const counterparts = new Map();
    const unpaired = new Set(olds);
    for (const keyOf of [Patch.subject, Patch.style]) {
      const fullKey = (/** @type {Element} */ it) => `${it.tagName} ${keyOf(it)}`;
      /** @type {Map<string, Element[]>} */
      const candidates = new Map();
      for (const old of unpaired) {
        const same = candidates.get(fullKey(old)) ?? [];
        same.push(old);
        candidates.set(fullKey(old), same);
      }
      for (const fresh of freshes.filter((it) => !counterparts.has(it))) {
        const old = candidates.get(fullKey(fresh))?.shift();
        if (!old) continue;
        counterparts.set(fresh, old);
        unpaired.delete(old);
      }
    }
    return counterparts;
  },

  /**
   * What tells an element from its siblings: its id, the link in a row, or its heading.
   * @param {Element} element
   */
  subject(element) {
    if (element.id) return `#${element.id}`;
    const link = element.matches("tr, li") ? element.querySelector("a[href]") : null;
    const heading = element.querySelector(":scope > :is(h2, h3, summary), :scope > header > h2");
    return link?.getAttribute("href") ?? heading?.textContent ?? Patch.style(element);
  },

  /** @param {Element} element */
  style(element) {
    return element.getAttribute("class") ?? "";
  },
};
