// What the browser tests share: a scratch folder, the binary, and pages that fail a test if they misbehave.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { createInterface } = require("node:readline");
const { after } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium, firefox } = require("playwright-core");

/** @typedef {import("node:test").TestContext} Test */
/** @typedef {import("playwright-core").Page} Page */

const BINARY = process.env.BOTBOUT ?? assert.fail("run these through .ci/site");
const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map((what) => `--disable-${what}`);

/** Names that would run, or at least vanish, if they were taken for markup. */
const NAMES = ["<img src=x onerror=alert(1)>", "</script><b>Owls</b>", `"Tom" & 'Jerry' &lt;3`, "{{ name }} `${1}`"];

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "botbout-browser-"));
const IS_FIREFOX = process.env.BROWSER === "firefox";

/**
 * Debian's Firefox is driven through WebDriver BiDi, which needs no patched build. Playwright 1.65 and later send
 * a command that Firefox ESR 153 lacks, so .ci/web holds it back.
 * @param {"full" | "reduced"} motion Firefox ignores `emulateMedia`, so this is set at launch.
 */
function launchBrowser(motion) {
  const isReduced = motion === "reduced";
  if (IS_FIREFOX) {
    const firefoxUserPrefs = { "ui.prefersReducedMotion": Number(isReduced) };
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX, firefoxUserPrefs });
  }
  const args = isReduced ? [...QUIET, "--force-prefers-reduced-motion"] : QUIET;
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

const browser = launchBrowser("full");
after(async () => {
  await (await browser).close();
  fs.rmSync(scratch, { recursive: true });
});

/** @param {string[]} words */
function botbout(...words) {
  return execFileSync(BINARY, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
}

/**
 * Runs a command that launches programs. They are the tests' own, so any machine's sandbox will do.
 * @param {string[]} words
 */
function launch(...words) {
  return botbout(...words, "--sandbox=basic");
}

/**
 * Starts a command that launches programs, and kills it when the test ends.
 * @param {Test} test
 * @param {string[]} words
 */
function start(test, ...words) {
  const started = spawn(BINARY, [...words, "--sandbox=basic"], { cwd: scratch, stdio: "ignore" });
  test.after(() => started.kill("SIGKILL"));
  return started;
}

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  fs.writeFileSync(path.join(scratch, name), text);
}

/**
 * Writes `run`.toml, in which the first of NAMES are played by `bots`.
 * @param {string} run
 * @param {string} game
 * @param {string[]} bots
 * @param {string} stages
 */
function tournament(run, game, bots, stages) {
  const entries = bots.map((bot, at) => `[[bot]]\nname = ${JSON.stringify(NAMES[at] ?? "Plain")}\npath = "${bot}"\n`);
  write(`${run}.toml`, `name = "<i>Cup</i>"\ngame = "${game}"\nseed = 1\n${entries.join("")}${stages}`);
}

/** @param {string} name */
function onDisk(name) {
  return pathToFileURL(path.join(scratch, name)).href;
}

/**
 * Serves a run until the test ends, and gives its addresses.
 * @param {Test} test
 * @param {string} run
 * @param {string} [port]
 * @returns {Promise<{url: string, presenter: string, port: string, server: import("node:child_process").ChildProcess}>}
 */
async function serve(test, run, port = "0") {
  const words = ["serve", run, `--port=${port}`, "--json", "--sandbox=basic"];
  const server = spawn(BINARY, words, { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
  test.after(() => server.kill("SIGKILL"));
  const [line] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(30_000) });
  const addresses = JSON.parse(line);
  return { ...addresses, port: new URL(addresses.url).port, server };
}

/** @param {import("node:child_process").ChildProcess} server */
async function stop(server) {
  server.kill("SIGKILL");
  await once(server, "exit");
}

/**
 * Uses a page, and fails on any console error, dialogue, or request for something outside `home`.
 * @param {string} home
 * @param {(page: Page) => Promise<void>} use
 * @param {RegExp} [expected] Complaints that the test brings about.
 */
async function browse(home, use, expected = /$^/) {
  const page = await (await browser).newPage();
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("dialog", (dialog) => complaints.push(`a dialogue: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => [home, "data:"].some((it) => request.url().startsWith(it)) || complaints.push(`a request: ${request.url()}`));
  try {
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(complaints.filter((it) => !expected.test(it)), []);
  }
}

/**
 * Waits until an element holds `text`.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/**
 * Keeps each text that an element holds from now on. `sees` polls, and can miss one that soon gives way to the next.
 * @param {Page} page
 * @param {string} selector
 */
function transcribe(page, selector) {
  return page.locator(selector).evaluateHandle((element) => {
    /** @type {string[]} */
    const texts = [];
    const note = () => element.textContent && element.textContent !== texts.at(-1) && texts.push(element.textContent);
    new MutationObserver(note).observe(element, { childList: true, characterData: true, subtree: true });
    return texts;
  });
}

/**
 * A run's records, in order.
 * @param {string} run
 */
function records(run) {
  const top = path.join(scratch, run, "matches");
  if (!fs.existsSync(top)) return [];
  const names = fs.readdirSync(top, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  const paths = names.sort().map((name) => path.join(top, name));
  return paths.map((file) => ({ file, ...JSON.parse(fs.readFileSync(file, "utf8")) }));
}

/** @typedef {{id: string, bots: string[], points: number[], winner: string, matches: string[], round: string}} Tie */
/** @typedef {{name: string, status: string | null, decider: {by: string} | null}} Row */

/**
 * @param {string} run
 * @param {string[]} flags
 * @returns {{standings: Row[], bracket: Tie[], rulings: object[], digest: string}}
 */
function standings(run, ...flags) {
  return JSON.parse(botbout("standings", run, "--json", ...flags));
}

/**
 * So many entries of a starter bot, for a tournament file.
 * @param {number} count
 */
function teams(count, name = "Team") {
  return Array.from({ length: count }, (_, at) => `[[bot]]\nname = "${name} ${at}"\npath = "starter:random"\n`).join("");
}

const files = { NAMES, scratch, botbout, launch, start, write, tournament, teams, standings, records };
module.exports = { ...files, IS_FIREFOX, launchBrowser, onDisk, serve, stop, browse, sees, transcribe };
