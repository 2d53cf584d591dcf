//! The text of a scenario file, and the checks that point at a place in it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use toml::Spanned;

use crate::error::{Error, Result};
use crate::text;

const MAX_NAME: usize = 20;
/// Plans use the first of these, and units' ids the others.
const RESERVED: [&str; 3] = ["wait", "red", "blue"];

pub type Name = Spanned<String>;
pub type Number = Spanned<i64>;
pub type Table<T> = BTreeMap<Name, T>;

pub struct Source<'a> {
    pub file: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn place(&self, error: Error, span: Range<usize>) -> Error {
        error.at_span(self.file, self.text, span)
    }

    pub fn mistake(
        &self,
        span: Range<usize>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Error {
        self.place(Error::input(cause).remedy(remedy), span)
    }

    pub fn number<N>(&self, key: &str, given: &Number, allowed: RangeInclusive<N>) -> Result<N>
    where
        N: TryFrom<i64> + PartialOrd + Display,
    {
        N::try_from(*given.get_ref())
            .ok()
            .filter(|number| allowed.contains(number))
            .ok_or_else(|| {
                let remedy = format!(
                    "give a whole number from {} to {}",
                    allowed.start(),
                    allowed.end()
                );
                self.mistake(
                    given.span(),
                    format!("`{key}` cannot be {}", given.get_ref()),
                    remedy,
                )
            })
    }

    /// A number up to `most` that is 0 when left out.
    pub fn amount<N>(&self, key: &str, given: Option<&Number>, most: N) -> Result<N>
    where
        N: TryFrom<i64> + PartialOrd + Display + Default,
    {
        given.map_or(Ok(N::default()), |given| {
            self.number(key, given, N::default()..=most)
        })
    }

    /// Reads each entry of a table such as `[actions]`, which may have `most` of them.
    pub fn entries<T, U>(
        &self,
        what: &str,
        table: &Table<T>,
        most: usize,
        read: impl Fn(&Name, &T) -> Result<U>,
    ) -> Result<Vec<U>> {
        if let Some(last) = table
            .keys()
            .max_by_key(|name| name.span().start)
            .filter(|_| table.len() > most)
        {
            return Err(self.mistake(
                last.span(),
                format!("there are {} {what}", table.len()),
                format!("keep at most {most}"),
            ));
        }
        table
            .iter()
            .map(|(name, entry)| self.check_name(name).and_then(|()| read(name, entry)))
            .collect()
    }

    /// Names are kept plain so that a C bot can compare them, and a person can type them.
    fn check_name(&self, name: &Name) -> Result<()> {
        let word = name.get_ref();
        let plain = word.len() <= MAX_NAME
            && word.starts_with(|c: char| c.is_ascii_lowercase())
            && word
                .chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
        let remedy = match (plain, RESERVED.contains(&word.as_str())) {
            (true, false) => return Ok(()),
            (true, true) => "the game uses that word itself, so choose another".into(),
            (false, _) => format!("use up to {MAX_NAME} of a-z, 0-9 and _, starting with a letter"),
        };
        Err(self.mistake(
            name.span(),
            format!("`{}` cannot be a name", text::clip(word, 40)),
            remedy,
        ))
    }

    /// The place of `name` in `table`.
    pub fn find<T>(&self, what: &str, name: &Name, table: &Table<T>) -> Result<usize> {
        let known = table.keys().map(Spanned::get_ref);
        let found = known.clone().position(|key| key == name.get_ref());
        found.ok_or_else(|| self.place(Error::unknown(what, name.get_ref(), known), name.span()))
    }

    /// The places in `table` of a list of names, none of which may stand twice.
    pub fn find_each<T>(&self, what: &str, names: &[Name], table: &Table<T>) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for name in names {
            let place = self.find(what, name, table)?;
            if places.contains(&place) {
                return Err(self.mistake(
                    name.span(),
                    format!("`{}` is listed twice", name.get_ref()),
                    "remove one",
                ));
            }
            places.push(place);
        }
        Ok(places)
    }
}
