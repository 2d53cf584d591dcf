//! `--format`, for the commands that print a table.

use super::output;
use crate::error::Result;
use crate::report::Style;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
pub struct Formatting {
    /// The output format
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: OutputFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputFormat {
    Table,
    Json,
    Csv,
    /// CSV with a byte-order mark, which Excel needs to read accents correctly
    Excel,
    #[value(alias = "md")]
    Markdown,
}

impl Formatting {
    /// The table style, or `None` for JSON.
    pub fn style(&self) -> Option<Style> {
        match self.format {
            _ if self.json => None,
            OutputFormat::Json => None,
            OutputFormat::Table => Some(Style::Terminal),
            OutputFormat::Csv | OutputFormat::Excel => Some(Style::Csv),
            OutputFormat::Markdown => Some(Style::Markdown),
        }
    }

    /// Prints the byte-order mark, if the format has one.
    pub fn begin(&self) -> Result<()> {
        if matches!(self.format, OutputFormat::Excel) {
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
        match self.style() {
            Some(style) => output::say(render(style)),
            None => output::json(result),
        }
    }
}
