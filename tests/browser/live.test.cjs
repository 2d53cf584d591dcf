// Served pages: what their badge says, and what the reader keeps through an update.
"use strict";

const assert = require("node:assert/strict");
const { once } = require("node:events");
const fs = require("node:fs");
const { test } = require("node:test");
const { scratch, botbout, launch, start, write, tournament, teams, standings } = require("./harness.cjs");
const { serve, browse, sees } = require("./harness.cjs");
const { reaches } = require("./presenting.cjs");

/** An entry that plays slowly and badly, so that its matches outlast any test. */
const SLOW = '[[bot]]\nname = "Slow"\ncommand = ["sh", "-c", "sleep 5"]\n[limits]\nmove_time = "10s"\n';

test("the badge follows a shard, and a run that is suspended, across a reload", async (context) => {
  tournament("slow", "battleship", [], `${teams(1)}${SLOW}`);
  launch("run", "slow.toml", "--out=slow", "--plan-only");
  const { url } = await serve(context, "slow");
  await browse(url, async (page) => {
    await page.goto(url);
    await sees(page, "#live", "Stopped");
    const shard = start(context, "work", "slow");
    await sees(page, "#live", "Live");
    shard.kill("SIGINT");
    await sees(page, "#live", "Stopped");

    const run = start(context, "run", "slow");
    await sees(page, "#live", "Live");
    run.kill("SIGSTOP");
    await sees(page, "#live", "Suspended");
    await page.reload();
    await sees(page, "#live", /./);
    assert.equal(await page.textContent("#live"), "Suspended");
    run.kill("SIGCONT");
    await sees(page, "#live", "Live");
    run.kill("SIGINT");
    await once(run, "exit");
    await sees(page, "#live", "Stopped");
  });
});

test("a season's badge tells an unfinished round from a break, and its presenter is one click away", async (context) => {
  write("term.toml", `game = "battleship"\n${teams(4)}[season]\nmatches = 2\n[[stage]]\nformat = "knockout"\nmatches = 1\n`);
  launch("season", "term.toml", "--out=term");
  const { url } = await serve(context, "term");
  await browse(url, async (page) => {
    await page.goto(url);
    await sees(page, "#live", "Between rounds");
    const [round] = fs.readdirSync(`${scratch}/term/rounds`);
    botbout("ruling", `term/rounds/${round}`, "replay", "s1-r1-p1-m1", "--reason=a power cut");
    await sees(page, "#live", "Stopped");
    launch("season", "term.toml", "--out=term");
    await sees(page, "#live", "Between rounds");

    launch("season", "term.toml", "--out=term", "--final");
    await sees(page, "#live", "Finished");
    await sees(page, "#sections a", "Presenter");
    assert.doesNotMatch(await page.innerText("body"), /champion/i);
    await page.click("#sections a:text('Presenter')");
    await reaches(page, /^Semi-finals \| Next: /);
  });
});

test("an update keeps the search, the focus and the scroll positions", async (context) => {
  tournament("wide", "battleship", [], `${teams(25)}[[stage]]\nformat = "knockout"\nmatches = 1\n`);
  launch("run", "wide.toml", "--out=wide", "--plan-only");
  // The bracket appears once the round of 16 is drawn.
  launch("work", "wide");
  launch("run", "wide", "--plan-only");
  const { url } = await serve(context, "wide");
  await browse(url, async (page) => {
    await page.setViewportSize({ width: 390, height: 600 });
    await page.goto(url);
    const bracket = page.locator(".scroll:has(.bracket)");
    await bracket.evaluate((it) => (it.scrollLeft = 120));
    await page.fill("#search", "team 1");
    await page.keyboard.press("ArrowLeft");
    const found = async () => (await page.locator("#standings tbody a:visible").allTextContents()).sort();
    const was = await found();

    // Finishing the run removes the progress bar, and adds a podium above the table.
    launch("run", "wide");
    await sees(page, "main", standings("wide").digest);
    assert.deepEqual(await found(), was);
    assert.equal(await bracket.evaluate((it) => it.scrollLeft), 120);
    await page.keyboard.type("2");
    assert.equal(await page.inputValue("#search"), "team 21");

    // A disqualification adds a notice above the table, and moves a row to its end.
    await page.fill("#search", "");
    const { name } = standings("wide").standings[0];
    await page.locator("#standings tbody a").first().focus();
    await page.locator("#standings tbody tr").nth(12).evaluate((it) => it.scrollIntoView());
    botbout("ruling", "wide", "disqualify", name, "--reason=copied");
    await sees(page, "main", standings("wide").digest);
    assert.deepEqual(await page.locator("#standings tbody a").allTextContents(), standings("wide").standings.map((row) => row.name));
    assert.equal(await page.textContent(":focus"), name);
    assert.ok((await page.evaluate(() => scrollY)) > 600);
  });
});
