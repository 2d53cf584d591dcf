// A season's ladder and its feedback, on a phone and on a desktop.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { before, test } = require("node:test");
const { scratch, botbout, launch, write, teams, onDisk, serve, browse, sees } = require("./harness.cjs");

const PHONE = { width: 390, height: 800 };
const LONG = "The_Extraordinarily_Long_Named_Society_of_Battleship_Admirals";
const GAME = JSON.stringify(`${__dirname}/../cli/high-card`);

/**
 * @param {string} name
 * @param {number | string} card
 */
function enter(name, card, folder = "bots") {
  fs.mkdirSync(`${scratch}/${folder}`, { recursive: true });
  write(`${folder}/${name}.sh`, `#!/bin/sh\necho ${card}\n`);
}

/**
 * Whether all of an element is inside the window, and inside every box that scrolls around it.
 * @param {import("playwright-core").Locator} element
 */
function isInView(element) {
  return element.evaluate((it) => {
    const box = it.getBoundingClientRect();
    const corners = [document.elementFromPoint(box.left + 4, box.top + box.height / 2), document.elementFromPoint(box.right - 4, box.top + box.height / 2)];
    return corners.every((found) => it.contains(found));
  });
}

before(() => {
  write("course.toml", `game = ${GAME}\nseed = 1\nbots = ["bots/*"]\n[season]\nmatches = 4\n`);
  for (const [card, name] of [LONG, "Larks", "Owls"].entries()) enter(name, card + 1);
  launch("season", "course.toml");
  enter(LONG, 9);
  enter("Newcomers", 0);
  launch("season", "course.toml");
  launch("report", "seasons/course", "--to=site");
});

// A match in which one bot crashes deep in its code, and the other times out.
before(() => {
  const calls = Array.from({ length: 12 }, (_, at) => `def step_${at}():\n    return step_${at + 1}()\n`).join("");
  write("crash.py", `${calls}def step_12():\n    return my_own_mistake\nstep_0()\n`);
  write("slow.py", "def secret_plan():\n    while True: pass\nsecret_plan()\n");
  write("cup.toml", `game = ${GAME}\nbots = ["crash.py", "slow.py"]\n[limits]\nmove_time = "1s"\n[[stage]]\nformat = "round-robin"\nmatches = 1\n`);
  launch("run", "cup.toml", "--out=cup");
  launch("feedback", "cup", "--to=feedback");
  launch("report", "cup");
});

test("the ladder's movement is readable on a phone, and tells a new team from a new version", async () => {
  await browse(onDisk("site/"), async (page) => {
    await page.setViewportSize(PHONE);
    await page.goto(onDisk("site/index.html"));
    const row = (/** @type {string} */ name) => page.locator("#standings tr", { hasText: name });
    assert.equal(await row(LONG).locator(".moved").innerText(), "▲2");
    assert.match(await row(LONG).locator(".change").innerText(), /^\+\d+$/);
    assert.equal(await row(LONG).locator(".tag").innerText(), "new version");
    assert.equal(await row("Newcomers").locator(".tag").innerText(), "new team");
    for (const part of [".moved", ".tag", ".rating", ".change"]) assert.ok(await isInView(row(LONG).locator(part)), part);
  });
});

test("a served round has no ranks, and leads to the one ladder", async (context) => {
  const { url } = await serve(context, "seasons/course");
  await browse(url, async (page) => {
    await page.goto(`${url}rounds/002/index.html`);
    assert.equal(await page.locator(".podium, .rank, .rating").count(), 0);
    assert.deepEqual(await page.locator("#standings tbody a").allTextContents(), ["Larks", "Newcomers", "Owls", LONG]);
    await page.click("#standings >> text=Owls");
    await page.click("text=its place on the ladder");
    await sees(page, ".tiles", "down 1 since round 1");
  });
});

