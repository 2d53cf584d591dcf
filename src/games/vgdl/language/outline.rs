//! Splits a game file into lines of words, nested by their indentation.

use std::ops::Range;

use super::findings::Notes;
use crate::games::vgdl::limits;

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Its byte offset in the file.
    pub start: usize,
}

impl<'a> Word<'a> {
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
        self.text
            .find('=')
            .map(|at| (self.part(0..at), self.part(at + 1..self.text.len())))
    }

    /// The pieces between separators, without the empty ones.
    pub fn split(self, separator: fn(char) -> bool) -> impl Iterator<Item = Word<'a>> {
        let mut start = 0;
        let pieces = self.text.split_inclusive(separator).map(move |piece| {
            let word = self.part(start..start + piece.trim_end_matches(separator).len());
            start += piece.len();
            word
        });
        pieces.filter(|word| !word.text.is_empty())
    }

    pub fn items(self) -> impl Iterator<Item = Word<'a>> {
        self.split(|c| c == ',')
    }
}

/// A line with at least one word.
#[derive(Debug)]
pub struct Line<'a> {
    pub words: Vec<Word<'a>>,
    pub children: Vec<Line<'a>>,
    indent: usize,
}

impl<'a> Line<'a> {
    pub fn span(&self) -> Range<usize> {
        self.words[0].start..self.words[self.words.len() - 1].span().end
    }

    /// The words before and after `>`, or an error that shows the `form` of such a line.
    pub fn sides(&self, form: &str, notes: &mut Notes) -> Option<(&[Word<'a>], &[Word<'a>])> {
        // From the second word on, because a level may use `>` as a character.
        let arrow = self.words.iter().skip(1).position(|word| word.text == ">");
        if arrow.is_none() {
            notes.error(
                &self.span(),
                "this line has no `>` between spaces",
                format!("write it like `{form}`"),
            );
        }
        arrow.map(|at| (&self.words[..=at], &self.words[at + 2..]))
    }

    /// The lines of a section that does not nest.
    pub fn entries(&self, notes: &mut Notes) -> &[Line<'a>] {
        for nested in self
            .children
            .iter()
            .filter_map(|line| line.children.first())
        {
            let cause = "this line is indented under the one above, but only the SpriteSet nests";
            notes.error(
                &nested.span(),
                cause,
                "indent it like the line above; a tab counts as one space",
            );
        }
        &self.children
    }
}

/// The lines that have no parent.
pub fn read<'a>(text: &'a str, notes: &mut Notes) -> Vec<Line<'a>> {
    let mut roots = Vec::new();
    let mut open: Vec<Line> = Vec::new();
    for whole in (Word { text, start: 0 }).split(|c| c == '\n') {
        let code = whole.part(0..whole.text.find('#').unwrap_or(whole.text.len()));
        let words: Vec<Word> = code.split(char::is_whitespace).collect();
        if words.is_empty() {
            continue;
        }
        let indent = code.text.chars().take_while(|c| c.is_whitespace()).count();
        let line = Line {
            words,
            children: Vec::new(),
            indent,
        };
        if close(&mut open, &mut roots, indent).is_some_and(|sibling| sibling != indent) {
            let remedy = "indent them alike; a tab counts as one space";
            notes.warn(
                &line.words[0].span(),
                "this line is indented differently from the one beside it",
                remedy,
            );
        }
        if line.words.len() > limits::WORDS_A_LINE {
            let cause = format!("this line has more than {} words", limits::WORDS_A_LINE);
            notes.error(&line.words[0].span(), cause, "split it");
        } else if let Some(word) = line
            .words
            .iter()
            .find(|word| word.text.len() > limits::WORD)
        {
            notes.error(
                &word.span(),
                format!("this word is longer than {} bytes", limits::WORD),
                "shorten it",
            );
        } else if open.len() >= limits::NESTING {
            let cause = format!("this line is nested more than {} deep", limits::NESTING);
            notes.error(&line.words[0].span(), cause, "indent it less");
        } else {
            open.push(line);
        }
    }
    close(&mut open, &mut roots, 0);
    roots
}

/// Ends the open lines that cannot be the parent of a line at `indent`. Returns the indent of its elder sibling.
fn close<'a>(open: &mut Vec<Line<'a>>, roots: &mut Vec<Line<'a>>, indent: usize) -> Option<usize> {
    let mut sibling = None;
    while let Some(done) = open.pop_if(|line| line.indent >= indent) {
        sibling = Some(done.indent);
        open.last_mut()
            .map_or(&mut *roots, |parent| &mut parent.children)
            .push(done);
    }
    sibling
}
