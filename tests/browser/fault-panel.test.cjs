// The replay's panel for a fault: what it shows, to whom, and how a reader gets to it.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { scratch, botbout, launch, write, tournament, onDisk, browse, sees } = require("./harness.cjs");
const { watch, customGame } = require("./watching.cjs");

/** @typedef {import("playwright-core").Page} Page */

/**
 * Clicks the copy button, and gives what it put on the clipboard.
 * @param {Page} page
 */
async function copied(page) {
  const texts = await page.evaluateHandle(() => {
    /** @type {(string | undefined)[]} */
    const all = [];
    addEventListener("copy", (event) => all.push(event.clipboardData?.getData("text/plain")));
    return all;
  });
  await page.click("#remark button");
  await sees(page, "#remark button", "Copied");
  return (await texts.jsonValue())[0];
}

/** @param {string} name */
function received(name) {
  return JSON.parse(fs.readFileSync(`${scratch}/${name}.json`, "utf8")).turns.find((/** @type {any} */ it) => it.fault).fault.stderr;
}

const ODD_STATE = `from botbout_rules import Rules, lines, serve
class Game(Rules):
    def start(self): self.turn = 0
    def due(self): return [self.turn] if self.turn < 2 else []
    def state(self, seat): return {"9": 2**63 + 1, "1": 1.0, "secret": "of seat %d, {[\\\\" % seat, "row": [0] * 30}
    def prompt(self, seat, fresh): return [lines("hello\\r\\n", 0), lines("secret of seat %d\\n" % seat, 1)]
    def read(self, seat, replies): return int(replies[-1])
    def legal(self, seat): return [1]
    def play(self, moves): self.turn += 1
    def scores(self): return [0, 0]
    def picture(self, viewer): return str(self.turn)`;

// Each of these bots echoes its input to stderr, which the record keeps, and then fails.
write("file.sh", '#!/bin/sh\ncat "$1" >&2; exit 1\n');
write("line.sh", '#!/bin/sh\nread -r line; printf "%s\\n" "$line" >&2; exit 1\n');
write("lines.sh", '#!/bin/sh\nread -r a; read -r b; printf "%s\\n" "$a" "$b" >&2; exit 1\n');
const jsonGame = customGame("odd", ODD_STATE.replace(/ {4}def (prompt|read)\(.*\n/g, ""));

for (const [name, words, title] of /** @type {[string, string[], string][]} */ ([
  ["file", [jsonGame, "file.sh", "file.sh"], "Its state.json"],
  ["line", [jsonGame, "line.sh", "line.sh", "--launch=match"], "Sent to its stdin"],
  ["lines", [customGame("wordy", ODD_STATE, "text = true\n"), "lines.sh", "lines.sh"], "Sent to its stdin"],
])) {
  test(`the panel has exactly the ${name} that a bot was sent, and changing the view keeps the fault`, async () => {
    await watch(name, words, async (page) => {
      await page.keyboard.press("f");
      await sees(page, "#remark .copyable", title);
      assert.equal(await copied(page), received(name));
      const shown = (await page.textContent("#remark .sent")) ?? "";
      assert.equal(shown.replace(/\s/g, ""), received(name).replace(/\s/g, ""));
      if (name !== "lines") assert.match(shown, /\n +"9": 9223372036854775809,\n +"1": 1\.0,\n.*\n +"row": \[(0, ){29}0\]\n/);

      for (const view of ["0", "1", "", "1", "0"]) {
        await page.selectOption("#view", view);
        const text = await page.innerText("#theatre");
        assert.equal(/of seat 0/.test(text), view !== "1", `view ${view}`);
      }
    });
  });
}

test("a hosted engine's call is shown as its driver got it", async () => {
  const engine = `from botbout_engine import Engine, serve
class Game(Engine):
    moves = ["step"]
    def run(self, bots): return [bot.step({"board": seat}) for seat, bot in enumerate(bots)]
    def legal(self, seat): return [1]`;
  const game = customGame("hosted", engine, 'submission = ["raises.py"]\n');
  write("raises.py", "def step(board):\n    raise ValueError\n");
  await watch("hosted", [game, "raises.py", "raises.py"], async (page) => {
    await page.keyboard.press("f");
    await sees(page, "#remark .sent", `"call": "step({'board': 0})"`);
    assert.equal(await copied(page), launch("show", "hosted.json", "--turn=1", "--input"));
  });
});

test("a tactics fault shows its own round and team, with the messages that the unit was given", async () => {
  const move = '{"plan": [{"action": "wait"}, {"action": "wait"}, {"action": "wait"}], "message": "PASS-IT-ON"}';
  write("talker.sh", `#!/bin/sh\ngrep -q '"you":"blue-1"' "$1" && grep -q PASS-IT-ON "$1" && exit 1\necho '${move}'\n`);
  await watch("talk", ["tactics", "starter:random", "talker.sh"], async (page) => {
    await page.keyboard.press("f");
    const state = JSON.parse((await page.textContent("#remark .sent")) ?? "");
    assert.deepEqual([state.round, state.team, state.messages.length], [4, "blue", 3]);
    await sees(page, ".paint-clock", /^Round 4 of \d+blue plans$/);
    assert.deepEqual(await page.locator(".paint-chatter p").allTextContents(), ["B1", "B2", "B3"].map((it) => `${it} PASS-IT-ON`));
    await page.selectOption("#view", "0");
    assert.doesNotMatch(await page.innerText("#theatre"), /PASS-IT-ON/);
  });
});

test("a link from feedback opens the panel on a phone, with a stack that the public does not see", async () => {
  write("slow.py", "import time\ndef ponder_secretly():\n    time.sleep(9)\nponder_secretly()\n");
  const stage = '[limits]\nmove_time = "1s"\nmax_faults = 1\n[[stage]]\nformat = "round-robin"\nmatches = 1\n';
  tournament("slow", "battleship", [], `[[bot]]\nname = "Slow"\npath = "slow.py"\n[[bot]]\nname = "Quick"\npath = "starter:random"\n${stage}`);
  launch("run", "slow.toml", "--out=slow");
  botbout("report", "slow");
  botbout("feedback", "slow", "--to=letters");
  const letter = fs.readdirSync(`${scratch}/letters`).find((name) => /^slow.*html$/i.test(name));
  const isInView = (/** @type {Page} */ page) =>
    page.locator("#remark .notice").evaluate((it) => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom <= innerHeight);
  await browse(onDisk(""), async (page) => {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(onDisk(`letters/${letter}`));
    await page.locator('#feedback a[href*="#turn="]').first().click();
    await sees(page, "#remark", "Fault (timeout)");
    assert.ok(await isInView(page));
    await sees(page, "#remark pre", "ponder_secretly() at slow.py:3");

    await page.goto(onDisk("slow/site/index.html"));
    await page.locator("#standings a", { hasText: "Slow" }).click();
    await page.click("text=see one");
    await sees(page, "#remark", "Fault (timeout)");
    assert.ok(await isInView(page));
    assert.doesNotMatch(await page.innerText("#theatre"), /ponder_secretly/);
  });
});
