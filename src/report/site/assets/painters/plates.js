// What stands around a board in every game: the seats' plates and the legend.

/* global Drawing */
/* exported Plates */

const Plates = (() => {
  const { html, labelled, path, icon, seatClass, HEART } = Drawing;

  /** The width of an average bold letter in a wide font, in ems. */
  const LETTER_WIDTH = 0.72;

  /**
   * What a plate says about its seat.
   * @typedef {object} PlateContent
   * @property {string} [side] Which side it plays, such as "White".
   * @property {boolean} [isOut]
   * @property {boolean} [isActive] Whether the scene is about its move.
   * @property {PaintChild} [score]
   * @property {PaintChild[]} [facts]
   * @property {PaintChild} [below] A row of its own.
   */

  /**
   * @param {string[]} names
   * @param {number} seat
   * @returns {string}
   */
  function nameOf(names, seat) {
    return names[seat] ?? `Seat ${seat}`;
  }

  /**
   * @param {string} words
   * @returns {HTMLElement} A name, shortened in the middle if needed: many differ only at the end.
   */
  function name(words) {
    const letters = Array.from(new Intl.Segmenter().segment(words), (part) => part.segment);
    const isRightToLeft = /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(words);
    const cut = letters.length > 8 && !isRightToLeft ? -4 : letters.length;
    const [head, tail] = [letters.slice(0, cut), letters.slice(cut)].map((part) =>
      html("span", "", part.join("")),
    );
    const element = html("span", "name", head, tail);
    element.title = words;
    return element;
  }

  /**
   * @param {string} words
   * @returns {(Node | string)[]} The text, which may wrap after punctuation as well as at spaces.
   */
  function wrappable(words) {
    const parts = words.split(/(?<=[:_/.])/);
    return parts.flatMap((part, at) => (at > 0 ? [html("wbr", ""), part] : [part]));
  }

  /**
   * @param {string} words
   * @returns {HTMLElement} A name that is never split inside a word.
   */
  function wholeName(words) {
    return html("bdi", "", ...wrappable(words));
  }

  /**
   * Tells the style sheet how much room these names need, so that no word of them has to be cut.
   * @param {HTMLElement} element
   * @param {string[]} names
   */
  function makeRoomFor(element, names) {
    const words = names.flatMap((it) => it.split(/\s|(?<=[-:_/.])/));
    const letters = Math.max(1, ...words.map((word) => word.length));
    element.style.setProperty("--paint-longest-word", `${letters * LETTER_WIDTH}`);
  }

  /**
   * @param {number} seat
   * @param {string[]} names
   * @returns {HTMLElement} A seat's number and name. The number does not depend on colour.
   */
  function title(seat, names) {
    const number = labelled(html("span", "number", String(seat)), `Seat ${seat}`);
    const element = html("div", "title", number, wholeName(nameOf(names, seat)));
    element.title = nameOf(names, seat);
    makeRoomFor(element, [element.title]);
    return element;
  }

  /**
   * @param {...PaintChild} children
   * @returns {HTMLElement} A small fact, such as a count.
   */
  function chip(...children) {
    return html("span", "chip", ...children);
  }

  /**
   * @param {string} measure What it counts.
   * @param {number} count
   * @returns {HTMLElement}
   */
  function hearts(measure, count) {
    return chip(icon(10, path("heart", HEART)), `${measure} ${count}`);
  }

  /**
   * @param {number} seat
   * @param {PaintOptions} options
   * @param {boolean} isOut
   * @returns {PaintChild} Says so if the seat can no longer win.
   */
  function status(seat, { forfeited }, isOut) {
    if (forfeited?.includes(seat)) return html("span", "chip strong", "forfeited");
    return isOut && html("span", "chip strong", "out");
  }

  /**
   * The name plate that represents a bot in every game.
   * @param {number} seat
   * @param {PaintOptions} options
   * @param {PlateContent} content
   * @returns {HTMLElement}
   */
  function plate(seat, options, { side, isOut = false, isActive, score, facts = [], below }) {
    const gone = status(seat, options, isOut);
    return html(
      "div",
      `plate ${seatClass(seat)} ${isActive ? "active" : ""} ${gone ? "out" : ""}`,
      title(seat, options.names),
      html("div", "facts", score, side && html("span", "side", side), gone, ...facts),
      below,
    );
  }

  /**
   * A board as large as there is room for, with the even seats' plates on its left and the odd
   * ones' on its right.
   * @param {Element} board
   * @param {number} aspect Its width over its height.
   * @param {HTMLElement[]} plates By seat.
   * @returns {HTMLElement}
   */
  function arena(board, aspect, plates) {
    const wing = (/** @type {number} */ side) =>
      html("div", "wing", ...plates.filter((_, seat) => seat % 2 === side));
    const isCrowded = plates.length > 4;
    const isWide = aspect > 1.75 && plates.length < 3;
    const classes = `arena ${isCrowded ? "crowded" : ""} ${isWide ? "" : "flanked"}`;
    const element = html("div", classes, wing(0), wing(1), board);
    element.style.setProperty("--paint-aspect", String(aspect));
    return element;
  }

  /**
   * @param {number} value
   * @returns {string} With at most two decimals.
   */
  function figure(value) {
    return String(Number(value.toFixed(2)));
  }

  /**
   * @param {string} measure What it counts.
   * @param {number} value
   * @returns {HTMLElement} The main number on a plate.
   */
  function score(measure, value) {
    return html("span", "score", `${measure} `, html("b", "", figure(value)));
  }

  /**
   * @param {[SVGElement, string][]} entries Each symbol and its meaning.
   * @returns {HTMLElement}
   */
  function legend(entries) {
    const items = entries.map(([symbol, meaning]) => html("li", "", symbol, name(meaning)));
    return labelled(html("ul", "legend", ...items), "Legend", "list");
  }

  /**
   * @param {number} change
   * @returns {string}
   */
  function signed(change) {
    return change < 0 ? `\u2212${-change}` : `+${change}`;
  }

  const names = { nameOf, name, wrappable, wholeName, makeRoomFor, title };
  const numbers = { figure, signed, score, hearts };
  return { ...names, ...numbers, chip, status, plate, arena, legend };
})();
