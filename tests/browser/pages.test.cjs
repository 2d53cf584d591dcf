// A tournament's pages from disk and from the server, and its finals in the presenter.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { before, test } = require("node:test");
const { NAMES, scratch, botbout, launch, tournament, teams, standings } = require("./harness.cjs");
const { IS_FIREFOX, onDisk, serve, browse, sees, transcribe } = require("./harness.cjs");
const { stepTo } = require("./presenting.cjs");

const STAGES = `[[stage]]
format = "swiss"
rounds = 2
matches = 2
[[stage]]
format = "knockout"
matches = 3
third_place = true
`;

before(() => {
  tournament("cup", "battleship", Array(4).fill("starter:hunter"), STAGES);
  launch("run", "cup.toml", "--out=cup");
  botbout("ruling", "cup", "void", "s1-r1-p1-m1", "--reason", NAMES[0]);
  botbout("ruling", "cup", "revoke", "1", "--reason", NAMES[1]);
  botbout("report", "cup", "--with-source");
});

test("every page shows names as typed, links only to what exists, and fits a phone", async () => {
  const pages = fs.readdirSync(`${scratch}/cup/site`).filter((name) => /(?<!replay)\.html$/.test(name));
  assert.ok(pages.length >= 14);
  await browse(onDisk("cup/site/"), async (page) => {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const name of pages) {
      await page.goto(onDisk(`cup/site/${name}`));
      await sees(page, "main", NAMES[name.startsWith("bot-") ? NAMES.indexOf(await page.innerText("h1")) : 0]);
      assert.equal(await page.innerText(".brand"), "<i>Cup</i>");
      assert.equal(await page.locator("body img, body script").count(), 0, name);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
      for (const href of await page.locator("a[href]").evaluateAll((all) => all.map((it) => it.getAttribute("href")))) {
        const file = href?.replace(/#.*/, "").replace(/^replay\.html\?match=(.*)/, "replays/$1.js");
        assert.ok(fs.existsSync(`${scratch}/cup/site/${file}`), `${name} links to ${href}`);
      }
    }
    await page.goto(onDisk("cup/site/index.html"));
    const ranked = standings("cup").standings.map(({ name }) => name);
    assert.deepEqual(await page.locator("#standings tbody a").allTextContents(), ranked);
  });
});

test("the theme follows the system until it is switched, and then stays", async () => {
  await browse(onDisk("cup/site/"), async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await page.goto(onDisk("cup/site/index.html"));
    const light = await background();
    // Firefox cannot be told to pretend that the system is dark.
    await (IS_FIREFOX ? page.press("#theme", "Enter") : page.emulateMedia({ colorScheme: "dark" }));
    assert.notEqual(await background(), light);
    await page.press("#theme", "Enter");
    await page.reload();
    assert.equal(await background(), light);
  });
});

test("the presenter gives each result only after its match", async () => {
  const [first, second, final, third] = standings("cup").bracket;
  await browse(onDisk("cup/site/"), async (page) => {
    await page.goto(onDisk("cup/site/finals.html"));
    for (const [decided, tie] of [first, second, third, final].entries()) {
      await sees(page, "#announcement", `Next: ${tie.bots.join(" v ")}`);
      assert.equal(await page.locator("#ladder .won").count(), decided);
      assert.deepEqual(await page.locator("#ladder .current b").allTextContents(), ["", ""]);
      const finalists = await page.locator("#ladder > :last-child .slot .name").allTextContents();
      assert.deepEqual(finalists.sort(), [first.winner, second.winner].slice(0, decided).sort());
      const total = async () => (await page.locator("#scoreboard b").allTextContents()).reduce((a, b) => a + +b, 0);
      for (const played of tie.matches.keys()) {
        await page.keyboard.press("ArrowRight");
        await sees(page, "#billing", `match ${played + 1}`);
        assert.deepEqual([await total(), await page.textContent("#announcement")], [played, ""]);
        await page.keyboard.press("ArrowRight");
        await sees(page, "#announcement", `Match ${played + 1}: `);
        assert.equal(await total(), played + 1);
      }
      await page.keyboard.press("ArrowRight");
    }
    await sees(page, "#announcement", `Champion: ${final.winner}`);
  });
});

