//! One `[[stage]]` table, read key by key so that each format reads its own.

use std::ops::RangeInclusive;

use serde::de::{DeserializeOwned, IntoDeserializer};

use super::{ALL, FormatSettings, RegisteredFormat, find, round_robin, solo};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::text;
use crate::tournament::stage::{FormatKind, Stage};

const COMMON_KEYS: [&str; 4] = ["format", "matches", "top", "seats"];
/// Another name for a key, and the key.
const ALIASES: [(&str, &str); 2] = [("best_of", "matches"), ("tie_breaks", "tiebreaks")];

pub struct StageToml<'a> {
    pub document: &'a Document,
    /// Among the file's stages.
    pub index: usize,
    /// The one of a file without stages is empty.
    pub table: Option<&'a toml::Table>,
}

fn unaliased(key: &str) -> &str {
    ALIASES
        .iter()
        .find(|(alias, _)| *alias == key)
        .map_or(key, |(_, key)| key)
}

/// A word of a fixed set may be in any letter case, and have spaces or underscores for its hyphens.
fn plain(word: &str) -> String {
    word.trim().to_lowercase().replace([' ', '_'], "-")
}

fn word<T: DeserializeOwned>(typed: &str, key: &str) -> Result<T> {
    T::deserialize(plain(typed).into_deserializer())
        .map_err(|error: serde::de::value::Error| Error::from_serde(&error.to_string()).at_key(key))
}

/// Refuses a key that is at home only in other stages.
pub(super) fn misplaced(key: &str, home: &str) -> Error {
    Error::input(format!("`{key}` belongs only in {home}"))
        .at_key(key)
        .remedy("remove it, or change the format")
}

/// "a, b or c".
fn alternatives(words: &[&str]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

impl StageToml<'_> {
    fn keys(&self) -> impl Iterator<Item = &str> {
        self.table
            .into_iter()
            .flat_map(toml::Table::keys)
            .map(String::as_str)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        match self
            .keys()
            .filter(|it| unaliased(it) == key)
            .collect::<Vec<_>>()[..]
        {
            [] => Ok(None),
            [spelt] => self
                .document
                .parse_at(&format!("stage.{}.{spelt}", self.index)),
            _ => Err(
                Error::input(format!("`{key}` is given twice, under both of its names"))
                    .at_key(key)
                    .remedy("remove one"),
            ),
        }
    }

    pub(super) fn word<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.get::<String>(key)?
            .map(|typed| word(&typed, key))
            .transpose()
    }

    pub(super) fn words<T: DeserializeOwned>(&self, key: &str) -> Result<Option<Vec<T>>> {
        let all = |typed: Vec<String>| {
            (0..)
                .zip(typed)
                .map(|(at, it)| word(&it, &format!("{key}.{at}")))
                .collect()
        };
        self.get(key)?.map(all).transpose()
    }

    /// The stage, for a game that can be played with `game_seats`. An error names its key.
    pub fn resolve(&self, game_seats: &RangeInclusive<usize>) -> Result<Stage> {
        self.refuse_unknown_keys()?;
        let RegisteredFormat { kind, read, .. } = self.format(game_seats)?;
        self.refuse_misplaced_keys(kind)?;
        let usual_seats = (*game_seats.start()).clamp(*kind.seats.start(), *kind.seats.end());
        let seats = self.get("seats")?.unwrap_or(usual_seats);
        let format = read(self, seats)?;
        require_seats(kind, seats, game_seats)?;
        let stage = Stage {
            kind,
            format,
            matches: self.get("matches")?.unwrap_or((kind.usual_matches)(seats)),
            top: self.get("top")?,
            seats,
            min_seats: seats.min(2).max(*game_seats.start()),
        };
        stage.validate().map(|()| stage)
    }

    /// The one that it names, or the plainest for the game if the file has no stage.
    fn format(&self, game_seats: &RangeInclusive<usize>) -> Result<&'static RegisteredFormat> {
        match self.get::<String>("format")? {
            Some(typed) => find(&plain(&typed)).map_err(|error| error.at_key("format")),
            None if self.table.is_some() => Err(Error::from_serde("missing field `format`")),
            None if *game_seats.end() == 1 => find(solo::Solo::KIND.name),
            None => find(round_robin::RoundRobin::KIND.name),
        }
    }

    fn refuse_unknown_keys(&self) -> Result<()> {
        let mut known = Vec::from(COMMON_KEYS);
        for key in ALL
            .iter()
            .flat_map(|it| it.kind.keys)
            .chain(ALIASES.iter().map(|(alias, _)| alias))
        {
            known.extend((!known.contains(key)).then_some(key));
        }
        match self.keys().find(|key| !known.contains(key)) {
            Some(key) => Err(Error::unknown("key", key, known).at_key(key)),
            None => Ok(()),
        }
    }

    fn refuse_misplaced_keys(&self, kind: &FormatKind) -> Result<()> {
        if self.index == 0 && self.keys().any(|key| key == "top") {
            return Err(misplaced("top", "a stage that follows another"));
        }
        let has = |keys: &[&str], key: &str| keys.contains(&unaliased(key));
        let Some(key) = self
            .keys()
            .find(|key| !has(&COMMON_KEYS, key) && !has(kind.keys, key))
        else {
            return Ok(());
        };
        let homes = Vec::from_iter(
            ALL.iter()
                .filter(|it| has(it.kind.keys, key))
                .map(|it| it.kind.noun),
        );
        Err(misplaced(key, &format!("a {} stage", alternatives(&homes))))
    }
}

fn require_seats(
    kind: &FormatKind,
    seats: usize,
    game_seats: &RangeInclusive<usize>,
) -> Result<()> {
    if game_seats.contains(&seats) {
        return Ok(());
    }
    let (fewest, most) = game_seats.clone().into_inner();
    let fits = |kind: &FormatKind| kind.seats.clone().any(|seats| game_seats.contains(&seats));
    let fitting = alternatives(&Vec::from_iter(
        ALL.iter().filter(|it| fits(it.kind)).map(|it| it.kind.name),
    ));
    let (key, remedy) = match *kind.seats.end() {
        _ if fits(kind) && most > 1 => ("seats", format!("choose from {fewest} to {most}")),
        _ if most == 1 => (
            "format",
            format!("a game for one needs format = \"{fitting}\""),
        ),
        1 => (
            "format",
            format!(
                "a {} stage needs a game for one; choose {fitting}",
                kind.noun
            ),
        ),
        most => (
            "format",
            format!(
                "a {} stage needs a game for {most}; choose {fitting}",
                kind.noun
            ),
        ),
    };
    Err(Error::input(format!(
        "this game cannot be played with {}",
        text::count(seats, "seat")
    ))
    .at_key(key)
    .remedy(remedy))
}
