//! Builds the scene of one move for the replay viewer.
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
//! A board is a seat's own waters, 8 by 8. A cell is `[row, col]` from 0, and a box is `[row, col,
//! rows, cols]` from its top-left cell. Every key is always there. The last five hold a value for
//! each seat.
//!
//! - `move`: `null` before the first move. `seat` made it, and `kind` is `choose`, `place`, `shot`,
//!   `rapid`, `hail`, `sonar` or `shield`. `shots` landed on the *other* seat's board, whose marks
//!   show their results.
//! - `marks0`, `marks1`: the shots on that seat's board as 64 letters, row by row: `N` none,
//!   `H` hit, `M` miss, `B` blocked.
//! - `ships`: the box of each ship placed so far. After a `place`, the last is the new one.
//! - `sunk`: indices into that seat's `ships`.
//! - `sonar`: `null`, or the box that the other seat scanned on this board, and the cells in it
//!   that hold a ship.
//! - `shield`: `null`, or the shield that is up. `ship` is an index into that seat's `ships`.
//! - `abilities`: the unused ones: `SP` Sonar Pulse, `RF` Rapid Fire, `SD` Shield, `HS` Hailstorm.
//!
//! A seat's view has only what that seat is told:
//!
//! - The opponent's `ships` and `sunk` are empty, and so are its `abilities` until combat.
//! - The opponent's shield has `"ship": null`.
//! - The `sonar` on the viewer's own board is `null`.

use serde::{Serialize, Serializer};

use super::board::{BoardCell, BoardCells};
use super::draw;
use super::moves::{BattleshipMove, ShipAbility};
use super::rules::{BattleshipMatch, BattleshipPhase, FleetSide, ShotMark};
use crate::error::Result;
use crate::games::{Scene, Seat};

#[derive(Serialize)]
struct BattleshipPicture<'a> {
    caption: String,
    #[serde(rename = "move")]
    last: Option<SceneMove<'a>>,
    marks0: MarkLetters<'a>,
    marks1: MarkLetters<'a>,
    ships: [Vec<SceneBox>; 2],
    sunk: [Vec<usize>; 2],
    sonar: [Option<SceneSonar>; 2],
    shield: [Option<SceneShield>; 2],
    abilities: [Vec<ShipAbility>; 2],
}

#[derive(Serialize)]
struct SceneMove<'a> {
    seat: usize,
    kind: &'static str,
    #[serde(serialize_with = "cells_only")]
    shots: &'a [(BoardCell, ShotMark)],
}

/// The shots on one side's board, serialised as 64 letters.
struct MarkLetters<'a>(&'a FleetSide);

/// A rectangle of cells: its top row, left column, rows and columns.
#[derive(Serialize)]
struct SceneBox(u8, u8, u8, u8);

#[derive(Serialize)]
struct SceneSonar {
    area: SceneBox,
    found: Vec<BoardCell>,
}

#[derive(Serialize)]
struct SceneShield {
    ship: Option<usize>,
}

pub fn picture(battle: &BattleshipMatch, viewer: Option<Seat>, names: &[String]) -> Result<Scene> {
    let sides = &battle.sides;
    let knows = |seat| draw::knows(viewer, seat);
    let placements = |seat: usize| {
        if knows(seat) {
            sides[seat].placements.as_slice()
        } else {
            &[]
        }
    };
    let sunk = |seat: usize| {
        let placements = placements(seat).iter().enumerate();
        placements
            .filter(|(_, placement)| placement.is_sunk(sides[seat].hits))
            .map(|(ship, _)| ship)
            .collect()
    };
    let sonar = |seat: usize| {
        let scan = sides[1 - seat].scan.filter(|_| knows(1 - seat))?;
        Some(SceneSonar {
            area: SceneBox::of(BoardCells::from_iter(scan.centre.area())),
            found: scan.ships.iter().collect(),
        })
    };
    let shield = |seat: usize| {
        let covered = sides[seat].shield?.ship;
        Some(SceneShield {
            ship: placements(seat)
                .iter()
                .position(|placement| placement.cells == covered),
        })
    };
    let in_combat = battle.phase() == BattleshipPhase::Combat;
    let ships = |seat: usize| {
        let placed = placements(seat).iter();
        placed
            .map(|placement| SceneBox::of(placement.cells))
            .collect()
    };
    let abilities = |seat: usize| {
        if in_combat || knows(seat) {
            sides[seat].unused().collect()
        } else {
            Vec::new()
        }
    };

    let seat = 1 - battle.mover();
    Scene::new(&BattleshipPicture {
        caption: draw::caption(battle, viewer, names).unwrap_or_else(|| "The match begins".into()),
        last: battle.last.as_ref().map(|(chosen, shots)| SceneMove {
            seat,
            kind: kind(*chosen),
            shots,
        }),
        marks0: MarkLetters(&sides[0]),
        marks1: MarkLetters(&sides[1]),
        ships: [0, 1].map(ships),
        sunk: [0, 1].map(sunk),
        sonar: [0, 1].map(sonar),
        shield: [0, 1].map(shield),
        abilities: [0, 1].map(abilities),
    })
}

fn kind(chosen: BattleshipMove) -> &'static str {
    match chosen {
        BattleshipMove::Select(_) => "choose",
        BattleshipMove::Place { .. } => "place",
        BattleshipMove::Shoot(_) => "shot",
        BattleshipMove::RapidFire(_) => "rapid",
        BattleshipMove::Hailstorm => "hail",
        BattleshipMove::Sonar(_) => "sonar",
        BattleshipMove::Shield(_) => "shield",
    }
}

fn cells_only<S: Serializer>(shots: &[(BoardCell, ShotMark)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(shots.iter().map(|(cell, _)| cell))
}

impl SceneBox {
    fn of(rectangle: BoardCells) -> Self {
        let first = rectangle.iter().next().unwrap_or(BoardCell::CORNER);
        let last = rectangle.iter().last().unwrap_or(first);
        Self(
            first.row(),
            first.col(),
            1 + last.row() - first.row(),
            1 + last.col() - first.col(),
        )
    }
}

impl Serialize for MarkLetters<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut letters = [b'N'; BoardCell::COUNT];
        for (cells, letter) in [
            (self.0.blocked, b'B'),
            (self.0.misses, b'M'),
            (self.0.hits, b'H'),
        ] {
            for cell in cells.iter() {
                letters[cell.index()] = letter;
            }
        }
        to.serialize_str(str::from_utf8(&letters).map_err(serde::ser::Error::custom)?)
    }
}
