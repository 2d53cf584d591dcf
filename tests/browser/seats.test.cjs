// What a replay says about its seats: plates, the graph's labels, the last caption and the banner.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { scratch, botbout, launch, write, tournament, teams, onDisk, browse, sees } = require("./harness.cjs");
const { GAMES, watch, everything, customGame } = require("./watching.cjs");

/**
 * The words of the names on the plates, in the banner and in the log that are cut short, or split between lines.
 * @param {import("playwright-core").Page} page
 */
function damagedWords(page) {
  return page.locator(".paint-title bdi, #seats bdi, #verdict, #log li:first-child bdi").evaluateAll((names) =>
    names.flatMap((name) =>
      [...name.childNodes].flatMap((node) =>
        [...(node.textContent ?? "").matchAll(/[^\s-]+/g)].flatMap(({ 0: word, index }) => {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + word.length);
          const [box, ...more] = range.getClientRects();
          const edge = name.closest("div, li")?.getBoundingClientRect().right ?? 0;
          return more.length || box.right > edge + 1 ? [word] : [];
        }),
      ),
    ),
  );
}

write("mute.sh", "#!/bin/sh\n");
write("one.sh", "#!/bin/sh\necho 1\n");

for (const [game, seats, plate, measure] of /** @type {[string, number, RegExp, RegExp][]} */ ([
  ["battleship", 2, /^0starter:random #0Hits made \d+Ships lost \d/, /^Hits made \d+$/],
  ["tactics", 2, /^0starter:random #0HP \d+red/, /^HP \d+$/],
  ["pets", 5, /^0starter:random #0(Lives \d+|out)/, /^Lives 10$/],
  ["turf", 2, /^0starter:random #0Score \d+red/, /^Score \d+$/],
  [`${GAMES}/tron`, 8, /^0starter:random #0Cells \d+/, /^Cells \d+$/],
])) {
  const name = game.split("/").pop() ?? "";
  test(`${name} says what its numbers mean, and keeps its names whole`, async () => {
    await watch(name, [game, ...Array(seats).fill("starter:random")], async (page) => {
      await page.keyboard.press("End");
      const plates = page.locator(".paint-plate, .paint-heading:has(.paint-title)");
      assert.match((await plates.first().textContent()) ?? "", plate);
      assert.match((await page.textContent("#graph .highest")) ?? "", measure);
      assert.ok((await page.textContent("#turn"))?.startsWith(`${await page.textContent("#graph .latest")} of`));
      const numbers = [...Array(seats).keys()].map(String);
      assert.deepEqual(await page.locator("#graph .seat-number").allTextContents(), numbers);
      assert.deepEqual((await page.locator(".paint-title .paint-number").allTextContents()).sort(), numbers);
      if (seats > 2) assert.ok((await plates.locator(".paint-chip", { hasText: /^out$/ }).count()) >= seats - 1);
      for (const [width, height] of [[1920, 1080], [390, 800]]) {
        await page.setViewportSize({ width, height });
        assert.deepEqual(await damagedWords(page), []);
      }
    });
  });
}

test("an early forfeit is announced, and leaves the real ending in the caption and the log", async () => {
  write("strict.toml", 'game = "pets"\nbots = ["mute.sh"]\n[limits]\nmax_faults = 1\n');
  await watch("early", ["pets", "mute.sh", "starter:greedy", "starter:random", "--tournament=strict.toml"], async (page) => {
    assert.match(await everything(page), /mute forfeits, with too many faults/);
    await sees(page, "#caption", /^starter:greedy wins after \d+ rounds$/);
    await sees(page, "#log li:first-child", /starter:greedy wins after \d+ rounds$/);
    await sees(page, "#seats li:last-child", /^3rd0mute.*forfeited$/);
    await sees(page, ".paint-seat-0 .paint-chip", "forfeited");
  });
});

const RACE = `from botbout_rules import Rules, serve
class Game(Rules):
    def start(self): self.turn = 0
    def due(self): return [self.turn % 2] if self.turn < 6 else []
    def state(self, seat): return {}
    def legal(self, seat): return [1]
    def play(self, moves): self.turn += 1; self.caption = "{seat 0} reaches the goal." if self.turn == 6 else "A step"
    def scores(self): return [self.turn, 0]
    def picture(self, viewer): return {"text": str(self.turn), "sides": ["Hare", "Hound"], "measure": "Steps"}`;

test("long names wrap between their words, and a long word is given room", async () => {
  const bots = ["team_rocket_blasting_off_again_and_again.sh", "AlphaBetaGammaPruners.sh"];
  for (const bot of bots) write(bot, "#!/bin/sh\necho 1\n");
  await watch("long", [customGame("long", RACE), ...bots], async (page) => {
    await page.keyboard.press("End");
    await sees(page, "#verdict", "team_rocket_blasting_off_again_and_again wins");
    for (const [width, height] of [[1920, 1080], [390, 800]]) {
      await page.setViewportSize({ width, height });
      assert.deepEqual(await damagedWords(page), []);
    }
  });
});

test("a forfeit that ends a match, or changes its winner, is added to the last caption", async () => {
  const game = customGame("race", RACE);
  const settings = `game = "${game}"\nbots = ["mute.sh"]\n[limits]\nmax_faults = 2\n`;
  write("stop.toml", settings);
  await watch("stopped", [game, "mute.sh", "one.sh", "--tournament=stop.toml"], async (page) => {
    await page.keyboard.press("End");
    await sees(page, "#caption", /^mute forfeits, with too many faults. A step. A forfeit ends the match. one wins.$/);
    assert.deepEqual(await page.locator(".paint-plate").allTextContents(), ["0muteSteps 3Hareforfeited", "1oneSteps 0Hound"]);
  });

  write("on.toml", `${settings}play_on = true\n`);
  await watch("played-on", [game, "mute.sh", "one.sh", "--tournament=on.toml"], async (page) => {
    assert.equal(JSON.parse(fs.readFileSync(`${scratch}/played-on.json`, "utf8")).turns.length, 6);
    await page.keyboard.press("End");
    await sees(page, "#caption", /^mute reaches the goal. But mute had forfeited. one wins.$/);
  });
});

test("a forfeit that the rules declare is not put down to faults, and shows no fallback", async () => {
  const rules = `from botbout_rules import Forfeit\n${RACE}\n    def on_fault(self, seat, fault, random): raise Forfeit`;
  await watch("sudden", [customGame("sudden", rules), "mute.sh", "one.sh"], async (page) => {
    const said = await everything(page);
    assert.match(said, /mute forfeits, under the game's rules\. .*A forfeit ends the match\. one wins\./);
    assert.doesNotMatch(said, /fallback/i);
  });
});

test("the presenter's banner lists the seats by place", async () => {
  tournament("final", "battleship", [], `${teams(2)}[[stage]]\nformat = "knockout"\nmatches = 1\n`);
  launch("run", "final.toml", "--out=final");
  botbout("report", "final");
  await browse(onDisk("final/site/"), async (page) => {
    await page.goto(onDisk("final/site/finals.html"));
    await sees(page, "#announcement", "Next: ");
    await page.keyboard.press("PageDown");
    await page.locator("#picture .paint-stage").waitFor();
    await page.keyboard.press("PageDown");
    await sees(page, "#verdict", /^Team \d /);
    const winner = (await page.innerText("#verdict")).slice(0, "Team 0".length);
    await sees(page, "#seats li:nth-child(1)", new RegExp(`^1st\\d${winner}Hits made 15$`));
    await sees(page, "#seats li:nth-child(2)", /^2nd\dTeam \dHits made \d+$/);
  });
});
