//! Parses `key=value` parameters, and resolves the names in them.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::findings::{FileReporter, Severity};
use super::outline::SourceWord;
use crate::error::Error;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Resource, SEATS, SpriteKind};
use crate::text;

/// Values and keys are shortened to this many characters in messages.
const MAX_QUOTED_CHARS: usize = 40;

/// The names of a game's sprite types and resources.
#[derive(Default)]
pub struct NameTable<'a> {
    pub kinds: BTreeMap<&'a str, SpriteKind>,
    pub resources: BTreeMap<&'a str, Resource>,
}

impl NameTable<'_> {
    pub fn kind(
        &self,
        word: SourceWord,
        severity: Severity,
        reporter: &mut FileReporter,
    ) -> Option<SpriteKind> {
        let found = self.kinds.get(word.text).copied();
        if found.is_none() {
            reporter.unknown(
                severity,
                &word.span(),
                ("sprite", word.text),
                self.kinds.keys(),
            );
        }
        found
    }
}

/// The parameters of one line, preceded by those that it inherits. It records which keys are read,
/// so that the others can be reported.
pub struct Params<'a, 'n> {
    given: Vec<(SourceWord<'a>, SourceWord<'a>)>,
    asked: Vec<&'static str>,
    /// The word that the parameters belong to. A missing parameter is reported there.
    owner: SourceWord<'a>,
    names: &'a NameTable<'a>,
    /// The severity of a required name being missing or unknown.
    pub required: Severity,
    pub reporter: &'a mut FileReporter<'n>,
}

/// The words that are not parameters: a class or an effect.
pub fn bare_words<'a>(words: &[SourceWord<'a>]) -> Vec<SourceWord<'a>> {
    words
        .iter()
        .copied()
        .filter(|word| word.as_parameter().is_none())
        .collect()
}

pub fn boolean(text: &str) -> Option<bool> {
    if text.eq_ignore_ascii_case("true") {
        Some(true)
    } else if text.eq_ignore_ascii_case("false") {
        Some(false)
    } else {
        None
    }
}

