//! Reads `key=value` parameters into types, and resolves the names in them.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::findings::{Notes, Severity};
use super::outline::Word;
use crate::error::Error;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Kind, Resource, SEATS};
use crate::text;

/// Every sprite type and resource of a game.
#[derive(Default)]
pub struct Names<'a> {
    pub kinds: BTreeMap<&'a str, Kind>,
    pub resources: BTreeMap<&'a str, Resource>,
}

impl Names<'_> {
    pub fn kind(&self, word: Word, severity: Severity, notes: &mut Notes) -> Option<Kind> {
        let found = self.kinds.get(word.text).copied();
        if found.is_none() {
            notes.unknown(
                severity,
                &word.span(),
                ("sprite", word.text),
                self.kinds.keys(),
            );
        }
        found
    }
}

/// The parameters of one line, after those that it inherits. It remembers which keys were asked for.
pub struct Params<'a, 'n> {
    given: Vec<(Word<'a>, Word<'a>)>,
    asked: Vec<&'static str>,
    /// The word that needs them, for the place of a missing one.
    owner: Word<'a>,
    names: &'a Names<'a>,
    /// How grave it is when a required name is missing or unknown.
    pub required: Severity,
    pub notes: &'a mut Notes<'n>,
}

/// The words that are not parameters: a class or an effect.
pub fn bare_words<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    words
        .iter()
        .copied()
        .filter(|word| word.as_parameter().is_none())
        .collect()
}

pub fn boolean(text: &str) -> Option<bool> {
    ["false", "true"]
        .iter()
        .position(|word| word.eq_ignore_ascii_case(text))
        .map(|index| index == 1)
}

impl<'a, 'n> Params<'a, 'n> {
    pub fn new(
        owner: Word<'a>,
        words: &[Word<'a>],
        names: &'a Names<'a>,
        notes: &'a mut Notes<'n>,
    ) -> Self {
        let given = words.iter().filter_map(Word::as_parameter).collect();
        Self {
            given,
            asked: Vec::new(),
            owner,
            names,
            required: Severity::Error,
            notes,
        }
    }

    pub fn owner(&self) -> Range<usize> {
        self.owner.span()
    }

    pub fn word(&mut self, key: &'static str) -> Option<Word<'a>> {
        self.asked.push(key);
        self.given
            .iter()
            .rfind(|(given, _)| given.text == key)
            .map(|&(_, value)| value)
    }

    /// Accepts keys that change nothing here.
    pub fn ignore(&mut self, keys: &[&'static str]) {
        self.asked.extend(keys);
    }

    /// A value of the wrong type leaves the default in place, as in GVGAI.
    pub fn parsed<T>(
        &mut self,
        key: &'static str,
        wanted: &str,
        parse: impl Fn(Word) -> Option<T>,
    ) -> Option<T> {
        let word = self.word(key)?;
        let value = parse(word);
        if value.is_none() {
            let cause = format!(
                "`{}` is not a value for `{key}`, and is ignored",
                text::clip(word.text, 40)
            );
            self.notes
                .warn(&word.span(), cause, format!("write {wanted}"));
        }
        value
    }

    pub fn int(&mut self, key: &'static str) -> Option<i32> {
        self.parsed(key, "a whole number", |word| word.text.parse().ok())
    }

    /// A whole number that is an error outside `range`.
    pub fn int_in(&mut self, key: &'static str, range: RangeInclusive<i32>) -> Option<i32> {
        let value = self.int(key)?;
        if !range.contains(&value) {
            let span = self.word(key)?.span();
            let remedy = format!("choose from {} to {}", range.start(), range.end());
            self.notes
                .error(&span, format!("`{key}` cannot be {value}"), remedy);
        }
        Some(value.clamp(*range.start(), *range.end()))
    }

    pub fn number(&mut self, key: &'static str) -> Option<f64> {
        self.parsed(key, "a number such as 0.5", |word| {
            word.text.parse().ok().filter(|it: &f64| it.is_finite())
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

    /// A list in which an entry of the wrong type counts as the type's default.
    pub fn list<T: Default>(
        &mut self,
        key: &'static str,
        wanted: &str,
        parse: fn(&str) -> Option<T>,
    ) -> Vec<T> {
        let items = self.word(key).into_iter().flat_map(Word::items);
        let read = |item: Word| {
            parse(item.text).unwrap_or_else(|| {
                let cause = format!("`{}` is not a value for `{key}`", text::clip(item.text, 40));
                self.notes
                    .warn(&item.span(), cause, format!("write {wanted}"));
                T::default()
            })
        };
        items.map(read).collect()
    }

    /// One value for each seat; the first stands in for a missing one.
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

    fn require(&mut self, key: &'static str) -> Option<Word<'a>> {
        let word = self.word(key).filter(|word| word.items().next().is_some());
        if word.is_none() {
            let cause = format!("`{}` needs the parameter `{key}`", self.owner.text);
            let remedy = format!("add `{key}=NAME`, with no spaces");
            self.notes.add(self.required, &self.owner.span(), || {
                Error::input(cause).remedy(remedy)
            });
        }
        word
    }

    /// An unknown name is ignored with a warning, like any other bad value.
    pub fn optional_kind(&mut self, key: &'static str) -> Option<Kind> {
        self.word(key)
            .and_then(|word| self.names.kind(word, Severity::Warning, self.notes))
    }

    /// A required type. After a mistake any type will do, since it is never used.
    pub fn kind(&mut self, key: &'static str) -> Kind {
        self.require(key)
            .and_then(|word| self.names.kind(word, self.required, self.notes))
            .unwrap_or(Kind::WALL)
    }

    pub fn optional_kinds(&mut self, key: &'static str) -> Vec<Kind> {
        let items = self.word(key).into_iter().flat_map(Word::items);
        items
            .filter_map(|item| self.names.kind(item, Severity::Warning, self.notes))
            .collect()
    }

    pub fn kinds(&mut self, key: &'static str) -> Vec<Kind> {
        let items = self.require(key).into_iter().flat_map(Word::items);
        items
            .filter_map(|item| self.names.kind(item, self.required, self.notes))
            .collect()
    }

    pub fn resource_named(&mut self, word: Word) -> Resource {
        self.names
            .resources
            .get(word.text)
            .copied()
            .unwrap_or_else(|| {
                self.notes.unknown(
                    Severity::Warning,
                    &word.span(),
                    ("resource", word.text),
                    self.names.resources.keys(),
                );
                Resource::UNKNOWN
            })
    }

    pub fn resource(&mut self, key: &'static str) -> Resource {
        self.require(key)
            .map_or(Resource::UNKNOWN, |word| self.resource_named(word))
    }

    /// The keys that were asked for.
    pub fn into_asked(self) -> Vec<&'static str> {
        self.asked
    }

    /// Warns of every key that was not asked for.
    pub fn finish(self) {
        for (key, _) in self
            .given
            .iter()
            .filter(|(key, _)| !self.asked.contains(&key.text))
        {
            warn_unused(*key, self.owner.text, &self.asked, self.notes);
        }
    }
}

pub fn warn_unused(key: Word, owner: &str, known: &[&str], notes: &mut Notes) {
    notes.add(Severity::Warning, &key.span(), || {
        let name = text::clip(key.text, 40);
        let remedy = text::nearest(&name, known)
            .map_or("remove it".into(), |near| format!("did you mean `{near}`?"));
        Error::input(format!(
            "`{owner}` has no parameter `{name}`, so it is ignored"
        ))
        .remedy(remedy)
    });
}
