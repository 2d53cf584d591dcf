//! The ground: cells, the offsets between them, and what each cell is made of.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place as `[row, col]`, from the top left. It may lie off the map, as a careless aim does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell(pub i16, pub i16);

/// A way from one cell to another, as `[down, right]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offset(pub i16, pub i16);

impl Cell {
    pub fn shifted(self, by: Offset) -> Self {
        Self(self.0.saturating_add(by.0), self.1.saturating_add(by.1))
    }

    /// Rows plus columns, whatever lies between.
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.0.abs_diff(other.0)) + u32::from(self.1.abs_diff(other.1))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.0, self.1)
    }
}

impl Offset {
    pub const HERE: Self = Self(0, 0);
    pub const UP: Self = Self(-1, 0);
    pub const DOWN: Self = Self(1, 0);
    pub const LEFT: Self = Self(0, -1);
    pub const RIGHT: Self = Self(0, 1);

    pub fn length(self) -> u32 {
        Cell(0, 0).distance(Cell(self.0, self.1))
    }

    /// Every offset whose length is from `least` to `most`, row by row. Fallback moves depend on this order.
    pub fn ring(least: u8, most: u8) -> impl Iterator<Item = Self> + Clone {
        let most = i16::from(most);
        let row = move |down: i16| {
            (down.abs() - most..=most - down.abs()).map(move |right| Self(down, right))
        };
        (-most..=most)
            .flat_map(row)
            .filter(move |offset| offset.length() >= least.into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Terrain {
    Floor,
    Wall,
    Zone,
}

impl Terrain {
    pub fn symbol(self) -> char {
        match self {
            Self::Floor => '.',
            Self::Wall => '#',
            Self::Zone => 'z',
        }
    }
}

/// A rectangle of terrain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    height: i16,
    width: i16,
    terrain: Vec<Terrain>,
}

impl Grid {
    pub const MAX_SIDE: usize = 32;

    /// Reads rows of equal length. Any symbol but a wall's or the zone's stands on floor.
    pub fn from_rows<S: AsRef<str>>(rows: &[S]) -> Option<Self> {
        let width = rows.first()?.as_ref().len();
        let fits = rows.len().max(width) <= Self::MAX_SIDE
            && rows.iter().all(|row| row.as_ref().len() == width);
        let read = |symbol: u8| {
            [Terrain::Wall, Terrain::Zone]
                .into_iter()
                .find(|it| it.symbol() == char::from(symbol))
                .unwrap_or(Terrain::Floor)
        };
        let terrain = rows.iter().flat_map(|row| row.as_ref().bytes()).map(read);
        fits.then(|| Self {
            height: rows.len() as i16,
            width: width as i16,
            terrain: terrain.collect(),
        })
    }

    pub fn rows(&self) -> Vec<String> {
        self.terrain
            .chunks(self.width as usize)
            .map(|row| row.iter().map(|it| it.symbol()).collect())
            .collect()
    }

    pub fn bottom_right(&self) -> Cell {
        Cell(self.height - 1, self.width - 1)
    }

    /// Every cell, in the order of [`Grid::index`].
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |col| Cell(row, col)))
    }

    /// The place of a cell of the map in a table with an entry for each.
    pub fn index(&self, cell: Cell) -> usize {
        (cell.0 * self.width + cell.1) as usize
    }

    /// The terrain of a cell, or `None` off the map.
    pub fn at(&self, cell: Cell) -> Option<Terrain> {
        let inside = (0..self.height).contains(&cell.0) && (0..self.width).contains(&cell.1);
        inside.then(|| self.terrain[self.index(cell)])
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.at(cell)
            .is_some_and(|terrain| terrain != Terrain::Wall)
    }

    pub fn is_zone(&self, cell: Cell) -> bool {
        self.at(cell) == Some(Terrain::Zone)
    }
}
