//! Errors and warnings about a game's files, each with its place.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::games::vgdl::limits;
use crate::text;

/// A file's name and text.
#[derive(Debug, Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Severity {
    /// The game cannot be played.
    Error,
    /// The game plays, though perhaps not as its author meant.
    Warning,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub severity: Severity,
    pub file: String,
    /// Both count from 1, the column in characters.
    pub line: usize,
    pub column: usize,
    pub message: Error,
}

#[derive(Debug, Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    /// Starts taking findings about one file.
    pub fn about<'a>(&'a mut self, source: &'a Source) -> Notes<'a> {
        Notes {
            findings: self,
            source,
        }
    }

    pub fn of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.0
            .iter()
            .filter(move |finding| finding.severity == severity)
    }

    /// What was `read`, or else the first error, which says why nothing was.
    pub fn or_first_error<T>(&self, read: Option<T>) -> Result<T> {
        let first = || {
            self.of(Severity::Error)
                .next()
                .map(|first| first.message.clone())
        };
        read.ok_or_else(|| first().unwrap_or_else(|| Error::input("the game cannot be read")))
    }
}

pub struct Notes<'a> {
    findings: &'a mut Findings,
    pub source: &'a Source,
}

impl Notes<'_> {
    pub fn error(
        &mut self,
        span: &Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.add(Severity::Error, span, || Error::input(cause).remedy(remedy));
    }

    pub fn warn(
        &mut self,
        span: &Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.add(Severity::Warning, span, || {
            Error::input(cause).remedy(remedy)
        });
    }

    /// Notes a `name` that is none of `known`, and suggests the nearest.
    pub fn unknown<S: AsRef<str>>(
        &mut self,
        severity: Severity,
        span: &Range<usize>,
        (what, name): (&str, &str),
        known: impl IntoIterator<Item = S>,
    ) {
        self.add(severity, span, || {
            Error::unknown(what, &text::clip(name, limits::NAME), known)
        });
    }

    /// The message is made only if it is kept, because suggestions are slow and a file can be all mistakes.
    pub fn add(
        &mut self,
        severity: Severity,
        span: &Range<usize>,
        message: impl FnOnce() -> Error,
    ) {
        if self.findings.of(severity).count() >= limits::FINDINGS {
            return;
        }
        let Source { name, text } = self.source;
        let before = text.get(..span.start).unwrap_or(text);
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        // An inherited parameter is read once for each type that inherits it. An error outranks a warning.
        let same_place = |old: &Finding| (old.line, old.column, &old.file) == (line, column, name);
        self.findings
            .0
            .retain(|old| !(same_place(old) && old.severity > severity));
        if self.findings.0.iter().any(same_place) {
            return;
        }
        let message = message().at_span(name, text, span.clone());
        self.findings.0.push(Finding {
            severity,
            file: name.clone(),
            line,
            column,
            message,
        });
    }

    pub fn has_errors(&self) -> bool {
        self.findings.of(Severity::Error).next().is_some()
    }

    /// Whether the file is within the size limit. A record's files have passed no other check of it.
    pub fn fits(&mut self) -> bool {
        let fits = self.source.text.len() as u64 <= limits::FILE.0;
        if !fits {
            self.error(
                &(0..0),
                format!("the file is larger than the limit of {}", limits::FILE),
                "shorten it",
            );
        }
        fits
    }
}
