// Paints tactics: the map, the units with their HP and effects, their plans, and what each step
// did.

/* global Drawing, Effects, Painters, Plates */

(() => {
  const { html, svg, canvas, group, at, piece: moving, path, circle, rect, text } = Drawing;
  const { tip, star, icon, labelled } = Drawing;
  const { name, chip, score, plate, arena, legend, signed } = Plates;

  /** @typedef {[row: number, col: number]} Cell */
  /**
   * @typedef {{label: string, kind: string, team: string | null, max_hp: number, blocking:
   *   boolean}} Piece
   */
  /**
   * @typedef {{id: string, cell: Cell, hp: number, effects?: {name: string, steps_left: number}[]}}
   *   Entity
   */
  /**
   * @typedef {{team: string, name: string, hp: number, points: number, points_to_win: number |
   *   null}} Side
   */
  /** @typedef {{id: string, cell: Cell, hp: number, removed: boolean}} Change */

  /**
   * @typedef {object} Arrow
   * @property {string} id
   * @property {string} action
   * @property {"move" | "harm" | "help"} tone
   * @property {Cell} from
   * @property {Cell} to
   * @property {"planned" | "done" | "casting" | "collided" | "skipped"} status
   * @property {number} [step]
   * @property {Cell[]} [area]
   * @property {string} [reason]
   */

  /**
   * @typedef {object} Scene
   * @property {string[]} map
   * @property {{round: number, round_limit: number, team: string, step: number}} clock
   * @property {Side[]} teams
   * @property {Record<string, Piece>} roster
   * @property {Entity[]} entities
   * @property {Arrow[]} plans
   * @property {Arrow[]} arrows
   * @property {Change[]} changes
   * @property {{from: string, text: string}[]} messages
   */

  const CELL = 40;
  const MARGIN = 14;
  const TILE = [-19, -19, 38, 38];
  const HEADS = {
    move: "M-7-6L0 0L-7 6",
    harm: "M1 0L-10-5.5L-7 0L-10 5.5Z",
    help: "M-9 0H1M-4-5V5",
  };

  /** Emblems for the kinds of the bundled scenarios. Any other kind shows its label. */
  const EMBLEMS = new Map([
    ["knight", "M8-8L-5 5M-7-1L1 7M-5 5L-8 8M8-8H4L-3 1M8-8V-4L-1 3"],
    ["archer", "M-3-9Q10 0-3 9ZM-8 0H9M6-3L9 0L6 3"],
    ["mage", "M-9 7H9M-6 7L1-9L6 7M-4 2H4"],
    ["wisp", "M0 0A2 2 0 0 1 4 0A4 4 0 0 1-4 0A6 6 0 0 1 8 0A8 8 0 0 1-6 6"],
    ["crate", "M-12-12H12V12H-12ZM-12-12L12 12M12-12L-12 12"],
    ["spring", "M0-13C4-6 10-2 10 3A10 9 0 0 1-10 3C-10-2-4-6 0-13ZM-4 3H4M0-1V7"],
    ["thorns", "M-14 10L-11-5L-5 4L0-12L5 4L11-5L14 10Z"],
  ]);

  /**
   * @param {Cell} cell
   * @returns {[x: number, y: number]}
   */
  function centre([row, col]) {
    return [(col + 0.5) * CELL, (row + 0.5) * CELL];
  }

  /**
   * @param {string} letter
   * @returns {SVGElement}
   */
  function tile(letter) {
    if (letter === "z") {
      return group("", rect("zone", TILE, 4), path("zone-mark", "M0-5L5 0L0 5L-5 0Z"));
    }
    if (letter !== "#") return rect("ground", TILE, 4);
    return group(
      "",
      rect("wall", TILE, 4),
      path("mortar", "M-19-6H19M-19 7H19M0-19V-6M-9-6V7M9-6V7M0 7V19"),
    );
  }

  /**
   * A piece without its numbers. Red ones are round and blue ones square, so that colour is not the
   * only cue.
   * @param {Pick<Piece, "team" | "kind" | "label">} piece
   * @returns {SVGElement}
   */
  function body({ team, kind, label }) {
    const emblem = EMBLEMS.get(kind);
    if (!team) {
      if (emblem) return path(`object ${kind}`, emblem);
      return group("", rect("object", [-12, -12, 24, 24], 4), text("bold", label, 15));
    }
    const shape = team === "red" ? circle("unit", 15.5) : rect("unit", [-14.5, -14.5, 29, 29], 6);
    return group(
      `team-${team}`,
      shape,
      emblem ? path("emblem", emblem) : text("on-badge", label, 15),
    );
  }

  /**
   * @param {Entity} entity
   * @returns {string[]} Each with the steps that it has left.
   */
  function effectsOf({ effects = [] }) {
    return effects.map((effect) => `${effect.name} ${effect.steps_left}`);
  }

  /** @returns {SVGElement} */
  function effectMark() {
    return star("gold", 4, 8, 3);
  }

  /**
   * @param {Piece} piece
   * @returns {PaintChild} The label of a unit whose body shows an emblem instead.
   */
  function nameTag({ team, kind, label }) {
    return team && EMBLEMS.has(kind) && text("tag", label, 12, -11, -14);
  }

  /**
   * @param {Scene} scene
   * @param {Entity} entity
   * @returns {SVGElement}
   */
  function figure(scene, entity) {
    const piece = scene.roster[entity.id];
    const gauge = group(
      "",
      rect("gauge", [-15, 13, 30, 6], 3),
      rect("hp", [-14, 14, (28 * entity.hp) / piece.max_hp, 4], 2),
    );
    const who = `${piece.label} ${piece.kind} (${entity.id})`;
    return group(
      "",
      tip([who, `${entity.hp} of ${piece.max_hp} HP`, ...effectsOf(entity)].join(", ")),
      body(piece),
      (piece.team !== null || entity.hp < piece.max_hp) && gauge,
      nameTag(piece),
      entity.effects && at(13, -13, effectMark()),
    );
  }

  /**
   * @param {Scene} scene
   * @param {Entity} entity
   * @param {Scene | null} before
   * @returns {SVGElement} The entity on its cell, in a corner if it shares the cell.
   */
  function placed(scene, entity, before) {
    const onSameCell = scene.entities.filter((it) => String(it.cell) === String(entity.cell));
    const shift =
      onSameCell.length > 1 ? (onSameCell.indexOf(entity) / (onSameCell.length - 1) - 0.5) * 16 : 0;
    const transform = `translate(${shift} ${shift}) scale(${onSameCell.length > 1 ? 0.72 : 1})`;
    const was = before?.entities.find((it) => it.id === entity.id);
    return moving(
      centre(entity.cell),
      was && centre(was.cell),
      svg("g", "", { transform }, figure(scene, entity)),
    );
  }

  /** @returns {SVGElement} */
  function skippedMark() {
    return group("", circle("refusal", 6), path("refusal", "M-4 4L4-4"));
  }

  /**
   * Moves go straight and other actions in an arc, so that one does not hide the other.
   * @param {Arrow} arrow
   * @param {string} team
   * @returns {SVGElement}
   */
  function arrowShape({ action, tone, from, to, status, step, reason }, team) {
    const [x, y] = centre(from);
    const [endX, endY] = centre(to);
    const length = Math.hypot(endX - x, endY - y);
    const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
    const walked = tone === "move" && status === "done";
    const start = tone === "move" ? 2 : 9;
    const short = status === "collided" || walked ? CELL / 2 : start;
    const end = length - short;
    const bend = tone === "move" ? 0 : -(8 + 5 * (step ?? 1));
    const turn = (Math.atan2(-2 * bend, end - start) * 180) / Math.PI;
    const shaft = length
      ? `M${start} 0Q${(start + end) / 2} ${bend} ${end} 0`
      : "M0-18A18 18 0 1 0 18 0";
    const head = svg("path", "head", {
      d: HEADS[tone],
      transform: length ? `translate(${end} 0) rotate(${turn})` : "translate(18 -4) rotate(-90)",
    });
    /** @type {(along: number, across: number, mark: SVGElement) => SVGElement} */
    const upright = (along, across, mark) =>
      svg("g", "", { transform: `translate(${along} ${across}) rotate(${-degrees})` }, mark);
    const [along, across] = length ? [(start + end) / 2, bend / 2] : [-27 + 13 * (step ?? 2), 18];
    return svg(
      "g",
      `arrow team-${team} ${tone} ${status}`,
      { transform: `translate(${x} ${y}) rotate(${degrees})` },
      tip(reason ? `${action}: ${reason}` : `${action}, ${status}`),
      path("shaft", shaft),
      status === "collided" ? upright(Math.max(end, 0), 0, Effects.draw("crash", 10, true)) : head,
      status === "skipped" && upright(along, across, skippedMark()),
      step !== undefined &&
        upright(along, across, group("", circle("order", 6), text("bold", step, 9))),
    );
  }

  /**
   * @param {Arrow} arrow
   * @returns {SVGElement}
   */
  function affectedArea({ area = [], tone, status }) {
    return group(
      `${tone} ${status}`,
      ...area.map((cell) => at(...centre(cell), rect("area", [-18, -18, 36, 36], 4))),
    );
  }

  /**
   * @param {Scene} scene
   * @param {Change} change
   * @returns {SVGElement}
   */
  function callout(scene, change) {
    const earlier = scene.changes.slice(0, scene.changes.indexOf(change));
    const stacked = earlier.filter((it) => String(it.cell) === String(change.cell)).length;
    const number = text(
      `callout ${change.hp < 0 ? "loss" : "gain"}`,
      signed(change.hp),
      18,
      9,
      -21 + 16 * stacked,
    );
    return at(...centre(change.cell), group("rise", number));
  }

  /**
   * @param {Scene} scene
   * @param {Change} change
   * @returns {PaintChild} The mark of a hit, or what is left of a piece that was removed.
   */
  function injury({ roster }, { id, cell, hp, removed }) {
    if (!removed) return hp < 0 && at(...centre(cell), Effects.draw("hit", 19, true));
    return at(
      ...centre(cell),
      group("fainted", body(roster[id])),
      Effects.draw("knockout", 19, true),
      nameTag(roster[id]),
    );
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {SVGElement}
   */
  function board(scene, { before, viewer }) {
    const { map, roster, entities, changes } = scene;
    // A spectator sees only what happens. A seat's view adds its plans, moves and skipped actions.
    const isShown = (/** @type {Arrow} */ it) =>
      viewer !== null || (it.tone !== "move" && it.status !== "skipped");
    const plans = viewer === null ? [] : scene.plans;
    const arrows = scene.arrows.filter(isShown);
    const units = entities.filter((it) => roster[it.id].team);
    const descriptions = units.map(
      ({ id, cell }) => `${roster[id].label} at row ${cell[0]}, column ${cell[1]}`,
    );
    // A larger map is drawn at a smaller scale.
    const coordinateSize = map[0].length > 12 ? 13 : 10;
    return canvas(
      [-MARGIN, -MARGIN, map[0].length * CELL + 2 * MARGIN, map.length * CELL + 2 * MARGIN],
      `The map: ${descriptions.join("; ")}`,
      ...[...map[0]].map((_, col) => text("faint", col, coordinateSize, (col + 0.5) * CELL, -7)),
      ...map.map((_, row) => text("faint", row, coordinateSize, -7, (row + 0.5) * CELL)),
      ...map.map((letters, row) =>
        group("", ...[...letters].map((letter, col) => at(...centre([row, col]), tile(letter)))),
      ),
      ...arrows.map(affectedArea),
      // The effects lie under the pieces, whose labels the caption refers to.
      ...changes.map((change) => injury(scene, change)),
      ...entities.map((entity) => placed(scene, entity, before)),
      ...[...plans, ...arrows].map((arrow) => arrowShape(arrow, roster[arrow.id].team ?? "none")),
      ...changes.map((change) => callout(scene, change)),
    );
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @param {PaintOptions} options
   * @returns {HTMLElement}
   */
  function squad(scene, seat, options) {
    const { team, hp, points, points_to_win } = scene.teams[seat];
    const members = Object.entries(scene.roster).filter(([, piece]) => piece.team === team);
    const units = members.map(([id, piece]) => {
      const entity = scene.entities.find((it) => it.id === id);
      const state = html("b", "", entity ? `${entity.hp}/${piece.max_hp}` : "out");
      const about = entity?.effects
        ? effectsOf(entity).map((words) => html("span", "condition", icon(9, effectMark()), name(words)))
        : [html("span", "kind", name(piece.kind))];
      return html(
        "span",
        entity ? "member" : "member gone",
        icon(17, body(piece)),
        piece.label,
        state,
        ...about,
      );
    });
    return plate(seat, options, {
      side: team,
      isOut: hp === 0,
      isActive: scene.clock.team === team,
      score: score("HP", hp),
      facts: [points_to_win !== null && chip(`Zone points ${points}/${points_to_win}`)],
      below: html("div", "squad", ...units),
    });
  }

  /**
   * @param {Scene} scene
   * @returns {HTMLElement}
   */
  function messageList({ messages, roster }) {
    const paragraphs = messages.map((it) =>
      html(
        "p",
        "",
        html("b", "", roster[it.from]?.label ?? it.from),
        " ",
        html("bdi", "", it.text),
      ),
    );
    const element = labelled(html("div", "chatter", ...paragraphs), "Messages", "group");
    if (paragraphs.length > 0) element.tabIndex = 0;
    return element;
  }

  /**
   * @param {Scene} scene
   * @param {boolean} withPlans
   * @returns {HTMLElement}
   */
  function mapLegend({ map, roster }, withPlans) {
    /** @type {(tone: Arrow["tone"], status?: string) => SVGElement} */
    const sample = (tone, status = "") =>
      icon(
        11,
        group(
          `arrow ${tone} ${status}`,
          path("shaft", "M-10 0H6"),
          at(9, 0, path("head", HEADS[tone])),
        ),
      );
    const objects = new Map(
      Object.values(roster).flatMap((piece) => (piece.team ? [] : [[piece.kind, piece]])),
    );
    /** @type {[SVGElement, string][]} */
    const entries = [
      [sample("harm"), "harm"],
      [sample("help"), "help"],
      [icon(22, group("harm casting", rect("area", TILE, 4))), "being cast"],
    ];
    if (withPlans) {
      entries.push(
        [sample("move"), "move"],
        [icon(8, circle("order", 6.5), text("bold", 1, 9)), "planned step"],
      );
      entries.push([Effects.symbol("crash"), "collision"], [icon(9, skippedMark()), "skipped"]);
    }
    if (map.some((row) => row.includes("z"))) entries.push([icon(20, tile("z")), "zone"]);
    for (const [kind, piece] of objects) entries.push([icon(16, body(piece)), kind]);
    return legend(entries);
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Painting}
   */
  function paint(scene, options) {
    const { round, round_limit, team, step } = scene.clock;
    const when = `Round ${round} of ${round_limit}`;
    const what = step ? `${team}, step ${step}` : `${team} plans`;
    const [rows, columns] = [scene.map.length, scene.map[0].length].map(
      (cells) => cells * CELL + 2 * MARGIN,
    );
    const isSeat = options.viewer !== null;
    const parts = [
      html(
        "div",
        "ticker",
        html("div", "clock", html("b", "", when), what),
        isSeat && messageList(scene),
      ),
      arena(
        board(scene, options),
        columns / rows,
        scene.teams.map((_, seat) => squad(scene, seat, options)),
      ),
      mapLegend(scene, isSeat),
    ];
    return { label: `Tactics. ${when}: ${what}`, parts };
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function read({ teams, changes, clock, arrows }, { before, viewer }) {
    const scored = before?.teams.some(
      (/** @type {Side} */ side, /** @type {number} */ index) =>
        side.points !== teams[index].points,
    );
    const notable = changes.length > 0 || Boolean(scored);
    const isSpectator = viewer === null;

    let weight;
    if (changes.some((change) => change.removed)) weight = 3;
    else if (notable) weight = 1.25;
    else if (clock.step === 0) weight = isSpectator && before ? 0 : 0.4;
    else weight = isSpectator && arrows.length === 0 ? 0.1 : 0.5;
    return { scores: teams.map((it) => it.hp), measure: "HP", notable, weight };
  }

  Painters.register("tactics", { paint, read });
})();
