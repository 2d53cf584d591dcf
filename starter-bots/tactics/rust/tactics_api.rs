//! Reads state.json, calls your strategy and prints its move. You don't need to change or submit this file.
//!
//! Cells are numbered from the top left. Distances are Manhattan distances.

#![allow(dead_code, unused_imports)] // A bot uses only part of its kit.

#[path = "botbout_core.rs"]
mod botbout_core;
#[path = "botbout_simulator.rs"]
pub mod simulator;

use std::collections::{BTreeMap, VecDeque};

pub use botbout_core::{param, random_below, random_choice, shuffle, time_left, Json};

pub const STEPS: usize = 3;
pub const MAX_MESSAGE_BYTES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: i32,
    pub col: i32,
}

impl Cell {
    pub fn distance(self, other: Cell) -> i32 {
        (self.row - other.row).abs() + (self.col - other.col).abs()
    }

    pub fn shifted(self, down: i32, right: i32) -> Cell {
        Cell {
            row: self.row + down,
            col: self.col + right,
        }
    }
}

/// One of an entity's actions.
#[derive(Debug, Clone)]
pub struct Action {
    pub name: String,
    /// The first step of a plan, counted from 0, in which it can be used.
    pub ready_in: usize,
    pub moves: bool,
    pub min_range: i32,
    pub max_range: i32,
    pub area: i32,
    pub damage: i32,
    pub heal: i32,
    pub cooldown: usize,
    pub casting_time: usize,
    /// For "affects" and "effects".
    pub json: Json,
}

impl Action {
    pub fn reaches(&self, start: Cell, target: Cell) -> bool {
        (self.min_range..=self.max_range).contains(&start.distance(target))
    }

    /// Every cell within its range, on the map or off it.
    pub fn targets(&self, start: Cell) -> Vec<Cell> {
        let span = || -self.max_range..=self.max_range;
        let square = span().flat_map(|down| span().map(move |right| start.shifted(down, right)));
        square
            .filter(|&target| self.reaches(start, target))
            .collect()
    }

    /// An order that aims this action at a target, from where the unit stands in that step.
    pub fn order(&self, from: Cell, target: Cell) -> Order {
        Order {
            action: self.name.clone(),
            down: target.row - from.row,
            right: target.col - from.col,
        }
    }
}

/// A unit, or an object if it has no team.
#[derive(Debug, Clone)]
pub struct Entity {
    pub id: String,
    pub kind: String,
    pub team: Option<String>,
    pub cell: Cell,
    pub hp: i32,
    pub max_hp: i32,
    pub blocking: bool,
    /// The number of steps until it finishes casting.
    pub busy_steps: usize,
    pub actions: Vec<Action>,
    /// For "effects" and "casting".
    pub json: Json,
}

/// What your unit knows. schemas/tactics/plan-state.json describes each key.
#[derive(Debug, Clone)]
pub struct State {
    pub round: i32,
    pub round_limit: i32,
    /// By row and column: '.' is floor, '#' a wall and 'z' the zone.
    pub map: Vec<Vec<char>>,
    pub entities: Vec<Entity>,
    pub me: Entity,
    /// What your team-mates have said in this round.
    pub heard: Vec<String>,
    /// For "zone", "effects", "messages" and "skipped".
    pub json: Json,
}

impl State {
    pub fn mates(&self) -> impl Iterator<Item = &Entity> {
        self.entities
            .iter()
            .filter(|it| it.team == self.me.team && it.id != self.me.id)
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Entity> {
        self.entities
            .iter()
            .filter(|it| it.team.is_some() && it.team != self.me.team)
    }

    pub fn zone_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let cells = (0..)
            .zip(&self.map)
            .flat_map(|(row, line)| (0..line.len() as i32).map(move |col| Cell { row, col }));
        cells.filter(|&cell| self.ground(cell) == Some('z'))
    }

    /// What the map shows at a cell, if that is on it.
    pub fn ground(&self, cell: Cell) -> Option<char> {
        self.map
            .get(cell.row as usize)?
            .get(cell.col as usize)
            .copied()
    }

