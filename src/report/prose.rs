//! Headings, lists and tables as terminal text or as Markdown.

use super::Style;
use super::table::escape_markdown;
use crate::text;
use crate::tournament::standings::NotPlaying;

/// How many characters of an entry's rejection are shown in a list.
const LONGEST_REASON: usize = 200;

pub struct TextDocument {
    pub style: Style,
    pub blocks: Vec<String>,
}

impl TextDocument {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            blocks: Vec::new(),
        }
    }

    pub fn finish(self) -> String {
        self.blocks.join("\n\n")
    }

    /// Makes a user's text safe for this style.
    pub fn escape(&self, text: &str) -> String {
        let text = text::printable(text);
        if self.style == Style::Markdown {
            escape_markdown(&text)
        } else {
            text
        }
    }

    pub fn heading(&mut self, text: &str) {
        let prefix = if self.style == Style::Markdown {
            "## "
        } else {
            ""
        };
        self.blocks.push(format!("{prefix}{}", self.escape(text)));
    }

    /// Adds a list under `title`, unless it is empty.
    pub fn list(&mut self, title: &str, items: impl Iterator<Item = String>) {
        let bullet = if self.style == Style::Markdown {
            "- "
        } else {
            "  "
        };
        let items: Vec<String> = items
            .map(|item| format!("{bullet}{}", self.escape(&item)))
            .collect();
        if !items.is_empty() {
            self.blocks.push(format!("{title}\n{}", items.join("\n")));
        }
    }

    /// Lists entries that cannot play, each with the start of its reason.
    pub fn refusals(&mut self, title: &str, entries: &[NotPlaying]) {
        let item = |entry: &NotPlaying| {
            let words: Vec<&str> = entry.reason.split_whitespace().collect();
            let reason = text::clip(&words.join(" "), LONGEST_REASON);
            format!("{}: {reason}", entry.name)
        };
        self.list(title, entries.iter().map(item));
    }
}
