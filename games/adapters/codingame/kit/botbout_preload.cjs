// The functions that CodinGame gives to JavaScript bots. Botbout loads this file before the bot.
"use strict";

const fs = require("fs");
const util = require("util");

const chunk = Buffer.alloc(1 << 16);
let unread = Buffer.alloc(0);

/** Returns the next line of input, and ends the bot when there is no more. */
function readline() {
  while (!unread.includes("\n")) {
    const count = fs.readSync(0, chunk);
    if (count === 0) process.exit(0);
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
  }
  const end = unread.indexOf("\n");
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
}

/** A bot's loop never yields to Node's, so its output has to be written at once. */
function printer(descriptor) {
  return (...values) => fs.writeFileSync(descriptor, util.format(...values) + "\n");
}

globalThis.readline = readline;
globalThis.print = console.log = printer(1);
globalThis.printErr = console.error = console.warn = printer(2);