test("feedback on a phone shows the student's line, opens the fault, and has a way back", async () => {
  await browse(onDisk("feedback/"), async (page) => {
    await page.setViewportSize(PHONE);
    await page.goto(onDisk("feedback/crash.html"));
    const traceback = page.locator(".fault pre", { hasText: "return my_own_mistake" });
    assert.ok(await traceback.evaluate((it) => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth));
    assert.ok(await page.locator("#way-back").isHidden());

    await page.click(".fault a");
    const inPanel = page.locator("#inspector pre", { hasText: "return my_own_mistake" });
    assert.ok(await inPanel.evaluate((it) => it.scrollHeight <= it.clientHeight));
    await page.locator("#inspector .notice").waitFor();
    await page.waitForFunction(() => Math.abs(document.getElementById("inspector")?.getBoundingClientRect().top ?? Infinity) < innerHeight / 2);
    assert.ok(await isInView(page.locator("#way-back")));
    await page.click("#way-back");
    await traceback.waitFor();
  });
});

test("a timeout's stack is in its own team's feedback, and nowhere else", async () => {
  await browse(onDisk(""), async (page) => {
    await page.goto(onDisk("feedback/slow.html"));
    await sees(page, ".fault pre", "secret_plan");
    const link = await page.getAttribute(".fault a", "href");
    await page.click(".fault a");
    await sees(page, "#inspector pre", "secret_plan");

    for (const other of ["feedback/crash.html", "cup/site/replay.html"]) {
      await page.goto(onDisk(other) + link);
      await sees(page, "#inspector", "timeout");
      assert.doesNotMatch(await page.content(), /secret_plan/, other);
    }
  });
});

test("feedback follows awards, forfeits and disqualifications, and says what its figures cover", async () => {
  const chips = JSON.stringify(`${__dirname}/../cli/chips`);
  write("ruled.toml", `game = ${chips}\nseed = 1\nbots = ["ruled/*"]\n[limits]\nmax_faults = 1\n[season]\nmatches = 2\n[[stage]]\nformat = "round-robin"\nseats = 2\n`);
  enter("low", 1, "ruled");
  enter("high", 2, "ruled");
  launch("season", "ruled.toml");
  launch("season", "ruled.toml");
  await browse(onDisk(""), async (page) => {
    /** @type {(folder: string, team: string) => Promise<string>} */
    const feedback = async (folder, team) => {
      launch("feedback", folder, `--to=${folder}-feedback`);
      await page.goto(onDisk(`${folder}-feedback/${team}.html`));
      return page.innerText("#feedback");
    };
    const losses = page.locator("#feedback a", { hasText: "Lost to" });

    botbout("ruling", "seasons/ruled/rounds/002", "award", "s1-r1-p1-m1", "low", "--reason=tampering");
    const awarded = await feedback("seasons/ruled", "low");
    assert.match(awarded, /\(stage 1, step 1\) to low\. The reason: tampering/);
    assert.match(awarded, /v1 has 1 win, 0 draws and 3 losses in rounds 1 and 2/);
    assert.equal(await losses.count(), 1);
    assert.match((await losses.getAttribute("href")) ?? "", /s1-r1-p1-m2/);
    await sees(page, ".figures:has-text('On the practice ladder')", "from 4 matches of v1 in rounds 1 and 2");
    await sees(page, ".figures:has-text('In round 2 alone')", /Matches played\s*2 /);

    botbout("ruling", "seasons/ruled/rounds/002", "disqualify", "high", "--reason=copied");
    const disqualified = await feedback("seasons/ruled", "high");
    await sees(page, ".notice.bad", "Disqualified from round 2 by ruling 2. The reason: copied.");
    assert.match(disqualified, /ranked last/);
    assert.doesNotMatch(disqualified, /ranked by the rating/);

    enter("high", "oops", "ruled");
    launch("run", "ruled.toml", "--out=forfeit");
    await feedback("forfeit", "high");
    assert.deepEqual([...new Set(await losses.allTextContents())], ["Lost to low (rank 1) by forfeit, with too many faults"]);
  });
});

