//! The map's grid: cells, offsets between cells, and terrain.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A position as `[row, col]`, from the top left. It may be off the map, if an action is aimed
/// there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GridCell(pub i16, pub i16);

/// The difference between two cells, as `[down, right]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offset(pub i16, pub i16);

impl GridCell {
    pub fn shifted(self, by: Offset) -> Self {
        Self(self.0.saturating_add(by.0), self.1.saturating_add(by.1))
    }

    /// The Manhattan distance, ignoring obstacles.
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.0.abs_diff(other.0)) + u32::from(self.1.abs_diff(other.1))
    }
}

impl fmt::Display for GridCell {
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
        GridCell(0, 0).distance(GridCell(self.0, self.1))
    }

    /// Every offset whose length is from `least` to `most`, row by row. Fallback moves depend on
    /// this order.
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
    fn from_symbol(symbol: char) -> Self {
        [Self::Wall, Self::Zone]
            .into_iter()
            .find(|terrain| terrain.symbol() == symbol)
            .unwrap_or(Self::Floor)
    }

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
pub struct TerrainGrid {
    height: i16,
    width: i16,
    terrain: Vec<Terrain>,
}

impl TerrainGrid {
    pub const MAX_SIDE: usize = 32;

    /// Parses rows of equal length. Any symbol other than a wall or the zone is floor.
    pub fn from_rows<S: AsRef<str>>(rows: &[S]) -> Option<Self> {
        let width = rows.first()?.as_ref().len();
        let is_rectangle = rows.iter().all(|row| row.as_ref().len() == width);
        if !is_rectangle || rows.len().max(width) > Self::MAX_SIDE {
            return None;
        }

        let symbols = rows.iter().flat_map(|row| row.as_ref().bytes());
        Some(Self {
            height: rows.len() as i16,
            width: width as i16,
            terrain: symbols.map(char::from).map(Terrain::from_symbol).collect(),
        })
    }

    pub fn rows(&self) -> Vec<String> {
        self.terrain
            .chunks(self.width as usize)
            .map(|row| row.iter().map(|terrain| terrain.symbol()).collect())
            .collect()
    }

    pub fn bottom_right(&self) -> GridCell {
        GridCell(self.height - 1, self.width - 1)
    }

    /// Every cell, in the order of [`TerrainGrid::index`].
    pub fn cells(&self) -> impl Iterator<Item = GridCell> + Clone + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |col| GridCell(row, col)))
    }

    /// The index of a cell in a table with one entry per cell. The cell must be on the map.
    pub fn index(&self, cell: GridCell) -> usize {
        (cell.0 * self.width + cell.1) as usize
    }

    /// The terrain of a cell, or `None` off the map.
    pub fn at(&self, cell: GridCell) -> Option<Terrain> {
        let inside = (0..self.height).contains(&cell.0) && (0..self.width).contains(&cell.1);
        inside.then(|| self.terrain[self.index(cell)])
    }

    pub fn is_open(&self, cell: GridCell) -> bool {
        self.at(cell)
            .is_some_and(|terrain| terrain != Terrain::Wall)
    }

    pub fn is_zone(&self, cell: GridCell) -> bool {
        self.at(cell) == Some(Terrain::Zone)
    }
}
