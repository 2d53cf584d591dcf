// What the tests of single replays share.
"use strict";

const fs = require("node:fs");
const { scratch, launch, write, onDisk, browse } = require("./harness.cjs");

/** @typedef {import("playwright-core").Page} Page */

const GAMES = `${__dirname}/../../games`;

/**
 * Plays a match, and opens its page.
 * @param {string} name
 * @param {string[]} words
 * @param {(page: Page) => Promise<void>} use
 */
function watch(name, words, use) {
  launch("play", ...words, "--seed=3", `--record=${name}.json`);
  launch("show", `${name}.json`, `--html=${name}.html`, "--with-output");
  return browse(onDisk(`${name}.html`), async (page) => {
    await page.setViewportSize({ width: 1920, height: 1080 });
    await page.goto(onDisk(`${name}.html`));
    await page.locator("#picture .paint-stage").waitFor();
    await use(page);
  });
}

/**
 * Steps to the end, and gives all that the page said on the way and every class that it drew.
 * @param {Page} page
 */
function everything(page) {
  return page.evaluate(() => {
    const seen = new Set();
    for (document.getElementById("first")?.click(); !document.querySelector("#verdict:not(:empty)"); ) {
      document.getElementById("forward")?.click();
      for (const part of document.querySelectorAll("#caption, #inspector:not([hidden]), .paint-chatter")) seen.add(part.textContent);
      for (const shape of document.querySelectorAll(".paint-canvas [class]")) seen.add(shape.getAttribute("class"));
    }
    return [...seen, document.querySelector("aside")?.innerText].join("\n");
  });
}

/**
 * Writes a custom game for two seats, whose rules are the Python class `Game`.
 * @param {string} name
 * @param {string} rules
 * @param {string} [manifest] The keys that replace its one phase of JSON.
 */
function customGame(name, rules, manifest = '[[phase]]\nname = "go"\nstate_schema = "any.json"\nmove_schema = "any.json"\n') {
  fs.mkdirSync(`${scratch}/${name}`);
  write(`${name}/game.toml`, `name = "${name}"\nrules = "rules.py"\nseats = 2\n${manifest}`);
  write(`${name}/any.json`, "{}");
  write(`${name}/rules.py`, `${rules}\nserve(Game)\n`);
  return `./${name}`;
}

module.exports = { GAMES, watch, everything, customGame };
