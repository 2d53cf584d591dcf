//! The rules of Battleship: what each move does.

use serde::{Deserialize, Serialize};

use super::board::{BoardCell, BoardCells, Direction, FLEET, Ship, ShipPlacement};
use super::moves::{BattleshipMove, ShipAbility};
use super::{BattleshipOptions, BlockedCells};
use crate::chance::{Rng, Seed};
use crate::games::Illegal;

/// How many of the opponent's turns a shield lasts.
pub const SHIELD_TURNS: u8 = 2;
const HAILSTONES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BattleshipPhase {
    Abilities,
    Placement,
    Combat,
}

impl BattleshipPhase {
    pub const ALL: [Self; 3] = [Self::Abilities, Self::Placement, Self::Combat];
}

/// What a grid shows for a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShotMark {
    #[serde(rename = "N")]
    Untried,
    #[serde(rename = "H")]
    Hit,
    #[serde(rename = "M")]
    Miss,
    #[serde(rename = "B")]
    Blocked,
}

#[derive(Debug, Clone, Copy)]
pub struct ActiveShield {
    pub ship: BoardCells,
    pub turns_left: u8,
}

/// What both seats have learnt about the ship that a side shielded. The grids forget it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct ShieldClues {
    /// The hits from before the shield went up.
    pub earlier_hits: BoardCells,
    /// The shots that it blocked.
    pub blocked: BoardCells,
    /// The hits on other ships while it was up.
    pub passed: BoardCells,
}

impl ShieldClues {
    /// Whether this could be the ship.
    pub fn fits(self, ship: &ShipPlacement) -> bool {
        (self.blocked - ship.cells).is_empty()
            && (self.passed & ship.cells).is_empty()
            && !ship.is_sunk(self.earlier_hits)
    }
}

/// A sonar pulse, and the cells of its area that hold a ship.
#[derive(Debug, Clone, Copy)]
pub struct SonarScan {
    pub centre: BoardCell,
    pub ships: BoardCells,
}

/// One seat's fleet and abilities, and the shots that have been fired at it.
#[derive(Debug, Clone, Default)]
pub struct FleetSide {
    pub chosen: Vec<ShipAbility>,
    pub spent: Vec<ShipAbility>,
    pub placements: Vec<ShipPlacement>,
    pub hits: BoardCells,
    pub misses: BoardCells,
    pub blocked: BoardCells,
    pub shield: Option<ActiveShield>,
    /// Set once the shield has been used.
    pub shield_clues: Option<ShieldClues>,
    pub scan: Option<SonarScan>,
}

impl FleetSide {
    pub fn fleet(&self) -> BoardCells {
        self.placements
            .iter()
            .map(|placement| placement.cells)
            .collect()
    }

    pub fn next_ship(&self) -> Option<Ship> {
        FLEET.get(self.placements.len()).copied()
    }

    pub fn unused(&self) -> impl Iterator<Item = ShipAbility> {
        self.chosen
            .iter()
            .copied()
            .filter(|ability| !self.spent.contains(ability))
    }

    pub fn mark(&self, cell: BoardCell) -> ShotMark {
        let marks = [
            (self.hits, ShotMark::Hit),
            (self.misses, ShotMark::Miss),
            (self.blocked, ShotMark::Blocked),
        ];
        marks
            .into_iter()
            .find(|(cells, _)| cells.contains(cell))
            .map_or(ShotMark::Untried, |(_, mark)| mark)
    }

    /// The cells that may still be shot at: `N` and `B`.
    pub fn open(&self) -> BoardCells {
        !(self.hits | self.misses)
    }

    fn take_shot(&mut self, cell: BoardCell) -> ShotMark {
        if self.shield.is_some_and(|shield| shield.ship.contains(cell)) {
            self.blocked |= cell.into();
        } else if self.fleet().contains(cell) {
            self.hits |= cell.into();
            self.blocked = self.blocked - cell.into();
        } else {
            self.misses |= cell.into();
        }

        let mark = self.mark(cell);
        if self.shield.is_some()
            && let Some(clues) = &mut self.shield_clues
        {
            match mark {
                ShotMark::Blocked => clues.blocked |= cell.into(),
                ShotMark::Hit => clues.passed |= cell.into(),
                ShotMark::Miss | ShotMark::Untried => {}
            }
        }
        mark
    }
}

/// A match in progress.
#[derive(Debug, Clone)]
pub struct BattleshipMatch {
    pub sides: [FleetSide; 2],
    /// The last move, and what each of its shots did.
    pub last: Option<(BattleshipMove, Vec<(BoardCell, ShotMark)>)>,
    pub turns: usize,
    options: BattleshipOptions,
    pub hail: Rng,
}

