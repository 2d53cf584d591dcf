//! A TOML file that a user wrote, and errors that point at its lines.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::error::{Error, Result};
use crate::input;
use crate::units::Size;

pub struct Document {
    pub path: PathBuf,
    text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, input::read_file(path, Size::mib(1))?))
    }

    pub fn new(path: &Path, text: String) -> Self {
        Self {
            path: path.into(),
            text,
        }
    }

    /// The folder that paths in the file are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|problem| self.parse_error(&problem))
    }

    /// The value under `keys`, such as `stage.0.rounds`, which the file is known to have.
    pub fn parse_at<T: DeserializeOwned>(&self, keys: &str) -> Result<Option<T>> {
        let parse = |value: Spanned<DeValue<'_>>| T::deserialize(ValueDeserializer::from(value));
        self.nearest(keys.split('.'))
            .map(parse)
            .transpose()
            .map_err(|problem| self.parse_error(&problem))
    }

    fn parse_error(&self, problem: &toml::de::Error) -> Error {
        let error = Error::from_serde(problem.message().trim());
        let Some(span) = problem.span().filter(|span| span.end > 0) else {
            return error.in_file(&self.path);
        };
        let line_start = self
            .text
            .get(..span.start)
            .and_then(|before| before.rfind('\n'))
            .map_or(0, |at| at + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let error = match advice_for(line, problem.message()) {
            Some(remedy) if error.advice().is_none() => error.remedy(remedy),
            _ => error,
        };
        error.at_span(&self.path, &self.text, span)
    }

    /// Points `error` at the value under `keys`, such as `stage.0.rounds`, followed by the error's
    /// own key. If the file lacks that value, it points at the nearest enclosing one.
    pub fn place(&self, error: Error, keys: &str) -> Error {
        let keys = format!("{keys}.{}", error.key().unwrap_or_default());
        match self.nearest(keys.split(['.', '[', ']']).filter(|key| !key.is_empty())) {
            Some(value) => error.at_span(&self.path, &self.text, value.span()),
            None => error.in_file(&self.path),
        }
    }

    /// The value under `keys`, or else under the longest prefix of them that exists.
    fn nearest<'a>(&self, keys: impl Iterator<Item = &'a str>) -> Option<Spanned<DeValue<'_>>> {
        let top = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let mut value = &top;
        let mut found = None;
        for key in keys {
            let Some(inner) = value
                .get(key)
                .or_else(|| value.get(key.parse::<usize>().ok()?))
            else {
                break;
            };
            value = inner.get_ref();
            found = Some(inner);
        }
        found.cloned()
    }
}

/// Advice for common mistakes, where the TOML parser's message would not help a beginner.
fn advice_for(line: &str, message: &str) -> Option<&'static str> {
    let wants_integer = message.contains("usize");
    let has_unquoted_value = line.contains('=') && !line.contains(['"', '\'', '[']);
    if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes: \"like this\"")
    } else if line.contains('\u{a0}') {
        Some("this line has a no-break space: retype its spaces")
    } else if line.contains('\\') {
        Some("write paths with forward slashes, or in 'single quotes'")
    } else if line.starts_with('[') && message.contains("expected a sequence") {
        Some("write it with double brackets, as in [[stage]]")
    } else if wants_integer && message.contains("invalid type: string") {
        Some("write a whole number, without quotes")
    } else if wants_integer {
        Some("write a whole number of 1 or more")
    } else if has_unquoted_value && !message.contains("duplicate") {
        Some("text needs quotes, as in move_time = \"3s\"")
    } else {
        None
    }
}
