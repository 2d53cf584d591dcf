// The presenter on a bad night: a server that goes away, rulings, impatient hands, and a reload.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { before, test } = require("node:test");
const { scratch, botbout, launch, tournament, teams, standings } = require("./harness.cjs");
const { onDisk, serve, stop, browse, sees } = require("./harness.cjs");
const { NO_SERVER, screen, reaches, step, stepTo, openAfter } = require("./presenting.cjs");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {ReturnType<typeof standings>["bracket"]} Bracket */
/**
 * @typedef {object} Night
 * @property {Page} page
 * @property {string} run
 * @property {Bracket} bracket As it was before any ruling.
 * @property {(...words: string[]) => void} rule Makes a ruling, whose reason is the last word.
 * @property {Awaited<ReturnType<typeof serve>>} served
 */

/** How many series come before these. */
const SECOND_SEMI_FINAL = 5;
const FINAL = 6;

before(() => {
  tournament("ko", "battleship", [], `${teams(8)}[[stage]]\nformat = "knockout"\nmatches = 3\n`);
  launch("run", "ko.toml", "--out=ko");
});

let copies = 0;

/**
 * Serves a copy of the finished knockout, and opens its presenter after `seen` series.
 * @param {import("node:test").TestContext} context
 * @param {number} seen
 * @param {(night: Night) => Promise<void>} use
 */
async function present(context, seen, use) {
  copies += 1;
  const run = `ko-${copies}`;
  fs.cpSync(`${scratch}/ko`, `${scratch}/${run}`, { recursive: true });
  const served = await serve(context, run);
  const { bracket } = standings(run);
  const rule = (/** @type {string[]} */ ...words) => void botbout("ruling", run, ...words.slice(0, -1), `--reason=${words.at(-1)}`);
  const open = async (/** @type {Page} */ page) => {
    await openAfter(page, served.presenter, bracket.slice(0, seen));
    await use({ page, run, bracket, rule, served });
  };
  await browse(served.url, open, NO_SERVER);
}

/** @param {Bracket[number]} series */
function loser(series) {
  return series.bots.find((bot) => bot !== series.winner) ?? "";
}

/** @param {string} run */
function crowning(run) {
  return new RegExp(`Champion: ${standings(run).standings[0].name}$`);
}

test("a ruling on an earlier series names its match, and the match on screen goes on", (context) =>
  present(context, SECOND_SEMI_FINAL, async ({ page, run, bracket, rule }) => {
    const was = await step(page);
    const swept = bracket.slice(0, 4).find((series) => series.matches.length === 2) ?? assert.fail("no short series");
    rule("award", swept.matches[0], loser(swept), "a loose cable");
    await sees(page, "#ruling", `award match 1 of ${swept.bots.join(" v ")} (stage 1, quarter-finals) to ${loser(swept)}. The reason: a loose cable.`);
    assert.equal(await screen(page), was);

    // The award has levelled that series, so its third match is next, however old the ruling is by then.
    await page.evaluate("Presenter.NEWS_MS = 0");
    assert.match(await step(page), /^Semi-finals, match 1 \| Match 1: /);
    assert.equal(await step(page), "Quarter-finals | Waiting for the next match");
    launch("run", run);
    await reaches(page, /^Quarter-finals, match 3 \| $/);
    assert.match(await page.innerText("#ruling"), /a loose cable/);
    await step(page);
    assert.equal(await step(page), "Semi-finals, match 2 | ");
    assert.ok(await page.isHidden("#ruling"));
  }));

test("a ruling on a match that is still to be shown gives nothing away", (context) =>
  present(context, 0, async ({ page, bracket, rule }) => {
    rule("award", bracket[FINAL].matches[0], bracket[FINAL].winner, "a secret");
    await sees(page, "#ruling", "Ruling 1 is on a match that is still to be shown.");
    assert.doesNotMatch(await page.innerText("#ruling"), /Team|secret/);
  }));

