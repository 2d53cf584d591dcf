//! A CSV file, however a spreadsheet saved it. Every cell is text.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::input;
use crate::units::Size;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub struct Sheet {
    pub path: PathBuf,
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    delimiter: u8,
    /// Whether a copy needs a byte-order mark for a spreadsheet to read it as it read this.
    is_marked: bool,
    has_crlf: bool,
}

pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

/// Text as it is compared: whatever its letter case, spacing and form of accents.
pub fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = input::read_bytes(path, Size::mib(64))?;
        let refuse = |cause: String, remedy: &str| Error::input(cause).in_file(path).remedy(remedy);
        let whole = input::characters(&bytes);
        if whole.contains('\0') {
            return Err(refuse("this is not text, but perhaps a workbook".into(), "save it as CSV"));
        }
        // Excel's own way to name the delimiter.
        let named = whole.strip_prefix("sep=").and_then(|rest| rest.split_at_checked(1));
        let text = named.map_or(&*whole, |(_, rest)| rest);
        let records = |delimiter: u8| {
            csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .from_reader(text.as_bytes())
                .into_records()
        };
        let width = |delimiter: &u8| {
            records(*delimiter).flatten().find(|it| !it.as_slice().trim().is_empty()).map(|it| it.len())
        };
        let delimiter =
            named.map_or_else(|| b"\t;,".iter().copied().max_by_key(width).unwrap_or(b','), |it| it.0.as_bytes()[0]);
        let row = |it: csv::StringRecord| Row {
            line: it.position().map_or(0, csv::Position::line),
            cells: it.iter().map(Into::into).collect(),
        };
        let mut rows = records(delimiter).flatten().map(row).skip_while(Row::is_blank);
        let headings =
            rows.next().ok_or_else(|| refuse("this file is empty".into(), "check that it is the right one"))?;
        Ok(Self {
            path: path.into(),
            headings: headings.cells,
            rows: rows.collect(),
            delimiter,
            is_marked: bytes.starts_with(BYTE_ORDER_MARK) || str::from_utf8(&bytes).is_err(),
            has_crlf: text.contains("\r\n"),
        })
    }

    /// Refuses a row that has run into the next in one of these columns, or that has more cells than headings.
    pub fn require_whole_rows(&self, columns: &[usize]) -> Result<()> {
        let has_run_on = |row: &&Row| columns.iter().any(|&at| row.cell(at).contains(['\n', '\r']));
        let is_too_long = |row: &&Row| (self.headings.len()..row.cells.len()).any(|at| !row.cell(at).is_empty());
        let (row, cause, remedy) = match (self.rows.iter().find(has_run_on), self.rows.iter().find(is_too_long)) {
            (Some(row), _) => (row, "has a quote that is not closed on that line", "close it, or remove it"),
            (_, Some(row)) => {
                (row, "has more cells than there are headings", "put a name that has a comma in \"quotes\"")
            }
            _ => return Ok(()),
        };
        Err(Error::input(format!("line {} {cause}", row.line)).in_file(&self.path).remedy(remedy))
    }

    /// The same cells as UTF-8, which is what course sites read.
    pub fn to_csv(&self) -> Vec<u8> {
        let end = if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = Vec::from(if self.is_marked { BYTE_ORDER_MARK } else { &[] });
        let mut writer =
            csv::WriterBuilder::new().flexible(true).delimiter(self.delimiter).terminator(end).from_writer(start);
        for cells in [&self.headings].into_iter().chain(self.rows.iter().map(|row| &row.cells)) {
            writer.write_record(cells).expect("memory can be written to");
        }
        writer.into_inner().expect("memory can be written to")
    }
}
