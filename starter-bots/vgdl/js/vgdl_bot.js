// A bot for any VGDL game. Change what you like, then try it: botbout check vgdl_bot.js --game gemrush
//
// Print nothing to stdout; for debugging, use console.error. The types and helpers are in vgdl_api.js.
"use strict";

const api = require("./vgdl_api.js");

/**
 * Walk the shortest path to a reward, avoiding anything that blocks or harms.
 * @param {api.State} state
 * @returns {api.Action}
 */
function choose(state) {
  // A Set tells arrays apart by identity, so these hold cells as strings.
  const start = api.cellOf(state.avatar);
  const closed = new Set([start, ...api.cells(state, "blocks"), ...api.cells(state, "harms")].map(String));
  const rewards = new Set(api.cells(state, "rewards").map(String));
  const actions = api.shuffled(state.actions);

  /** @type {{cell: api.Cell, first?: api.Action}[]} A breadth-first search, with the first action of each path. */
  const queue = [{ cell: start }];
  for (const { cell, first } of queue) {
    if (rewards.has(String(cell))) return first ?? "NIL";
    for (const action of actions) {
      const beside = api.step(cell, action);
      if (!api.inside(state, beside) || closed.has(String(beside))) continue;
      closed.add(String(beside));
      queue.push({ cell: beside, first: first ?? action });
    }
  }

  // No reward is in reach. To do better: shoot at targets with USE, and dodge what moves.
  return api.randomChoice(state.actions);
}

api.runBot(choose);
