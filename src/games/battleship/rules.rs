//! The rule book: what each move does.

use serde::{Deserialize, Serialize};

use super::board::{Berth, Cell, Cells, Direction, FLEET, Ship};
use super::moves::{Ability, Move};
use super::{BlockedCells, RuleOptions};
use crate::chance::{Rng, Seed};
use crate::games::Illegal;

/// How many of the opponent's turns a shield lasts.
pub const SHIELD_TURNS: u8 = 2;
const HAILSTONES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Abilities,
    Placement,
    Combat,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Abilities, Self::Placement, Self::Combat];
}

/// What a grid shows for a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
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
pub struct Shield {
    pub ship: Cells,
    pub turns_left: u8,
}

/// A sonar pulse, and the cells of its area that hold a ship.
#[derive(Debug, Clone, Copy)]
pub struct Echo {
    pub centre: Cell,
    pub ships: Cells,
}

/// One seat's fleet and abilities, and the shots that have come its way.
#[derive(Debug, Clone, Default)]
pub struct Side {
    pub chosen: Vec<Ability>,
    pub spent: Vec<Ability>,
    pub berths: Vec<Berth>,
    pub hits: Cells,
    pub misses: Cells,
    pub blocked: Cells,
    pub shield: Option<Shield>,
    pub echo: Option<Echo>,
}

impl Side {
    pub fn fleet(&self) -> Cells {
        self.berths.iter().map(|berth| berth.cells).collect()
    }

    pub fn next_ship(&self) -> Option<Ship> {
        FLEET.get(self.berths.len()).copied()
    }

    pub fn unused(&self) -> impl Iterator<Item = Ability> {
        self.chosen
            .iter()
            .copied()
            .filter(|ability| !self.spent.contains(ability))
    }

    pub fn mark(&self, cell: Cell) -> Mark {
        let marks = [
            (self.hits, Mark::Hit),
            (self.misses, Mark::Miss),
            (self.blocked, Mark::Blocked),
        ];
        marks
            .into_iter()
            .find(|(cells, _)| cells.contains(cell))
            .map_or(Mark::Untried, |(_, mark)| mark)
    }

    /// The cells that may still be shot at: `N` and `B`.
    pub fn open(&self) -> Cells {
        !(self.hits | self.misses)
    }

    fn take_shot(&mut self, cell: Cell) -> Mark {
        if self.shield.is_some_and(|shield| shield.ship.contains(cell)) {
            self.blocked |= cell.into();
        } else if self.fleet().contains(cell) {
            self.hits |= cell.into();
            self.blocked = self.blocked - cell.into();
        } else {
            self.misses |= cell.into();
        }
        self.mark(cell)
    }
}

/// A match in progress.
#[derive(Debug, Clone)]
pub struct Battle {
    pub sides: [Side; 2],
    /// The last move, and what each of its shots did.
    pub last: Option<(Move, Vec<(Cell, Mark)>)>,
    pub turns: usize,
    options: RuleOptions,
    pub hail: Rng,
}

