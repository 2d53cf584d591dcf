// Whether the pages tell the truth about places, figures and rulings.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { before, test } = require("node:test");
const { scratch, botbout, launch, write, tournament, teams, standings, records } = require("./harness.cjs");
const { onDisk, serve, browse, sees } = require("./harness.cjs");

const FAULTY = `[[bot]]\nname = "Mute"\ncommand = ["sh", "-c", "true SECRET-CODE"]\n`;
const STAGES = `[[stage]]\nformat = "swiss"\nrounds = 3\nmatches = 1\n[[stage]]\nformat = "knockout"\ntop = 8\nmatches = 21\nthird_place = true\n`;

before(() => {
  tournament("cup", "battleship", [], `${teams(8)}${FAULTY}${STAGES}`);
  launch("run", "cup.toml", "--out=cup");
  botbout("report", "cup");
});

test("a bot's place and figures agree from page to page, and its command stays private", async () => {
  const level = standings("cup", "--stage=1").standings.find((row) => row.decider) ?? assert.fail("nobody is level");
  await browse(onDisk("cup/site/"), async (page) => {
    const row = (/** @type {string} */ name) => page.locator("#standings tr", { hasText: name });
    await page.goto(onDisk("cup/site/stage-1.html"));
    await sees(page, "main li", `Tie-break ${level.decider?.by}: `);
    assert.equal(await page.locator("#standings td", { hasText: "and 1 bye" }).count(), 3);
    await row(level.name).locator("a").click();
    await sees(page, ".sums summary", level.decider?.by ?? "");

    await page.goto(onDisk("cup/site/index.html"));
    await sees(page, "main li", "ordered by how far they got");
    const [final, third] = await Promise.all([".slot", ".third"].map((it) => page.locator(`section:has(> .third) > ${it} .series`).boundingBox()));
    assert.ok(final && third && final.y + final.height <= third.y, "the third-place card is below the final");
    const faults = await row("Mute").locator("td").last().textContent();
    await row("Mute").locator("a").click();
    await sees(page, ".share.faulty", faults ?? "");
    const byStage = (await page.innerText("main")).matchAll(/· (\d+) faults/g);
    assert.equal([...byStage].reduce((sum, it) => sum + Number(it[1]), 0), Number(faults));
    assert.doesNotMatch(await page.content(), /SECRET-CODE/);
    await page.click("text=see one");
    await sees(page, "#caption", "What Mute was given");
  });
});

test("after a ruling, lines, medals and columns stay true, and open pages follow", async (context) => {
  fs.cpSync(`${scratch}/cup`, `${scratch}/ruled`, { recursive: true });
  const { url } = await serve(context, "ruled");
  const [champion, tie] = [standings("ruled").standings[0].name, standings("ruled").bracket[0]];
  await browse(url, async (page) => {
    await page.goto(`${url}replay.html?match=${tie.matches[0]}#turn=9`);
    await sees(page, "#turn", "Turn 9 ");
    botbout("ruling", "ruled", "void", tie.matches[0], "--reason=a loose cable");
    await sees(page, "#note", "a loose cable");
    await sees(page, "#turn", "Turn 9 ");

    await page.goto(`${url}stage-2-round-1.html`);
    botbout("ruling", "ruled", "revoke", "1", "--reason=it was not");
    botbout("ruling", "ruled", "disqualify", champion, "--reason=copied");
    await page.locator('.chips a[title*="copied"]').first().waitFor();
    await page.goto(`${url}index.html`);
    await sees(page, ".entries s", `match 1 of ${tie.bots.join(" v ")}`);
    assert.doesNotMatch(await page.innerText(".podium"), /^third$|runner-up/m);
    await page.goto(`${url}stage-1.html`);
    assert.equal(await page.locator("tr.cut").count(), 0);
    await sees(page, "#standings .tag", "did not advance");
    const widths = await page.locator("#standings tr:not(.group)").evaluateAll((rows) => rows.map((it) => it.children.length));
    assert.equal(new Set(widths).size, 1);
  });
});

test("a five-seat bot's replays are on a phone's screen, and the organiser's folders are on no page", async () => {
  tournament("five", "pets", [], `${teams(5, "A team with a long name")}[[stage]]\nformat = "round-robin"\nseats = 5\nmatches = 1\n`);
  launch("run", "five.toml", "--out=five");
  botbout("report", "five");
  await browse(onDisk("five/site/"), async (page) => {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(onDisk("five/site/index.html"));
    await page.locator("#standings a").first().click();
    const chip = await page.locator(".career .chips a").first().boundingBox();
    assert.ok(chip && chip.x + chip.width <= 390);
  });
  fs.copyFileSync(`${__dirname}/../../games/tactics/duel.toml`, `${scratch}/own scenario.toml`);
  write("broken.py", "def");
  fs.chmodSync(`${scratch}/broken.py`, 0o755);
  const entries = `${teams(2)}[[bot]]\nname = "Broken"\npath = "${scratch}/broken.py"\n[[bot]]\nname = "Far"\ncommand = ["${scratch}/broken.py"]\n`;
  tournament("paths", "tactics", [], `${entries}[rules]\nscenario = "${scratch}/own scenario.toml"\n`);
  launch("run", "paths.toml", "--out=paths");
  botbout("report", "paths");
  assert.ok(records("paths").length > 0);
  for (const name of fs.readdirSync(`${scratch}/paths/site`).filter((it) => it.endsWith(".html"))) {
    assert.ok(!fs.readFileSync(`${scratch}/paths/site/${name}`, "utf8").includes("botbout-browser-"), name);
  }
});
