//! Renders the two boards and the last move as text.

use std::fmt::Write;

use super::board::{BoardCell, BoardCells, ShipPlacement};
use super::moves::BattleshipMove;
use super::rules::{BattleshipMatch, BattleshipPhase, FleetSide, ShotMark};
use crate::games::Seat;
use crate::text;

const WIDTH: usize = 30;
const LEGEND: &str = "# ship  @ shielded  X hit  o miss  B blocked  ~ sonar: water  ! sonar: ship";

pub fn position(battle: &BattleshipMatch, viewer: Option<Seat>, names: &[String]) -> String {
    let [left, right] = [0, 1].map(|seat| board(battle, seat, viewer, name(names, seat)));
    let mut lines = Vec::new();
    for (left, right) in left.iter().zip(right) {
        let line = format!("{}{right}", text::pad(left, WIDTH));
        lines.push(line.trim_end().to_owned());
    }
    lines.push(LEGEND.into());
    if let Some(caption) = caption(battle, viewer, names) {
        lines.push(caption);
    }
    lines.join("\n")
}

/// The lines of one seat's board, with only what `viewer` may know.
fn board(battle: &BattleshipMatch, seat: usize, viewer: Option<Seat>, name: &str) -> Vec<String> {
    let side = &battle.sides[seat];
    let secrets = knows(viewer, seat);
    let shield = side.shield.filter(|_| secrets);
    let scan = battle.sides[1 - seat]
        .scan
        .filter(|_| knows(viewer, 1 - seat));
    let scanned = scan.map_or(BoardCells::NONE, |scan| {
        BoardCells::from_iter(scan.centre.area())
    });
    let symbol = |cell: BoardCell| match side.mark(cell) {
        ShotMark::Hit => 'X',
        ShotMark::Miss => 'o',
        ShotMark::Blocked => 'B',
        ShotMark::Untried if shield.is_some_and(|shield| shield.ship.contains(cell)) => '@',
        ShotMark::Untried if scan.is_some_and(|scan| scan.ships.contains(cell)) => '!',
        ShotMark::Untried if secrets && side.fleet().contains(cell) => '#',
        ShotMark::Untried if scanned.contains(cell) => '~',
        ShotMark::Untried => '.',
    };

    let mut lines = vec![text::clip(name, WIDTH - 3), "   0 1 2 3 4 5 6 7".into()];
    for (row, cells) in BoardCell::rows().into_iter().enumerate() {
        let mut line = format!("{row} ");
        for cell in cells {
            line.push(' ');
            line.push(symbol(cell));
        }
        lines.push(line);
    }
    lines.push(status(
        side,
        secrets || battle.phase() == BattleshipPhase::Combat,
    ));
    lines
}

fn status(side: &FleetSide, abilities_known: bool) -> String {
    let mut notes = Vec::new();
    if abilities_known {
        notes.extend(side.unused().map(|ability| format!("{ability} ready")));
    }
    if side.shield.is_some() {
        notes.push("shield up".into());
    }
    if !side.chosen.is_empty()
        && let Some(ship) = side.next_ship()
    {
        notes.push(ship.name.replace("ship_", "next "));
    }
    notes.join(", ")
}

/// A sentence that describes the last move, if there was one.
pub fn caption(battle: &BattleshipMatch, viewer: Option<Seat>, names: &[String]) -> Option<String> {
    let (chosen, shots) = battle.last.as_ref()?;
    let seat = 1 - battle.mover();
    let target = battle.mover();
    let secrets = knows(viewer, seat);
    // Every scene has a caption, so it is built in one buffer.
    let mut line = String::with_capacity(128);
    line += name(names, seat);
    line += match chosen {
        BattleshipMove::Select(_) => " chooses ",
        BattleshipMove::Place { .. } => " places a ship",
        BattleshipMove::Shoot(_) => " shoots",
        BattleshipMove::Sonar(_) => " uses Sonar Pulse",
        BattleshipMove::RapidFire(_) if shots.is_empty() => {
            " uses Rapid Fire: both cells were already shot"
        }
        BattleshipMove::RapidFire(_) => " uses Rapid Fire",
        BattleshipMove::Shield(_) => " raises a Shield",
        BattleshipMove::Hailstorm => " uses Hailstorm",
    };
    match *chosen {
        BattleshipMove::Select([first, second]) if secrets => {
            write!(line, "{first} and {second}").ok()?;
        }
        BattleshipMove::Select(_) => line += "two abilities",
        BattleshipMove::Place { corner: cell, .. }
        | BattleshipMove::Sonar(cell)
        | BattleshipMove::Shield(cell)
            if secrets =>
        {
            write!(line, " at {cell}").ok()?;
        }
        _ => {}
    }
    for (n, (cell, mark)) in shots.iter().enumerate() {
        let result = match mark {
            ShotMark::Hit => "hit",
            ShotMark::Blocked => "blocked",
            ShotMark::Miss | ShotMark::Untried => "miss",
        };
        write!(line, "{} {cell} {result}", if n == 0 { ':' } else { ',' }).ok()?;
    }

    let side = &battle.sides[target];
    let struck: BoardCells = shots.iter().map(|&(cell, _)| cell).collect();
    let sinks = |placement: &ShipPlacement| {
        !(placement.cells & struck).is_empty() && placement.is_sunk(side.hits)
    };
    if battle.winner().is_some() {
        line += ", and wins";
    } else if knows(viewer, target) && side.placements.iter().any(sinks) {
        line += ", and sinks a ship";
    }
    Some(line)
}

/// Whether `viewer` may know the secrets of `seat`.
pub fn knows(viewer: Option<Seat>, seat: usize) -> bool {
    viewer.is_none_or(|viewer| viewer.0 == seat)
}

fn name(names: &[String], seat: usize) -> &str {
    names
        .get(seat)
        .map_or(["seat 0", "seat 1"][seat], String::as_str)
}
