// How long a replay's scenes stay on screen, and what its log keeps.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { write, sees, transcribe } = require("./harness.cjs");
const { watch, customGame } = require("./watching.cjs");

/** @typedef {{notable: boolean, caption: string, ms: number}} Shown */

/**
 * Plays the page's match on a simulated clock, whose timer fires every `gap` milliseconds.
 * @param {import("playwright-core").Page} page
 * @param {number} speed
 * @param {number} gap
 * @returns {Promise<{shown: Shown[], notable: number}>} The frames that were shown, and how many the match has that are notable.
 */
function simulate(page, speed, gap) {
  return page.evaluate(`Film.unpack(document.body.dataset.packed).then((film) => {
    const timeline = film.timeline(null);
    const real = { setInterval, clearInterval };
    const shown = [];
    let now = 0;
    let tick = null;
    performance.now = () => now;
    Object.assign(window, { setInterval: (action) => void (tick = action), clearInterval: () => (tick = null) });
    timeline.play(0, () => ${speed}, (at) => shown.push({ notable: timeline.frames[at].notable, caption: timeline.pace.captions[at], since: now }));
    for (now = ${gap}; tick; now += ${gap}) tick();
    Object.assign(window, real);
    delete performance.now;
    return {
      shown: shown.map((it, at) => ({ ...it, ms: (shown[at + 1]?.since ?? it.since + 1000) - it.since })),
      notable: timeline.frames.filter((it) => it.notable).length,
    };
  })`);
}

/** @param {Shown[]} shown */
function shortest(shown) {
  return Math.min(...shown.map((it) => it.ms));
}

test("five-seat pets shows every result at any speed and frame rate, and summarises the shopping", async () => {
  await watch("pets", ["pets", ...Array(5).fill("starter:greedy")], async (page) => {
    for (const [speed, gap, least] of [[1, 20, 800], [4, 20, 200], [16, 20, 200], [16, 3000, 1000]]) {
      const { shown, notable } = await simulate(page, speed, gap);
      const results = shown.filter((it) => it.notable);
      assert.equal(results.length, notable);
      assert.ok(results.filter((it) => /and is out/.test(it.caption)).length >= 4);
      assert.ok(shortest(results) >= least, `${shortest(results)} ms at ${speed}x`);
    }
    const { shown } = await simulate(page, 1, 20);
    assert.ok(shortest(shown) >= 280);
    assert.ok(shown.some((it) => /has shopped for round 3$/.test(it.caption)));
    assert.ok(!shown.some((it) => / (buys|sells) /.test(it.caption)));
  });
});

const COUNTING = `from botbout_rules import Rules, serve
class Game(Rules):
    def start(self): self.turn = 0
    def due(self): return [self.turn % 2] if self.turn < 600 else []
    def state(self, seat): return {}
    def legal(self, seat): return [1]
    def play(self, moves): self.turn += 1; self.caption = "{seat %d} counts %d." % (*moves, self.turn) + " Hooray!" * 20 * (self.turn == 300)
    def scores(self): return [self.turn, 0]
    def picture(self, viewer): return {"text": str(self.turn), "notable": self.turn % 100 < 2}`;

test("a custom game's routine stretches are sped up, and its log keeps every line in its seat's colour", async () => {
  write("one.sh", "#!/bin/sh\nwhile read -r line; do echo 1; done\n");
  await watch("counting", [customGame("counting", COUNTING), "one.sh", "one.sh", "--launch=match"], async (page) => {
    const { shown } = await simulate(page, 1, 20);
    const seconds = shown.reduce((sum, it) => sum + it.ms, 0) / 1000;
    assert.ok(seconds > 60 && seconds < 90, String(seconds));
    assert.ok(shortest(shown) >= 80);
    assert.ok(shown.some((it) => it.caption === "Routine play since turn 102, sped up."));
    assert.ok(shown.some((it) => it.caption.includes("Hooray") && it.ms > 3000), "a long caption can be read");

    const captions = await transcribe(page, "#caption");
    await page.selectOption("#speed", "16");
    await page.click("#play");
    await sees(page, "#verdict", "wins");
    const counts = (await captions.jsonValue()).flatMap((it) => /counts (\d+)/.exec(it)?.[1] ?? []);
    assert.deepEqual(counts.map(Number), [1, 100, 101, 200, 201, 300, 301, 400, 401, 500, 501, 600]);

    assert.equal(await page.locator("#log li").count(), 600);
    const colour = (/** @type {string} */ selector) => page.locator(selector).first().evaluate((it) => getComputedStyle(it).color);
    assert.equal(await colour("#log li .mention"), await colour("#players .seat-1"));
    assert.equal(await colour("#log li:nth-child(2) .mention"), await colour("#players .seat-0"));
    await page.fill("#scrub", "7");
    assert.equal(await page.locator("#log li").count(), 7);
    await sees(page, "#log li:first-child", "counts 7.");
  });
});
