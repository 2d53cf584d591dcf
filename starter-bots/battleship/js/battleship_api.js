// Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
"use strict";

const { play, randomBelow, randomChoice, shuffled, param, timeLeft } = require("./botbout_core.js");

/**
 * @typedef {[row: number, col: number]} Cell
 * @typedef {"SP" | "RF" | "SD" | "HS"} Ability Sonar Pulse, Rapid Fire, Shield or Hailstorm.
 * @typedef {"ship_1x4" | "ship_1x3" | "ship_2x3" | "ship_1x2"} ShipName
 * @typedef {("N" | "H" | "M" | "B")[][]} Grid By row and column: not tried, hit, miss, or blocked by a shield.
 * @typedef {{cell: Cell, direction: "H" | "V"}} Placement The top-left cell. "V" turns the ship.
 * @typedef {{cell: Cell, result: "Ship" | "Water"}} Sounding
 * @typedef {{ability: Ability, info: {None?: {}, SD?: {}, SP?: Sounding[][]}}} AbilityInfo
 * @typedef {{combat: {cell: Cell, ability: object}}} CombatMove
 */

/**
 * The JSON of state.json. Only a long-lived bot keeps its variables between turns.
 * @typedef {object} State
 * @property {{name: ShipName, coordinates: Cell[], hits: Cell[]}[]} player_ships Your ships, including sunk ones.
 * @property {Grid} player_grid The opponent's shots at you.
 * @property {Grid} opponent_grid Your shots.
 * @property {AbilityInfo[]} player_abilities
 * @property {AbilityInfo[]} opponent_abilities
 */

/**
 * @typedef {object} Bot
 * @property {() => Ability[]} abilitySelection
 * @property {(ship: ShipName, state: State) => Placement} placeShipStrategy
 * @property {(state: State) => CombatMove} combatStrategy
 */

const BOARD_SIZE = 8;
/** @type {Ability[]} */
const ABILITIES = ["SP", "RF", "SD", "HS"];
/** @type {ShipName[]} In the order of placement. */
const SHIP_TYPES = ["ship_1x4", "ship_1x3", "ship_2x3", "ship_1x2"];
const SHIP_SIZES = { ship_1x4: [1, 4], ship_1x3: [1, 3], ship_2x3: [2, 3], ship_1x2: [1, 2] };

/** @type {(rows: number, cols: number) => Cell[]} */
const rectangle = (rows, cols) => Array.from({ length: rows * cols }, (_, i) => [Math.floor(i / cols), i % cols]);

/** @type {(a: Cell, b: Cell) => boolean} */
const sameCell = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @type {(cell: Cell) => boolean} */
const onBoard = (cell) => cell.every((n) => n >= 0 && n < BOARD_SIZE);

/** @type {(cell: Cell) => Cell[]} The cells above, below, left and right that are on the board. */
function neighbours([row, col]) {
  /** @type {Cell[]} */
  const around = [[row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
  return around.filter(onBoard);
}

/** @type {(state: State) => Cell[]} The cells that you may shoot at, untried or blocked, row by row. */
const openCells = (state) =>
  rectangle(BOARD_SIZE, BOARD_SIZE).filter(([r, c]) => "NB".includes(state.opponent_grid[r][c]));

/** @type {(state: State, ability: Ability) => boolean} Whether you chose it and have not used it. */
const canUse = (state, ability) => state.player_abilities.some((it) => it.ability === ability && it.info.None);

/** @type {(state: State) => boolean} */
const opponentShielded = (state) => state.opponent_abilities.some((it) => it.info.SD);

/** @type {(state: State, cell: Cell) => "Ship" | "Water" | undefined} What your Sonar Pulse found at a cell. */
function sonar(state, cell) {
  const soundings = state.player_abilities.flatMap((it) => it.info.SP ?? []).flat();
  return soundings.find((it) => sameCell(it.cell, cell))?.result;
}

/** @type {(ship: ShipName, placement: Placement) => Cell[]} The cells covered, on the board or off it. */
function shipCells(ship, { cell: [row, col], direction }) {
  const [rows, cols] = SHIP_SIZES[ship];
  return (direction === "H" ? rectangle(rows, cols) : rectangle(cols, rows)).map(([r, c]) => [row + r, col + c]);
}

/** @type {(state: State, ship: ShipName, at: Placement) => boolean} Whether it is on the board and off your ships. */
function isValidPlacement(state, ship, at) {
  const taken = state.player_ships.flatMap((it) => it.coordinates);
  return shipCells(ship, at).every((cell) => onBoard(cell) && !taken.some((it) => sameCell(it, cell)));
}

/** @type {(state: State, ship: ShipName) => Placement[]} The board always has room for the next ship. */
function validPlacements(state, ship) {
  /** @type {Placement[]} */
  const all = rectangle(BOARD_SIZE, BOARD_SIZE).flatMap((cell) => [{ cell, direction: "H" }, { cell, direction: "V" }]);
  return all.filter((at) => isValidPlacement(state, ship, at));
}

/** @type {(target: Cell) => CombatMove} */
const shoot = (target) => ({ combat: { cell: target, ability: { None: {} } } });
/** @type {(centre: Cell) => CombatMove} */
const sonarPulse = (centre) => ({ combat: { cell: centre, ability: { SP: centre } } });
/** @type {(first: Cell, second: Cell) => CombatMove} */
const rapidFire = (first, second) => ({ combat: { cell: first, ability: { RF: [first, second] } } });
/** @type {(ownCell: Cell) => CombatMove} Give any cell of one of your ships that has not sunk. */
const shield = (ownCell) => ({ combat: { cell: ownCell, ability: { SD: ownCell } } });
/** @type {() => CombatMove} */
const hailstorm = () => ({ combat: { cell: [0, 0], ability: { HS: {} } } });

/** @type {(bot: Bot) => void} Plays each turn. */
function runBot(bot) {
  play((/** @type {State} */ state) => {
    if (!state.player_ships) return { abilitySelect: bot.abilitySelection() ?? null };
    const name = SHIP_TYPES[state.player_ships.length];
    if (!name) return bot.combatStrategy(state);
    const placement = bot.placeShipStrategy(name, state);
    return placement && { placement: { name, ...placement } };
  });
}

module.exports = {
  BOARD_SIZE, ABILITIES, SHIP_TYPES, SHIP_SIZES,
  sameCell, onBoard, neighbours, openCells, canUse, opponentShielded, sonar,
  shipCells, isValidPlacement, validPlacements,
  shoot, sonarPulse, rapidFire, shield, hailstorm,
  randomBelow, randomChoice, shuffled, param, timeLeft, runBot,
};