for (const [when, wanted] of /** @type {[string, RegExp][]} */ ([["during the final", /match 2/], ["after the final", /Champion/]])) {
  test(`a match that is replayed ${when} is waited for, and shown before the champion`, (context) =>
    present(context, FINAL, async ({ page, run, bracket, rule }) => {
      await stepTo(page, wanted);
      rule("replay", bracket[FINAL].matches[0], "a power cut");
      await reaches(page, /^Final \| Waiting for the next match$/);
      await sees(page, "#ruling", "a power cut. This match is played again.");
      for (let press = 0; press < 6; press += 1) await page.keyboard.press("PageDown");
      launch("run", run);
      await reaches(page, /^Final, match 1 \| $/);
      assert.equal(await page.getAttribute("#match", "data-id"), "s1-r3-p1-m1-a2");
      assert.deepEqual(await page.locator("#scoreboard b").allTextContents(), ["0", "0"]);
      await stepTo(page, crowning(run));
    }));
}

test("after a redraw it goes to the first series that changed, and says why", (context) =>
  present(context, FINAL, async ({ page, run, bracket, rule }) => {
    rule("award", bracket[2].id, loser(bracket[2]), "a wrong build");
    rule("redraw", "to let them play");
    await reaches(page, /Waiting for the draw/);
    launch("run", run);
    const changed = standings(run).bracket[SECOND_SEMI_FINAL];
    await reaches(page, (text) => text === `Semi-finals | Next: ${changed.bots.join(" v ")}`);
    await sees(page, "#ruling", /a wrong build\.\s+Ruling 2: draw stage 1 again\. The reason: to let them play\. This series comes from the new draw/);
    assert.equal(await page.locator("#ladder .won").count(), SECOND_SEMI_FINAL);
    await stepTo(page, crowning(run));
  }));

test("it waits for a server that is suspended or gone, and stores no key presses", (context) =>
  present(context, FINAL, async ({ page, run, served }) => {
    served.server.kill("SIGSTOP");
    for (let press = 0; press < 7; press += 1) await page.keyboard.press("PageDown");
    await reaches(page, /Waiting for the server/);
    await sees(page, "#live", "Offline");
    served.server.kill("SIGCONT");
    await sees(page, "#live", "Finished");
    await reaches(page, /^Final, match 1 \| $/);
    await page.waitForTimeout(1000);
    assert.equal(await screen(page), "Final, match 1 | ");

    await step(page);
    await stop(served.server);
    await page.selectOption("#speed", "16");
    await page.keyboard.press(" ");
    await reaches(page, /Waiting for the server/);
    await serve(context, run, served.port);
    await sees(page, "#billing", "Final, match 2");
    await page.waitForURL(/frame=\d/);
  }));

test("a ruling that flags a series, and one that revokes it, are shown with their reasons", (context) =>
  present(context, FINAL, async ({ page, bracket, rule }) => {
    const was = await screen(page);
    rule("award", bracket[4].id, loser(bracket[4]), "a wrong build");
    await sees(page, "#ruling", "The reason: a wrong build. It changes who would play this series, but the series stands.");
    await sees(page, "#ladder .current", "flagged");
    rule("revoke", "1", "it was the right one");
    await sees(page, "#ruling", /Ruling 2: revoke ruling 1, which was to award .* The reason: it was the right one\./);
    assert.doesNotMatch(await page.innerText("#presenter"), /flagged|series stands/);
    assert.equal(await screen(page), was);
  }));

