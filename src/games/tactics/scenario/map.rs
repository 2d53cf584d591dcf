//! Reading a scenario's map, which must be the same for both teams.

use std::ops::Range;

use toml::Spanned;

use super::source::{Name, Source};
use super::{Kind, KindId, MAX_OBJECTS};
use crate::error::{Error, Result};
use crate::games::tactics::grid::{Cell, Grid};
use crate::text;

const RED_START: char = 'r';
const BLUE_START: char = 'b';
pub const BUILT_IN_SYMBOLS: [char; 5] = ['.', '#', 'z', RED_START, BLUE_START];

pub struct Layout {
    pub grid: Grid,
    pub starts: Vec<[Cell; 2]>,
    pub objects: Vec<(KindId, Cell)>,
}

#[derive(Clone, Copy)]
enum Symmetry {
    HalfTurn,
    LeftRight,
    TopBottom,
}

impl Symmetry {
    const ALL: [Self; 3] = [Self::HalfTurn, Self::LeftRight, Self::TopBottom];

    fn image(self, grid: &Grid, Cell(row, col): Cell) -> Cell {
        let Cell(bottom, right) = grid.bottom_right();
        match self {
            Self::HalfTurn => Cell(bottom - row, right - col),
            Self::LeftRight => Cell(row, right - col),
            Self::TopBottom => Cell(bottom - row, col),
        }
    }
}

pub fn read(
    source: &Source<'_>,
    map: &Spanned<Vec<Name>>,
    kinds: &[Kind],
    units: usize,
) -> Result<Layout> {
    let rows = map.get_ref();
    let grid = rectangle(source, map, kinds)?;
    let symbol =
        |cell: Cell| char::from(rows[cell.0 as usize].get_ref().as_bytes()[cell.1 as usize]);

    let red: Vec<Cell> = grid
        .cells()
        .filter(|&cell| symbol(cell) == RED_START)
        .collect();
    if red.len() < units {
        let cause = format!(
            "the map has {} for {}",
            text::count(red.len(), "start cell"),
            text::count(units, "unit")
        );
        return Err(source.mistake(
            map.span(),
            cause,
            "give each team at least one a unit: `r` for red, `b` for blue",
        ));
    }

    let for_blue = |cell: Cell| match symbol(cell) {
        RED_START => BLUE_START,
        BLUE_START => RED_START,
        other => other,
    };
    let flaws = |symmetry: Symmetry| -> Vec<Cell> {
        grid.cells()
            .filter(|&cell| for_blue(cell) != symbol(symmetry.image(&grid, cell)))
            .collect()
    };
    // The symmetry with the fewest flaws is the one that the author meant.
    let symmetry = Symmetry::ALL
        .into_iter()
        .min_by_key(|&it| flaws(it).len())
        .unwrap_or(Symmetry::HalfTurn);
    if let Some(&cell) = flaws(symmetry).first() {
        let image = symmetry.image(&grid, cell);
        let cause = format!(
            "the map is not symmetric: {cell} is `{}`, but {image} is `{}`",
            symbol(cell),
            symbol(image)
        );
        let remedy = "a half turn or a mirror must give the same map, with `r` and `b` exchanged";
        return Err(source.mistake(span(source, rows, cell), cause, remedy));
    }

    let object = |cell| {
        Some((
            KindId(
                kinds
                    .iter()
                    .position(|kind| kind.symbol == Some(symbol(cell)))?,
            ),
            cell,
        ))
    };
    let objects: Vec<(KindId, Cell)> = grid.cells().filter_map(object).collect();
    if let Some(&(_, cell)) = objects.get(MAX_OBJECTS) {
        let cause = format!("the map has {} objects", objects.len());
        return Err(source.mistake(
            span(source, rows, cell),
            cause,
            format!("keep at most {MAX_OBJECTS}"),
        ));
    }
    let starts = red
        .into_iter()
        .map(|cell| [cell, symmetry.image(&grid, cell)])
        .collect();
    Ok(Layout {
        grid,
        starts,
        objects,
    })
}

/// The terrain, once every symbol is known and every row is as long as the first.
fn rectangle(source: &Source<'_>, map: &Spanned<Vec<Name>>, kinds: &[Kind]) -> Result<Grid> {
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
            return Err(source.mistake(row.span(), cause, "make the map a rectangle"));
        }
    }
    Grid::from_rows(&rows.iter().map(Spanned::get_ref).collect::<Vec<_>>()).ok_or_else(|| {
        let remedy = format!("give it 1 to {0} rows of 1 to {0} cells", Grid::MAX_SIDE);
        source.mistake(
            map.span(),
            if rows.is_empty() {
                "the map is empty"
            } else {
                "the map is too large"
            },
            remedy,
        )
    })
}

/// Where a cell of the map stands in the file.
pub fn span(source: &Source<'_>, rows: &[Name], Cell(row, col): Cell) -> Range<usize> {
    span_in_row(source, &rows[row as usize], col as usize..col as usize + 1)
}

/// Where some bytes of a row stand in the file; the whole row, if escapes have shifted them.
fn span_in_row(source: &Source<'_>, row: &Name, bytes: Range<usize>) -> Range<usize> {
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
