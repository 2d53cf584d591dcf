//! Splits a game file into lines of words, nested by their indentation.

use std::ops::Range;

use super::findings::FileReporter;
use crate::games::vgdl::limits;

#[derive(Debug, Clone, Copy)]
pub struct SourceWord<'a> {
    pub text: &'a str,
    /// Its byte offset in the file.
    pub start: usize,
}

impl<'a> SourceWord<'a> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn part(&self, bytes: Range<usize>) -> Self {
        Self {
            start: self.start + bytes.start,
            text: &self.text[bytes],
        }
    }

    /// The key and value of `key=value`.
    pub fn as_parameter(&self) -> Option<(Self, Self)> {
        let equals = self.text.find('=')?;
        let key = self.part(0..equals);
        let value = self.part(equals + 1..self.text.len());
        Some((key, value))
    }

    /// The pieces between separators, without the empty ones.
    pub fn split(self, separator: fn(char) -> bool) -> impl Iterator<Item = SourceWord<'a>> {
        let mut start = 0;
        let pieces = self.text.split_inclusive(separator).map(move |piece| {
            let word = self.part(start..start + piece.trim_end_matches(separator).len());
            start += piece.len();
            word
        });
        pieces.filter(|word| !word.text.is_empty())
    }

    /// The items of a comma-separated list.
    pub fn items(self) -> impl Iterator<Item = SourceWord<'a>> {
        self.split(|c| c == ',')
    }
}

/// A line with at least one word.
#[derive(Debug)]
pub struct OutlineLine<'a> {
    pub words: Vec<SourceWord<'a>>,
    pub children: Vec<OutlineLine<'a>>,
    indent: usize,
}

impl<'a> OutlineLine<'a> {
    pub fn span(&self) -> Range<usize> {
        self.words[0].start..self.words[self.words.len() - 1].span().end
    }

    /// The words before and after `>`. If there is no `>`, it reports an error that shows `form` as
    /// an example.
    pub fn sides(
        &self,
        form: &str,
        reporter: &mut FileReporter,
    ) -> Option<(&[SourceWord<'a>], &[SourceWord<'a>])> {
        // Skip the first word, because a level may use `>` as a character.
        let Some(arrow) = (1..self.words.len()).find(|&index| self.words[index].text == ">") else {
            let cause = "this line has no `>` between spaces";
            reporter.error(&self.span(), cause, format!("write it like `{form}`"));
            return None;
        };
        Some((&self.words[..arrow], &self.words[arrow + 1..]))
    }

    /// The lines of a section that does not allow nesting. Nested lines are reported as errors.
    pub fn entries(&self, reporter: &mut FileReporter) -> &[OutlineLine<'a>] {
        for line in &self.children {
            let Some(nested) = line.children.first() else {
                continue;
            };
            let cause = "this line is indented under the one above, but only the SpriteSet nests";
            reporter.error(
                &nested.span(),
                cause,
                "indent it like the line above; a tab counts as one space",
            );
        }
        &self.children
    }
}

/// Parses `text` into a tree of lines, and returns the top-level ones.
pub fn read<'a>(text: &'a str, reporter: &mut FileReporter) -> Vec<OutlineLine<'a>> {
    let mut roots = Vec::new();
    let mut open: Vec<OutlineLine> = Vec::new();
    for whole in (SourceWord { text, start: 0 }).split(|c| c == '\n') {
        let code = whole.part(0..whole.text.find('#').unwrap_or(whole.text.len()));
        let words: Vec<SourceWord> = code.split(char::is_whitespace).collect();
        if words.is_empty() {
            continue;
        }
        let indent = code.text.chars().take_while(|c| c.is_whitespace()).count();
        let line = OutlineLine {
            words,
            children: Vec::new(),
            indent,
        };

        let sibling_indent = close(&mut open, &mut roots, indent);
        if sibling_indent.is_some_and(|sibling| sibling != indent) {
            let remedy = "give them the same indentation; a tab counts as one space";
            reporter.warn(
                &line.words[0].span(),
                "this line is indented differently from its previous sibling",
                remedy,
            );
        }

        let long_word = line
            .words
            .iter()
            .find(|word| word.text.len() > limits::WORD);
        if line.words.len() > limits::WORDS_PER_LINE {
            let cause = format!("this line has more than {} words", limits::WORDS_PER_LINE);
            reporter.error(&line.words[0].span(), cause, "split it");
        } else if let Some(word) = long_word {
            reporter.error(
                &word.span(),
                format!("this word is longer than {} bytes", limits::WORD),
                "shorten it",
            );
        } else if open.len() >= limits::NESTING {
            let cause = format!("this line is nested more than {} deep", limits::NESTING);
            reporter.error(&line.words[0].span(), cause, "indent it less");
        } else {
            open.push(line);
        }
    }
    close(&mut open, &mut roots, 0);
    roots
}

/// Closes the open lines that cannot be the parent of a line at `indent`. Returns the indent of
/// that line's previous sibling.
fn close<'a>(
    open: &mut Vec<OutlineLine<'a>>,
    roots: &mut Vec<OutlineLine<'a>>,
    indent: usize,
) -> Option<usize> {
    let mut sibling = None;
    while let Some(done) = open.pop_if(|line| line.indent >= indent) {
        sibling = Some(done.indent);
        match open.last_mut() {
            Some(parent) => parent.children.push(done),
            None => roots.push(done),
        }
    }
    sibling
}
