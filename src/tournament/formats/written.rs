//! Reads one `[[stage]]` table key by key, so that each format can read its own keys.

use std::ops::RangeInclusive;

use serde::de::{DeserializeOwned, IntoDeserializer};

use super::setups::StageSetups;
use super::{ALL, FormatSettings, RegisteredFormat, StageGame, find, round_robin, solo};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::games::Better;
use crate::text;
use crate::tournament::stage::{FormatKind, Scoring, Stage};

const COMMON_KEYS: [&str; 9] = [
    "format",
    "matches",
    "top",
    "seats",
    "points",
    "forfeit_score",
    "duplicate",
    "rules",
    "setups",
];
/// Each alias of a key, with the key itself.
const ALIASES: [(&str, &str); 2] = [("best_of", "matches"), ("tie_breaks", "tiebreaks")];

pub struct StageToml<'a> {
    pub document: &'a Document,
    /// The index among the file's stages.
    pub index: usize,
    /// `None` for the default stage of a file that has no stages.
    pub table: Option<&'a toml::Table>,
}

fn unaliased(key: &str) -> &str {
    ALIASES
        .iter()
        .find(|(alias, _)| *alias == key)
        .map_or(key, |(_, key)| key)
}

/// Normalises a keyword. It may be written in any letter case, with spaces or underscores for
/// hyphens.
fn normalise(word: &str) -> String {
    word.trim().to_lowercase().replace([' ', '_'], "-")
}

fn word<T: DeserializeOwned>(typed: &str, key: &str) -> Result<T> {
    T::deserialize(normalise(typed).into_deserializer())
        .map_err(|error: serde::de::value::Error| Error::from_serde(&error.to_string()).at_key(key))
}

/// The error for a key that is valid only in other stages. `home` describes those.
pub(super) fn misplaced(key: &str, home: &str) -> Error {
    Error::input(format!("`{key}` belongs only in {home}"))
        .at_key(key)
        .remedy("remove it, or change the format")
}

/// Joins words as "a, b or c".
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
        let spellings = Vec::from_iter(self.keys().filter(|spelt| unaliased(spelt) == key));
        match spellings[..] {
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

    pub(super) fn scoring(&self) -> Result<Scoring> {
        Ok(self.word("points")?.unwrap_or_default())
    }

    /// Builds the stage, and adds its setups to `game`. An error names its key.
    pub fn resolve(&self, game: &mut StageGame<'_>) -> Result<Stage> {
        self.refuse_unknown_keys()?;
        let StageSetups { setups, seats } = self.read_setups(game)?;
        let game_seats = &seats;
        let RegisteredFormat { kind, read, .. } = self.format(game_seats)?;
        self.refuse_misplaced_keys(kind)?;
        let default_seats = (*game_seats.start()).clamp(*kind.seats.start(), *kind.seats.end());
        let seats = self.get("seats")?.unwrap_or(default_seats);
        let format = read(self, seats)?;
        require_seats(kind, seats, game_seats)?;

        let mut stage = Stage {
            kind,
            format,
            matches: (kind.default_matches)(seats),
            top: self.get("top")?,
            seats,
            min_seats: seats.min(2).max(*game_seats.start()),
            scoring: self.scoring()?,
            game_better: Better::in_game(game.loaded.game.as_ref()),
            forfeit_score: self.get("forfeit_score")?,
            duplicate: self.get("duplicate")?.unwrap_or(false),
            setups,
        };
        if stage.duplicate || stage.setups.len() > 1 {
            let full_cycle = seats * stage.setups.len().max(1);
            stage.matches = stage.matches.next_multiple_of(full_cycle);
        }
        stage.matches = self.get("matches")?.unwrap_or(stage.matches);
        stage.validate()?;
        check_scoring(&stage)?;
        check_series_length(&stage)?;
        Ok(stage)
    }

    /// The format that the table names, or the default for the game if the file has no stage.
    fn format(&self, game_seats: &RangeInclusive<usize>) -> Result<&'static RegisteredFormat> {
        match self.get::<String>("format")? {
            Some(typed) => find(&normalise(&typed)).map_err(|error| error.at_key("format")),
            None if self.table.is_some() => Err(Error::from_serde("missing field `format`")),
            None if *game_seats.end() == 1 => find(solo::Solo::KIND.name),
            None => find(round_robin::RoundRobin::KIND.name),
        }
    }

    fn refuse_unknown_keys(&self) -> Result<()> {
        let mut known = Vec::from(COMMON_KEYS);
        let format_keys = ALL.iter().flat_map(|format| format.kind.keys);
        let aliases = ALIASES.iter().map(|(alias, _)| alias);
        for key in format_keys.chain(aliases) {
            if !known.contains(key) {
                known.push(key);
            }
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

fn check_scoring(stage: &Stage) -> Result<()> {
    let FormatKind { noun, scorings, .. } = stage.kind;
    if !scorings.contains(&stage.scoring) {
        let cause = format!(
            "a {noun} stage cannot have points = \"{}\"",
            stage.scoring.name()
        );
        let names = Vec::from_iter(scorings.iter().map(|scoring| scoring.name()));
        let remedy = format!("choose {}", alternatives(&names));
        return Err(Error::input(cause).at_key("points").remedy(remedy));
    }
    let error = match stage.forfeit_score {
        Some(_) if stage.scoring != Scoring::Score => {
            Error::input("`forfeit_score` needs points = \"score\"")
                .remedy("add that, or remove it")
        }
        Some(score) if !score.is_finite() => {
            Error::input(format!("forfeit_score cannot be {score}"))
                .remedy("give the worst score that the game allows")
        }
        _ => return Ok(()),
    };
    Err(error.at_key("forfeit_score"))
}

/// Fails unless a series has whole sets, and enough of them to play every setup.
fn check_series_length(stage: &Stage) -> Result<()> {
    if stage.duplicate && stage.is_solo() {
        return Err(misplaced("duplicate", "a stage with more than one seat"));
    }
    let matches = stage.matches;
    let set_size = stage.set_size(stage.seats);
    let fewest = set_size * stage.setups.len();
    let cause = if matches < fewest {
        let setups = text::count(stage.setups.len(), "setup");
        format!("a series needs {fewest} matches to play {setups}, and has {matches}")
    } else if !matches.is_multiple_of(set_size) {
        format!(
            "with `duplicate`, each seed is played from all {set_size} seats, so a series cannot \
             have {}",
            text::count(matches, "match")
        )
    } else {
        return Ok(());
    };
    let enough = matches.max(fewest).next_multiple_of(set_size);
    Err(Error::input(cause)
        .at_key("matches")
        .remedy(format!("write matches = {enough}")))
}

/// Fails unless the game can be played with `seats`. The remedy names other seats or formats.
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

    let cause = format!(
        "this game cannot be played with {}",
        text::count(seats, "seat")
    );
    let error = Error::input(cause);
    if fits(kind) && most > 1 {
        return Err(error
            .at_key("seats")
            .remedy(format!("choose from {fewest} to {most}")));
    }
    let noun = kind.noun;
    let remedy = match *kind.seats.end() {
        _ if most == 1 => format!("a single-player game needs format = \"{fitting}\""),
        1 => format!("a {noun} stage needs a single-player game; choose {fitting}"),
        seats => format!("a {noun} stage needs a game for {seats}; choose {fitting}"),
    };
    Err(error.at_key("format").remedy(remedy))
}
