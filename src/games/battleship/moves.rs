//! Battleship moves, their JSON form, and the shorthand that a human player types.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::board::{BoardCell, Direction, FLEET, SIZE, Ship, ShipPlacement};
use super::rules::BattleshipPhase;
use crate::games::Illegal;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShipAbility {
    #[serde(rename = "SP")]
    Sonar,
    #[serde(rename = "RF")]
    RapidFire,
    #[serde(rename = "SD")]
    Shield,
    #[serde(rename = "HS")]
    Hailstorm,
}

impl ShipAbility {
    pub const ALL: [Self; 4] = [Self::Sonar, Self::RapidFire, Self::Shield, Self::Hailstorm];
}

impl fmt::Display for ShipAbility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BattleshipMove {
    Select([ShipAbility; 2]),
    /// The ship's name is optional; the rules know which is next.
    Place {
        ship: Option<Ship>,
        corner: BoardCell,
        direction: Direction,
    },
    Shoot(BoardCell),
    Sonar(BoardCell),
    RapidFire([BoardCell; 2]),
    Shield(BoardCell),
    Hailstorm,
}

impl BattleshipMove {
    /// Reads a move that has passed the schema of `stage`.
    pub fn read(phase: BattleshipPhase, chosen: &Value) -> Result<Self, Illegal> {
        match phase {
            BattleshipPhase::Abilities => Ok(Self::Select(typed(&chosen["abilitySelect"])?)),
            BattleshipPhase::Placement => {
                let placement = &chosen["placement"];
                Ok(Self::Place {
                    ship: FLEET
                        .into_iter()
                        .find(|ship| placement["name"] == ship.name),
                    corner: cell(&placement["cell"])?,
                    direction: typed(&placement["direction"])?,
                })
            }
            BattleshipPhase::Combat => Self::read_combat(&chosen["combat"]),
        }
    }

    fn read_combat(combat: &Value) -> Result<Self, Illegal> {
        let used = combat["ability"]
            .as_object()
            .and_then(|ability| ability.iter().next());
        Ok(match used.map(|(code, payload)| (code.as_str(), payload)) {
            Some(("SP", centre)) => Self::Sonar(cell(centre)?),
            Some(("SD", target)) => Self::Shield(cell(target)?),
            Some(("HS", _)) => Self::Hailstorm,
            Some(("RF", pair)) if pair[0].is_array() => {
                Self::RapidFire([cell(&pair[0])?, cell(&pair[1])?])
            }
            Some(("RF", flat)) => {
                Self::RapidFire([cell_at(&flat[0], &flat[1])?, cell_at(&flat[2], &flat[3])?])
            }
            _ => Self::Shoot(cell(&combat["cell"])?),
        })
    }

    /// The move that puts `ship` at `placement`.
    pub fn place(ship: Ship, placement: ShipPlacement) -> Self {
        Self::Place {
            ship: Some(ship),
            corner: placement.corner,
            direction: placement.direction,
        }
    }

    pub fn ability(self) -> Option<ShipAbility> {
        match self {
            Self::Sonar(_) => Some(ShipAbility::Sonar),
            Self::RapidFire(_) => Some(ShipAbility::RapidFire),
            Self::Shield(_) => Some(ShipAbility::Shield),
            Self::Hailstorm => Some(ShipAbility::Hailstorm),
            Self::Select(_) | Self::Place { .. } | Self::Shoot(_) => None,
        }
    }

    pub fn to_json(self) -> Value {
        let combat =
            |cell: BoardCell, ability: Value| json!({"combat": {"cell": cell, "ability": ability}});
        match self {
            Self::Select(abilities) => json!({"abilitySelect": abilities}),
            Self::Place {
                ship,
                corner,
                direction,
            } => {
                let name = ship.map(|ship| ship.name);
                json!({"placement": {"name": name, "cell": corner, "direction": direction}})
            }
            Self::Shoot(target) => combat(target, json!({"None": {}})),
            Self::Sonar(centre) => combat(BoardCell::CORNER, json!({"SP": centre})),
            Self::RapidFire(targets) => combat(BoardCell::CORNER, json!({"RF": targets})),
            Self::Shield(target) => combat(BoardCell::CORNER, json!({"SD": target})),
            Self::Hailstorm => combat(BoardCell::CORNER, json!({"HS": {}})),
        }
    }
}

fn typed<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, Illegal> {
    T::deserialize(value).map_err(|error| Illegal(error.to_string()))
}

fn cell(pair: &Value) -> Result<BoardCell, Illegal> {
    cell_at(&pair[0], &pair[1])
}

fn cell_at(row: &Value, col: &Value) -> Result<BoardCell, Illegal> {
    // JSON Schema counts 3.0 as an integer, and so do we.
    let index = |number: &Value| number.as_f64().map_or(-1, |number| number as i64);
    BoardCell::new(index(row), index(col)).ok_or_else(|| {
        let axis = if BoardCell::new(index(row), 0).is_none() {
            "rows"
        } else {
            "columns"
        };
        Illegal(format!(
            "cell [{row}, {col}] is off the board: {axis} are 0 to {}",
            SIZE - 1
        ))
    })
}

/// Parses a move that a human player typed. It has not been checked against the schema or the rules
/// yet.
pub fn from_shorthand(phase: BattleshipPhase, line: &str) -> Option<Value> {
    let line = line.to_uppercase();
    let words = line
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty());
    let (numbers, codes): (Vec<&str>, Vec<&str>) =
        words.partition(|word| word.parse::<i64>().is_ok());
    let numbers: Vec<i64> = numbers.iter().flat_map(|word| word.parse()).collect();
    match (phase, codes.as_slice(), numbers.len()) {
        (BattleshipPhase::Abilities, [_, _], 0) => Some(json!({"abilitySelect": codes})),
        (BattleshipPhase::Placement, [direction], 2) => {
            Some(json!({"placement": {"cell": numbers, "direction": direction}}))
        }
        (BattleshipPhase::Combat, [], 2) => {
            Some(json!({"combat": {"cell": numbers, "ability": {"None": {}}}}))
        }
        (BattleshipPhase::Combat, [code @ ("SP" | "SD")], 2)
        | (BattleshipPhase::Combat, [code @ "RF"], 4)
        | (BattleshipPhase::Combat, [code @ "HS"], 0) => {
            Some(json!({"combat": {"cell": [0, 0], "ability": {*code: numbers}}}))
        }
        _ => None,
    }
}
