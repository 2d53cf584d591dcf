// Paints a custom game, whose scene is a list of shapes, an SVG, a grid of short strings, or text.

/* global Drawing, Painters, Plates, Shapes */

(() => {
  const { html, svg, canvas, group, at, circle, rect, text, tip, seatClass } = Drawing;
  const { plate, arena, score } = Plates;

  /**
   * @typedef {object} Scene
   * @property {string} [caption]
   * @property {number[]} [graph] A number for each seat.
   * @property {string} [measure] What those numbers count.
   * @property {string[]} [sides]
   * @property {number[]} [out]
   * @property {boolean} [notable]
   * @property {string[][] | null} [grid]
   * @property {string | null} [text]
   * @property {string} [svg]
   * @property {Shape[]} [shapes]
   * @property {number} [width]
   * @property {number} [height]
   */

  const UNNAMED_MEASURE = "Value";
  const CELL = 40;
  const RIM = 5;
  const LONGEST_LABEL = 8;
  // A scene does not say which seat owns a symbol. A number is assumed to be a seat, and by
  // convention X moves first and O second.
  const CONVENTIONAL_SYMBOLS = ["X", "O"];

  /**
   * A symbol's colour class. It depends only on the symbol, so that it stays the same from one
   * scene to the next.
   * @param {string} symbol
   * @returns {string}
   */
  function colourOf(symbol) {
    if (CONVENTIONAL_SYMBOLS.includes(symbol)) {
      return seatClass(CONVENTIONAL_SYMBOLS.indexOf(symbol));
    }
    const number = symbol.match(/\d{1,2}/);
    if (number) return seatClass(Number(number[0]));
    const sum = [...symbol].reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
    return seatClass(sum);
  }

  /**
   * @param {string} symbol
   * @returns {SVGElement}
   */
  function piece(symbol) {
    const letters = [...symbol.trim()];
    if (letters.length === 0) return circle("hole", 16);
    if (symbol === ".") return group("", circle("hole", 16), circle("faint", 1.5));
    const shown =
      letters.length > LONGEST_LABEL ? [...letters.slice(0, LONGEST_LABEL - 1), "\u2026"] : letters;
    const label = text("bold", shown.join(""), Math.min(18, 42 / shown.length));
    const body =
      letters.length > 2 ? rect("counter", [-17, -17, 34, 34], 7) : circle("counter", 16);
    return svg("g", colourOf(symbol), {}, tip(symbol), body, label);
  }

  /**
   * @param {string[][]} grid
   * @returns {SVGElement}
   */
  function board(grid) {
    const columns = grid.reduce((most, row) => Math.max(most, row.length), 0);
    const box = [-RIM, -RIM, columns * CELL + 2 * RIM, grid.length * CELL + 2 * RIM];
    const rows = grid.map((row, y) =>
      group("", ...row.map((it, x) => at((x + 0.5) * CELL, (y + 0.5) * CELL, piece(it)))),
    );
    const spoken = grid.map(
      (row, y) => `Row ${y}: ${row.map((it) => it.trim() || "empty").join(", ")}.`,
    );
    return canvas(box, spoken.join(" "), rect("tray", box, 12), ...rows);
  }

  /**
   * @param {string} words
   * @param {boolean} alone Whether it is the whole picture.
   * @returns {HTMLElement}
   */
  function textPanel(words, alone) {
    const element = html("pre", alone ? "sheet alone" : "sheet", words);
    const lines = words.split("\n");
    element.style.setProperty("--paint-lines", String(lines.length));
    element.style.setProperty(
      "--paint-columns",
      String(lines.reduce((most, line) => Math.max(most, line.length), 1)),
    );
    // It scrolls when even small letters do not fit, and the keyboard must reach it then.
    element.tabIndex = 0;
    return element;
  }

  /**
   * As an image, an SVG can run no script and fetch nothing.
   * @param {string} source
   * @param {string} label
   * @returns {HTMLElement}
   */
  function image(source, label) {
    const src = `data:image/svg+xml,${encodeURIComponent(source)}`;
    return Object.assign(html("img", "canvas"), { src, alt: label, decoding: "sync" });
  }

  /**
   * The picture, and its width over its height.
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {[Element, number]}
   */
  function drawing(scene, { names, before }) {
    const { shapes, width, height, svg: source, grid, text: words, caption } = scene;
    const label = caption || "The position";
    if (shapes && width && height) {
      return Shapes.draw({ ...scene, width, height, shapes }, before?.shapes, names.length, label);
    }
    if (source) return [image(source, label), width && height ? width / height : 2];
    if (grid?.some((row) => row.length > 0)) {
      return [board(grid), Math.max(...grid.map((row) => row.length)) / grid.length];
    }
    return [html("div", "desk", textPanel(words ?? "", true)), 2];
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Painting}
   */
  function paint(scene, options) {
    const { graph, measure = UNNAMED_MEASURE, sides, out } = scene;
    const plates = options.names.map((_, seat) =>
      plate(seat, options, {
        side: sides?.[seat],
        isOut: out?.includes(seat),
        score: graph && score(measure, graph[seat]),
      }),
    );
    const beside =
      scene.text && scene.grid?.some((row) => row.length > 0) && textPanel(scene.text, false);
    return { label: "The position", parts: [arena(...drawing(scene, options), plates), beside] };
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function read(scene, { before }) {
    const { graph, measure = UNNAMED_MEASURE, caption, out = [], shapes = [] } = scene;
    const scores = graph ?? null;
    if (!before) return { scores, measure };
    const logged = Boolean(caption) && caption !== before.caption;
    const isKnockout = out.some((seat) => !before.out?.includes(seat));
    const hasEffect = shapes.some((shape) => Shapes.isNewEffect(shape, before.shapes));
    let weight = logged ? 1 : 0.3;
    if (isKnockout) weight = 2.5;
    else if (scene.notable ?? hasEffect) weight = 1.5;
    const notable = isKnockout || (scene.notable ?? (logged || hasEffect));
    return { scores, measure, notable, logged, weight };
  }

  Painters.register("generic", { paint, read });
})();
