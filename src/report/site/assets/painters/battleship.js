// Paints Battleship: each seat's board, with its ships and the shots fired at it.

/* global Drawing, Effects, Painters, Plates */

(() => {
  const { html, svg, canvas, group, at, path, circle, rect, text, star, icon, seatClass } = Drawing;
  const { nameOf, chip, plate, score, legend } = Plates;

  /** @typedef {[row: number, col: number]} Cell */
  /** @typedef {[row: number, col: number, rows: number, cols: number]} Box */
  /** @typedef {{area: Box, found: Cell[]}} Sonar */

  /**
   * @typedef {object} Scene
   * @property {{seat: number, kind: string, shots: Cell[]} | null} move
   * @property {string} marks0
   * @property {string} marks1
   * @property {Box[][]} ships
   * @property {number[][]} sunk
   * @property {(Sonar | null)[]} sonar
   * @property {({ship: number | null} | null)[]} shield
   * @property {string[][]} abilities
   */

  const MEASURE = "Hits made";
  const SIDE = 8;
  const CELL = 40;
  const SPAN = SIDE * CELL;
  const SHIELD = "M0-12L10-8V0Q10 8 0 13Q-10 8-10 0V-8Z";
  const STREAKS = "M-5-12L0-27M4-11L11-33M11-5L16-20";

  /** @type {Record<string, string>} */
  const ABILITIES = { SP: "Sonar", RF: "Rapid Fire", SD: "Shield", HS: "Hailstorm" };

  /** @type {Record<string, () => SVGElement>} */
  const MARKS = {
    H: () => group("", star("blast", 8, 16, 9), star("flame", 8, 8, 4.5)),
    M: () => group("", circle("ripple", 9), circle("splash", 4)),
    B: () => group("", path("blocked", SHIELD), path("blocked-bar", "M-5 0H5")),
  };

  /**
   * @param {Cell} cell
   * @param {...PaintChild} children
   * @returns {SVGElement}
   */
  function onCell([row, col], ...children) {
    return at((col + 0.5) * CELL, (row + 0.5) * CELL, ...children);
  }

  /**
   * @param {Box} box
   * @param {number} inset
   * @returns {number[]} Its left, top, width and height in the drawing.
   */
  function bounds([row, col, rows, cols], inset) {
    return [
      col * CELL + inset,
      row * CELL + inset,
      cols * CELL - 2 * inset,
      rows * CELL - 2 * inset,
    ];
  }

  /** @returns {SVGElement} */
  function sea() {
    const steps = Array.from({ length: SIDE }, (_, index) => index);
    const lines = steps
      .slice(1)
      .map((index) => `M${index * CELL} 0V${SPAN}M0 ${index * CELL}H${SPAN}`);
    const numbers = steps.flatMap((index) => [
      text("faint", index, 12, (index + 0.5) * CELL, -10),
      text("faint", index, 12, -10, (index + 0.5) * CELL),
    ]);
    return group(
      "",
      rect("sea", [0, 0, SPAN, SPAN], 8),
      path("sea-lines", lines.join("")),
      ...numbers,
    );
  }

  /**
   * A ship around the origin, with its bow to the right.
   * @param {number} length In cells.
   * @param {number} beam In cells.
   * @returns {SVGElement}
   */
  function hull(length, beam) {
    const x = (length * CELL) / 2 - 3;
    const y = (beam * CELL) / 2 - 5;
    const outline = `M${8 - x} ${-y}H${x - 30}Q${x - 8} ${-y} ${x} 0Q${x - 8} ${y} ${x - 30} ${y}H${8 - x}
      Q${-x} ${y} ${-x} ${y - 8}V${8 - y}Q${-x} ${-y} ${8 - x} ${-y}Z`;
    const turrets = Array.from({ length }, (_, index) =>
      at(
        (index + 0.5 - length / 2) * CELL - 3,
        0,
        path("barrel", "M0 0H13"),
        circle("turret", 6.5),
      ),
    );
    const flightDeck = [
      rect("turret", [-x + 14, -y + 6, 28, 10], 3),
      path("runway", `M${10 - x} 0H${x - 14}`),
    ];
    return group("", path("hull", outline), ...(beam > 1 ? flightDeck : turrets));
  }

  /**
   * @param {Box} box
   * @param {string} classes
   * @returns {SVGElement}
   */
  function ship([row, col, rows, cols], classes) {
    const x = (col + cols / 2) * CELL;
    const y = (row + rows / 2) * CELL;
    const transform = `translate(${x} ${y}) rotate(${rows > cols ? -90 : 0})`;
    return svg(
      "g",
      "",
      { transform },
      group(classes, hull(Math.max(rows, cols), Math.min(rows, cols))),
    );
  }

  /** @returns {SVGElement} Marks a cell in which the sonar found a ship. */
  function echo() {
    return path("echo", "M0-17L17 0L0 17L-17 0Z");
  }

  /** @returns {SVGElement} Marks a cell that the last move fired at. */
  function sights() {
    return path("sights", "M-18-9V-18H-9M9-18H18V-9M18 9V18H9M-9 18H-18V9");
  }

  /**
   * @param {Sonar} sonar
   * @param {boolean} fresh
   * @returns {SVGElement}
   */
  function sonarArea({ area, found }, fresh) {
    return group(
      fresh ? "pop" : "",
      rect("sonar", bounds(area, 1), 8),
      ...found.map((cell) => onCell(cell, echo())),
    );
  }

  /** @returns {SVGElement} The streaks behind a hailstone. */
  function hail() {
    return group("fall", path("hail", STREAKS));
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @returns {string} The letters of the shots on that seat's board.
   */
  function marksOf(scene, seat) {
    return seat === 0 ? scene.marks0 : scene.marks1;
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @returns {SVGElement[]}
   */
  function shots(scene, seat) {
    const latest = scene.move && scene.move.seat !== seat ? scene.move.shots : [];
    const marks = [...marksOf(scene, seat)].flatMap((letter, index) => {
      if (!(letter in MARKS)) return [];
      const fresh = latest.some(([row, col]) => row * SIDE + col === index);
      return onCell(
        [Math.floor(index / SIDE), index % SIDE],
        group(fresh ? "pop" : "", MARKS[letter]()),
      );
    });
    return [
      ...marks,
      ...latest.map((cell) => onCell(cell, scene.move?.kind === "hail" && hail(), sights())),
    ];
  }

  /**
   * @param {number} seat
   * @param {PaintOptions} options
   * @returns {SVGElement[]} The effects on that seat's board.
   */
  function effects(seat, { impacts = [], before }) {
    return impacts
      .filter((impact) => impact.seat === seat)
      .map(({ kind, x, y }) => onCell([y, x], Effects.draw(kind, 22, Boolean(before))));
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @param {PaintOptions} options
   * @returns {SVGElement}
   */
  function seatBoard(scene, seat, options) {
    const owner = nameOf(options.names, seat);
    const ships = scene.ships[seat];
    const sunk = scene.sunk[seat];
    const sonar = scene.sonar[seat];
    const placed = scene.move?.kind === "place" && scene.move.seat === seat ? ships.length - 1 : -1;
    const shipClass = (/** @type {number} */ index) => {
      if (sunk.includes(index)) return "sunk";
      return index === placed ? "pop" : "";
    };
    const shielded = ships[scene.shield[seat]?.ship ?? -1];
    const [hits, misses, blocked] = ["H", "M", "B"].map(
      (letter) => marksOf(scene, seat).split(letter).length - 1,
    );
    return canvas(
      [-20, -20, SPAN + 24, SPAN + 24],
      `The waters of ${owner}. Ships shown: ${ships.length}, sunk: ${sunk.length}. ` +
        `Hits: ${hits}, misses: ${misses}, blocked: ${blocked}.`,
      sea(),
      ...ships.map((box, index) => ship(box, shipClass(index))),
      shielded && rect("bubble", bounds(shielded, -2), 18),
      sonar && sonarArea(sonar, scene.move?.kind === "sonar" && scene.move.seat !== seat),
      ...shots(scene, seat),
      ...effects(seat, options),
    );
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @param {PaintOptions} options
   * @returns {HTMLElement}
   */
  function side(scene, seat, options) {
    const { viewer } = options;
    const facts = [
      chip(`Ships lost ${scene.sunk[seat].length}`),
      viewer !== null && viewer !== seat && chip("ships hidden"),
      scene.shield[seat] && html("span", "chip strong", "Shield up"),
      ...scene.abilities[seat].map((code) => chip(ABILITIES[code] ?? code)),
    ];
    const hits = score(MEASURE, hitsBy(scene, seat));
    return html(
      "div",
      `waters ${seatClass(seat)}`,
      plate(seat, options, { isActive: scene.move?.seat === seat, score: hits, facts }),
      seatBoard(scene, seat, options),
    );
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @returns {number} How many of its shots have hit.
   */
  function hitsBy(scene, seat) {
    return marksOf(scene, 1 - seat).split("H").length - 1;
  }

  /** @returns {HTMLElement} */
  function boardLegend() {
    return legend([
      [icon(18, MARKS.H()), "hit"],
      [icon(14, MARKS.M()), "miss"],
      [icon(16, MARKS.B()), "blocked"],
      [icon(21, sights()), "last shot"],
      [icon(14, at(-5, 19, path("hail", STREAKS))), "hail"],
      [icon(22, rect("sonar", [-20, -20, 40, 40], 6), echo()), "sonar, ship found"],
      [icon(22, rect("bubble", [-19, -13, 38, 26], 13)), "shield"],
      [icon(22, group("sunk", path("hull", "M-19-11H2Q14-11 20 0Q14 11 2 11H-19Z"))), "sunk"],
    ]);
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Painting}
   */
  function paint(scene, options) {
    const sides = [0, 1].map((seat) => side(scene, seat, options));
    return {
      label: "Battleship: both boards",
      parts: [html("div", "boards", ...sides), boardLegend()],
    };
  }

  /**
   * A seat's scenes lack the ships that it has sunk, so its own shots are only ever hits.
   * @param {Scene} scene
   * @param {Scene} before
   * @param {number} seat
   * @returns {Impact[]} A knockout on each cell of that seat's ship if it has just sunk, and a hit
   *   on any other cell that has just been hit.
   */
  function impactsOn(scene, before, seat) {
    const wrecks = scene.sunk[seat]
      .filter((ship) => !before.sunk[seat].includes(ship))
      .map((ship) => scene.ships[seat][ship]);
    /** @type {Impact[]} */
    const impacts = [];
    for (const [index, letter] of [...marksOf(scene, seat)].entries()) {
      const x = index % SIDE;
      const y = Math.floor(index / SIDE);
      const covers = (/** @type {Box} */ [row, col, rows, cols]) =>
        y >= row && y < row + rows && x >= col && x < col + cols;
      const isNewHit = letter === "H" && marksOf(before, seat)[index] !== "H";
      if (wrecks.some(covers)) impacts.push({ kind: "knockout", x, y, seat });
      else if (isNewHit) impacts.push({ kind: "hit", x, y, seat });
    }
    return impacts;
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function read(scene, { before }) {
    const scores = [0, 1].map((seat) => hitsBy(scene, seat));
    const impacts = before ? [0, 1].flatMap((seat) => impactsOn(scene, before, seat)) : [];
    const isHit = impacts.length > 0;
    const changed = (/** @type {"sunk" | "abilities"} */ key) =>
      String(before?.[key]) !== String(scene[key]);
    const isMajorChange = () =>
      changed("sunk") || (changed("abilities") && before.ships.flat().length > 0);
    const isMajor = Boolean(before) && isMajorChange();
    const notable = isMajor || isHit;
    const ordinaryWeight = isHit ? 1 : 0.6;
    const weight = isMajor ? 2.5 : ordinaryWeight;
    return { scores, measure: MEASURE, notable, weight, impacts };
  }

  Painters.register("battleship", { paint, read });
})();
