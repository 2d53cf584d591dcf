// A Battleship bot to start from. Change what you like, then try it: botbout check battleship_bot.js
//
// Print nothing to stdout: runBot prints your move there. For debugging, use console.error.
// The types and helpers are in battleship_api.js.
"use strict";

const api = require("./battleship_api.js");

/**
 * Choose two of SP (Sonar Pulse), RF (Rapid Fire), SD (Shield) and HS (Hailstorm).
 * @returns {api.Ability[]}
 */
function abilitySelection() {
  return api.shuffled(api.ABILITIES).slice(0, 2);
}

/**
 * Put the ship anywhere that it fits.
 * @param {api.ShipName} ship
 * @param {api.State} state
 * @returns {api.Placement}
 */
function placeShipStrategy(ship, state) {
  return api.randomChoice(api.validPlacements(state, ship));
}

/**
 * Scores a cell as a target: higher is better. Improve this first.
 * @param {api.State} state
 * @param {api.Cell} cell
 * @returns {number}
 */
function targetScore(state, cell) {
  const grid = state.opponent_grid;
  // A blocked cell holds a ship, but shooting it is no use until the shield is down.
  if (grid[cell[0]][cell[1]] === "B") return api.opponentShielded(state) ? -1 : 5;
  const found = api.sonar(state, cell);
  if (found) return found === "Ship" ? 5 : -2;
  return api.neighbours(cell).filter(([row, col]) => grid[row][col] === "H").length;
}

/**
 * Use each ability when it helps, and otherwise shoot at the most promising cell.
 * @param {api.State} state
 * @returns {api.CombatMove}
 */
function combatStrategy(state) {
  if (api.canUse(state, "HS")) return api.hailstorm();
  if (api.canUse(state, "SP")) return api.sonarPulse([1 + api.randomBelow(6), 1 + api.randomBelow(6)]);
  const damaged = state.player_ships.find((ship) => ship.hits.length > 0 && ship.hits.length < ship.coordinates.length);
  if (damaged && api.canUse(state, "SD")) return api.shield(damaged.coordinates[0]);

  // Shuffle first, to break ties at random.
  const targets = api.shuffled(api.openCells(state)).sort((a, b) => targetScore(state, b) - targetScore(state, a));
  if (api.canUse(state, "RF") && targets.length >= 2) return api.rapidFire(targets[0], targets[1]);
  return api.shoot(targets[0]);
}

api.runBot({ abilitySelection, placeShipStrategy, combatStrategy });
