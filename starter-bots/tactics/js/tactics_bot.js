// A tactics bot to start from. Change what you like, then try it: botbout check tactics_bot.js
//
// It is called once for each unit of your team, and gets the messages that the other units sent.
// Print nothing to stdout; for debugging, use console.error. The types and helpers are in tactics_api.js.
"use strict";

const api = require("./tactics_api.js");

/**
 * In each step, strike an enemy in range, or else walk to the zone, and from there to the enemies.
 * @param {api.State} state
 * @returns {api.Move}
 */
function strategy(state) {
  let here = state.me.cell;
  const enemies = state.enemies.map((enemy) => enemy.cell);
  const zone = api.zoneCells(state).filter((cell) => api.isFree(state, cell));
  const seeksZone = zone.length > 0 && state.map[here[0]][here[1]] !== "z";
  const stepsFrom = api.walkingDistances(state, seeksZone ? zone : enemies);

  /** @type {(action: api.Action, to: api.Cell) => number} A strike beats a move, and 0 means useless. */
  function merit(action, to) {
    if (!api.reaches(action, here, to)) return 0;
    if (!action.moves) return enemies.some((cell) => api.distance(cell, to) === 0) ? 100 * action.damage : 0;
    // Team-mates who planned before us have said where they will stop.
    if (!api.isFree(state, to) || state.heard.includes(to.join(" "))) return 0;
    return stepsFrom(to) < stepsFrom(here) ? 1 + api.randomBelow(99) : 0;
  }

  /** @type {api.Order[]} */
  const plan = [];
  for (let step = state.me.casting?.steps_left ?? 0; step < api.STEPS; step++) {
    const ready = state.me.actions.filter((action) => action.ready_in <= step);
    const options = ready.flatMap((action) => api.cells(state).map((to) => ({ action, to, merit: merit(action, to) })));
    const [best] = options.filter((option) => option.merit > 0).sort((a, b) => b.merit - a.merit);
    if (!best) continue;
    plan[step] = api.order(best.action, here, best.to);
    // Keep track of what this order does to the later steps.
    if (best.action.moves) here = best.to;
    step += best.action.casting_time;
    best.action.ready_in = step + 1 + best.action.cooldown;
  }
  return { plan, message: here.join(" ") };
}

api.runBot(strategy);
