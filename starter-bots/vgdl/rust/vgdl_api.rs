//! Reads state.json, calls your function and prints its move. You don't need to change or submit this file.

#![allow(dead_code, unused_imports)] // A bot uses only part of its kit.

#[path = "botbout_core.rs"]
mod botbout_core;
#[path = "botbout_simulator.rs"]
pub mod simulator;

use std::collections::BTreeSet;

pub use botbout_core::{param, random_below, random_choice, shuffle, time_left, Json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Nil,
    Up,
    Left,
    Down,
    Right,
    Use,
}

/// What touching a sprite would do to your avatar now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Nothing,
    Blocks,
    Rewards,
    Harms,
}

/// Y grows downwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    /// The cell that an action leads to.
    pub fn step(self, action: Action) -> Cell {
        let Cell { x, y } = self;
        match action {
            Action::Up => Cell { x, y: y - 1 },
            Action::Left => Cell { x: x - 1, y },
            Action::Down => Cell { x, y: y + 1 },
            Action::Right => Cell { x: x + 1, y },
            Action::Nil | Action::Use => self,
        }
    }
}

/// One thing in the level. Positions are in cells, and are fractional while it is between two cells.
#[derive(Debug, Clone)]
pub struct Sprite {
    /// Its "type" in state.json.
    pub kind: String,
    /// One of avatar, npc, resource, portal, static and movable.
    pub category: String,
    pub x: f64,
    pub y: f64,
    /// The nearest cell, which may be outside the level.
    pub cell: Cell,
    pub facing: (f64, f64),
    pub speed: f64,
    /// Only avatars have a seat.
    pub seat: Option<usize>,
    pub touch: Touch,
    /// Whether it is worth shooting at.
    pub target: bool,
}

/// What you can see before a tick. Only a long-lived bot keeps its variables between turns.
#[derive(Debug, Clone)]
pub struct State {
    pub game: String,
    pub level: i32,
    pub tick: i32,
    pub width: i32,
    pub height: i32,
    pub seat: usize,
    pub health: i32,
    pub scores: Vec<i32>,
    /// The legal actions.
    pub actions: Vec<Action>,
    pub avatar: Sprite,
    /// Every sprite that you can see, other than your own avatar.
    pub sprites: Vec<Sprite>,
    /// All of state.json.
    pub json: Json,
}

impl State {
    /// How much of a resource your avatar holds.
    pub fn resource(&self, name: &str) -> i32 {
        self.json["avatar"]["resources"][name].int()
    }

    pub fn inside(&self, cell: Cell) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    /// The cells of the sprites that block, reward or harm.
    pub fn cells(&self, touch: Touch) -> BTreeSet<Cell> {
        self.sprites
            .iter()
            .filter(|sprite| sprite.touch == touch)
            .map(|sprite| sprite.cell)
            .collect()
    }
}

fn name(action: Action) -> Json {
    ["NIL", "UP", "LEFT", "DOWN", "RIGHT", "USE"][action as usize].into()
}

fn read_sprite(given: &Json, types: &Json) -> Sprite {
    let x = given["x"].number();
    let y = given["y"].number();
    let info = &types[given["type"].text()];
    // Your avatar's type is not listed if the game hides it.
    let category = if info.is_null() {
        "avatar"
    } else {
        info["category"].text()
    };
    Sprite {
        kind: given["type"].text().into(),
        category: category.into(),
        x,
        y,
        cell: Cell {
            x: (x + 0.5).floor() as i32,
            y: (y + 0.5).floor() as i32,
        },
        facing: (given["facing"][0].number(), given["facing"][1].number()),
        speed: given["speed"].number(),
        seat: given["seat"].optional(|seat| seat.int() as usize),
        touch: match info["touch"].text() {
            "blocks" => Touch::Blocks,
            "rewards" => Touch::Rewards,
            "harms" => Touch::Harms,
            _ => Touch::Nothing,
        },
        target: info["target"].bool(),
    }
}

fn read_state(given: &Json) -> State {
    let seat = given["seat"].int() as usize;
    let types = &given["types"];
    let actions = [
        Action::Nil,
        Action::Up,
        Action::Left,
        Action::Down,
        Action::Right,
        Action::Use,
    ];
    let sprites = given["sprites"]
        .items()
        .iter()
        .map(|sprite| read_sprite(sprite, types));
    State {
        game: given["game"].text().into(),
        level: given["level"].int(),
        tick: given["tick"].int(),
        width: given["width"].int(),
        height: given["height"].int(),
        seat,
        health: given["avatar"]["health"].int(),
        scores: given["scores"].map(Json::int),
        actions: actions
            .into_iter()
            .filter(|&action| given["actions"].items().contains(&name(action)))
            .collect(),
        avatar: Sprite {
            seat: Some(seat),
            ..read_sprite(&given["avatar"], types)
        },
        sprites: sprites.filter(|sprite| sprite.seat != Some(seat)).collect(),
        json: given.clone(),
    }
}

/// Plays each turn.
pub fn run_bot(mut choose: impl FnMut(&State) -> Action) {
    botbout_core::play(|given| {
        let action = choose(&read_state(given));
        Json::object([("action", name(action))])
    });
}
