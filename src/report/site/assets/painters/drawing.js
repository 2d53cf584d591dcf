// The elements and shapes that every picture is made of.

/* exported Drawing */

/** @typedef {Node | string | false | null | undefined} PaintChild Falsy values are skipped. */
/** @typedef {Record<string, string | number>} PaintAttributes */

const Drawing = (() => {
  const SEAT_COLOURS = 16;
  const HEART = "M0 8C-13-1-8-12 0-5C8-12 13-1 0 8Z";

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
    for (const [name, value] of Object.entries(attributes)) {
      element.setAttribute(name, String(value));
    }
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
   * The main drawing, which shrinks when the stage is not tall enough for all its parts.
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
   * Moves shapes that were drawn around the origin. Animate a group inside it: CSS would replace
   * its transform.
   * @param {number} x
   * @param {number} y
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function at(x, y, ...children) {
    return svg("g", "", { transform: `translate(${x} ${y})` }, ...children);
  }

  /**
   * Like `at`, for a piece that glides there if it was elsewhere before.
   * @param {number[]} to
   * @param {number[] | undefined} from
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function piece([x, y], from, ...children) {
    if (!from || (from[0] === x && from[1] === y)) return at(x, y, ...children);
    const moving = group("glide", ...children);
    moving.style.setProperty("--paint-x", `${from[0] - x}px`);
    moving.style.setProperty("--paint-y", `${from[1] - y}px`);
    return at(x, y, moving);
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
      const radius = index % 2 ? inner : outer;
      const angle = (index * Math.PI) / points;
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
   * @param {number} radius
   * @returns {SVGElement} The seat's number on its colour, to pin on a piece.
   */
  function seatBadge(seat, radius) {
    const number = text("on-body seat-mark", seat, 1.4 * radius);
    return group(seatClass(seat), circle("badge", radius), number);
  }

  return {
    html,
    svg,
    labelled,
    canvas,
    group,
    at,
    piece,
    path,
    circle,
    rect,
    text,
    tip,
    star,
    icon,
    seatClass,
    seatBadge,
    HEART,
  };
})();
