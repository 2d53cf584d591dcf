// What happened in a VGDL tick, in words. It is told from how the scene changed, so it knows no rule.

/* exported VgdlStory */

const VgdlStory = (() => {
  /**
   * @param {number} count
   * @param {string} thing
   */
  function some(count, thing) {
    if (count === 1) return `${/^[aeiou]/i.test(thing) ? "an" : "a"} ${thing}`;
    return `${count} ${thing}${thing.endsWith("s") ? "" : "s"}`;
  }

  /** How the bundled games speak of points that come alone. @type {Map<string, (points: number) => string>} */
  const SCORING = new Map(
    Object.entries({
      turf: (/** @type {number} */ points) => (points > 0 ? `gains ${some(points, "tile")}` : `loses ${some(-points, "tile")}`),
      beacon: (/** @type {number} */ points) => (points >= 5 ? "lands a hit" : "holds the beacon"),
    }),
  );

  /**
   * What one seat did, and whether that is more than routine.
   * @param {string} game
   * @param {VgdlSeat} now
   * @param {VgdlSeat} then
   * @returns {[deeds: string[], notable: boolean]}
   */
  function deeds(game, now, then) {
    const told = [];
    let points = now.score - then.score;
    for (const thing of Object.keys({ ...then.resources, ...now.resources })) {
      const change = (now.resources?.[thing] ?? 0) - (then.resources?.[thing] ?? 0);
      if (change > 0) told.push(`picks up ${game === "turf" ? "a pot of paint" : some(change, thing)}`);
      else if (change < 0 && now.action === "USE") told.push(game === "turf" ? "sends a roller" : `uses ${some(-change, thing)}`);
      else if (change < 0 && points === -change) {
        told.push(`banks ${some(points, thing)}`);
        points = 0;
      } else if (change < 0) told.push(`${game === "vault" ? "uses" : "loses"} ${some(-change, thing)}`);
    }
    const hurt = (then.health ?? 0) - (now.health ?? 0);
    if (then.alive && now.alive === false) told.push("is out");
    else if (hurt) told.push(hurt > 0 ? `is hurt, with ${now.health} health left` : "gains health");
    const notable = told.length > 0 || Math.abs(points) > 1;
    const usual = points > 0 ? `scores ${points}` : `loses ${some(-points, "point")}`;
    if (points) told.push(SCORING.get(game)?.(points) ?? usual);
    return [told, notable];
  }

  /**
   * @param {VgdlScene} scene
   * @param {PaintOptions} options
   * @returns {Partial<Reading>}
   */
  function read({ board, seats, caption }, { before }) {
    const scores = seats.map((it) => it.score);
    if (!before) return { scores };
    const all = seats.map((now, seat) => deeds(board.game, now, before.seats[seat]));
    const sentences = all.flatMap(([told], seat) => (told.length ? `${seats[seat].name} ${told.join(" and ")}.` : []));
    const leader = (/** @type {VgdlSeat[]} */ [a, b]) => (b && a.score !== b.score ? Number(b.score > a.score) : -1);
    const overtakes = leader(seats) >= 0 && leader(seats) !== leader(before.seats);
    if (overtakes) sentences.push(`${seats[leader(seats)].name} takes the lead.`);
    const notable = overtakes || all.some(([, it]) => it);
    return { scores, notable, caption: [...sentences, caption].join(" ").trim(), weight: notable ? 2 : sentences.length ? 1 : 0.7 };
  }

  return { read };
})();
