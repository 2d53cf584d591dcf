//! Moves, and their spelling in JSON and at the keyboard.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::board::{Cell, Direction, FLEET, SIZE, Ship};
use super::rules::Stage;
use crate::games::Illegal;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ability {
    #[serde(rename = "SP")]
    Sonar,
    #[serde(rename = "RF")]
    RapidFire,
    #[serde(rename = "SD")]
    Shield,
    #[serde(rename = "HS")]
    Hailstorm,
}

impl Ability {
    pub const ALL: [Self; 4] = [Self::Sonar, Self::RapidFire, Self::Shield, Self::Hailstorm];
}

impl fmt::Display for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Select([Ability; 2]),
    /// The ship's name is optional; the rules know which is next.
    Place {
        ship: Option<Ship>,
        corner: Cell,
        direction: Direction,
    },
    Shoot(Cell),
    Sonar(Cell),
    RapidFire([Cell; 2]),
    Shield(Cell),
    Hailstorm,
}

impl Move {
    /// Reads a move that has passed the schema of `stage`.
    pub fn read(stage: Stage, chosen: &Value) -> Result<Self, Illegal> {
        match stage {
            Stage::Abilities => Ok(Self::Select(typed(&chosen["abilitySelect"])?)),
            Stage::Placement => {
                let placement = &chosen["placement"];
                Ok(Self::Place {
                    ship: FLEET
                        .into_iter()
                        .find(|ship| placement["name"] == ship.name),
                    corner: cell(&placement["cell"])?,
                    direction: typed(&placement["direction"])?,
                })
            }
            Stage::Combat => Self::read_combat(&chosen["combat"]),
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

    pub fn ability(self) -> Option<Ability> {
        match self {
            Self::Sonar(_) => Some(Ability::Sonar),
            Self::RapidFire(_) => Some(Ability::RapidFire),
            Self::Shield(_) => Some(Ability::Shield),
            Self::Hailstorm => Some(Ability::Hailstorm),
            Self::Select(_) | Self::Place { .. } | Self::Shoot(_) => None,
        }
    }

    pub fn to_json(self) -> Value {
        let combat =
            |cell: Cell, ability: Value| json!({"combat": {"cell": cell, "ability": ability}});
        match self {
            Self::Select(abilities) => json!({"abilitySelect": abilities}),
            Self::Place {
                ship,
                corner,
                direction,
            } => {
                json!({"placement": {"name": ship.map(|ship| ship.name), "cell": corner, "direction": direction}})
            }
            Self::Shoot(target) => combat(target, json!({"None": {}})),
            Self::Sonar(centre) => combat(Cell::CORNER, json!({"SP": centre})),
            Self::RapidFire(targets) => combat(Cell::CORNER, json!({"RF": targets})),
            Self::Shield(target) => combat(Cell::CORNER, json!({"SD": target})),
            Self::Hailstorm => combat(Cell::CORNER, json!({"HS": {}})),
        }
    }
}

fn typed<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, Illegal> {
    T::deserialize(value).map_err(|error| Illegal(error.to_string()))
}

fn cell(pair: &Value) -> Result<Cell, Illegal> {
    cell_at(&pair[0], &pair[1])
}

fn cell_at(row: &Value, col: &Value) -> Result<Cell, Illegal> {
    // JSON Schema counts 3.0 as an integer, and so do we.
    let [r, c] = [row, col].map(|number| number.as_f64().map_or(-1, |number| number as i64));
    Cell::new(r, c).ok_or_else(|| {
        let axis = if Cell::new(r, 0).is_none() {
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

/// The move that a person typed, still to be held to the schema and the rules.
pub fn from_shorthand(stage: Stage, line: &str) -> Option<Value> {
    let line = line.to_uppercase();
    let words = line
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty());
    let (numbers, codes): (Vec<&str>, Vec<&str>) =
        words.partition(|word| word.parse::<i64>().is_ok());
    let numbers: Vec<i64> = numbers.iter().flat_map(|word| word.parse()).collect();
    match (stage, codes.as_slice(), numbers.len()) {
        (Stage::Abilities, [_, _], 0) => Some(json!({"abilitySelect": codes})),
        (Stage::Placement, [direction], 2) => {
            Some(json!({"placement": {"cell": numbers, "direction": direction}}))
        }
        (Stage::Combat, [], 2) => {
            Some(json!({"combat": {"cell": numbers, "ability": {"None": {}}}}))
        }
        (Stage::Combat, [code @ ("SP" | "SD")], 2)
        | (Stage::Combat, [code @ "RF"], 4)
        | (Stage::Combat, [code @ "HS"], 0) => {
            Some(json!({"combat": {"cell": [0, 0], "ability": {*code: numbers}}}))
        }
        _ => None,
    }
}
