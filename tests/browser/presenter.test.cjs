// The presenter on a bad night: a server that goes away, rulings, impatient hands, and a reload.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { before, test } = require("node:test");
const { scratch, botbout, launch, tournament, teams, standings } = require("./harness.cjs");
const { onDisk, serve, stop, browse, sees, transcribe } = require("./harness.cjs");

/** @typedef {import("playwright-core").Page} Page */

const NO_SERVER = /Failed to load|Loading failed|NetworkError|ERR_|404/;
const FINAL = "#round=3&series=1";

before(() => {
  tournament("ko", "battleship", [], `${teams(8)}[[stage]]\nformat = "knockout"\nmatches = 3\n`);
  launch("run", "ko.toml", "--out=ko");
});

/** @param {string} name */
function copy(name) {
  fs.cpSync(`${scratch}/ko`, `${scratch}/${name}`, { recursive: true });
  return name;
}

/**
 * Waits until the page has been told of the run's latest state, and has had a moment to act on it.
 * @param {Page} page
 */
async function settled(page) {
  await page.waitForResponse(/finals\.js/);
  await page.waitForTimeout(400);
}

test("it waits for a server that has stopped or fallen silent, and goes on", async (context) => {
  const { url, presenter, port, server } = await serve(context, "ko");
  const use = async (/** @type {Page} */ page) => {
    await page.goto(`${presenter}${FINAL}&match=0&speed=16`);
    await sees(page, "#live", "Finished");
    const said = await transcribe(page, "#announcement");
    server.kill("SIGSTOP");
    await sees(page, "#live", "Offline");
    await stop(server);
    await page.keyboard.press(" ");
    await sees(page, "#announcement", "Waiting for the server");
    for (let press = 0; press < 5; press += 1) await page.keyboard.press("PageDown");
    await page.waitForTimeout(1500);
    assert.deepEqual((await said.jsonValue()).filter((it) => /Match|Champion/.test(it)), []);
    await serve(context, "ko", port);
    await page.locator("#picture svg").first().waitFor();
    assert.equal(await page.textContent("#billing"), "Final, match 1");
    await sees(page, "#announcement", `Champion: ${standings("ko").standings[0].name}`);
  };
  await browse(url, use, NO_SERVER);
});

test("rulings on earlier matches leave it where it is, and are explained", async (context) => {
  const { url, presenter } = await serve(context, copy("ruled"));
  const long = standings("ruled").bracket.slice(0, 4).find((tie) => tie.matches.length === 3) ?? assert.fail("no long series");
  await browse(url, async (page) => {
    await page.goto(`${presenter}${FINAL}&match=2&frame=9999`);
    await sees(page, "#announcement", "Match 2: ");
    const screen = () => Promise.all(["#billing", "#scoreboard", "#announcement"].map((it) => page.textContent(it)));
    const was = await screen();
    for (const match of long.matches.slice(0, 2)) botbout("ruling", "ruled", "award", match, long.winner, "--reason=a loose cable");
    await settled(page);
    assert.equal(standings("ruled").bracket.find((tie) => tie.id === long.id)?.matches.length, 2);
    await sees(page, "#ruling", "a loose cable");
    assert.deepEqual(await screen(), was);

    botbout("ruling", "ruled", "replay", "s1-r2-p1-m1", "--reason=a power cut");
    await settled(page);
    await sees(page, "#live", "Stopped");
    assert.deepEqual(await screen(), was);
    launch("run", "ruled");
    await sees(page, "#live", "Finished");
    await page.waitForTimeout(1200);
    assert.deepEqual(await screen(), was);
  });
});

test("it stops before a match that is to be played again", async (context) => {
  botbout("ruling", copy("again"), "replay", "s1-r1-p1-m1", "--reason=a power cut");
  const { url, presenter } = await serve(context, "again");
  await browse(url, async (page) => {
    await page.goto(presenter);
    await sees(page, "#announcement", "Next: ");
    for (let press = 0; press < 6; press += 1) await page.keyboard.press("PageDown");
    await sees(page, "#announcement", "Waiting for the next match");
    launch("run", "again");
    await page.locator("#picture svg").first().waitFor();
    assert.equal(await page.textContent("#billing"), "Quarter-finals, match 1");
  });
});

