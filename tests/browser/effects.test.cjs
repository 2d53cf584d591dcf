// What the boards mark: hits, crashes, knockouts, coordinates, last moves and seats.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { test } = require("node:test");
const { write, launchBrowser, onDisk } = require("./harness.cjs");
const { GAMES, watch, customGame } = require("./watching.cjs");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{caption: string, effects: string[]}} Still */

/**
 * Every frame's caption and effects. It goes backwards, so each is drawn without the one before, as after a jump.
 * @param {Page} page
 * @returns {Promise<Still[]>}
 */
function stills(page) {
  return page.locator("#scrub").evaluate((/** @type {HTMLInputElement} */ slider) => {
    const frames = [];
    for (let index = Number(slider.max); index >= 0; index -= 1) {
      slider.value = String(index);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      const marks = [...document.querySelectorAll(".paint-canvas .paint-effect")];
      const effects = marks.map((mark) => mark.classList[1].replace("paint-effect-", ""));
      frames.unshift({ caption: document.getElementById("caption")?.textContent ?? "", effects });
    }
    return frames;
  });
}

/**
 * Some frames have the effect, and they are exactly those whose captions tell of it.
 * @param {Still[]} frames
 * @param {string} kind
 * @param {RegExp} telling
 */
function marksExactly(frames, kind, telling) {
  const marked = frames.filter(({ effects }) => effects.includes(kind));
  assert.notEqual(marked.length, 0, `no ${kind}`);
  assert.deepEqual(marked, frames.filter(({ caption }) => telling.test(caption)));
}

/**
 * The options of a test that needs a Python module. Under CI it runs regardless, and so fails without it.
 * @param {string} name
 */
function needs(name) {
  const isMissing = process.env.CI !== "true" && spawnSync("python3", ["-c", `import ${name}`]).status !== 0;
  return { skip: isMissing && `python3 lacks ${name}` };
}

/** @param {Page} page */
async function coordinates(page) {
  return (await page.locator(".paint-coordinate").allTextContents()).join("");
}

test("Battleship marks each hit, and a sinking only for those who are told of it", async () => {
  await watch("ships", ["battleship", "starter:hunter", "starter:hunter"], async (page) => {
    const sinkings = (/** @type {Still[]} */ frames) => frames.filter(({ effects }) => effects.includes("knockout")).length;
    const all = await stills(page);
    const own = [];
    for (const seat of ["0", "1"]) {
      await page.selectOption("#view", seat);
      const frames = await stills(page);
      own.push(sinkings(frames));
      assert.deepEqual(frames.map((it) => it.effects.length > 0), all.map((it) => it.effects.length > 0));
    }
    assert.ok(all.some(({ effects }) => effects.includes("hit")));
    assert.ok(own.every(Boolean));
    assert.equal(own[0] + own[1], sinkings(all));
  });
});

test("tactics marks what its captions tell, and they say who hit whom", async () => {
  await watch("skirmish", ["tactics", "starter:greedy", "starter:random", "--rule=scenario=classic"], async (page) => {
    const frames = await stills(page);
    marksExactly(frames, "hit", /HP: .*−\d/);
    marksExactly(frames, "knockout", /[RB]\d hits [^;]*([RB]\d).*\1 is knocked out/);
  });
});

test("tactics plates spell out every effect on a unit, on a phone too", async () => {
  await watch("ailing", ["tactics", "starter:greedy", "starter:greedy", "--rule=scenario=full"], async (page) => {
    await page.setViewportSize({ width: 390, height: 844 });
    const { most, cut } = await page.evaluate(() => {
      const found = { most: 0, cut: /** @type {(string | null)[]} */ ([]) };
      while (!document.querySelector("#verdict:not(:empty)")) {
        document.getElementById("forward")?.click();
        for (const unit of document.querySelectorAll(".paint-member")) {
          found.most = Math.max(found.most, unit.querySelectorAll(".paint-condition").length);
          const isCut = [unit, ...unit.querySelectorAll("span")].some((it) => it.scrollWidth > it.clientWidth + 1);
          if (isCut) found.cut.push(unit.textContent);
        }
      }
      return found;
    });
    assert.ok(most >= 2);
    assert.deepEqual(cut, []);
  });
});

test("pets marks the hurt and the fainted", async () => {
  await watch("pets", ["pets", "starter:greedy", "starter:random"], async (page) => {
    const attacks = (await stills(page)).filter(({ caption }) => caption.startsWith("Attack"));
    assert.ok(attacks.every(({ effects }) => effects.length >= 2));
    assert.deepEqual(new Set(attacks.flatMap(({ effects }) => effects)), new Set(["hit", "knockout"]));
  });
});

test("a VGDL game marks lost health only in the views that know it", async () => {
  await watch("tanks", ["beacon", "starter:greedy", "starter:greedy"], async (page) => {
    marksExactly(await stills(page), "hit", /is hurt/);
    for (const seat of ["0", "1"]) {
      await page.selectOption("#view", seat);
      for (const { caption, effects } of await stills(page)) assert.equal(effects.includes("hit"), /is hurt/.test(caption));
    }
  });
});