impl BattleshipMatch {
    pub(super) fn new(options: BattleshipOptions, seed: Seed) -> Self {
        Self {
            sides: Default::default(),
            last: None,
            turns: 0,
            options,
            hail: seed.rng(),
        }
    }

    /// Seats alternate strictly, seat 0 first.
    pub fn mover(&self) -> usize {
        self.turns % 2
    }

    /// The side to move, and its rival.
    pub fn facing(&self) -> (&FleetSide, &FleetSide) {
        (&self.sides[self.mover()], &self.sides[1 - self.mover()])
    }

    fn facing_mut(&mut self) -> (&mut FleetSide, &mut FleetSide) {
        let mover = self.mover();
        let [first, second] = &mut self.sides;
        if mover == 0 {
            (first, second)
        } else {
            (second, first)
        }
    }

    pub fn phase(&self) -> BattleshipPhase {
        match self.facing().0 {
            own if own.chosen.is_empty() => BattleshipPhase::Abilities,
            own if own.next_ship().is_some() => BattleshipPhase::Placement,
            _ => BattleshipPhase::Combat,
        }
    }

    pub fn winner(&self) -> Option<usize> {
        let sunk = |side: &FleetSide| side.next_ship().is_none() && side.hits == side.fleet();
        self.sides.iter().position(sunk).map(|loser| 1 - loser)
    }

    /// A random legal move that spends no ability.
    pub fn random_move(&self, rng: &mut Rng) -> Option<BattleshipMove> {
        let (own, rival) = self.facing();
        match self.phase() {
            BattleshipPhase::Abilities => Some(random_selection(rng)),
            BattleshipPhase::Placement => random_placement(own.next_ship()?, own.fleet(), rng),
            BattleshipPhase::Combat => rival.open().random(rng).map(BattleshipMove::Shoot),
        }
    }

    pub fn apply(&mut self, chosen: BattleshipMove) -> Result<(), Illegal> {
        let targets = self.prepare(chosen)?;
        let clears = self.options.blocked_cells == BlockedCells::Clear;
        let (own, rival) = self.facing_mut();
        if let Some(ability) = chosen.ability() {
            own.spent.push(ability);
        }

        // The mover has already seen these blocked cells, so they may be cleared once the shield is
        // down.
        let shown = rival.blocked;
        let mut shots = Vec::new();
        for cell in targets {
            if rival.open().contains(cell) {
                shots.push((cell, rival.take_shot(cell)));
            }
        }

        if let Some(shield) = &mut rival.shield {
            shield.turns_left -= 1;
            if shield.turns_left == 0 {
                rival.shield = None;
            }
        }
        if clears && rival.shield.is_none() {
            let stopped_now = shots.iter().map(|&(cell, _)| cell).collect();
            rival.blocked = rival.blocked - (shown - stopped_now);
        }
        self.last = Some((chosen, shots));
        self.turns += 1;
        Ok(())
    }

    /// Validates a move and applies everything except its shots. Returns the cells to shoot at.
    fn prepare(&mut self, chosen: BattleshipMove) -> Result<Vec<BoardCell>, Illegal> {
        if let Some(ability) = chosen.ability() {
            require_unused(self.facing().0, ability)?;
        }
        let (own, rival) = self.facing_mut();
        match chosen {
            BattleshipMove::Select([first, second]) if first == second => {
                return Err(Illegal(format!(
                    "{first} is chosen twice: the two abilities must differ"
                )));
            }
            BattleshipMove::Select(abilities) => own.chosen = abilities.to_vec(),
            BattleshipMove::Place {
                ship,
                corner,
                direction,
            } => own
                .placements
                .push(checked_placement(own, ship, corner, direction)?),
            BattleshipMove::Shoot(cell) if !rival.open().contains(cell) => {
                let was = if rival.hits.contains(cell) {
                    "hit"
                } else {
                    "miss"
                };
                return Err(Illegal(format!(
                    "cell {cell} was already shot (a {was}): aim at a cell that is N in \
                     opponent_grid"
                )));
            }
            BattleshipMove::Shoot(cell) => return Ok(vec![cell]),
            BattleshipMove::RapidFire([first, second]) if first == second => {
                return Ok(vec![first]);
            }
            BattleshipMove::RapidFire(cells) => return Ok(cells.to_vec()),
            BattleshipMove::Sonar(centre) => {
                own.scan = Some(SonarScan {
                    centre,
                    ships: rival.fleet() & BoardCells::from_iter(centre.area()),
                });
            }
            BattleshipMove::Shield(cell) => {
                own.shield = Some(ActiveShield {
                    ship: ship_to_shield(own, cell)?,
                    turns_left: SHIELD_TURNS,
                });
                own.shield_clues = Some(ShieldClues {
                    earlier_hits: own.hits,
                    ..ShieldClues::default()
                });
            }
            BattleshipMove::Hailstorm => {
                let mut open: Vec<BoardCell> = rival.open().iter().collect();
                self.hail.shuffle(&mut open);
                open.truncate(HAILSTONES);
                return Ok(open);
            }
        }
        Ok(Vec::new())
    }

