// How VGDL sprites look: chosen by the type's name if it has artwork, and otherwise by its shape.

/* global Drawing */
/* exported VgdlArt */

const VgdlArt = (() => {
  const { svg, group, at, path, circle, rect, star } = Drawing;

  /** @typedef {(degrees: number | null) => PaintChild[]} Art Centred, and facing this angle. */

  const GHOST = "M-14 15V-1A14 14 0 0 1 14-1V15L9 11L5 15L0 11L-5 15L-9 11Z";

  /**
   * @param {number} degrees
   * @param {...PaintChild} shapes
   */
  function turned(degrees, ...shapes) {
    return svg("g", "", { transform: `rotate(${degrees})` }, ...shapes);
  }

  /**
   * @param {string} color
   * @param {...PaintChild} shapes
   */
  function tinted(color, ...shapes) {
    return svg("g", "", { color }, ...shapes);
  }

  /**
   * @param {number} x
   * @param {number | null} degrees Where it looks.
   */
  function eye(x, degrees) {
    return at(x, -2, circle("glint", 4.5), turned(degrees ?? 90, circle("opening", 2.2, 1.8)));
  }

  /** A person in the seat's colour, under a hat. @param {...PaintChild} hat */
  function person(...hat) {
    const face = tinted("#f3c9a0", circle("solid", 9, 0, -3));
    const eyes = [-3.5, 3.5].map((x) => circle("opening", 1.4, x, -2));
    return [path("solid outlined", "M-14 18Q-14 4 0 4Q14 4 14 18Z"), face, ...eyes, ...hat];
  }

  /** @type {Record<string, Art>} */
  const SHAPES = {
    floor: () => [rect("patch", [-19.5, -19.5, 39, 39], 3)],
    block: () => [
      rect("solid", [-19, -19, 38, 38], 4),
      path("shine", "M-14 12V-14H12"),
      path("shade", "M-12 15H15V-12"),
    ],
    crate: () => [
      rect("solid", [-15, -15, 30, 30], 3),
      path("shade", "M-10-10H10V10H-10ZM-10-10L10 10M10-10L-10 10"),
    ],
    gem: () => [
      path("solid", "M-7-11H7L14-3L0 14L-14-3Z"),
      path("shine", "M-11-3H11M-3-9L-5-3L0 10L5-3L3-9"),
    ],
    door: () => [
      path("solid", "M-14 17V-3A14 14 0 0 1 14-3V17Z"),
      path("opening", "M-7 17V-2A7 7 0 0 1 7-2V17Z"),
    ],
    nest: () => [circle("solid", 16), circle("shine", 11), circle("opening", 6.5)],
    spark: () => [star("solid", 8, 17, 8), circle("glint", 4)],
    arrow: (degrees) => [turned(degrees ?? -90, path("solid", "M15 0L-12-11L-6 0L-12 11Z"))],
    creature: (degrees) => [path("solid", GHOST), eye(-5.5, degrees), eye(5.5, degrees)],
    avatar: (degrees) => [
      degrees !== null && turned(degrees, path("nose", "M23 0L12-8V8Z")),
      circle("solid", 15.5),
      eye(-5.5, degrees),
      eye(5.5, degrees),
    ],
  };

  /** By the last word of a type's name, as in `redBank`. @type {Map<string, Art>} */
  const NAMED_ART = new Map(
    Object.entries({
      wall: () => [
        rect("solid", [-20, -20, 40, 40], 2),
        path("shade", "M-19-7H19M-19 7H19M0-19V-7M-9-7V7M9-7V7M0 7V19"),
      ],
      bare: () => [rect("bare", [-19.5, -19.5, 39, 39], 3)],
      paint: () => [rect("paint", [-19.5, -19.5, 39, 39], 7)],
      bank: () => [
        path("solid", "M-18-6L0-19L18-6ZM-15-4H15V13H-15ZM-19 13H19V19H-19Z"),
        path("shade", "M-9-1V10M0-1V10M9-1V10"),
      ],
      vein: () => [
        path("solid", "M-18 16L-14-6L-3-16L11-11L18 16Z"),
        path("shade", "M-8 10L-2 0L7 4L11-4"),
      ],
      bat: () => [
        path(
          "solid",
          "M0-4L-4-11L-6-4Q-14-12-20 2Q-15 0-12 7Q-7 3 0 12Q7 3 12 7Q15 0 20 2Q14-12 6-4L4-11Z",
        ),
        ...[-2.5, 2.5].map((x) => circle("opening", 1.4, x)),
      ],
      // A ring of light, which a tank under it does not hide.
      beacon: () => [circle("beam", 26), group("", path("solid", "M0-33L7-24L0-15L-7-24Z"))],
      glint: () => [-1, 1].map((side) => at(14 * side, -12 * side, star("solid", 4, 7, 2.5))),
      shell: (/** @type {number | null} */ degrees) => [
        turned(degrees ?? 0, path("solid", "M-8-4H3Q11 0 3 4H-8Z")),
      ],
      pot: () => [
        path("solid", "M-11-8H11L9 14H-9Z"),
        path("handle", "M-11-8A11 11 0 0 1 11-8"),
        path("shine", "M-7-2H7"),
      ],
      roller: (/** @type {number | null} */ degrees) => [
        turned(
          degrees ?? 0,
          path("handle", "M4 0H-15"),
          rect("solid outlined", [2, -16, 12, 32], 5),
        ),
      ],
      coin: () => [circle("solid", 11), circle("shade", 7), path("shade", "M0-3V3")],
      key: () => [
        path("solid", "M-3-2H16V8H12V3H9V7H5V3H-3Z"),
        circle("solid", 8, -9),
        circle("opening", 3, -10),
      ],
      gate: () => [
        path("bars", "M-17-12H17M-17 12H17M-13-18V18M-4-18V18M4-18V18M13-18V18"),
        circle("gold", 5),
      ],
      guard: () => [
        tinted(
          "#6f86b8",
          ...person(path("solid", "M-10-6Q-10-17 0-17Q10-17 10-6Z"), path("handle", "M16 18V-17")),
        ),
      ],
      hound: () => [
        path("solid", "M-9-12L-17-8L-16 6L-10 2Q-10 15 0 15Q10 15 10 2L16 6L17-8L9-12Z"),
        ...[
          circle("opening", 1.8, -4.5, -3),
          circle("opening", 1.8, 4.5, -3),
          circle("opening", 3.2, 0, 7),
        ],
      ],
      tree: () => [
        tinted("#8a5a33", rect("solid", [-3, 4, 6, 15])),
        path("solid", "M-10 9A9 9 0 0 1-11-8A11 11 0 0 1 11-8A9 9 0 0 1 10 9Z"),
      ],
      nest: () => [
        path("solid", "M0-6Q12-4 11 6Q9 17 0 18Q-9 17-11 6Q-12-4 0-6Z"),
        path("shade", "M-9 2H9M-9 8H9"),
        circle("opening", 2.5, 0, 12),
      ],
      apple: () => [
        path("solid", "M0-7Q13-13 12 2Q10 15 0 12Q-10 15-12 2Q-13-13 0-7Z"),
        tinted("#4c9a3f", path("solid", "M0-8Q1-17 9-15Q7-8 0-8Z")),
      ],
      wasp: () => [
        tinted("#dff1ff", ...[-8, 8].map((x) => circle("solid", 7, x, -7))),
        path("solid", "M0-12Q8-10 8 0Q7 9 0 17Q-7 9-8 0Q-8-10 0-12Z"),
        path("stripe", "M-6-2H6M-5 5H5"),
      ],
      pebble: () => [circle("solid", 5)],
    }),
  );

  /** The avatars of the bundled games. @type {Map<string, Art>} */
  const AVATARS = new Map(
    Object.entries({
      gemrush: () =>
        person(path("solid", "M-12-6H12L10-9Q8-18 0-18Q-8-18-10-9Z"), circle("gold", 3.2, 0, -12)),
      turf: (/** @type {number | null} */ degrees) => [
        circle("glint", 19),
        ...person(path("solid", "M-11-7Q-12-17 2-17Q13-16 11-8Z")),
        turned(degrees ?? 0, path("nose", "M25 0L19-5V5Z")),
      ],
      beacon: (/** @type {number | null} */ degrees) => [
        turned(
          degrees ?? 0,
          tinted("#4a4f5c", ...[-15, 8].map((y) => rect("solid", [-15, y, 30, 7], 3))),
          ...[
            rect("solid", [-12, -10, 24, 20], 4),
            rect("solid outlined", [0, -2.5, 21, 5], 1),
            circle("solid outlined", 7),
          ],
        ),
      ],
      vault: () =>
        person(
          path("solid", "M-9-7Q-9-16 0-16Q9-16 9-7Z"),
          path("stripe", "M-8-2H8"),
          ...[-3.5, 3.5].map((x) => circle("glint", 1.3, x, -2)),
        ),
      orchard: () =>
        person(
          tinted("#c9924a", path("solid", "M-17-19H17L12-9H-12Z"), path("shade", "M-13-14H13")),
        ),
    }),
  );

  /**
   * @param {string} game
   * @param {string} title The type's name.
   * @param {string} shape
   * @returns {Art | undefined} Undefined if the type has no artwork of its own.
   */
  function known(game, title, shape) {
    return shape === "avatar"
      ? AVATARS.get(game)
      : NAMED_ART.get(title.replace(/^[a-z]+(?=[A-Z])/, "").toLowerCase());
  }

  return { SHAPES, known };
})();