test("VGDL games mark a theft, a kill and the avatar's end", async () => {
  await watch("bats", ["gemrush", "starter:greedy", "starter:random"], async (page) => {
    marksExactly(await stills(page), "hit", /loses a gem/);
  });
  await watch("wasps", ["orchard", "starter:greedy"], async (page) => {
    const crashes = (await stills(page)).filter(({ effects }) => effects.includes("crash"));
    assert.ok(crashes.length > 0 && crashes.every(({ caption }) => /scores/.test(caption)));
  });
  await watch("guards", ["vault", "starter:random", "--rule=levels=[1]"], async (page) => {
    marksExactly(await stills(page), "knockout", /is out/);
  });
});

test("eight cycles and their wrecks carry their seats' numbers", async () => {
  await watch("cycles", [`${GAMES}/tron`, ...Array(8).fill("starter:random")], async (page) => {
    const numbers = async () => (await page.locator(".paint-canvas .paint-seat-mark").allTextContents()).sort().join("");
    assert.equal(await numbers(), "01234567");
    let crashes = 0;
    for (const { caption, effects } of await stills(page)) {
      crashes += caption.split("crashes").length - 1;
      assert.deepEqual(effects, Array(crashes).fill("crash"));
    }
    await page.keyboard.press("End");
    assert.ok(crashes >= 7);
    assert.equal(await numbers(), "01234567");
  });
});

test("Connect Four rings the last disc, above the column that the caption names", async () => {
  await watch("four", [`${GAMES}/connect-four`, "starter:random", "starter:random"], async (page) => {
    assert.equal(await coordinates(page), "0123456012345");
    for (let move = 0; move < 4; move += 1) {
      await page.click("#forward");
      await page.waitForFunction(() => document.getAnimations().every((it) => it.playState === "finished"));
      const column = Number(/column (\d)/.exec(await page.innerText("#caption"))?.[1]);
      const ring = await page.locator(".paint-ring").boundingBox();
      const label = await page.locator(".paint-coordinate").nth(column).boundingBox();
      assert.ok(ring && label && ring.x < label.x && label.x < ring.x + ring.width);
    }
    await page.keyboard.press("End");
    assert.match(await page.innerText("#caption"), /connects four/);
    assert.match(await page.innerText("#picture"), /Longest line\s+[4-7]/);
  });
});

test("chess has coordinates, and marks the last move, captures and mate", needs("chess"), async () => {
  await watch("chess", [`${GAMES}/chess`, "starter:tactician", "starter:random"], async (page) => {
    assert.equal(await coordinates(page), "abcdefgh87654321");
    await page.click("#forward");
    assert.equal(await page.locator(".paint-canvas .paint-trail").count(), 1);
    const frames = await stills(page);
    marksExactly(frames, "hit", /plays \w+x/);
    marksExactly(frames, "knockout", /checkmate/);
  });
});

test("Pelita marks a catch for both teams", needs("pelita"), async () => {
  await watch("pelita", [`${GAMES}/pelita`, "starter:smart", "starter:smart", "--rule=rounds=70"], async (page) => {
    for (const view of ["", "0", "1"]) {
      await page.selectOption("#view", view);
      const marked = (await stills(page)).filter(({ effects }) => effects.includes("knockout"));
      assert.ok(marked.length > 0 && marked.every(({ caption }) => /catches a bot/.test(caption)));
    }
  });
});

const SPARKS = `from botbout_rules import Rules, serve
class Game(Rules):
    def start(self): self.turn = 0
    def due(self): return [0] if self.turn < 4 else []
    def state(self, seat): return {}
    def legal(self, seat): return [1]
    def play(self, moves): self.turn += 1
    def picture(self, viewer):
        hit = [{"shape": "hit", "x": 1, "label": "<b>"}] if self.turn == 1 else []
        crash = [{"shape": "crash", "id": 1, "x": 99}] if self.turn >= 2 else []
        return {"width": 4, "height": 3, "shapes": [{"x": self.turn}, *hit, *crash]}`;

/** @param {Page} page */
function stepAndCountAnimations(page) {
  return page.evaluate(() => {
    document.getElementById("forward")?.click();
    return document.querySelector(".paint-effect")?.getAnimations({ subtree: true }).length;
  });
}

test("a custom game's effect plays once, stays as a mark, and is still under reduced motion", async (context) => {
  write("one.sh", "#!/bin/sh\necho 1\n");
  await watch("sparks", [customGame("sparks", SPARKS), "one.sh", "one.sh"], async (page) => {
    assert.ok(await stepAndCountAnimations(page));
    assert.equal(await page.textContent(".paint-callout"), "<b>");
    assert.ok(await stepAndCountAnimations(page));
    assert.equal(await stepAndCountAnimations(page), 0);
    const crash = await page.locator(".paint-effect-crash").boundingBox();
    const board = await page.locator(".paint-ground").boundingBox();
    assert.ok(crash && board && crash.x < board.x + board.width, "an effect beyond the edge is moved onto it");
  });

  const stillBrowser = await launchBrowser("reduced");
  context.after(() => stillBrowser.close());
  // `null` keeps the browser's own setting, which Playwright overrides by default.
  const stillPage = await stillBrowser.newPage({ reducedMotion: null });
  await stillPage.goto(onDisk("sparks.html"));
  await stillPage.locator("#picture .paint-stage").waitFor();
  assert.equal(await stepAndCountAnimations(stillPage), 0);
  assert.ok(await stillPage.locator(".paint-effect-hit .paint-ray").first().isVisible());
});
