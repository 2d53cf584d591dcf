// Chooses the painter for a scene, and provides the drawing helpers that all painters share.

/* exported Painters */

/**
 * @typedef {object} PaintOptions
 * @property {string[]} names The bots' names, by seat.
 * @property {number | null} viewer The seat whose view this is, or null for the spectator's.
 * @property {any} before The previous scene to animate from, or null.
 */

/** @typedef {Node | string | false | null | undefined} PaintChild Falsy values are skipped. */
/** @typedef {Record<string, string | number>} PaintAttributes */

/**
 * @typedef {object} Painting
 * @property {string} label What the picture shows, for screen readers.
 * @property {PaintChild[]} parts From the top down.
 */

/**
 * What a scene means to an audience.
 * @typedef {object} SceneSummary
 * @property {string} caption
 * @property {number[] | null} scores By seat, for the graph.
 * @property {boolean} notable Whether it belongs in the log.
 * @property {number} weight Its relative time on screen, where 1 is an ordinary move.
 */

/**
 * @typedef {object} Painter
 * @property {(scene: any, options: PaintOptions) => Painting} paint
 * @property {(scene: any, options: PaintOptions) => Partial<SceneSummary>} read
 */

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
   * A custom game can have the name of a built-in one, so the scene's keys take precedence.
   * @param {string} game
   * @param {object} scene
   * @returns {[string, Painter]}
   */
  function painterOf(game, scene) {
    const isGeneric = "grid" in scene || "text" in scene || !painters.has(game);
    const kind = isGeneric ? "generic" : game;
    return [kind, /** @type {Painter} */ (painters.get(kind))];
  }

  /**
   * A fresh picture of one whole scene, which fills its container.
   * @param {string} game
   * @param {object} scene
   * @param {PaintOptions} options
   * @returns {HTMLElement}
   */
  function paint(game, scene, options) {
    const [kind, painter] = painterOf(game, scene);
    const { label, parts } = painter.paint(scene, options);
    return labelled(html("div", "picture", html("div", `stage ${kind}`, ...parts)), label, "group");
  }

  /**
   * @param {string} game
   * @param {FilmScene} scene
   * @param {PaintOptions} options
   * @returns {SceneSummary}
   */
  function read(game, scene, options) {
    const caption = typeof scene.caption === "string" ? scene.caption : "";
    return {
      caption,
      scores: null,
      notable: false,
      weight: 1,
      ...painterOf(game, scene)[1].read(scene, options),
    };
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

  const shapes = {
    svg,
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
    HEART,
  };
  const parts = {
    html,
    labelled,
    seatClass,
    seatNumber,
    nameOf,
    name,
    chip,
    hearts,
    plate,
    arena,
    score,
    legend,
    signed,
  };
  return { paint, read, register, tools: { ...shapes, ...parts } };
})();