test("with both finalists disqualified there is no champion", (context) =>
  present(context, FINAL + 1, async ({ page, bracket, rule, served }) => {
    for (const bot of bracket[FINAL].bots) rule("disqualify", bot, "copied");
    await sees(page, "#ruling", "Ruling 2: disqualify");
    const screens = await stepTo(page, /No champion/);
    assert.deepEqual(screens.filter((text) => /Champion|void/.test(text)), []);
    for (const bot of bracket[FINAL].bots) await sees(page, "#ruling", `disqualify ${bot}. The reason: copied.`);
    assert.equal(await page.locator(".crowned, #ladder > :last-child .won").count(), 0);
    await page.goto(served.url);
    await sees(page, ".notice", "There is no champion");
    assert.equal(await page.locator(".podium").count(), 0);
  }));

test("the address of an earlier run opens the start, even if the seed is the same", (context) =>
  present(context, FINAL + 1, async ({ page, run, bracket, served }) => {
    await reaches(page, crowning(run));
    const address = page.url();
    await page.goto("about:blank");
    await stop(served.server);
    fs.rmSync(`${scratch}/${run}`, { recursive: true });
    launch("run", "ko.toml", `--out=${run}`);
    await serve(context, run, served.port);
    await page.goto(address);
    await reaches(page, (text) => text === `Quarter-finals | Next: ${bracket[0].bots.join(" v ")}`);
    assert.equal(await page.locator("#ladder .won").count(), 0);
  }));

test("keys go back and forth, also after the mouse has chosen a speed, and a reload keeps the moment", (context) =>
  present(context, 0, async ({ page }) => {
    await page.focus("#speed");
    await page.selectOption("#speed", "4");
    const screens = await stepTo(page, /match 2/);
    assert.equal(await page.textContent("#verdict"), "");
    for (const earlier of screens.slice(0, -1).reverse()) assert.equal(await step(page, "PageUp"), earlier);
    assert.deepEqual(await stepTo(page, /match 2/), screens);

    await page.keyboard.press(" ");
    await page.waitForURL(/frame=([2-9]\d|\d{3})/);
    await page.keyboard.press(" ");
    await page.waitForURL(/speed=4$/);
    const graph = () => page.locator("#graph").evaluate((it) => new XMLSerializer().serializeToString(it));
    const moment = () => Promise.all([screen(page), page.textContent("#caption"), graph(), page.inputValue("#speed")]);
    const was = await moment();
    await page.reload();
    await page.locator("#picture svg").first().waitFor();
    assert.deepEqual(await moment(), was);
  }));

test("a result can be shown without a replay that never loads", async () => {
  botbout("report", "ko", "--to=partial");
  fs.rmSync(`${scratch}/partial/replays/s1-r1-p1-m1-a1.js`);
  const use = async (/** @type {Page} */ page) => {
    await openAfter(page, onDisk("partial/finals.html"), []);
    await page.keyboard.press("PageDown");
    await page.click("#give-up");
    await reaches(page, /Match 1: /);
    assert.equal(await step(page), "Quarter-finals, match 2 | ");
  };
  await browse(onDisk("partial/"), use, NO_SERVER);
});

test("another run on the same port takes over every open page", async (context) => {
  tournament("other", "battleship", [], `${teams(4, "Crew")}[[stage]]\nformat = "knockout"\n`);
  launch("run", "other.toml", "--out=other", "--plan-only");
  for (const [path, was, selector, is] of [
    ["finals.html", "Champion", "#announcement", "Next: Crew"],
    ["index.html", "champion", "main", "Crew 3"],
    ["stage-1-round-3.html", "Team", "main", "no longer part of the run"],
  ]) {
    const { url, presenter, port, server } = await serve(context, "ko");
    const use = async (/** @type {Page} */ page) => {
      if (url + path === presenter) await openAfter(page, presenter, standings("ko").bracket);
      else await page.goto(url + path);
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
    await openAfter(page, onDisk("top/site/finals.html"), standings("top").bracket.slice(0, level));
    await stepTo(page, /Match 2: /);
    await sees(page, "#banner", "wins it as the higher seed");
    const tails = await page.locator("#scoreboard .paint-name > :last-child").allTextContents();
    assert.equal(new Set(tails).size, 2);
  });
});
