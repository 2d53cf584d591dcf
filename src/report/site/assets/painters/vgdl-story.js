// Describes a VGDL tick in words. It compares two scenes, and does not use the game's rules.

/* global VgdlChanges */
/* exported VgdlStory */

const VgdlStory = (() => {
  /**
   * @param {number} count
   * @param {string} noun
   */
  function counted(count, noun) {
    if (count === 1) return `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;
    return `${count} ${noun}${noun.endsWith("s") ? "" : "s"}`;
  }

  /**
   * Each bundled game's words for a change of score.
   * @type {Map<string, (points: number) => string>}
   */
  const SCORING = new Map(
    Object.entries({
      turf: (/** @type {number} */ points) =>
        points > 0 ? `gains ${counted(points, "tile")}` : `loses ${counted(-points, "tile")}`,
      beacon: (/** @type {number} */ points) => (points >= 5 ? "lands a hit" : "holds the beacon"),
    }),
  );

  /**
   * What one seat did, and whether that is more than routine.
   * @param {string} game
   * @param {VgdlSeat} now
   * @param {VgdlSeat} previous
   * @returns {[phrases: string[], notable: boolean]}
   */
  function describeSeat(game, now, previous) {
    const phrases = [];
    let points = now.score - previous.score;
    for (const noun of Object.keys({ ...previous.resources, ...now.resources })) {
      const change = (now.resources?.[noun] ?? 0) - (previous.resources?.[noun] ?? 0);
      if (change > 0) {
        phrases.push(`picks up ${game === "turf" ? "a pot of paint" : counted(change, noun)}`);
      } else if (change < 0 && now.action === "USE") {
        phrases.push(game === "turf" ? "sends a roller" : `uses ${counted(-change, noun)}`);
      } else if (change < 0 && points === -change) {
        phrases.push(`banks ${counted(points, noun)}`);
        points = 0;
      } else if (change < 0) {
        phrases.push(`${game === "vault" ? "uses" : "loses"} ${counted(-change, noun)}`);
      }
    }
    const hurt = (previous.health ?? 0) - (now.health ?? 0);
    const isOut = Boolean(previous.alive) && now.alive === false;
    const notable = phrases.length > 0 || isOut || hurt !== 0 || Math.abs(points) > 1;
    const usual = points > 0 ? `scores ${points}` : `loses ${counted(-points, "point")}`;
    if (points) phrases.push(SCORING.get(game)?.(points) ?? usual);
    if (isOut) {
      phrases.push("is out");
    } else if (hurt) {
      phrases.push(hurt > 0 ? `is hurt, with ${now.health} health left` : "gains health");
    }
    return [phrases, notable];
  }

  /**
   * @param {VgdlScene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function read(scene, { before }) {
    const { board, seats, caption } = scene;
    const scores = seats.map((it) => it.score);
    if (!before) return { scores };
    const all = seats.map((now, seat) => describeSeat(board.game, now, before.seats[seat]));
    const sentences = all.flatMap(([phrases], seat) =>
      phrases.length ? `${seats[seat].name} ${phrases.join(" and ")}.` : [],
    );
    const leader = (/** @type {VgdlSeat[]} */ [a, b]) =>
      b && a.score !== b.score ? Number(b.score > a.score) : -1;
    const overtakes = leader(seats) >= 0 && leader(seats) !== leader(before.seats);
    if (overtakes) sentences.push(`${seats[leader(seats)].name} takes the lead.`);
    const impacts = VgdlChanges.impacts(scene, before);
    const isKnockout = impacts.some(({ kind }) => kind === "knockout");
    const notable = overtakes || isKnockout || all.some(([, isNotable]) => isNotable);
    const ordinaryWeight = impacts.length > 0 ? 1 : 0.4;
    const notableWeight = isKnockout ? 2.5 : 1;
    return {
      scores,
      notable,
      impacts,
      caption: [...sentences, caption].join(" ").trim(),
      weight: notable ? notableWeight : ordinaryWeight,
    };
  }

  return { read };
})();
