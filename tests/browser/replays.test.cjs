// The replay viewer, opened from disk: every game to its recorded result, and every control.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { NAMES, scratch, botbout, launch, write, tournament, onDisk, browse, sees, records } = require("./harness.cjs");

/**
 * Clicks the step button until the match is over, and gives the number of different pictures on the way.
 * @param {import("playwright-core").Page} page
 */
function stepToTheEnd(page) {
  return page.evaluate(() => {
    const [pictures, writer] = [new Set(), new XMLSerializer()];
    for (let step = 0; step < 100_000 && !document.querySelector("#verdict:not(:empty)"); step += 1) {
      document.getElementById("forward")?.click();
      pictures.add(writer.serializeToString(document.getElementById("picture") ?? new Text()));
    }
    return pictures.size;
  });
}

const duel = '[[stage]]\nformat = "round-robin"\nmatches = 1\n';
const GAMES = [
  { game: "battleship", seats: 2, stages: duel, painter: "battleship", measure: "Hits made" },
  { game: "pets", seats: 5, stages: `${duel}seats = 5\n`, painter: "pets", measure: "Lives" },
  { game: "tactics", seats: 2, stages: duel, painter: "tactics", measure: "HP" },
  { game: "turf", seats: 2, stages: duel, painter: "vgdl" },
  { game: "vault", seats: 1, stages: '[[stage]]\nformat = "solo"\nmatches = 1\n', painter: "vgdl" },
  { game: `${__dirname}/../../games/connect-four`, seats: 2, stages: duel, painter: "generic" },
];

for (const [index, { game, seats, stages, painter, measure = "Score" }] of GAMES.entries()) {
  test(`a match of ${game.split("/").pop()} steps to its recorded result in every view`, async () => {
    const run = `game-${index}`;
    tournament(run, game, Array(Math.max(2, seats)).fill("starter:random"), stages);
    launch("run", `${run}.toml`, "--out", run);
    launch("report", run);
    const [{ id, players, result, turns }] = records(run);
    await browse(onDisk(`${run}/site/`), async (page) => {
      await page.goto(onDisk(`${run}/site/stage-1.html`));
      await page.click(`a[href="replay.html?match=${id}"]`);
      await page.locator(`#picture .paint-${painter}`).waitFor();
      assert.equal(players.length, seats);
      for (const view of ["", ...players.keys()]) {
        await page.selectOption("#view", String(view));
        await page.click("#first");
        assert.equal(await page.textContent("#verdict"), "");
        assert.ok((await stepToTheEnd(page)) > 3);
        const count = game === "turf" ? turns.length / 2 : turns.length;
        assert.equal(await page.textContent("#turn"), `${painter === "vgdl" ? "Tick" : "Turn"} ${count} of ${count}`);
        const shown = await page.locator("#seats li").allTextContents();
        const byPlace = [...players.keys()].sort((a, b) => result.places[a] - result.places[b]);
        const place = (/** @type {number} */ seat) => (seats > 1 ? ["1st", "2nd", "3rd", "4th", "5th"][result.places[seat] - 1] : "");
        assert.deepEqual(shown, byPlace.map((seat) => `${place(seat)}${seat}${players[seat].name}${measure} ${result.scores[seat]}`));
      }
      assert.equal(await page.locator("main img, #players b, #caption *").count(), 0);
    });
  });
}

for (const run of ["battleship", "pets", "tactics", "vgdl", "own-game", "text-game"]) {
  test(`a replay of the ${run} run that an earlier release stored steps to its result`, async () => {
    fs.cpSync(`${__dirname}/../runs/${run}`, `${scratch}/${run}`, { recursive: true });
    assert.equal(JSON.parse(launch("report", run, "--json", "--with-output")).unreplayable, 0);
    const all = records(run);
    const { id, players } = all.find(({ turns }) => turns.some((/** @type {any} */ it) => it.fault)) ?? all[0];
    await browse(onDisk(`${run}/site/`), async (page) => {
      await page.goto(`${onDisk(`${run}/site/replay.html`)}?match=${id}`);
      await page.locator("#picture .paint-stage").waitFor();
      assert.ok((await stepToTheEnd(page)) > 1);
      assert.equal(await page.locator("#seats .ranked").count(), players.length);
    });
  });
}

test("a mailed match needs no other file, and obeys its controls", async () => {
  write("noisy.sh", `#!/bin/sh\necho '${NAMES[1]}'\n`);
  launch("play", "battleship", "noisy.sh", "starter:hunter", "--seed=1", "--record=match.json");
  botbout("show", "match.json", "--html=match.html", "--with-output");
  const { turns } = JSON.parse(botbout("show", "match.json", "--json"));
  await browse(onDisk("match.html"), async (page) => {
    const at = (/** @type {number} */ turn) => sees(page, "#turn", `Turn ${turn} of`);
    await page.goto(`${onDisk("match.html")}#turn=20`);
    await at(20);
    await page.keyboard.press("Shift+ArrowRight");
    await page.waitForURL(/#turn=21$/);
    await page.keyboard.press("Shift+ArrowLeft");
    await at(20);

    const shapes = () => page.locator("#picture svg *").count();
    const everything = await shapes();
    await page.keyboard.press("v");
    await page.waitForURL(/#turn=20&seat=0$/);
    assert.ok((await shapes()) < everything, "a seat does not see its rival's ships");

    assert.equal(await page.locator("#marks button").count(), turns.filter((/** @type {any} */ it) => it.fault).length);
    await page.keyboard.press("Home");
    await page.keyboard.press("f");
    await sees(page, "#turn", "Before turn 1 of");
    await sees(page, "#remark", "Fault (bad_json)");
    assert.equal(await page.locator("#remark pre").first().textContent(), `${NAMES[1]}\n`);

    await page.fill("#scrub", "30");
    await at(20);
    await page.keyboard.press(" ");
    await sees(page, "#play", "Pause");
    await page.keyboard.press(" ");
    await sees(page, "#play", "Play");
    await page.focus("#speed");
    await page.selectOption("#speed", "16");
    await page.keyboard.press(" ");
    await sees(page, "#verdict", "wins");
    await at(turns.length);
    await page.waitForURL(new RegExp(`#turn=${turns.length}&seat=0&speed=16`));

    await page.goto(`${onDisk("match.html")}#turn=nonsense&seat=9`);
    await at(0);
  });
});
