//! A table, rendered as terminal text, Markdown or CSV. A cell's content stays text in all three.

use unicode_width::UnicodeWidthStr;

use crate::text;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Terminal,
    Markdown,
    Csv,
}

#[derive(Debug, Clone)]
pub enum Cell {
    /// May come from a user, so it is escaped.
    Text(String),
    /// Formatted by Botbout, and aligned to the right.
    Number(String),
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text::printable(&text.to_string()))
    }

    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    pub fn maybe(number: Option<impl ToString>) -> Self {
        Self::Number(number.map(|it| it.to_string()).unwrap_or_default())
    }

    fn escaped(self, style: Style) -> String {
        match (self, style) {
            (Self::Text(text), Style::Markdown) => escape_markdown(&text),
            // A spreadsheet would run these as formulas.
            (Self::Text(text), Style::Csv) if text.trim_start().starts_with(FORMULA_STARTS) => {
                format!("'{text}")
            }
            (Self::Text(text) | Self::Number(text), _) => text,
        }
    }

    fn plain(&self) -> &str {
        let (Self::Text(text) | Self::Number(text)) = self;
        text
    }
}

#[derive(Default)]
pub struct Table {
    headings: Vec<String>,
    columns: Vec<Vec<Cell>>,
}

impl Table {
    /// Adds a column with a cell for each of `rows`.
    pub fn column<R>(
        &mut self,
        heading: impl ToString,
        rows: impl IntoIterator<Item = R>,
        cell: impl FnMut(R) -> Cell,
    ) -> &mut Self {
        self.headings.push(heading.to_string());
        self.columns.push(rows.into_iter().map(cell).collect());
        self
    }

    /// Removes the last column if all of its cells are empty.
    pub fn unless_blank(&mut self) -> &mut Self {
        let last = self.columns.last();
        if last.is_some_and(|column| column.iter().all(|cell| cell.plain().is_empty())) {
            self.columns.pop();
            self.headings.pop();
        }
        self
    }

    /// The whole table, without a final newline.
    pub fn render(&self, style: Style) -> String {
        let row = |at: usize| {
            self.columns
                .iter()
                .map(|column| column[at].clone())
                .collect()
        };
        let rows = self.columns.first().map_or(0, Vec::len);
        lines(self.headings.clone(), rows, row, style)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// The lines of a table with this many `rows`. No row is kept in memory: `row` is called once to
/// measure each row, and again to print it.
pub fn lines(
    headings: Vec<String>,
    rows: usize,
    row: impl Fn(usize) -> Vec<Cell>,
    style: Style,
) -> impl Iterator<Item = String> {
    let escape_all = move |cells: Vec<Cell>| -> Vec<String> {
        cells.into_iter().map(|cell| cell.escaped(style)).collect()
    };
    let headings = escape_all(headings.iter().map(Cell::text).collect());

    let mut columns: Vec<ColumnLayout> = headings
        .iter()
        .map(|heading| ColumnLayout {
            width: heading.width(),
            is_right_aligned: false,
        })
        .collect();
    if style != Style::Csv {
        for index in 0..rows {
            for (column, cell) in columns.iter_mut().zip(row(index)) {
                if index == 0 {
                    column.is_right_aligned = matches!(cell, Cell::Number(_));
                }
                column.width = column.width.max(cell.escaped(style).width());
            }
        }
    }

    let mut header = Vec::new();
    if !headings.is_empty() {
        header.push(line(&columns, headings, style));
        if style == Style::Markdown {
            header.push(joined(columns.iter().map(ColumnLayout::rule), style));
        }
    }
    let body = (0..rows).map(move |index| line(&columns, escape_all(row(index)), style));
    header.into_iter().chain(body)
}

fn line(columns: &[ColumnLayout], cells: Vec<String>, style: Style) -> String {
    let fitted = columns
        .iter()
        .zip(cells)
        .map(|(column, cell)| column.fit(cell, style));
    joined(fitted, style)
}
struct ColumnLayout {
    width: usize,
    is_right_aligned: bool,
}

impl ColumnLayout {
    fn fit(&self, cell: String, style: Style) -> String {
        match style {
            // Semicolons are quoted too, because spreadsheets in much of Europe use them as the
            // separator.
            Style::Csv if cell.contains([',', ';', '"']) => {
                format!("\"{}\"", cell.replace('"', "\"\""))
            }
            Style::Csv => cell,
            _ if self.is_right_aligned => " ".repeat(self.width - cell.width()) + &cell,
            _ => text::pad(&cell, self.width),
        }
    }

    /// The dashes under a Markdown heading.
    fn rule(&self) -> String {
        "-".repeat(self.width.max(3) - 1) + if self.is_right_aligned { ":" } else { "-" }
    }
}

fn joined(cells: impl Iterator<Item = String>, style: Style) -> String {
    let cells = Vec::from_iter(cells);
    match style {
        Style::Csv => cells.join(","),
        Style::Markdown => format!("| {} |", cells.join(" | ")),
        Style::Terminal => cells.join("  ").trim_end().into(),
    }
}

pub fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_in_every_style() {
        let mut table = Table::default();
        table
            .column("name", ["=1+1", "a;=b,\"c\"", "<b>|\x1b"], Cell::text)
            .column("rating", [-1, 2, 3], Cell::number);
        assert_eq!(
            table.render(Style::Csv),
            "name,rating\n'=1+1,-1\n\"a;=b,\"\"c\"\"\",2\n<b>|\\u{1b},3"
        );
        assert!(
            table
                .render(Style::Markdown)
                .contains(r"| &lt;b&gt;\|\\u{1b} |      3 |")
        );
        assert_eq!(
            table.render(Style::Terminal).lines().nth(1),
            Some("=1+1            -1")
        );
    }
}
