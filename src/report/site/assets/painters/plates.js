// What stands around a board in every game: the seats' plates and the legend.

/* global Drawing */
/* exported Plates */

const Plates = (() => {
  const { html, labelled, path, icon, HEART } = Drawing;

  /**
   * @param {number} seat
   * @returns {HTMLElement} Tells two seats apart when their bots have the same name.
   */
  function seatNumber(seat) {
    return labelled(html("span", "number", String(seat)), `Seat ${seat}`);
  }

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
   * @param {...PaintChild} children
   * @returns {HTMLElement} A small fact, such as a count.
   */
  function chip(...children) {
    return html("span", "chip", ...children);
  }

  /**
   * @param {number} count
   * @param {string} unit What a screen reader says for the heart.
   * @returns {HTMLElement}
   */
  function hearts(count, unit) {
    return labelled(chip(icon(10, path("heart", HEART)), String(count)), `${count} ${unit}`);
  }

  /**
   * The name plate that represents a bot in every game.
   * @param {string} classes
   * @param {PaintChild[]} heading
   * @param {PaintChild[]} facts
   * @returns {HTMLElement}
   */
  function plate(classes, heading, facts) {
    return html(
      "div",
      `plate ${classes}`,
      html("div", "heading", ...heading),
      html("div", "facts", ...facts),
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
   * @param {string} words
   * @returns {HTMLElement} A seat's score, on its plate.
   */
  function score(words) {
    return labelled(html("span", "score", words), `Score ${words}`);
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

  return { seatNumber, nameOf, name, chip, hearts, plate, arena, score, legend, signed };
})();
