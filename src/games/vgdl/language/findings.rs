//! Errors and warnings about a game's files, each with its location.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::games::vgdl::limits;
use crate::text;

/// A file's name and text.
#[derive(Debug, Clone)]
pub struct VgdlSource {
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
    /// The line and column both count from 1. The column is in characters.
    pub line: usize,
    pub column: usize,
    pub message: Error,
}

#[derive(Debug, Default)]
pub struct FindingList(Vec<Finding>);

impl FindingList {
    /// A reporter that adds findings about one file.
    pub fn about<'a>(&'a mut self, source: &'a VgdlSource) -> FileReporter<'a> {
        FileReporter {
            findings: self,
            source,
        }
    }

    pub fn of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.0
            .iter()
            .filter(move |finding| finding.severity == severity)
    }

    /// Returns `read`, or the first error if it is `None`.
    pub fn or_first_error<T>(&self, read: Option<T>) -> Result<T> {
        read.ok_or_else(|| match self.of(Severity::Error).next() {
            Some(first) => first.message.clone(),
            None => Error::input("the game cannot be read"),
        })
    }
}

/// Adds findings about one file to a [`FindingList`].
pub struct FileReporter<'a> {
    findings: &'a mut FindingList,
    pub source: &'a VgdlSource,
}

impl FileReporter<'_> {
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

    /// Reports that `name` is not one of `known`, and suggests the closest match.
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

    /// Adds a finding. The message is built only if it is kept, because suggestions are slow and a
    /// file may consist entirely of mistakes.
    pub fn add(
        &mut self,
        severity: Severity,
        span: &Range<usize>,
        message: impl FnOnce() -> Error,
    ) {
        if self.findings.of(severity).count() >= limits::FINDINGS {
            return;
        }

        let VgdlSource { name, text } = self.source;
        let before = text.get(..span.start).unwrap_or(text);
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();

        // Keep one finding per position, because an inherited parameter is read once for each type
        // that inherits it. An error replaces a warning.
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

    /// Checks the file against the size limit. Files from a record have had no other size check.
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
