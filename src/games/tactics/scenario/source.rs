//! The text of a scenario file, and checks whose errors point to a location in it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use toml::Spanned;

use crate::error::{Error, Result};
use crate::text;

const MAX_NAME: usize = 20;
/// Plans use `wait`, and unit ids use the team names.
const RESERVED: [&str; 3] = ["wait", "red", "blue"];

pub type SpannedName = Spanned<String>;
pub type SpannedNumber = Spanned<i64>;
pub type NamedTable<T> = BTreeMap<SpannedName, T>;

pub struct ScenarioSource<'a> {
    pub file: &'a Path,
    pub text: &'a str,
}

impl ScenarioSource<'_> {
    pub fn place(&self, error: Error, span: Range<usize>) -> Error {
        error.at_span(self.file, self.text, span)
    }

    pub fn error_at(
        &self,
        span: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Error {
        self.place(Error::input(cause).remedy(remedy), span)
    }

    pub fn number<N>(
        &self,
        key: &str,
        given: &SpannedNumber,
        allowed: RangeInclusive<N>,
    ) -> Result<N>
    where
        N: TryFrom<i64> + PartialOrd + Display,
    {
        let value = *given.get_ref();
        if let Ok(number) = N::try_from(value)
            && allowed.contains(&number)
        {
            return Ok(number);
        }
        let cause = format!("`{key}` cannot be {value}");
        let remedy = format!(
            "give a whole number from {} to {}",
            allowed.start(),
            allowed.end()
        );
        Err(self.error_at(given.span(), cause, remedy))
    }

    /// An optional number from 0 to `most`. It defaults to 0.
    pub fn amount<N>(&self, key: &str, given: Option<&SpannedNumber>, most: N) -> Result<N>
    where
        N: TryFrom<i64> + PartialOrd + Display + Default,
    {
        match given {
            Some(given) => self.number(key, given, N::default()..=most),
            None => Ok(N::default()),
        }
    }

    /// Reads each entry of a table such as `[actions]`, which may have up to `most` entries.
    pub fn entries<T, U>(
        &self,
        what: &str,
        table: &NamedTable<T>,
        most: usize,
        read: impl Fn(&SpannedName, &T) -> Result<U>,
    ) -> Result<Vec<U>> {
        if table.len() > most
            && let Some(last) = table.keys().max_by_key(|name| name.span().start)
        {
            let cause = format!("there are {} {what}", table.len());
            return Err(self.error_at(last.span(), cause, format!("keep at most {most}")));
        }

        let mut entries = Vec::new();
        for (name, entry) in table {
            self.check_name(name)?;
            entries.push(read(name, entry)?);
        }
        Ok(entries)
    }

    /// Names are restricted so that a C bot can compare them and a person can type them.
    fn check_name(&self, name: &SpannedName) -> Result<()> {
        let word = name.get_ref();
        let plain = word.len() <= MAX_NAME
            && word.starts_with(|c: char| c.is_ascii_lowercase())
            && word
                .chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
        let remedy = if !plain {
            format!("use up to {MAX_NAME} of a-z, 0-9 and _, starting with a letter")
        } else if RESERVED.contains(&word.as_str()) {
            "the game uses that word itself, so choose another".into()
        } else {
            return Ok(());
        };
        Err(self.error_at(
            name.span(),
            format!("`{}` cannot be a name", text::clip(word, 40)),
            remedy,
        ))
    }

    /// The index of `name` in `table`.
    pub fn find<T>(&self, what: &str, name: &SpannedName, table: &NamedTable<T>) -> Result<usize> {
        let known = table.keys().map(Spanned::get_ref);
        let found = known.clone().position(|key| key == name.get_ref());
        found.ok_or_else(|| self.place(Error::unknown(what, name.get_ref(), known), name.span()))
    }

    /// The index in `table` of each name in a list. A duplicate is an error.
    pub fn find_each<T>(
        &self,
        what: &str,
        names: &[SpannedName],
        table: &NamedTable<T>,
    ) -> Result<Vec<usize>> {
        let mut indices = Vec::new();
        for name in names {
            let index = self.find(what, name, table)?;
            if indices.contains(&index) {
                return Err(self.error_at(
                    name.span(),
                    format!("`{}` is listed twice", name.get_ref()),
                    "remove one",
                ));
            }
            indices.push(index);
        }
        Ok(indices)
    }
}
