//! The two boards as text.

use super::board::{Cell, Cells};
use super::moves::Move;
use super::rules::{Battle, Mark, Side, Stage};
use crate::games::Seat;
use crate::text;

const WIDTH: usize = 30;
const LEGEND: &str = "# ship  @ shielded  X hit  o miss  B blocked  ~ sonar: water  ! sonar: ship";

pub fn position(battle: &Battle, viewer: Option<Seat>, names: &[String]) -> String {
    let knows = |seat: usize| viewer.is_none_or(|viewer| viewer.0 == seat);
    let [left, right] = [0, 1].map(|seat| board(battle, seat, knows(seat), knows(1 - seat), &names[seat]));
    let mut lines: Vec<String> = left
        .iter()
        .zip(right)
        .map(|(left, right)| format!("{}{right}", text::pad(left, WIDTH)).trim_end().into())
        .collect();
    lines.push(LEGEND.into());
    if let Some((chosen, shots)) = &battle.last {
        let seat = 1 - battle.mover();
        lines.push(format!("{} {}", names[seat], narrate(*chosen, shots, knows(seat))));
    }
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
        Mark::Untried if secrets && side.shield.is_some_and(|shield| shield.ship.contains(cell)) => '@',
        Mark::Untried if echo.is_some_and(|echo| echo.ships.contains(cell)) => '!',
        Mark::Untried if secrets && side.fleet().contains(cell) => '#',
        Mark::Untried if echo.is_some_and(|echo| Cells::from_iter(echo.centre.area()).contains(cell)) => '~',
        Mark::Untried => '.',
    };
    let mut lines = vec![text::clip(name, WIDTH - 3), "   0 1 2 3 4 5 6 7".into()];
    for (row, cells) in Cell::rows().into_iter().enumerate() {
        lines.push(cells.into_iter().fold(format!("{row} "), |line, cell| format!("{line} {}", symbol(cell))));
    }
    lines.push(status(side, secrets || battle.stage() == Stage::Combat));
    lines
}

fn status(side: &Side, abilities_known: bool) -> String {
    let mut notes: Vec<String> =
        side.unused().filter(|_| abilities_known).map(|ability| format!("{ability} ready")).collect();
    notes.extend(side.shield.map(|_| "shield up".into()));
    notes.extend(side.next_ship().filter(|_| !side.chosen.is_empty()).map(|ship| ship.name.replace("ship_", "next ")));
    notes.join(", ")
}

fn narrate(chosen: Move, shots: &[(Cell, Mark)], secrets: bool) -> String {
    let result = |mark| match mark {
        Mark::Hit => "hit",
        Mark::Blocked => "blocked",
        Mark::Miss | Mark::Untried => "miss",
    };
    let shots: Vec<String> = shots.iter().map(|&(cell, mark)| format!("{cell} {}", result(mark))).collect();
    let shots = if shots.is_empty() { "both cells were already shot".into() } else { shots.join(", ") };
    let at = |cell: Cell| if secrets { format!(" at {cell}") } else { String::new() };
    match chosen {
        Move::Select([first, second]) if secrets => format!("chooses {first} and {second}"),
        Move::Select(_) => "chooses two abilities".into(),
        Move::Place { corner, .. } => format!("places a ship{}", at(corner)),
        Move::Shoot(_) => format!("shoots: {shots}"),
        Move::Sonar(centre) => format!("uses Sonar Pulse{}", at(centre)),
        Move::RapidFire(_) => format!("uses Rapid Fire: {shots}"),
        Move::Shield(cell) => format!("raises a Shield{}", at(cell)),
        Move::Hailstorm => format!("uses Hailstorm: {shots}"),
    }
}
