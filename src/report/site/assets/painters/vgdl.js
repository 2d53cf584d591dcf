// Paints a VGDL game: its sprites, and each seat's score, health and resources.

/* global Drawing, Effects, Painters, Plates, VgdlArt, VgdlChanges, VgdlStory */

/**
 * @typedef {{health?: number, resources?: Record<string, number>, alive?: boolean, action?:
 *   string}} VgdlSecrets
 */
/** @typedef {{name: string, score: number} & VgdlSecrets} VgdlSeat */

/**
 * Also has a `VgdlType` under `type:NAME` for each type.
 * @typedef {object} VgdlScene
 * @property {string} caption
 * @property {number} tick
 * @property {{game: string, level: number, width: number, height: number}} board
 * @property {VgdlSeat[]} seats
 */

/** @typedef {[x: number, y: number, dx?: number, dy?: number]} VgdlSprite */

/**
 * @typedef {object} VgdlType
 * @property {number} layer
 * @property {string} colour
 * @property {string} shape
 * @property {[width: number, height: number]} [size]
 * @property {boolean} [parent]
 * @property {VgdlSprite[]} sprites
 * @property {(number | null)[]} [seats]
 * @property {string} [motif] This and the next are not from the scene: `typesOf` adds them.
 * @property {(degrees: number | null) => PaintChild[]} art
 */