test("quick keys take one step each, also after the mouse has chosen a speed, and a reload keeps the moment", async (context) => {
  const { url, presenter } = await serve(context, "ko");
  await browse(url, async (page) => {
    await page.goto(presenter);
    await sees(page, "#announcement", "Next: ");
    await page.focus("#speed");
    await page.selectOption("#speed", "4");
    await page.evaluate(() => [1, 2, 3].map(() => document.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }))));
    await sees(page, "#billing", "match 2");
    assert.equal(await page.textContent("#verdict"), "");
    await page.keyboard.press(" ");
    await page.waitForURL(/frame=[2-9]\d/);
    await page.keyboard.press(" ");
    await page.waitForURL(/speed=4$/);
    const screen = () => Promise.all([page.textContent("#caption"), page.textContent("#log"), page.inputValue("#speed")]);
    const was = await screen();
    await page.reload();
    await page.locator("#picture svg").first().waitFor();
    assert.deepEqual(await screen(), was);
    const frame = Number(/frame=(\d+)/.exec(page.url())?.[1]);
    const reach = await page.locator("#graph polyline").first().getAttribute("points");
    assert.equal(Number(reach?.split(" ").at(-1)?.split(",")[0]).toFixed(3), ((100 * frame) / Math.max(60, 1.1 * frame)).toFixed(3));
  });
});

test("another run on the same port takes over every open page", async (context) => {
  tournament("other", "battleship", [], `${teams(4, "Crew")}[[stage]]\nformat = "knockout"\n`);
  launch("run", "other.toml", "--out=other", "--plan-only");
  for (const [path, was, selector, is] of [
    ["finals.html#step=999", "Champion", "#announcement", "Next: Crew"],
    ["index.html", "champion", "main", "Crew 3"],
    ["stage-1-round-3.html", "Team", "main", "no longer part of the run"],
  ]) {
    const { url, port, server } = await serve(context, "ko");
    const use = async (/** @type {Page} */ page) => {
      await page.goto(url + path);
      await sees(page, selector, was);
      await stop(server);
      await serve(context, "other", port);
      await sees(page, selector, is);
      await sees(page, "#live", "Stopped");
      assert.doesNotMatch(await page.innerText("body"), /Team \d/);
    };
    await browse(url, use, NO_SERVER);
  }
});

test("a top 16 with long names fits the screen, and a series that is won on seed says so", async () => {
  const stage = '[[stage]]\nformat = "knockout"\nmatches = 2\nextra_matches = 0\nthird_place = true\n';
  tournament("top", "battleship", [], `${teams(16, "The Department of Computing, group")}${stage}`);
  launch("run", "top.toml", "--out=top");
  botbout("report", "top");
  const level = standings("top").bracket.slice(0, 8).findIndex(({ points }) => points[0] === points[1]);
  await browse(onDisk("top/site/"), async (page) => {
    await page.setViewportSize({ width: 1920, height: 1080 });
    await page.goto(onDisk("top/site/finals.html"));
    await sees(page, "#announcement", "Next: ");
    const boxes = await page.locator("#ladder .series").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    assert.equal(boxes.filter((it) => it.right <= 1920 && it.bottom <= 1080 && it.top > 0).length, 16);
    assert.ok(await page.locator("#ladder").evaluate((it) => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth));
    await page.goto(`${onDisk("top/site/finals.html")}#round=1&series=${level + 1}&match=2&frame=9999`);
    await sees(page, "#banner", "wins it as the higher seed");
    const tails = await page.locator("#scoreboard .paint-name > :last-child").allTextContents();
    assert.equal(new Set(tails).size, 2);
  });
});
