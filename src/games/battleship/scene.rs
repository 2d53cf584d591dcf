//! The picture of one move for the replay viewer.
//!
//! ```json
//! {"caption": "Owls uses Rapid Fire: [0, 1] blocked, [7, 7] miss",
//!  "move": {"seat": 0, "kind": "rapid", "shots": [[0, 1], [7, 7]]},
//!  "marks0": "NNNN...", "marks1": "HBNN...",
//!  "ships": [[[0, 0, 1, 4], [2, 5, 3, 1]], [[0, 0, 1, 4]]],
//!  "sunk": [[1], []],
//!  "sonar": [null, {"area": [0, 0, 2, 3], "found": [[0, 0], [0, 1]]}],
//!  "shield": [null, {"ship": 0}],
//!  "abilities": [["SP"], ["HS"]]}
//! ```
//!
//! A board is a seat's own waters, 8 by 8. A cell is `[row, col]` from 0, and a box is `[row, col, rows, cols]`
//! from its top-left cell. Every key is always there. The last five hold a value for each seat.
//!
//! | Key | Holds |
//! |---|---|
//! | `move` | `null` before the first move. `seat` made it, and `kind` is `choose`, `place`, `shot`, `rapid`, `hail`, `sonar` or `shield`. `shots` fell on the *other* seat's board, whose marks show what they did. |
//! | `marks0`, `marks1` | The shots on that seat's board as 64 letters, row by row: `N` none, `H` hit, `M` miss, `B` blocked. |
//! | `ships` | The box of each ship placed so far; after a `place`, the last is the new one. |
//! | `sunk` | Indexes into that seat's `ships`. |
//! | `sonar` | `null`, or the box that the other seat sounded on this board, and the cells of it that hold a ship. |
//! | `shield` | `null`, or the shield that is up. `ship` indexes that seat's `ships`. |
//! | `abilities` | The unused ones: `SP` Sonar Pulse, `RF` Rapid Fire, `SD` Shield, `HS` Hailstorm. |
//!
//! A viewer gets only what that seat is told. Its opponent's `ships` and `sunk` are empty, as are that seat's
//! `abilities` until combat; that seat's shield has `"ship": null`; and the `sonar` on its own board is `null`.

use serde::{Serialize, Serializer};

use super::board::{Cell, Cells};
use super::draw;
use super::moves::{Ability, Move};
use super::rules::{Battle, Mark, Side, Stage};
use crate::error::Result;
use crate::games::{Scene, Seat};

#[derive(Serialize)]
struct Picture<'a> {
    caption: String,
    #[serde(rename = "move")]
    last: Option<Action<'a>>,
    marks0: Marks<'a>,
    marks1: Marks<'a>,
    ships: [Vec<Area>; 2],
    sunk: [Vec<usize>; 2],
    sonar: [Option<Sonar>; 2],
    shield: [Option<Shield>; 2],
    abilities: [Vec<Ability>; 2],
}

#[derive(Serialize)]
struct Action<'a> {
    seat: usize,
    kind: &'static str,
    #[serde(serialize_with = "cells_only")]
    shots: &'a [(Cell, Mark)],
}

struct Marks<'a>(&'a Side);

/// A rectangle of cells: its top row, left column, rows and columns.
#[derive(Serialize)]
struct Area(u8, u8, u8, u8);

#[derive(Serialize)]
struct Sonar {
    area: Area,
    found: Vec<Cell>,
}

#[derive(Serialize)]
struct Shield {
    ship: Option<usize>,
}

pub fn picture(battle: &Battle, viewer: Option<Seat>, names: &[String]) -> Result<Scene> {
    let sides = &battle.sides;
    let knows = |seat| draw::knows(viewer, seat);
    let berths = |seat: usize| {
        if knows(seat) {
            sides[seat].berths.as_slice()
        } else {
            &[]
        }
    };
    let sunk = |seat: usize| {
        let berths = berths(seat).iter().enumerate();
        berths
            .filter(|(_, berth)| (berth.cells - sides[seat].hits).is_empty())
            .map(|(ship, _)| ship)
            .collect()
    };
    let sonar = |seat: usize| {
        let echo = sides[1 - seat].echo.filter(|_| knows(1 - seat))?;
        Some(Sonar {
            area: Area::of(Cells::from_iter(echo.centre.area())),
            found: echo.ships.iter().collect(),
        })
    };
    let shield = |seat: usize| {
        let covered = sides[seat].shield?.ship;
        Some(Shield {
            ship: berths(seat).iter().position(|berth| berth.cells == covered),
        })
    };
    let in_combat = battle.stage() == Stage::Combat;
    let seat = 1 - battle.mover();
    Scene::new(&Picture {
        caption: draw::caption(battle, viewer, names).unwrap_or_else(|| "The match begins".into()),
        last: battle.last.as_ref().map(|(chosen, shots)| Action {
            seat,
            kind: kind(*chosen),
            shots,
        }),
        marks0: Marks(&sides[0]),
        marks1: Marks(&sides[1]),
        ships: [0, 1].map(|seat| {
            berths(seat)
                .iter()
                .map(|berth| Area::of(berth.cells))
                .collect()
        }),
        sunk: [0, 1].map(sunk),
        sonar: [0, 1].map(sonar),
        shield: [0, 1].map(shield),
        abilities: [0, 1].map(|seat| {
            sides[seat]
                .unused()
                .filter(|_| in_combat || knows(seat))
                .collect()
        }),
    })
}

fn kind(chosen: Move) -> &'static str {
    match chosen {
        Move::Select(_) => "choose",
        Move::Place { .. } => "place",
        Move::Shoot(_) => "shot",
        Move::RapidFire(_) => "rapid",
        Move::Hailstorm => "hail",
        Move::Sonar(_) => "sonar",
        Move::Shield(_) => "shield",
    }
}

fn cells_only<S: Serializer>(shots: &[(Cell, Mark)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(shots.iter().map(|(cell, _)| cell))
}

impl Area {
    fn of(rectangle: Cells) -> Self {
        let first = rectangle.iter().next().unwrap_or(Cell::CORNER);
        let last = rectangle.iter().last().unwrap_or(first);
        Self(
            first.row(),
            first.col(),
            1 + last.row() - first.row(),
            1 + last.col() - first.col(),
        )
    }
}

impl Serialize for Marks<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut letters = [b'N'; Cell::COUNT];
        for (cells, letter) in [
            (self.0.blocked, b'B'),
            (self.0.misses, b'M'),
            (self.0.hits, b'H'),
        ] {
            cells.iter().for_each(|cell| letters[cell.index()] = letter);
        }
        to.serialize_str(str::from_utf8(&letters).map_err(serde::ser::Error::custom)?)
    }
}
