//! A rules program's answer to `picture`, which is also the scene that the viewer draws.

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::text;

#[derive(Deserialize, Serialize)]
pub struct Picture {
    #[serde(default)]
    caption: String,
    text: Option<String>,
    grid: Option<Vec<Vec<String>>>,
}

impl Picture {
    pub fn checked(self) -> Result<Self, String> {
        if self.text.is_some() || self.grid.is_some() { Ok(self) } else { Err("it needs `text` or `grid`".into()) }
    }

    /// For a terminal.
    pub fn into_text(self) -> String {
        let Self { caption, text, grid } = self;
        let width = grid.iter().flatten().flatten().map(|cell| cell.width()).max().unwrap_or(0).max(1);
        let rows = grid.iter().flatten().map(|row| {
            row.iter()
                .map(|cell| text::pad(if cell.is_empty() { "." } else { cell }, width))
                .collect::<Vec<_>>()
                .join(" ")
        });
        rows.chain(text).chain([caption]).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}
