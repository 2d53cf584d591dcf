//! The two boards and the last move as text.

use std::fmt::Write;

use super::board::{Berth, Cell, Cells};
use super::moves::Move;
use super::rules::{Battle, Mark, Side, Stage};
use crate::games::Seat;
use crate::text;

const WIDTH: usize = 30;
const LEGEND: &str = "# ship  @ shielded  X hit  o miss  B blocked  ~ sonar: water  ! sonar: ship";

pub fn position(battle: &Battle, viewer: Option<Seat>, names: &[String]) -> String {
    let knows = |seat| knows(viewer, seat);
    let [left, right] = [0, 1].map(|seat| {
        board(
            battle,
            seat,
            knows(seat),
            knows(1 - seat),
            name(names, seat),
        )
    });
    let mut lines: Vec<String> = left
        .iter()
        .zip(right)
        .map(|(left, right)| {
            format!("{}{right}", text::pad(left, WIDTH))
                .trim_end()
                .into()
        })
        .collect();
    lines.push(LEGEND.into());
    lines.extend(caption(battle, viewer, names));
    lines.join("\n")
}

/// The lines of one seat's waters, for someone who may know its `secrets` and its rival's `sonar`.
fn board(battle: &Battle, seat: usize, secrets: bool, sonar: bool, name: &str) -> Vec<String> {
    let side = &battle.sides[seat];
    let echo = battle.sides[1 - seat].echo.filter(|_| sonar);
    let symbol = |cell: Cell| match side.mark(cell) {
        Mark::Hit => 'X',
        Mark::Miss => 'o',
        Mark::Blocked => 'B',
        Mark::Untried
            if secrets && side.shield.is_some_and(|shield| shield.ship.contains(cell)) =>
        {
            '@'
        }
        Mark::Untried if echo.is_some_and(|echo| echo.ships.contains(cell)) => '!',
        Mark::Untried if secrets && side.fleet().contains(cell) => '#',
        Mark::Untried
            if echo.is_some_and(|echo| Cells::from_iter(echo.centre.area()).contains(cell)) =>
        {
            '~'
        }
        Mark::Untried => '.',
    };
    let mut lines = vec![text::clip(name, WIDTH - 3), "   0 1 2 3 4 5 6 7".into()];
    for (row, cells) in Cell::rows().into_iter().enumerate() {
        lines.push(cells.into_iter().fold(format!("{row} "), |line, cell| {
            format!("{line} {}", symbol(cell))
        }));
    }
    lines.push(status(side, secrets || battle.stage() == Stage::Combat));
    lines
}

fn status(side: &Side, abilities_known: bool) -> String {
    let mut notes: Vec<String> = side
        .unused()
        .filter(|_| abilities_known)
        .map(|ability| format!("{ability} ready"))
        .collect();
    notes.extend(side.shield.map(|_| "shield up".into()));
    notes.extend(
        side.next_ship()
            .filter(|_| !side.chosen.is_empty())
            .map(|ship| ship.name.replace("ship_", "next ")),
    );
    notes.join(", ")
}

/// A sentence on the last move, if there was one.
pub fn caption(battle: &Battle, viewer: Option<Seat>, names: &[String]) -> Option<String> {
    let (chosen, shots) = battle.last.as_ref()?;
    let seat = 1 - battle.mover();
    let target = battle.mover();
    let secrets = knows(viewer, seat);
    // Every scene has a caption, so it is built in one buffer.
    let mut line = String::with_capacity(128);
    line += name(names, seat);
    line += match chosen {
        Move::Select(_) => " chooses ",
        Move::Place { .. } => " places a ship",
        Move::Shoot(_) => " shoots",
        Move::Sonar(_) => " uses Sonar Pulse",
        Move::RapidFire(_) if shots.is_empty() => " uses Rapid Fire: both cells were already shot",
        Move::RapidFire(_) => " uses Rapid Fire",
        Move::Shield(_) => " raises a Shield",
        Move::Hailstorm => " uses Hailstorm",
    };
    match *chosen {
        Move::Select([first, second]) if secrets => write!(line, "{first} and {second}").ok()?,
        Move::Select(_) => line += "two abilities",
        Move::Place { corner: cell, .. } | Move::Sonar(cell) | Move::Shield(cell) if secrets => {
            write!(line, " at {cell}").ok()?;
        }
        _ => {}
    }
    for (n, (cell, mark)) in shots.iter().enumerate() {
        let result = match mark {
            Mark::Hit => "hit",
            Mark::Blocked => "blocked",
            Mark::Miss | Mark::Untried => "miss",
        };
        write!(line, "{} {cell} {result}", if n == 0 { ':' } else { ',' }).ok()?;
    }
    let (side, struck): (_, Cells) = (
        &battle.sides[target],
        shots.iter().map(|&(cell, _)| cell).collect(),
    );
    let sinks =
        |berth: &Berth| !(berth.cells & struck).is_empty() && (berth.cells - side.hits).is_empty();
    if battle.winner().is_some() {
        line += ", and wins";
    } else if knows(viewer, target) && side.berths.iter().any(sinks) {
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
