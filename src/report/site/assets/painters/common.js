// Chooses the painter of a scene, and holds the tools and parts that all painters share.

/* exported Painters */

/**
 * @typedef {object} PaintOptions
 * @property {string[]} names The bots' names, by seat.
 * @property {number | null} viewer The seat whose view this is, or null for the spectator's.
 */

/** @typedef {Node | string | false | null | undefined} PaintChild What is not a node or a string is left out. */
/** @typedef {Record<string, string | number>} PaintAttributes */

/**
 * @typedef {object} Painting
 * @property {string} label What the picture shows, for those who cannot see it.
 * @property {PaintChild[]} parts From the top down.
 */

/** @typedef {(scene: any, options: PaintOptions) => Painting} Painter */

const Painters = (() => {
  const SEAT_COLOURS = 16;
  const HEART = "M0 8C-13-1-8-12 0-5C8-12 13-1 0 8Z";

  /** @type {Map<string, Painter>} */
  const painters = new Map();

  /**
   * @param {string} game
   * @param {Painter} painter
   */
  function register(game, painter) {
    painters.set(game, painter);
  }

  /**
   * A fresh picture of one whole scene, as wide as its container and no higher than `--stage-height`.
   * @param {string} game
   * @param {object} scene
   * @param {Partial<PaintOptions>} [options]
   * @returns {HTMLElement}
   */
  function paint(game, scene, { names = [], viewer = null } = {}) {
    // An organiser's game may have the name of a built-in one, so the scene has the last word.
    const plain = "grid" in scene || "text" in scene || !painters.has(game);
    const kind = plain ? "generic" : game;
    const { label, parts } = /** @type {Painter} */ (painters.get(kind))(scene, { names, viewer });
    return labelled(html("div", "picture", html("div", `stage ${kind}`, ...parts)), label, "group");
  }

  /**
   * @template {Element} E
   * @param {E} element
   * @param {string} classes Separated by spaces, and without their prefix `paint-`.
   * @param {PaintChild[]} children
   * @returns {E}
   */
  function fill(element, classes, children) {
    for (const name of classes.split(" ")) if (name) element.classList.add(`paint-${name}`);
    for (const child of children) if (child) element.append(child);
    return element;
  }

  /**
   * @param {string} tag
   * @param {string} classes
   * @param {...PaintChild} children
   * @returns {HTMLElement}
   */
  function html(tag, classes, ...children) {
    return fill(document.createElement(tag), classes, children);
  }

  /**
   * @param {string} tag
   * @param {string} classes
   * @param {PaintAttributes} attributes
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function svg(tag, classes, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return fill(element, classes, children);
  }

  /**
   * @template {Element} E
   * @param {E} element
   * @param {string} label
   * @param {string} [role]
   * @returns {E}
   */
  function labelled(element, label, role = "img") {
    element.setAttribute("role", role);
    element.setAttribute("aria-label", label);
    return element;
  }

  /**
   * The drawing that gives way when the stage is too low for all its parts.
   * @param {number[]} box Its left, top, width and height.
   * @param {string} label
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function canvas(box, label, ...children) {
    return labelled(svg("svg", "canvas", { viewBox: box.join(" ") }, ...children), label);
  }

  /**
   * @param {string} classes
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function group(classes, ...children) {
    return svg("g", classes, {}, ...children);
  }

  /**
   * Moves shapes that were drawn around the origin. Animate a group inside it: CSS would replace its transform.
   * @param {number} x
   * @param {number} y
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function at(x, y, ...children) {
    return svg("g", "", { transform: `translate(${x} ${y})` }, ...children);
  }

  /**
   * @param {string} classes
   * @param {string} d
   * @returns {SVGElement}
   */
  function path(classes, d) {
    return svg("path", classes, { d });
  }

  /**
   * @param {string} classes
   * @param {number} r
   * @param {number} [cx]
   * @param {number} [cy]
   * @returns {SVGElement}
   */
  function circle(classes, r, cx = 0, cy = 0) {
    return svg("circle", classes, { r, cx, cy });
  }

  /**
   * @param {string} classes
   * @param {number[]} box Its left, top, width and height.
   * @param {number} [rx] The radius of its corners.
   * @returns {SVGElement}
   */
  function rect(classes, [x, y, width, height], rx = 0) {
    return svg("rect", classes, { x, y, width, height, rx });
  }

  /**
   * Words centred on a point.
   * @param {string} classes
   * @param {string | number} words
   * @param {number} size
   * @param {number} [x]
   * @param {number} [y]
   * @returns {SVGElement}
   */
  function text(classes, words, size, x = 0, y = 0) {
    return svg("text", classes, { x, y, dy: ".35em", "font-size": size }, String(words));
  }

  /**
   * @param {string} words
   * @returns {SVGElement} The tooltip of the shape that it is put in.
   */
  function tip(words) {
    return svg("title", "", {}, words);
  }

  /**
   * @param {string} classes
   * @param {number} points
   * @param {number} outer
   * @param {number} inner
   * @returns {SVGElement}
   */
  function star(classes, points, outer, inner) {
    const corners = Array.from({ length: 2 * points }, (_, index) => {
      const [radius, angle] = [index % 2 ? inner : outer, (index * Math.PI) / points];
      return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
    });
    return path(classes, `M${corners.join("L")}Z`);
  }

  /**
   * A symbol the size of a letter, to stand beside the words that explain it.
   * @param {number} reach How far its shapes go from the origin.
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function icon(reach, ...children) {
    const viewBox = [-reach, -reach, 2 * reach, 2 * reach].join(" ");
    return svg("svg", "icon", { viewBox, "aria-hidden": "true" }, ...children);
  }

  /**
   * @param {number} seat
   * @returns {string} The class that gives an element and its children that seat's colour.
   */
  function seatClass(seat) {
    return `seat-${seat % SEAT_COLOURS}`;
  }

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
   * @returns {HTMLElement} A name that is cut short where it does not fit.
   */
  function name(words) {
    const element = html("span", "name", words);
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
   * The plate that stands for a bot in every game.
   * @param {string} classes
   * @param {PaintChild[]} heading
   * @param {PaintChild[]} facts
   * @returns {HTMLElement}
   */
  function plate(classes, heading, facts) {
    return html("div", `plate ${classes}`, html("div", "heading", ...heading), html("div", "facts", ...facts));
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

  const shapes = { svg, canvas, group, at, path, circle, rect, text, tip, star, icon, HEART };
  const parts = { html, labelled, seatClass, seatNumber, nameOf, name, chip, hearts, plate, legend, signed };
  return { paint, register, tools: { ...shapes, ...parts } };
})();