test("a double elimination shows both sides, and its presenter tells nothing early", async () => {
  tournament("double", "battleship", [], `${teams(7)}[[stage]]\nformat = "double-elimination"\nmatches = 1\n`);
  launch("run", "double.toml", "--out=double");
  const challenger = standings("double").bracket.find(({ round }) => round === "losers' final")?.winner ?? "";
  botbout("ruling", "double", "award", "s1-r8-p1", challenger, "--reason", "to have a reset");
  launch("run", "double");
  botbout("report", "double");
  const { bracket } = standings("double");
  await browse(onDisk("double/site/"), async (page) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto(onDisk("double/site/stage-1.html"));
    const sides = await page.locator(".bracket").evaluateAll((all) => all.map((it) => it.querySelectorAll(".series").length));
    assert.deepEqual(sides, [7, 6, 2]);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

    await page.setViewportSize({ width: 1920, height: 1080 });
    await page.goto(onDisk("double/site/finals.html"));
    const contested = bracket.filter((series) => series.bots.length > 1);
    for (const [at, series] of contested.entries()) {
      await sees(page, "#announcement", `Next: ${series.bots.join(" v ")}`);
      assert.equal((await page.textContent("#billing"))?.toLowerCase(), series.round);
      assert.deepEqual(await page.locator("#ladder .current .name").allTextContents(), series.bots);
      const open = await page.locator("#ladder .series:not(:has(.won, .tag)) .name").allTextContents();
      assert.equal(new Set(open).size, open.length, "a bot is shown in its next series and in none after that");
      assert.equal(/reset/.test((await page.textContent("#ladder")) ?? ""), at === contested.length - 1);
      assert.ok(await page.locator("#ladder").evaluate((it) => it.scrollHeight <= it.clientHeight), series.round);
      for (const played of series.matches.keys()) {
        await page.keyboard.press("ArrowRight");
        await sees(page, "#billing", `match ${played + 1}`);
        await page.keyboard.press("ArrowRight");
        await sees(page, "#announcement", `Match ${played + 1}: `);
      }
      await page.keyboard.press("ArrowRight");
    }
    await sees(page, "#announcement", `Champion: ${bracket.at(-1)?.winner}`);
  });

  botbout("ruling", "double", "award", "s1-r8-p1", bracket.at(-1)?.bots.find((it) => it !== challenger) ?? "", "--reason=no");
  botbout("ruling", "double", "redraw", "--reason", "to have no reset");
  launch("run", "double");
  botbout("report", "double");
  await browse(onDisk("double/site/"), async (page) => {
    await page.goto(onDisk("double/site/finals.html"));
    await sees(page, "#announcement", "Next: ");
    await stepTo(page, /Champion/);
    await sees(page, "#announcement", `Champion: ${standings("double").standings[0].name}`);
    assert.doesNotMatch((await page.textContent("#ladder")) ?? "", /reset/);
  });
});

test("open pages follow a run without a reload", async (context) => {
  launch("run", "cup.toml", "--out=live", "--plan-only");
  const { url, presenter } = await serve(context, "live");
  await browse(url, async (front) => {
    await front.goto(url);
    await sees(front, "#progress", "0 matches");
    await front.focus("#standings tbody a");
    await front.evaluate(() => (document.body.dataset.loaded = "once"));
    await browse(url, async (screen) => {
      await screen.goto(presenter);
      await sees(screen, "#announcement", "Waiting for the draw");
      await screen.selectOption("#speed", "16");
      await screen.click("#play");
      const announcements = await transcribe(screen, "#announcement");
      const billings = await transcribe(screen, "#billing");

      launch("run", "live", "--through-stage=1");
      await sees(front, "#progress", "8 matches of about");
      assert.ok(await front.evaluate(() => document.activeElement?.matches("#standings a")), "focus stays");
      launch("run", "live");
      await sees(front, "main", standings("live").digest);
      await sees(front, ".podium li:first-child", standings("live").standings[0].name);
      const secondIsOver = (/** @type {string[]} */ all) => all.some((text) => text.startsWith("Match 2: "));
      await screen.waitForFunction(secondIsOver, announcements, { timeout: 120_000 });
      const [next, first, second] = (await announcements.jsonValue()).filter((text) => !text.startsWith("Waiting"));
      assert.equal(next, `Next: ${standings("live").bracket[0].bots.join(" v ")}`);
      assert.match(first, /^Match 1: /);
      assert.match(second, /^Match 2: /);
      assert.ok((await billings.jsonValue()).includes("Semi-finals, match 2"));
    });
    assert.equal(await front.getAttribute("body", "data-loaded"), "once");
    await front.locator(".chips a").first().click();
    await front.locator("#picture svg").first().waitFor();
  });
});

test("a long table can be searched", async () => {
  tournament("wide", "battleship", [], `${teams(24)}${teams(1, "Zoë Søn")}${STAGES}`);
  launch("run", "wide.toml", "--out=wide", "--plan-only");
  botbout("report", "wide");
  await browse(onDisk("wide/site/"), async (page) => {
    await page.goto(onDisk("wide/site/index.html"));
    await page.fill("#search", "team 23");
    assert.deepEqual(await page.locator("#standings tbody a:visible").allTextContents(), ["Team 23"]);
    await page.fill("#search", "zoe son");
    assert.deepEqual(await page.locator("#standings tbody a:visible").allTextContents(), ["Zoë Søn 0"]);
  });
});
