//! Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.

#![allow(dead_code, unused_imports)] // A bot uses only part of its kit.

#[path = "botbout_core.rs"]
mod botbout_core;
#[path = "botbout_simulator.rs"]
pub mod simulator;

use std::collections::BTreeMap;
use std::ops::Index;

pub use botbout_core::{param, random_below, random_choice, shuffle, time_left, Json};

pub const BOARD_SIZE: i32 = 8;
pub const ABILITIES: [Ability; 4] = [
    Ability::SonarPulse,
    Ability::RapidFire,
    Ability::Shield,
    Ability::Hailstorm,
];
/// In the order of placement.
pub const SHIP_TYPES: [ShipType; 4] = [
    ShipType { rows: 1, cols: 4 },
    ShipType { rows: 1, cols: 3 },
    ShipType { rows: 2, cols: 3 },
    ShipType { rows: 1, cols: 2 },
];

/// Your three strategies. Only a long-lived bot keeps its variables between turns.
pub trait Bot {
    fn ability_selection(&mut self) -> [Ability; 2];
    fn place_ship_strategy(&mut self, ship: ShipType, state: &GameState) -> Placement;
    fn combat_strategy(&mut self, state: &GameState) -> CombatMove;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ability {
    SonarPulse,
    RapidFire,
    Shield,
    Hailstorm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Untried,
    Hit,
    Miss,
    Blocked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sounding {
    Water,
    Ship,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CombatMove {
    Shoot(Cell),
    /// The centre of the area.
    SonarPulse(Cell),
    RapidFire(Cell, Cell),
    /// Any cell of one of your ships that has not sunk.
    Shield(Cell),
    Hailstorm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: i32,
    pub col: i32,
}

impl Cell {
    /// The whole board, row by row.
    pub fn all() -> impl Iterator<Item = Cell> {
        (0..BOARD_SIZE).flat_map(|row| (0..BOARD_SIZE).map(move |col| Cell { row, col }))
    }

    pub fn on_board(self) -> bool {
        (0..BOARD_SIZE).contains(&self.row) && (0..BOARD_SIZE).contains(&self.col)
    }

    /// The cells above, below, left and right that are on the board.
    pub fn neighbours(self) -> impl Iterator<Item = Cell> {
        let around =
            [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(down, right)| self.shifted(down, right));
        around.into_iter().filter(|cell| cell.on_board())
    }

    pub fn shifted(self, down: i32, right: i32) -> Cell {
        Cell {
            row: self.row + down,
            col: self.col + right,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placement {
    /// The top-left cell.
    pub corner: Cell,
    /// Whether its rows and columns are swapped.
    pub vertical: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ShipType {
    pub rows: i32,
    pub cols: i32,
}

impl ShipType {
    /// The cells that the ship would cover, which may be off the board.
    pub fn cells(self, at: Placement) -> impl Iterator<Item = Cell> {
        let rows = if at.vertical { self.cols } else { self.rows };
        let cols = if at.vertical { self.rows } else { self.cols };
        (0..rows * cols).map(move |i| at.corner.shifted(i / cols, i % cols))
    }
}

#[derive(Debug, Clone)]
pub struct Ship {
    pub cells: Vec<Cell>,
    pub hits: Vec<Cell>,
}

impl Ship {
    pub fn sunk(&self) -> bool {
        self.hits.len() == self.cells.len()
    }
}

/// `grid[cell]` is the mark of a cell on the board.
#[derive(Debug, Clone)]
pub struct Grid(pub Vec<Vec<Mark>>);

impl Index<Cell> for Grid {
    type Output = Mark;

    fn index(&self, cell: Cell) -> &Mark {
        &self.0[cell.row as usize][cell.col as usize]
    }
}

#[derive(Debug, Clone)]
pub struct GameState {
    /// Your ships, including sunk ones.
    pub ships: Vec<Ship>,
    /// The opponent's shots at you.
    pub own_grid: Grid,
    /// Your shots.
    pub opponent_grid: Grid,
    /// What your Sonar Pulse found.
    pub sonar: BTreeMap<Cell, Sounding>,
    pub unused: Vec<Ability>,
    pub opponent_unused: Vec<Ability>,
    pub opponent_shielded: bool,
}

impl GameState {
    pub fn can_use(&self, ability: Ability) -> bool {
        self.unused.contains(&ability)
    }

    /// The cells that you may shoot at, untried or blocked, row by row.
    pub fn open_cells(&self) -> Vec<Cell> {
        Cell::all()
            .filter(|&cell| matches!(self.opponent_grid[cell], Mark::Untried | Mark::Blocked))
            .collect()
    }

    /// Whether the ship stays on the board and off your other ships.
    pub fn is_valid_placement(&self, ship: ShipType, at: Placement) -> bool {
        ship.cells(at).all(|cell| {
            cell.on_board() && self.ships.iter().all(|other| !other.cells.contains(&cell))
        })
    }

    /// Every legal placement. The board always has room for the next ship.
    pub fn valid_placements(&self, ship: ShipType) -> Vec<Placement> {
        let all = Cell::all()
            .flat_map(|corner| [false, true].map(|vertical| Placement { corner, vertical }));
        all.filter(|&at| self.is_valid_placement(ship, at))
            .collect()
    }
}

fn code(ability: Ability) -> &'static str {
    ["SP", "RF", "SD", "HS"][ability as usize]
}

/// The `info` of one ability in a list of abilities.
fn info(abilities: &Json, ability: Ability) -> &Json {
    abilities
        .items()
        .iter()
        .find(|it| it["ability"].text() == code(ability))
        .map_or(&Json::Null, |it| &it["info"])
}

fn read_state(given: &Json) -> GameState {
    let own = &given["player_abilities"];
    let theirs = &given["opponent_abilities"];
    let cell = |pair: &Json| Cell {
        row: pair[0].int(),
        col: pair[1].int(),
    };
    let mark = |letter: &Json| match letter.text() {
        "H" => Mark::Hit,
        "M" => Mark::Miss,
        "B" => Mark::Blocked,
        _ => Mark::Untried,
    };
    let sounding = |spot: &Json| {
        if spot["result"].text() == "Ship" {
            Sounding::Ship
        } else {
            Sounding::Water
        }
    };
    let spots = info(own, Ability::SonarPulse)["SP"]
        .items()
        .iter()
        .flat_map(Json::items);
    let unused = |list| {
        ABILITIES
            .into_iter()
            .filter(|&it| !info(list, it)["None"].is_null())
            .collect()
    };
    GameState {
        ships: given["player_ships"].map(|it| Ship {
            cells: it["coordinates"].map(cell),
            hits: it["hits"].map(cell),
        }),
        own_grid: Grid(given["player_grid"].map(|row| row.map(mark))),
        opponent_grid: Grid(given["opponent_grid"].map(|row| row.map(mark))),
        sonar: spots
            .map(|spot| (cell(&spot["cell"]), sounding(spot)))
            .collect(),
        unused: unused(own),
        opponent_unused: unused(theirs),
        opponent_shielded: !info(theirs, Ability::Shield)["SD"].is_null(),
    }
}

impl From<Cell> for Json {
    fn from(cell: Cell) -> Json {
        Json::list([cell.row, cell.col])
    }
}

impl From<CombatMove> for Json {
    fn from(chosen: CombatMove) -> Json {
        let (cell, ability) = match chosen {
            CombatMove::Shoot(cell) => (cell, ("None", Json::object([]))),
            CombatMove::SonarPulse(cell) => (cell, ("SP", cell.into())),
            CombatMove::RapidFire(first, second) => (first, ("RF", Json::list([first, second]))),
            CombatMove::Shield(cell) => (cell, ("SD", cell.into())),
            CombatMove::Hailstorm => (Cell { row: 0, col: 0 }, ("HS", Json::object([]))),
        };
        Json::object([(
            "combat",
            Json::object([("cell", cell.into()), ("ability", Json::object([ability]))]),
        )])
    }
}

/// Plays each turn.
pub fn run_bot(mut bot: impl Bot) {
    botbout_core::play(|given| {
        if given["player_ships"].is_null() {
            return Json::object([(
                "abilitySelect",
                Json::list(bot.ability_selection().map(code)),
            )]);
        }
        let state = read_state(given);
        let Some(&ship) = SHIP_TYPES.get(state.ships.len()) else {
            return bot.combat_strategy(&state).into();
        };
        let at = bot.place_ship_strategy(ship, &state);
        let name = Json::Text(format!("ship_{}x{}", ship.rows, ship.cols));
        let direction = if at.vertical { "V" } else { "H" };
        let placement = Json::object([
            ("name", name),
            ("cell", at.corner.into()),
            ("direction", direction.into()),
        ]);
        Json::object([("placement", placement)])
    });
}
