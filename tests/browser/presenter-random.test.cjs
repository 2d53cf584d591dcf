// The presenter under random rulings, reloads, key presses and outages. No result may appear before
// its match has been shown, and the show must reach the true champion. SEED=N tries other mixtures.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const vm = require("node:vm");
const { botbout, launch, tournament, teams, standings, records, serve, stop, browse } = require("./harness.cjs");
const { NO_SERVER } = require("./presenting.cjs");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {ReturnType<typeof chance>} Chance */

const SEED = Number(process.env.SEED ?? 1);
const FORMATS = {
  knockout: `${teams(6)}[[stage]]\nformat = "knockout"\nmatches = 3\nthird_place = true\n`,
  double: `${teams(5)}[[stage]]\nformat = "double-elimination"\nmatches = 1\n`,
};

/**
 * A seeded source of random choices.
 * @param {number} seed
 */
function chance(seed) {
  let state = seed;
  const below = (/** @type {number} */ limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  /** @type {<T>(items: T[]) => T} */
  const pick = (items) => items[below(items.length)];
  // The first values of neighbouring seeds are alike.
  below(1);
  below(1);
  return { below, pick };
}

/**
 * Makes a random ruling on a run, or plays some of it.
 * @param {string} run
 * @param {Chance} random
 */
function disturb(run, { pick, below }) {
  const { bracket, rulings } = standings(run);
  const series = pick(bracket.filter(({ matches }) => matches.length > 0));
  const rule = (/** @type {string[]} */ ...words) => botbout("ruling", run, ...words, "--reason=a whim");
  const playAll = () => launch("run", run);
  const playSome = () => launch("run", run, "--plan-only") && launch("work", run, `--shard=${1 + below(2)}/2`);
  if (!series) return pick([playAll, playSome])();

  const target = pick([series.id, ...series.matches]);
  const award = () => rule("award", target, pick(series.bots));
  const replay = () => rule("replay", target);
  const redraw = () => rule("redraw");
  const others = [() => rule("void", target), () => rule("disqualify", pick(series.bots))];
  const revoke = () => rule("revoke", String(1 + below(rulings.length)));
  try {
    return pick([playAll, playAll, playSome, playSome, award, award, replay, replay, redraw, redraw, revoke, pick(others)])();
  } catch (error) {
    // Botbout refuses a ruling that does not apply, such as a redraw without a flagged series.
    assert.equal(/** @type {{status: number}} */ (error).status, 2, String(error));
    return "";
  }
}

/**
 * What the show's last screen must say, and the replays that must come before it.
 * @param {string} run
 */
function truth(run) {
  const { standings: rows, bracket } = standings(run);
  const champion = rows.find((row) => row.status === "champion")?.name ?? null;
  const counted = new Set(bracket.flatMap((series) => series.matches));
  const replays = records(run).map((record) => String(record.id));
  return { champion, replays: replays.filter((id) => counted.has(id)) };
}

/** The presenter's scripts that decide what is on screen. They need no browser. */
function loadModel() {
  const read = (/** @type {string} */ name) => fs.readFileSync(`${__dirname}/../../src/report/site/assets/scripts/${name}.js`, "utf8");
  const scripts = ["audience", "finals-show", "ruling-notices"].map(read).join("\n");
  return vm.runInThisContext(`(() => { ${scripts}; return { Audience, FinalsShow, RulingNotices }; })()`);
}
const { Audience, FinalsShow, RulingNotices } = loadModel();

/**
 * The states that a run goes through under random rulings, each as the server gives it.
 * @param {import("node:test").TestContext} context
 * @param {string} run
 */
async function history(context, run) {
  const random = chance(SEED);
  const states = [];
  for (let left = 24; left >= 0; left -= 1) {
    if (left > 0) disturb(run, random);
    else launch("run", run);
    const { url, server } = await serve(context, run);
    const script = await (await fetch(`${url}finals.js`)).text();
    await stop(server);
    const finals = vm.runInNewContext(script, { Film: { deliver: (/** @type {string} */ _, /** @type {object} */ data) => data } });
    states.push({ finals, ...truth(run) });
  }
  return states;
}

/**
 * Checks that a moment of the show tells only of the matches in `shown`.
 * @param {any} show
 * @param {Set<string>} shown
 */
function assertNoSpoilers(show, shown) {
  const isShown = (/** @type {any} */ match) => !match.pending && shown.has(match.replay ? match.id : `ruled ${match.id}`);
  const notices = RulingNotices.of(show).join();
  /** @type {any[]} */
  const earlier = [];
  for (const series of show.finals.rounds.flatMap((/** @type {any} */ round) => round.series)) {
    const { names, matches, isOver } = show.soFar(series);
    assert.ok((isOver ? series.matches : matches).every(isShown), `the score of ${series.id}`);
    const named = show.phase === "introduction" && show.step.series === series ? series.names : names;
    const feeders = earlier.filter((past) => named.some((/** @type {string} */ name) => past.names.includes(name)));
    assert.ok(feeders.every((past) => past.matches.every(isShown)), `the names in ${series.id}`);
    earlier.push(series);
    for (const { id } of series.matches.filter((/** @type {any} */ match) => !match.pending && !isShown(match))) {
      const revealing = show.finals.rulings.filter((/** @type {any} */ ruling) => ruling.matches.includes(id));
      assert.ok(!revealing.some((/** @type {any} */ ruling) => notices.includes(ruling.words)), `a ruling on ${id}`);
    }
  }
  if (show.phase === "result") assert.ok(isShown(show.step.match), `the result of ${show.step.key}`);
}

/**
 * The moment after a reload.
 * @param {any} show
 */
function reloaded(show) {
  const keys = Object.entries(show.audience.urlKeys()).filter(([, value]) => value !== null);
  return new FinalsShow(show.finals, Audience.fromUrl(new URLSearchParams(/** @type {string[][]} */ (keys)), show.finals));
}

/**
 * Takes one audience through a run's history, of which it misses the states during outages.
 * @param {Awaited<ReturnType<typeof history>>} states
 * @param {Chance} random
 */
function watch(states, { below, pick }) {
  let at = below(states.length);
  let show = new FinalsShow(states[at].finals, Audience.fromUrl(new URLSearchParams(), states[at].finals));
  /** @type {Set<string>} */
  const shown = new Set();
  const look = () => {
    const match = show.step?.match;
    if (match && !match.pending && !match.replay) shown.add(`ruled ${match.id}`);
    assertNoSpoilers(show, shown);
    if (show.phase !== "end") return;
    assert.equal(show.finals.ending.champion, states[at].champion);
    assert.deepEqual(states[at].replays.filter((id) => !shown.has(id)), []);
  };
  const press = () => {
    if (show.phase === "replay") shown.add(show.step.match.id);
    show = show.next();
  };
  const goBack = () => (show = show.previous());
  const reload = () => {
    const before = show;
    show = reloaded(show);
    assert.ok(show.isAt(before), "a reload keeps the moment");
    assert.deepEqual(RulingNotices.of(show), RulingNotices.of(before));
  };
  const update = () => {
    at = Math.min(states.length - 1, at + pick([1, 1, 1, 2, 5]));
    show = new FinalsShow(states[at].finals, show.audience);
  };

  const presses = Array(pick([2, 6, 20])).fill(press);
  for (look(); at < states.length - 1; look()) pick([...presses, goBack, reload, update])();
  for (let left = 3 * show.steps.length; left > 0; left -= 1) {
    press();
    look();
  }
  assert.equal(show.phase, "end");
}

for (const [format, stage] of Object.entries(FORMATS)) {
  test(`200 audiences of a ${format} bracket see no result early, and the true champion`, async (context) => {
    tournament(format, "battleship", [], stage);
    launch("run", `${format}.toml`, `--out=${format}`, "--plan-only");
    const states = await history(context, format);
    for (let seed = 0; seed < 200; seed += 1) watch(states, chance(SEED * 1000 + seed));
  });
}

/**
 * Reads the screen, and presses a key before anything else can change it.
 * @param {Page} page
 * @param {string} key
 */
function lookAndPress(page, key) {
  return page.evaluate((key) => {
    const match = document.querySelector("#match:not([hidden]):has(#picture > *)");
    const seen = {
      replay: match?.getAttribute("data-id"),
      hasResult: Boolean(document.querySelector("#banner:not([hidden])")),
      announcement: document.getElementById("announcement")?.textContent ?? "",
    };
    document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    return seen;
  }, key);
}

test("a browser under the same treatment shows no result early, and the true champion", async (context) => {
  const random = chance(SEED);
  tournament("night", "battleship", [], `${teams(4)}[[stage]]\nformat = "knockout"\nmatches = 3\n`);
  launch("run", "night.toml", "--out=night");
  let served = await serve(context, "night");
  const truths = [truth("night")];
  /** @type {Set<string>} */
  const shown = new Set();
  const isEarned = (/** @type {string} */ announcement, { champion, replays } = truth("night")) =>
    announcement === (champion ? `Champion: ${champion}` : "No champion") && replays.every((id) => shown.has(id));

  const use = async (/** @type {Page} */ page) => {
    const press = async (key = "PageDown") => {
      const { replay, hasResult, announcement } = await lookAndPress(page, key);
      if (replay && hasResult) assert.ok(shown.has(replay), `the result of ${replay}`);
      else if (replay) shown.add(replay);
      // The page may be a few states behind the run.
      if (/champion/i.test(announcement)) assert.ok(truths.some((it) => isEarned(announcement, it)), announcement);
      await page.waitForTimeout(80);
      return announcement;
    };
    const pressOn = async () => {
      for (let left = 1 + random.below(7); left > 0; left -= 1) await press();
    };
    const change = async () => {
      disturb("night", random);
      truths.push(truth("night"));
      await page.waitForTimeout(random.below(1500));
    };
    const suspend = async () => {
      served.server.kill("SIGSTOP");
      await pressOn();
      served.server.kill("SIGCONT");
    };
    const restart = async () => {
      await stop(served.server);
      await pressOn();
      served = await serve(context, "night", served.port);
    };

    await page.goto(served.presenter);
    const events = [pressOn, pressOn, pressOn, change, change, change, suspend, restart, () => press("PageUp"), () => page.reload()];
    for (let left = 40; left > 0; left -= 1) await random.pick(events)();
    launch("run", "night");
    const last = truth("night");
    truths.push(last);
    const deadline = Date.now() + 120_000;
    while (!isEarned(await press(), last)) assert.ok(Date.now() < deadline, "the show ends");
  };
  await browse(served.url, use, NO_SERVER);
});
