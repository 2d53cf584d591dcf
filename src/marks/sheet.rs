//! A CSV file, however a spreadsheet saved it. Every cell is text.

use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::input;
use crate::units::Size;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The headings are looked for in this many rows.
const MOST_TITLE_ROWS: usize = 30;

/// Tells whether a row has the headings, given the rows below it.
pub type IsHeader = fn(&Row, &[Row]) -> bool;

pub struct Sheet {
    pub path: PathBuf,
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    /// The line of the headings, if there is a title above them.
    pub title_ends_before: Option<u64>,
    delimiter: u8,
    /// Whether a copy needs a byte-order mark for a spreadsheet to read it as it read this.
    is_marked: bool,
    has_crlf: bool,
}

pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: u64,
    pub cells: Vec<String>,
    has_open_quote: bool,
}

impl Row {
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

/// Text as it is compared: whatever its letter case, spacing, form of accents, width of letters and final full stop.
pub fn plain(text: &str) -> String {
    let text = String::from_iter(text.nfkc()).to_lowercase();
    Vec::from_iter(text.split_whitespace())
        .join(" ")
        .trim_end_matches('.')
        .into()
}

/// A heading as it is compared, so that `group_name` is `Group name`.
pub fn plain_heading(heading: &str) -> String {
    plain(&heading.replace(['_', '-'], " "))
}

/// The rows of `text` if this is its delimiter.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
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
        let written = text
            .get(start.byte() as usize..records.reader().position().byte() as usize)
            .unwrap_or_default();
        // The library reads on past a quote that is not closed, so the cell is then not there in quotes of its own.
        let is_quoted =
            |cell: &str| written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        let line_ends_before = written
            .chars()
            .take_while(|c| ['\r', '\n'].contains(c))
            .filter(|&c| c == '\n')
            .count();
        Some(Row {
            line: start.line() + line_ends_before as u64,
            cells: record.iter().map(Into::into).collect(),
            has_open_quote: record
                .iter()
                .any(|cell| cell.contains(['\n', '\r']) && !is_quoted(cell)),
        })
    })
}

/// Where the headings are, if the file has a certain delimiter.
struct Header {
    delimiter: u8,
    line: u64,
    /// Among the rows that are not blank.
    place: usize,
    is_recognised: bool,
    width: usize,
}

impl Header {
    /// The first row that `is_header`, or else the very first.
    fn find(text: &str, delimiter: u8, is_header: IsHeader) -> Option<Self> {
        let top = Vec::from_iter(
            rows(text, delimiter)
                .filter(|row| !row.is_blank())
                .take(MOST_TITLE_ROWS),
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

impl Sheet {
    pub fn read(path: &Path, is_header: IsHeader) -> Result<Self> {
        let bytes = input::read_bytes(path, Size::mib(64))?;
        let refuse = |cause: &str, remedy: &str| Error::input(cause).in_file(path).remedy(remedy);
        let whole = input::characters(&bytes);
        if whole.contains('\0') {
            return Err(refuse(
                "this is not text, but perhaps a workbook",
                "save it as CSV",
            ));
        }
        // Excel's own way to name the delimiter.
        let (delimiters, text) = match whole
            .strip_prefix("sep=")
            .and_then(|rest| rest.split_at_checked(1))
        {
            Some((named, rest)) => (named, rest),
            None => ("|\t;,", &*whole),
        };
        let headers = delimiters
            .bytes()
            .filter_map(|delimiter| Header::find(text, delimiter, is_header));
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
            is_marked: bytes.starts_with(BYTE_ORDER_MARK) || str::from_utf8(&bytes).is_err(),
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn columns(&self) -> Range<usize> {
        0..self.headings.len()
    }

    /// The column with the first of these `names` that it has.
    pub fn column_called(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            self.headings
                .iter()
                .position(|it| plain_heading(it) == *name)
        })
    }

    /// Refuses a row that has more cells than there are headings.
    pub fn require_whole_rows(&self) -> Result<()> {
        let is_too_long =
            |row: &&Row| (self.headings.len()..row.cells.len()).any(|at| !row.cell(at).is_empty());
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

    /// The same cells as course sites read them: in UTF-8, and with the headings first.
    pub fn to_csv(&self) -> Vec<u8> {
        let end = if self.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let start = Vec::from(if self.is_marked { BYTE_ORDER_MARK } else { &[] });
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(end)
            .from_writer(start);
        for cells in [&self.headings]
            .into_iter()
            .chain(self.rows.iter().map(|row| &row.cells))
        {
            writer
                .write_record(cells)
                .expect("memory can be written to");
        }
        writer.into_inner().expect("memory can be written to")
    }
}
