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
        if self.columns.pop_if(|column| column.iter().all(|cell| cell.plain().is_empty())).is_some() {
            self.headings.pop();
        }
        self
    }

    /// The table's lines, without the last line end.
    pub fn render(&self, style: Style) -> String {
        let spell = |cell: &Cell| match (cell, style) {
            (Cell::Text(text), Style::Markdown) => escape_markdown(text),
            // A spreadsheet would run these as formulas.
            (Cell::Text(text), Style::Csv)
                if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) =>
            {
                format!("'{text}")
            }
            _ => cell.plain().to_owned(),
        };
        let heads = self.headings.iter().map(|heading| spell(&Cell::text(heading)));
        let columns: Vec<Vec<String>> = heads
            .zip(&self.columns)
            .map(|(head, cells)| [head].into_iter().chain(cells.iter().map(spell)).collect())
            .collect();
        let rows =
            (0..columns.first().map_or(0, Vec::len)).map(|row| columns.iter().map(move |column| column[row].as_str()));
        if style == Style::Csv {
            // Semicolons are quoted too, because that is where spreadsheets in much of Europe split.
            let quoted = |cell: &str| {
                if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.into() }
            };
            return rows.map(|row| row.map(quoted).collect::<Vec<_>>().join(",")).collect::<Vec<_>>().join("\n");
        }
        let widths: Vec<usize> =
            columns.iter().map(|column| column.iter().map(|cell| cell.width()).max().unwrap_or(0)).collect();
        let to_the_right: Vec<bool> =
            self.columns.iter().map(|cells| matches!(cells.first(), Some(Cell::Number(_)))).collect();
        let padded = |(at, cell): (usize, &str)| {
            if to_the_right[at] { " ".repeat(widths[at] - cell.width()) + cell } else { text::pad(cell, widths[at]) }
        };
        let mut rows: Vec<Vec<String>> = rows.map(|row| row.enumerate().map(padded).collect()).collect();
        if style == Style::Markdown && !rows.is_empty() {
            let rule = |(&width, &right): (&usize, &bool)| "-".repeat(width.max(3) - 1) + if right { ":" } else { "-" };
            rows.insert(1, widths.iter().zip(&to_the_right).map(rule).collect());
        }
        let line = |row: &Vec<String>| {
            if style == Style::Markdown { format!("| {} |", row.join(" | ")) } else { row.join("  ").trim_end().into() }
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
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
        table.column("name", ["=1+1", "a;=b,\"c\"", "<b>|\x1b"], Cell::text).column("rating", [-1, 2, 3], Cell::number);
        assert_eq!(table.render(Style::Csv), "name,rating\n'=1+1,-1\n\"a;=b,\"\"c\"\"\",2\n<b>|\\u{1b},3");
        assert!(table.render(Style::Markdown).contains(r"| &lt;b&gt;\|\\u{1b} |      3 |"));
        assert_eq!(table.render(Style::Terminal).lines().nth(1), Some("=1+1            -1"));
    }
}
