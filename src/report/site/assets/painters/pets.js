// Paints pets: every seat's team, a shop, and battles event by event.

/* global Drawing, Effects, Painters, Plates */

(() => {
  const { html, svg, canvas, group, at, path, circle, rect, text, tip, star } = Drawing;
  const { icon, HEART, labelled, seatClass } = Drawing;
  const { title, status, chip, hearts, plate, legend, signed } = Plates;

  /**
   * @typedef {{id: number, name: string, attack: number, health: number, level: number, food?:
   *   string}} Pet
   */
  /** @typedef {{name: string, cost: number, frozen: boolean}} Offer */
  /** @typedef {{seat: number, challenger: number, coins: number, moves_left: number}} Shopper */
  /** @typedef {Shopper & {pets: (Pet & Offer)[], foods: Offer[]}} Shop */
  /** @typedef {{id: number, attack: number, health: number, summoned: boolean}} Change */
  /**
   * @typedef {{kind: string, actors: number[], changes: Change[], winner: string | null}}
   *   BattleEvent
   */

  /**
   * @typedef {object} Scene
   * @property {string} caption
   * @property {number} round
   * @property {{name: string, lives: number, out: boolean}[]} seats
   * @property {(Pet | null)[][]} teams
   * @property {Shop | null} shop
   * @property {{defender: number, challenger: number} | null} battle
   * @property {Pet[]} defenders
   * @property {Pet[]} challengers
   * @property {BattleEvent | null} blow
   */

  const MEASURE = "Lives";
  const SLOTS = 5;
  const SLOT = 80;
  const HEIGHT = 164;
  const LEFT = -1;
  const RIGHT = 1;

  /** @type {Record<string, string>} */
  const COLOURS = {
    black: "#332d3a",
    slate: "#5f6675",
    grey: "#a3a9b4",
    white: "#fffdf8",
    dark: "#69452c",
    brown: "#a87044",
    tan: "#e5b877",
    pink: "#f7adbd",
    rose: "#f0709a",
    red: "#de4a3c",
    orange: "#f59a33",
    yellow: "#f9d348",
    lime: "#b7d96a",
    green: "#58ad4c",
    teal: "#22a99c",
    blue: "#4a97e0",
    sky: "#cfeafb",
    violet: "#a195c9",
  };

  /**
   * Each pet and food in layers from the back, facing right, within about 30 of the origin. A layer
   * is a paint with a path or an ellipse (x, y and one or two radii), `PAINT/WIDTH` with a path to
   * stroke, or `eye X Y`.
   * @type {Record<string, string>}
   */
  const ART = {
    Bee: `sky -8-14 7 11; sky 4-14 6 10; black M-18 1l-10 4 10 4z; yellow 0 5 21 14; black/5 M-10-4v18M0-6v22;
      black/2 M14-5l5-10; eye 12 2`,
    Ram: `black/4 M-14 12v12M4 12v12; grey -6 4 20 14; white 16-3 10 11; dark/6 M16-13c-8-12-22-2-16 8 3 5 9 2 8-2;
      eye 20-5`,
    "Zombie Cricket": `slate/3 M2 10v11M11 9l5 12M17-9l3-12 7 3; violet -4 5 20 9; slate/4 M-4 7l-11-22-9 35;
      lime 17-1 10; black/2 M15-6l6 6M21-6l-6 6M-3 3h11M0 0v6M5 0v6`,
    Ant: `black/2.5 M-3 5l-9 16M0 5v17M3 5l10 16M15-9l-3-12M19-9l6-10; red -16 3 12 9; red 0 3 7 6; red 16-3 10 9;
      eye 19-4`,
    Beaver: `dark -19 16 11 6; brown -1 7 16 17; dark 2-20 4; brown 10-10 14 11; white M14-2h8v9h-8z; black 22-9 3;
      dark 6 23 8 3; eye 12-13`,
    Cricket: `dark/2 M2 10v11M11 9l5 12M17-9q-2-14-14-16M20-9q0-10 6-13; green -4 5 21 9; dark/4 M-4 7l-11-22-9 35;
      lime 17-1 9 10; eye 20-3`,
    Fish: `orange M-12 0l-16-13 4 13-4 13zM-6-11l5-11 13 10z; blue 5 0 21 15; sky M3 1l-11-3 3 11z; eye 16-3`,
    Horse: `dark/5 M-19 0q-8 4-6 15; brown/5 M-15 8v16M6 8v16; brown -5 4 17 10;
      brown M1-3l7-18 3-7 4 6 13 12-3 6-10-3-3 15z; dark/5 M8-21L-1-5; eye 16-15`,
    Mosquito: `black/1.5 M-3 3l-9 9-2 11M1 4v9l4 10M5 3l8 9v9M16-2l14 9; sky M2-4C-30-14-14-32 2-4C-2-34 20-26 2-4z;
      red M0-2Q-22-2-26 12-8 14 0 3z; slate 2 0 7 6; slate 13-3 6; eye 14-4`,
    Pig: `rose/2.5 M-20 0q-9-1-5-8; rose/6 M-11 14v8M9 14v8; pink 0 2 22 17; rose M4-11l3-12 9 12z; rose 22 3 6 7;
      black/2 M21 2v2M25 2v2; eye 13-3`,
    Crab: `red/3 M-14 11l-11 4M-11 15l-9 8M14 11l11 4M11 15l9 8M-13 4l-8-11M13 4l8-11M-5 0v-8M5 0v-8; red 0 8 18 12;
      red M-22-22l2 10 6-8a9 9 0 1 1-8-2zM22-22l-2 10-6-8a9 9 0 1 0 8-2z; eye -5-8; eye 5-8; black/1.5 M-5 10q5 4 10 0`,
    Flamingo: `rose/2 M-4 9v19M-2 9l8 8-12 2; rose M-24 7Q-10-14 9 0 4 15-24 7z; rose/5 M6 1C20-4-2-18 10-23;
      rose 13-22 6 5; black M18-25q9 3 4 13l-5-7z; eye 13-23`,
    Hedgehog: `dark/4 M-12 15v6M8 15v6; dark M-22 17l-7-8 6-2-5-10 8 1-1-12 8 5 4-12 6 9 8-8 1 11 9-2-3 23z;
      tan M8 0q10-3 20 12-10 7-22 5z; black 27 11 2.5; eye 16 7`,
    Kangaroo: `orange M-6 8q-6 12-22 12 14 7 28 0zM7-17l-5-12 10 9z; orange 2 6 11 16; tan 7 10 5 8;
      orange M5-17q8-9 20 4-6 7-18 4z; brown/4 M-1 23h17M8-2l10 3; eye 14-16`,
    Peacock: `teal M0 18L-27 8A28 28 0 1 1 27 8z; yellow -19-2 4; yellow -13-16 4; yellow 0-22 4; yellow 13-16 4;
      yellow 19-2 4; orange/2 M-3 20v7M3 20v7; blue 0 11 8 11; blue 1-4 6; orange M6-6l7 3-7 2z; eye 2-5`,
    Spider: `black/2.5 M0-28v20M-6-4l-12-12-7 7M-8 0l-14-4-6 9M-8 4l-13 4-3 10M-6 7l-8 8v9M6-4l12-12 7 7M8 0l14-4 6 9
      M8 4l13 4 3 10M6 7l8 8v9; slate 0-4 12 13; red M-3-12h6l-6 9h6z; slate 0 9 8; eye -3 9; eye 3 9`,
    Swan: `white M-25-2q14 10 32 3C-2-12 2-26 13-24q9 2 6 10-9-5-6 3C30 10 16 21-3 21Q-22 21-25-2z;
      orange M19-20l9 7-10-1z; grey/2 M-14 8q9 10 20 2; blue/3 M-20 23q5-4 10 0t10 0 10 0 10 0; eye 14-19`,
    Badger: `black/6 M-15 12v8M4 12v8; slate -7 3 21 13; black 8-11 4; white M4-8q12-5 24 14-12 9-24 2z;
      black/5 M8-5l17 10; eye 16 0`,
    Bunny: `white -19 14 6; tan 4-17 4 12; tan 13-17 4 12; pink/2.5 M4-23v11M13-23v11; tan -3 12 15 12; tan 11 0 12 10;
      rose 22 1 2; white 7 23 7 3; eye 14-2`,
    Camel: `brown/4 M-18 8v16M4 8v16;
      tan M-24 8q0-22 8-22 4 0 6 10 3-10 7-10t8 14q6 0 7-18 3-7 15-1 2 7-8 7 1 26-21 25h-16z; eye 18-18`,
    Dodo: `orange/3 M-7 18v7h4M3 18v7h5; white -21-2 6; violet -4 6 18 14; violet 8-12 9 11;
      yellow M14-17q17-2 13 14-4-5-13-4z; slate/2 M-13 4q6 10 14 1; eye 9-15`,
    Dog: `brown/4 M-18 2q-7-4-6-14; brown/5 M-14 12v11M6 12v11; tan -4 7 17 10; red/4 M5 0l9 4; tan 12-9 11;
      white 21-5 7 5; dark 4-7 4 10; black 26-8 2.5; eye 14-12`,
    Dolphin: `blue M-4-12l-5-12 16 9z; blue M-19 13C-18-22 18-22 22-3l8 4q-6 5-14 2-20-4-30 11l4 10-8-5-9 2z;
      sky M3 0l-3 11 11-9z; eye 14-6`,
    Elephant: `slate/8 M-16 12v9M3 12v9; grey -7 1 20 16; grey/7 M20-4q6 10 3 23; grey 12-6 12; slate 2-5 8 12;
      white M15 3q1 9 9 8l-5-9z; eye 16-8`,
    Giraffe: `orange/3.5 M-15 13v13M2 13v13M7-23v-6M12-24v-5;
      yellow M-20 10q0-9 17-8l7-25q10-4 20 7-2 5-12 2L7 14q-24 9-27-4z; brown -12 9 3; brown -2 10 3; brown 3 0 2.5;
      brown 6-10 2.5; eye 12-20`,
    Sheep: `black/4 M-12 14v10M5 14v10;
      white M-20-6a8 8 0 0 1 12-7 8 8 0 0 1 14 0 8 8 0 0 1 9 10 9 9 0 0 1-3 16 9 9 0 0 1-15 3 9 9 0 0 1-16-4 10 10 0
      0 1-1-18z; slate 18-3 9 10; slate 8-7 5 3; white 16-13 6 4; eye 20-4`,
    Bison: `dark/6 M-19 10v12M3 12v10; brown -11 3 16 12; dark 2-2 16 19; dark M12 10l5 13 6-13z; dark 18 3 10 11;
      white M12-4q-6-10 4-16-2 8 3 13z; eye 21 2`,
    Blowfish: `orange M-17 0l-12-8v16zM-17-9l-3-10 10 2 2-10 8 7 8-7 2 10 10-2-3 10v18l3 10-10-2-2 10-8-7-8 7-2-10-10
      2 3-10z; yellow 0 0 20; rose 20 3 4; orange M0 3l-9-4v10z; eye 10-5`,
    Hippo: `violet/8 M-17 13v8M1 13v8; violet -8 3 20 15; pink 5-16 3.5; violet 11-5 11; violet 18 5 12 10;
      white M18 9h4v6h-4z; black/2 M13 8q7 3 14 0M24 0v1; eye 13-8`,
    Penguin: `orange -5 25 6 3; orange 8 25 6 3; black 0 0 16 25; white 5 7 10 16; orange M13-17l12 4-11 4z;
      slate M-5-4q-14 8-13 20 11-4 13-20z; eye 7-15`,
    Skunk: `black -15-7 11 18; white/5 M-11 7q-11-12-4-26; black/5 M-6 16v7M10 16v7; black 2 11 15 9;
      black M10 2q9-9 19 9-9 7-18 2z; white/3.5 M-8 6q14-7 28-2; eye 20 8`,
    Squirrel: `orange M-2 22C-32 22-16-2-27-10-22-32 6-24-4 2z; brown M6-13l1-12 7 9z; brown 5 11 11 13;
      brown 13-8 11 8; tan 20 9 5 6; dark 20 4 6 3; eye 15-10`,
    Apple: `dark/3 M0-10l-2-13; green M1-16q6-12 16-6-6 10-16 6z; red M0-11C28-24 28 28 0 22-28 28-28-24 0-11z;
      white/3 M-13-3q-3 4-2 8`,
    Honey: `orange M-12-14C-28 0-22 23-10 23h20C22 23 28 0 12-14z; brown M-15-22h30v8h-30z;
      yellow M0-4l8 4v9l-8 4-8-4V0z`,
    Cupcake: `blue M-18 2h36l-6 22h-24z; sky/2 M-7 7l1 13M0 7v13M7 7L6 20;
      pink M-20 3q-5-11 7-12 0-10 13-10t13 10q12 1 7 12z; red 0-21 5`,
    "Meat Bone": `white M-19-4c-14-12-14 20 0 8h38c14 12 14-20 0-8z; brown 0 0 17 15;
      tan/2.5 M-7-7q-3 7 0 14M3-8q-3 8 0 16`,
    Garlic: `white M-3-24h6c0 16 19 14 19 30 0 22-44 22-44 0 0-16 19-14 19-30z;
      violet/2 M-3-8q-13 16-4 28M3-8q13 16 4 28`,
    "Salad Bowl": `green -13-5 10; lime 0-11 11; green 13-5 10; red -5-3 5; red 9-4 4;
      white M-25 1h50q-2 22-25 22t-25-22z`,
    "Canned Food": `grey 0 18 17 6; red M-17-16h34v33q-17 7-34 0z; grey 0-16 17 6; yellow 0 5 8 7`,
    Pear: `dark/3 M0-17l2-9; lime M0-19c11 0 7 12 15 21 14 30-44 30-30 0 8-9 4-21 15-21z;
      green M3-21q9-6 14 2-8 4-14-2z`,
  };

  /**
   * @param {string} recipe One layer of `ART`.
   * @returns {SVGElement}
   */
  function layer(recipe) {
    const [style, ...rest] = recipe.trim().split(/\s+/);
    const [colour, width] = style.split("/");
    const d = rest.join(" ");
    const fill = COLOURS[colour];
    if (width) return svg("path", "", { d, fill: "none", stroke: fill, "stroke-width": width });
    if (d.startsWith("M")) return svg("path", "", { d, fill });
    const [cx, cy, rx, ry = rx] = (d.match(/-?[\d.]+/g) ?? []).map(Number);
    return style === "eye"
      ? circle("eye", 2.4, cx, cy)
      : svg("ellipse", "", { cx, cy, rx, ry, fill });
  }

  /**
   * @param {string} kind The name of a pet or a food.
   * @param {number} radius
   * @param {number} [facing]
   * @returns {SVGElement}
   */
  function token(kind, radius, facing = RIGHT) {
    const transform = `scale(${(facing * radius) / 33} ${radius / 33})`;
    const art = Object.hasOwn(ART, kind)
      ? svg("g", "art", { transform }, ...ART[kind].split(";").map(layer))
      : text("on-gold", kind.slice(0, 2), radius);
    return group("", tip(kind), circle("token", radius), art);
  }

  /** @returns {SVGElement} */
  function attackBadge() {
    return path("attack", "M0-15L13-8V8L0 15L-13 8V-8Z");
  }

  /** @returns {SVGElement} */
  function healthBadge() {
    return svg("path", "health", { d: HEART, transform: "translate(0 1) scale(1.85)" });
  }

  /**
   * @param {number} value
   * @returns {SVGElement} It, at a size that fits a badge.
   */
  function stat(value) {
    return text("on-badge", value, value > 9 ? 14 : 16);
  }

  /** @returns {SVGElement} */
  function snowflake() {
    return group("", circle("ice", 12), path("snow", "M0-8V8M-7-4L7 4M-7 4L7-4"));
  }

  /**
   * @param {Pet} pet
   * @returns {string}
   */
  function describe(pet) {
    return `${pet.name} ${pet.attack}/${pet.health}, level ${pet.level}${pet.food ? `, with ${pet.food}` : ""}`;
  }

  /**
   * @param {(Pet | null)[]} pets
   * @returns {string}
   */
  function describeAll(pets) {
    return pets.flatMap((pet) => (pet ? describe(pet) : [])).join("; ") || "No pets";
  }

  /**
   * @param {string} kind
   * @returns {SVGElement}
   */
  function nameTag(kind) {
    return text("", kind, Math.min(14, 136 / kind.length), 0, 66);
  }

  /**
   * @param {Change} change
   * @returns {SVGElement}
   */
  function callout({ attack, health, summoned }) {
    const stats = attack ? `${signed(attack)}/${signed(health)}` : signed(health);
    const words = summoned ? "new" : stats;
    return group(
      "rise",
      text(
        `callout ${attack < 0 || health < 0 ? "loss" : "gain"}`,
        words,
        attack ? 19 : 24,
        0,
        -66,
      ),
    );
  }

  /**
   * @param {Pet} pet
   * @param {Change | undefined} change
   * @returns {PaintChild} The mark of a pet that has fainted, or has just lost health.
   */
  function injury(pet, change) {
    const isHurt = change !== undefined && change.health < 0;
    if (pet.health > 0) return isHurt && Effects.draw("hit", 35, true);
    return group("", circle("veil", 36), Effects.draw("knockout", 35, isHurt));
  }

  /**
   * @param {Pet} pet
   * @param {number} facing
   * @param {BattleEvent | null} [blow]
   * @returns {SVGElement}
   */
  function figure(pet, facing, blow) {
    const action = blow?.actors.includes(pet.id) ? blow.kind : null;
    const change = blow?.changes.find((it) => it.id === pet.id);
    let motion = "";
    if (action === "attack") motion = facing === LEFT ? "lunge leftward" : "lunge";
    else if (change?.summoned) motion = "pop";
    const stars = Array.from(
      { length: pet.level },
      (_, index) => (index - (pet.level - 1) / 2) * 14,
    );
    return group(
      motion,
      action === "ability" && star("aura", 24, 45, 37),
      token(pet.name, 35, facing),
      injury(pet, change),
      ...stars.map((x) => at(x, -42, star("gold", 5, 7, 3.4))),
      pet.food && at(-26 * facing, -24, token(pet.food, 13)),
      at(-16, 41, attackBadge(), stat(pet.attack)),
      at(16, 41, healthBadge(), stat(pet.health)),
      nameTag(pet.name),
      change && callout(change),
    );
  }

  /**
   * @param {SVGElement[]} items
   * @param {string} label
   * @returns {SVGElement} The items side by side. More than five shrink, so that the row keeps its
   *   shape.
   */
  function row(items, label) {
    const slots = Math.max(SLOTS, items.length);
    const width = slots * (SLOT + 2);
    const height = (HEIGHT * slots) / SLOTS;
    const placed = items.map((item, index) =>
      at(width / 2 + (index - (items.length - 1) / 2) * SLOT, 0, item),
    );
    return canvas([0, -height / 2, width, height], label, ...placed);
  }

  /**
   * @param {(Pet | null)[]} pets Front first.
   * @param {number} facing
   * @param {BattleEvent | null} [blow]
   * @param {(Pet | null)[]} [before] The same line in the previous scene.
   * @returns {SVGElement}
   */
  function line(pets, facing, blow, before = []) {
    const slots = Array.from({ length: Math.max(SLOTS, pets.length) }, (_, index) => pets[index]);
    const items = slots.map((pet, index) => {
      const was = before.findIndex((it) => it?.id === pet?.id);
      const from = was < 0 ? undefined : [(index - was) * SLOT * facing, 0];
      return pet
        ? Drawing.piece([0, 0], from, figure(pet, facing, blow))
        : circle("vacant", 24);
    });
    return row(facing === RIGHT ? items.reverse() : items, `From the front: ${describeAll(pets)}`);
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @param {PaintChild} note
   * @param {SVGElement} pets
   * @param {PaintOptions} options
   * @returns {HTMLElement}
   */
  function teamPanel(scene, seat, note, pets, options) {
    const { lives, out } = scene.seats[seat];
    const heading = html(
      "div",
      "heading",
      title(seat, options.names),
      !out && hearts(MEASURE, lives),
      status(seat, options, out),
      html("span", "note", note),
    );
    return html("div", `pen ${seatClass(seat)}`, heading, pets);
  }

  /**
   * @param {Shop} shop
   * @returns {HTMLElement}
   */
  function shopPanel({ pets, foods, coins, moves_left }) {
    const offers = [...pets, ...foods];
    const pictures = [
      ...pets.map((pet) => figure(pet, LEFT)),
      ...foods.map((food) => group("", token(food.name, 29), nameTag(food.name))),
    ];
    const items = offers.map(({ cost, frozen }, index) => {
      const price = at(0, -66, circle("gold", 12), text("on-gold", cost, 16));
      return group(
        "",
        frozen && rect("frost", [-38, -51, 76, 128], 12),
        pictures[index],
        price,
        frozen && at(26, -42, snowflake()),
      );
    });
    const descriptions = offers.map(
      (it) => `${it.name} for ${it.cost}${it.frozen ? ", frozen" : ""}`,
    );
    const coinChip = labelled(chip(icon(10, circle("gold", 8)), String(coins)), `${coins} coins`);
    const heading = html(
      "div",
      "heading",
      "Shop",
      coinChip,
      html("span", "note", `moves left: ${moves_left}`),
    );
    return html(
      "div",
      "pen stall",
      heading,
      row(items, `For sale: ${descriptions.join("; ") || "nothing"}`),
    );
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {HTMLElement[]} The two sides of the battle, a shopping team and its shop, or else
   *   every team.
   */
  function teamPanels(scene, options) {
    /** @type {Scene | null} */
    const before = options.before;
    const { battle, shop, blow, teams } = scene;
    // Even seats are on the left and face right; odd seats are the reverse. Battles follow this
    // where possible.
    /** @type {(seat: number) => HTMLElement} */
    const team = (seat) => {
      const [facing, front] = seat % 2 ? [LEFT, "\u2190 front"] : [RIGHT, "front \u2192"];
      return teamPanel(
        scene,
        seat,
        front,
        line(teams[seat], facing, null, before?.shop ? before.teams[seat] : []),
        options,
      );
    };
    if (shop) {
      return shop.seat % 2
        ? [shopPanel(shop), team(shop.seat)]
        : [team(shop.seat), shopPanel(shop)];
    }
    if (!battle) return teams.map((_, seat) => team(seat));
    /** @param {string} role */
    const note = (role) => {
      if (blow?.winner === role) return html("span", "chip strong", `${role} wins`);
      return blow?.winner === "draw" ? html("span", "chip strong", "draw") : role;
    };
    const isUnderWay = blow?.kind !== "start";
    const sides = [
      { seat: battle.defender, role: "defender", pets: scene.defenders, was: before?.defenders },
      {
        seat: battle.challenger,
        role: "challenger",
        pets: scene.challengers,
        was: before?.challengers,
      },
    ].sort((a, b) => (a.seat % 2) - (b.seat % 2) || a.seat - b.seat);
    return sides.map(({ seat, role, pets, was }, side) =>
      teamPanel(
        scene,
        seat,
        note(role),
        line(pets, side ? LEFT : RIGHT, blow, isUnderWay ? was : []),
        options,
      ),
    );
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @param {PaintOptions} options
   * @returns {HTMLElement}
   */
  function seatPlate(scene, seat, options) {
    const { lives, out } = scene.seats[seat];
    const team = scene.teams[seat];
    const tokens = team
      .map((pet) => icon(21, pet ? token(pet.name, 20) : circle("vacant", 13)))
      .reverse();
    const inPlay = [scene.shop?.seat, scene.battle?.defender, scene.battle?.challenger];
    const isNextFoe = scene.shop?.challenger === seat;
    return plate(seat, options, {
      isOut: out,
      isActive: inPlay.includes(seat),
      facts: [!out && hearts(MEASURE, lives), isNextFoe && html("span", "note", "next foe")],
      below: labelled(html("span", "litter", ...tokens), describeAll(team)),
    });
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Painting}
   */
  function paint(scene, options) {
    let phase = "Teams";
    if (scene.battle) phase = "Battle";
    else if (scene.shop) phase = "Shopping";
    const everyone =
      (scene.battle || scene.shop) && scene.seats.map((_, seat) => seatPlate(scene, seat, options));
    const key = legend([
      [icon(16, attackBadge()), "attack"],
      [icon(16, healthBadge()), "health"],
      [icon(9, star("gold", 5, 8, 3.8)), "level"],
      [icon(14, circle("gold", 11)), "coins"],
      [icon(14, snowflake()), "frozen"],
      [Effects.symbol("hit"), "hurt"],
      [Effects.symbol("knockout"), "fainted"],
    ]);
    const parts = [
      html("div", "clock", html("b", "", `Round ${scene.round}`), phase),
      html("div", "pens", ...teamPanels(scene, options)),
      everyone && html("div", "plates", ...everyone),
      key,
    ];
    return { label: `Pets, round ${scene.round}: ${phase}`, parts };
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function readBattle({ seats, battle, blow }, { before }) {
    if (blow?.kind === "start") return { weight: 1.5 };
    if (blow?.kind === "attack") return { weight: 0.8 };
    // A large table has many battles, so playing shows only their attacks.
    if (blow?.kind === "ability") return { weight: seats.length > 3 ? 0 : 0.8 };
    const seat = battle?.defender ?? 0;
    if (seats[seat].out) return { notable: true, weight: 4 };
    return { notable: true, weight: seats[seat].lives < before.seats[seat].lives ? 1.5 : 1 };
  }

  /**
   * A spectator sees each seat's shopping as one scene, and a seat sees each of its own moves.
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function readShopping({ seats, shop, round, caption }, { before, viewer }) {
    // A seat does not see the battles of others, so this is where it learns that they are out.
    const gone = seats.filter(({ out }, seat) => out && before && !before.seats[seat].out);
    if (gone.length) {
      const sentences = gone.map((it) => `${it.name} is out.`);
      return { notable: true, weight: 2.5, caption: [...sentences, caption].join(" ") };
    }
    if (viewer !== null) {
      return { weight: JSON.stringify(shop) === JSON.stringify(before?.shop) ? 0 : 1 };
    }
    if (!shop || !before) return { weight: 1.5 };
    return { weight: 1.5, summary: `${seats[shop.seat].name} has shopped for round ${round}` };
  }

  /**
   * @param {Scene} scene
   * @param {PaintOptions} options
   * @returns {Partial<SceneSummary>}
   */
  function read(scene, options) {
    const pace = scene.blow ? readBattle(scene, options) : readShopping(scene, options);
    return { scores: scene.seats.map((it) => it.lives), measure: MEASURE, ...pace };
  }

  Painters.register("pets", { paint, read });
})();