test("finals, versions and absent teams are told apart", async () => {
  write("finals.toml", `game = ${GAME}\nseed = 1\nbots = ["finals/*"]\n[season]\nmatches = 2\n`);
  enter("steady", 2, "finals");
  enter("bot", 1, "finals/typo");
  write("finals/typo/bot.toml", 'entyr = "bot.sh"\n');
  for (const card of [1, 9, 1]) {
    enter("fickle", card, "finals");
    launch("season", "finals.toml");
  }
  launch("season", "finals.toml", "--final");
  enter("fickle", 9, "finals");
  launch("season", "finals.toml", "--final", "--again");
  launch("feedback", "seasons/finals", "--to=finals-feedback");
  // As if the last final had been stopped before its first match.
  fs.rmSync(`${scratch}/seasons/finals/rounds/005-final/matches/stage-1`, { recursive: true });
  launch("report", "seasons/finals", "--to=finals-site");

  await browse(onDisk(""), async (page) => {
    await page.goto(onDisk("finals-feedback/fickle.html"));
    await sees(page, ".figures:has-text('In final 2')", /Version\s*v2/);
    assert.deepEqual(await page.locator("#versions tbody th").allTextContents(), ["round 2; final 2", "rounds 1 and 3; final 1"]);
    await page.goto(onDisk("finals-feedback/typo.html"));
    await sees(page, "#feedback pre", "unknown key `entyr`");

    await page.goto(onDisk("finals-site/index.html"));
    await sees(page, "#standings tr:has-text('fickle')", "earlier version");
    await page.click("main a >> text=typo");
    await sees(page, ".notice", "It is not playing: its bot.toml is not valid.");

    await page.goto(onDisk("finals-site/team-fickle.html"));
    assert.match(await page.innerText("main"), /Final 2\s+v2 · not begun\s+Final 1\s+v1 · rank 2 of 2/);
    await page.click("main a >> text=Final 2");
    await sees(page, ".tiles", "Matches played");
    assert.doesNotMatch(await page.innerText("main"), /Rank/);
  });
});

test("the ladder shows that each of nine teams has played at least half of twelve matches", async () => {
  write("nine.toml", `game = ${GAME}\nseed = 1\nbots = ["nine/*"]\n[season]\nmatches = 12\n`);
  for (let card = 1; card <= 9; card++) enter(`team-${card}`, card, "nine");
  launch("season", "nine.toml");
  launch("report", "seasons/nine", "--to=nine-site");
  await browse(onDisk("nine-site/"), async (page) => {
    await page.goto(onDisk("nine-site/index.html"));
    const column = (await page.locator("#standings thead th").allTextContents()).indexOf("Matches") + 1;
    const played = (await page.locator(`#standings tbody tr > :nth-child(${column})`).allTextContents()).map(Number);
    assert.equal(played.filter((it) => it >= 6 && it <= 18).length, 9, String(played));
  });
});

test("long names leave the Faults column in view on a desktop", async () => {
  const stages = `[[stage]]\nformat = "swiss"\nrounds = 2\nmatches = 1\n[[stage]]\nformat = "knockout"\ntop = 4\nmatches = 1\nthird_place = true\n`;
  write("long.toml", `game = "battleship"\nseed = 1\n${teams(7, LONG)}${stages}`);
  launch("run", "long.toml", "--out=long");
  botbout("ruling", "long", "disqualify", JSON.parse(botbout("standings", "long", "--json")).standings[0].name, "--reason=copied");
  botbout("report", "long");
  await browse(onDisk(""), async (page) => {
    for (const width of [1000, 1280, 1920]) {
      await page.setViewportSize({ width, height: 1080 });
      for (const name of ["long/site/index.html", "long/site/stage-1.html", "site/index.html"]) {
        await page.goto(onDisk(name));
        assert.ok(await isInView(page.locator("#standings thead th", { hasText: "Faults" })), `${name} at ${width}`);
      }
    }
  });
});
