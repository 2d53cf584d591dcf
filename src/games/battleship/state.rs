//! `state.json`: what a seat is told. The rules write it and the built-in starters read it.

use serde::{Deserialize, Serialize};

use super::board::{Cell, Cells, FLEET, SIZE};
use super::moves::Ability;
use super::rules::{Battle, Echo, Mark, Side, Stage};

pub type Grid = [[Mark; SIZE as usize]; SIZE as usize];

/// The state of the placement and combat phases. That of the first phase is `{}`.
#[derive(Debug, Serialize, Deserialize)]
pub struct State {
    pub player_ships: Vec<OwnShip>,
    pub player_grid: Grid,
    pub opponent_grid: Grid,
    pub player_abilities: Vec<Listed>,
    pub opponent_abilities: Vec<Listed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_ship: Option<String>,
    pub simulator: Option<Remembered>,
}

/// What else the seat knows, if it remembers its own moves.
#[derive(Debug, Serialize, Deserialize)]
pub struct Remembered {
    pub seat: usize,
    pub chosen: Vec<Ability>,
    /// A cell of its own ship that is shielded, and for how many more of the rival's turns.
    pub shield: Option<(Cell, u8)>,
    pub rival_shield_turns: u8,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OwnShip {
    pub name: String,
    pub coordinates: Vec<Cell>,
    pub hits: Vec<Cell>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listed {
    pub ability: Ability,
    pub info: Info,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Info {
    #[serde(rename = "None")]
    Unused {},
    #[serde(rename = "SP")]
    Sonar(Vec<Vec<Sounding>>),
    #[serde(rename = "SD")]
    ShieldUp {},
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Sounding {
    pub cell: Cell,
    pub result: Depth,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Depth {
    Ship,
    Water,
}

/// The state of the seat that is due.
pub fn write(battle: &Battle) -> Vec<u8> {
    let (own, rival) = battle.facing();
    let (player_abilities, opponent_abilities) = match battle.stage() {
        Stage::Abilities => return b"{}".to_vec(),
        Stage::Placement => (Vec::new(), Vec::new()),
        Stage::Combat => (
            listed(own, Ability::Sonar, || own.echo.map(soundings)),
            listed(rival, Ability::Shield, || {
                rival.shield.map(|_| Info::ShieldUp {})
            }),
        ),
    };
    let ships = own.berths.iter().zip(FLEET).map(|(berth, ship)| {
        let coordinates = berth.coordinates();
        let hits = coordinates
            .iter()
            .copied()
            .filter(|&cell| own.hits.contains(cell))
            .collect();
        OwnShip {
            name: ship.name.into(),
            coordinates,
            hits,
        }
    });
    let state = State {
        player_ships: ships.collect(),
        player_grid: grid(own),
        opponent_grid: grid(rival),
        player_abilities,
        opponent_abilities,
        current_ship: own.next_ship().map(|ship| ship.name.into()),
        simulator: Some(Remembered {
            seat: battle.mover(),
            chosen: own.chosen.clone(),
            shield: own
                .shield
                .and_then(|it| Some((it.ship.iter().next()?, it.turns_left))),
            rival_shield_turns: rival.shield.map_or(0, |it| it.turns_left),
        }),
    };
    let mut text = Vec::with_capacity(2048);
    serde_json::to_writer(&mut text, &state).expect("a state has only string keys");
    text
}

fn grid(side: &Side) -> Grid {
    Cell::rows().map(|row| row.map(|cell| side.mark(cell)))
}

pub fn marked(grid: &Grid, mark: Mark) -> Cells {
    Cells::ALL
        .iter()
        .filter(|cell| grid.as_flattened()[cell.index()] == mark)
        .collect()
}

/// A side's unused abilities, and the used one that is `lasting` for as long as it has `info`.
fn listed(side: &Side, lasting: Ability, info: impl Fn() -> Option<Info>) -> Vec<Listed> {
    let entry = |&ability: &Ability| match side.spent.contains(&ability) {
        false => Some(Listed {
            ability,
            info: Info::Unused {},
        }),
        true if ability == lasting => info().map(|info| Listed { ability, info }),
        true => None,
    };
    side.chosen.iter().filter_map(entry).collect()
}

fn soundings(echo: Echo) -> Info {
    let sound = |cell| Sounding {
        cell,
        result: if echo.ships.contains(cell) {
            Depth::Ship
        } else {
            Depth::Water
        },
    };
    let rows = echo.centre.area().into_iter().filter(|row| !row.is_empty());
    Info::Sonar(rows.map(|row| row.iter().map(sound).collect()).collect())
}

impl State {
    /// The cells of the opponent's board that show `mark`.
    pub fn marked(&self, mark: Mark) -> Cells {
        marked(&self.opponent_grid, mark)
    }

    /// The cells where this seat's sonar found `depth`.
    pub fn sounded(&self, depth: Depth) -> Cells {
        let rows = self
            .player_abilities
            .iter()
            .flat_map(|listed| match &listed.info {
                Info::Sonar(rows) => rows.as_slice(),
                _ => &[],
            });
        rows.flatten()
            .filter(|sounding| sounding.result == depth)
            .map(|sounding| sounding.cell)
            .collect()
    }

    pub fn can_use(&self, ability: Ability) -> bool {
        self.player_abilities
            .iter()
            .any(|listed| listed.ability == ability && listed.info == Info::Unused {})
    }

    pub fn opponent_is_shielded(&self) -> bool {
        self.opponent_abilities
            .iter()
            .any(|listed| listed.info == Info::ShieldUp {})
    }

    pub fn own_fleet(&self) -> Cells {
        self.player_ships
            .iter()
            .flat_map(|ship| &ship.coordinates)
            .copied()
            .collect()
    }
}
