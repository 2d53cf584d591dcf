// What the presenter's tests share: reading its screen, and moving it to a place in the show.
"use strict";

/** @typedef {import("playwright-core").Page} Page */

/** The browser's complaints about a server that does not respond. */
const NO_SERVER = /Failed to load|Loading failed|NetworkError|ERR_|404/;

/**
 * The heading and the announcement, such as "Final, match 2 | Match 2: Owls wins".
 * @param {Page} page
 */
async function screen(page) {
  return (await page.locator("#billing, #announcement").allTextContents()).join(" | ");
}

/**
 * Waits until the screen is as `wanted`, and returns it.
 * @param {Page} page
 * @param {RegExp | ((text: string) => boolean)} wanted
 */
async function reaches(page, wanted) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const text = await screen(page);
    if (wanted instanceof RegExp ? wanted.test(text) : wanted(text)) return text;
    if (Date.now() > deadline) throw new Error(`the screen stays at "${text}", not at ${wanted}`);
    await page.waitForTimeout(20);
  }
}

/**
 * Presses a key, and returns the next screen once its replay has loaded.
 * @param {Page} page
 */
async function step(page, key = "PageDown") {
  const was = await screen(page);
  await page.keyboard.press(key);
  return reaches(page, (text) => text !== was && !text.includes("Waiting for the server"));
}

/**
 * Steps on until the screen is as `wanted`, and returns every screen on the way.
 * @param {Page} page
 * @param {RegExp} wanted
 */
async function stepTo(page, wanted) {
  const screens = [await screen(page)];
  while (!wanted.test(screens[screens.length - 1])) screens.push(await step(page));
  return screens;
}

/**
 * Opens the presenter for an audience that has seen these series, in a run without a redraw.
 * @param {Page} page
 * @param {string} presenter
 * @param {{id: string, matches: string[]}[]} seen
 */
async function openAfter(page, presenter, seen) {
  await page.goto(presenter);
  await page.waitForURL(/run=/);
  const keys = new URLSearchParams(new URL(page.url()).hash.slice(1));
  keys.set("seen", seen.flatMap((series) => [`${series.id}-a1`, ...series.matches]).join("."));
  await page.goto("about:blank");
  await page.goto(`${presenter}#${keys}`);
  await reaches(page, /\| (Next|Champion|No champion|Waiting for the (next|draw))/);
}

module.exports = { NO_SERVER, screen, reaches, step, stepTo, openAfter };
