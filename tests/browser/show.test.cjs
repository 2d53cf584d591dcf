// A replay as a student debugs with it, and as a room watches it.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { scratch, botbout, write, sees } = require("./harness.cjs");
const { GAMES, watch, everything } = require("./watching.cjs");

test("a fault shows what the bot was given, and neither its rival nor the room is told its words", async () => {
  write("noisy.sh", "#!/bin/sh\necho MY-MOVE; echo MY-SECRET >&2\n");
  await watch("fault", ["battleship", "noisy.sh", "starter:hunter"], async (page) => {
    for (let press = 0; press < 8; press += 1) await page.keyboard.press("f");
    const turn = /Before turn (\d+)/.exec((await page.textContent("#turn")) ?? "")?.[1] ?? "";
    const [stdout, stderr, fallback, state] = await page.locator("#remark pre").allTextContents();
    assert.deepEqual([stdout, stderr], ["MY-MOVE\n", "MY-SECRET\n"]);
    assert.deepEqual(JSON.parse(state), JSON.parse(botbout("show", "fault.json", "--turn", turn, "--state")));
    assert.deepEqual(JSON.parse(fallback), JSON.parse(fs.readFileSync(`${scratch}/fault.json`, "utf8")).turns[Number(turn) - 1].move);
    await sees(page, "#picture", "ships hidden");
    await page.keyboard.press("ArrowRight");
    await sees(page, "#caption", "A fallback is played for noisy");
    assert.doesNotMatch(await page.innerText("#theatre"), /MY-|bad_json/);
    await page.keyboard.press(" ");
    await page.waitForURL((url) => Number(/turn=(\d+)/.exec(url.hash)?.[1]) > Number(turn) + 1);
    await page.selectOption("#view", "1");
    assert.doesNotMatch(await everything(page), /MY-|bad_json|[Ff]allback|Fault/);
  });
});

test("a seat is not shown the enemy's plans, nor the room the teams' messages", async () => {
  await watch("full", ["tactics", "starter:greedy", "starter:greedy", "--rule=scenario=full"], async (page) => {
    const room = await everything(page);
    assert.match(room, /R\d hits B\d with /);
    assert.doesNotMatch(room, /red-\d |paint-planned|paint-chatter/);
    await page.selectOption("#view", "0");
    const red = await everything(page);
    assert.match(red, /paint-team-red paint-\w+ paint-planned/);
    assert.doesNotMatch(red, /paint-team-blue paint-\w+ paint-(planned|skipped|collided|done)|B\d (skips|uses|hits|misses)/);
  });
});

for (const [game, seats, telling] of /** @type {[string, number, RegExp][]} */ ([
  ["gemrush", 2, /banks \d gems[^]*paint-glide|paint-glide[^]*banks \d gems/],
  ["beacon", 2, /paint-beam/],
  ["pets", 2, /wins its battle/],
  [`${GAMES}/tron`, 2, /paint-grow[^]*starter:\w+ #\d crashes/],
  [`${GAMES}/connect-four`, 2, /paint-glide/],
])) {
  const name = game.split("/").pop() ?? "";
  test(`${name} fills the window, and tells what happens`, async () => {
    const bots = Array(seats).fill(game === name ? "starter:greedy" : "starter:random");
    await watch(name, [game, ...bots], async (page) => {
      for (const [width, height, share] of [[390, 800, 0.3], [1920, 1080, 0.55]]) {
        await page.setViewportSize({ width, height });
        const [board, controls] = [await page.locator("#picture").boundingBox(), await page.locator(".controls").boundingBox()];
        assert.ok(board && board.width * board.height > share * width * height && controls && controls.y + controls.height <= height);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }
      assert.match(await everything(page), telling);
      assert.doesNotMatch(await page.innerText("#log"), /plays (UP|DOWN|LEFT|RIGHT|NIL)/);
    });
  });
}

test("a custom game's SVG can run and fetch nothing, and its replay grows only with what changes", async () => {
  fs.mkdirSync(`${scratch}/mural`);
  write("mural/game.toml", 'name = "mural"\nrules = "rules.py"\nseats = 1\n[[phase]]\nname = "go"\nstate_schema = "any.json"\nmove_schema = "any.json"\n');
  write("mural/any.json", "{}");
  write(
    "mural/rules.py",
    `import random
from botbout_rules import Rules, serve
class Mural(Rules):
    def start(self): self.turn, self.words = 0, ["%06x" % self.random.getrandbits(24) for _ in range(30000)]
    def due(self): return [0] if self.turn < 100 else []
    def state(self, seat): return {}
    def legal(self, seat): return [1]
    def play(self, moves): self.turn += 1; self.words[self.random.randrange(30000)] = "é🦉%d" % self.turn
    def scores(self): return [self.turn]
    def picture(self, viewer):
        bait = '<script>alert(1)</script><image href="bait.png"/>'
        return {"svg": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="alert(2)">{bait}<desc>{self.turn}: {" ".join(self.words)} :{self.turn}</desc></svg>'}
serve(Mural)
`,
  );
  write("one.sh", "#!/bin/sh\necho 1\n");
  await watch("mural", ["./mural", "one.sh"], async (page) => {
    await page.keyboard.press("End");
    await page.waitForFunction(() => document.querySelector("img")?.naturalWidth);
    const shown = decodeURIComponent((await page.getAttribute("#picture img", "src")) ?? "");
    assert.match(shown, /<desc>100: .*é🦉100 .*:100<\/desc><\/svg>$/u);
    assert.equal(shown.split(" ").filter((word) => /^([\da-f]{6}|é🦉\d+)$/u.test(word)).length, 30000);
    assert.ok(fs.statSync(`${scratch}/mural.html`).size < 600_000);
  });
});