    /// Whether a cell is on the map and is not a wall.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.ground(cell).unwrap_or('#') != '#'
    }

    /// Whether your unit could enter a cell, if nobody else moved.
    pub fn is_free(&self, cell: Cell) -> bool {
        let in_the_way =
            |it: &Entity| it.cell == cell && it.blocking == self.me.blocking && it.id != self.me.id;
        self.is_open(cell) && !self.entities.iter().any(in_the_way)
    }

    /// Each cell's distance to the nearest goal, avoiding current obstacles. Unreachable cells are left out.
    pub fn walking_distances(&self, goals: &[Cell]) -> BTreeMap<Cell, i32> {
        let mut distances: BTreeMap<Cell, i32> = goals.iter().map(|&goal| (goal, 0)).collect();
        let mut queue: VecDeque<Cell> = goals.iter().copied().collect();
        while let Some(cell) = queue.pop_front() {
            for onward in [
                cell.shifted(-1, 0),
                cell.shifted(1, 0),
                cell.shifted(0, -1),
                cell.shifted(0, 1),
            ] {
                if self.is_free(onward) && !distances.contains_key(&onward) {
                    distances.insert(onward, distances[&cell] + 1);
                    queue.push_back(onward);
                }
            }
        }
        distances
    }
}

/// An action, and its target as an offset from where the unit stands in that step.
#[derive(Debug, Clone)]
pub struct Order {
    pub action: String,
    pub down: i32,
    pub right: i32,
}

#[derive(Debug, Clone, Default)]
pub struct Move {
    /// A step without an order waits.
    pub plan: [Option<Order>; STEPS],
    /// For team-mates who plan later.
    pub message: String,
}

fn read_action(own: &Json, all: &Json) -> Action {
    let rules = &all[own["name"].text()];
    Action {
        name: own["name"].text().into(),
        ready_in: own["ready_in"].int() as usize,
        moves: rules["moves"].bool(),
        min_range: rules["min_range"].int(),
        max_range: rules["max_range"].int(),
        area: rules["area"].int(),
        damage: rules["damage"].int(),
        heal: rules["heal"].int(),
        cooldown: rules["cooldown"].int() as usize,
        casting_time: rules["casting_time"].int() as usize,
        json: rules.clone(),
    }
}

fn read_state(given: &Json) -> State {
    let entities = given["entities"].map(|it| Entity {
        id: it["id"].text().into(),
        kind: it["kind"].text().into(),
        team: it["team"].optional(|team| team.text().into()),
        cell: Cell {
            row: it["cell"][0].int(),
            col: it["cell"][1].int(),
        },
        hp: it["hp"].int(),
        max_hp: it["max_hp"].int(),
        blocking: it["blocking"].bool(),
        busy_steps: it["casting"]["steps_left"].int() as usize,
        actions: it["actions"].map(|own| read_action(own, &given["actions"])),
        json: it.clone(),
    });
    let said_now = given["messages"]
        .items()
        .iter()
        .filter(|message| message["round"] == given["round"]);
    State {
        round: given["round"].int(),
        round_limit: given["round_limit"].int(),
        map: given["map"].map(|row| row.text().chars().collect()),
        me: entities
            .iter()
            .find(|it| it.id == given["you"].text())
            .expect("this is not a state of tactics")
            .clone(),
        entities,
        heard: said_now
            .map(|message| message["text"].text().into())
            .collect(),
        json: given.clone(),
    }
}

/// Plays each turn.
pub fn run_bot(mut strategy: impl FnMut(&State) -> Move) {
    botbout_core::play(|given| {
        let Move { plan, message } = strategy(&read_state(given));
        let plan = plan.map(|order| match order {
            Some(it) => Json::object([
                ("action", Json::Text(it.action)),
                ("offset", Json::list([it.down, it.right])),
            ]),
            None => Json::object([("action", "wait".into())]),
        });
        Json::object([("plan", Json::list(plan)), ("message", Json::Text(message))])
    });
}
