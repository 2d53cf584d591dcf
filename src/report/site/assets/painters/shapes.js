// Draws a custom game's list of shapes. A shape with an id is animated from its previous position.

/* global Drawing */
/* exported Shapes */

/**
 * As the referee writes it. Lengths are in cells.
 * @typedef {object} Shape
 * @property {"rect" | "circle" | "line" | "text"} shape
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

const Shapes = (() => {
  const { svg, canvas, group, piece, rect, text, seatClass } = Drawing;

  const CELL = 40;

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
   * Anything but a line, around the origin.
   * @param {Shape} shape
   */
  function figure({ shape, w = 1, h = 1, size = shape === "circle" ? 0.86 : 1, label = "" }) {
    const width = w * size * CELL;
    const height = h * size * CELL;
    const letters = [...label.replace(/\p{M}/gu, "")].length;
    const fontSize = Math.min(height * (shape === "text" ? 0.9 : 0.55), (1.5 * width) / letters);
    if (shape === "text") return [text("lettering", label, fontSize)];
    const body =
      shape === "circle"
        ? svg("ellipse", "body", { rx: width / 2, ry: height / 2 })
        : rect("body crisp", [-width / 2, -height / 2, width, height]);
    return [body, label && text("on-body", label, fontSize)];
  }

  /**
   * @param {{width: number, height: number, shapes: Shape[]}} scene
   * @param {Shape[] | undefined} before
   * @param {string} label
   */
  function draw({ width, height, shapes }, before, label) {
    const earlier = new Map(before?.map((it) => [it.id, it]));
    const layer = group("");
    for (const shape of shapes) {
      const was = shape.id === undefined ? undefined : earlier.get(shape.id);
      const isNew = before && shape.id !== undefined && !was;
      let from;
      if (was) from = centre(was);
      else if (isNew && shape.from) from = centre({ ...shape, x: shape.from[0], y: shape.from[1] });

      const motion = isNew && !from ? "pop" : "";
      const drawn =
        shape.shape === "line"
          ? line(shape, was)
          : piece(centre(shape), from, group(motion, ...figure(shape)));
      const element = group(shape.seat === undefined ? "" : seatClass(shape.seat), drawn);
      element.style.color = shape.colour ?? "var(--paint-seat)";
      layer.append(element);
    }
    const box = [0, 0, width * CELL, height * CELL];
    return canvas(
      box,
      label,
      rect("ground", box),
      svg("svg", "", { width: box[2], height: box[3] }, layer),
    );
  }

  return { draw };
})();
