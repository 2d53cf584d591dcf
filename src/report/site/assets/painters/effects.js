// The marks for a hit, a crash and a knockout, which are the same in every game.

/* global Drawing */
/* exported Effects */

/** @typedef {"hit" | "crash" | "knockout"} EffectKind */

/**
 * An effect that a painter finds by comparing two scenes. Its place is in cells.
 * @typedef {{kind: EffectKind, x: number, y: number, seat?: number, label?: string}} Impact
 */

const Effects = (() => {
  const { svg, group, path, circle, star, text, icon } = Drawing;

  /** The marks are drawn to fit a piece of this radius. */
  const RADIUS = 20;
  const CROSS = "M-10-10L10 10M10-10L-10 10";
  const RAY_ANGLES = [0, 45, 90, 135, 180, 225, 270, 315];

  /** @returns {SVGElement[]} They leave the piece in the middle visible. */
  function rays() {
    return RAY_ANGLES.map((degrees) =>
      svg("path", "ray", {
        d: `M-4-16L0-${degrees % 90 ? 28 : 24}L4-16Z`,
        transform: `rotate(${degrees})`,
      }),
    );
  }

  /** @type {Record<EffectKind, () => SVGElement[]>} */
  const MARKS = {
    hit: rays,
    crash: () => [star("fireball", 9, 22, 12), star("ray", 9, 13, 8)],
    knockout: () => [...rays(), path("cross-edge", CROSS), path("cross", CROSS)],
  };

  /**
   * @param {string} word
   * @returns {word is EffectKind}
   */
  function isKind(word) {
    return Object.hasOwn(MARKS, word);
  }

  /**
   * A mark around the origin. It is complete without its animation, as in a paused replay.
   * @param {EffectKind} kind
   * @param {number} radius Of the piece that it marks.
   * @param {boolean} isAnimated
   * @returns {SVGElement}
   */
  function draw(kind, radius, isAnimated) {
    return svg(
      "g",
      `effect effect-${kind}`,
      { transform: `scale(${radius / RADIUS})` },
      isAnimated && circle("shock", RADIUS),
      group(isAnimated ? "burst" : "", ...MARKS[kind]()),
    );
  }

  /**
   * @param {string} words Such as the damage.
   * @param {number} radius
   * @returns {SVGElement} The words, at the top of an effect of that radius.
   */
  function label(words, radius) {
    return text("callout loss", words, 0.85 * radius, 0, -radius);
  }

  /**
   * @param {EffectKind} kind
   * @returns {SVGElement} Its symbol for a legend.
   */
  function symbol(kind) {
    return icon(24, ...MARKS[kind]());
  }

  return { isKind, draw, label, symbol };
})();