impl<'a, 'n> Params<'a, 'n> {
    pub fn new(
        owner: SourceWord<'a>,
        words: &[SourceWord<'a>],
        names: &'a NameTable<'a>,
        reporter: &'a mut FileReporter<'n>,
    ) -> Self {
        let given = words.iter().filter_map(SourceWord::as_parameter).collect();
        Self {
            given,
            asked: Vec::new(),
            owner,
            names,
            required: Severity::Error,
            reporter,
        }
    }

    pub fn owner(&self) -> Range<usize> {
        self.owner.span()
    }

    /// The value of `key`. If it is given more than once, the last value wins.
    pub fn word(&mut self, key: &'static str) -> Option<SourceWord<'a>> {
        self.asked.push(key);
        self.given
            .iter()
            .rfind(|(given, _)| given.text == key)
            .map(|&(_, value)| value)
    }

    /// Accepts keys that have no effect in Botbout.
    pub fn ignore(&mut self, keys: &[&'static str]) {
        self.asked.extend(keys);
    }

    /// Parses a value. An invalid one gives a warning and `None`, so the default applies, as in
    /// GVGAI.
    pub fn parsed<T>(
        &mut self,
        key: &'static str,
        wanted: &str,
        parse: impl Fn(SourceWord) -> Option<T>,
    ) -> Option<T> {
        let word = self.word(key)?;
        let value = parse(word);
        if value.is_none() {
            let cause = format!(
                "`{}` is not a value for `{key}`, and is ignored",
                text::clip(word.text, MAX_QUOTED_CHARS)
            );
            self.reporter
                .warn(&word.span(), cause, format!("write {wanted}"));
        }
        value
    }

    pub fn int(&mut self, key: &'static str) -> Option<i32> {
        self.parsed(key, "a whole number", |word| word.text.parse().ok())
    }

    /// A whole number. A value outside `range` is an error.
    pub fn int_in(&mut self, key: &'static str, range: RangeInclusive<i32>) -> Option<i32> {
        let value = self.int(key)?;
        if !range.contains(&value) {
            let span = self.word(key)?.span();
            let remedy = format!("choose from {} to {}", range.start(), range.end());
            self.reporter
                .error(&span, format!("`{key}` cannot be {value}"), remedy);
        }
        Some(value.clamp(*range.start(), *range.end()))
    }

    pub fn number(&mut self, key: &'static str) -> Option<f64> {
        self.parsed(key, "a number such as 0.5", |word| {
            word.text
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        })
    }

    pub fn boolean(&mut self, key: &'static str) -> Option<bool> {
        self.parsed(key, "True or False", |word| boolean(word.text))
    }

    /// A boolean that is false by default.
    pub fn flag(&mut self, key: &'static str) -> bool {
        self.boolean(key).unwrap_or(false)
    }

    pub fn direction(&mut self, key: &'static str) -> Option<Vector> {
        self.parsed(key, "UP, DOWN, LEFT, RIGHT or NONE", |word| {
            match word.text {
                "UP" => Some(Vector::UP),
                "LEFT" => Some(Vector::LEFT),
                "DOWN" => Some(Vector::DOWN),
                "RIGHT" => Some(Vector::RIGHT),
                "NONE" => Some(Vector::ZERO),
                _ => None,
            }
        })
    }

    /// A list. An invalid entry gives a warning, and is replaced by the type's default value.
    pub fn list<T: Default>(
        &mut self,
        key: &'static str,
        wanted: &str,
        parse: fn(&str) -> Option<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for item in self.word(key).into_iter().flat_map(SourceWord::items) {
            let value = parse(item.text);
            if value.is_none() {
                let quoted = text::clip(item.text, MAX_QUOTED_CHARS);
                let cause = format!("`{quoted}` is not a value for `{key}`");
                self.reporter
                    .warn(&item.span(), cause, format!("write {wanted}"));
            }
            values.push(value.unwrap_or_default());
        }
        values
    }

    /// One value for each seat. A seat without a value gets the first one.
    pub fn by_seat<T: Default + Copy>(
        &mut self,
        key: &'static str,
        wanted: &str,
        parse: fn(&str) -> Option<T>,
    ) -> [T; SEATS] {
        let values = self.list(key, wanted, parse);
        std::array::from_fn(|seat| {
            values
                .get(seat)
                .or(values.first())
                .copied()
                .unwrap_or_default()
        })
    }

    pub fn scores(&mut self, key: &'static str) -> [i32; SEATS] {
        self.by_seat(
            key,
            "a whole number, or one for each seat such as 5,0",
            |text| text.parse().ok(),
        )
    }

    fn require(&mut self, key: &'static str) -> Option<SourceWord<'a>> {
        let word = self.word(key).filter(|word| word.items().next().is_some());
        if word.is_none() {
            let cause = format!("`{}` needs the parameter `{key}`", self.owner.text);
            let remedy = format!("add `{key}=NAME`, with no spaces");
            self.reporter.add(self.required, &self.owner.span(), || {
                Error::input(cause).remedy(remedy)
            });
        }
        word
    }

    /// An unknown name is ignored with a warning, like any other bad value.
    pub fn optional_kind(&mut self, key: &'static str) -> Option<SpriteKind> {
        self.word(key)
            .and_then(|word| self.names.kind(word, Severity::Warning, self.reporter))
    }

    /// A required type. After an error it returns a placeholder, which is never used.
    pub fn kind(&mut self, key: &'static str) -> SpriteKind {
        self.require(key)
            .and_then(|word| self.names.kind(word, self.required, self.reporter))
            .unwrap_or(SpriteKind::WALL)
    }

    pub fn optional_kinds(&mut self, key: &'static str) -> Vec<SpriteKind> {
        let items = self.word(key).into_iter().flat_map(SourceWord::items);
        items
            .filter_map(|item| self.names.kind(item, Severity::Warning, self.reporter))
            .collect()
    }

    pub fn kinds(&mut self, key: &'static str) -> Vec<SpriteKind> {
        let items = self.require(key).into_iter().flat_map(SourceWord::items);
        items
            .filter_map(|item| self.names.kind(item, self.required, self.reporter))
            .collect()
    }

    pub fn resource_named(&mut self, word: SourceWord) -> Resource {
        if let Some(&resource) = self.names.resources.get(word.text) {
            return resource;
        }
        let known = self.names.resources.keys();
        self.reporter.unknown(
            Severity::Warning,
            &word.span(),
            ("resource", word.text),
            known,
        );
        Resource::UNKNOWN
    }

    pub fn resource(&mut self, key: &'static str) -> Resource {
        self.require(key)
            .map_or(Resource::UNKNOWN, |word| self.resource_named(word))
    }

    /// The keys that were read.
    pub fn into_asked(self) -> Vec<&'static str> {
        self.asked
    }

    /// Warns about every key that was never read.
    pub fn finish(self) {
        for &(key, _) in &self.given {
            if !self.asked.contains(&key.text) {
                warn_unused(key, self.owner.text, &self.asked, self.reporter);
            }
        }
    }
}

pub fn warn_unused(key: SourceWord, owner: &str, known: &[&str], reporter: &mut FileReporter) {
    reporter.add(Severity::Warning, &key.span(), || {
        let name = text::clip(key.text, MAX_QUOTED_CHARS);
        let cause = format!("`{owner}` has no parameter `{name}`, so it is ignored");
        let remedy = match text::nearest(&name, known) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "remove it".into(),
        };
        Error::input(cause).remedy(remedy)
    });
}
