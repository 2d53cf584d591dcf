//! Parses a scenario's map, which must be symmetric between the two teams.

use std::ops::Range;

use toml::Spanned;

use super::source::{ScenarioSource, SpannedName};
use super::{EntityKind, KindId, MAX_OBJECTS};
use crate::error::{Error, Result};
use crate::games::tactics::grid::{GridCell, TerrainGrid};
use crate::text;

const RED_START: char = 'r';
const BLUE_START: char = 'b';
pub const BUILT_IN_SYMBOLS: [char; 5] = ['.', '#', 'z', RED_START, BLUE_START];

pub struct MapLayout {
    pub grid: TerrainGrid,
    pub starts: Vec<[GridCell; 2]>,
    pub objects: Vec<(KindId, GridCell)>,
}

#[derive(Clone, Copy)]
enum Symmetry {
    HalfTurn,
    LeftRight,
    TopBottom,
}

impl Symmetry {
    const ALL: [Self; 3] = [Self::HalfTurn, Self::LeftRight, Self::TopBottom];

    fn image(self, grid: &TerrainGrid, GridCell(row, col): GridCell) -> GridCell {
        let GridCell(bottom, right) = grid.bottom_right();
        match self {
            Self::HalfTurn => GridCell(bottom - row, right - col),
            Self::LeftRight => GridCell(row, right - col),
            Self::TopBottom => GridCell(bottom - row, col),
        }
    }
}

pub fn read(
    source: &ScenarioSource<'_>,
    map: &Spanned<Vec<SpannedName>>,
    kinds: &[EntityKind],
    units: usize,
) -> Result<MapLayout> {
    let rows = map.get_ref();
    let grid = rectangle(source, map, kinds)?;
    let symbol = |cell: GridCell| symbol_at(rows, cell);

    let red: Vec<GridCell> = grid
        .cells()
        .filter(|&cell| symbol(cell) == RED_START)
        .collect();
    if red.len() < units {
        let cause = format!(
            "the map has {} for {}",
            text::count(red.len(), "start cell"),
            text::count(units, "unit")
        );
        return Err(source.error_at(
            map.span(),
            cause,
            "give each team at least one per unit: `r` for red, `b` for blue",
        ));
    }

    let symmetry = find_symmetry(source, rows, &grid)?;

    let object = |cell| {
        let index = kinds
            .iter()
            .position(|kind| kind.symbol == Some(symbol(cell)))?;
        Some((KindId(index), cell))
    };
    let objects: Vec<(KindId, GridCell)> = grid.cells().filter_map(object).collect();
    if let Some(&(_, cell)) = objects.get(MAX_OBJECTS) {
        let cause = format!("the map has {} objects", objects.len());
        return Err(source.error_at(
            span(source, rows, cell),
            cause,
            format!("keep at most {MAX_OBJECTS}"),
        ));
    }

    let starts = red
        .into_iter()
        .map(|cell| [cell, symmetry.image(&grid, cell)])
        .collect();
    Ok(MapLayout {
        grid,
        starts,
        objects,
    })
}

fn symbol_at(rows: &[SpannedName], GridCell(row, col): GridCell) -> char {
    char::from(rows[row as usize].get_ref().as_bytes()[col as usize])
}

/// The symmetry that maps red's side onto blue's. It is an error if there is none.
fn find_symmetry(
    source: &ScenarioSource<'_>,
    rows: &[SpannedName],
    grid: &TerrainGrid,
) -> Result<Symmetry> {
    let symbol = |cell: GridCell| symbol_at(rows, cell);
    let with_teams_swapped = |cell: GridCell| match symbol(cell) {
        RED_START => BLUE_START,
        BLUE_START => RED_START,
        other => other,
    };
    let mismatches = |symmetry: Symmetry| -> Vec<GridCell> {
        grid.cells()
            .filter(|&cell| with_teams_swapped(cell) != symbol(symmetry.image(grid, cell)))
            .collect()
    };

    // Assume that the author meant the symmetry with the fewest mismatches.
    let symmetry = Symmetry::ALL
        .into_iter()
        .min_by_key(|&symmetry| mismatches(symmetry).len())
        .unwrap_or(Symmetry::HalfTurn);
    let Some(&cell) = mismatches(symmetry).first() else {
        return Ok(symmetry);
    };
    let image = symmetry.image(grid, cell);
    let cause = format!(
        "the map is not symmetric: {cell} is `{}`, but {image} is `{}`",
        symbol(cell),
        symbol(image)
    );
    let remedy = "a half turn or a mirror must give the same map, with `r` and `b` exchanged";
    Err(source.error_at(span(source, rows, cell), cause, remedy))
}

/// Parses the terrain, checking that every symbol is known and that all rows are equally long.
fn rectangle(
    source: &ScenarioSource<'_>,
    map: &Spanned<Vec<SpannedName>>,
    kinds: &[EntityKind],
) -> Result<TerrainGrid> {
    let rows = map.get_ref();
    let known: Vec<char> = BUILT_IN_SYMBOLS
        .into_iter()
        .chain(kinds.iter().filter_map(|kind| kind.symbol))
        .collect();
    for row in rows {
        let cells = row.get_ref();
        let width = rows[0].get_ref().len();
        if let Some((col, symbol)) = cells
            .char_indices()
            .find(|(_, symbol)| !known.contains(symbol))
        {
            let error = Error::unknown(
                "map symbol",
                &symbol.to_string(),
                known.iter().map(char::to_string),
            );
            return Err(source.place(
                error,
                span_in_row(source, row, col..col + symbol.len_utf8()),
            ));
        }
        if cells.len() != width {
            let cause = format!(
                "this row has {}, but the first has {width}",
                text::count(cells.len(), "cell")
            );
            return Err(source.error_at(row.span(), cause, "make the map a rectangle"));
        }
    }

    let row_texts: Vec<_> = rows.iter().map(Spanned::get_ref).collect();
    TerrainGrid::from_rows(&row_texts).ok_or_else(|| {
        let cause = if rows.is_empty() {
            "the map is empty"
        } else {
            "the map is too large"
        };
        let remedy = format!(
            "give it 1 to {0} rows of 1 to {0} cells",
            TerrainGrid::MAX_SIDE
        );
        source.error_at(map.span(), cause, remedy)
    })
}

/// The byte range of a map cell in the file.
pub fn span(
    source: &ScenarioSource<'_>,
    rows: &[SpannedName],
    GridCell(row, col): GridCell,
) -> Range<usize> {
    span_in_row(source, &rows[row as usize], col as usize..col as usize + 1)
}

/// The byte range in the file of part of a row. If the row has escape sequences, it is the range of
/// the whole row.
fn span_in_row(
    source: &ScenarioSource<'_>,
    row: &SpannedName,
    bytes: Range<usize>,
) -> Range<usize> {
    let start = row.span().start + 1;
    let verbatim = source
        .text
        .get(start..)
        .is_some_and(|rest| rest.starts_with(row.get_ref().as_str()));
    if verbatim {
        start + bytes.start..start + bytes.end
    } else {
        row.span()
    }
}
