// Indents JSON for reading. It changes only white space: parsing would round large numbers and
// reorder keys.
/* exported JsonLayout */
"use strict";

const JsonLayout = (() => {
  /** A list or an object stays on one line if it is no longer than this. */
  const WIDTH = 44;
  const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

  /** @param {string} text */
  function isListOrObject(text) {
    try {
      return JSON.parse(text) instanceof Object;
    } catch {
      return false;
    }
  }

  /**
   * Takes the tokens of one value, and lays it out.
   * @param {string[]} tokens In reverse order.
   * @param {string} indent
   * @returns {string}
   */
  function take(tokens, indent) {
    const open = tokens.pop() ?? "";
    if (open !== "[" && open !== "{") return open;
    const close = open === "[" ? "]" : "}";
    const inner = `${indent}  `;
    const items = [];
    while (tokens.at(-1) !== close) {
      const key = open === "{" ? `${tokens.pop()}${tokens.pop()} ` : "";
      items.push(key + take(tokens, inner));
      if (tokens.at(-1) === ",") tokens.pop();
    }
    tokens.pop();
    const flat = open + items.join(", ") + close;
    // A long list of numbers or letters is most likely a row of a board.
    const isRow = items.every((item) => /^([\w.+-]+|".{0,2}")$/.test(item));
    if (isRow || flat.length <= WIDTH) return flat;
    return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
  }

  /** @param {string} json */
  function layOut(json) {
    return take((json.match(TOKEN) ?? []).reverse(), "");
  }

  /**
   * Indents a text that is JSON, or else each of its lines that is.
   * @param {string} text
   */
  function format(text) {
    const parts = isListOrObject(text) ? [text] : text.split("\n");
    return parts.map((part) => (isListOrObject(part) ? layOut(part) : part)).join("\n");
  }

  return { format };
})();
