//! The `state.json` that a seat receives. The rules write it and the built-in starters read it.

use serde::{Deserialize, Serialize};

use super::board::{BoardCell, BoardCells, FLEET, SIZE};
use super::moves::ShipAbility;
use super::rules::{BattleshipMatch, BattleshipPhase, FleetSide, ShieldClues, ShotMark, SonarScan};

pub type MarkGrid = [[ShotMark; SIZE as usize]; SIZE as usize];

/// The state in the placement and combat phases. In the first phase, the state is `{}`.
#[derive(Debug, Serialize, Deserialize)]
pub struct BattleshipState {
    pub player_ships: Vec<OwnShip>,
    pub player_grid: MarkGrid,
    pub opponent_grid: MarkGrid,
    pub player_abilities: Vec<ListedAbility>,
    pub opponent_abilities: Vec<ListedAbility>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_ship: Option<String>,
    pub simulator: Option<BattleshipMemory>,
}

/// What the seat would also know if it remembered its own moves. The simulator needs this.
#[derive(Debug, Serialize, Deserialize)]
pub struct BattleshipMemory {
    pub seat: usize,
    pub chosen: Vec<ShipAbility>,
    /// A cell of its own ship that is shielded, and for how many more of the rival's turns.
    pub shield: Option<(BoardCell, u8)>,
    pub rival_shield_turns: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shield_clues: Option<ShieldClues>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival_shield_clues: Option<ShieldClues>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rival_spent: Vec<ShipAbility>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OwnShip {
    pub name: String,
    pub coordinates: Vec<BoardCell>,
    pub hits: Vec<BoardCell>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedAbility {
    pub ability: ShipAbility,
    pub info: AbilityInfo,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum AbilityInfo {
    #[serde(rename = "None")]
    Unused {},
    #[serde(rename = "SP")]
    Sonar(Vec<Vec<SonarCell>>),
    #[serde(rename = "SD")]
    ShieldUp {},
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SonarCell {
    pub cell: BoardCell,
    pub result: SonarResult,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum SonarResult {
    Ship,
    Water,
}

/// The state of the seat that is due.
pub fn write(battle: &BattleshipMatch) -> Vec<u8> {
    let (own, rival) = battle.facing();
    let (player_abilities, opponent_abilities) = match battle.phase() {
        BattleshipPhase::Abilities => return b"{}".to_vec(),
        BattleshipPhase::Placement => (Vec::new(), Vec::new()),
        BattleshipPhase::Combat => (
            listed(own, ShipAbility::Sonar, || own.scan.map(sonar_info)),
            listed(rival, ShipAbility::Shield, || {
                rival.shield.map(|_| AbilityInfo::ShieldUp {})
            }),
        ),
    };
    let ships = own.placements.iter().zip(FLEET).map(|(placement, ship)| {
        let coordinates = placement.coordinates();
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

    let rival_spent = ShipAbility::ALL
        .into_iter()
        .filter(|ability| rival.spent.contains(ability));

    let state = BattleshipState {
        player_ships: ships.collect(),
        player_grid: grid(own),
        opponent_grid: grid(rival),
        player_abilities,
        opponent_abilities,
        current_ship: own.next_ship().map(|ship| ship.name.into()),
        simulator: Some(BattleshipMemory {
            seat: battle.mover(),
            chosen: own.chosen.clone(),
            shield: own
                .shield
                .and_then(|it| Some((it.ship.iter().next()?, it.turns_left))),
            rival_shield_turns: rival.shield.map_or(0, |it| it.turns_left),
            shield_clues: own.shield_clues,
            rival_shield_clues: rival.shield_clues,
            rival_spent: rival_spent.collect(),
        }),
    };
    let mut text = Vec::with_capacity(2048);
    serde_json::to_writer(&mut text, &state).expect("a state has only string keys");
    text
}

fn grid(side: &FleetSide) -> MarkGrid {
    BoardCell::rows().map(|row| row.map(|cell| side.mark(cell)))
}

pub fn marked(grid: &MarkGrid, mark: ShotMark) -> BoardCells {
    BoardCells::ALL
        .iter()
        .filter(|cell| grid.as_flattened()[cell.index()] == mark)
        .collect()
}

/// Lists a side's unused abilities. The ability `lasting` stays listed after use, for as long as
/// `info` returns something.
fn listed(
    side: &FleetSide,
    lasting: ShipAbility,
    info: impl Fn() -> Option<AbilityInfo>,
) -> Vec<ListedAbility> {
    let entry = |&ability: &ShipAbility| {
        let info = if !side.spent.contains(&ability) {
            AbilityInfo::Unused {}
        } else if ability == lasting {
            info()?
        } else {
            return None;
        };
        Some(ListedAbility { ability, info })
    };
    side.chosen.iter().filter_map(entry).collect()
}

fn sonar_info(scan: SonarScan) -> AbilityInfo {
    let scan_cell = |cell| SonarCell {
        cell,
        result: if scan.ships.contains(cell) {
            SonarResult::Ship
        } else {
            SonarResult::Water
        },
    };
    let rows = scan.centre.area().into_iter().filter(|row| !row.is_empty());
    AbilityInfo::Sonar(
        rows.map(|row| row.iter().map(scan_cell).collect())
            .collect(),
    )
}

impl BattleshipState {
    /// The cells of the opponent's board that show `mark`.
    pub fn marked(&self, mark: ShotMark) -> BoardCells {
        marked(&self.opponent_grid, mark)
    }

    /// The cells where this seat's sonar found `depth`.
    pub fn sonar_found(&self, depth: SonarResult) -> BoardCells {
        let rows = self
            .player_abilities
            .iter()
            .flat_map(|listed| match &listed.info {
                AbilityInfo::Sonar(rows) => rows.as_slice(),
                _ => &[],
            });
        rows.flatten()
            .filter(|scanned| scanned.result == depth)
            .map(|scanned| scanned.cell)
            .collect()
    }

    pub fn can_use(&self, ability: ShipAbility) -> bool {
        self.player_abilities
            .iter()
            .any(|listed| listed.ability == ability && listed.info == AbilityInfo::Unused {})
    }

    pub fn opponent_is_shielded(&self) -> bool {
        self.opponent_abilities
            .iter()
            .any(|listed| listed.info == AbilityInfo::ShieldUp {})
    }

    pub fn own_fleet(&self) -> BoardCells {
        self.player_ships
            .iter()
            .flat_map(|ship| &ship.coordinates)
            .copied()
            .collect()
    }
}
