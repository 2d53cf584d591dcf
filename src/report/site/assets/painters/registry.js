// Chooses the painter for a scene.

/* global Drawing, Plates */
/* exported Painters */

/**
 * @typedef {object} PaintOptions
 * @property {string[]} names The bots' names, by seat.
 * @property {number | null} viewer The seat whose view this is, or null for the spectator's.
 * @property {any} before The previous scene to animate from, or null.
 * @property {Impact[]} [impacts] Those of the scene's summary.
 * @property {number[]} [forfeited] The seats that are known to have forfeited.
 */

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
 * @property {string} measure What the scores count, such as "Lives".
 * @property {boolean} notable Whether it goes in the log, and is never hurried or skipped.
 * @property {boolean} logged Whether it goes in the log even if it is not notable.
 * @property {number} weight Its relative time on screen, where 1 is an ordinary move.
 * @property {Impact[]} impacts
 * @property {string} summary If it is not empty, a run of routine scenes with this summary plays as
 *   the last of them, with the summary as its caption.
 */

/**
 * @typedef {object} Painter
 * @property {(scene: any, options: PaintOptions) => Painting} paint
 * @property {(scene: any, options: PaintOptions) => Partial<SceneSummary>} read
 */

const Painters = (() => {
  const { html, labelled } = Drawing;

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
    const stage = html("div", `stage ${kind}`, ...parts);
    Plates.makeRoomFor(stage, options.names);
    return labelled(html("div", "picture", stage), label, "group");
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
      measure: "Score",
      notable: false,
      logged: false,
      weight: 1,
      impacts: [],
      summary: "",
      ...painterOf(game, scene)[1].read(scene, options),
    };
  }

  return { paint, read, register };
})();