impl Battle {
    pub(super) fn new(options: RuleOptions, seed: Seed) -> Self {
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
    pub fn facing(&self) -> (&Side, &Side) {
        (&self.sides[self.mover()], &self.sides[1 - self.mover()])
    }

    fn facing_mut(&mut self) -> (&mut Side, &mut Side) {
        let mover = self.mover();
        let [first, second] = &mut self.sides;
        if mover == 0 {
            (first, second)
        } else {
            (second, first)
        }
    }

    pub fn stage(&self) -> Stage {
        match self.facing().0 {
            own if own.chosen.is_empty() => Stage::Abilities,
            own if own.next_ship().is_some() => Stage::Placement,
            _ => Stage::Combat,
        }
    }

    pub fn winner(&self) -> Option<usize> {
        let sunk = |side: &Side| side.next_ship().is_none() && side.hits == side.fleet();
        self.sides.iter().position(sunk).map(|loser| 1 - loser)
    }

    /// A random legal move that spends no ability.
    pub fn random_move(&self, rng: &mut Rng) -> Option<Move> {
        let (own, rival) = self.facing();
        match self.stage() {
            Stage::Abilities => Some(random_selection(rng)),
            Stage::Placement => random_placement(own.next_ship()?, own.fleet(), rng),
            Stage::Combat => rival.open().random(rng).map(Move::Shoot),
        }
    }

    pub fn apply(&mut self, chosen: Move) -> Result<(), Illegal> {
        let targets = self.prepare(chosen)?;
        let clears = self.options.blocked_cells == BlockedCells::Clear;
        let (own, rival) = self.facing_mut();
        own.spent.extend(chosen.ability());
        // The mover's state showed these, so they may go once the shield has.
        let shown = rival.blocked;
        let mut shots = Vec::new();
        for cell in targets {
            if rival.open().contains(cell) {
                shots.push((cell, rival.take_shot(cell)));
            }
        }
        rival.shield = rival
            .shield
            .map(|shield| Shield {
                turns_left: shield.turns_left - 1,
                ..shield
            })
            .filter(|shield| shield.turns_left > 0);
        if clears && rival.shield.is_none() {
            let stopped_now = shots.iter().map(|&(cell, _)| cell).collect();
            rival.blocked = rival.blocked - (shown - stopped_now);
        }
        self.last = Some((chosen, shots));
        self.turns += 1;
        Ok(())
    }

    /// Checks a move, does all of it but the shooting, and returns the cells to shoot at.
    fn prepare(&mut self, chosen: Move) -> Result<Vec<Cell>, Illegal> {
        if let Some(ability) = chosen.ability() {
            require_unused(self.facing().0, ability)?;
        }
        let (own, rival) = self.facing_mut();
        match chosen {
            Move::Select([first, second]) if first == second => {
                return Err(Illegal(format!(
                    "{first} is chosen twice: the two abilities must differ"
                )));
            }
            Move::Select(abilities) => own.chosen = abilities.to_vec(),
            Move::Place {
                ship,
                corner,
                direction,
            } => own.berths.push(berth_for(own, ship, corner, direction)?),
            Move::Shoot(cell) if !rival.open().contains(cell) => {
                let was = if rival.hits.contains(cell) {
                    "hit"
                } else {
                    "miss"
                };
                return Err(Illegal(format!(
                    "cell {cell} was already shot (a {was}): aim at a cell that is N in opponent_grid"
                )));
            }
            Move::Shoot(cell) => return Ok(vec![cell]),
            Move::RapidFire([first, second]) if first == second => return Ok(vec![first]),
            Move::RapidFire(cells) => return Ok(cells.to_vec()),
            Move::Sonar(centre) => {
                own.echo = Some(Echo {
                    centre,
                    ships: rival.fleet() & Cells::from_iter(centre.area()),
                });
            }
            Move::Shield(cell) => {
                own.shield = Some(Shield {
                    ship: ship_to_shield(own, cell)?,
                    turns_left: SHIELD_TURNS,
                })
            }
            Move::Hailstorm => {
                let mut open: Vec<Cell> = rival.open().iter().collect();
                self.hail.shuffle(&mut open);
                open.truncate(HAILSTONES);
                return Ok(open);
            }
        }
        Ok(Vec::new())
    }

    /// The same match to the seat that is due, with all that it cannot know drawn anew.
    pub(super) fn with_other_secrets(&self, rng: &mut Rng) -> Self {
        let mut other = self.clone();
        other.hail = rng.clone();
        let in_combat = self.stage() == Stage::Combat;
        let rival = other.facing_mut().1;
        for ship in &FLEET[..std::mem::take(&mut rival.berths).len()] {
            rival.berths.extend(ship.random_berth(rival.fleet(), rng));
        }
        let cell = rival.fleet().random(rng).unwrap_or(Cell::CORNER);
        rival.shield = rival.shield.map(|shield| Shield {
            ship: cell.into(),
            ..shield
        });
        rival.echo = rival.echo.map(|_| Echo {
            centre: cell,
            ships: Cells::NONE,
        });
        if !in_combat {
            rival
                .chosen
                .fill_with(|| Ability::ALL[rng.below(Ability::ALL.len())]);
        }
        match &mut other.last {
            Some((
                Move::Sonar(secret) | Move::Shield(secret) | Move::Place { corner: secret, .. },
                _,
            )) => *secret = cell,
            Some((secret @ Move::Select(_), _)) => *secret = random_selection(rng),
            _ => {}
        }
        other
    }
}

pub fn random_selection(rng: &mut Rng) -> Move {
    let mut abilities = Ability::ALL;
    rng.shuffle(&mut abilities);
    Move::Select([abilities[0], abilities[1]])
}

pub fn random_placement(ship: Ship, taken: Cells, rng: &mut Rng) -> Option<Move> {
    let Berth {
        corner, direction, ..
    } = ship.random_berth(taken, rng)?;
    Some(Move::Place {
        ship: Some(ship),
        corner,
        direction,
    })
}

fn require_unused(own: &Side, ability: Ability) -> Result<(), Illegal> {
    if own.spent.contains(&ability) {
        return Err(Illegal(format!(
            "{ability} was already used: each ability works once, while its info is {{\"None\": {{}}}}"
        )));
    }
    if !own.chosen.contains(&ability) {
        return Err(Illegal(format!(
            "{ability} is not one of the two abilities that were chosen: see player_abilities"
        )));
    }
    Ok(())
}

fn berth_for(
    own: &Side,
    named: Option<Ship>,
    corner: Cell,
    direction: Direction,
) -> Result<Berth, Illegal> {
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
    let berth = ship.berth(corner, direction).ok_or_else(|| {
        let name = ship.name;
        Illegal(format!("{name} at {corner} going {direction:?} runs off the board: it is {rows} down by {cols} across, and rows and columns are 0 to 7"))
    })?;
    let clash = own
        .berths
        .iter()
        .zip(FLEET)
        .find_map(|(other, kind)| Some(((other.cells & berth.cells).iter().next()?, kind)));
    match clash {
        Some((cell, other)) => Err(Illegal(format!(
            "{} at {corner} overlaps {} at {cell}: ships may touch, but not share a cell",
            ship.name, other.name
        ))),
        None => Ok(berth),
    }
}

fn ship_to_shield(own: &Side, cell: Cell) -> Result<Cells, Illegal> {
    match own.berths.iter().find(|berth| berth.cells.contains(cell)) {
        None => Err(Illegal(format!(
            "there is no ship to shield at {cell}: name one of the coordinates in player_ships"
        ))),
        Some(berth) if (berth.cells - own.hits).is_empty() => Err(Illegal(format!(
            "the ship at {cell} has sunk: shield one that has fewer hits than coordinates"
        ))),
        Some(berth) => Ok(berth.cells),
    }
}
