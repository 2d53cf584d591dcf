//! Reads and writes a CSV file in any dialect that spreadsheets save. Every cell is text.

use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::input;
use crate::units::Size;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const FILE_LIMIT: Size = Size::mib(64);
/// The delimiters to try. If several fit equally well, the last is chosen.
const DELIMITERS: &str = "|\t;,";
/// The headings are looked for in this many rows.
const MAX_TITLE_ROWS: usize = 30;

/// Tells whether a row has the headings, given the rows below it.
pub type IsHeader = fn(&CsvRow, &[CsvRow]) -> bool;

pub struct CsvSheet {
    pub path: PathBuf,
    pub headings: Vec<String>,
    pub rows: Vec<CsvRow>,
    /// The line of the headings, if there is a title above them.
    pub title_ends_before: Option<u64>,
    delimiter: u8,
    /// Whether a copy needs a byte-order mark for a spreadsheet to decode it like the original.
    needs_bom: bool,
    has_crlf: bool,
}

pub struct CsvRow {
    /// The line of the file on which the row starts, counted from 1.
    pub line: u64,
    pub cells: Vec<String>,
    has_open_quote: bool,
}

impl CsvRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn is_blank(&self) -> bool {
        self.filled() == 0
    }

    /// How many of its cells have text.
    pub fn filled(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }

    pub fn has_heading(&self, names: &[&str]) -> bool {
        self.cells
            .iter()
            .any(|cell| names.contains(&plain_heading(cell).as_str()))
    }
}

/// Trims `text`, and replaces each run of whitespace in it with one space.
pub fn collapse_spaces(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Normalises text for comparison. Letter case, spacing, the Unicode form of accents, full-width
/// letters and a final full stop make no difference.
pub fn plain(text: &str) -> String {
    let text = String::from_iter(text.nfkc()).to_lowercase();
    collapse_spaces(&text).trim_end_matches('.').into()
}

/// Normalises a heading for comparison, so that `group_name` equals `Group name`.
pub fn plain_heading(heading: &str) -> String {
    plain(&heading.replace(['_', '-'], " "))
}

/// Splits `text` into rows with the given delimiter.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = CsvRow> {
    let mut builder = csv::ReaderBuilder::new();
    let records = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut records = records.into_records();
    std::iter::from_fn(move || {
        let record = records.next()?.ok()?;
        let start = record.position()?;
        let end = records.reader().position().byte() as usize;
        let written = text.get(start.byte() as usize..end).unwrap_or_default();
        // The `csv` crate accepts an unclosed quote. It shows as a multi-line cell that does not
        // appear properly quoted in the source text.
        let is_quoted =
            |cell: &str| written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        let line_ends_before = written
            .chars()
            .take_while(|c| ['\r', '\n'].contains(c))
            .filter(|&c| c == '\n')
            .count();
        Some(CsvRow {
            line: start.line() + line_ends_before as u64,
            cells: record.iter().map(Into::into).collect(),
            has_open_quote: record
                .iter()
                .any(|cell| cell.contains(['\n', '\r']) && !is_quoted(cell)),
        })
    })
}

/// The row of headings that is found with one candidate delimiter.
struct HeaderCandidate {
    delimiter: u8,
    line: u64,
    /// Its index among the rows that are not blank.
    place: usize,
    is_recognised: bool,
    width: usize,
}

impl HeaderCandidate {
    /// Finds the first row that satisfies `is_header`, or else the first row that is not blank.
    fn find(text: &str, delimiter: u8, is_header: IsHeader) -> Option<Self> {
        let top = Vec::from_iter(
            rows(text, delimiter)
                .filter(|row| !row.is_blank())
                .take(MAX_TITLE_ROWS),
        );
        let recognised = (0..top.len()).find(|&at| is_header(&top[at], &top[at + 1..]));
        let place = recognised.unwrap_or(0);
        let row = top.get(place)?;
        Some(Self {
            delimiter,
            line: row.line,
            place,
            is_recognised: recognised.is_some(),
            width: row.filled(),
        })
    }
}

impl CsvSheet {
    pub fn read(path: &Path, is_header: IsHeader) -> Result<Self> {
        let bytes = input::read_bytes(path, FILE_LIMIT)?;
        let refuse = |cause: &str, remedy: &str| Error::input(cause).in_file(path).remedy(remedy);
        let whole = input::characters(&bytes);
        if whole.contains('\0') {
            return Err(refuse(
                "this is not a text file; it may be a workbook",
                "save it as CSV",
            ));
        }

        // Excel names the delimiter in a first line such as `sep=;`.
        let declared = whole
            .strip_prefix("sep=")
            .and_then(|rest| rest.split_at_checked(1));
        let (delimiters, text) = declared.unwrap_or((DELIMITERS, &*whole));
        let headers = delimiters
            .bytes()
            .filter_map(|delimiter| HeaderCandidate::find(text, delimiter, is_header));
        let header = headers.max_by_key(|it| (it.is_recognised, it.width));
        let header =
            header.ok_or_else(|| refuse("this file is empty", "check that it is the right one"))?;

        let mut rows = Vec::from_iter(rows(text, header.delimiter));
        if let Some(row) = rows.iter().find(|row| row.has_open_quote) {
            let cause = format!("line {} has a quote that is not closed", row.line);
            return Err(refuse(&cause, "close it, or remove it"));
        }
        let filled = rows.iter().enumerate().filter(|(_, row)| !row.is_blank());
        let above = filled.map(|(at, _)| at).nth(header.place).unwrap_or(0);
        let headings = rows
            .drain(..=above)
            .next_back()
            .map(|row| row.cells)
            .unwrap_or_default();
        Ok(Self {
            path: path.into(),
            headings,
            rows,
            title_ends_before: (header.place > 0).then_some(header.line),
            delimiter: header.delimiter,
            needs_bom: bytes.starts_with(BYTE_ORDER_MARK) || str::from_utf8(&bytes).is_err(),
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn columns(&self) -> Range<usize> {
        0..self.headings.len()
    }

    /// The column whose heading is one of `names`. Earlier names are preferred.
    pub fn column_called(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            self.headings
                .iter()
                .position(|it| plain_heading(it) == *name)
        })
    }

    /// Refuses a row that has more cells than there are headings.
    pub fn require_whole_rows(&self) -> Result<()> {
        let is_too_long = |row: &&CsvRow| {
            (self.headings.len()..row.cells.len()).any(|at| !row.cell(at).is_empty())
        };
        let Some(row) = self.rows.iter().find(is_too_long) else {
            return Ok(());
        };
        Err(Error::input(format!(
            "line {} has more cells than there are headings",
            row.line
        ))
        .in_file(&self.path)
        .remedy("put a name that has a comma in \"quotes\""))
    }

    /// Writes the cells in the form that course sites accept: UTF-8, with the headings in the first
    /// row.
    pub fn to_csv(&self) -> Vec<u8> {
        let end = if self.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let start = Vec::from(if self.needs_bom { BYTE_ORDER_MARK } else { &[] });
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(end)
            .from_writer(start);
        let rows = self.rows.iter().map(|row| &row.cells);
        for cells in [&self.headings].into_iter().chain(rows) {
            writer
                .write_record(cells)
                .expect("memory can be written to");
        }
        writer.into_inner().expect("memory can be written to")
    }
}
