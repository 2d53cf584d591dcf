//! A table, and its three spellings. Whatever a cell holds, it stays text in each.

use unicode_width::UnicodeWidthStr;

use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Terminal,
    Markdown,
    Csv,
}

#[derive(Debug, Clone)]
pub enum Cell {
    /// Possibly a user's, so it is escaped.
    Text(String),
    /// Ours, and set to the right.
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

    fn spelt(self, style: Style) -> String {
        match (self, style) {
            (Self::Text(text), Style::Markdown) => escape_markdown(&text),
            // A spreadsheet would run these as formulas.
            (Self::Text(text), Style::Csv)
                if text
                    .trim_start()
                    .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) =>
            {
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

    /// Takes the last column away again if it is blank.
    pub fn unless_blank(&mut self) -> &mut Self {
        if self
            .columns
            .pop_if(|column| column.iter().all(|cell| cell.plain().is_empty()))
            .is_some()
        {
            self.headings.pop();
        }
        self
    }

    /// The table's lines, without the last line end.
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

/// The lines of a table of so many `rows`. None is kept: `row` makes each once to measure it, and again to print it.
pub fn lines(
    headings: Vec<String>,
    rows: usize,
    row: impl Fn(usize) -> Vec<Cell>,
    style: Style,
) -> impl Iterator<Item = String> {
    let spelt = move |cells: Vec<Cell>| cells.into_iter().map(move |cell| cell.spelt(style));
    let headings: Vec<String> = spelt(headings.iter().map(Cell::text).collect()).collect();
    let mut columns: Vec<Column> = headings
        .iter()
        .map(|it| Column {
            width: it.width(),
            to_the_right: false,
        })
        .collect();
    for at in (0..rows).filter(|_| style != Style::Csv) {
        for (column, cell) in columns.iter_mut().zip(row(at)) {
            column.to_the_right |= at == 0 && matches!(cell, Cell::Number(_));
            column.width = column.width.max(cell.spelt(style).width());
        }
    }
    let rule = (style == Style::Markdown).then(|| joined(columns.iter().map(Column::rule), style));
    let line = move |cells: Vec<String>| {
        joined(
            columns
                .iter()
                .zip(cells)
                .map(|(it, cell)| it.fit(cell, style)),
            style,
        )
    };
    let head = (!headings.is_empty()).then(|| [line(headings)].into_iter().chain(rule));
    head.into_iter()
        .flatten()
        .chain((0..rows).map(move |at| line(spelt(row(at)).collect())))
}

struct Column {
    width: usize,
    to_the_right: bool,
}

impl Column {
    fn fit(&self, cell: String, style: Style) -> String {
        match style {
            // Semicolons are quoted too, because that is where spreadsheets in much of Europe split.
            Style::Csv if cell.contains([',', ';', '"']) => {
                format!("\"{}\"", cell.replace('"', "\"\""))
            }
            Style::Csv => cell,
            _ if self.to_the_right => " ".repeat(self.width - cell.width()) + &cell,
            _ => text::pad(&cell, self.width),
        }
    }

    /// What Markdown has under its heading.
    fn rule(&self) -> String {
        "-".repeat(self.width.max(3) - 1) + if self.to_the_right { ":" } else { "-" }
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
