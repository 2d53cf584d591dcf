// Draws a custom game's list of shapes. A shape with an id is animated from its previous position.

/* global Drawing, Effects */
/* exported Shapes */

/**
 * As the referee writes it. Lengths are in cells.
 * @typedef {object} Shape
 * @property {"rect" | "circle" | "ring" | "line" | "text" | EffectKind} shape
 * @property {string | number} [id]
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [w]
 * @property {number} [h]
 * @property {number} [size] How much of its box it fills, or how thick a line is.
 * @property {number[][]} [points]
 * @property {number[]} [from]
 * @property {string} [label]
 * @property {string} [colour]
 * @property {number} [seat]
 */

/**
 * @typedef {object} ShapePicture
 * @property {number} width
 * @property {number} height
 * @property {Shape[]} shapes
 * @property {(string | number)[]} [column_labels]
 * @property {(string | number)[]} [row_labels]
 */

const Shapes = (() => {
  const { svg, canvas, group, at, piece, rect, text, seatClass, seatBadge } = Drawing;

  const CELL = 40;
  const SMALLEST_NUMBERED_RADIUS = CELL / 4;

  /** @param {Shape} shape */
  function centre({ x = 0, y = 0, w = 1, h = 1 }) {
    return [(x + w / 2) * CELL, (y + h / 2) * CELL];
  }

  /**
   * A line through the middles of cells. The part that was added since `before` is animated.
   * @param {Shape} shape
   * @param {Shape | undefined} before
   */
  function line({ points = [], size = 0.5 }, before) {
    const stretch = (/** @type {string} */ classes, /** @type {number[][]} */ cells) => {
      const through = [...cells.slice(0, 1), ...cells]
        .map(([x, y]) => centre({ shape: "line", x, y }))
        .join(" ");
      return svg("polyline", classes, {
        points: through,
        "stroke-width": size * CELL,
        pathLength: 1,
      });
    };
    const old = before?.points?.length ?? 0;
    const grew =
      old > 0 && old < points.length && String(points.slice(0, old)) === String(before?.points);
    if (!grew) return stretch("trail", points);
    return group(
      "",
      stretch("trail", points.slice(0, old)),
      stretch("trail grow", points.slice(old - 1)),
    );
  }

  /**
   * A rectangle, circle, ring or text, around the origin.
   * @param {Shape} shape
   */
  function figure({ shape, w = 1, h = 1, size = shape === "circle" ? 0.86 : 1, label = "" }) {
    const width = w * size * CELL;
    const height = h * size * CELL;
    const letters = [...label.replace(/\p{M}/gu, "")].length;
    const fontSize = Math.min(height * (shape === "text" ? 0.9 : 0.55), (1.5 * width) / letters);
    if (shape === "text") return [text("lettering", label, fontSize)];
    const radii = { rx: width / 2, ry: height / 2 };
    let body;
    if (shape === "circle") body = svg("ellipse", "body", radii);
    else if (shape === "ring") body = svg("ellipse", "ring", radii);
    else body = rect("body crisp", [-width / 2, -height / 2, width, height]);
    return [body, label && text("on-body", label, fontSize)];
  }

  /**
   * @param {Shape} shape
   * @returns {number} Of the largest circle that fits in it.
   */
  function radius({ w = 1, h = 1, size = 1 }) {
    return (Math.min(w, h) * size * CELL) / 2;
  }

  /**
   * Among many seats, colour is not enough to tell whose a piece is.
   * @param {Shape} shape
   * @param {number} seats
   * @returns {PaintChild} Its seat's number: in the middle, or at a corner if it has a label.
   */
  function seatMark(shape, seats) {
    const { id, seat, label } = shape;
    const reach = radius(shape);
    const isPiece = id !== undefined && reach >= SMALLEST_NUMBERED_RADIUS;
    if (seats <= 2 || seat === undefined || !isPiece) return null;
    if (!label) return text("on-body seat-mark", seat, Math.min(1.2 * reach, CELL));
    return at(0.75 * reach, 0.75 * reach, seatBadge(seat, 0.45 * Math.max(reach, CELL / 2)));
  }

  /**
   * @param {Shape} shape
   * @param {...PaintChild} children
   */
  function coloured({ seat, colour }, ...children) {
    const element = group(seat === undefined ? "" : seatClass(seat), ...children);
    element.style.color = colour ?? "var(--paint-seat)";
    return element;
  }

  /**
   * An effect with an id plays once, and one without plays in every picture that has it.
   * @param {Shape} shape
   * @param {Shape[] | undefined} before
   */
  function isNewEffect({ shape, id }, before = []) {
    return Effects.isKind(shape) && (id === undefined || !before.some((it) => it.id === id));
  }

  /**
   * @param {ShapePicture} picture
   * @param {Shape[] | undefined} before
   * @param {number} seats
   * @returns {SVGElement[]} They are not clipped, but one beyond the edge is moved onto it.
   */
  function effects({ width, height, shapes }, before, seats) {
    const within = (/** @type {number} */ length, /** @type {number} */ cells) =>
      Math.max(0, Math.min(length, cells * CELL));
    return shapes.flatMap((shape) => {
      if (!Effects.isKind(shape.shape)) return [];
      const [x, y] = centre(shape);
      const isAnimated = Boolean(before) && isNewEffect(shape, before);
      const mark = at(
        within(x, width),
        within(y, height),
        Effects.draw(shape.shape, radius(shape), isAnimated),
        seatMark(shape, seats),
        shape.label && Effects.label(shape.label, radius(shape)),
      );
      if (shape.colour || shape.seat !== undefined) {
        mark.style.setProperty("--paint-effect-colour", "currentColor");
      }
      return coloured(shape, mark);
    });
  }

  /**
   * Everything but the effects.
   * @param {Shape[]} shapes
   * @param {Shape[] | undefined} before
   * @param {number} seats
   */
  function pieces(shapes, before, seats) {
    const earlier = new Map(before?.map((it) => [it.id, it]));
    const layer = group("");
    for (const shape of shapes) {
      if (Effects.isKind(shape.shape)) continue;
      const was = shape.id === undefined ? undefined : earlier.get(shape.id);
      const isNew = before && shape.id !== undefined && !was;
      let from;
      if (was) from = centre(was);
      else if (isNew && shape.from) from = centre({ ...shape, x: shape.from[0], y: shape.from[1] });

      const motion = isNew && !from ? "pop" : "";
      const drawn =
        shape.shape === "line"
          ? line(shape, was)
          : piece(centre(shape), from, group(motion, ...figure(shape), seatMark(shape, seats)));
      layer.append(coloured(shape, drawn));
    }
    return layer;
  }

  /**
   * @param {ShapePicture} picture
   * @returns {number} The width of the strips that hold the coordinates.
   */
  function labelMargin({ width, height }) {
    return Math.max(0.45, Math.max(width, height) / 30) * CELL;
  }

  /**
   * @param {ShapePicture} picture
   * @returns {SVGElement[]} The columns' labels below the board, and the rows' on its left.
   */
  function coordinates(picture) {
    const { height, column_labels = [], row_labels = [] } = picture;
    const margin = labelMargin(picture);
    /** @type {(words: string | number, room: number, x: number, y: number) => SVGElement} */
    const label = (words, room, x, y) => {
      const size = Math.min(0.65 * margin, CELL, (1.5 * room) / String(words).length);
      return text("faint coordinate", words, size, x, y);
    };
    const below = height * CELL + margin / 2;
    return [
      ...column_labels.map((words, x) => label(words, CELL, (x + 0.5) * CELL, below)),
      ...row_labels.map((words, y) => label(words, margin, -margin / 2, (y + 0.5) * CELL)),
    ];
  }

  /**
   * @param {ShapePicture} picture
   * @param {Shape[] | undefined} before
   * @param {number} seats
   * @param {string} label
   * @returns {[SVGElement, number]} The drawing, and its width over its height.
   */
  function draw(picture, before, seats, label) {
    const width = picture.width * CELL;
    const height = picture.height * CELL;
    const left = picture.row_labels ? labelMargin(picture) : 0;
    const bottom = picture.column_labels ? labelMargin(picture) : 0;
    const drawing = canvas(
      [-left, 0, left + width, height + bottom],
      label,
      rect("ground", [0, 0, width, height]),
      svg("svg", "", { width, height }, pieces(picture.shapes, before, seats)),
      ...coordinates(picture),
      ...effects(picture, before, seats),
    );
    return [drawing, (left + width) / (height + bottom)];
  }

  return { draw, isNewEffect };
})();
