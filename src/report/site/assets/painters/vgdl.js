// Paints a VGDL game: its sprites, and each seat's score, health and resources.

/* global Painters */

(() => {
  const { html, svg, canvas, group, at, path, circle, rect, text, tip, star, icon } = Painters.tools;
  const { labelled, seatClass, name, chip, hearts, plate, legend } = Painters.tools;

  /** @typedef {[x: number, y: number, dx?: number, dy?: number]} Sprite */
  /** @typedef {{health?: number, resources?: Record<string, number>, alive?: boolean}} Secrets */
  /** @typedef {{name: string, score: number} & Secrets} Seat */

  /**
   * @typedef {object} Type
   * @property {number} layer
   * @property {string} colour
   * @property {string} shape
   * @property {[width: number, height: number]} [size]
   * @property {boolean} [parent]
   * @property {Sprite[]} sprites
   * @property {(number | null)[]} [seats]
   * @property {string} [motif] Not from the scene: `typesOf` adds it.
   */

  /**
   * Also has a `Type` under `type:NAME` for each type.
   * @typedef {object} Scene
   * @property {number} tick
   * @property {{game: string, level: number, width: number, height: number}} board
   * @property {Seat[]} seats
   */

  const CELL = 40;
  const PREFIX = "type:";
  const GHOST = "M-14 15V-1A14 14 0 0 1 14-1V15L9 11L5 15L0 11L-5 15L-9 11Z";

  /** These tell apart the types of one shape, which would differ only in colour. The first type has none. */
  const MOTIFS = ["M0 0h.1", "M-3 0H3", "M-3 0H3M0-3V3", "M0-3V3", "M-3 2L0-2L3 2", "M-2-2L2 2M2-2L-2 2", "M-2 2L2-2"];

  /**
   * Each shape around the origin, for a sprite that faces so many degrees from the right, if it faces any way.
   * @type {Record<string, (degrees: number | null) => PaintChild[]>}
   */
  const SHAPES = {
    floor: () => [rect("patch", [-19.5, -19.5, 39, 39], 3)],
    block: () => [
      rect("solid", [-19, -19, 38, 38], 4),
      path("shine", "M-14 12V-14H12"),
      path("shade", "M-12 15H15V-12"),
    ],
    crate: () => [rect("solid", [-15, -15, 30, 30], 3), path("shade", "M-10-10H10V10H-10ZM-10-10L10 10M10-10L-10 10")],
    gem: () => [path("solid", "M-7-11H7L14-3L0 14L-14-3Z"), path("shine", "M-11-3H11M-3-9L-5-3L0 10L5-3L3-9")],
    door: () => [path("solid", "M-14 17V-3A14 14 0 0 1 14-3V17Z"), path("opening", "M-7 17V-2A7 7 0 0 1 7-2V17Z")],
    nest: () => [circle("solid", 16), circle("shine", 11), circle("opening", 6.5)],
    spark: () => [star("solid", 8, 17, 8), circle("glint", 4)],
    arrow: (degrees) => [turned(degrees ?? -90, path("solid", "M15 0L-12-11L-6 0L-12 11Z"))],
    creature: (degrees) => [path("solid", GHOST), eye(-5.5, degrees), eye(5.5, degrees)],
    avatar: (degrees) => [
      degrees !== null && turned(degrees, path("nose", "M23 0L12-8V8Z")),
      circle("solid", 15.5),
      circle("glint", 10),
    ],
  };

  /**
   * @param {number} degrees
   * @param {SVGElement} shape
   * @returns {SVGElement}
   */
  function turned(degrees, shape) {
    return svg("g", "", { transform: `rotate(${degrees})` }, shape);
  }

  /**
   * @param {number} x
   * @param {number | null} degrees Where it looks.
   * @returns {SVGElement}
   */
  function eye(x, degrees) {
    const pupil = turned(degrees ?? 90, circle("opening", 2.2, 1.8));
    return at(x, -2, circle("glint", 4.5), pupil);
  }

  /**
   * @param {string} shape
   * @param {string} motif
   * @returns {SVGElement}
   */
  function emblem(shape, motif) {
    if (shape === "floor") return svg("path", "weave", { d: motif, transform: "scale(1.6)" });
    return at(11, 11, circle("stud", 5), path("motif", motif));
  }

  /**
   * @param {Type} type
   * @param {number | null} [degrees]
   * @param {number | null} [seat]
   * @returns {SVGElement}
   */
  function look({ colour, shape, motif }, degrees = null, seat = null) {
    const shapes = (SHAPES[shape] ?? SHAPES.block)(degrees);
    return svg(
      "g",
      "",
      { color: colour },
      ...shapes,
      motif && emblem(shape, motif),
      seat !== null && text("on-gold", seat, 15),
    );
  }

  /**
   * @param {string} title
   * @param {Type} type
   * @returns {SVGElement}
   */
  function sprites(title, type) {
    const [width, height] = type.size ?? [1, 1];
    const layer = group("", tip(title));
    type.sprites.forEach(([x, y, dx, dy], index) => {
      const degrees = dx === undefined || dy === undefined ? null : (Math.atan2(dy, dx) * 180) / Math.PI;
      const sprite = look(type, degrees, type.seats?.[index]);
      const [centreX, centreY] = [(x + width / 2) * CELL, (y + height / 2) * CELL];
      sprite.setAttribute("transform", `translate(${centreX} ${centreY}) scale(${width} ${height})`);
      layer.append(sprite);
    });
    return layer;
  }

  /**
   * @param {Scene} scene
   * @returns {Map<string, Type>} By name, from the lowest layer up.
   */
  function typesOf(scene) {
    const keyed = /** @type {[string, Type][]} */ (Object.entries(/** @type {object} */ (scene)));
    const types = keyed
      .filter(([key, type]) => key.startsWith(PREFIX) && (!type.parent || type.sprites.length > 0))
      .sort(([, a], [, b]) => a.layer - b.layer);
    return new Map(
      types.map(([key, type], index) => {
        const alike = types.slice(0, index).filter(([, other]) => other.shape === type.shape).length;
        const motif = alike > 0 && !type.seats ? MOTIFS[(alike - 1) % MOTIFS.length] : undefined;
        return [key.slice(PREFIX.length), { ...type, motif }];
      }),
    );
  }

  /**
   * @param {Scene} scene
   * @param {Map<string, Type>} types
   * @returns {SVGElement}
   */
  function level({ board }, types) {
    const [width, height] = [board.width * CELL, board.height * CELL];
    const columns = Array.from({ length: board.width }, (_, x) => `M${x * CELL} 0V${height}`);
    const rows = Array.from({ length: board.height }, (_, y) => `M0 ${y * CELL}H${width}`);
    const counts = [...types]
      .filter(([, type]) => type.sprites.length)
      .map(([title, type]) => `${type.sprites.length} ${title}`);
    const layers = [...types].map(([title, type]) => sprites(title, type));
    // An inner svg clips the sprites that have left the level.
    const inside = svg("svg", "", { width, height }, path("rule", [...columns, ...rows].join("")), ...layers);
    const label = `A level of ${board.width} by ${board.height} cells, with ${counts.join(", ")}`;
    return canvas([0, 0, width, height], label, rect("ground", [0, 0, width, height], 6), inside);
  }

  /**
   * @param {Seat} player
   * @param {number} seat
   * @param {Map<string, Type>} types
   * @returns {HTMLElement}
   */
  function standing({ name: bot, score, health = 0, resources = {}, alive }, seat, types) {
    const avatar = [...types.values()].find((type) => type.seats?.includes(seat));
    const held = Object.entries(resources).map(([title, count]) => {
      const type = types.get(title);
      return chip(type && icon(17, look(type)), name(`${title} ${count}`));
    });
    const heading = [
      avatar && icon(17, look(avatar, null, seat)),
      name(bot),
      labelled(html("span", "score", String(score)), `Score ${score}`),
    ];
    const facts = [
      alive === false && html("span", "chip strong", "out"),
      health > 0 && hearts(health, "health"),
      ...held,
    ];
    const element = plate(seatClass(seat), heading, facts);
    // The game's own colours name its sides, as in "red" and "blue", so the plate follows the avatar.
    if (avatar) element.style.setProperty("--paint-seat", avatar.colour);
    return element;
  }

  /**
   * @param {Scene} scene
   * @returns {Painting}
   */
  function paint(scene) {
    const types = typesOf(scene);
    const where = `${scene.board.game}, level ${scene.board.level}`;
    const parts = [
      html("div", "clock", html("b", "", `Tick ${scene.tick}`), name(where)),
      html("div", "plates", ...scene.seats.map((player, seat) => standing(player, seat, types))),
      level(scene, types),
      legend([...types].map(([title, type]) => [icon(20, look(type)), title])),
    ];
    return { label: `${where}, tick ${scene.tick}`, parts };
  }

  Painters.register("vgdl", paint);
})();