(() => {
  const { html, svg, canvas, group, at, piece, path, circle, rect, tip, icon } = Drawing;
  const { name, chip, hearts, plate, arena, score, legend } = Plates;

  const CELL = 40;
  const { PREFIX, origins } = VgdlChanges;
  const UNANIMATED_SHAPES = ["floor", "spark"];

  /**
   * These tell apart the types of one shape, which would differ only in colour. The first type has
   * none.
   */
  const MOTIFS = [
    "M0 0h.1",
    "M-3 0H3",
    "M-3 0H3M0-3V3",
    "M0-3V3",
    "M-3 2L0-2L3 2",
    "M-2-2L2 2M2-2L-2 2",
    "M-2 2L2-2",
  ];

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
   * @param {VgdlType} type
   * @param {number | null} [degrees]
   * @param {number | null} [seat] An avatar has its seat's colour.
   * @returns {SVGElement}
   */
  function look({ colour, shape, motif, art }, degrees = null, seat = null) {
    const element = group("", ...art(degrees), motif && emblem(shape, motif));
    element.style.color = seat === null ? colour : `var(--seat-${seat})`;
    return element;
  }

  /**
   * @param {string} title
   * @param {VgdlType} type
   * @param {VgdlType | undefined} before
   * @returns {SVGElement}
   */
  function sprites(title, type, before) {
    const [width, height] = type.size ?? [1, 1];
    const centre = (/** @type {VgdlSprite} */ [x, y]) => [
      (x + width / 2) * CELL,
      (y + height / 2) * CELL,
    ];
    const from =
      before && !UNANIMATED_SHAPES.includes(type.shape)
        ? origins(type.sprites, before.sprites)
        : [];
    const layer = group("", tip(title));
    for (const [index, sprite] of type.sprites.entries()) {
      const [, , dx, dy] = sprite;
      const degrees =
        dx === undefined || dy === undefined ? null : (Math.atan2(dy, dx) * 180) / Math.PI;
      const shape = look(type, degrees, type.seats?.[index]);
      const was = from[index];
      if (type.size) shape.setAttribute("transform", `scale(${width} ${height})`);
      layer.append(piece(centre(sprite), was && centre(was), shape));
    }
    return layer;
  }

  /**
   * @param {VgdlScene} scene
   * @returns {Map<string, VgdlType>} By name, from the lowest layer up.
   */
  function typesOf(scene) {
    /** @type {[string, VgdlType][]} */
    const keyed = Object.entries(/** @type {object} */ (scene));
    const types = keyed
      .filter(([key, type]) => key.startsWith(PREFIX) && (!type.parent || type.sprites.length > 0))
      .map(([key, type]) => ({ ...type, title: key.slice(PREFIX.length) }))
      .map((type) => ({ ...type, known: VgdlArt.known(scene.board.game, type.title, type.shape) }))
      .sort((a, b) => a.layer - b.layer);
    return new Map(
      types.map(({ title, known, ...type }, index) => {
        const alike = types
          .slice(0, index)
          .filter((other) => other.shape === type.shape && !other.known).length;
        const motif =
          alike > 0 && !type.seats && !known ? MOTIFS[(alike - 1) % MOTIFS.length] : undefined;
        // A type named after a seat's avatar, such as `redShell` after `red`, belongs to that seat.
        const owner = types.find(
          (it) =>
            it.seats?.length === 1 &&
            new RegExp(`^${it.title.replace(/\W/g, ".")}[A-Z]`).test(title),
        );
        const colour = owner ? `var(--seat-${owner.seats?.[0]})` : type.colour;
        return [
          title,
          {
            ...type,
            colour,
            motif,
            art: known ?? VgdlArt.SHAPES[type.shape] ?? VgdlArt.SHAPES.block,
          },
        ];
      }),
    );
  }

  /**
   * @param {VgdlScene} scene
   * @param {Map<string, VgdlType>} types
   * @param {PaintOptions} options
   * @returns {SVGElement}
   */
  function level({ board }, types, { before, impacts = [] }) {
    const width = board.width * CELL;
    const height = board.height * CELL;
    const columns = Array.from({ length: board.width }, (_, x) => `M${x * CELL} 0V${height}`);
    const rows = Array.from({ length: board.height }, (_, y) => `M0 ${y * CELL}H${width}`);
    const counts = [...types]
      .filter(([, type]) => type.sprites.length)
      .map(([title, type]) => `${type.sprites.length} ${title}`);
    const layers = [...types].map(([title, type]) =>
      sprites(title, type, before?.[PREFIX + title]),
    );
    // An inner svg clips the sprites that have left the level.
    const inside = svg(
      "svg",
      "",
      { width, height },
      path("rule", [...columns, ...rows].join("")),
      ...layers,
    );
    const label = `A level of ${board.width} by ${board.height} cells, with ${counts.join(", ")}`;
    const effects = impacts.map(({ kind, x, y, label: damage }) =>
      at(
        (x + 0.5) * CELL,
        (y + 0.5) * CELL,
        Effects.draw(kind, 0.55 * CELL, Boolean(before)),
        damage && Effects.label(damage, 0.55 * CELL),
      ),
    );
    const ground = rect("ground", [0, 0, width, height], 6);
    ground.dataset.game = board.game;
    return canvas([0, 0, width, height], label, ground, inside, ...effects);
  }

  /**
   * @param {VgdlSeat} player
   * @param {number} seat
   * @param {Map<string, VgdlType>} types
   * @param {PaintOptions} options
   * @returns {HTMLElement}
   */
  function seatPlate(player, seat, types, options) {
    const { score: points, health = 0, resources = {}, alive, action } = player;
    const held = Object.entries(resources).map(([title, count]) => {
      const type = types.get(title);
      return chip(type && icon(17, look(type)), name(`${title} ${count}`));
    });
    const facts = [
      health > 0 && hearts("health", health),
      ...held,
      options.viewer !== null && action && chip(action),
    ];
    const avatar = [...types].find(([, type]) => type.seats?.includes(seat));
    return plate(seat, options, {
      side: options.names.length > 1 ? avatar?.[0] : undefined,
      isOut: alive === false,
      score: score("Score", points),
      facts,
    });
  }

  /**
   * @param {VgdlScene} scene
   * @param {PaintOptions} options
   * @returns {Painting}
   */
  function paint(scene, options) {
    const types = typesOf(scene);
    const { game, level: number, width, height } = scene.board;
    const where = `${game}, level ${number}`;
    const plates = scene.seats.map((player, seat) => seatPlate(player, seat, types, options));
    const parts = [
      html("div", "clock", html("b", "", `Tick ${scene.tick}`), where),
      arena(level(scene, types, options), width / height, plates),
      legend(
        [...types].map(([title, type]) => [
          icon(title === "beacon" ? 34 : 20, look(type, null, type.seats?.[0])),
          title,
        ]),
      ),
    ];
    return { label: `${where}, tick ${scene.tick}`, parts };
  }

  Painters.register("vgdl", { paint, read: VgdlStory.read });
})();
