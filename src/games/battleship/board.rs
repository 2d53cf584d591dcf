//! The geometry of the board: cells, sets of cells, and the ships that cover them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Sub};

use serde::{Deserialize, Serialize};

use crate::chance::Rng;

pub const SIZE: u8 = 8;

/// A square of the board. In JSON it is `[row, col]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "[u8; 2]", try_from = "[u8; 2]")]
pub struct BoardCell(u8);

impl BoardCell {
    pub const CORNER: Self = Self(0);
    pub const COUNT: usize = (SIZE * SIZE) as usize;

    pub fn new(row: i64, col: i64) -> Option<Self> {
        let on_board = 0..i64::from(SIZE);
        (on_board.contains(&row) && on_board.contains(&col))
            .then(|| Self(row as u8 * SIZE + col as u8))
    }

    pub fn row(self) -> u8 {
        self.0 / SIZE
    }

    pub fn col(self) -> u8 {
        self.0 % SIZE
    }

    /// Its position from 0 to 63, row by row.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The cell `rows` down and `cols` to the right, if that is on the board.
    pub fn offset(self, rows: i64, cols: i64) -> Option<Self> {
        Self::new(i64::from(self.row()) + rows, i64::from(self.col()) + cols)
    }

    /// The cells of each row of the board.
    pub fn rows() -> [[Self; SIZE as usize]; SIZE as usize] {
        std::array::from_fn(|row| std::array::from_fn(|col| Self(row as u8 * SIZE + col as u8)))
    }

    /// The three rows of the 3x3 area around it, without the cells that are off the board.
    pub fn area(self) -> [BoardCells; 3] {
        [-1, 0, 1].map(|rows| {
            (-1..=1)
                .filter_map(|cols| self.offset(rows, cols))
                .collect()
        })
    }
}

impl From<BoardCell> for [u8; 2] {
    fn from(cell: BoardCell) -> Self {
        [cell.row(), cell.col()]
    }
}

impl TryFrom<[u8; 2]> for BoardCell {
    type Error = &'static str;

    fn try_from([row, col]: [u8; 2]) -> Result<Self, Self::Error> {
        Self::new(row.into(), col.into()).ok_or("a cell is off the board")
    }
}

impl fmt::Display for BoardCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.row(), self.col())
    }
}

/// A set of cells, with one bit for each. In JSON it is a list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<BoardCell>", from = "Vec<BoardCell>")]
pub struct BoardCells(u64);

impl BoardCells {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    pub fn contains(self, cell: BoardCell) -> bool {
        self.0 >> cell.0 & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The cells, row by row.
    pub fn iter(self) -> impl Iterator<Item = BoardCell> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            if left == 0 {
                return None;
            }
            let cell = BoardCell(left.trailing_zeros() as u8);
            left &= left - 1;
            Some(cell)
        })
    }

    /// The other cells that share a side with one of these.
    pub fn neighbours(self) -> Self {
        const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
        let left = (self.0 & !LEFT_EDGE) >> 1;
        let right = (self.0 << 1) & !LEFT_EDGE;
        let above = self.0 >> SIZE;
        let below = self.0 << SIZE;
        Self(left | right | above | below) - self
    }

    pub fn random(self, rng: &mut Rng) -> Option<BoardCell> {
        self.iter().nth(rng.below(self.len()))
    }
}

impl From<BoardCell> for BoardCells {
    fn from(cell: BoardCell) -> Self {
        Self(1 << cell.0)
    }
}

impl From<Vec<BoardCell>> for BoardCells {
    fn from(cells: Vec<BoardCell>) -> Self {
        Self::from_iter(cells)
    }
}

impl From<BoardCells> for Vec<BoardCell> {
    fn from(cells: BoardCells) -> Self {
        cells.iter().collect()
    }
}

impl<C: Into<BoardCells>> FromIterator<C> for BoardCells {
    fn from_iter<I: IntoIterator<Item = C>>(parts: I) -> Self {
        parts
            .into_iter()
            .fold(Self::NONE, |all, part| all | part.into())
    }
}

impl BitOr for BoardCells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for BoardCells {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for BoardCells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for BoardCells {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Sub for BoardCells {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// `H` lays a ship out as its name says, rows by columns; `V` transposes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    H,
    V,
}

/// A kind of ship.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ship {
    pub name: &'static str,
    rows: u8,
    cols: u8,
}

/// The ships, in the order in which they are placed.
pub const FLEET: [Ship; 4] = [
    Ship {
        name: "ship_1x4",
        rows: 1,
        cols: 4,
    },
    Ship {
        name: "ship_1x3",
        rows: 1,
        cols: 3,
    },
    Ship {
        name: "ship_2x3",
        rows: 2,
        cols: 3,
    },
    Ship {
        name: "ship_1x2",
        rows: 1,
        cols: 2,
    },
];

/// A ship's position on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ShipPlacement {
    pub corner: BoardCell,
    pub direction: Direction,
    pub cells: BoardCells,
}

impl Ship {
    /// How many cells it covers.
    pub fn size(self) -> usize {
        (self.rows * self.cols).into()
    }

    /// Its rows and columns when laid out in `direction`.
    pub fn extent(self, direction: Direction) -> (u8, u8) {
        match direction {
            Direction::H => (self.rows, self.cols),
            Direction::V => (self.cols, self.rows),
        }
    }

    /// Its placement with this top-left corner, or `None` if it would extend past the edge.
    pub fn placement(self, corner: BoardCell, direction: Direction) -> Option<ShipPlacement> {
        let (rows, cols) = self.extent(direction);
        // The opposite corner must be on the board too.
        corner.offset(i64::from(rows) - 1, i64::from(cols) - 1)?;
        let one_row: u64 = (1 << cols) - 1;
        let cells = (0..rows)
            .map(|row| BoardCells(one_row << (corner.0 + row * SIZE)))
            .collect();
        Some(ShipPlacement {
            corner,
            direction,
            cells,
        })
    }

    /// Every placement that does not overlap `taken`.
    pub fn placements(self, taken: BoardCells) -> impl Iterator<Item = ShipPlacement> {
        let all = BoardCells::ALL.iter().flat_map(move |corner| {
            [Direction::H, Direction::V].map(|direction| self.placement(corner, direction))
        });
        all.flatten()
            .filter(move |placement| (placement.cells & taken).is_empty())
    }

    pub fn random_placement(self, taken: BoardCells, rng: &mut Rng) -> Option<ShipPlacement> {
        rng.pick(&self.placements(taken).collect::<Vec<_>>())
            .copied()
    }
}

impl ShipPlacement {
    /// Whether every cell of the ship is in `hits`.
    pub fn is_sunk(self, hits: BoardCells) -> bool {
        (self.cells - hits).is_empty()
    }

    /// Its cells from the corner, running along the ship's length.
    pub fn coordinates(self) -> Vec<BoardCell> {
        let mut cells: Vec<BoardCell> = self.cells.iter().collect();
        if self.direction == Direction::V {
            cells.sort_by_key(|cell| cell.col());
        }
        cells
    }
}
