//! `--format`, for the commands that print a table.

use super::output;
use crate::error::Result;
use crate::report::Style;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
pub struct Formatting {
    /// How to print it
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    /// CSV with a byte-order mark, by which Excel knows how to read accents
    Excel,
    #[value(alias = "md")]
    Markdown,
}

impl Formatting {
    /// None for JSON.
    pub fn style(&self) -> Option<Style> {
        match self.format {
            _ if self.json => None,
            Format::Json => None,
            Format::Table => Some(Style::Terminal),
            Format::Csv | Format::Excel => Some(Style::Csv),
            Format::Markdown => Some(Style::Markdown),
        }
    }

    /// Prints what comes before a table.
    pub fn begin(&self) -> Result<()> {
        if matches!(self.format, Format::Excel) {
            output::raw(BYTE_ORDER_MARK.as_bytes())
        } else {
            Ok(())
        }
    }

    pub fn print(
        &self,
        result: &impl serde::Serialize,
        render: impl FnOnce(Style) -> String,
    ) -> Result<()> {
        self.begin()?;
        self.style()
            .map_or_else(|| output::json(result), |style| output::say(render(style)))
    }
}
