// Finds what moved, and what was hit, between two scenes of a VGDL game. Both are of one view, so
// it can find nothing that the view hides.

/* global Plates */
/* exported VgdlChanges */

const VgdlChanges = (() => {
  const PREFIX = "type:";
  /** A sprite further than this many cells from every previous one has appeared, not moved. */
  const LONGEST_MOVE = 2.5;
  /** When one of these disappears, it has been destroyed rather than collected or used up. */
  const BREAKABLE_SHAPES = ["creature", "crate"];

  /**
   * The previous position of each sprite of a type. Sprites have no ids, so it is taken to be the
   * nearest position that was vacated.
   * @param {VgdlSprite[]} now
   * @param {VgdlSprite[]} then
   * @returns {(VgdlSprite | undefined)[]}
   */
  function origins(now, then) {
    const key = (/** @type {VgdlSprite} */ [x, y]) => `${x} ${y}`;
    const occupied = new Set(now.map(key));
    const wasOccupied = new Set(then.map(key));
    const vacated = then.filter((old) => !occupied.has(key(old)));
    return now.map((sprite) => {
      if (wasOccupied.has(key(sprite))) return undefined;
      const distance = (/** @type {VgdlSprite} */ [x, y]) =>
        Math.hypot(x - sprite[0], y - sprite[1]);
      const nearby = vacated.filter((old) => distance(old) <= LONGEST_MOVE);
      const [nearest] = nearby.sort((a, b) => distance(a) - distance(b));
      if (nearest) vacated.splice(vacated.indexOf(nearest), 1);
      return nearest;
    });
  }

  /**
   * @param {VgdlScene} scene
   * @returns {VgdlType[]}
   */
  function typesIn(scene) {
    const entries = Object.entries(/** @type {object} */ (scene));
    return entries.filter(([key]) => key.startsWith(PREFIX)).map(([, type]) => type);
  }

  /**
   * @param {VgdlScene} scene
   * @param {number} seat
   * @returns {VgdlSprite | undefined}
   */
  function avatarOf(scene, seat) {
    const type = typesIn(scene).find(({ seats }) => seats?.includes(seat));
    return type?.sprites[type.seats?.indexOf(seat) ?? -1];
  }

  /**
   * @param {VgdlScene} scene
   * @param {VgdlScene} before
   * @param {number} seat
   * @param {VgdlSprite} place Of that seat's avatar.
   * @returns {boolean} Whether it has lost a resource while a creature touches it.
   */
  function isRobbed(scene, before, seat, [x, y]) {
    const held = Object.entries(before.seats[seat].resources ?? {});
    const hasLess = held.some(([name, count]) => (scene.seats[seat].resources?.[name] ?? 0) < count);
    const creatures = typesIn(scene).flatMap((it) => (it.shape === "creature" ? it.sprites : []));
    return hasLess && creatures.some((it) => Math.hypot(it[0] - x, it[1] - y) < 1);
  }

  /**
   * @param {VgdlScene} scene
   * @param {VgdlScene} before
   * @param {number} seat
   * @returns {Impact[]} What happened to that seat's avatar.
   */
  function injuries(scene, before, seat) {
    const place = avatarOf(scene, seat);
    const oldPlace = avatarOf(before, seat);
    if (!oldPlace) return [];
    const { alive, health = 0 } = scene.seats[seat];
    const [x, y] = place ?? oldPlace;
    // A seat is not told whether its rival is alive, but sees it vanish as the match ends.
    const isOut = alive === undefined ? Boolean(scene.caption) : !alive;
    if (!place) return isOut ? [{ kind: "knockout", x, y }] : [];
    const change = health - (before.seats[seat].health ?? 0);
    if (change < 0) return [{ kind: "hit", x, y, label: Plates.signed(change) }];
    return isRobbed(scene, before, seat, place) ? [{ kind: "hit", x, y }] : [];
  }

  /**
   * @param {VgdlScene} scene
   * @param {VgdlScene} before
   * @returns {Impact[]} A crash for each breakable sprite that has gone without leaving the level.
   */
  function breakages(scene, before) {
    const { width, height } = scene.board;
    const isLeaving = (/** @type {VgdlSprite} */ [x, y, dx = 0, dy = 0]) =>
      x + dx < 0 || x + dx > width - 1 || y + dy < 0 || y + dy > height - 1;
    // A creature that changes its type, as when it is frightened, is still there.
    const breakable = (/** @type {VgdlScene} */ shown) =>
      typesIn(shown).flatMap((type) => (BREAKABLE_SHAPES.includes(type.shape) ? type.sprites : []));
    const now = breakable(scene);
    const then = breakable(before);
    if (now.length >= then.length) return [];
    const moved = origins(now, then);
    const isHeld = (/** @type {VgdlSprite} */ [x, y]) =>
      now.some((it) => it[0] === x && it[1] === y);
    const gone = then.filter((old) => !moved.includes(old) && !isHeld(old) && !isLeaving(old));
    return gone.map(([x, y]) => ({ kind: "crash", x, y }));
  }

  /**
   * @param {VgdlScene} scene
   * @param {VgdlScene} before
   * @returns {Impact[]}
   */
  function impacts(scene, before) {
    const onAvatars = scene.seats.flatMap((_, seat) => injuries(scene, before, seat));
    const isApart = (/** @type {Impact} */ { x, y }) =>
      onAvatars.every((it) => Math.hypot(it.x - x, it.y - y) > 1);
    return [...breakages(scene, before).filter(isApart), ...onAvatars];
  }

  return { PREFIX, origins, impacts };
})();