    /// A copy that looks the same to the seat that is due, but in which everything hidden from that
    /// seat is drawn again at random.
    pub(super) fn with_other_secrets(&self, rng: &mut Rng) -> Self {
        let mut other = self.clone();
        other.hail = rng.clone();
        let in_combat = self.phase() == BattleshipPhase::Combat;
        let rival = other.facing_mut().1;
        let placed = rival.placements.len();
        rival.placements.clear();
        for ship in &FLEET[..placed] {
            if let Some(placement) = ship.random_placement(rival.fleet(), rng) {
                rival.placements.push(placement);
            }
        }

        let cell = rival.fleet().random(rng).unwrap_or(BoardCell::CORNER);
        rival.shield = rival.shield.map(|shield| ActiveShield {
            ship: cell.into(),
            ..shield
        });
        rival.scan = rival.scan.map(|_| SonarScan {
            centre: cell,
            ships: BoardCells::NONE,
        });
        if !in_combat {
            rival
                .chosen
                .fill_with(|| ShipAbility::ALL[rng.below(ShipAbility::ALL.len())]);
        }

        if let Some((last_move, _)) = &mut other.last {
            match last_move {
                BattleshipMove::Sonar(secret)
                | BattleshipMove::Shield(secret)
                | BattleshipMove::Place { corner: secret, .. } => *secret = cell,
                BattleshipMove::Select(_) => *last_move = random_selection(rng),
                _ => {}
            }
        }
        other
    }
}

pub fn random_selection(rng: &mut Rng) -> BattleshipMove {
    let mut abilities = ShipAbility::ALL;
    rng.shuffle(&mut abilities);
    BattleshipMove::Select([abilities[0], abilities[1]])
}

pub fn random_placement(ship: Ship, taken: BoardCells, rng: &mut Rng) -> Option<BattleshipMove> {
    let placement = ship.random_placement(taken, rng)?;
    Some(BattleshipMove::place(ship, placement))
}

fn require_unused(own: &FleetSide, ability: ShipAbility) -> Result<(), Illegal> {
    if own.spent.contains(&ability) {
        return Err(Illegal(format!(
            "{ability} was already used: each ability works once, while its info \
             is {{\"None\": {{}}}}"
        )));
    }
    if !own.chosen.contains(&ability) {
        return Err(Illegal(format!(
            "{ability} is not one of the two abilities that were chosen: see player_abilities"
        )));
    }
    Ok(())
}

fn checked_placement(
    own: &FleetSide,
    named: Option<Ship>,
    corner: BoardCell,
    direction: Direction,
) -> Result<ShipPlacement, Illegal> {
    let ship = own
        .next_ship()
        .ok_or_else(|| Illegal("every ship is placed".into()))?;
    if let Some(named) = named.filter(|named| *named != ship) {
        return Err(Illegal(format!(
            "the ship to place is {}, not {}: see current_ship",
            ship.name, named.name
        )));
    }
    let (rows, cols) = ship.extent(direction);
    let placement = ship.placement(corner, direction).ok_or_else(|| {
        let name = ship.name;
        Illegal(format!(
            "{name} at {corner} going {direction:?} runs off the board: it is {rows} down by \
             {cols} across, and rows and columns are 0 to 7"
        ))
    })?;

    for (other, other_ship) in own.placements.iter().zip(FLEET) {
        if let Some(cell) = (other.cells & placement.cells).iter().next() {
            return Err(Illegal(format!(
                "{} at {corner} overlaps {} at {cell}: ships may touch, but not share a cell",
                ship.name, other_ship.name
            )));
        }
    }
    Ok(placement)
}

fn ship_to_shield(own: &FleetSide, cell: BoardCell) -> Result<BoardCells, Illegal> {
    match own
        .placements
        .iter()
        .find(|placement| placement.cells.contains(cell))
    {
        None => Err(Illegal(format!(
            "there is no ship to shield at {cell}: name one of the coordinates in player_ships"
        ))),
        Some(placement) if placement.is_sunk(own.hits) => Err(Illegal(format!(
            "the ship at {cell} has sunk: shield one that has fewer hits than coordinates"
        ))),
        Some(placement) => Ok(placement.cells),
    }
}
