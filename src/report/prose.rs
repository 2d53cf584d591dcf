//! Lines of prose and tables, in the terminal's or Markdown's spelling.

use super::Style;
use super::table::escape_markdown;
use crate::text;
use crate::tournament::standings::NotPlaying;

pub struct Page {
    pub style: Style,
    pub blocks: Vec<String>,
}

impl Page {
    pub fn words(&self, words: &str) -> String {
        let words = text::printable(words);
        if self.style == Style::Markdown {
            escape_markdown(&words)
        } else {
            words
        }
    }

    pub fn heading(&mut self, words: &str) {
        self.blocks.push(format!(
            "{}{}",
            if self.style == Style::Markdown {
                "## "
            } else {
                ""
            },
            self.words(words)
        ));
    }

    pub fn list(&mut self, title: &str, items: impl Iterator<Item = String>) {
        let bullet = if self.style == Style::Markdown {
            "- "
        } else {
            "  "
        };
        let items: Vec<String> = items
            .map(|item| format!("{bullet}{}", self.words(&item)))
            .collect();
        if !items.is_empty() {
            self.blocks.push(format!("{title}\n{}", items.join("\n")));
        }
    }

    /// Lists entries with the start of why they cannot play.
    pub fn refusals(&mut self, title: &str, entries: &[NotPlaying]) {
        let brief = |reason: &str| {
            text::clip(
                &reason.split_whitespace().collect::<Vec<_>>().join(" "),
                200,
            )
        };
        self.list(
            title,
            entries
                .iter()
                .map(|it| format!("{}: {}", it.name, brief(&it.reason))),
        );
    }
}
